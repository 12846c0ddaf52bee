"""The state of the whole system, at a cost that does not grow with the deliveries stored."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import func, select, text

from app.domain.deliveries.due import LANES_WITH_WORK, NEXT_DUE
from app.domain.deliveries.models import Delivery, State
from app.domain.subscriptions.models import Lane, Subscription
from app.foundation.database import db
from app.foundation.ids import Kind
from app.workflows.monitoring.heartbeats import PARTS, PartHealth, health_of
from app.workflows.monitoring.tallies import totals

_OLDEST_DUE = text(f"""
    SELECT greatest(0, date_part('epoch', now() - min({NEXT_DUE})))
    FROM webhook_lanes l WHERE l.subscription_id = ANY ({LANES_WITH_WORK})
""")


class Status(BaseModel):
    backlog: int = Field(description="Deliveries that are pending or retrying.")
    oldest_unfinished_id: str | None
    oldest_unfinished_at: datetime | None
    oldest_due_seconds: float = Field(description="How overdue the most overdue delivery that may be sent is.")
    failing_subscriptions: int
    parts: dict[str, PartHealth]


def read_status() -> Status:
    firsts = (
        db.session.execute(
            select(Delivery.accepted_at, Delivery.id)
            .where(Delivery.state == state)
            .order_by(Delivery.accepted_at)
            .limit(1)
        ).first()
        for state in (State.PENDING, State.RETRYING)
    )
    oldest = min((first for first in firsts if first), default=None)
    failing = (
        select(func.count()).select_from(Lane).join(Subscription).where(Lane.failure_streak > 0, Subscription.is_on)
    )
    return Status(
        backlog=sum(tally.number for tally in totals()["backlog"].values()),
        oldest_unfinished_id=Kind.DELIVERY.show(oldest.id) if oldest else None,
        oldest_unfinished_at=oldest.accepted_at if oldest else None,
        oldest_due_seconds=db.session.scalar(_OLDEST_DUE),
        failing_subscriptions=db.session.scalar(failing) or 0,
        parts={part: health_of(part) for part in PARTS},
    )
