"""The outcomes of reading a record."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from app.foundation.phrases import Phrase, PhrasedError


class Fault(StrEnum):
    """Each fault is also a `reason` of a rejected event."""

    NOT_JSON = "not_json"
    TOO_LARGE = "too_large"
    NO_FRANCHISE = "no_franchise"
    NO_TYPE = "no_type"
    UNDECODABLE = "undecodable"
    FILTER_ERROR = "filter_error"
    INCOMPLETE_ROW = "incomplete_row"


@dataclass(slots=True)
class Event:
    """An event that is ready to be stored. Its ids are normalised, and default to the record's position and key."""

    type: str
    """`type_map` has already been applied."""
    data: bytes
    """The data is a JSON object within the limits on size and nesting, so it need not be parsed again."""
    source_position: str
    """This has the form `topic:partition:offset:timestamp`."""
    source_event_id: str | None = None
    id_scope: str | None = None
    """This is a CloudEvent's `source`. Two events with one id are repeats only if their scopes are equal too."""
    is_id_of_content: bool = False
    """Whether the id is a hash of the content, so that an event with the same id is a repeat whatever its bytes."""
    franchise_id: str | None = None
    store_id: str | None = None
    ordering_key: str | None = None
    occurred_at: datetime | None = None
    produced_at: datetime | None = None
    unread_time: str | None = None
    """This begins a time that was found but could not be parsed. `occurred_at` is then the record's timestamp."""


class Skipped(NamedTuple):
    """The record is a tombstone, or the filter or the format leaves it out."""

    detail: Phrase


class Rejected(NamedTuple):
    reason: Fault
    detail: Phrase
    event: Event
    """This holds what was found before the fault. Its `data` is the whole value, and its type defaults to the topic."""


Outcome = Event | Skipped | Rejected


class Unusable(PhrasedError):
    """This package raises this internally, and the reader turns it into Rejected."""

    def __init__(self, reason: Fault, detail: Phrase) -> None:
        super().__init__(detail)
        self.reason = reason
