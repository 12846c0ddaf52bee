"""Registering, changing and deleting event types."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import func, inspect, or_, select, update
from sqlalchemy.exc import IntegrityError

from app.domain.access.audit import audit
from app.domain.event_types.codes import Code
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import get_event_type, resolve_code
from app.domain.event_types.schemas import MAX_SCHEMA_BYTES, compile_schema, has_costly_pattern
from app.domain.events.incoming import Incoming, Rejection, TypeRules, check_against, parse
from app.domain.events.models import Source
from app.domain.partners.models import Partner
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.receivers import count_receivers
from app.errors import Conflict, Forbidden, Invalid, TooLarge, phrase_of
from app.foundation.database import db
from app.foundation.fields import BlankIsNone, Storable, Trimmed
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings

MAX_REFERENCES = 20


class EventTypeChange(Input):
    description: Annotated[str, Field(max_length=2000), Trimmed, Storable] | None = None
    schema_: Any = Field(
        default=None,
        alias="schema",
        description="A JSON Schema that events and the example must fit, formats included. "
        "A `$ref` to another document is refused.",
    )
    example: Any = Field(default=None, description="What a test event carries.")
    max_content_length: int | None = Field(
        default=None,
        ge=1,
        le=2**31 - 1,
        description="The most characters in an event's content, and in the example. "
        "A JSON string that is sent by HTTP counts by its value.",
    )
    is_active: bool = Field(default=True, description="While it is off, its events are rejected.")
    is_opt_in: bool = Field(default=False, description="No pattern in a subscription's `events` matches it.")
    is_deprecated: bool = Field(default=False, description="It is still delivered, and the catalogue marks it.")
    replaced_by: Annotated[Code | None, BlankIsNone] = Field(
        default=None, description="The type to use instead. Setting it deprecates this one."
    )


class NewEventType(EventTypeChange):
    code: Code


class DeletedEventType(BaseModel):
    code: str
    subscriptions_by_pattern: int = Field(description="How many subscriptions received it by a pattern until now.")


def _revise_deprecation(row: EventType, fields: EventTypeChange) -> None:
    sent = fields.model_fields_set
    if "replaced_by" in sent:
        if (fields.replaced_by or "").lower() == row.code.lower():
            raise Invalid(Phrase("replaced_by_itself"), "replaced_by")
        row.replaced_by = fields.replaced_by and resolve_code(fields.replaced_by, "replaced_by")
    row.is_deprecated = fields.is_deprecated if "is_deprecated" in sent else bool(row.is_deprecated or row.replaced_by)
    if not row.is_deprecated:
        if fields.replaced_by:
            raise Invalid(Phrase("replacement_needs_deprecation"), "replaced_by")
        row.replaced_by = None


def _check_example(row: EventType, example: str, *, changed_rule: str | None) -> None:
    """If the example itself is not new, the fault is with `changed_rule`."""
    item = Incoming(row.code, example.encode(), Source.HTTP)
    try:
        format = parse(item, get_settings().webhook_max_event_bytes)
        check_against(TypeRules(row.code, row.schema, row.max_content_length, False), item.data, format)
    except Rejection as rejection:
        if changed_rule is None:
            raise Invalid(rejection.detail, "example") from None
        raise Invalid(Phrase("example_no_longer_fits", cause=rejection.detail), changed_rule) from None


def revise_event_type(
    row: EventType, fields: EventTypeChange, documents: Mapping[str, bytes], *, is_integrator: bool = False
) -> None:
    old_schema, old_length = row.schema, row.max_content_length
    if "description" in fields.model_fields_set:
        row.description = fields.description or ""
    if "max_content_length" in fields.model_fields_set:
        row.max_content_length = fields.max_content_length
    if "is_active" in fields.model_fields_set or row.is_active is None:
        row.is_active = fields.is_active
    if "is_opt_in" in fields.model_fields_set or row.is_opt_in is None:
        row.is_opt_in = fields.is_opt_in
    _revise_deprecation(row, fields)
    for name in documents.keys() & {"schema", "example"}:
        text = documents[name].decode().strip()
        setattr(row, name, None if text in ("null", "") else text)
    if row.schema is not None:
        if len(row.schema.encode()) > MAX_SCHEMA_BYTES:
            raise TooLarge(Phrase("schema_too_long", limit=MAX_SCHEMA_BYTES), "schema")
        try:
            compile_schema(row.schema)
        except ValueError as error:
            raise Invalid(Phrase("unusable_schema", cause=phrase_of(error)), "schema") from None
        if is_integrator and row.schema != old_schema and has_costly_pattern(row.schema):
            raise Forbidden(Phrase("pattern_is_admins"), "schema")
    if row.example is None:
        return
    if "example" in documents:
        _check_example(row, row.example, changed_rule=None)
    elif (row.schema, row.max_content_length) != (old_schema, old_length):
        _check_example(row, row.example, changed_rule="max_content_length" if row.schema == old_schema else "schema")


def create_event_type(
    fields: NewEventType, documents: Mapping[str, bytes], *, is_integrator: bool = False
) -> EventType:
    """`documents` holds `schema` and `example`, where they were sent, as the JSON that was sent."""
    row = EventType(code=fields.code)
    revise_event_type(row, fields, documents, is_integrator=is_integrator)
    db.session.add(row)
    audit("event_type.created", row.code)
    try:
        db.session.commit()
    except IntegrityError:
        db.session.rollback()
        raise Conflict(Phrase("type_registered", code=fields.code), "code") from None
    return row


def refuse_system_type(row: EventType) -> None:
    if row.is_system:
        raise Conflict(Phrase("system_type_is_fixed", code=row.code))


def _get_own(code: str) -> EventType:
    row = get_event_type(code)
    refuse_system_type(row)
    return row


def change_event_type(
    code: str, fields: EventTypeChange, documents: Mapping[str, bytes], *, is_integrator: bool = False
) -> EventType:
    row = _get_own(code)
    try:
        with db.session.no_autoflush:
            revise_event_type(row, fields, documents, is_integrator=is_integrator)
    except (Forbidden, Invalid, TooLarge):
        db.session.rollback()
        raise
    changed = [field.key for field in inspect(row).attrs if field.history.has_changes()]
    row.updated_at = func.now()
    audit("event_type.changed", row.code, dict.fromkeys(changed))
    db.session.commit()
    return row


class Reference(NamedTuple):
    id: str
    name: str


def find_references(code: str) -> list[Reference]:
    """Return the first subscriptions and partners that name the type by its code, rather than by a pattern."""
    names_it = or_(Subscription.events.has_key(code), SubscriptionVersion.settings["allowed_events"].has_key(code))
    subscriptions = select(Subscription.id, Subscription.subscriber_name).join(Subscription.version)
    subscriptions = subscriptions.where(Subscription.deleted_at.is_(None), names_it)
    partners = select(Partner.id, Partner.name).where(
        Partner.deleted_at.is_(None), Partner.allowed_events.has_key(code)
    )
    return [
        Reference(kind.show(number), name)
        for kind, statement in ((Kind.SUBSCRIPTION, subscriptions), (Kind.PARTNER, partners))
        for number, name in db.session.execute(statement.order_by("id").limit(MAX_REFERENCES))
    ]


def delete_event_type(code: str) -> DeletedEventType:
    row = _get_own(code)
    if references := find_references(row.code):
        named = ", ".join(f"{reference.name} ({reference.id})" for reference in references)
        more = ", and perhaps others" if len(references) >= MAX_REFERENCES else ""
        raise Conflict(Phrase("type_in_use", code=row.code, named=named, more=more))
    deleted = DeletedEventType(code=row.code, subscriptions_by_pattern=count_receivers(row).by_pattern)
    db.session.delete(row)
    db.session.execute(update(EventType).filter_by(replaced_by=row.code).values(replaced_by=None))
    audit("event_type.deleted", row.code)
    db.session.commit()
    return deleted
