"""Figures that stay cheap to read however many deliveries are stored.

Triggers append each statement's effect to a table of changes, which takes no lock that another writer could
wait for. The sweep folds the changes into sums. A reader adds the two, and is exact.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, Double, Table, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base, Now

DELIVERY_SECONDS_BOUNDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 3600, 21600, 86400)
"""The histogram's bounds, as the trigger on attempts has them."""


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


tallies = _tallies("webhook_tallies", Column("grain", Text, primary_key=True))
tally_changes = _tallies("webhook_tally_changes")


class Heartbeat(Base):
    __tablename__ = "webhook_heartbeats"

    part: Mapped[str] = mapped_column(primary_key=True)
    instance: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[Now]
    details: Mapped[dict[str, Any]] = mapped_column(JSONB)
    stopped_at: Mapped[datetime | None]
