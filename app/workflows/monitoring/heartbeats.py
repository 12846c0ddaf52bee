"""Each worker, beat and bridge says every few seconds that it is alive."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from app.domain.operations.models import Heartbeat
from app.foundation.database import DATABASE_UNAVAILABLE, background_app, db
from app.foundation.logs import first_line
from app.foundation.settings import get_settings

log = logging.getLogger(__name__)

PARTS = ("worker", "beat", "bridge")
_INTERVAL_SECONDS = 5
_IS_FRESH = (Heartbeat.seen_at > func.now() - timedelta(seconds=4 * _INTERVAL_SECONDS)) & Heartbeat.stopped_at.is_(None)


class HeldTopic(BaseModel):
    topic: str
    cause: str
    seconds: float = Field(description="How long it has been held.")
    lag: int | None = Field(description="Records that wait in its held partitions, if that is known.")

    def __str__(self) -> str:
        return f"The topic {self.topic} waits. {self.cause}"


class PartHealth(BaseModel):
    is_alive: bool
    instances: int
    last_seen_at: datetime | None
    lag: int | None = Field(default=None, description="Records not yet read, as the bridges last measured it.")
    error: str | None = None
    held_topics: list[HeldTopic] = Field(default=[], description="Those that a bridge cannot read for now.")


def interval_seconds() -> float:
    return min(_INTERVAL_SECONDS, get_settings().webhook_stall_seconds / 4)


def _beat(part: str, details: dict[str, Any], *, is_stopping: bool = False) -> None:
    values = {
        "seen_at": func.now(),
        "details": details,
        "stopped_at": func.now() if is_stopping else None,
    }
    statement = insert(Heartbeat).values(part=part, instance=f"{socket.gethostname()}:{os.getpid()}", **values)
    with background_app().app_context():
        try:
            db.session.execute(statement.on_conflict_do_update(index_elements=["part", "instance"], set_=values))
            db.session.commit()
        except DATABASE_UNAVAILABLE as error:
            log.warning("Could not record a heartbeat: %s", first_line(error))


def keep_beating(part: str, describe: Callable[[], dict[str, Any]] = dict) -> Callable[[], None]:
    """Sends heartbeats in the background. Returns a function that the process must call as it exits."""
    stopping = threading.Event()

    def run() -> None:
        while not stopping.is_set():
            _beat(part, describe())
            time.sleep(interval_seconds())

    def stop() -> None:
        stopping.set()
        _beat(part, describe(), is_stopping=True)

    threading.Thread(target=run, name="heartbeat", daemon=True).start()
    return stop


def details_of_living(part: str) -> Sequence[dict[str, Any]]:
    return db.session.scalars(select(Heartbeat.details).where(Heartbeat.part == part, _IS_FRESH)).all()


def held_topics(bridges: Iterable[dict[str, Any]]) -> list[HeldTopic]:
    """The held topics in the bridges' heartbeats. The topic that has been held longest comes first."""
    topics: dict[str, HeldTopic] = {}
    reported = (HeldTopic(**held) for details in bridges for held in details.get("held_topics", ()))
    for held in sorted(reported, key=lambda held: -held.seconds):
        if first := topics.get(held.topic):
            first.lag = None if first.lag is None or held.lag is None else first.lag + held.lag
        else:
            topics[held.topic] = held
    return list(topics.values())


def health_of(part: str, host: str | None = None) -> PartHealth:
    statement = select(Heartbeat.seen_at, Heartbeat.details, _IS_FRESH.label("is_fresh")).where(Heartbeat.part == part)
    if host:
        statement = statement.where(Heartbeat.instance.startswith(f"{host}:", autoescape=True))
    rows = db.session.execute(statement.order_by(Heartbeat.seen_at.desc()).limit(1000)).all()
    alive = [row for row in rows if row.is_fresh]
    # Each partition's latest report wins, because two bridges report the same one for a moment after a rebalance.
    lags = {name: lag for row in reversed(alive or rows[:1]) for name, lag in row.details.get("lag", {}).items()}
    return PartHealth(
        is_alive=bool(alive),
        instances=len(alive),
        last_seen_at=rows[0].seen_at if rows else None,
        lag=sum(lags.values()) if rows and part == "bridge" else None,
        error=next((row.details["error"] for row in alive if row.details.get("error")), None),
        held_topics=held_topics(row.details for row in alive),
    )
