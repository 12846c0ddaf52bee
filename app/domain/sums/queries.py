"""Reading the running sums."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import Subquery, func, select, union_all

from app.domain.sums.tables import sum_changes, sums
from app.foundation.database import db
from app.foundation.statements import read_statements, run_in_session

SUM_SQL = read_statements(Path(__file__).with_name("sums.sql"))

Grain = Literal["minute", "hour", "day"]


class Tally(NamedTuple):
    number: int
    total: float


Tallies = dict[str, dict[str, Tally]]
"""Tallies by name, and then by label."""


def totals() -> Tallies:
    found: Tallies = defaultdict(dict)
    for row in run_in_session(SUM_SQL["totals"]):
        found[row.name][row.label] = Tally(row.number, row.seconds)
    return found


def series(grain: Grain, since: datetime) -> dict[datetime, Tallies]:
    """The tallies of each UTC minute, hour or day in which anything happened. Minutes are kept for a day."""
    found: dict[datetime, Tallies] = defaultdict(lambda: defaultdict(dict))
    for row in run_in_session(SUM_SQL["series"], grain=grain, since=since):
        found[row.at][row.name][row.label] = Tally(row.number, row.seconds)
    return found


def delivery_sums() -> Subquery:
    """Rows that add up to the deliveries of each subscription, day (`at`), event type and state (`label`)."""
    names = [column.name for column in sum_changes.c]
    folded = select(*(sums.c[name] for name in names)).where(sums.c.grain == "day", sums.c.subscription_id > 0)
    day = func.date_trunc("day", sum_changes.c.at, "UTC", type_=sum_changes.c.at.type)
    changes = select(*(day if name == "at" else sum_changes.c[name] for name in names))
    return union_all(folded, changes.where(sum_changes.c.subscription_id > 0)).subquery()


def days_with(subscription_id: int, event_type: str, state: str | None) -> list[datetime]:
    """The start of each day of acceptance that has such deliveries, in order."""
    rows = delivery_sums().c
    statement = select(rows.at).where(rows.subscription_id == subscription_id, rows.event_type == event_type)
    if state:
        statement = statement.where(rows.label == state)
    return list(db.session.scalars(statement.group_by(rows.at).having(func.sum(rows["count"]) > 0).order_by(rows.at)))


def backlog_of(subscription_ids: list[int]) -> dict[int, int]:
    rows = delivery_sums().c
    is_unfinished = rows.subscription_id.in_(subscription_ids) & rows.label.in_(("pending", "retrying"))
    counts = select(rows.subscription_id, func.sum(rows["count"])).where(is_unfinished).group_by(rows.subscription_id)
    return {number: int(count) for number, count in db.session.execute(counts)}
