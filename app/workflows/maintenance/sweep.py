"""The sweep: whatever a lost message or a dead process left undone is found in PostgreSQL and started again."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from sqlalchemy import func, select

from app.domain.erasures.models import Erasure
from app.domain.events.models import OUTBOX_CHANNEL, OutboxEntry
from app.domain.operations.schedule import take_if_due
from app.domain.replays.models import Replay
from app.domain.sums.queries import SUM_SQL
from app.foundation import queue
from app.foundation.database import DATABASE_UNAVAILABLE, db, try_lock
from app.foundation.ids import Kind
from app.foundation.logs import first_line
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.statements import run_in_session
from app.foundation.stored_phrases import read_if_set
from app.workflows.access.submissions import forget_expired
from app.workflows.maintenance.announcements import announce_alerts
from app.workflows.maintenance.cleanup import request_missed_cleanup
from app.workflows.maintenance.clock import bring_deliveries_forward, check_clock
from app.workflows.maintenance.emails import request_mailing
from app.workflows.maintenance.faulty_expressions import alert_of_faulty_expressions
from app.workflows.maintenance.partitions import add_partitions
from app.workflows.maintenance.resolved_alerts import close_resolved_alerts
from app.workflows.maintenance.statements import SWEEP_SQL
from app.workflows.maintenance.subscription_events import announce_changes, announce_recoveries
from app.workflows.management.subscriptions import disable_subscription
from app.workflows.pulling.settling import expire_all_offers
from app.workflows.wake_ups import wake_lanes

log = logging.getLogger(__name__)

_FOLDED_AT_ONCE = 20_000
_FOLDING_SECONDS = 5
_PARTITION_CHECK_SECONDS = 600
_CERTIFICATE_NOTICE = timedelta(days=14)
_SWEEPS_BETWEEN_CERTIFICATE_CHECKS = 3


def _half_a_sweep() -> timedelta:
    return timedelta(seconds=get_settings().webhook_sweep_seconds / 2)


def _wake_lanes() -> int:
    ids = [row.subscription_id for row in run_in_session(SWEEP_SQL["mark_forgotten"], just_now=_half_a_sweep())]
    db.session.commit()
    wake_lanes(ids)
    return len(ids)


def _wake_outbox() -> int:
    is_filled = select(OutboxEntry.id).exists()
    return len(db.session.execute(select(func.pg_notify(OUTBOX_CHANNEL, "0")).where(is_filled)).all())


def _resume_settling() -> int:
    ids = [row.subscription_id for row in run_in_session(SWEEP_SQL["find_unsettled"])]
    db.session.commit()
    for number in ids:
        queue.send(queue.SETTLE, Kind.SUBSCRIPTION.show(number))
    return len(ids)


def _resume(table: type[Replay] | type[Erasure], task: str, kind: Kind) -> int:
    stalled = select(table.id).where(table.finished_at.is_(None), table.updated_at < func.now() - _half_a_sweep())
    ids = db.session.scalars(stalled).all()
    db.session.commit()
    for number in ids:
        queue.send(task, kind.show(number))
    return len(ids)


def _disable_failing() -> int:
    check_clock()  # If this fails, nothing is disabled: the last downtime may not be on record.
    hours = get_settings().webhook_disable_after_hours
    if not hours:
        return 0
    failing = run_in_session(SWEEP_SQL["find_long_failing"], limit=timedelta(hours=hours))
    for number, url, error, quote in failing:
        reason = Phrase("disabled_as_failing", hours=f"{hours:g}", error=read_if_set(error, quote))
        disable_subscription(number, url, reason)
    return len(failing)


def _alert_of_certificates() -> int:
    if not take_if_due("certificates", _SWEEPS_BETWEEN_CERTIFICATE_CHECKS * get_settings().webhook_sweep_seconds):
        return 0
    return len(run_in_session(SWEEP_SQL["alert_of_certificates"], notice=_CERTIFICATE_NOTICE))


def _alert_of_unpulled() -> int:
    settings = get_settings()
    limit, days = timedelta(seconds=settings.webhook_pull_alert_seconds), settings.webhook_attempts_retention_days
    return len(run_in_session(SWEEP_SQL["alert_of_unpulled"], limit=limit, days=f"{days:g}"))


def _fold_sums() -> int:
    """Folds in batches, for a few seconds at most. Readers get exact figures however many changes are left."""
    deadline = time.monotonic() + _FOLDING_SECONDS
    while try_lock("webhook_sums"):
        (folded,) = run_in_session(SUM_SQL["fold"], max_rows=_FOLDED_AT_ONCE)
        db.session.commit()
        if folded.number < _FOLDED_AT_ONCE or time.monotonic() > deadline:
            break
    return 0


def _advance_ids() -> int:
    db.session.execute(select(func.webhook_advance_ids()))
    return 0


def _add_partitions() -> int:
    is_due = take_if_due("partitions", _PARTITION_CHECK_SECONDS)
    db.session.commit()
    if is_due:
        add_partitions()
    return 0


_STEPS: dict[str, Callable[[], int]] = {
    "lanes woken": _wake_lanes,
    "lanes with expired offers": expire_all_offers,
    "outbox woken": _wake_outbox,
    "subscriptions to settle": _resume_settling,
    "replays resumed": partial(_resume, Replay, queue.REPLAY, Kind.REPLAY),
    "erasures resumed": partial(_resume, Erasure, queue.ERASE, Kind.ERASURE),
    "subscriptions disabled": _disable_failing,
    "lanes brought forward": bring_deliveries_forward,
    "certificates expiring": _alert_of_certificates,
    "lanes not pulled": _alert_of_unpulled,
    "faulty expressions": alert_of_faulty_expressions,
    "changes announced": announce_changes,
    "recoveries announced": announce_recoveries,
    "alerts announced": announce_alerts,
    "alerts closed": close_resolved_alerts,
    "emails due": request_mailing,
    "cleanups missed": request_missed_cleanup,
    "partitions added": _add_partitions,
    "forms forgotten": forget_expired,
    "ids advanced": _advance_ids,
    "sums folded": _fold_sums,
}


def sweep() -> dict[str, int]:
    """Runs every step, even if one fails, and returns how much work each one found."""
    found = {}
    for name, step in _STEPS.items():
        try:
            found[name] = step()
            db.session.commit()
        except DATABASE_UNAVAILABLE as error:
            log.warning("The sweep could not finish (%s): %s", name, first_line(error))
            db.session.close()
        except Exception:
            log.exception("The sweep could not finish (%s)", name)
            db.session.close()
    return {name: count for name, count in found.items() if count}
