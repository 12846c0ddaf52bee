"""Starting sends, as soon as a lane's limits and the worker's budgets allow."""

import logging
import time
from collections.abc import Callable

import gevent
from gevent.lock import Semaphore

from app.domain.deliveries.models import ErrorKind
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.wire.outbound.client import Client
from app.wire.outbound.guard import Guard
from app.workflows.lanes import queries
from app.workflows.lanes.budgets import Budgets, Claims, Share
from app.workflows.lanes.lane import Job, Lane
from app.workflows.lanes.recorder import Recorder
from app.workflows.lanes.sending import attempt
from app.workflows.lanes.store import Store

log = logging.getLogger(__name__)

_SLOW_START_SECONDS = 0.004
_HANDSHAKE_SECONDS = 0.002
_LONGEST_TURN_SECONDS = 0.025


class Starter:
    def __init__(self, store: Store, recorder: Recorder, notice: Callable[[Lane], None]) -> None:
        """`notice` is told of each lane that may now need reading or releasing."""
        settings = get_settings()
        self._store, self._recorder, self._notice = store, recorder, notice
        self._budgets = Budgets(settings.worker_max_sockets, settings.worker_max_bytes)
        self._body_reads = Semaphore(2)
        self._given_back_at = 0.0
        self._may_shake_hands = True
        self._widening: dict[Lane, None] = {}
        self._client = Client(
            Guard(settings.webhook_allowed_networks),
            per_origin=self._budgets.sockets_per_origin,
            total=settings.worker_max_sockets,
            ca_file=settings.webhook_ca_file,
            proxy_url=settings.webhook_proxy_url,
        )

    def tidy(self) -> None:
        self._client.close_idle()
        self._budgets.forget_unused_origins()

    def advance(self, lane: Lane) -> None:
        while lane.buffer and not lane.is_queued and lane.sending < lane.concurrency():
            now, job = time.monotonic(), lane.buffer[0]
            if now >= lane.valid_until:
                break
            if lane.pacer and (wait := lane.pacer.wait(now)) > 0:
                lane.is_queued = True
                gevent.spawn_later(min(wait, 1), self._resume, lane)
                break
            claims = self._budgets.claims(lane, job)
            full = next((share for share, _ in claims if share.used >= share.limit), None)
            if full is None and lane.health.is_slow:
                full = self._take_slow_start()
            if full is not None:
                lane.is_queued = True
                full.waiters.append(lane)
                break
            if self._budgets.needs_handshake(job.origin):
                if not self._take_handshake(lane):
                    break
                self._budgets.handshakes[job.origin] += 1
            self._start(lane, claims, now)
        self._notice(lane)

    def _take_slow_start(self) -> Share | None:
        """None once it is taken, or else the share to wait for."""
        share = self._budgets.slow_starts
        if share.used:
            return share
        share.used = 1
        gevent.spawn_later(_SLOW_START_SECONDS, self._give_back, [(share, 1)])
        return None

    def _take_handshake(self, lane: Lane) -> bool:
        """Lanes take turns to add a connection, one for each pass of the event loop.

        A thousand handshakes at once would use up their own deadlines, and a worker that is short of CPU gains
        nothing from more connections. A lane that waits here still sends over those that it has.
        """
        if not lane.sending or lane.health.is_slow:
            return True
        if not self._may_shake_hands:
            self._widening[lane] = None
            return False
        self._may_shake_hands = False
        gevent.spawn_later(_HANDSHAKE_SECONDS, self._pass_handshake_on)
        return True

    def _pass_handshake_on(self) -> None:
        self._may_shake_hands = True
        while self._widening and self._may_shake_hands:
            lane = next(iter(self._widening))
            del self._widening[lane]
            self.advance(lane)

    def _start(self, lane: Lane, claims: Claims, now: float) -> None:
        for share, amount in claims:
            share.used += amount
        written_at: list[float] = []
        if lane.pacer:
            lane.pacer.start(now, written_at)
        lane.sending += 1
        lane.started_since_read += 1
        lane.active_at = now
        gevent.spawn_raw(self._send, lane, lane.buffer.popleft(), lane.generation, claims, written_at)

    def _resume(self, lane: Lane) -> None:
        lane.is_queued = False
        self.advance(lane)

    def _give_back(self, claims: Claims) -> None:
        for share, amount in claims:
            share.used -= amount
        for share, _ in claims:
            while share.waiters and share.used < share.limit:
                self._resume(share.waiters.popleft())

    def _give_back_in_turn(self, claims: Claims, timeout: float) -> None:
        """Sends that start together time out together. This spreads those who waited for them over one timeout."""
        now = time.monotonic()
        turn = min(_LONGEST_TURN_SECONDS, timeout / self._budgets.sockets_in_use())
        self._given_back_at = max(now, self._given_back_at + turn)
        gevent.spawn_later(self._given_back_at - now, self._give_back, claims)

    def _send(self, lane: Lane, job: Job, generation: int, claims: Claims, written_at: list[float]) -> None:
        result = None
        try:
            is_ready = job.size <= queries.INLINE_BYTES or self._read_body(job)
            # Checked at the last moment, so that a worker which was frozen sends no more of its batch.
            if is_ready and lane.generation == generation and time.monotonic() < lane.valid_until:
                result = attempt(self._client, lane, job, written_at)
        finally:
            job.envelope.data = b""
            written_at.append(written_at[-1] if written_at else time.monotonic())
            lane.sending -= 1
            if result is None:
                lane.forget(job)
                lane.may_have_more = True
            else:
                self._recorder.add(lane, job, result)
            if result is not None and result.error_kind == ErrorKind.TIMEOUT:
                self._give_back_in_turn(claims, result.duration_ms / 1000)
            else:
                self._give_back(claims)
            self.advance(lane)

    def _read_body(self, job: Job) -> bool:
        try:
            with self._body_reads:
                rows = self._store.run(queries.READ_BODY, id=job.envelope.number)
        except DATABASE_UNAVAILABLE as error:
            log.warning("Could not read an event's body: %s", first_line(error))
            gevent.sleep(1)
            return False
        job.envelope.data = bytes(rows[0][0]) if rows else b""
        return bool(rows)
