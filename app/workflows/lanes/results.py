"""The rows that the statement `record` takes."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from app.foundation.stored_phrases import PhraseJson, json_of, quote_of
from app.wire.destinations.outcomes import Outcome
from app.wire.destinations.webhook.exchanges import Exchange


class LoggedSend(msgspec.Struct, omit_defaults=True, kw_only=True, gc=False):
    """What the log keeps of one send."""

    duration_ms: int = -1
    query: str | None = None
    has_usual_headers: bool
    signed_at: str | None = None
    signature: str | None = None
    request_headers: dict[str, str] | None = None
    response_status: int | None = None
    response_headers: dict[str, str] | None = None
    body_base64: bytes | None = None
    send_error: PhraseJson | None = None
    send_error_quote: str | None = None
    send_error_kind: str | None = None

    def fill(self, outcome: Outcome, seconds: float) -> None:
        self.duration_ms = round(seconds * 1000)
        self.request_headers = outcome.headers
        self.response_headers = outcome.receipt
        if outcome.failure:
            self.send_error = json_of(outcome.failure.phrase)
            self.send_error_quote = quote_of(outcome.failure.phrase)
            self.send_error_kind = outcome.failure.kind
        if isinstance(outcome, Exchange):
            self.query = outcome.query or None
            self.has_usual_headers = outcome.has_usual_headers
            self.signed_at = outcome.signed_at
            self.signature = outcome.signature
            self.response_status = outcome.response_status
            self.body_base64 = outcome.response_body


class EarlierSend(LoggedSend, omit_defaults=True, kw_only=True, gc=False):
    """A send that was repeated at once. It is logged like any other, but does not count towards `max_attempts`."""

    sends_after: int
    seconds_before_end: float
    """How long before the end of the attempt's last send this send ended."""


class Result(LoggedSend, omit_defaults=True, kw_only=True, gc=False):
    """An attempt's last send, and what becomes of the delivery."""

    id: int
    epoch: int
    revision: int
    attempts_before: int
    requested_at: datetime | None = None
    send_version_id: int
    keys_version_id: int | None = None
    outcome: str = ""
    wait: float | None = None
    ended_ago: float = -1
    url: str | None = None
    """Null if the request went to the version's URL, and the protocol added no query."""
    hidden_fields: list[str] | None = None
    earlier_sends: list[EarlierSend] | None = None

    def fill_all(self, outcome: Outcome, started_at: float, ended_at: float) -> None:
        earlier = outcome.earlier if isinstance(outcome, Exchange) else ()
        if earlier:
            self._fill_earlier(earlier, started_at, ended_at)
            started_at = earlier[-1].ended_at
        self.fill(outcome, ended_at - started_at)

    def _fill_earlier(self, earlier: Sequence[Exchange], started_at: float, ended_at: float) -> None:
        for position, exchange in enumerate(earlier):
            send = EarlierSend(
                has_usual_headers=False,
                sends_after=len(earlier) - position,
                seconds_before_end=ended_at - exchange.ended_at,
            )
            send.fill(exchange, exchange.ended_at - started_at)
            self.earlier_sends = [*(self.earlier_sends or ()), send]
            started_at = exchange.ended_at
