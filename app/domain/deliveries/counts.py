"""Running counts of deliveries by subscription, UTC day and type."""

from datetime import date

from sqlalchemy import BigInteger, Column, Date, Double, Table, Text, func, or_, select, union_all

from app.domain.deliveries.models import State
from app.foundation.database import Base, db

COUNTED = (*State, "attempts")


def _counts(name: str, *, keyed: bool) -> Table:
    return Table(
        name,
        Base.metadata,
        Column("subscription_id", BigInteger, primary_key=keyed, nullable=False),
        Column("day", Date, primary_key=keyed, nullable=False),
        Column("event_type", Text, primary_key=keyed, nullable=False),
        *(Column(str(column), BigInteger, nullable=False) for column in COUNTED),
        Column("seconds_to_deliver", Double, nullable=False),
    )


delivery_counts = _counts("webhook_delivery_counts", keyed=True)
delivery_count_changes = _counts("webhook_delivery_count_changes", keyed=False)


def days_with(subscription_id: int, event_type: str, state: State | None) -> list[date]:
    """The days of acceptance that have such deliveries, in order."""
    rows = union_all(
        *(
            select(table).where(table.c.subscription_id == subscription_id, table.c.event_type == event_type)
            for table in (delivery_counts, delivery_count_changes)
        )
    ).subquery()
    has_any = or_(*(func.sum(rows.c[str(name)]) > 0 for name in ([state] if state else State)))
    statement = select(rows.c.day).group_by(rows.c.day).having(has_any)
    return list(db.session.scalars(statement.order_by(rows.c.day)))
