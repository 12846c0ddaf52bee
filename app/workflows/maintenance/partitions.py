"""Adding the partitions for the next days, and emptying those that are past retention.

Both are only optimisations. Rows without a partition go to a default one, and a partition that cannot be truncated is
cleaned row by row.
"""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from app.domain.operations.models import Partition
from app.domain.sums.queries import SUM_SQL
from app.foundation.database import db
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.foundation.statements import run_in_session
from app.workflows.maintenance.statements import CLEANUP_SQL

log = logging.getLogger(__name__)

_DAYS_AHEAD = 3
_PARTITIONS_IN_RETENTION = 31
_MAX_SURVIVORS = 10_000


@contextmanager
def _if_possible(what: str) -> Iterator[None]:
    """Commit the block, unless it meets someone's lock, a lack of rights or a timeout."""
    try:
        yield
        db.session.commit()
    except DBAPIError as error:
        db.session.rollback()
        log.warning("Could not %s this time: %s", what, first_line(error))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def add_partitions() -> None:
    days = timedelta(days=math.ceil(get_settings().webhook_attempts_retention_days / _PARTITIONS_IN_RETENTION))
    now, covered_until = db.session.execute(select(func.now(), func.max(Partition.ends_on))).one()
    today = now.astimezone(UTC).date()
    starts_on = max(covered_until or today, today)
    while starts_on < today + timedelta(days=_DAYS_AHEAD):
        # Today's partition fails if the default one already has today's rows. Tomorrow's must still be added.
        ends_on = starts_on + (days if starts_on > today else timedelta(days=1))
        with _if_possible(f"add the partition for {starts_on}"):
            run_in_session(CLEANUP_SQL["add_partition"], starts_on=starts_on, ends_on=ends_on)
        starts_on = ends_on


def empty_old_partitions(cutoff: datetime) -> Iterator[Counter[str]]:
    """Yields how many rows were removed from each partition."""
    old = select(Partition.starts_on, Partition.ends_on).where(Partition.starts_on <= cutoff.astimezone(UTC).date())
    for starts_on, ends_on in db.session.execute(old.order_by(Partition.starts_on)).all():
        with _if_possible(f"empty the partition for {starts_on}"):
            yield _empty(starts_on, ends_on, cutoff)


def _empty(starts_on: date, ends_on: date, cutoff: datetime) -> Counter[str]:
    """Rows that must stay are copied out and back, so a partition with many of them is left alone."""
    tables = {name: f"webhook_{name}_{starts_on:%Y%m%d}" for name in ("events", "history", "attempts")}
    period = {"start": _midnight(starts_on), "end": _midnight(ends_on)}

    def run(name: str) -> list[Any]:
        sql = CLEANUP_SQL[name].format(**tables)
        return run_in_session(sql, cutoff=cutoff, starts_on=starts_on, max_rows=_MAX_SURVIVORS, **period)

    (before,) = run("count_survivors")
    db.session.commit()
    if before.survivors >= _MAX_SURVIVORS:
        return Counter()
    (kept,) = run("set_survivors_aside")
    (forgotten,) = run_in_session(SUM_SQL["forget_history"], **period)
    run("empty_partition")
    db.session.commit()
    if not kept.events and period["end"] <= cutoff:
        with _if_possible(f"drop the partition for {starts_on}"):
            if run("lock_for_dropping")[0].is_empty:
                run("drop_partition")
    return Counter(webhook_deliveries=forgotten.number - kept.deliveries, webhook_events=before.events - kept.events)
