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
NOT_PULLED = "webhook.subscription.not_pulled"
WORK_STALLED = "webhook.work.stalled"
RECORDS_MISSED = "webhook.records.missed"
CERTIFICATE_EXPIRING = "webhook.certificate.expiring"
FAULTY_EXPRESSION = "webhook.expression.faulty"
SUBSCRIPTION_CREATED = "webhook.subscription.created"
SUBSCRIPTION_UPDATED = "webhook.subscription.updated"
SUBSCRIPTION_DELETED = "webhook.subscription.deleted"
SUBSCRIPTION_RECOVERED = "webhook.subscription.recovered"
SYSTEM_CODES = (
    SUBSCRIPTION_CREATED,
    SUBSCRIPTION_UPDATED,
    SUBSCRIPTION_DELETED,
    SUBSCRIPTION_RECOVERED,
    DELIVERY_DEAD,
    SUBSCRIPTION_DISABLED,
    EVENT_REJECTED,
    SUBSCRIPTION_UNREADABLE,
    NOT_PULLED,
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


def subscribes_to(events: Iterable[str], code: str, *, is_opt_in: bool) -> bool:
    """Return whether a subscription's `events` take this type. No pattern there takes a type that is opt-in."""
    return code.lower() in map(str.lower, events) if is_opt_in else covers(events, code)


def patterns_covering(code: str) -> list[str]:
    """Return every pattern that covers `code`, from `*` to the longest."""
    patterns = ["*", *(f"{code[: found.end()].lower()}*" for found in re.finditer("[.:/]", code))]
    return [pattern for pattern in patterns if covers([pattern], code)]
