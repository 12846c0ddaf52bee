"""The rows that a worker's statements return."""

from datetime import datetime
from typing import Any, Protocol


class LeaseRow(Protocol):
    """A row of `lease`."""

    id: int
    epoch: int
    is_takeover: bool | None
    """True if another worker's lease ran out."""
    failure_streak: int
    is_slow: bool
    held_for: float | None
    recent_sends: list[float] | None
    database_time: float
    version_id: int
    version: dict[str, Any] | None
    rotated_version_id: int | None
    retargeted_version_id: int | None
    secret_encrypted: str
    overlap_left: float | None
    hidden_fields: list[str] | None
    """The partner's current list. Null for a subscription without a partner."""


class EventRow(Protocol):
    """The `event_columns` of a row."""

    type: str
    occurred_at: datetime
    source_event_id: str | None
    franchise_id: str | None
    store_id: str | None
    ordering_key: str | None
    format: str
    callback_version: str | None
    notify_url: str | None
    size: int
    erased_at: datetime | None
    traceparent: str | None
    fingerprint: memoryview | None
    is_test: bool
    is_integrators: bool
    content: memoryview | None
    """Null if the content is too large to be read ahead."""


class DeliveryRow(Protocol):
    """The `due_columns` of a row."""

    lane: int
    tier: int
    id: int
    due_at: datetime
    late_by: float
    """Seconds since the delivery became due. Negative if it is not due yet."""
    event_id: int
    accepted_at: datetime
    version_id: int
    revision: int
    state: str
    attempt_number: int
    attempts_before_replay: int
    retry_requested_at: datetime | None
    order_key: str | None
    also_hidden: list[str] | None
    """Set if the partner asked for this send: the paths that the first send hid."""
    has_event: bool
    """Whether the same row also holds the `event_columns`."""


class DueRow(DeliveryRow, Protocol):
    """A row of `read_due`."""

    is_in_turn: bool
    is_one_of_several: bool


class FollowerRow(DeliveryRow, Protocol):
    """A row of `read_followers`."""

    is_replay: bool
