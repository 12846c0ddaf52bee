"""Finding the events that a replay must examine, and choosing among them. No filter runs in a transaction."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Select, literal, select, true, tuple_, union
from sqlalchemy.orm import InstrumentedAttribute

from app.domain.access.rights import Actor
from app.domain.deliveries.models import Delivery
from app.domain.deliveries.resending import is_withheld, version_to_replay_by
from app.domain.deliveries.sharing import hidden_at_first_send, hidden_when_accepted
from app.domain.events.models import Event
from app.domain.events.queries import is_of_franchise
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.partners.queries import grant_at
from app.domain.replays.models import Include, Replay, Skip
from app.domain.subscriptions.matching import Filters, find_content_miss, find_miss, is_forbidden, is_too_old
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.queries import version_at
from app.foundation.database import db
from app.workflows.management.stored_events import filters_outside_transaction


class Position(NamedTuple):
    at: datetime | None
    id: int


class Choice(NamedTuple):
    event: Event
    delivery: Delivery | None
    version_id: int
    """The version of the subscription's settings that the event is sent with."""
    also_hidden: Sequence[str] = ()
    """In a partner's replay, the paths that the first send hid, or would have hidden."""


def candidates_after(
    position: Position, replay: Replay, subscription: Subscription, most: int
) -> Select[datetime, int]:
    """Select the next events that have a delivery in an included state, or that may be missing one."""

    def following(
        at: InstrumentedAttribute[datetime], number: InstrumentedAttribute[int], *where: ColumnElement[bool]
    ) -> Select[datetime, int]:
        statement = select(at.label("at"), number.label("id")).where(at < replay.until, *where)
        if start := position.at or replay.since:
            statement = statement.where(at >= start, tuple_(at, number) > tuple_(literal(start), literal(position.id)))
        return statement.order_by(at, number).limit(most)

    own = Delivery.subscription_id == subscription.id
    own &= Delivery.event_type == replay.event_type if replay.event_type else true()
    of_type = Event.type == replay.event_type if replay.event_type else true()
    states = [state for state in replay.include if state != Include.MISSING]
    sources = [following(Delivery.accepted_at, Delivery.event_id, own, Delivery.state == state) for state in states]
    if Include.MISSING in replay.include:
        franchise = subscription.franchise_id
        # Callbacks have no franchise.
        scopes = [[]] if franchise == ALL_FRANCHISES else [[is_of_franchise(franchise)]]
        if franchise not in (None, ALL_FRANCHISES):
            scopes.append([Event.target_subscription_id == subscription.id])
        # A partner never gets an event from before its subscription, so those need not be read.
        is_in_reach = Event.created_at >= subscription.created_at if replay.actor == Actor.PORTAL else true()
        sources += (following(Event.created_at, Event.id, of_type, is_in_reach, *scope) for scope in scopes)
    merged = union(*sources).subquery()
    return select(merged).order_by(merged.c.at, merged.c.id).limit(most)


def read_with_deliveries(positions: Sequence[Position], subscription_id: int) -> list[tuple[Event, Delivery | None]]:
    """Return the events in order, each with its delivery if it has one."""
    if not positions:
        return []
    ids, first, last = [position.id for position in positions], positions[0].at, positions[-1].at
    own = select(Delivery).where(Delivery.subscription_id == subscription_id, Delivery.event_id.in_(ids))
    deliveries = {row.event_id: row for row in db.session.scalars(own.where(Delivery.accepted_at.between(first, last)))}
    events = select(Event).where(Event.id.in_(ids), Event.created_at.between(first, last))
    return [(row, deliveries.get(row.id)) for row in db.session.scalars(events.order_by(Event.created_at, Event.id))]


def choose(
    event: Event,
    delivery: Delivery | None,
    replay: Replay,
    subscription: Subscription,
    grant: Grant | None,
    opt_in: Collection[str],
) -> Choice | Skip | None:
    """Return None for an event that the replay was not asked to send. `opt_in` holds the codes of such types."""
    if delivery is None:
        is_wanted = Include.MISSING in replay.include and not event.erased_at
        return choose_missing(event, subscription, grant, replay.actor, opt_in) if is_wanted else None
    if delivery.state not in replay.include:
        return None
    return Skip.ERASED if event.erased_at else _choose_again(event, delivery, subscription, grant, replay.actor)


def _choose_again(
    event: Event, delivery: Delivery, subscription: Subscription, grant: Grant | None, actor: str
) -> Choice | Skip:
    filters = filters_outside_transaction(event)
    if actor != Actor.PORTAL:
        is_allowed = not is_forbidden(event, subscription.snapshot, grant, filters)
        return Choice(event, delivery, subscription.version_id) if is_allowed else Skip.NOT_ALLOWED
    if is_withheld(event, subscription, grant, filters):
        return Skip.NOT_ALLOWED
    if delivery.accepted_at < subscription.created_at:
        return Skip.TOO_OLD
    version_id = version_to_replay_by(delivery.version, subscription)
    if version_id is None:
        return Skip.CONTENT_CHANGED
    return Choice(event, delivery, version_id, hidden_at_first_send(delivery, subscription))


def choose_missing(
    event: Event, subscription: Subscription, grant: Grant | None, actor: str, opt_in: Collection[str]
) -> Choice | None:
    """Choose an event that has no delivery to the subscription, if it matches now and never had one."""
    if subscription.id in (event.expired_for or ()):
        return None
    filters = filters_outside_transaction(event)
    if find_content_miss(event, subscription.id, subscription.snapshot, grant, filters, event.type in opt_in):
        return None
    if actor != Actor.PORTAL:
        return Choice(event, None, subscription.version_id)
    then = version_at(subscription.id, event.created_at)
    db.session.commit()
    if then is None or not _was_allowed(event, subscription, then, filters):
        return None
    version_id = version_to_replay_by(then, subscription)
    return Choice(event, None, version_id, hidden_when_accepted(event, then.snapshot)) if version_id else None


def _was_allowed(event: Event, subscription: Subscription, then: SubscriptionVersion, filters: Filters) -> bool:
    """Whether a partner could have had this event when it was accepted, had they asked for it."""
    if is_too_old(event.produced_at, subscription.created_at):
        return False
    grant = grant_at(then.snapshot, event.created_at)
    db.session.commit()
    events = [*then.snapshot.allowed_events, *then.snapshot.events]
    at_most = msgspec.structs.replace(then.snapshot, events=events, is_active=True)
    return find_miss(event, subscription.id, at_most, grant, filters, is_opt_in=False) is None
