"""Whether this worker, bridge or beat is stuck, and whether it can do its work."""

import time
from collections.abc import Callable

from redis import RedisError

from app.errors import SetupError
from app.foundation import redis_client
from app.foundation.database import DATABASE_UNAVAILABLE, background_app, describe_error, is_outage
from app.foundation.settings import get_settings
from app.workflows.monitoring.readiness import check_readiness


class Pulse:
    """What the process's main loop tells its probes."""

    def __init__(self) -> None:
        self._turned_at = time.monotonic()
        self.find_obstacle: Callable[[], str | None] = lambda: "It is starting."

    def note_turn(self) -> None:
        self._turned_at = time.monotonic()

    def seconds_without_turn(self) -> float:
        return time.monotonic() - self._turned_at


pulse = Pulse()


def _find_outage(needs_redis: bool) -> str | None:
    """The probes need no login, so the cause names no host."""
    try:
        with background_app().app_context():
            check_readiness()
        if needs_redis:
            redis_client.ping()
    except SetupError as error:
        return str(error)
    except DATABASE_UNAVAILABLE as error:
        return "PostgreSQL is not available." if is_outage(error) else describe_error(error)
    except RedisError:
        return "Redis is not available."
    return None


def why_stuck(*, needs_redis: bool) -> str | None:
    """A process that waits for a server does not count as stuck, because a restart would not help it."""
    settings, seconds = get_settings(), pulse.seconds_without_turn()
    if seconds < max(settings.webhook_stall_seconds, 2 * settings.database_timeout_seconds) or _find_outage(
        needs_redis
    ):
        return None
    return f"Its main loop has stood still for {seconds:.0f} s."


def why_not_ready(*, needs_redis: bool) -> str | None:
    return pulse.find_obstacle() or _find_outage(needs_redis) or why_stuck(needs_redis=needs_redis)
