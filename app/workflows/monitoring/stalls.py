"""Finding work that waits while none of it is done, and why."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, func, select

from app.domain.erasures.models import Erasure
from app.domain.events.models import OutboxEntry
from app.domain.lanes.statements import DUE
from app.domain.operations.models import ScheduledJob
from app.domain.replays.models import Replay, ReplayState
from app.domain.subscriptions.models import Subscription
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.settings import get_settings
from app.foundation.statements import read_statements, run_in_session
from app.workflows.monitoring.heartbeats import details_of_living, held_topics

MONITORING_SQL = read_statements(Path(__file__).with_name("monitoring.sql"), DUE)
UNREAD_KAFKA = "unread kafka"
"""The watchdog's job of looking at Kafka while no bridge runs."""
_NO_WORKER = "No worker is running."
_NO_TASK = "no worker has taken it up: check Redis, and that beat is running."


class Work(StrEnum):
    DELIVERIES = "deliveries"
    OUTBOX = "outbox"
    KAFKA = "kafka"
    REPLAYS = "replays"
    ERASURES = "erasures"


class Stall(BaseModel):
    work: Work
    seconds: float = Field(description="How long it has waited with no progress.")
    cause: str


Wait = tuple[float, str]
"""Seconds without progress, and the likely cause."""


def _seconds_since(column: Any) -> ColumnElement[float]:
    return func.date_part("epoch", func.now() - column)


def _deliveries() -> Wait | None:
    rows = run_in_session(MONITORING_SQL["most_stalled_lane"], seconds=get_settings().webhook_stall_seconds)
    if not rows:
        return None
    (lane,) = rows
    name = Kind.SUBSCRIPTION.show(lane.subscription_id)
    if not details_of_living("worker"):
        return lane.seconds, _NO_WORKER
    if lane.problem:
        cause = f"{name} cannot be read. {lane.problem}"
    elif lane.holder:
        cause = f"The worker {lane.holder} holds {name} and sends nothing: see its log, and its budgets."
    else:
        cause = f"{name} has something due, and {_NO_TASK}"
    return lane.seconds, cause + (f" {lane.lanes - 1:,} more subscriptions wait." if lane.lanes > 1 else "")


def _outbox() -> Wait | None:
    waited = db.session.scalar(select(_seconds_since(OutboxEntry.created_at)).order_by(OutboxEntry.id).limit(1))
    if waited is None:
        return None
    if not (workers := details_of_living("worker")):
        return waited, _NO_WORKER
    best = min(workers, key=lambda details: details.get("stalled_seconds", 0))
    return min(waited, best.get("stalled_seconds", 0)), best.get("outbox_error") or "No worker gets through it."


def _kafka() -> Wait | None:
    if bridges := details_of_living("bridge"):
        worst = max(bridges, key=lambda details: details.get("stalled_seconds", 0))
        if worst.get("stalled_seconds", 0) >= get_settings().webhook_stall_seconds:
            return worst["stalled_seconds"], worst.get("error") or "A bridge stores nothing: see its log."
        return next(((held.seconds, str(held)) for held in held_topics(bridges) if held.lag != 0), None)
    waited = db.session.scalar(
        select(_seconds_since(ScheduledJob.trouble_since)).where(ScheduledJob.name == UNREAD_KAFKA)
    )
    return None if waited is None else (waited, "Records wait in Kafka, and no bridge is running.")


def _stopped(job: str, seconds: float) -> Wait:
    return seconds, f"{job} is running, and fails or {_NO_TASK}" if details_of_living("worker") else _NO_WORKER


def _replays() -> Wait | None:
    running = select(
        Replay.id, _seconds_since(func.greatest(Replay.updated_at, Subscription.updated_at)).label("waited")
    )
    running = running.join(Subscription).where(Replay.state == ReplayState.RUNNING, Subscription.is_on)
    replay = db.session.execute(running.order_by(Replay.updated_at).limit(1)).first()
    return _stopped(Kind.REPLAY.show(replay.id), replay.waited) if replay else None


def _erasures() -> Wait | None:
    running = select(Erasure.id, _seconds_since(Erasure.updated_at).label("waited"))
    erasure = db.session.execute(running.where(Erasure.finished_at.is_(None)).order_by(Erasure.updated_at)).first()
    return _stopped(Kind.ERASURE.show(erasure.id), erasure.waited) if erasure else None


def find_stalls() -> list[Stall]:
    waits = {
        Work.DELIVERIES: _deliveries(),
        Work.OUTBOX: _outbox(),
        Work.KAFKA: _kafka(),
        Work.REPLAYS: _replays(),
        Work.ERASURES: _erasures(),
    }
    return [
        Stall(work=work, seconds=wait[0], cause=wait[1])
        for work, wait in waits.items()
        if wait and wait[0] >= get_settings().webhook_stall_seconds
    ]
