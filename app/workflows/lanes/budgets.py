"""A worker's budgets for sockets and bytes, cut into shares so that no receiver can take them all."""

from collections import Counter, deque
from dataclasses import dataclass, field

from app.wire.outbound.urls import Origin
from app.workflows.lanes.lane import Job, Lane
from app.workflows.lanes.queries import INLINE_BYTES


@dataclass(slots=True, eq=False)
class Share:
    limit: int
    used: int = 0
    waiters: deque[Lane] = field(default_factory=deque)


Claims = list[tuple[Share, int]]


class _Tiers:
    """One budget, part of which is kept from slow lanes, and part for lanes that have nothing in flight."""

    def __init__(self, limit: int, slow_part: float) -> None:
        self.all = Share(limit)
        self.further = Share(max(1, limit * 3 // 4))
        self.slow = Share(max(1, int(limit * slow_part)))

    def claims(self, lane: Lane, amount: int) -> Claims:
        claims = [(self.slow, amount)] if lane.health.is_slow else []
        if lane.sending:
            claims.append((self.further, amount))
        claims.append((self.all, amount))
        return claims

    def is_unused(self) -> bool:
        return not any(share.used or share.waiters for share in (self.all, self.further, self.slow))


class Budgets:
    def __init__(self, sockets: int, size: int) -> None:
        self.sockets_per_origin = max(1, sockets * 3 // 10)
        self._bytes_per_origin = size // 4
        self._sockets, self._bytes = _Tiers(sockets, 0.5), _Tiers(size, 0.5)
        self._origins: dict[Origin, tuple[_Tiers, _Tiers]] = {}
        self.handshakes: Counter[Origin] = Counter()
        """Made since the origin was last at rest."""
        self.slow_starts = Share(1)
        """Held for a moment by each start of a slow lane. That spreads out their timeouts too, which would
        otherwise come by the hundred and stall every other lane."""

    def claims(self, lane: Lane, job: Job) -> Claims:
        if job.origin not in self._origins:
            self._origins[job.origin] = (
                _Tiers(self.sockets_per_origin, 0.6),
                _Tiers(self._bytes_per_origin, 0.6),
            )
        sockets, size = self._origins[job.origin]
        claims = sockets.claims(lane, 1) + self._sockets.claims(lane, 1)
        if job.size > INLINE_BYTES:
            claims += size.claims(lane, job.size) + self._bytes.claims(lane, job.size)
        return claims

    def sockets_in_use(self) -> int:
        return self._sockets.all.used

    def needs_handshake(self, origin: Origin) -> bool:
        """Whether one more send would find no open TLS connection free. Call `claims` first."""
        return origin.scheme == "https" and self._origins[origin][0].all.used >= self.handshakes[origin]

    def forget_unused_origins(self) -> None:
        self._origins = {
            origin: tiers for origin, tiers in self._origins.items() if not all(t.is_unused() for t in tiers)
        }
        for origin in self.handshakes.keys() - self._origins.keys():
            del self.handshakes[origin]
