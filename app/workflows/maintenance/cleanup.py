"""Removing history that is past retention, in small batches. Nothing that an unfinished delivery needs goes."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import func, select, text

from app.domain.subscriptions.models import Subscription
from app.foundation.database import db
from app.foundation.settings import get_settings
from app.workflows.management.bulk_changes import end_waiting

log = logging.getLogger(__name__)

_BATCH = 1000
_LOGGED_EVERY = 100_000
_NO_DELIVERY = "NOT EXISTS (SELECT FROM webhook_deliveries d WHERE d.{} = t.id)"

# A table, the indexed time to walk it by, and what else must hold of a row. Attempts and actions go with their
# delivery; versions, links and replays with their subscription.
_EXPIRING = (
    ("webhook_deliveries", "accepted_at", "finished_at < :cutoff AND retry_requested_at IS NULL"),
    ("webhook_events", "created_at", _NO_DELIVERY.format("event_id")),
    ("webhook_rejected_events", "created_at", "true"),
    ("webhook_alerts", "created_at", "announced_at < :cutoff"),
    ("webhook_emails", "created_at", "true"),
    ("webhook_replays", "created_at", "finished_at < :cutoff"),
    ("webhook_portal_links", "created_at", "expires_at < :cutoff"),
    (
        "webhook_subscriptions",
        "created_at",
        f"deleted_at < :cutoff AND {_NO_DELIVERY.format('subscription_id')}",
    ),
)

_TRIM_FIGURES = text("""
    DELETE FROM webhook_heartbeats WHERE seen_at < now() - interval '1 day';
    DELETE FROM webhook_tallies WHERE grain = 'minute' AND at < now() - interval '1 day'
        OR grain IN ('hour', 'day') AND at < CAST(:cutoff AS timestamptz) - interval '1 day';
    DELETE FROM webhook_delivery_counts WHERE pending = 0 AND delivered = 0 AND retrying = 0 AND dead = 0 AND ended = 0
""")


def _remove(table: str, time: str, condition: str, cutoff: datetime) -> Iterator[int]:
    # Each batch looks at a bounded window, however many of its rows must stay.
    statement = text(f"""
        WITH seen AS (
            SELECT {time} AS at, id FROM {table}
            WHERE {time} < :cutoff AND ({time}, id) > (CAST(:at AS timestamptz), :id) ORDER BY 1, 2 LIMIT {_BATCH}
        ), removed AS (
            DELETE FROM {table} WHERE id = ANY (ARRAY(
                SELECT id FROM {table} t WHERE id = ANY (ARRAY(SELECT id FROM seen)) AND ({condition}) IS TRUE
                FOR UPDATE SKIP LOCKED))
            RETURNING id)
        SELECT at, id, (SELECT count(*) FROM removed) FROM seen ORDER BY 1 DESC, 2 DESC LIMIT 1""")
    at, number = "-infinity", 0
    while last := db.session.execute(statement, {"cutoff": cutoff, "at": at, "id": number}).first():
        db.session.commit()
        at, number, removed = last
        yield removed


def clean_up() -> dict[str, int]:
    """How many rows went from each table."""
    days = get_settings().webhook_attempts_retention_days
    cutoff: datetime = db.session.execute(select(func.now())).scalar_one() - timedelta(days=days)
    for number in db.session.scalars(select(Subscription.id).where(Subscription.switched_off_at < cutoff)).all():
        end_waiting(number, f"It waited {days:g} days on a subscription that was switched off.", math.inf)
    removed: Counter[str] = Counter()
    for table, time, condition in _EXPIRING:
        for count in _remove(table, time, condition, cutoff):
            if removed[table] // _LOGGED_EVERY < (removed[table] + count) // _LOGGED_EVERY:
                log.info("The cleanup has removed %d rows from %s so far", removed[table] + count, table)
            removed[table] += count
    db.session.execute(_TRIM_FIGURES, {"cutoff": cutoff})
    db.session.commit()
    log.info("The cleanup removed %s", dict(+removed) or "nothing")
    return dict(+removed)
