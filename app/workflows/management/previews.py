"""Trying a filter and a transform before saving them."""

from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
from pydantic import BaseModel, Field

from app.domain.event_types.registry import get_event_type
from app.domain.events.expressions import Filter, Transform, check_expressions
from app.domain.events.incoming import parse
from app.domain.events.queries import get_event
from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.grants.hidden_fields import hidden_fields
from app.domain.partners.queries import get_partner
from app.domain.subscriptions.matching import Filtered, Filters
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.errors import Invalid
from app.foundation import expressions
from app.foundation.content import Content
from app.foundation.fields import BlankIsNone, Name, ScopeId
from app.foundation.ids import Kind
from app.foundation.paging import EventId, Input, PartnerId, SubscriptionId
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.wire.protocols.envelope import Envelope
from app.workflows.management.targeted import example_event


class PreviewInput(Input):
    event_id: EventId | None = None
    event_type: Name | None = Field(default=None, description="Its example is used, in place of a stored event.")
    subscription_id: SubscriptionId | None = Field(default=None, description="Gives what is not sent below.")
    partner_id: Annotated[PartnerId | None, BlankIsNone] = Field(
        default=None, description="Its filter and hidden fields apply. By default it is the subscription's partner."
    )
    franchise_id: Annotated[ScopeId | None, BlankIsNone] = Field(default=None, description="For the example.")
    store_id: Annotated[ScopeId | None, BlankIsNone] = None
    filter: Annotated[Filter | None, BlankIsNone] = None
    transform: Annotated[Transform | None, BlankIsNone] = None


class Preview(BaseModel):
    envelope: Content[Any]
    matches: Content[bool]
    filter_error: Content[str | None]
    body: Content[Any] = Field(description="What would be sent. Null if the transform fails.")
    transform_error: Content[str | None]


def _takes_franchises(fields: PreviewInput, subscription: Subscription | None) -> bool:
    """Whether the example gets a franchise. As in a subscription, null stands for events without one."""
    if "franchise_id" in fields.model_fields_set:
        return fields.franchise_id is not None
    return subscription is None or subscription.franchise_id is not None


def _run_filters(envelope: Envelope, *conditions: str | None) -> Filtered:
    """Return the result of the first filter that stops the event, if one does."""
    filters = Filters(lambda: envelope)
    results = (filters.run(condition) for condition in conditions if condition)
    return next((result for result in results if not result.passes), Filtered(True))


def preview(fields: PreviewInput) -> Preview:
    subscription = get_subscription(fields.subscription_id) if fields.subscription_id else None
    envelope: Envelope
    if fields.event_id is not None and not fields.event_type:
        envelope = get_event(fields.event_id).envelope()
    elif fields.event_type and fields.event_id is None:
        item = example_event(get_event_type(fields.event_type), subscription)
        item.id, item.occurred_at = 0, datetime.now(UTC)
        if _takes_franchises(fields, subscription):
            franchise = fields.franchise_id if fields.franchise_id != ALL_FRANCHISES else None
            item.franchise_id = franchise or item.franchise_id or "example-franchise"
            item.store_id = fields.store_id or item.store_id or "example-store"
        envelope = item.envelope(parse(item, max(len(item.data), get_settings().webhook_max_event_bytes)))
    else:
        raise Invalid(Phrase("event_or_type_needed"), "event_id")
    saved = subscription.snapshot if subscription else None
    condition = fields.filter or (saved.filter if saved else None)
    transform = fields.transform or (saved.transform if saved else None)
    check_expressions({"filter": condition, "transform": transform})
    partner_id = fields.partner_id or (saved.partner_id if saved else None)
    grant = get_partner(partner_id).grant if partner_id else None
    filtered = _run_filters(envelope, grant.filter if grant else None, condition)
    sent = hidden_fields(grant.hidden_fields if grant else ()).remove_from(envelope)
    body = sent.data_as_json() if saved and saved.payload_format == "raw" else sent.encode()
    transform_error = None
    if transform:
        try:
            body = expressions.render(transform, sent.document())
        except expressions.ExpressionError as error:
            body, transform_error = b"null", str(error)

    def seal(value: Any, blank: Any = None) -> Content[Any]:
        about = Kind.EVENT.show(envelope.number)
        return Content(lambda: value, blank=blank, about=about, is_audited=fields.event_id is not None)

    return Preview(
        envelope=seal(msgspec.Raw(envelope.encode())),
        matches=seal(filtered.passes, blank=False),
        filter_error=seal(filtered.error),
        body=seal(msgspec.Raw(body)),
        transform_error=seal(transform_error),
    )
