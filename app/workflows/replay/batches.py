"""Working through a replay, oldest event first, one bounded transaction at a time."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Select, func, literal, select, text, tuple_, union
from sqlalchemy.orm import InstrumentedAttribute

from app.domain.deliveries.models import Delivery
from app.domain.deliveries.ordering import Queue, last_positions
from app.domain.events.models import Event
from app.domain.replays.models import Include, Replay, ReplayState
from app.domain.subscriptions.matching import find_content_miss, is_too_old
from app.domain.subscriptions.models import Actor, Subscription
from app.domain.subscriptions.queries import get_subscription, version_at
from app.domain.subscriptions.snapshot import ALL_FRANCHISES
from app.errors import Conflict
from app.foundation import queue
from app.foundation.database import as_rows, db
from app.foundation.ids import Kind
from app.workflows.management.targeted import require_switched_on

_BATCH = 250
_TASK_SECONDS = 5
_MOST_COUNTED = 5_000_000

# A finished delivery is opened again only if it is still in a state that the replay includes.
_QUEUE = text("""
    WITH queued AS (
        INSERT INTO webhook_deliveries AS d (subscription_id, version_id, event_id, event_type, accepted_at,
            order_key, order_stream, order_at, next_attempt_at, is_replay)
        SELECT :lane, :version, event_id, event_type, accepted_at, order_key, order_stream, order_at,
            clock_timestamp(), true
        FROM json_to_recordset(:rows) AS r(event_id bigint, event_type text, accepted_at timestamptz,
            order_key text, order_stream text, order_at timestamptz)
        ON CONFLICT (event_id, subscription_id) DO UPDATE
        SET state = 'pending', next_attempt_at = excluded.next_attempt_at, delivered_at = NULL, finished_at = NULL,
            error = NULL, error_kind = NULL, attempts_before_replay = d.attempt_number, revision = d.revision + 1,
            version_id = excluded.version_id, is_replay = true, order_key = excluded.order_key,
            order_stream = excluded.order_stream, order_at = excluded.order_at
        WHERE d.state = ANY (:states)
        RETURNING id, revision
    ), logged AS (
        INSERT INTO webhook_delivery_actions (delivery_id, actor, action) SELECT id, :actor, 'replayed' FROM queued
    )
    SELECT count(*) FILTER (WHERE revision > 0), count(*) FILTER (WHERE revision = 0) FROM queued
""")


def run_replay(replay_id: int) -> None:
    """Work for a few seconds, then go on in another task. The sweep takes up one that was cut off."""
    deadline = time.monotonic() + _TASK_SECONDS
    while _run_batch(replay_id):
        if time.monotonic() > deadline:
            queue.send(queue.REPLAY, Kind.REPLAY.show(replay_id))
            return


def replay_event(event_id: int, subscription_id: int, actor: Actor) -> None:
    """Queue one event that the subscription is missing. A period cannot name it: a batch shares one time."""
    subscription = get_subscription(subscription_id)
    require_switched_on(subscription)
    event = db.session.get(Event, event_id, with_for_update={"read": True, "key_share": True})
    if event is None:
        raise Kind.EVENT.missing()
    if not _is_missing(event, Replay(include=[Include.MISSING], actor=actor), subscription):
        raise Conflict("The subscription does not take this event.")
    about = {"lane": subscription.id, "version": subscription.version_id, "actor": actor}
    db.session.execute(_QUEUE, {"rows": as_rows(_rows([event], subscription)), "states": [], **about})
    db.session.commit()
    queue.wake([subscription.id])


def _run_batch(replay_id: int) -> bool:
    db.session.expunge_all()
    replay = db.session.get(Replay, replay_id, with_for_update={"skip_locked": True})
    if replay is None or replay.state != ReplayState.RUNNING:
        return False
    subscription = get_subscription(replay.subscription_id, deleted_too=True)
    replay.updated_at = func.now()
    if subscription.deleted_at:
        replay.state, replay.finished_at = ReplayState.CANCELLED, func.now()
    elif subscription.is_on:
        _advance(replay, subscription)
    db.session.commit()
    if subscription.is_on:
        queue.wake([subscription.id])
    return subscription.is_on and replay.state == ReplayState.RUNNING


def _candidates(replay: Replay, subscription: Subscription, most: int) -> Select[datetime, int]:
    """The next events that have a delivery in an included state, or that may be missing one."""

    def after_cursor(
        at: InstrumentedAttribute[datetime], number: InstrumentedAttribute[int], *where: ColumnElement[bool]
    ) -> Select[datetime, int]:
        statement = select(at.label("at"), number.label("id")).where(at < replay.until, *where)
        if start := replay.cursor_at or replay.since:
            statement = statement.where(
                at >= start, tuple_(at, number) > tuple_(literal(start), literal(replay.cursor_id))
            )
        return statement.order_by(at, number).limit(most)

    own = Delivery.subscription_id == subscription.id
    states = [state for state in replay.include if state != Include.MISSING]
    sources = [after_cursor(Delivery.accepted_at, Delivery.event_id, own, Delivery.state == state) for state in states]
    if Include.MISSING in replay.include:
        franchise = subscription.franchise_id
        # Callbacks have no franchise.
        scopes = [[]] if franchise == ALL_FRANCHISES else [[Event.franchise_id == franchise]]
        if franchise not in (None, ALL_FRANCHISES):
            scopes.append([Event.target_subscription_id == subscription.id])
        sources += (after_cursor(Event.created_at, Event.id, *scope) for scope in scopes)
    merged = union(*sources).subquery()
    return select(merged).order_by(merged.c.at, merged.c.id).limit(most)


def _advance(replay: Replay, subscription: Subscription) -> None:
    if replay.total is None:
        counted = _candidates(replay, subscription, _MOST_COUNTED).subquery()
        replay.total = db.session.scalar(select(func.count()).select_from(counted))
    positions = db.session.execute(_candidates(replay, subscription, _BATCH)).all()
    ids = [position.id for position in positions]
    # The lock keeps the cleanup from removing an event between here and its new delivery.
    locked = select(Event).where(Event.id.in_(ids)).with_for_update(read=True, key_share=True)
    events = db.session.scalars(locked.order_by(Event.created_at, Event.id)).all()
    pairs = select(Delivery.event_id, Delivery.state).where(
        Delivery.subscription_id == subscription.id, Delivery.event_id.in_(ids)
    )
    states = dict(db.session.execute(pairs).tuples().all())
    chosen = [
        event
        for event in events
        if (states[event.id] in replay.include if event.id in states else _is_missing(event, replay, subscription))
    ]
    if chosen:
        about = {"lane": subscription.id, "version": subscription.version_id, "actor": replay.actor}
        rows = as_rows(_rows(chosen, subscription))
        reopened, created = db.session.execute(_QUEUE, {"rows": rows, "states": replay.include, **about}).one()
        replay.reopened, replay.created = replay.reopened + reopened, replay.created + created
    replay.scanned += len(positions)
    replay.total = max(replay.total or 0, replay.scanned)
    if len(positions) < _BATCH:
        replay.state, replay.finished_at, replay.total = ReplayState.DONE, func.now(), replay.scanned
    else:
        replay.cursor_at, replay.cursor_id = positions[-1]


def _is_missing(event: Event, replay: Replay, subscription: Subscription) -> bool:
    try:
        if Include.MISSING not in replay.include or find_content_miss(event, subscription.id, subscription.snapshot):
            return False
        return replay.actor != Actor.PORTAL or _was_allowed(event, subscription)
    finally:
        if subscription.filter:
            db.session.expire(event, ["data"])  # One body in memory at a time.


def _was_allowed(event: Event, subscription: Subscription) -> bool:
    """Whether a partner could have had this event when it was accepted, had they asked for it."""
    version = version_at(subscription.id, event.created_at)
    if version is None or version.snapshot.is_suspended or is_too_old(event.produced_at, subscription.created_at):
        return False
    then = version.snapshot
    at_most = msgspec.structs.replace(then, events=[*then.allowed_events, *then.events])
    return find_content_miss(event, subscription.id, at_most) is None


def _rows(events: Sequence[Event], subscription: Subscription) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {"event_id": event.id, "event_type": event.type, "accepted_at": event.created_at} for event in events
    ]
    if subscription.ordered:
        now = db.session.execute(select(func.clock_timestamp())).scalar_one()
        back: dict[Queue, datetime] = {(subscription.id, e.ordering_key, None): now for e in events if e.ordering_key}
        back |= last_positions(back)
        for row, event in zip(rows, events, strict=True):
            if event.ordering_key:
                key = (subscription.id, event.ordering_key, None)
                back[key] += timedelta(microseconds=1)
                row |= {"order_key": event.ordering_key, "order_stream": "", "order_at": back[key]}
    return rows
