"""The state of the whole system, at a cost that does not grow with the deliveries stored."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from app.domain.deliveries.models import State
from app.domain.deliveries.tables import queue
from app.domain.subscriptions.models import Lane, Subscription
from app.domain.sums.queries import totals
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.statements import run_in_session
from app.workflows.monitoring.heartbeats import PARTS, PartHealth, health_of
from app.workflows.monitoring.stalls import Stall, find_stalls
from app.workflows.monitoring.statements import MONITORING_SQL


class Status(BaseModel):
    backlog: int = Field(description="Deliveries that are pending or retrying.")
    oldest_unfinished_id: str | None
    oldest_unfinished_at: datetime | None
    oldest_due_seconds: float = Field(
        description="How overdue the most overdue delivery is, its own rate limit or hold aside."
    )
    failing_subscriptions: int
    parts: dict[str, PartHealth]
    stalls: list[Stall] = Field(description="Work that has waited WEBHOOK_STALL_SECONDS with no progress.")


def read_status() -> Status:
    unfinished = select(queue.c.accepted_at, queue.c.id).where(queue.c.finished_at.is_(None))
    oldest = db.session.execute(unfinished.order_by(queue.c.accepted_at, queue.c.id).limit(1)).first()
    queued = totals()["queued"]
    failing = (
        select(func.count()).select_from(Lane).join(Subscription).where(Lane.failure_streak > 0, Subscription.is_on)
    )
    return Status(
        backlog=sum(queued[state].number for state in (State.PENDING, State.RETRYING) if state in queued),
        oldest_unfinished_id=Kind.DELIVERY.show(oldest.id) if oldest else None,
        oldest_unfinished_at=oldest.accepted_at if oldest else None,
        oldest_due_seconds=run_in_session(MONITORING_SQL["most_overdue"])[0].seconds,
        failing_subscriptions=db.session.scalar(failing) or 0,
        parts={part: health_of(part) for part in PARTS},
        stalls=find_stalls(),
    )
