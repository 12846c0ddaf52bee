"""What the scheduler is told, and what it answers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

S = TypeVar("S")
"""The type of a subscription. The scheduler carries subscriptions for the sender, and never looks into one."""
D = TypeVar("D")
"""The type of a delivery, which the scheduler carries in the same way."""

Position = tuple[datetime, int]
"""A place in one tier of a lane's queue: a delivery's due time in the database, and its id."""
FIRST: Position = (datetime.min.replace(tzinfo=UTC), 0)
LAST: Position = (datetime.max.replace(tzinfo=UTC), 0)


class Tier(IntEnum):
    """The lowest is sent first."""

    REQUESTED = 0
    LIVE = 1
    REPLAYED = 2


class WakeUp(NamedTuple):
    """Any reason to look at a lane. With only `lane_id`, anything may be due."""

    lane_id: int
    tier: Tier | None = None
    since: datetime = FIRST[0]
    """Nothing new in that tier is due before this."""
    due_in: float = 0
    has_changed: bool = False
    """The subscription, or a delivery that may have been read already. This wakes no lane that is not held."""
    is_new_traffic: bool = False


class Limits(NamedTuple):
    concurrency: int = 1
    rate: float | None = None
    is_ordered: bool = False
    probe_wait: float | None = None
    """Seconds between probes while the circuit breaker is open. Null without a breaker."""


class Lease(NamedTuple, Generic[S]):
    epoch: int
    version_id: int
    valid_until: float
    limits: Limits
    subscription: S
    failure_streak: int = 0
    is_slow: bool = False
    held_until: float = 0
    sent_at: Sequence[float] = ()
    """Of the sends that still count against the rate limit."""


@dataclass(slots=True)
class Job(Generic[D]):
    """A due delivery."""

    id: int
    tier: Tier
    position: Position
    due_at: float
    key: str | None
    origin: Hashable
    uses_tls: bool
    size: int
    delivery: D
    followers: Sequence["Job[D]"] = ()
    """The next of its key, in order. Each may go once the one before it has succeeded, before that is recorded."""


@dataclass(slots=True)
class Found(Generic[D]):
    """What a read found in one tier."""

    jobs: list[Job[D]] = field(default_factory=list)
    """Those that the lane did not know, and whose turn it is."""
    reached: Position | None = None
    """Up to where everything has been dealt with."""
    has_more: bool = False
    next_due_at: float = float("inf")


class Sent(NamedTuple):
    """What a send says of its receiver."""

    is_slow: bool | None = None
    """Null if nothing went out."""
    is_to_current_url: bool = False
    error: dict[str, object] | None = None
    """The columns in which the lane stores its last error. The scheduler does not read them."""
    hold_seconds: float = 0
    timed_out_after: float | None = None


class Report(NamedTuple):
    """What others need to know of a lane, to tell whether it has stalled."""

    has_progressed: bool
    excused_for: float | None
    """Seconds for which it still waits on its own rate limit or hold; 0 if it only did so lately."""
