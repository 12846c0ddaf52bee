"""How the deliveries of some subscriptions fared, day by day. It is read from the running sums, so it is cheap."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.domain.deliveries.models import Delivery, State
from app.domain.sums.queries import delivery_sums
from app.foundation.database import db

FAILED = (State.RETRYING, State.DEAD)
"""The states of a delivery that was tried and has not arrived."""


def count_by_day(subscription_ids: Collection[int], since: datetime | None = None) -> dict[datetime, Counter[str]]:
    """Count the deliveries in each state, by the start of the UTC day on which their event was accepted."""
    rows = delivery_sums().c
    statement = select(rows.at, rows.label, func.sum(rows["count"])).where(rows.subscription_id.in_(subscription_ids))
    if since:
        statement = statement.where(rows.at >= since)
    days: dict[datetime, Counter[str]] = defaultdict(Counter)
    for day, state, count in db.session.execute(statement.group_by(rows.at, rows.label)):
        days[day][state] = int(count)
    return days


def find_start_of_failures(subscription_id: int) -> datetime | None:
    """Return when the first delivery of the latest outage was accepted, also after the receiver has recovered.

    An outage reaches back to the last day that has successes and no failures, so one in which some deliveries got
    through is found whole.
    """
    first_day = None
    for day, counts in sorted(count_by_day([subscription_id]).items(), reverse=True):
        if any(counts[state] for state in FAILED):
            first_day = day
        elif first_day and counts[State.DELIVERED]:
            break
    if first_day is None:
        return None
    of_that_day = select(func.min(Delivery.accepted_at)).where(
        Delivery.subscription_id == subscription_id,
        Delivery.accepted_at >= first_day,
        Delivery.accepted_at < first_day + timedelta(days=1),
    )
    firsts = (db.session.scalar(of_that_day.where(Delivery.state == state)) for state in FAILED)
    return min(filter(None, firsts), default=None)
