"""Endpoints by which a partner receives every store of a franchise for which the operator gave it a single store."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from app.domain.access.rights import Actor
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.partners.limits import franchises_taken
from app.domain.partners.models import Partner, PartnerVersion
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.foundation.database import db


class StoreBypass(NamedTuple):
    endpoint: Subscription
    """The partner added or widened this endpoint itself, and it takes every store."""
    limited: Subscription
    """The subscription that the operator limited to one store. The partner may have deleted it."""


def _has_portal_version(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    version = SubscriptionVersion
    by_portal = select(version.id).where(version.subscription_id == Subscription.id, version.actor == Actor.PORTAL)
    return by_portal.where(condition).exists()


def _read_limited(partner_id: int | None) -> Sequence[Subscription]:
    """A subscription that the partner has deleted counts until the operator next changes the partner's stores."""
    later_change = select(PartnerVersion.id).where(
        PartnerVersion.partner_id == Subscription.partner_id,
        PartnerVersion.created_at > Subscription.deleted_at,
        PartnerVersion.changed.has_key("stores"),
    )
    is_deleted_by_partner = _has_portal_version(SubscriptionVersion.action == "deleted") & ~later_change.exists()
    statement = select(Subscription).where(
        Subscription.partner_id.is_not(None) if partner_id is None else Subscription.partner_id == partner_id,
        Subscription.store_id.is_not(None),
        Subscription.deleted_at.is_(None) | is_deleted_by_partner,
    )
    return db.session.scalars(statement.order_by(Subscription.id)).all()


def _read_open_endpoints(partner_ids: list[int]) -> Sequence[Subscription]:
    chose_franchise = (SubscriptionVersion.action == "created") | SubscriptionVersion.changed.has_key("franchise_id")
    statement = select(Subscription).where(
        Subscription.partner_id.in_(partner_ids),
        Subscription.store_id.is_(None),
        Subscription.deleted_at.is_(None),
        _has_portal_version(chose_franchise),
    )
    return db.session.scalars(statement.order_by(Subscription.partner_id, Subscription.id)).all()


def _gets_around(endpoint: Subscription, limited: Subscription, grant: Grant) -> bool:
    """A franchise that the partner's `stores` name is settled: the operator has said which stores it may have."""
    if endpoint.franchise_id == ALL_FRANCHISES:
        shared = franchises_taken(limited, grant)
    else:
        shared = {endpoint.franchise_id} if limited.franchise_id in (ALL_FRANCHISES, endpoint.franchise_id) else set()
    return any(grant.has_franchise(franchise) and franchise not in grant.stores for franchise in shared)


def find_store_bypasses(partner_id: int | None = None) -> Iterator[StoreBypass]:
    """Find those of one partner, or by default those of every partner."""
    limited_by_partner: dict[int, list[Subscription]] = defaultdict(list)
    for row in _read_limited(partner_id):
        limited_by_partner[row.partner_id or 0].append(row)
    grants: dict[int, Grant] = {}
    for endpoint in _read_open_endpoints(list(limited_by_partner)):
        owner = endpoint.partner_id or 0
        if owner not in grants:
            grants[owner] = db.session.get_one(Partner, owner).grant
        limited = next((row for row in limited_by_partner[owner] if _gets_around(endpoint, row, grants[owner])), None)
        if limited:
            yield StoreBypass(endpoint, limited)
