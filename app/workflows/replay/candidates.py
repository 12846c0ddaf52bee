"""Finding the events that a replay is to look at, and choosing among them. No filter runs in a transaction."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Select, literal, select, tuple_, union
from sqlalchemy.orm import InstrumentedAttribute

from app.domain.deliveries.models import Delivery
from app.domain.events.models import Event
from app.domain.events.queries import is_of_franchise
from app.domain.replays.models import Include, Replay
from app.domain.subscriptions.matching import Filters, find_content_miss, is_too_old
from app.domain.subscriptions.models import Actor, Subscription, SubscriptionVersion
from app.domain.subscriptions.past import has_expired, may_have_expired
from app.domain.subscriptions.queries import version_at
from app.domain.subscriptions.snapshot import ALL_FRANCHISES
from app.foundation.database import db
from app.wire.protocols.envelope import Envelope


class Position(NamedTuple):
    at: datetime | None
    id: int


def candidates_after(
    position: Position, replay: Replay, subscription: Subscription, most: int
) -> Select[datetime, int]:
    """The next events that have a delivery in an included state, or that may be missing one."""

    def following(
        at: InstrumentedAttribute[datetime], number: InstrumentedAttribute[int], *where: ColumnElement[bool]
    ) -> Select[datetime, int]:
        statement = select(at.label("at"), number.label("id")).where(at < replay.until, *where)
        if start := position.at or replay.since:
            statement = statement.where(at >= start, tuple_(at, number) > tuple_(literal(start), literal(position.id)))
        return statement.order_by(at, number).limit(most)

    own = Delivery.subscription_id == subscription.id
    states = [state for state in replay.include if state != Include.MISSING]
    sources = [following(Delivery.accepted_at, Delivery.event_id, own, Delivery.state == state) for state in states]
    if Include.MISSING in replay.include:
        franchise = subscription.franchise_id
        # Callbacks have no franchise.
        scopes = [[]] if franchise == ALL_FRANCHISES else [[is_of_franchise(franchise)]]
        if franchise not in (None, ALL_FRANCHISES):
            scopes.append([Event.target_subscription_id == subscription.id])
        sources += (following(Event.created_at, Event.id, *scope) for scope in scopes)
    merged = union(*sources).subquery()
    return select(merged).order_by(merged.c.at, merged.c.id).limit(most)


def read_with_deliveries(positions: Sequence[Position], subscription_id: int) -> list[tuple[Event, Delivery | None]]:
    """In order."""
    if not positions:
        return []
    ids, first, last = [position.id for position in positions], positions[0].at, positions[-1].at
    own = select(Delivery).where(Delivery.subscription_id == subscription_id, Delivery.event_id.in_(ids))
    deliveries = {row.event_id: row for row in db.session.scalars(own.where(Delivery.accepted_at.between(first, last)))}
    events = select(Event).where(Event.id.in_(ids), Event.created_at.between(first, last))
    return [(row, deliveries.get(row.id)) for row in db.session.scalars(events.order_by(Event.created_at, Event.id))]


def is_missing(event: Event, subscription: Subscription, actor: str) -> bool:
    """For an event without a delivery to the subscription: whether it matches now, and never had one."""

    def read_envelope() -> Envelope:
        envelope = event.envelope()
        db.session.expire(event, ["content"])  # One body in memory at a time.
        db.session.commit()
        return envelope

    filters = Filters(read_envelope)
    if find_content_miss(event, subscription.id, subscription.snapshot, filters):
        return False
    then = None
    if actor == Actor.PORTAL or may_have_expired(event):
        then = version_at(subscription.id, event.created_at)
        db.session.commit()
    if has_expired(event, subscription, then, filters):
        return False
    return actor != Actor.PORTAL or _was_allowed(event, subscription, then, filters)


def _was_allowed(event: Event, subscription: Subscription, then: SubscriptionVersion | None, filters: Filters) -> bool:
    """Whether a partner could have had this event when it was accepted, had they asked for it."""
    if then is None or then.snapshot.is_suspended or is_too_old(event.produced_at, subscription.created_at):
        return False
    at_most = msgspec.structs.replace(then.snapshot, events=[*then.snapshot.allowed_events, *then.snapshot.events])
    return find_content_miss(event, subscription.id, at_most, filters) is None
