"""Counters for the whole system, since the start and over time.

accepted     events, by source
rejected     rejected events, by reason
attempts     by outcome: delivered, or the kind of error; the total is seconds spent sending
delivered    successful attempts, by the histogram's upper bound; the total is seconds since acceptance
backlog      unfinished deliveries
"""

from collections import defaultdict
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import text

from app.domain.deliveries.counts import COUNTED
from app.foundation.database import db

Grain = Literal["minute", "hour", "day"]
_SUMMED = (*COUNTED, "seconds_to_deliver")

FOLD = text(f"""
    WITH moved AS (DELETE FROM webhook_delivery_count_changes RETURNING *)
    INSERT INTO webhook_delivery_counts AS c
    SELECT subscription_id, day, event_type, {", ".join(f"sum({name})" for name in _SUMMED)}
    FROM moved GROUP BY 1, 2, 3
    ON CONFLICT (subscription_id, day, event_type)
    DO UPDATE SET {", ".join(f"{name} = c.{name} + excluded.{name}" for name in _SUMMED)};

    WITH moved AS (DELETE FROM webhook_tally_changes RETURNING *)
    INSERT INTO webhook_tallies AS t
    SELECT grain, CASE grain WHEN 'all' THEN 'epoch' ELSE date_trunc(grain, at, 'UTC') END, name, label,
        sum(count), sum(total)
    FROM moved, unnest(ARRAY['minute', 'hour', 'day', 'all']) AS grain GROUP BY 1, 2, 3, 4
    ON CONFLICT (grain, at, name, label)
    DO UPDATE SET count = t.count + excluded.count, total = t.total + excluded.total
""")

_TOTALS = text("""
    SELECT name, label, sum(count)::bigint, sum(total) FROM (
        SELECT name, label, count, total FROM webhook_tallies WHERE grain = 'all'
        UNION ALL SELECT name, label, count, total FROM webhook_tally_changes) t
    GROUP BY 1, 2
""")

_SERIES = text("""
    SELECT at, name, label, sum(count)::bigint, sum(total) FROM (
        SELECT at, name, label, count, total FROM webhook_tallies WHERE grain = :grain AND at >= :since
        UNION ALL SELECT date_trunc(:grain, at, 'UTC'), name, label, count, total FROM webhook_tally_changes
        WHERE at >= :since) t
    GROUP BY 1, 2, 3
""")


class Tally(NamedTuple):
    number: int
    total: float


Tallies = dict[str, dict[str, Tally]]
"""By name, then by label."""


def fold_changes() -> None:
    """The caller lets one process do this at a time, and commits."""
    db.session.execute(FOLD)


def totals() -> Tallies:
    found: Tallies = defaultdict(dict)
    for name, label, count, total in db.session.execute(_TOTALS):
        found[name][label] = Tally(count, total)
    return found


def series(grain: Grain, since: datetime) -> dict[datetime, Tallies]:
    """By the start of each UTC minute, hour or day in which anything happened. Minutes are kept for a day."""
    found: dict[datetime, Tallies] = defaultdict(lambda: defaultdict(dict))
    for at, name, label, count, total in db.session.execute(_SERIES, {"grain": grain, "since": since}):
        found[at][name][label] = Tally(count, total)
    return found
