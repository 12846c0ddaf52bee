"""Figures that stay cheap to read however many deliveries are stored.

Triggers append each statement's effect to a table of changes, which takes no lock that another writer could
wait for. The sweep folds the changes into sums. A reader adds the two, and is exact.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Column, Date, DateTime, Double, Table, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.deliveries.models import State
from app.extensions import Base, Now

COUNTED = (*State, "attempts")
DELIVERY_SECONDS_BOUNDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 3600, 21600, 86400)
"""The histogram's bounds, as the trigger on attempts has them."""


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


def _tallies(name: str, *first: Column[Any]) -> Table:
    return Table(
        name,
        Base.metadata,
        *first,
        Column("at", DateTime(timezone=True), primary_key=bool(first), nullable=False),
        Column("name", Text, primary_key=bool(first), nullable=False),
        Column("label", Text, primary_key=bool(first), nullable=False),
        Column("count", BigInteger, nullable=False),
        Column("total", Double, nullable=False),
    )


delivery_counts = _counts("webhook_delivery_counts", keyed=True)
delivery_count_changes = _counts("webhook_delivery_count_changes", keyed=False)
tallies = _tallies("webhook_tallies", Column("grain", Text, primary_key=True))
tally_changes = _tallies("webhook_tally_changes")


class Heartbeat(Base):
    __tablename__ = "webhook_heartbeats"

    part: Mapped[str] = mapped_column(primary_key=True)
    instance: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[Now]
    details: Mapped[dict[str, Any]] = mapped_column(JSONB)
    stopped_at: Mapped[datetime | None]
