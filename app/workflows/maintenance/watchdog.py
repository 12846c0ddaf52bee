"""Raising an alert when work has stalled. Every process takes turns at this, since any of them may be what is down."""

import logging
import threading
import time
from datetime import timedelta
from functools import cache

from sqlalchemy import func, select, update

from app.domain.alerts.models import Alert, AlertKind
from app.domain.alerts.writes import raise_alert
from app.domain.operations.models import ScheduledJob
from app.domain.operations.schedule import take_if_due
from app.foundation.database import background_app, db
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.foundation.statements import run_in_session
from app.workflows.maintenance.announcements import announce_alerts
from app.workflows.maintenance.emails import send_emails
from app.workflows.monitoring.heartbeats import health_of
from app.workflows.monitoring.stalls import UNREAD_KAFKA, Stall, find_stalls

log = logging.getLogger(__name__)

_LOOKS_IN_A_STALL = 6


@cache
def start_watchdog(*, is_beat: bool = False) -> None:
    threading.Thread(target=_watch_forever, args=(is_beat,), name="watchdog", daemon=True).start()


def _watch_forever(is_beat: bool) -> None:
    seconds = max(0.5, get_settings().webhook_stall_seconds / _LOOKS_IN_A_STALL)
    while True:
        time.sleep(seconds)
        for look in (_look_for_stalls, _look_at_kafka):
            try:
                with background_app().app_context():
                    look(seconds, is_beat)
            except Exception as error:
                log.warning("Could not look for stalls: %s", first_line(error))


def _look_for_stalls(seconds: float, _is_beat: bool) -> None:
    is_ours = take_if_due("watchdog", 0.9 * seconds)
    db.session.commit()
    if is_ours and (stalls := find_stalls()):
        for stall in stalls:
            _raise_once(stall)
        db.session.commit()
        # The sweep would, but it may be what has stopped.
        announce_alerts()
        send_emails()


def _raise_once(stall: Stall) -> None:
    began_at = func.now() - timedelta(seconds=stall.seconds)
    is_of_it = (Alert.kind == AlertKind.WORK_STALLED) & (Alert.subject == stall.work) & (Alert.updated_at > began_at)
    if not db.session.scalar(select(select(Alert.id).where(is_of_it).exists())):
        log.error("Work on %s has stalled for %.0f s: %s", stall.work, stall.seconds, stall.cause)
        raise_alert(run_in_session, AlertKind.WORK_STALLED, stall.work, stall.cause)


def _look_at_kafka(seconds: float, is_beat: bool) -> None:
    """Bridges say what waits in Kafka. With none running, beat asks Kafka itself; and without beat, anyone."""
    if not get_settings().kafka_bootstrap_servers or (not is_beat and health_of("beat").is_alive):
        return
    is_ours, has_bridge = take_if_due(UNREAD_KAFKA, 0.9 * seconds), health_of("bridge").is_alive
    db.session.commit()
    if is_ours:
        is_unread = not has_bridge and _has_lag()
        since = func.coalesce(ScheduledJob.trouble_since, func.now()) if is_unread else None
        db.session.execute(update(ScheduledJob).where(ScheduledJob.name == UNREAD_KAFKA).values(trouble_since=since))
        db.session.commit()


def _has_lag() -> bool:
    from app.workflows.monitoring.kafka_lag import measure_lag  # Only the bridge carries kafka-python all the time.

    return measure_lag().records > 0
