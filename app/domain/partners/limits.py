"""Limits that the operator has set on a partner's subscriptions, and that the partner's own fields lack.

A new endpoint would be a way around such a limit. So while there is one, the partner can neither add an endpoint nor
widen one, nor delete a limited one. The operator ends that by moving the limit to the partner.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from app.domain.event_types.codes import covers
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.partners.models import Partner
from app.domain.subscriptions.choices import is_widened
from app.domain.subscriptions.decryption import find_damage
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Forbidden
from app.foundation import expressions
from app.foundation.phrases import Phrase


class LimitKind(StrEnum):
    STORE = "store"
    FILTER = "filter"
    TRANSFORM = "transform"
    ALLOWED_EVENTS = "allowed_events"
    SUSPENSION = "suspension"
    DAMAGE = "damage"
    """The subscription cannot be read, so it may have any limit."""


class Limit(NamedTuple):
    kind: LimitKind
    subscriptions: list[Subscription]
    """The subscriptions that have this same limit."""
    partner_change: dict[str, Any]
    """The partner's fields that would put the limit on every endpoint. Empty if no fields can."""


def find_limits(partner: Partner, subscriptions: Sequence[Subscription]) -> list[Limit]:
    """`subscriptions` are all of the partner's that are not deleted."""
    grant = partner.grant
    sharing: dict[tuple[LimitKind, object], list[Subscription]] = defaultdict(list)
    for row in subscriptions:
        for kind_and_value in _limits_on(row, partner, grant):
            sharing[kind_and_value].append(row)
    limits = [
        Limit(kind, rows, _change_that_moves(kind, rows[0].snapshot, partner)) for (kind, _), rows in sharing.items()
    ]
    return [*_find_store_limit(partner, grant, subscriptions), *limits]


def _limits_on(row: Subscription, partner: Partner, grant: Grant) -> Iterator[tuple[LimitKind, object]]:
    snapshot = row.snapshot
    if find_damage(row):
        yield LimitKind.DAMAGE, None
    if snapshot.is_suspended:
        yield LimitKind.SUSPENSION, None
    if snapshot.filter and not (grant.filter and expressions.implies(grant.filter, snapshot.filter)):
        yield LimitKind.FILTER, snapshot.filter
    if snapshot.transform not in (None, partner.endpoint_defaults.get("transform")):
        yield LimitKind.TRANSFORM, snapshot.transform
    allows_the_grant = all(covers(snapshot.allowed_events, entry) for entry in grant.allowed_events)
    if snapshot.has_own_allowed_events and not allows_the_grant:
        yield LimitKind.ALLOWED_EVENTS, frozenset(snapshot.allowed_events)


def _change_that_moves(kind: LimitKind, limited: Snapshot, partner: Partner) -> dict[str, Any]:
    """The change never loosens a limit that the partner's grant already has."""
    match kind:
        case LimitKind.FILTER:
            return {"filter": f"({partner.filter}) && ({limited.filter})" if partner.filter else limited.filter}
        case LimitKind.TRANSFORM:
            return {"endpoint_defaults": partner.endpoint_defaults | {"transform": limited.transform}}
        case LimitKind.ALLOWED_EVENTS if allowed := partner.grant.events_within(limited.allowed_events):
            return {"allowed_events": allowed}
    return {}


def franchises_taken(row: Subscription, grant: Grant) -> set[str | None]:
    """A subscription to "*" takes the grant's franchises, which may themselves be "*"."""
    return set(grant.franchise_ids) if row.franchise_id == ALL_FRANCHISES else {row.franchise_id}


def _find_store_limit(partner: Partner, grant: Grant, subscriptions: Sequence[Subscription]) -> Iterator[Limit]:
    """Subscriptions for single stores count together: they are no limit if they add up to the granted stores."""
    of_one_store = [row for row in subscriptions if row.store_id is not None]
    stores_taken: dict[str | None, set[str]] = defaultdict(set)
    for row in of_one_store:
        for franchise in franchises_taken(row, grant):
            stores_taken[franchise].add(row.store_id or "")
    too_wide = {
        franchise: taken & grant.stores[franchise] if franchise in grant.stores else taken
        for franchise, taken in stores_taken.items()
        if franchise not in grant.stores or not grant.stores[franchise] <= taken
    }
    if not too_wide:
        return
    narrower = {
        franchise: sorted(stores)
        for franchise, stores in too_wide.items()
        if franchise not in (None, ALL_FRANCHISES) and grant.has_franchise(franchise)
    }
    limited = [row for row in of_one_store if not franchises_taken(row, grant).isdisjoint(too_wide)]
    yield Limit(LimitKind.STORE, limited, {"stores": partner.stores | narrower} if narrower else {})


def _is_limited(row: Subscription, limits: Sequence[Limit]) -> bool:
    return any(row in limit.subscriptions for limit in limits)


def find_refusal_to_add(partner: Partner, subscriptions: Sequence[Subscription]) -> Phrase | None:
    kinds = {limit.kind for limit in find_limits(partner, subscriptions)}
    if LimitKind.SUSPENSION in kinds:
        return Phrase("cannot_add_while_suspended")
    return Phrase("cannot_add_while_limited") if kinds else None


def check_may_change(row: Subscription, new: Snapshot, partner: Partner, subscriptions: Sequence[Subscription]) -> None:
    """Refuse a change from the portal that would get around a limit, or make one vanish."""
    is_moved, is_wider = new.franchise_id != row.franchise_id, is_widened(row.snapshot, new)
    if not is_moved and not is_wider:
        return
    field, limits = "franchise_id" if is_moved else "events", find_limits(partner, subscriptions)
    if _is_limited(row, limits):
        raise Forbidden(Phrase("limited_cannot_change"), field)
    if is_wider and limits:
        raise Forbidden(Phrase("limited_cannot_widen"), field)
    # An endpoint that is older than the default could otherwise take over the events of one that has or had it.
    if is_wider and partner.endpoint_defaults.get("transform") not in (None, row.snapshot.transform):
        raise Forbidden(Phrase("older_cannot_widen"), field)


def check_may_delete(row: Subscription, partner: Partner, subscriptions: Sequence[Subscription]) -> None:
    if _is_limited(row, find_limits(partner, subscriptions)):
        raise Forbidden(Phrase("limited_cannot_delete"))
