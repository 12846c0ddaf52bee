"""Why a send failed."""

from enum import StrEnum
from typing import NamedTuple

from app.foundation.phrases import Phrase


class ErrorKind(StrEnum):
    HTTP_STATUS = "http_status"
    BAD_REPLY = "bad_reply"
    TIMEOUT = "timeout"
    DNS = "dns"
    CONNECT = "connect"
    TLS = "tls"
    AUTH = "auth"
    BLOCKED_ADDRESS = "blocked_address"
    TRANSFORM = "transform"
    REFUSED = "refused"
    TOO_LARGE = "too_large"
    UNACKNOWLEDGED = "unacknowledged"


class Failure(NamedTuple):
    kind: ErrorKind
    phrase: Phrase
    retry_after: float = 0
    """How many seconds the server asked us to wait before this delivery is tried again."""
    holds_all: bool = False
    """Whether the subscription's other deliveries must wait for `retry_after` too."""
