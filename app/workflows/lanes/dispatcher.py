"""Leasing lanes, reading what is due, and letting idle lanes go.

A worker has one dispatcher, which all its delivery tasks share. So however the wake-ups arrive, a round of it
takes a few statements, each over every lane that needs one.
"""

import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import gevent
from gevent.event import Event
from gevent.pool import Group

from app.errors import SetupError
from app.foundation import queue
from app.foundation.database import DATABASE_UNAVAILABLE, as_rows
from app.foundation.ids import Kind
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.workflows.lanes import queries
from app.workflows.lanes.lane import Lane, Ticket, decode_lease
from app.workflows.lanes.recorder import Recorder
from app.workflows.lanes.starter import Starter
from app.workflows.lanes.store import Store

log = logging.getLogger(__name__)

_LANES_PER_STATEMENT = 250
_ROWS_PER_READ = 1000
_ROWS_READ_AHEAD = 8000
_MOST_UNRECORDED = 2000
_PARKED_PER_STATEMENT = 2000
_SLICE_SECONDS = 30
_SLICES_ENDED_AT_ONCE = 8
"""Lanes that were leased together would otherwise be leased and read again together, and stall the rest."""
_CROWDED_SLICE_SECONDS = 3
_REST_SECONDS = 5


class Dispatcher:
    def __init__(self) -> None:
        self._settings = get_settings()
        self._store = Store()
        self._recorder = Recorder(self._store, self._notice)
        self._starter = Starter(self._store, self._recorder, self._notice)
        self._lanes: dict[int, Lane] = {}
        self._woken: dict[int, Ticket] = {}
        # Dicts serve as sets that remember who came first.
        self._hungry: dict[Lane, None] = {}
        self._idle: dict[Lane, None] = {}
        self._changed: dict[Lane, None] = {}
        self._has_work = Event()
        self._wake_ups = Group()
        self._waiting_tasks = 0
        self._is_stopping = False
        self._tended_at = self._renewed_at = 0.0
        gevent.spawn(self._recorder.run)
        self._loop = gevent.spawn(self._run)

    def serve(self, subscription_ids: Iterable[int]) -> Counter[str]:
        """Send what these lanes have due, and count the outcomes. Returns once they are released."""
        ticket = Ticket()
        for number in subscription_ids:
            if number in self._lanes:
                self.look_again(number)
            elif number not in self._woken:
                self._woken[number] = ticket
                ticket.lanes += 1
        self._has_work.set()
        # Past the limit the lanes are still served, but the task's slot is left to maintenance.
        if ticket.lanes and not self._loop.dead and self._waiting_tasks < self._settings.worker_max_lanes:
            self._waiting_tasks += 1
            ticket.done.wait()
            self._waiting_tasks -= 1
        return ticket.outcomes

    def look_again(self, subscription_id: int) -> None:
        if lane := self._lanes.get(subscription_id):
            lane.may_have_more = True
            self._notice(lane)

    def refresh(self, subscription_id: int | None = None) -> None:
        """Forget what was read ahead for one lane, or for all, and read its settings again."""
        for number in self._lanes if subscription_id is None else (subscription_id,):
            if lane := self._lanes.get(number):
                lane.drop_buffer()
                self._changed[lane] = None
                self._notice(lane)

    def stop(self) -> None:
        """Start no more sends; record those in flight, and hand every lane on."""
        self._is_stopping = True
        self._has_work.set()

    def join(self, seconds: float) -> None:
        self._loop.join(seconds)
        self._wake_ups.join(timeout=3)

    def _notice(self, lane: Lane) -> None:
        if self._lanes.get(lane.id) is not lane:
            return
        if lane.is_hungry():
            self._hungry[lane] = None
        elif lane.is_idle():
            self._idle[lane] = None
        else:
            return
        self._has_work.set()

    def _run(self) -> None:
        while not self._is_stopping or self._lanes or self._woken:
            self._has_work.wait(0.5)
            self._has_work.clear()
            try:
                self._tend()
                self._lease()
                self._read()
                self._release()
            except DATABASE_UNAVAILABLE as error:
                log.warning("Lanes are waiting for PostgreSQL: %s", first_line(error))
                gevent.sleep(1)
            except Exception:
                log.exception("A round of the lanes failed")
                gevent.sleep(1)
            if self._hungry or self._idle or self._changed or (self._woken and self._room_for_lanes()):
                self._has_work.set()

    def _room_for_lanes(self) -> int:
        return max(0, self._settings.worker_max_lanes - len(self._lanes))

    def _close(self, lane: Lane, rest: float = 0) -> None:
        lane.close(rest)
        self._notice(lane)

    def _tend(self) -> None:
        """Twice a second: end time slices, look for retries that fell due, and renew leases."""
        now = time.monotonic()
        if self._is_stopping:
            self._hand_on()
        if now - self._tended_at < 0.45:
            return
        self._tended_at = now
        self._starter.tidy()
        is_crowded = bool(self._woken) and not self._room_for_lanes()
        endings = len(self._lanes) if is_crowded else _SLICES_ENDED_AT_ONCE
        for lane in self._lanes.values():
            if lane.is_closing:
                pass
            elif is_crowded and not lane.sending and now - lane.active_at > _CROWDED_SLICE_SECONDS:
                self._close(lane, _REST_SECONDS)
            elif endings and now - lane.leased_at > (_CROWDED_SLICE_SECONDS if is_crowded else _SLICE_SECONDS):
                endings -= 1
                self._close(lane)
            elif not lane.buffer and lane.sending < lane.concurrency():
                lane.may_have_more = True
            self._notice(lane)
        if now - self._renewed_at >= self._settings.webhook_lease_seconds / 5:
            self._renew(now)

    def _hand_on(self) -> None:
        for lane in self._lanes.values():
            if not lane.is_closing:
                self._close(lane)
        woken, self._woken = self._woken, {}
        queue.wake(woken)
        for ticket in woken.values():
            ticket.punch()

    def _valid_until(self, asked_at: float) -> float:
        # We stop trusting a lease well before anyone else may take it.
        return asked_at + 0.8 * self._settings.webhook_lease_seconds

    def _renew(self, now: float) -> None:
        lanes = list(self._lanes.values())
        seconds = self._settings.webhook_lease_seconds
        versions = dict(self._store.run(queries.RENEW, list(self._lanes), seconds=seconds)) if lanes else {}
        self._renewed_at = now
        for lane in lanes:
            if lane.id not in versions:
                lane.valid_until = 0
                self._close(lane)
                continue
            lane.valid_until = self._valid_until(now)
            if versions[lane.id] != lane.version_id and not lane.is_closing:
                self.refresh(lane.id)
            self._starter.advance(lane)

    def _lease(self) -> None:
        changed = [lane for lane in self._changed if self._lanes.get(lane.id) is lane and not lane.is_closing]
        self._changed.clear()
        count = 0 if self._is_stopping else min(self._room_for_lanes(), _LANES_PER_STATEMENT)
        tickets = {number: self._woken.pop(number) for number in list(islice(self._woken, count))}
        for number in tickets.keys() & self._lanes.keys():
            self.look_again(number)
            tickets.pop(number).punch()
        if not tickets and not changed:
            return
        asked_at = time.monotonic()
        try:
            ids = [*tickets, *(lane.id for lane in changed)]
            rows = self._store.run(queries.LEASE, ids, seconds=self._settings.webhook_lease_seconds)
        except Exception:
            self._changed.update(dict.fromkeys(changed))
            for number, ticket in tickets.items():
                self._wake_again(number, ticket)
            raise
        leased = {self._adopt(text, tickets, asked_at) for (text,) in rows}
        for lane in changed:
            if lane.id not in leased:
                self._close(lane)
        self._limit_slow_lanes(leased & tickets.keys())
        if turned_away := [number for number in tickets if number not in leased]:
            for number in turned_away:
                tickets[number].punch()
            self._store.run(queries.PASS_ON, turned_away)

    def _wake_again(self, number: int, ticket: Ticket) -> None:
        if number in self._woken:
            ticket.punch()
        else:
            self._woken[number] = ticket

    def _adopt(self, text: str, tickets: dict[int, Ticket], asked_at: float) -> int:
        lease, now = decode_lease(text), time.monotonic()
        number = lease.subscription_id
        lane = self._lanes.get(number) or self._lanes.setdefault(number, Lane(number, tickets[number], now))
        try:
            lane.renew(lease, now)
        except SetupError as error:
            self._give_up(lane, error)
        lane.valid_until, lane.may_have_more = self._valid_until(asked_at), True
        self._notice(lane)
        return number

    def _give_up(self, lane: Lane, error: SetupError) -> None:
        """Without the key no attempt is made, so none is used up."""
        log.error("%s", error, extra={"subscription_id": Kind.SUBSCRIPTION.show(lane.id)})
        self._close(lane, _REST_SECONDS)

    def _limit_slow_lanes(self, new: set[int]) -> None:
        most = self._settings.worker_max_lanes // 2 or 1
        if len(self._lanes) > most:
            slow = [lane for lane in self._lanes.values() if not lane.is_closing and lane.health.is_slow]
            for lane in slow[most:]:
                if lane.id in new:
                    self._close(lane, _REST_SECONDS)

    def _read(self) -> None:
        if len(self._recorder) > _MOST_UNRECORDED:
            gevent.sleep(0.01)
            return
        now, total = time.monotonic(), 0
        fair_share = max(1, _ROWS_READ_AHEAD // max(1, len(self._lanes)))
        asked: dict[int, tuple[Lane, int, int]] = {}
        while self._hungry and total < _ROWS_PER_READ:
            lane = next(iter(self._hungry))
            del self._hungry[lane]
            if lane.is_hungry() and lane not in self._changed:
                room = lane.plan_read(fair_share)
                asked[lane.id], total = (lane, room, lane.generation), total + room
            elif lane.is_idle():
                self._notice(lane)
        if not asked:
            return
        wanted = [lane.as_wanted(room, now) for lane, room, _ in asked.values()]
        try:
            self._buffer(asked, self._store.run(queries.FETCH, lanes=as_rows(wanted)))
        except Exception:
            for lane, *_ in asked.values():
                lane.may_have_more = True
            raise
        finally:
            for lane, *_ in asked.values():
                self._starter.advance(lane)

    def _buffer(self, asked: dict[int, tuple[Lane, int, int]], rows: Iterable[Sequence[Any]]) -> None:
        now = time.monotonic()
        counts: Counter[int] = Counter()
        out_of_turn = set()
        for row in rows:
            lane, _, generation = asked[row[0]]
            counts[lane.id] += 1
            if not row[9]:
                out_of_turn.add(lane.id)
            elif lane.generation == generation:
                try:
                    lane.add(row, now)
                except SetupError as error:
                    self._give_up(lane, error)
        for lane, room, _ in asked.values():
            lane.may_have_more |= counts[lane.id] == room
        if out_of_turn:
            most = max(20, _PARKED_PER_STATEMENT // len(out_of_turn))
            for number in out_of_turn:
                self._starter.advance(asked[number][0])
            self._store.run(queries.PARK, list(out_of_turn), most=most)

    def _release(self) -> None:
        candidates = list(islice(self._idle, _LANES_PER_STATEMENT))
        for lane in candidates:
            del self._idle[lane]
        # Out of the table first: a wake-up that arrives meanwhile must lease the lane afresh.
        lanes = [self._lanes.pop(lane.id) for lane in candidates if lane.is_idle() and self._lanes.get(lane.id) is lane]
        if not lanes:
            return
        now = time.monotonic()
        try:
            rows = self._store.run(
                queries.RELEASE,
                [lane.id for lane in lanes],
                lanes=as_rows([lane.as_released(now) for lane in lanes]),
                longest=self._settings.webhook_max_countdown_seconds,
            )
        except Exception:
            for lane in lanes:
                self._lanes[lane.id] = lane
                self._close(lane)
            raise
        self._follow_up(lanes, {number: (seconds, arms) for number, seconds, arms in rows})

    def _follow_up(self, lanes: list[Lane], outlooks: dict[int, tuple[float | None, bool]]) -> None:
        countdowns: dict[float | None, list[int]] = defaultdict(list)
        for lane in lanes:
            seconds, arms = outlooks.get(lane.id, (None, False))
            is_due = seconds is not None and seconds <= 0
            if is_due and not lane.is_closing:
                self._wake_again(lane.id, lane.ticket)
                continue
            if is_due:
                countdowns[None].append(lane.id)  # Through Redis, so that a less busy worker may take it.
            elif arms and seconds is not None:
                countdowns[math.ceil(seconds * 20) / 20].append(lane.id)
            lane.ticket.punch()
        if countdowns:
            self._wake_ups.spawn(_send_wake_ups, countdowns)


def _send_wake_ups(countdowns: dict[float | None, list[int]]) -> None:
    for seconds, numbers in countdowns.items():
        queue.wake(numbers, seconds)
