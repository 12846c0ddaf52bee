"""What the scheduler is told, and what it answers."""

from collections.abc import Collection, Hashable, Sequence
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
    """A part of a lane's queue. The lowest tier is sent first."""

    REQUESTED = 0
    LIVE = 1
    REPLAYED = 2


class WakeUp(NamedTuple):
    """A reason to look at a lane. If only `lane_id` is given, a delivery may be due anywhere in its queue."""

    lane_id: int
    tier: Tier | None = None
    since: datetime = FIRST[0]
    """No new delivery in the tier is due before this time."""
    due_in: float = 0
    has_changed: bool = False
    """The subscription has changed, or a delivery that may already have been read. Only a held lane is woken."""
    is_new_traffic: bool = False


class Limits(NamedTuple):
    concurrency: int = 1
    rate: float | None = None
    is_ordered: bool = False
    probe_wait: float | None = None
    """Seconds between probes while the circuit breaker is open. Null without a breaker."""
    group_size: int = 1
    """The most jobs that one send takes, by the current settings. A lane reads at least so many ahead."""


@dataclass(frozen=True, slots=True, eq=False)
class Grouping:
    """How jobs may share a send. Only jobs that have the very same object do so."""

    max_jobs: int
    max_bytes: int
    max_wait: float = 0
    is_batch: bool = False
    """A batch succeeds or fails as a whole. In any other group, each job has its own outcome."""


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
    """The times of the sends that still count against the rate limit."""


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
    """The next jobs of the same ordering key.

    Each may be sent once the one before it has succeeded, even unrecorded.
    """
    grouping: Grouping | None = None
    send_by: float = 0
    """Until this time the job may wait for its batch to fill."""
    max_company: int | None = None
    """After its batch was split, the job goes only in a batch of at most this size."""


@dataclass(slots=True)
class Found(Generic[D]):
    """What a read found in one tier."""

    jobs: list[Job[D]] = field(default_factory=list)
    """The deliveries that the lane did not know yet, and that are first for their ordering key."""
    reached: Position | None = None
    """The position up to which every row has been handled."""
    has_more: bool = False
    has_parked: bool = False
    """Whether a delivery was found waiting behind another of its ordering key."""
    next_due_at: float = float("inf")


class Sent(NamedTuple):
    """What a send has shown about its receiver."""

    is_slow: bool | None = None
    """Null if no request went out."""
    is_to_current_address: bool = False
    error: dict[str, object] | None = None
    """The columns in which the lane stores its last error. The scheduler does not read them."""
    hold_seconds: float = 0
    timed_out_after: float | None = None
    failed: Collection[int] = ()
    """The jobs whose attempts failed. `error` is set only if none succeeded."""
    unsent: Collection[int] = ()
    """The jobs that were left out, and must be read again."""
    to_split: Collection[int] = ()
    """The members of a batch that was refused, and used no attempt."""


class Report(NamedTuple):
    """What the status needs to know of a lane, to tell whether it has stalled."""

    has_progressed: bool
    stall_grace_seconds: float | None
    """How much longer the lane waits for its own rate limit or hold. It is 0 if that wait has just ended."""
