"""Starting, following and cancelling replays."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from app.domain.replays.models import Include, Replay, ReplayState
from app.domain.subscriptions.models import Actor
from app.domain.subscriptions.queries import get_subscription
from app.errors import Forbidden
from app.foundation import queue
from app.foundation.database import db
from app.foundation.fields import AnyCase, CommaSeparated
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, Period, read_page
from app.workflows.management.targeted import require_switched_on


class NewReplay(Period):
    include: Annotated[list[Annotated[Include, AnyCase]], Field(min_length=1, max_length=20), CommaSeparated] = [  # noqa: RUF012
        Include.DEAD,
        Include.MISSING,
    ]


class ReplayView(BaseModel):
    id: str
    subscription_id: str
    state: ReplayState = Field(description="Done means that all are queued, not yet that all have arrived.")
    actor: Actor
    include: list[Include]
    since: datetime | None
    until: datetime
    total: int | None = Field(description="Events to look at. Null until they are counted.")
    scanned: int
    reopened: int
    created: int
    created_at: datetime
    finished_at: datetime | None


def show_replay(replay: Replay) -> ReplayView:
    ids = {
        "id": Kind.REPLAY.show(replay.id),
        "subscription_id": Kind.SUBSCRIPTION.show(replay.subscription_id),
    }
    return ReplayView(**{name: getattr(replay, name) for name in ReplayView.model_fields} | ids)


def start_replay(subscription_id: int, fields: NewReplay, actor: Actor) -> Replay:
    subscription = get_subscription(subscription_id)
    since = fields.since
    if actor == Actor.PORTAL:
        if Include.ENDED in fields.include:
            raise Forbidden("What the operator ended cannot be replayed.", "include")
        since = max(since or subscription.created_at, subscription.created_at)
    require_switched_on(subscription)
    replay = Replay(
        subscription_id=subscription_id,
        actor=actor,
        include=sorted(set(fields.include)),
        since=since,
        until=func.least(fields.until, func.statement_timestamp()),
    )
    db.session.add(replay)
    db.session.flush()
    db.session.refresh(replay)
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
    """Queue no more. What is already queued is still sent."""
    replay = get_replay(replay_id, subscription_id=subscription_id)
    if actor == Actor.PORTAL and replay.actor != actor:
        raise Forbidden("The operator started this replay.")
    db.session.refresh(replay, with_for_update=True)
    if replay.state == ReplayState.RUNNING:
        replay.state, replay.finished_at = ReplayState.CANCELLED, func.now()
    db.session.commit()
    return replay
