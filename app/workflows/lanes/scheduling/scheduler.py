"""The scheduler. It is told what happened (`wake`, `finish_…`), and asked what to do next (`next_…`)."""

import math
from collections import OrderedDict
from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Generic

from app.workflows.lanes.scheduling.budgets import Budgets
from app.workflows.lanes.scheduling.fairness import Turns
from app.workflows.lanes.scheduling.lane import LATE_SECONDS, NO_LEASE, HeldLane, Rank
from app.workflows.lanes.scheduling.reads import Read, ReadLines
from app.workflows.lanes.scheduling.starts import Start, Starter
from app.workflows.lanes.scheduling.states import SERVING, TRANSITIONS, State
from app.workflows.lanes.scheduling.timers import Timers
from app.workflows.lanes.scheduling.values import D, Found, Job, Lease, S, Sent, Tier, WakeUp

KEEP_SECONDS = 5
"""How long a lane stays leased after a success, or after new traffic."""
REST_SECONDS = 5
_LANES_AT_ONCE = 100
_SLICE_SECONDS = 30
_CROWDED_SLICE_SECONDS = 3
_SLICES_ENDED_AT_ONCE = 8
"""Without a limit, lanes that were leased together would be leased and read again together, and delay the others."""


class Scheduler(Generic[S, D]):
    def __init__(self, max_lanes: int, budgets: Budgets) -> None:
        self._max_lanes = max_lanes
        self._lanes: dict[int, HeldLane[S, D]] = {}
        self._in_state: dict[State, OrderedDict[HeldLane[S, D], None]] = {state: OrderedDict() for state in State}
        self._timers, self._turns = Timers(), Turns()
        self._reads: ReadLines[S, D] = ReadLines()
        self._starter = Starter(budgets, self._timers, self._unblock)
        self._is_stopping = False
        self.released: list[int] = []
        """The lanes that have been released. The caller empties this list."""
        self.to_pass_on: list[int] = []
        """The lanes that were woken here but will not be served here. The caller empties this list."""

    def __len__(self) -> int:
        return len(self._lanes)

    def __contains__(self, lane_id: int) -> bool:
        return lane_id in self._lanes

    # What happened

    def wake(self, wake_up: WakeUp, now: float) -> None:
        """Every reason to look at a lane enters through this method."""
        lane = self._lanes.get(wake_up.lane_id)
        if lane is None:
            if not wake_up.has_changed:
                self._admit(wake_up, now)
            return
        for tier in Tier if wake_up.tier is None else (wake_up.tier,):
            lane.ahead.look_at(tier, (wake_up.since, 0), now + wake_up.due_in)
        if wake_up.is_new_traffic:
            lane.keep_until = now + KEEP_SECONDS
        lane.is_woken_again = True
        if wake_up.has_changed and (lane.state in SERVING or lane.state is State.LEASING):
            lane.drop_read_ahead()
            self._move(lane, State.STALE, now)
        self._review(lane, now)

    def _admit(self, wake_up: WakeUp, now: float) -> None:
        if self._is_stopping:
            self.to_pass_on.append(wake_up.lane_id)
            return
        lane: HeldLane[S, D] = HeldLane(wake_up.lane_id)
        self._lanes[lane.id] = lane
        lane.keep_until = now + KEEP_SECONDS if wake_up.is_new_traffic else 0
        self._in_state[State.WOKEN][lane] = None

    def finish_lease(self, lane: HeldLane[S, D], lease: Lease[S] | None, now: float) -> None:
        """`lease` is None if another worker holds the lane, or its subscription is off."""
        if lane.state is not State.LEASING:
            return  # The lane has been closed meanwhile, or must be leased again.
        if lease is None and lane.lease is NO_LEASE:
            self.finish_release(lane, now)
        elif lease is None:
            self.close(lane, now)
        else:
            lane.take_lease(lease, now)
            self._move(lane, State.WAITING, now)
            self._review(lane, now)

    def finish_renewal(self, lane: HeldLane[S, D], version_id: int | None, valid_until: float, now: float) -> None:
        """`version_id` is None if the lease is lost."""
        lane.lease = lane.lease._replace(valid_until=0 if version_id is None else valid_until)
        if version_id is None:
            self.close(lane, now)
        elif version_id != lane.lease.version_id:
            self.wake(WakeUp(lane.id, has_changed=True), now)
        self._review(lane, now)

    def finish_read(self, read: Read[S, D], found: Mapping[Tier, Found[D]], now: float) -> None:
        lane = read.lane
        lane.is_reading = False
        if lane.generation == read.generation:
            lane.add(found, now)
        else:
            for tier, (position, _) in read.plan.items():
                lane.ahead.look_at(tier, position)
        self._review(lane, now)

    def finish_send(self, start: Start[S, D], sent: Sent | None, now: float) -> None:
        """`sent` is None if no attempt was made."""
        lane = start.lane
        lane.sending -= 1
        if not start.written_at:
            start.written_at.append(now)
        if sent is not None:
            self._learn(lane, sent, now)
        lane.ahead.settle(start.jobs, sent, is_current=start.generation == lane.generation)
        if sent is not None and sent.timed_out_after is not None:
            self._starter.give_back_in_turn(start.claims, sent.timed_out_after, now)
        else:
            self._starter.give_back(start.claims, now)
        if lane.state is State.BLOCKED:
            self._move(lane, State.WAITING, now)  # With fewer sends in flight, it may need a different share.
        self._review(lane, now)

    def _learn(self, lane: HeldLane[S, D], sent: Sent, now: float) -> None:
        if sent.is_slow is not None:
            lane.health.note_speed(sent.is_slow)
        if sent.error is None:
            lane.keep_until = now + KEEP_SECONDS
        if sent.is_to_current_address and sent.error is None:
            lane.health.note_success()
        elif sent.is_to_current_address and sent.error is not None:
            lane.health.note_failure(sent.error, sent.hold_seconds, now)
            if now < lane.health.held_until:
                lane.drop_read_ahead()

    def finish_record(self, lane: HeldLane[S, D], jobs: list[Job[D]], now: float) -> None:
        """The caller must first wake the lane for any delivery that the record has made due."""
        for job in jobs:
            lane.ahead.forget(job)
        lane.note_progress()
        self._review(lane, now)

    def finish_release(self, lane: HeldLane[S, D], now: float) -> None:
        self._move(lane, State.RELEASED, now)
        if lane.is_woken_again and not lane.rest_seconds:
            self.wake(WakeUp(lane.id), now)

    def close(self, lane: HeldLane[S, D], now: float, rest_seconds: float = 0) -> None:
        """Starts no more of the lane's sends. The lane is released once those in flight are recorded."""
        lane.rest_seconds = max(lane.rest_seconds, rest_seconds)
        if State.CLOSING in TRANSITIONS[lane.state]:
            lane.drop_read_ahead()
            self._move(lane, State.CLOSING, now)
            self._review(lane, now)

    def stop(self, now: float) -> None:
        self._is_stopping = True
        for lane in list(self._lanes.values()):
            if lane.state is State.WOKEN:
                self.to_pass_on.append(lane.id)
                self._move(lane, State.RELEASED, now)
            else:
                self.close(lane, now)

    def end_time_slices(self, now: float, *, is_saturated: bool) -> None:
        """Closes lanes whose time is up, so that a less busy worker may take them. Call this about twice a second."""
        is_crowded = bool(self._in_state[State.WOKEN]) and not self._room()
        serving = [lane for lane in self._lanes.values() if lane.state in SERVING and not lane.is_splitting()]
        if is_crowded:
            for lane in serving:
                if now - lane.leased_at > _CROWDED_SLICE_SECONDS:
                    self.close(lane, now, REST_SECONDS if lane.state in (State.PACED, State.BLOCKED) else 0)
            # Failing lanes may have half of the places.
            for lane in [lane for lane in serving if lane.rank() is Rank.FAILING][self._max_lanes // 2 or 1 :]:
                self.close(lane, now, REST_SECONDS)
            return
        lowest = Rank.BUSY if is_saturated else Rank.BACKLOG
        ending = (lane for lane in serving if lane.rank() >= lowest and now - lane.leased_at > _SLICE_SECONDS)
        for lane in list(islice(ending, _SLICES_ENDED_AT_ONCE)):
            self.close(lane, now)

    # What to do next

    def next_starts(self, now: float, busy_seconds: float) -> list[Start[S, D]]:
        """Runs one round. `busy_seconds` is the worker's total busy time."""
        self._timers.call_due(now)
        starts: list[Start[S, D]] = []
        self._turns.run_round(now, busy_seconds, partial(self._take_turn, starts, now))
        return starts

    def next_round_at(self) -> float:
        return min(self._timers.next_at(), self._turns.next_round_at())

    def next_reads(self, now: float, *, in_bulk: bool) -> list[Read[S, D]]:
        return self._reads.take(now, len(self._lanes), in_bulk=in_bulk, is_brief=self._turns.has_live_traffic(now))

    def next_leases(self, now: float) -> list[HeldLane[S, D]]:
        woken, room = self._in_state[State.WOKEN], self._room()
        leaving = len(self._in_state[State.CLOSED]) + len(self._in_state[State.RELEASING])
        for lane in list(islice(self._in_state[State.IDLE], max(0, len(woken) - room - leaving))):
            self.close(lane, now)
        stale = list(islice(self._in_state[State.STALE], _LANES_AT_ONCE))
        return self._move_all(stale + list(islice(woken, min(room, _LANES_AT_ONCE))), State.LEASING, now)

    def next_releases(self, now: float) -> list[HeldLane[S, D]]:
        return self._move_all(list(islice(self._in_state[State.CLOSED], _LANES_AT_ONCE)), State.RELEASING, now)

    def has_stopped(self) -> bool:
        """Whether `stop` has been called and every lane is released. Any lane that is woken later is passed on."""
        return self._is_stopping and not self._lanes

    def leased_lanes(self) -> list[HeldLane[S, D]]:
        return [lane for lane in self._lanes.values() if lane.lease is not NO_LEASE]

    # The rules

    def _room(self) -> int:
        return max(0, self._max_lanes - len(self._lanes) + len(self._in_state[State.WOKEN]))

    def _move_all(self, lanes: list[HeldLane[S, D]], state: State, now: float) -> list[HeldLane[S, D]]:
        for lane in lanes:
            lane.is_woken_again = False
            self._move(lane, state, now)
        return lanes

    def _move(self, lane: HeldLane[S, D], state: State, now: float) -> None:
        """This is the only place where a lane's state changes."""
        old = lane.state
        assert state in TRANSITIONS[old], (old, state)
        del self._in_state[old][lane]
        lane.state = state
        if state is State.RELEASED:
            del self._lanes[lane.id]
            self.released.append(lane.id)
        else:
            self._in_state[state][lane] = None
        if state not in SERVING:
            self._reads.leave(lane)
        if old is State.BLOCKED:
            self._starter.leave_line(lane)
        elif old is State.READY:
            self._turns.leave(lane)
            self._starter.end_turn(lane, now)
        if state is State.READY:
            self._turns.join(lane)

    def _review(self, lane: HeldLane[S, D], now: float) -> None:
        """Moves the lane to the state that now fits it, and schedules its next read or timer."""
        if lane.state is State.CLOSING and not lane.ahead.known and not lane.is_reading:
            self._move(lane, State.CLOSED, now)
        if lane.state not in SERVING:
            return
        state, changes_at = lane.outlook(now)
        if state is not lane.state and not (state is State.READY and lane.state is State.BLOCKED):
            self._move(lane, state, now)
        if state is State.IDLE and changes_at <= now:
            self.close(lane, now)
            return
        if (read_at := lane.next_read_at()) <= now:
            self._reads.join(lane)
        else:
            changes_at = min(changes_at, read_at)
        if changes_at < lane.timer_at:
            lane.timer_at = changes_at
            self._timers.call_at(changes_at, partial(self._time_is_up, lane, changes_at))

    def _time_is_up(self, lane: HeldLane[S, D], timer_at: float, now: float) -> None:
        if lane.timer_at == timer_at:
            lane.timer_at = math.inf
            self._review(lane, now)

    def _unblock(self, lane: HeldLane[S, D], now: float) -> bool:
        self._move(lane, State.WAITING, now)
        self._review(lane, now)
        return lane.state is State.READY

    def _take_turn(self, starts: list[Start[S, D]], now: float, lane: HeldLane[S, D]) -> bool:
        has_lease = now < lane.lease.valid_until
        start = self._starter.try_to_start(lane, now) if has_lease else None
        self._move(lane, State.BLOCKED if has_lease and start is None else State.WAITING, now)
        if start is None:
            return False
        starts.append(start)
        if lane.rank() is Rank.LIGHT and now - start.jobs[0].due_at < LATE_SECONDS:
            self._turns.note_live_traffic(now)
        self._review(lane, now)
        return True
