"""Reading subscriptions and their history. Nothing here holds a secret."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from pydantic import BaseModel, Field, create_model
from sqlalchemy import case, func, or_, select, union_all

from app.domain.access.audit import FieldChange
from app.domain.access.rights import Actor, Caller, Right
from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.decryption import find_problem
from app.domain.subscriptions.destinations import seal_destination
from app.domain.subscriptions.models import SEARCHED_IN_SUBSCRIPTIONS, Lane, Subscription, SubscriptionVersion
from app.domain.subscriptions.snapshot import SHOWN_FIELDS, Snapshot
from app.domain.subscriptions.status import SubscriptionStatus, status_of, why_off
from app.domain.subscriptions.status_filter import having_status
from app.foundation import vault
from app.foundation.content import ORIGIN, PrivateUrl, TextOrUrl, UrlField
from app.foundation.database import db
from app.foundation.fields import AnyCase, Name, ProducerId, ScopeId
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, PartnerId, read_page
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import as_fields, read_if_set
from app.foundation.text_search import may_hold

MOVED = "moved"
"""The action of a version that only carries waiting deliveries to a new URL. Such a version was never current."""


class Health(BaseModel):
    failure_streak: int
    failing_since: datetime | None
    last_error: Phrase | None
    last_error_code: str | None
    last_error_params: dict[str, Any] | None
    held_until: datetime | None = Field(description="By Retry-After or the circuit breaker.")
    problem: Phrase | None = Field(description="Why it cannot be read. Its deliveries wait until it is repaired.")


class _Identified(BaseModel):
    id: str


def _model_of_shown_fields() -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: (setting.shown_as, Field(description=setting.reply_description)) for name, setting in SHOWN_FIELDS.items()
    }
    return create_model("ShownFields", __base__=_Identified, **fields)


class SubscriptionView(_model_of_shown_fields()):  # type: ignore[misc]
    webhook_url: UrlField | None = Field(description="Null unless the destination is a webhook.")
    address: TextOrUrl | None = Field(exclude=True)
    """Pages show this for every type of destination."""
    is_chat: bool = Field(exclude=True)
    disabled_reason: Phrase | None
    auth: dict[str, TextOrUrl | None] | None = Field(description=SHOWN_FIELDS["auth"].reply_description)
    status: SubscriptionStatus
    why_off: SubscriptionStatus | None = Field(exclude=True)
    """Pages use this to offer to switch a subscription on even while its status names another problem."""
    is_partner_suspended: bool
    public_key: str | None
    previous_secret_expires_at: datetime | None
    health: Health
    created_at: datetime
    updated_at: datetime
    deleted_at: datetime | None


class VersionView(BaseModel):
    created_at: datetime
    actor: Actor
    actor_name: str | None
    action: str
    changes: dict[str, FieldChange]


class SubscriptionQuery(PageQuery):
    partner_id: PartnerId | None = None
    external_id: ProducerId | None = None
    franchise_id: ScopeId | None = None
    store_id: ScopeId | None = None
    is_active: bool | None = None
    status: Annotated[SubscriptionStatus, AnyCase] | None = None
    q: Name | None = Field(default=None, description="Part of the subscriber's name, external id or address.")


def show_settings(snapshot: Snapshot) -> dict[str, Any]:
    """Return plain values with the secrets masked, for `apply`, `export` and the form. Only admins can use those."""
    values = msgspec.structs.asdict(snapshot)
    return {name: value for name, value in values.items() if name in SHOWN_FIELDS} | {
        "webhook_url": snapshot.webhook_url or None,
        "partner_id": snapshot.partner_id and Kind.PARTNER.show(snapshot.partner_id),
        "protocol_options": snapshot.protocol_options | dict.fromkeys(snapshot.key_names, MASK),
        "headers": dict.fromkeys(snapshot.header_names, MASK),
    }


def show_address(snapshot: Snapshot) -> str | None:
    """Only a webhook's address may hold a secret."""
    return PrivateUrl(snapshot.webhook_url) if snapshot.webhook_url else snapshot.address


def _seal_settings(snapshot: Snapshot) -> dict[str, Any]:
    """Return the settings for a view, and mark each value that a viewer may not see."""
    settings = show_settings(snapshot)
    settings["webhook_url"] = PrivateUrl(snapshot.webhook_url) if snapshot.webhook_url else None
    settings["destination"] = seal_destination(snapshot)
    settings["disabled_reason"] = snapshot.why_disabled
    if snapshot.auth and (token_url := snapshot.auth.get("token_url")):
        settings["auth"] = snapshot.auth | {"token_url": PrivateUrl(token_url)}
    return settings


def _show_health(row: Subscription) -> Health:
    lane = row.lane
    return Health(
        failure_streak=lane.failure_streak,
        failing_since=lane.failing_since,
        **as_fields("last_error", read_if_set(lane.last_error, lane.last_error_quote)),
        held_until=lane.held_until,
        problem=find_problem(row),
    )


def show_subscription(row: Subscription) -> SubscriptionView:
    health = _show_health(row)
    return SubscriptionView(
        **_seal_settings(row.snapshot),
        id=Kind.SUBSCRIPTION.show(row.id),
        address=show_address(row.snapshot),
        is_chat=row.snapshot.is_chat,
        status=status_of(row, is_readable=not health.problem),
        why_off=why_off(row.snapshot, is_partner_suspended=row.is_partner_suspended),
        is_partner_suspended=row.is_partner_suspended,
        public_key=row.public_key,
        previous_secret_expires_at=row.previous_secret_expires_at,
        health=health,
        created_at=row.created_at,
        updated_at=row.updated_at,
        deleted_at=row.deleted_at,
    )


def get_subscription(
    subscription_id: int, *, deleted_too: bool = False, lock: bool = False, afresh: bool = False
) -> Subscription:
    row = db.session.get(
        Subscription,
        subscription_id,
        with_for_update={"key_share": True} if lock else None,
        populate_existing=lock or afresh,
    )
    if row is None or (row.deleted_at and not deleted_too):
        raise Kind.SUBSCRIPTION.missing()
    return row


def list_subscriptions(query: SubscriptionQuery, caller: Caller) -> Page[SubscriptionView]:
    """A caller who may not see the path of a URL cannot search it either."""
    statement = query.match(
        select(Subscription).where(Subscription.deleted_at.is_(None)),
        partner_id=Subscription.partner_id,
        external_id=Subscription.external_id,
        franchise_id=Subscription.franchise_id,
        store_id=Subscription.store_id,
        is_active=Subscription.is_active,
    )
    if query.q:
        statement = statement.where(may_hold(query.q, Subscription.id, SEARCHED_IN_SUBSCRIPTIONS))
        url = Subscription.webhook_url
        searched = (
            Subscription.subscriber_name,
            Subscription.external_id,
            url if caller.may(Right.READ_CONTENT) else func.substring(url, ORIGIN),
            case((url.is_(None), Subscription.destination_key)),
        )
        statement = statement.where(or_(*(column.icontains(query.q, autoescape=True) for column in searched)))
    if query.status:
        statement = having_status(statement, query.status)
    return read_page(statement, query, (Subscription.created_at, Subscription.id), show_subscription)


def list_troubled(most: int) -> list[SubscriptionView]:
    """List the disabled subscriptions, and then the unreadable or failing ones, longest failure streak first."""
    is_disabled = SubscriptionVersion.settings["disabled_reason"].astext.is_not(None)
    is_troubled = (Lane.failure_streak > 0) | Lane.problem.is_not(None)
    statement = (
        select(Subscription)
        .join(Subscription.lane)
        .join(Subscription.version)
        .where(Subscription.deleted_at.is_(None), is_disabled | (Subscription.is_on & is_troubled))
        .order_by(is_disabled.desc(), Lane.failure_streak.desc(), Subscription.id.desc())
    )
    return [show_subscription(row) for row in db.session.scalars(statement.limit(most))]


def version_at(subscription_id: int, moment: datetime) -> SubscriptionVersion | None:
    """Return the version that was current just before `moment`."""
    table = SubscriptionVersion
    return db.session.scalar(
        select(table)
        .where(table.subscription_id == subscription_id, table.created_at < moment, table.action != MOVED)
        .order_by(table.created_at.desc(), table.id.desc())
        .limit(1)
    )


def show_version(version: Any, changes: dict[str, FieldChange]) -> VersionView:
    """`version` belongs to a subscription or to a partner."""
    stored = {name: getattr(version, name) for name in VersionView.model_fields if name != "changes"}
    return VersionView(**stored, changes=changes)


def _show_version(version: SubscriptionVersion) -> VersionView:
    earlier = version_at(version.subscription_id, version.created_at)
    old, new = _seal_settings(earlier.snapshot) if earlier else {}, _seal_settings(version.snapshot)
    changes = {
        name: FieldChange(old=old.get(name, earlier and MASK), new=new.get(name, MASK)) for name in version.changed
    }
    return show_version(version, changes)


def list_changes(subscription_id: int, query: PageQuery) -> Page[VersionView]:
    table = SubscriptionVersion
    statement = select(table).where(table.subscription_id == subscription_id, table.action != MOVED)
    return read_page(statement, query, (table.created_at, table.id), _show_version)


def key_names_in_use() -> dict[str, int]:
    """For each encryption key, by its name, count the subscriptions that have a secret encrypted with it."""
    sealed = union_all(
        select(Subscription.id, Subscription.secret_encrypted.label("value")),
        select(SubscriptionVersion.subscription_id, SubscriptionVersion.credentials_encrypted),
    ).subquery()
    name = func.split_part(sealed.c.value, ":", 1).label("name")
    counted = select(name, func.count(sealed.c.id.distinct())).where(sealed.c.value.regexp_match(vault.SEALED_FORM))
    return dict(db.session.execute(counted.group_by(name)).all())
