"""A worker's budgets for sockets and bytes, cut into shares so that no receiver can take them all."""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field

from app.workflows.lanes.scheduling.lane import AnyLane
from app.workflows.lanes.scheduling.values import D, Job

UNCOUNTED_BYTES = 8192
"""A body up to this size is not counted, because the budget for sockets already limits the total of such bodies."""


@dataclass(slots=True, eq=False)
class Share:
    limit: int
    used: int = 0
    waiters: OrderedDict[AnyLane, None] = field(default_factory=OrderedDict)


Claims = list[tuple[Share, int]]


class _Budget:
    """A budget of which slow lanes may use only a part. A quarter is reserved for lanes with nothing in flight."""

    def __init__(self, limit: int, slow_part: float) -> None:
        self.all = Share(limit)
        self.further = Share(max(1, limit * 3 // 4))
        self.slow = Share(max(1, int(limit * slow_part)))

    def claims(self, lane: AnyLane, amount: int) -> Claims:
        claims = [(self.slow, amount)] if lane.health.is_slow else []
        if lane.sending:
            claims.append((self.further, amount))
        claims.append((self.all, amount))
        return claims

    def is_unused(self) -> bool:
        return not any(share.used or share.waiters for share in (self.all, self.further, self.slow))


@dataclass(slots=True)
class _Origin:
    sockets: _Budget
    bytes: _Budget
    connections: int = 0
    """The number of TLS connections that were opened since the origin was last idle."""


def sockets_per_origin(sockets: int) -> int:
    return max(1, sockets * 3 // 10)


class Budgets:
    def __init__(self, sockets: int, size: int) -> None:
        self._sockets_per_origin = sockets_per_origin(sockets)
        self._bytes_per_origin = size // 4
        self._sockets, self._bytes = _Budget(sockets, 0.5), _Budget(size, 0.5)
        self._origins: dict[Hashable, _Origin] = {}
        self.handshake = Share(1)
        """A lane holds this share for a moment when it opens a further TLS connection.

        A thousand handshakes at once would use up their own deadlines, and a worker that is short of CPU gains nothing
        from more connections.
        """

    def claims(self, lane: AnyLane, job: Job[D], size: int) -> Claims:
        """`job` is the first of a send, and `size` counts all of its jobs."""
        origin = self._origins.get(job.origin)
        if origin is None:
            origin = _Origin(_Budget(self._sockets_per_origin, 0.6), _Budget(self._bytes_per_origin, 0.6))
            self._origins[job.origin] = origin
        claims = origin.sockets.claims(lane, 1) + self._sockets.claims(lane, 1)
        if size > UNCOUNTED_BYTES:
            claims += origin.bytes.claims(lane, size) + self._bytes.claims(lane, size)
        return claims

    def needs_handshake(self, job: Job[D]) -> bool:
        """Whether one more send would find no open TLS connection free. Call `claims` first."""
        return job.uses_tls and self._origins[job.origin].sockets.all.used >= self._origins[job.origin].connections

    def note_handshake(self, job: Job[D]) -> None:
        self._origins[job.origin].connections += 1

    def sockets_in_use(self) -> int:
        return self._sockets.all.used

    def forget_unused_origins(self) -> None:
        self._origins = {
            name: origin
            for name, origin in self._origins.items()
            if not (origin.sockets.is_unused() and origin.bytes.is_unused())
        }
