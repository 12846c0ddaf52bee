"""What the log keeps of one send: its request's headers and its reply, cut short and with every secret masked."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.foundation.fields import storable
from app.wire.destinations.outcomes import Outcome
from app.wire.outbound.client import Reply
from app.wire.outbound.echoes import MASK, hide

MAX_LOGGED_BYTES = 4096
"""This limit applies to a reply's body, and separately to its headers."""

_MAX_HEADER_NAME_LENGTH = 100
_MAX_HEADER_VALUE_LENGTH = 2048
_CREDENTIAL_HEADERS = frozenset(("set-cookie", "authorization", "proxy-authorization"))


@dataclass(slots=True)
class Exchange(Outcome):
    """A webhook's outcome. Its `headers` are the request's, and its `receipt` holds the headers of the reply."""

    ended_at: float = 0
    """This is a reading of the monotonic clock."""
    query: str = ""
    """What the protocol appended to the URL, with its leading `?` or `&`."""
    has_usual_headers: bool = False
    """If so, `headers` leaves out the headers that the log can work out again from the delivery."""
    signed_at: str | None = None
    signature: str | None = None
    response_status: int | None = None
    response_body: bytes | None = None
    earlier: Sequence["Exchange"] = ()
    """The sends of this attempt that were repeated at once."""

    def keep_request_headers(self, headers: dict[str, str], usual: dict[str, str] | None) -> None:
        """`headers` must be masked already, and may be changed."""
        if usual and usual.items() <= headers.items():
            self.has_usual_headers = True
            self.signed_at = headers.pop("webhook-timestamp", None)
            self.signature = headers.pop("webhook-signature", None)
            headers = {name: value for name, value in headers.items() if name not in usual}
        self.headers = headers or None

    def keep_reply(self, reply: Reply, secrets: Sequence[str]) -> None:
        """Secrets are masked before anything is cut short, so that no part of a secret is left at the cut."""
        body = hide(reply.body, secrets)
        self.response_status = reply.status
        self.receipt = _mask_headers(reply.headers, secrets)
        self.response_body = body[:MAX_LOGGED_BYTES] or None


def _mask_headers(headers: dict[str, str], secrets: Sequence[str]) -> dict[str, str]:
    kept, room = {}, MAX_LOGGED_BYTES
    for name, value in headers.items():
        if room <= 0:
            break
        value = MASK if name.lower() in _CREDENTIAL_HEADERS else hide(value, secrets)
        value = value[: min(room, _MAX_HEADER_VALUE_LENGTH)]
        kept[name[:_MAX_HEADER_NAME_LENGTH]] = value if value.isprintable() else storable(value)
        room -= len(name) + len(value)
    return kept
