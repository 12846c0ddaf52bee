"""Starting, following and cancelling replays."""

import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from app.domain.access.audit import audit
from app.domain.access.rights import Actor
from app.domain.deliveries.models import Delivery, DeliveryAction, State
from app.domain.event_types.registry import opt_in_codes
from app.domain.events.queries import registered_spelling
from app.domain.partners.queries import current_grant
from app.domain.replays.models import Include, Replay, ReplayState, Skip
from app.domain.subscriptions.destinations import check_partner_may_touch
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.errors import Forbidden, TooManyRequests
from app.foundation import queue
from app.foundation.database import db
from app.foundation.fields import AnyCase, BlankIsNone, CommaSeparated, Name
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, Period, read_page
from app.foundation.phrases import Phrase
from app.workflows.management.targeted import require_switched_on
from app.workflows.replay.candidates import Choice, Position, candidates_after, choose, read_with_deliveries

_COUNTING_SECONDS = 2
_COUNTED_AT_ONCE = 500
_MAX_RUNNING_OF_PARTNER = 5


class NewReplay(Period):
    include: Annotated[list[Annotated[Include, AnyCase]], Field(min_length=1, max_length=20), CommaSeparated] = [  # noqa: RUF012
        Include.DEAD,
        Include.MISSING,
    ]
    event_type: Annotated[Name | None, BlankIsNone] = None


class Skipped(BaseModel):
    reason: Skip
    count: int
    detail: Phrase = Field(description="How many were skipped, why, and who can send them.")


class ReplayView(BaseModel):
    id: str
    subscription_id: str
    state: ReplayState = Field(description="Done means that all are queued, not yet that all have arrived.")
    actor: Actor
    actor_name: str | None
    include: list[Include]
    event_type: str | None
    since: datetime | None
    until: datetime
    total: int | None = Field(description="Events to look at. Null until they are counted.")
    scanned: int
    reopened: int
    created: int
    skipped: list[Skipped] = Field(description="Deliveries in the included states that could not be queued.")
    waiting: int = Field(description="Of those reopened or created: pending or retrying now.")
    delivered: int
    failed: int = Field(description="Dead or ended.")
    created_at: datetime
    finished_at: datetime | None


def show_replay(replay: Replay) -> ReplayView:
    undelivered = select(Delivery.state, func.count()).join(DeliveryAction, DeliveryAction.delivery_id == Delivery.id)
    undelivered = undelivered.where(DeliveryAction.replay_id == replay.id, Delivery.state != State.DELIVERED)
    undelivered = undelivered.where(Delivery.subscription_id == replay.subscription_id).group_by(Delivery.state)
    counts = Counter(dict(db.session.execute(undelivered).all()))
    derived = {
        "waiting": counts[State.PENDING] + counts[State.RETRYING],
        "delivered": max(0, replay.reopened + replay.created - counts.total()),
        "failed": counts[State.DEAD] + counts[State.ENDED],
        "skipped": [
            Skipped(reason=Skip(reason), count=count, detail=Phrase(f"skipped_{reason}", count=count))
            for reason, count in replay.skipped.items()
        ],
        "id": Kind.REPLAY.show(replay.id),
        "subscription_id": Kind.SUBSCRIPTION.show(replay.subscription_id),
    }
    return ReplayView(
        **{name: getattr(replay, name) for name in ReplayView.model_fields if name not in derived}, **derived
    )


def _draft(subscription: Subscription, fields: NewReplay, actor: Actor) -> Replay:
    if actor == Actor.PORTAL:
        check_partner_may_touch(subscription.snapshot)
        if Include.ENDED in fields.include:
            raise Forbidden(Phrase("ended_by_operator"), "include")
    require_switched_on(subscription)
    return Replay(
        subscription_id=subscription.id,
        actor=actor,
        include=sorted(set(fields.include)),
        event_type=registered_spelling(fields.event_type),
        since=fields.since,
        until=db.session.scalar(select(func.least(fields.until, func.statement_timestamp()))),
    )


@dataclass
class ReplayCount:
    missing: int = 0
    older: int = 0
    """How many of the missing events were accepted before the subscription was created."""
    again: int = 0
    delivered: int = 0
    """How many of those that are sent again were delivered."""
    is_whole: bool = False
    """This is False if counting took too long, so there may be more events."""


def count_replay(
    subscription_id: int, fields: NewReplay, actor: Actor, *, seconds: float = _COUNTING_SECONDS
) -> ReplayCount:
    """Count the events that such a replay would queue now."""
    subscription = get_subscription(subscription_id)
    replay, grant = _draft(subscription, fields, actor), current_grant(subscription)
    opt_in = opt_in_codes()
    count, cursor, deadline = ReplayCount(), Position(None, 0), time.monotonic() + seconds
    while rows := db.session.execute(candidates_after(cursor, replay, subscription, _COUNTED_AT_ONCE)).all():
        positions = [Position(*row) for row in rows]
        for event, delivery in read_with_deliveries(positions, subscription_id):
            if time.monotonic() > deadline:
                return count
            if isinstance(choose(event, delivery, replay, subscription, grant, opt_in), Choice):
                count.again += delivery is not None
                count.delivered += delivery is not None and delivery.state == State.DELIVERED
                count.missing += delivery is None
                count.older += delivery is None and event.created_at < subscription.created_at
        cursor = positions[-1]
    count.is_whole = True
    return count


def _check_room_for_partner(subscription: Subscription) -> None:
    """A replay may run for hours, so a rate limit alone would let one partner's replays pile up."""
    is_own = (
        Subscription.partner_id == subscription.partner_id
        if subscription.partner_id
        else Subscription.id == subscription.id
    )
    running = select(func.count()).select_from(Replay).filter_by(state=ReplayState.RUNNING, actor=Actor.PORTAL)
    if db.session.execute(running.join(Subscription).where(is_own)).scalar_one() >= _MAX_RUNNING_OF_PARTNER:
        raise TooManyRequests(Phrase("too_many_running_replays", limit=_MAX_RUNNING_OF_PARTNER), retry_after=10)


def start_replay(subscription_id: int, fields: NewReplay, actor: Actor) -> Replay:
    subscription = get_subscription(subscription_id)
    replay = _draft(subscription, fields, actor)
    if actor == Actor.PORTAL:
        _check_room_for_partner(subscription)
    db.session.add(replay)
    db.session.flush()
    db.session.refresh(replay)
    audit("replay.started", Kind.REPLAY.show(replay.id))
    db.session.commit()
    queue.send(queue.REPLAY, Kind.REPLAY.show(replay.id))
    return replay


def get_replay(replay_id: int, *, subscription_id: int | None = None) -> Replay:
    replay = db.session.get(Replay, replay_id)
    if replay is None or subscription_id not in (None, replay.subscription_id):
        raise Kind.REPLAY.missing()
    return replay


def list_replays(subscription_id: int, query: PageQuery) -> Page[ReplayView]:
    statement = select(Replay).where(Replay.subscription_id == subscription_id)
    return read_page(statement, query, (Replay.created_at, Replay.id), show_replay)


def cancel_replay(replay_id: int, actor: Actor, *, subscription_id: int | None = None) -> Replay:
    """Stop the replay from queueing more. The deliveries that it has already queued are still sent."""
    replay = get_replay(replay_id, subscription_id=subscription_id)
    if actor == Actor.PORTAL and replay.actor != actor:
        raise Forbidden(Phrase("replay_is_operators"))
    db.session.refresh(replay, with_for_update=True)
    if replay.state == ReplayState.RUNNING:
        replay.state, replay.finished_at = ReplayState.CANCELLED, func.now()
        audit("replay.cancelled", Kind.REPLAY.show(replay.id))
    db.session.commit()
    return replay
