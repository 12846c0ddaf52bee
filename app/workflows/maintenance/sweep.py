"""The sweep: whatever a lost message or a dead process left undone is found in PostgreSQL and started again."""

import logging
from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import func, select, text

from app.domain.deliveries.due import LANES_WITH_WORK, NEXT_DUE
from app.domain.deliveries.models import Delivery, State
from app.domain.replays.models import Replay, ReplayState
from app.domain.subscriptions.models import Lane, Subscription
from app.foundation import queue
from app.foundation.database import DATABASE_UNAVAILABLE, db
from app.foundation.ids import Kind
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.workflows import intake
from app.workflows.maintenance.announcements import announce_alerts
from app.workflows.maintenance.emails import request_mailing
from app.workflows.management.subscriptions import disable_subscription
from app.workflows.monitoring.tallies import fold_changes

log = logging.getLogger(__name__)

_WAKE = text(f"""
    UPDATE webhook_lanes SET woken_at = now() WHERE subscription_id = ANY (ARRAY(
        SELECT subscription_id FROM webhook_lanes l
        WHERE subscription_id = ANY ({LANES_WITH_WORK})
          AND (lease_expires_at IS NULL OR lease_expires_at < now())
          AND (woken_at IS NULL OR woken_at < now() - :just_now) AND {NEXT_DUE} <= now()
        FOR NO KEY UPDATE OF l SKIP LOCKED))
    RETURNING subscription_id
""")

_UNSETTLED = text(f"""
    SELECT subscription_id FROM webhook_lanes WHERE retarget_version_id IS NOT NULL OR is_unparking
    UNION SELECT id FROM webhook_subscriptions WHERE deleted_at IS NOT NULL AND id = ANY ({LANES_WITH_WORK})
""")


def _half_a_sweep() -> timedelta:
    return timedelta(seconds=get_settings().webhook_sweep_seconds / 2)


def _wake_lanes() -> int:
    ids = db.session.scalars(_WAKE, {"just_now": _half_a_sweep()}).all()
    db.session.commit()
    queue.wake(ids)
    return len(ids)


def _resume_settling() -> int:
    ids = db.session.scalars(_UNSETTLED).all()
    db.session.commit()
    for number in ids:
        queue.send(queue.SETTLE, Kind.SUBSCRIPTION.show(number))
    return len(ids)


def _resume_replays() -> int:
    stalled = select(Replay.id).where(
        Replay.state == ReplayState.RUNNING, Replay.updated_at < func.now() - _half_a_sweep()
    )
    ids = db.session.scalars(stalled).all()
    db.session.commit()
    for number in ids:
        queue.send(queue.REPLAY, Kind.REPLAY.show(number))
    return len(ids)


def _disable_failing() -> int:
    hours = get_settings().webhook_disable_after_hours
    if not hours:
        return 0
    limit = timedelta(hours=hours)
    # One old failure and then silence is no evidence: it must have failed since, or still be retrying.
    is_retrying = select(Delivery.id).where(
        Delivery.subscription_id == Subscription.id, Delivery.state == State.RETRYING
    )
    failing = db.session.execute(
        select(Subscription.id, Subscription.webhook_url, Lane.last_error)
        .join(Lane)
        .where(Subscription.is_on, Lane.failing_since < func.now() - limit)
        .where((Lane.last_failure_at >= Lane.failing_since + limit) | is_retrying.exists())
    ).all()
    for number, url, error in failing:
        disable_subscription(number, url, f"Every send has failed for {hours:g} hours. The last error: {error}")
    return len(failing)


def _alone(name: str) -> bool:
    return bool(db.session.scalar(select(func.pg_try_advisory_xact_lock(func.hashtext(name)))))


def _fold_counts() -> int:
    if _alone("webhook_tallies"):
        fold_changes()
    db.session.execute(select(func.webhook_advance_ids()))
    return 0


def _announce_alerts() -> int:
    return announce_alerts() if _alone("webhook_alerts") else 0


_STEPS: dict[str, Callable[[], int]] = {
    "lanes woken": _wake_lanes,
    "outbox entries accepted": intake.drain_outbox,
    "subscriptions to settle": _resume_settling,
    "replays resumed": _resume_replays,
    "subscriptions disabled": _disable_failing,
    "alerts announced": _announce_alerts,
    "emails due": request_mailing,
    "counts folded": _fold_counts,
}


def sweep() -> dict[str, int]:
    """What each step found to do. One that fails does not stop the next."""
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
