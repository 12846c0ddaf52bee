"""Logs as text or JSON. Pass ids as `extra`, and both forms show them."""

import json
import logging
from datetime import UTC, datetime

from app.foundation.settings import get_settings

_IDS = ("subscription_id", "event_id", "delivery_id", "rejected_event_id")


def _ids(record: logging.LogRecord) -> dict[str, str]:
    return {name: getattr(record, name) for name in _IDS if hasattr(record, name)}


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        ids = "".join(f" {name}={value}" for name, value in _ids(record).items())
        # A receiver's or producer's text must not be able to forge a line or send commands to a terminal.
        line = super().formatMessage(record) + ids
        return line if line.isprintable() else repr(line)[1:-1]


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **_ids(record),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def configure_logging() -> None:
    settings = get_settings()
    handler = logging.StreamHandler()
    text = _Text("%(asctime)s %(levelname)s %(name)s: %(message)s")
    handler.setFormatter(_Json() if settings.log_format == "json" else text)
    # Libraries stay at WARNING whatever the level: their debug lines hold URLs and SQL parameters.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("app", "tasks"):
        logging.getLogger(name).setLevel(settings.log_level)
    logging.getLogger("urllib3").setLevel(logging.ERROR)


def first_line(error: BaseException) -> str:
    """Return the first line of an error's message. The later lines of a database error quote its statement."""
    lines = str(getattr(error, "orig", None) or error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__
