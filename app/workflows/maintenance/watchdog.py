"""Raising an alert when work has stalled. Beat usually does this, and any other process takes over if beat is down."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from itertools import count

from sqlalchemy import func, select, update

from app.domain.access.rights import Actor
from app.domain.alerts.models import Alert, AlertKind
from app.domain.alerts.writes import raise_alert
from app.domain.operations.models import ScheduledJob
from app.domain.operations.schedule import take_if_due
from app.domain.sources.routing import read_sources
from app.foundation.database import background_app, db
from app.foundation.logs import first_line
from app.foundation.runtime import start_thread_once
from app.foundation.settings import get_settings
from app.foundation.statements import run_alone, run_in_session
from app.workflows.maintenance.announcements import announce_alerts
from app.workflows.maintenance.emails import send_emails
from app.workflows.maintenance.resolved_alerts import close_alerts_except
from app.workflows.maintenance.statements import SWEEP_SQL
from app.workflows.monitoring.heartbeats import health_of
from app.workflows.monitoring.stalls import UNREAD_KAFKA, Stall, find_stalls

log = logging.getLogger(__name__)

_LOOKS_IN_A_STALL = 6


def start_watchdog(*, is_beat: bool = False) -> None:
    start_thread_once("watchdog", lambda: _watch_forever(is_beat))


def _watch_forever(is_beat: bool) -> None:
    tick = max(0.5, get_settings().webhook_stall_seconds / _LOOKS_IN_A_STALL)
    for ticks in count(1):
        time.sleep(0 if is_beat and ticks == 1 else tick)
        for name, every, look in (("watchdog", 1, _look_for_stalls), (UNREAD_KAFKA, 4, _look_at_kafka)):
            try:
                if ticks % every == 0 and (is_beat or not _is_attended(name, every * tick)):
                    _take_turn(name, every * tick, look)
            except Exception as error:
                log.warning("Could not look for stalls: %s", first_line(error))


def _is_attended(name: str, seconds: float) -> bool:
    """Whether another process does this job. The query is cheap, because a web process runs it too."""
    return bool(run_alone(SWEEP_SQL["is_attended"], name=name, grace=seconds))


def _take_turn(name: str, seconds: float, look: Callable[[], None]) -> None:
    with background_app().app_context():
        is_ours = take_if_due(name, 0.9 * seconds)
        db.session.commit()
        if is_ours:
            look()


def _look_for_stalls() -> None:
    stalls = find_stalls()
    for stall in stalls:
        _raise_once(stall)
    close_alerts_except(AlertKind.WORK_STALLED, [stall.work for stall in stalls])
    db.session.commit()
    if stalls:
        # The sweep usually announces alerts, but the sweep may be what has stopped.
        announce_alerts()
        send_emails()


def _raise_once(stall: Stall) -> None:
    began_at = func.now() - timedelta(seconds=stall.seconds)
    is_of_it = (Alert.kind == AlertKind.WORK_STALLED) & (Alert.subject == stall.work) & (Alert.updated_at > began_at)
    is_of_it &= Alert.acknowledged_by.is_distinct_from(Actor.SYSTEM)  # A closed alert was for an earlier stall.
    if not db.session.scalar(select(select(Alert.id).where(is_of_it).exists())):
        log.error("Work on %s has stalled for %.0f s: %s", stall.work, stall.seconds, stall.cause)
        raise_alert(run_in_session, AlertKind.WORK_STALLED, stall.work, stall.cause)


def _look_at_kafka() -> None:
    """The bridges report the lag in Kafka. If no bridge is running, the watchdog asks Kafka itself."""
    lacks_bridge = get_settings().kafka_bootstrap_servers and not health_of("bridge").is_alive
    db.session.commit()
    since = func.coalesce(ScheduledJob.trouble_since, func.now()) if lacks_bridge and _has_lag() else None
    db.session.execute(update(ScheduledJob).where(ScheduledJob.name == UNREAD_KAFKA).values(trouble_since=since))
    db.session.commit()


def _has_lag() -> bool:
    from app.workflows.monitoring.kafka_lag import measure_lag  # Loaded late, as kafka-python is large.

    return measure_lag(read_sources(run_alone)).records > 0
