"""The states of a lane in one worker, and the transitions between them."""

from enum import Enum, auto


class State(Enum):
    WOKEN = auto()
    """The lane needs a lease, and waits for room among the worker's lanes."""
    STALE = auto()
    """The lane's subscription has changed, and must be read again."""
    LEASING = auto()
    READY = auto()
    """The lane could send, and waits for its turn."""
    BLOCKED = auto()
    """The lane waits for a share of a budget."""
    PACED = auto()
    """The lane waits for its own rate limit, or for a batch to fill."""
    WAITING = auto()
    """The lane waits for its own reads, sends or records, or for its lease to be renewed."""
    IDLE = auto()
    """The lane has nothing to do, and stays leased for a while in case more deliveries come."""
    CLOSING = auto()
    """The lane starts no more sends, and waits for those in flight to be recorded."""
    CLOSED = auto()
    RELEASING = auto()
    RELEASED = auto()

    __hash__ = object.__hash__  # Enum's own hash is slow, and states are looked up for every send.


SERVING = frozenset((State.READY, State.BLOCKED, State.PACED, State.WAITING, State.IDLE))

TRANSITIONS: dict[State, frozenset[State]] = {
    State.WOKEN: frozenset((State.LEASING, State.RELEASED)),
    State.STALE: frozenset((State.LEASING, State.CLOSING)),
    State.LEASING: frozenset((State.WAITING, State.STALE, State.CLOSING, State.RELEASED)),
    **dict.fromkeys(SERVING, SERVING | {State.STALE, State.CLOSING}),
    State.CLOSING: frozenset((State.CLOSED,)),
    State.CLOSED: frozenset((State.RELEASING,)),
    State.RELEASING: frozenset((State.RELEASED,)),
    State.RELEASED: frozenset(),
}
