"""Reading partners, their history, and the grant that caps a subscription."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Select, or_, select

from app.domain.access.audit import FieldChange
from app.domain.grants.grant import Grant
from app.domain.partners.inputs import NewPartner
from app.domain.partners.models import SEARCHED_IN_PARTNERS, Partner, PartnerVersion
from app.domain.subscriptions.models import Lane, Subscription
from app.domain.subscriptions.queries import VersionView, show_version
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.database import db
from app.foundation.fields import Name, ProducerId
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, read_page
from app.foundation.text_search import may_hold


class PartnerHealth(BaseModel):
    subscriptions: int = 0
    switched_off: int = 0
    failing: int = Field(default=0, description="Switched on, and their last send failed or they cannot be read.")
    receiving_nothing: int = Field(default=0, description="Switched on, and asking only for what is not granted.")


class PartnerView(BaseModel):
    id: str
    name: str
    external_id: str | None
    franchise_ids: list[str]
    stores: dict[str, list[str]]
    allowed_events: list[str]
    filter: str | None
    hidden_fields: list[str]
    endpoint_defaults: dict[str, Any]
    contact_email: str | None
    locale: str
    metadata: dict[str, str]
    max_subscriptions: int
    is_suspended: bool
    health: PartnerHealth
    created_at: datetime
    updated_at: datetime
    deleted_at: datetime | None


class PartnerQuery(PageQuery):
    external_id: ProducerId | None = None
    q: Name | None = Field(default=None, description="Part of the name or external id.")


def settings_of(row: Partner) -> dict[str, Any]:
    return {name: row.get_field(name) for name in NewPartner.model_fields}


def select_subscriptions(partner_id: int) -> Select[Subscription]:
    """Select the partner's subscriptions that are not deleted, oldest first."""
    own = select(Subscription).where(Subscription.partner_id == partner_id, Subscription.deleted_at.is_(None))
    return own.order_by(Subscription.id)


def subscriptions_of(partner_id: int) -> Sequence[Subscription]:
    return db.session.scalars(select_subscriptions(partner_id), execution_options={"populate_existing": True}).all()


def _read_health(partner: Partner) -> PartnerHealth:
    is_failing = ((Lane.failure_streak > 0) | Lane.problem.is_not(None)).label("is_failing")
    columns = Subscription.is_on, Subscription.franchise_id, Subscription.store_id, Subscription.events, is_failing
    rows = db.session.execute(select_subscriptions(partner.id).join(Lane).with_only_columns(*columns)).all()
    switched_on, grant = [row for row in rows if row.is_on], partner.grant
    return PartnerHealth(
        subscriptions=len(rows),
        switched_off=len(rows) - len(switched_on),
        failing=sum(row.is_failing for row in switched_on),
        receiving_nothing=sum(not grant.has_any_of(row.franchise_id, row.store_id, row.events) for row in switched_on),
    )


def show_partner(row: Partner) -> PartnerView:
    return PartnerView(
        **settings_of(row),
        id=Kind.PARTNER.show(row.id),
        health=_read_health(row),
        created_at=row.created_at,
        updated_at=row.updated_at,
        deleted_at=row.deleted_at,
    )


def get_partner(partner_id: int, *, deleted_too: bool = False, lock: bool = False) -> Partner:
    """A caller that locks both must lock the partner before any of its subscriptions."""
    locking = {"key_share": True} if lock else None
    row = db.session.get(Partner, partner_id, with_for_update=locking, populate_existing=True)
    if row is None or (row.deleted_at and not deleted_too):
        raise Kind.PARTNER.missing()
    return row


def list_partners(query: PartnerQuery) -> Page[PartnerView]:
    statement = query.match(select(Partner).where(Partner.deleted_at.is_(None)), external_id=Partner.external_id)
    if query.q:
        statement = statement.where(may_hold(query.q, Partner.id, SEARCHED_IN_PARTNERS))
        searched = (Partner.name, Partner.external_id)
        statement = statement.where(or_(*(column.icontains(query.q, autoescape=True) for column in searched)))
    return read_page(statement, query, (Partner.created_at, Partner.id), show_partner)


def _version_at(partner_id: int, moment: datetime) -> PartnerVersion | None:
    """Return the version that was in force just before `moment`."""
    table = PartnerVersion
    earlier = select(table).where(table.partner_id == partner_id, table.created_at < moment)
    return db.session.scalar(earlier.order_by(table.created_at.desc(), table.id.desc()).limit(1))


def _show_version(version: PartnerVersion) -> VersionView:
    earlier = _version_at(version.partner_id, version.created_at)
    old = earlier.settings if earlier else {}
    changes = {name: FieldChange(old=old.get(name), new=version.settings[name]) for name in version.changed}
    return show_version(version, changes)


def list_partner_changes(partner_id: int, query: PageQuery) -> Page[VersionView]:
    statement = select(PartnerVersion).where(PartnerVersion.partner_id == partner_id)
    return read_page(statement, query, (PartnerVersion.created_at, PartnerVersion.id), _show_version)


def current_grant(subscription: Subscription) -> Grant | None:
    """Return the grant of the subscription's partner, or None if it has no partner."""
    if subscription.partner_id is None:
        return None
    return get_partner(subscription.partner_id, deleted_too=True).grant


def has_had_hidden_fields(partner_id: int | None) -> bool:
    """Whether fields are hidden from the partner now, or were when some of its deliveries were first sent."""
    changes = select(PartnerVersion.id).filter_by(partner_id=partner_id)
    hiding = changes.where(PartnerVersion.changed.has_key("hidden_fields")).limit(1)
    return partner_id is not None and db.session.scalar(hiding) is not None


def grant_version_at(then: Snapshot, moment: datetime) -> PartnerVersion | None:
    """Return the partner's version at `moment`. `then` holds the subscription's settings at that moment."""
    return None if then.partner_id is None else _version_at(then.partner_id, moment)


def grant_at(then: Snapshot, moment: datetime) -> Grant | None:
    version = grant_version_at(then, moment)
    return version.grant if version else None
