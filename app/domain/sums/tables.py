"""Figures that stay cheap to read however many deliveries are stored.

Each statement appends its effect to the changes, which takes no lock that another writer could wait for.
The sweep folds the changes into the sums. A reader adds the two, and is exact.

name        counts                        label                      seconds
accepted    events                        the source
rejected    rejected events               the reason
missed      records that Kafka removed
attempts    sends                         delivered, or the error    spent sending
delivered   successful sends              the histogram's bound      since acceptance
arrived     delivered deliveries                                     from acceptance to delivery
queued      deliveries in the queue       the state                  from acceptance to delivery
finished    deliveries in the history     the state                  from acceptance to delivery

`arrived` repeats the last two for the charts, by the time of acceptance.
Those two are kept by subscription, event type and UTC day of acceptance, with their attempts. The others have
the subscription 0, and are kept by minute, hour and day. All have a total too, whose grain is `all`.
"""

from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, Double, Table, Text

from app.foundation.database import Base

DELIVERY_SECONDS_BOUNDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 3600, 21600, 86400)
"""The bounds of the histogram. Stored sums are labelled with them, so they must not change."""


def _table(name: str, *grain: Column[Any]) -> Table:
    key: dict[str, Any] = {
        "subscription_id": BigInteger,
        "at": DateTime(timezone=True),
        "name": Text,
        "label": Text,
        "event_type": Text,
    }
    return Table(
        name,
        Base.metadata,
        *grain,
        *(Column(column, kind, primary_key=bool(grain), nullable=False) for column, kind in key.items()),
        Column("count", BigInteger, nullable=False),
        Column("attempts", BigInteger, nullable=False),
        Column("seconds", Double, nullable=False),
    )


sums = _table("webhook_sums", Column("grain", Text, primary_key=True))
sum_changes = _table("webhook_sum_changes")
