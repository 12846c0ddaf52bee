"""A leased lane, in memory. Times here are `time.monotonic()`."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from gevent.event import Event

from app.domain.deliveries.messages import OpenVersion, Route
from app.domain.subscriptions.credentials import Credentials, unseal_secrets
from app.domain.subscriptions.snapshot import Snapshot
from app.wire.outbound.urls import Origin, locate
from app.wire.protocols.base import Secret
from app.wire.protocols.envelope import Envelope
from app.workflows.lanes.health import Health
from app.workflows.lanes.pacing import Pacer

_MOST_READ_AHEAD = 400


class StoredVersion(msgspec.Struct, array_like=True):
    id: int
    snapshot: Snapshot
    credentials_encrypted: str | None

    def open(self) -> OpenVersion:
        return OpenVersion(self.id, self.snapshot, Credentials.unseal(self.credentials_encrypted))


class Lease(msgspec.Struct, array_like=True):
    """A row of `queries.LEASE`."""

    subscription_id: int
    epoch: int
    is_takeover: bool | None
    failure_streak: int
    is_slow: bool
    held_for: float | None
    recent_sends: list[float] | None
    database_time: float
    secret_encrypted: str
    overlap_left: float | None
    version: StoredVersion
    rotated: StoredVersion | None


decode_lease = msgspec.json.Decoder(Lease).decode
_decode_version = msgspec.json.Decoder(StoredVersion).decode


@dataclass(slots=True)
class Job:
    """A due delivery, as it was read."""

    id: int
    epoch: int
    revision: int
    state: str
    attempt_number: int
    attempts_before_replay: int
    retry_requested_at: datetime | None
    accepted_at: float
    order_key: str | None
    route: Route
    url: str
    origin: Origin
    is_exempt: bool
    size: int
    envelope: Envelope


class Ticket:
    """Lets a task wait for the lanes that it woke, and tell what they did."""

    def __init__(self) -> None:
        self.lanes = 0
        self.outcomes: Counter[str] = Counter()
        self.done = Event()

    def punch(self) -> None:
        self.lanes -= 1
        if not self.lanes:
            self.done.set()


class Lane:
    def __init__(self, subscription_id: int, ticket: Ticket, now: float) -> None:
        self.id, self.ticket = subscription_id, ticket
        self.leased_at = self.active_at = now
        self.valid_until = 0.0
        self.buffer: deque[Job] = deque()
        self.known: set[int] = set()
        """Deliveries that are in the buffer, in flight, or not yet recorded."""
        self.busy_keys: set[str] = set()
        self.sending = 0
        self.started_since_read = 0
        self.wanted = 0
        self.generation = 0
        """Raised when the buffer is dropped, so that a read which was under way is dropped too."""
        self.may_have_more = True
        self.is_queued = False
        """Waiting for the pacer or for a share."""
        self.is_closing = False
        self.rest = 0.0
        """Seconds to stay away after closing."""
        self.pacer: Pacer | None = None
        self.version_id = 0

    def renew(self, lease: Lease, now: float) -> None:
        """Take on a new lease or new settings. Raises SetupError if this worker lacks their key."""
        self.epoch = lease.epoch
        if lease.version.id == self.version_id:
            return
        self._secrets = unseal_secrets(lease.secret_encrypted)
        self._overlap_until = now + (lease.overlap_left or 0)
        self._rotated = lease.rotated.open() if lease.rotated else None
        self._routes = {lease.version.id: Route.of(lease.version.open(), self._rotated)}
        self.snapshot, self.version_id = lease.version.snapshot, lease.version.id
        self.health = Health(lease.failure_streak, lease.is_slow, now + (lease.held_for or 0))
        self._set_pacer(lease, now)

    def _set_pacer(self, lease: Lease, now: float) -> None:
        rate = self.snapshot.rate_limit
        if rate is None:
            self.pacer = None
        elif self.pacer is None:
            stored = [now - (lease.database_time - time) for time in lease.recent_sends or ()]
            # A worker that died did not say when it last sent.
            self.pacer = Pacer(rate, [now] if lease.is_takeover else stored)
        elif self.pacer.rate != rate:
            self.pacer = Pacer(rate, self.pacer.sent_at(now))

    def secrets(self, now: float) -> Sequence[Secret]:
        return self._secrets if now < self._overlap_until else self._secrets[:1]

    def concurrency(self) -> int:
        return 1 if self.health.is_breaker_open(self.snapshot) else self.snapshot.max_concurrency

    def is_held(self, now: float) -> bool:
        return now < self.health.held_until

    def is_hungry(self) -> bool:
        return self.may_have_more and not self.is_closing and len(self.buffer) <= self.wanted // 2

    def is_idle(self) -> bool:
        return not self.known and (self.is_closing or not self.may_have_more)

    def plan_read(self, fair_share: int) -> int:
        """How many deliveries to read. A lane reads ahead only as fast as it has been sending."""
        self.wanted = min(self.concurrency() + 3 * self.started_since_read, _MOST_READ_AHEAD, fair_share)
        self.started_since_read, self.may_have_more = 0, False
        return max(1, self.wanted - len(self.buffer))

    def as_wanted(self, room: int, now: float) -> dict[str, object]:
        """A row for `queries.FETCH`."""
        return {
            "id": self.id,
            "version_id": self.version_id,
            "room": room,
            "is_held": self.is_held(now),
            "is_ordered": self.snapshot.ordered,
            "known": f"{{{','.join(map(str, self.known))}}}",
        }

    def as_released(self, now: float) -> dict[str, object]:
        """A row for `queries.RELEASE`."""
        ages = [now - time for time in self.pacer.sent_at(now)] if self.pacer else None
        return {"id": self.id, "ages": ages, "rest": self.rest}

    def _route(self, version_id: int, stored: str) -> Route:
        if version_id not in self._routes:
            self._routes[version_id] = Route.of(_decode_version(stored).open(), self._rotated)
        return self._routes[version_id]

    def add(self, row: Sequence[Any], now: float) -> None:
        """Buffer a row of `queries.FETCH`, unless another delivery of its key is under way."""
        (
            _,
            number,
            revision,
            state,
            attempts,
            before,
            requested,
            age,
            key,
            _,
            version_id,
            stored,
            url,
            size,
        ) = row[:14]
        if key in self.busy_keys and self.snapshot.ordered:
            return
        route = self._route(version_id, stored)
        snapshot = route.version.snapshot
        is_exempt = url is not None or snapshot.is_exempt
        url = url or snapshot.webhook_url
        envelope = Envelope(*row[14:])
        envelope.data = bytes(envelope.data or b"")
        job = Job(
            *(number, self.epoch, revision, state, attempts, before, requested, now - age, key),
            *(route, url, locate(url)[0], is_exempt, size, envelope),
        )
        self.buffer.append(job)
        self.known.add(number)
        if key is not None:
            self.busy_keys.add(key)

    def forget(self, job: Job) -> None:
        self.known.discard(job.id)
        if job.order_key is not None:
            self.busy_keys.discard(job.order_key)
            self.may_have_more = True

    def drop_buffer(self) -> None:
        self.generation += 1
        while self.buffer:
            self.forget(self.buffer.pop())
        self.may_have_more = True

    def close(self, rest: float = 0) -> None:
        """Start no more sends. The lane is released once those in flight are recorded."""
        self.is_closing, self.rest = True, max(self.rest, rest)
        self.drop_buffer()
