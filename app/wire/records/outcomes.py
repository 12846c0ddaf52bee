"""What reading a record can come to."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from app.foundation.phrases import Phrase, PhrasedError


class Fault(StrEnum):
    """Each is also a `reason` of a rejected event."""

    NOT_JSON = "not_json"
    TOO_LARGE = "too_large"
    NO_FRANCHISE = "no_franchise"
    NO_TYPE = "no_type"
    UNDECODABLE = "undecodable"
    FILTER_ERROR = "filter_error"
    INCOMPLETE_ROW = "incomplete_row"


@dataclass(slots=True)
class Event:
    """Ready to be stored: the ids are normalised, and the fallbacks to the record's position, key and time applied."""

    type: str
    """After `type_map`."""
    data: bytes
    """A JSON object, within the limits on size and nesting. It need not be parsed again."""
    source_position: str
    """`topic:partition:offset:timestamp`."""
    source_event_id: str | None = None
    id_scope: str | None = None
    """A CloudEvent's `source`. Events with one id are repeats only if this is equal too: it belongs in the digest."""
    is_id_of_content: bool = False
    """Whether the id is a hash of the content, so that an event with the same id is a repeat whatever its bytes."""
    franchise_id: str | None = None
    store_id: str | None = None
    ordering_key: str | None = None
    occurred_at: datetime | None = None
    produced_at: datetime | None = None
    unread_time: str | None = None
    """The start of a time that was found and could not be read. `occurred_at` is then the record's own."""


class Skipped(NamedTuple):
    """A tombstone, or what the filter or the format leaves out."""

    detail: Phrase


class Rejected(NamedTuple):
    reason: Fault
    detail: Phrase
    event: Event
    """What was found before the fault. Its `data` is the record's whole value, and its type at least the topic."""


Outcome = Event | Skipped | Rejected


class Unusable(PhrasedError):
    """Raised within this package. The reader answers it as Rejected."""

    def __init__(self, reason: Fault, detail: Phrase) -> None:
        super().__init__(detail)
        self.reason = reason
