"""Finding work that waits while none of it is done, and why."""

from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, func, select

from app.domain.erasures.models import Erasure
from app.domain.events.models import OutboxEntry
from app.domain.operations.models import ScheduledJob
from app.domain.replays.models import Replay, ReplayState
from app.domain.subscriptions.models import Subscription
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.statements import run_in_session
from app.foundation.stored_phrases import read_phrase
from app.workflows.monitoring.heartbeats import details_of_living, held_topics
from app.workflows.monitoring.locks import find_blocker, find_lane_blocker
from app.workflows.monitoring.statements import MONITORING_SQL

UNREAD_KAFKA = "unread kafka"
"""The watchdog's job of looking at Kafka while no bridge runs."""
_NO_WORKER = Phrase("stall_no_worker")


class Work(StrEnum):
    DELIVERIES = "deliveries"
    OUTBOX = "outbox"
    KAFKA = "kafka"
    REPLAYS = "replays"
    ERASURES = "erasures"


class Stall(BaseModel):
    work: Work
    seconds: float = Field(description="How long it has waited with no progress.")
    cause: Phrase


Wait = tuple[float, Phrase]
"""Seconds without progress, and the likely cause."""


def _seconds_since(column: Any) -> ColumnElement[float]:
    return func.date_part("epoch", func.now() - column)


def _reported(error: str | None) -> Phrase | None:
    """An error from a process's heartbeat."""
    return Phrase("uncoded", text=error) if error else None


def _why_lane_waits(lane: Any) -> Phrase:
    name = Kind.SUBSCRIPTION.show(lane.subscription_id)
    if blocker := find_lane_blocker(lane.subscription_id):
        return Phrase("stall_locked", waiting=name, holder=blocker)
    if lane.is_narrowing:
        return Phrase("stall_narrowing", subscription_id=name)
    if lane.problem:
        return Phrase("stall_unreadable", subscription_id=name, problem=read_phrase(lane.problem))
    if lane.holder:
        return Phrase("stall_holder_sends_nothing", worker=lane.holder, subscription_id=name)
    return Phrase("stall_not_taken_up", subscription_id=name)


def _deliveries() -> Wait | None:
    rows = run_in_session(MONITORING_SQL["most_stalled_lane"], seconds=get_settings().webhook_stall_seconds)
    if not rows:
        return None
    (lane,) = rows
    if not details_of_living("worker"):
        return lane.seconds, _NO_WORKER
    cause = _why_lane_waits(lane)
    if lane.lanes > 1:
        cause = Phrase("sentences", parts=[cause, Phrase("stall_more_lanes", count=lane.lanes - 1)])
    return lane.seconds, cause


def _unless_locked(waiting: str, seconds: float, cause: Phrase) -> Wait:
    """If the work has stalled while another program's lock keeps Hooklane waiting, that lock is the better cause."""
    if seconds >= get_settings().webhook_stall_seconds and (blocker := find_blocker()):
        return seconds, Phrase("stall_locked", waiting=waiting, holder=blocker)
    return seconds, cause


def _outbox() -> Wait | None:
    waited = db.session.scalar(select(_seconds_since(OutboxEntry.created_at)).order_by(OutboxEntry.id).limit(1))
    if waited is None:
        return None
    if not (workers := details_of_living("worker")):
        return waited, _NO_WORKER
    best = min(workers, key=lambda details: details.get("stalled_seconds", 0))
    cause = _reported(best.get("outbox_error")) or Phrase("stall_outbox")
    return _unless_locked("The outbox", min(waited, best.get("stalled_seconds", 0)), cause)


def _kafka() -> Wait | None:
    if bridges := details_of_living("bridge"):
        worst = max(bridges, key=lambda details: details.get("stalled_seconds", 0))
        if worst.get("stalled_seconds", 0) >= get_settings().webhook_stall_seconds:
            cause = _reported(worst.get("error")) or Phrase("stall_bridge_stores_nothing")
            return _unless_locked("A bridge", worst["stalled_seconds"], cause)
        held = next((topic for topic in held_topics(bridges) if topic.lag != 0), None)
        return (held.seconds, Phrase("uncoded", text=str(held))) if held else None
    waited = db.session.scalar(
        select(_seconds_since(ScheduledJob.trouble_since)).where(ScheduledJob.name == UNREAD_KAFKA)
    )
    return None if waited is None else (waited, Phrase("stall_no_bridge"))


def _stopped(job_id: str, seconds: float) -> Wait:
    if not details_of_living("worker"):
        return seconds, _NO_WORKER
    return _unless_locked(job_id, seconds, Phrase("stall_job_stopped", job_id=job_id))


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
