"""Reading the headers of a reply that Hooklane acts on."""

from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

MAX_RETRY_AFTER_SECONDS = 86_400


def find_header(headers: Mapping[str, str], lowercase_name: str) -> str | None:
    return next((value for name, value in headers.items() if name.lower() == lowercase_name), None)


def read_retry_after(headers: Mapping[str, str]) -> float:
    """Return `Retry-After` in seconds, whether it is a number or a date, and zero if it is absent or unreadable."""
    value = (find_header(headers, "retry-after") or "").strip()
    try:
        if value.replace(".", "", 1).isdecimal():
            seconds = float(value)
        else:
            moment = parsedate_to_datetime(value)
            seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)
