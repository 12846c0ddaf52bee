"""Working through a replay, oldest event first: choose a bounded batch, then queue it in one short transaction."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import func, select, update

from app.domain.access.audit import audit
from app.domain.access.authors import current_author
from app.domain.access.rights import Actor
from app.domain.deliveries.sharing import set_also_hidden
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.event_types.registry import opt_in_codes
from app.domain.events.models import Event
from app.domain.events.queries import get_event
from app.domain.grants.grant import Grant
from app.domain.partners.queries import current_grant
from app.domain.replays.models import Replay, ReplayState, Skip
from app.domain.subscriptions.decryption import find_damage
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.errors import Conflict
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, as_rows, read_statements, run_in_session
from app.workflows.management.targeted import require_switched_on
from app.workflows.replay.candidates import (
    Choice,
    Position,
    candidates_after,
    choose,
    choose_missing,
    read_with_deliveries,
)
from app.workflows.wake_ups import wake_lanes

_SQL = read_statements(Path(__file__).with_name("replay.sql"), TRANSITIONS)
_BATCH = 250
_COUNTED_AT_ONCE = 20_000
_CHOOSING_SECONDS = 1
_TASK_SECONDS = 5

Chosen = list[Choice]


def run_replay(replay_id: int) -> None:
    """Work for a few seconds, then continue in another task. The sweep resumes a replay that was interrupted."""
    deadline = time.monotonic() + _TASK_SECONDS
    while _run_batch(replay_id):
        if time.monotonic() > deadline:
            queue.send(queue.REPLAY, Kind.REPLAY.show(replay_id))
            return


def replay_event(event_id: int, subscription_id: int, actor: Actor) -> None:
    """Queue one event that the subscription is missing. A period cannot select it, as a batch shares one time."""
    subscription, event = get_subscription(subscription_id), get_event(event_id)
    require_switched_on(subscription)
    grant = current_grant(subscription)
    if event.erased_at:
        raise Conflict(Phrase("event_erased"))
    choice = choose_missing(event, subscription, grant, actor, opt_in_codes())
    if choice is None or not _lock_if_unchanged([choice], subscription, grant):
        raise Conflict(Phrase("not_missing"))
    _queue([choice], subscription, Replay(actor=actor, actor_name=current_author().name, include=[]))
    audit("event.replayed", Kind.EVENT.show(event_id))
    db.session.commit()
    wake_lanes([subscription.id])


def _run_batch(replay_id: int) -> bool:
    """Queue the replay's next batch, and return whether there is more to do."""
    db.session.expunge_all()
    replay = db.session.get(Replay, replay_id)
    if replay is None or replay.state != ReplayState.RUNNING:
        return False
    subscription = get_subscription(replay.subscription_id, deleted_too=True)
    if not subscription.is_on or find_damage(subscription):
        cancelled = {"state": ReplayState.CANCELLED, "finished_at": func.now()}
        _save(replay, cancelled if subscription.deleted_at else {})
        db.session.commit()
        return False
    changes = _count_more(replay, subscription) if replay.total is None else {}
    cursor = Position(replay.cursor_at, replay.cursor_id)
    positions = [Position(*row) for row in db.session.execute(candidates_after(cursor, replay, subscription, _BATCH))]
    grant = current_grant(subscription)
    chosen, skipped, looked_at = _choose(positions, replay, subscription, grant)
    if chosen and not _lock_if_unchanged(chosen, subscription, grant):
        db.session.commit()
        return True
    changes |= _move_cursor(replay, looked_at, is_last=len(looked_at) == len(positions) < _BATCH)
    changes["skipped"] = dict(Counter(replay.skipped) + skipped)
    if not _save(replay, changes):
        db.session.commit()
        return False
    if chosen:
        queued = _queue(chosen, subscription, replay)
        counts = {"reopened": Replay.reopened + queued.reopened, "created": Replay.created + queued.created}
        db.session.execute(update(Replay).where(Replay.id == replay.id).values(counts))
    db.session.commit()
    wake_lanes([subscription.id] if chosen else [])
    return "state" not in changes


def _lock_if_unchanged(chosen: Chosen, subscription: Subscription, grant: Grant | None) -> bool:
    """Lock the lane, and return whether the subscription, the grant and the chosen events are unchanged.

    A later narrowing waits for the lock, and so finds the deliveries that this transaction queues.
    """
    run_in_session(_SQL["lock_for_replay"], lanes=as_array([subscription.id]))
    is_in_period = Event.created_at.between(chosen[0].event.created_at, chosen[-1].event.created_at)
    is_chosen = Event.id.in_(choice.event.id for choice in chosen) & is_in_period
    if db.session.scalar(select(Event.id).where(is_chosen, Event.erased_at.is_not(None)).limit(1)):
        return False
    version_id = db.session.scalar(select(Subscription.version_id).where(Subscription.id == subscription.id))
    return version_id == subscription.version_id and current_grant(subscription) == grant


def _count_more(replay: Replay, subscription: Subscription) -> dict[str, Any]:
    counted_to = Position(replay.counted_to_at, replay.counted_to_id)
    some = candidates_after(counted_to, replay, subscription, _COUNTED_AT_ONCE).subquery()
    with_count = select(some, func.count().over().label("number"))
    last = db.session.execute(with_count.order_by(some.c.at.desc(), some.c.id.desc()).limit(1)).first()
    if last is None or last.number < _COUNTED_AT_ONCE:
        return {"total": replay.counted + (last.number if last else 0)}
    return {"counted": replay.counted + last.number, "counted_to_at": last.at, "counted_to_id": last.id}


def _choose(
    positions: list[Position], replay: Replay, subscription: Subscription, grant: Grant | None
) -> tuple[Chosen, Counter[str], list[Position]]:
    """Return the events to queue, the counts of those skipped, and the positions that there was time to examine."""
    found, opt_in = read_with_deliveries(positions, subscription.id), opt_in_codes()
    db.session.commit()
    chosen: Chosen = []
    skipped = Counter[str]()
    deadline = time.monotonic() + _CHOOSING_SECONDS
    for event, delivery in found:
        match choose(event, delivery, replay, subscription, grant, opt_in):
            case Choice() as choice:
                chosen.append(choice)
            case Skip() as reason:
                skipped[reason.value] += 1
        if time.monotonic() > deadline:
            return chosen, skipped, positions[: positions.index(Position(event.created_at, event.id)) + 1]
    return chosen, skipped, positions


def _move_cursor(replay: Replay, looked_at: Sequence[Position], *, is_last: bool) -> dict[str, Any]:
    scanned = replay.scanned + len(looked_at)
    if is_last:
        return {"scanned": scanned, "total": scanned, "state": ReplayState.DONE, "finished_at": func.now()}
    changes = {"scanned": scanned, "cursor_at": looked_at[-1].at, "cursor_id": looked_at[-1].id}
    return changes if replay.total is None else changes | {"total": max(replay.total, scanned)}


def _save(replay: Replay, changes: dict[str, Any]) -> bool:
    """Return False if the replay was cancelled since it was read, or another task has advanced it."""
    is_as_read = (Replay.id == replay.id, Replay.scanned == replay.scanned, Replay.state == ReplayState.RUNNING)
    statement = update(Replay).where(*is_as_read).values(updated_at=func.now(), **changes).returning(Replay.id)
    return db.session.scalar(statement, execution_options={"synchronize_session": False}) is not None


def _queue(chosen: Chosen, subscription: Subscription, replay: Replay) -> Any:
    """Queue the chosen events. The caller must have called `_lock_if_unchanged`."""
    rows = [
        {
            "position": position,
            "id": delivery and delivery.id,
            "event_id": event.id,
            "event_type": event.type,
            "accepted_at": event.created_at,
            "order_key": event.ordering_key if subscription.ordered else None,
            "version_id": version_id,
        }
        for position, (event, delivery, version_id, _) in enumerate(chosen, 1)
    ]
    (queued,) = run_in_session(
        _SQL["queue_replayed"],
        lane=subscription.id,
        actor=replay.actor,
        actor_name=replay.actor_name,
        replay=replay.id,
        states=replay.include,
        ids=as_array(choice.delivery.id for choice in chosen if choice.delivery),
        rows=as_rows(rows),
        earliest=chosen[0].event.created_at,
        latest=chosen[-1].event.created_at,
    )
    set_also_hidden(subscription, [(choice.event, choice.also_hidden) for choice in chosen])
    return queued
