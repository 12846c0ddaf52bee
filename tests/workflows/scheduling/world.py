"""A world for the scheduler to run in: a queue, receivers and a clock, all made up and all seeded.

Each step takes a random time, so reads, records, commits and wake-ups overtake one another as they do in a worker.
The world checks every start against the lane's limits and the worker's budgets.
"""

import heapq
import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from itertools import count, takewhile

from app.workflows.lanes.scheduling.budgets import UNCOUNTED_BYTES, Budgets
from app.workflows.lanes.scheduling.scheduler import Scheduler
from app.workflows.lanes.scheduling.values import Found, Grouping, Job, Lease, Limits, Sent, Tier, WakeUp

_SECONDS_OF_A_SEND = 0.0002
"""Of the worker's own time."""


@dataclass
class Subscriber:
    limits: Limits = field(default_factory=lambda: Limits(concurrency=16))
    seconds: float = 0.01
    """To answer. From 2.5 on it is slow, and from 5 on it times out."""
    failures: float = 0
    """The part of its sends that fail."""
    retry_after: float = 0
    origin: object = None
    size: int = 1000
    uses_tls: bool = False
    retry_seconds: float = 1
    version: int = 1
    grouping: Grouping | None = None
    refused_ids: set = field(default_factory=set)
    """A batch that holds one of these deliveries is refused. Sent alone, each fails once."""


@dataclass
class Row:
    id: int
    lane_id: int
    created_at: float
    due_at: float
    key: str | None
    tier: Tier
    is_parked: bool = False

    @property
    def position(self):
        return _as_time(self.due_at), self.id


@lru_cache(maxsize=4096)
def _as_time(seconds):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


class World:
    """There is no sweep, so a wake-up that the scheduler loses is a delivery that is never made."""

    def __init__(self, seed, *, lanes=2000, sockets=2000, size=32 * 2**20):
        self.dice, self.now = random.Random(seed), 1.0
        self.scheduler = Scheduler(lanes, Budgets(sockets, size))
        self.subscribers, self.queue = {}, defaultdict(dict)
        self.starts = defaultdict(list)
        """By lane: the time and the row of each."""
        self.sends = defaultdict(list)
        """By lane: the time and the ids of each."""
        self.delivered, self.peaks = Counter(), Counter()
        self._in_flight, self._busy_keys, self._leased = Counter(), set(), set()
        self._held_until, self._sent_at, self._streaks = Counter(), defaultdict(list), {}
        self._events, self._ids, self._under_way, self._busy_seconds = [], count(1), set(), 0.0
        self._slices_at = self._free_at = 0.0

    def after(self, seconds, action):
        heapq.heappush(self._events, (self.now + seconds, next(self._ids), action))

    def _soon(self, action):
        self.after(self.dice.expovariate(1 / 0.002), action)

    def wake(self, wake_up):
        self.scheduler.wake(wake_up, self.now)

    # What others do

    def publish(self, lane_id, number=1, key=None, tier=Tier.LIVE):
        """The rows are due from now, and can be seen only from their commit, which may come after a later one's."""
        rows = [Row(next(self._ids), lane_id, self.now, self.now, key, tier) for _ in range(number)]

        def commit():
            self.queue[lane_id] |= {row.id: row for row in rows}
            self._soon(partial(self.wake, WakeUp(lane_id, tier, rows[0].position[0], is_new_traffic=True)))

        commit() if key else self._soon(commit)

    def change(self, lane_id):
        self.subscribers[lane_id].version += 1
        self._soon(partial(self.wake, WakeUp(lane_id, has_changed=True)))

    # The worker's loop

    def run(self, seconds):
        """Until nothing is left to happen, or for that long."""
        end = self.now + seconds
        while (next_at := self._next_at()) <= end:
            self.now = max(self.now, next_at, self._free_at)
            while self._events and self._events[0][0] <= self.now:
                heapq.heappop(self._events)[2]()
            self._round()
        self.now = end if next_at < math.inf else self.now

    def _next_at(self):
        slices_at = self._slices_at if len(self.scheduler) else math.inf
        return min(self._events[0][0] if self._events else math.inf, self.scheduler.next_round_at(), slices_at)

    def _round(self):
        scheduler, now = self.scheduler, self.now
        if now >= self._slices_at:
            self._slices_at = now + 0.5
            scheduler.end_time_slices(now, is_saturated=False)
        starts = scheduler.next_starts(now, self._busy_seconds)
        for start in starts:
            self._send(start)
        self._busy_seconds += len(starts) * _SECONDS_OF_A_SEND
        self._free_at = now + len(starts) * _SECONDS_OF_A_SEND + 1e-6
        for in_bulk in (False, True):
            if in_bulk not in self._under_way and (reads := scheduler.next_reads(now, in_bulk=in_bulk)):
                self._ask(in_bulk, partial(self._read, reads))
        if "leases" not in self._under_way:
            taken, released = scheduler.next_leases(now), scheduler.next_releases(now)
            if taken or released:
                self._ask("leases", partial(self._exchange, taken, released))
        scheduler.released.clear()

    def _ask(self, name, statement):
        """The statement runs after a while, and what it gives back is handled after another."""

        def hear(answers):
            self._under_way.remove(name)
            for answer in answers:
                answer(self.now)

        self._under_way.add(name)
        self._soon(lambda: self._soon(partial(hear, statement())))

    # The database

    def _exchange(self, taken, released):
        answers = []
        for lane in taken:
            subscriber, (streak, is_slow) = self.subscribers[lane.id], self._streaks.get(lane.id, (0, False))
            held_until, sent_at = self._held_until[lane.id], self._sent_at[lane.id]
            lease = Lease(
                1, subscriber.version, math.inf, subscriber.limits, subscriber, streak, is_slow, held_until, sent_at
            )
            answers.append(partial(self.scheduler.finish_lease, lane, lease))
            self._leased.add(lane.id)
        self.peaks["lanes"] = max(self.peaks["lanes"], len(self._leased))
        for lane in released:
            self._leased.discard(lane.id)
            self._sent_at[lane.id] = lane.pacer.sent_at(self.now) if lane.pacer else self._sent_at[lane.id]
            if due := [row.due_at for row in self.queue[lane.id].values() if not row.is_parked]:
                countdown = max(min(due) - self.now, self._held_until[lane.id] - self.now, lane.rest_seconds, 0.005)
                self.after(countdown, partial(self.wake, WakeUp(lane.id)))
            answers.append(partial(self.scheduler.finish_release, lane))
        return answers

    def _queue_of(self, lane_id, key):
        return sorted((row for row in self.queue[lane_id].values() if row.key == key), key=lambda row: row.id)

    def _head(self, lane_id, key):
        return next(iter(self._queue_of(lane_id, key)), None)

    def _followers(self, head, read):
        behind = (
            self._queue_of(head.lane_id, head.key)[1 : self.dice.randint(1, 8) * read.lane.lease.limits.group_size]
            if head.key
            else []
        )
        return takewhile(
            lambda row: row.tier == head.tier and row.due_at <= self.now and row.id not in read.known, behind
        )

    def _as_job(self, row):
        subscriber = self.subscribers[row.lane_id]
        about = row.key, subscriber.origin or row.lane_id, subscriber.uses_tls, subscriber.size, row
        job = Job(row.id, row.tier, row.position, row.due_at, *about, grouping=subscriber.grouping)
        if subscriber.grouping:
            job.send_by = row.due_at + subscriber.grouping.max_wait
        return job

    def _read(self, reads):
        return [
            partial(self.scheduler.finish_read, read, {tier: self._find(read, tier) for tier in read.plan})
            for read in reads
        ]

    def _find(self, read, tier):
        after, most = read.plan[tier]
        rows = [row for row in self.queue[read.lane.id].values() if row.tier == tier and not row.is_parked]
        due = heapq.nsmallest(
            most, (row for row in rows if row.due_at <= self.now and row.position > after), key=lambda r: r.position
        )
        found = Found(next_due_at=min((row.due_at for row in rows if row.due_at > self.now), default=math.inf))
        for row in due:
            if row.key and row is not self._head(row.lane_id, row.key):
                row.is_parked = found.has_more = found.has_parked = True
            elif row.id not in read.known:
                found.jobs.append(self._as_job(row))
                found.jobs[-1].followers = [self._as_job(follower) for follower in self._followers(row, read)]
            found.reached = found.reached if found.has_more else row.position
        found.has_more |= len(due) == most
        return found

    def _record(self, lane, job, has_failed):
        row = job.delivery
        self._held_until[lane.id] = lane.health.held_until
        self._streaks[lane.id] = lane.health.streak, lane.health.is_slow
        following = row
        if has_failed:
            row.due_at = self.now + self.subscribers[lane.id].retry_seconds
        else:
            del self.queue[lane.id][row.id]
            following = self._head(lane.id, row.key) if row.key else None
            following = following if following and following.is_parked else None
        if following:
            following.is_parked = False

        def hear():
            if following:
                self.wake(WakeUp(lane.id, following.tier, following.position[0], following.due_at - self.now))
            self.scheduler.finish_record(lane, [job], self.now)

        self._soon(hear)

    # The receivers

    def _count(self, start, is_slow, sign):
        size = sum(job.size for job in start.jobs)
        size = size if size > UNCOUNTED_BYTES else 0
        amounts = {"sockets": 1, "slow sockets": is_slow, "bytes": size, ("origin", start.jobs[0].origin): 1}
        for name, amount in {**amounts, ("lane", start.lane.id): 1}.items():
            self._in_flight[name] += sign * amount
            self.peaks[name] = max(self.peaks[name], self._in_flight[name])

    def _send(self, start):
        lane, subscriber = start.lane, self.subscribers[start.lane.id]
        rows, grouping = [job.delivery for job in start.jobs], subscriber.grouping
        assert start.may_go_out(self.now)
        assert lane.id in self._leased
        assert self.now >= lane.health.held_until, "sent during a hold"
        assert self._in_flight["lane", lane.id] < subscriber.limits.concurrency
        assert len(rows) == 1 or (len(rows) <= grouping.max_jobs and len(rows) * subscriber.size <= grouping.max_bytes)
        for row in rows:
            assert row.id in self.queue[lane.id], "sent after it was delivered"
            assert row.due_at <= self.now, "sent before it was due"
            self.starts[lane.id].append((self.now, row))
        for key in {row.key for row in rows} - {None}:
            of_key = [row for row in rows if row.key == key]
            undelivered = [row for row in self._queue_of(lane.id, key) if not self.delivered[row.id]]
            assert of_key == undelivered[: len(of_key)], "sent out of order"
            assert len(of_key) == 1 or grouping.is_batch, "two of one key that can fail separately"
            assert (lane.id, key) not in self._busy_keys, "two of one key at once"
            self._busy_keys.add((lane.id, key))
        self.sends[lane.id].append((self.now, [row.id for row in rows]))
        start.written_at.append(self.now)
        self._count(start, lane.health.is_slow, 1)
        seconds = min(5, subscriber.seconds * self.dice.uniform(1, 1.2))
        self.after(seconds, partial(self._answer, start, lane.health.is_slow, seconds))

    def _answer(self, start, was_slow, seconds):
        subscriber, ids = self.subscribers[start.lane.id], {job.id for job in start.jobs}
        self._count(start, was_slow, -1)
        self._busy_keys -= {(start.lane.id, job.key) for job in start.jobs}
        is_batch = subscriber.grouping and subscriber.grouping.is_batch
        if is_batch and len(ids) > 1 and ids & subscriber.refused_ids:
            self.scheduler.finish_send(start, Sent(to_split=ids), self.now)
            return
        failed = ids & subscriber.refused_ids
        subscriber.refused_ids -= failed
        for together in [ids] if is_batch else [{each} for each in sorted(ids)]:
            if seconds >= 5 or self.dice.random() < subscriber.failures:
                failed |= together
        self.delivered.update(ids - failed)
        error, timed_out_after = "failed" if failed == ids else None, seconds if seconds >= 5 else None
        sent = Sent(seconds >= 2.5, True, error, subscriber.retry_after, timed_out_after, failed)
        self.scheduler.finish_send(start, sent, self.now)
        self._soon(lambda: [self._record(start.lane, job, job.id in failed) for job in start.jobs])

    # What a test looks at

    def waiting(self):
        return sum(map(len, self.queue.values()))

    def waits(self, lane_id):
        return [at - row.created_at for at, row in self.starts[lane_id]]
