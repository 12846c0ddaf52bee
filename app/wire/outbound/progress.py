"""How far a request has got, so that its failure can name the step that failed."""

from dataclasses import dataclass
from enum import StrEnum


class Phase(StrEnum):
    """Each value is the code of a phrase."""

    LOOKING_UP = "looking_up"
    CONNECTING = "connecting"
    CONNECTING_TO_PROXY = "connecting_to_proxy"
    TUNNELLING = "tunnelling"
    NEGOTIATING_TLS = "negotiating_tls"
    SENDING = "sending"
    WAITING = "waiting_for_reply"


@dataclass(slots=True)
class Progress:
    deadline: float
    written_at: list[float]
    """The time is appended as soon as the request has been written. The lane's rate limit reads this list."""
    phase: Phase = Phase.SENDING
    is_on_kept_connection: bool = False
