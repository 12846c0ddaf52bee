"""Removing history that is past retention, but nothing that an unfinished delivery needs."""

import logging
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from datetime import time as time_of_day
from itertools import chain

from psycopg2.errors import LockNotAvailable
from sqlalchemy import func, select, text

from app.domain.deliveries.tables import queue as waiting
from app.domain.operations.models import ScheduledJob
from app.domain.operations.schedule import set_due, take_if_due
from app.domain.subscriptions.models import Subscription
from app.domain.sums.queries import SUM_SQL
from app.foundation import queue
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.statements import run_in_session
from app.foundation.stored_phrases import as_parameter
from app.workflows.erasure.retention import erase_old_content
from app.workflows.maintenance.partitions import empty_old_partitions
from app.workflows.maintenance.shrinking import shrink_tables
from app.workflows.maintenance.statements import CLEANUP_SQL
from app.workflows.management.bulk_changes import change_waiting, end_waiting

log = logging.getLogger(__name__)

_JOB = "cleanup"
_RETRY_SECONDS = 120
"""A cleanup that was requested, and has reported no progress for this long, is requested again."""
_PROGRESS_SECONDS = 10
_BATCH = 1000
_DIGEST_PAGES = 50
_NO_DELIVERY = "(SELECT true FROM webhook_deliveries d WHERE {} LIMIT 1) IS NULL"
_NO_SUBSCRIPTION = "NOT EXISTS (SELECT FROM webhook_subscriptions WHERE partner_id = t.id)"

# When an old row may be removed. A subscription's versions, links and replays are removed with it.
_EXPIRING = {
    "webhook_delivery_actions": _NO_DELIVERY.format("d.id = t.delivery_id"),
    "webhook_rejected_events": "true",
    "webhook_alerts": "announced_at < :cutoff",
    "webhook_emails": "true",
    "webhook_replays": "finished_at < :cutoff",
    "webhook_erasures": "finished_at < :cutoff",
    "webhook_portal_links": "expires_at < :cutoff",
    "webhook_subscriptions": "deleted_at < :cutoff AND " + _NO_DELIVERY.format("d.subscription_id = t.id"),
    "webhook_partners": "deleted_at < :cutoff AND " + _NO_SUBSCRIPTION,
}


def _next_cleanup(now: datetime) -> datetime:
    zone = get_settings().webhook_timezone
    today = datetime.combine(now.astimezone(zone).date(), time_of_day(queue.CLEANUP_HOUR), zone)
    return today if today > now else today + timedelta(days=1)


def _now() -> datetime:
    now: datetime = db.session.execute(select(func.clock_timestamp())).scalar_one()
    return now


def request_missed_cleanup() -> int:
    """A step of the sweep, which requests the cleanup if its time has passed and it has not run."""
    if db.session.get(ScheduledJob, _JOB) is None:
        set_due(_JOB, _next_cleanup(_now()))
    is_due = take_if_due(_JOB, _RETRY_SECONDS)
    db.session.commit()
    if is_due:
        queue.send(queue.CLEANUP)
    return is_due


def _walk_history(statement: str, cutoff: datetime) -> Iterator[Counter[str]]:
    at, number = datetime.min.replace(tzinfo=UTC), 0
    while rows := run_in_session(CLEANUP_SQL[statement], cutoff=cutoff, at=at, id=number):
        db.session.commit()
        at, number = rows[0].at, rows[0].id
        yield Counter(webhook_deliveries=rows[0].deliveries, webhook_events=rows[0].events)


def _walk_digests(cutoff: datetime) -> Iterator[Counter[str]]:
    (size,) = run_in_session(CLEANUP_SQL["count_digest_pages"])
    for first in range(0, size.pages, _DIGEST_PAGES):
        run_in_session(CLEANUP_SQL["remove_digests"], cutoff=cutoff, first=first, last=first + _DIGEST_PAGES)
        db.session.commit()
        yield Counter()


def _walk_table(table: str, condition: str, cutoff: datetime) -> Iterator[Counter[str]]:
    # Each batch looks at a bounded window, however many of its rows must stay.
    statement = text(f"""
        WITH seen AS (
            SELECT id FROM {table} WHERE id > :id ORDER BY id LIMIT {_BATCH}
        ), removed AS (
            DELETE FROM {table} WHERE id = ANY (ARRAY(
                SELECT id FROM {table} t
                WHERE id = ANY (ARRAY(SELECT id FROM seen)) AND created_at < :cutoff AND ({condition}) IS TRUE
                FOR UPDATE SKIP LOCKED))
            RETURNING id)
        SELECT max(id) AS id, (SELECT count(*) FROM removed) AS removed FROM seen""")
    last_id = 0
    while (batch := db.session.execute(statement, {"cutoff": cutoff, "id": last_id}).one()).id:
        db.session.commit()
        last_id = batch.id
        yield Counter({table: batch.removed})


def _trim_figures(cutoff: datetime) -> None:
    db.session.execute(text("DELETE FROM webhook_heartbeats WHERE seen_at < now() - interval '1 day'"))
    while run_in_session(SUM_SQL["trim"], cutoff=cutoff, max_rows=10 * _BATCH):
        db.session.commit()
    db.session.commit()


def _end_abandoned(cutoff: datetime, days: float) -> None:
    """Ends the deliveries that nothing will finish. A locked lane is left to the next cleanup."""
    is_long_off = Subscription.switched_off_at < cutoff
    for number in db.session.scalars(select(Subscription.id).where(is_long_off)).all():
        with suppress(LockNotAvailable):
            end_waiting(number, Phrase("ended_after_waiting", days=f"{days:g}"), math.inf, is_long_off)
    reason = as_parameter(Phrase("ended_as_not_pulled", days=f"{days:g}"))
    is_old = (waiting.c.accepted_at < cutoff) & (waiting.c.created_at < cutoff)  # Only the first has an index.
    for number in db.session.scalars(select(Subscription.id).where(Subscription.is_pulled)).all():
        with suppress(LockNotAvailable):
            change_waiting(number, is_old, "end_deliveries", math.inf, reason=reason)


def clean_up() -> dict[str, int]:
    """Runs the cleanup, and returns how many rows it removed from each table."""
    settings, started_at = get_settings(), _now()
    days, content_days = settings.webhook_attempts_retention_days, settings.webhook_payload_retention_days
    cutoff = started_at - timedelta(days=days)
    set_due(_JOB, started_at + timedelta(seconds=_RETRY_SECONDS))
    db.session.commit()
    _end_abandoned(cutoff, days)
    batches = chain(
        empty_old_partitions(cutoff),
        _walk_history("remove_deliveries", cutoff),
        _walk_history("remove_events", cutoff),
        _walk_digests(cutoff),
        *(_walk_table(table, condition, cutoff) for table, condition in _EXPIRING.items()),
        _walk_table("webhook_audit", "true", started_at - timedelta(days=settings.webhook_audit_retention_days)),
        erase_old_content(started_at - timedelta(days=content_days)) if content_days else (),
    )
    removed: Counter[str] = Counter()
    reported_at = time.monotonic()
    for batch in batches:
        removed += batch
        if time.monotonic() - reported_at > _PROGRESS_SECONDS:
            reported_at = time.monotonic()
            log.info("The cleanup has removed %d rows so far", removed.total())
            set_due(_JOB, _now() + timedelta(seconds=_RETRY_SECONDS))
            db.session.commit()
    _trim_figures(cutoff)
    shrink_tables()
    set_due(_JOB, _next_cleanup(_now()))
    db.session.commit()
    log.info("The cleanup removed %s", dict(removed) or "nothing")
    return dict(removed)
