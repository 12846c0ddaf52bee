"""What became of one delivery in a send, and what the log keeps of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.foundation.fields import storable
from app.foundation.phrases import Phrase
from app.wire.outbound.echoes import hide
from app.wire.outbound.failures import ErrorKind, Failure

_MAX_QUOTE_LENGTH = 300


@dataclass(slots=True)
class Outcome:
    """`Outcome()` is a success. A sender may return the same outcome for several deliveries."""

    failure: Failure | None = None
    headers: dict[str, str] | None = None
    """What was sent beside the body, with any secret masked."""
    receipt: dict[str, str] | None = None
    """What the destination answered, such as an offset or a message's id."""
    splits_batch: bool = False
    """The failure may be one member's fault. A batch of several is then sent again in halves, and uses no attempt."""

    def keep_failure(self, failure: Failure, secrets: Sequence[str]) -> None:
        """Secrets are masked before a quote is cut short, so that no part of a secret is left at the cut."""
        phrase = failure.phrase.with_quotes(lambda quote: storable(hide(quote, secrets)[:_MAX_QUOTE_LENGTH]))
        self.failure = failure._replace(phrase=phrase)


def too_large(size: int, limit: int) -> Failure:
    """Return the failure that makes a delivery a dead letter at once, and names the limit."""
    return Failure(ErrorKind.TOO_LARGE, Phrase("message_too_large", size=size, limit=limit))


class Failed(Exception):
    """Carries a failure out of a library's callback, or out of several steps that end at the first one."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.phrase)
        self.failure = failure
