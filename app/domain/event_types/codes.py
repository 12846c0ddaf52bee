"""Event codes, and the patterns that subscriptions name them by. Letter case never matters."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from app.foundation.fields import Trimmed, pattern_of
from app.foundation.phrases import Phrase

MAX_CODE_LENGTH = 200
_WORDS = r"[A-Za-z0-9_-]+([.:/][A-Za-z0-9_-]+)*"
_PATTERN = re.compile(rf"({_WORDS}[.:/])?\*")

DELIVERY_DEAD = "webhook.delivery.dead"
SUBSCRIPTION_DISABLED = "webhook.subscription.disabled"
EVENT_REJECTED = "webhook.event.rejected"
SUBSCRIPTION_UNREADABLE = "webhook.subscription.unreadable"
WORK_STALLED = "webhook.work.stalled"
RECORDS_MISSED = "webhook.records.missed"
CERTIFICATE_EXPIRING = "webhook.certificate.expiring"
FAULTY_EXPRESSION = "webhook.expression.faulty"
SYSTEM_CODES = (
    DELIVERY_DEAD,
    SUBSCRIPTION_DISABLED,
    EVENT_REJECTED,
    SUBSCRIPTION_UNREADABLE,
    WORK_STALLED,
    RECORDS_MISSED,
    CERTIFICATE_EXPIRING,
    FAULTY_EXPRESSION,
)

Code = Annotated[
    str,
    Field(
        max_length=MAX_CODE_LENGTH,
        pattern=pattern_of(f"^{_WORDS}$", Phrase("bad_event_code")),
    ),
    Trimmed,
]


def is_pattern(entry: str) -> bool:
    return _PATTERN.fullmatch(entry) is not None


def covers(entries: Iterable[str], code: str) -> bool:
    """Return whether any entry matches `code`, which may itself be a pattern. No pattern matches a system code."""
    code = code.lower()
    for entry in map(str.lower, entries):
        if entry == code or (entry[-1] == "*" and code.startswith(entry[:-1]) and code not in SYSTEM_CODES):
            return True
    return False
