"""Reading what is due on many lanes at a time, and the events that it needs."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import chain, takewhile
from operator import attrgetter
from typing import cast

from app.domain.deliveries.models import State
from app.domain.subscriptions.decryption import Unreadable
from app.foundation.statements import as_array, as_rows, run_alone
from app.workflows.lanes.operations import Operation, Operations
from app.workflows.lanes.rows import DeliveryRow, DueRow, EventRow, FollowerRow
from app.workflows.lanes.scheduling.values import Found, Job, Tier, WakeUp
from app.workflows.lanes.statements import SQL
from app.workflows.lanes.subscriptions import OpenDestination, OpenSubscription
from app.workflows.lanes.work import DeliveryJob, DueDelivery, WorkerLane, WorkerRead, WorkerScheduler

BYTES_READ_AHEAD = 4096
"""Content whose stored size is larger than this is read only when its send starts."""
_ANY_SIZE = 2**31 - 1
_PARKED_AT_ONCE = 2000
_MAX_FOLLOWERS = 100
"""This also limits how many deliveries of one ordering key a crash can repeat."""
_UNFINISHED = (State.PENDING, State.RETRYING)


def read_whole_events(rows: Collection[DeliveryRow]) -> dict[int, EventRow]:
    """Reads the events with all of their content, by id. One is missing only if it no longer exists."""
    events = read_events(rows, _ANY_SIZE)
    missing = [row for row in rows if row.event_id not in events]
    return events | read_events(missing, _ANY_SIZE, "read_events_after_cleanup")


def read_events(rows: Collection[DeliveryRow], max_bytes: int, statement: str = "read_events") -> dict[int, EventRow]:
    """Reads the events of these deliveries, and returns them by id."""
    times = {row.event_id: row.accepted_at for row in rows}
    if not times:
        return {}
    wanted = as_rows([{"id": event_id, "accepted_at": at} for event_id, at in times.items()])
    period = {"earliest": min(times.values()), "latest": max(times.values())}
    return {event.id: event for event in run_alone(SQL[statement], wanted=wanted, max_bytes=max_bytes, **period)}


def destination_of(row: DeliveryRow, event: EventRow | None, subscription: OpenSubscription) -> OpenDestination:
    """A retarget applies at once, also to the deliveries whose rows it has not reached yet."""
    version_id = row.version_id
    if version_id < subscription.retargeted_version_id and row.state in _UNFINISHED:
        version_id = subscription.retargeted_version_id
    if event and event.notify_url:
        return subscription.callback_destination(version_id, event.notify_url, is_exempt=not event.is_integrators)
    return subscription.destination(version_id)


def _as_job(lane: WorkerLane, tier: Tier, row: DeliveryRow, events: dict[int, EventRow], now: float) -> DeliveryJob:
    event = cast("EventRow", row) if row.has_event else events.get(row.event_id)
    destination = destination_of(row, event, lane.lease.subscription)
    job = Job(
        id=row.id,
        tier=tier,
        position=(row.due_at, row.id),
        due_at=now - row.late_by,
        key=row.order_key if lane.lease.limits.is_ordered else None,
        origin=destination.origin,
        uses_tls=destination.uses_tls,
        size=event.size if event else 0,
        delivery=DueDelivery(row, event, destination, lane.lease.epoch),
    )
    if grouping := destination.grouping:
        job.grouping = grouping
        # Somebody watches a test event or a retry by hand, and any other retry has waited already.
        if row.state == State.PENDING and tier is not Tier.REQUESTED and not (event and event.is_test):
            job.send_by = job.due_at + grouping.max_wait
    return job


def _wanted(read: WorkerRead, tier: Tier) -> dict[str, object]:
    (after_at, after_id), max_rows = read.plan[tier]
    about = {"lane": read.lane.id, "tier": tier, "is_ordered": read.lane.lease.limits.is_ordered}
    return about | {"after_at": after_at, "after_id": after_id, "max_rows": max_rows}


def _read_followers(rows: Sequence[DueRow], reads: dict[int, WorkerRead]) -> dict[int, list[FollowerRow]]:
    """Reads the deliveries that can be sent straight after each row that is first for its key, by that row's id."""
    heads = [
        row
        for row in rows
        if row.is_one_of_several and row.is_in_turn and row.late_by >= 0 and row.id not in reads[row.lane].known
    ]
    sharing = Counter(head.lane for head in heads)
    limits = {lane_id: max(_MAX_FOLLOWERS, reads[lane_id].lane.lease.limits.group_size) for lane_id in sharing}
    wanted = [
        {"lane": head.lane, "tier": head.tier, "order_key": head.order_key, "max_rows": min(share, limits[head.lane])}
        for head in heads
        if (share := reads[head.lane].plan[Tier(head.tier)][1] // sharing[head.lane]) > 1
    ]
    if not wanted:
        return {}
    queues = defaultdict(list)
    for row in run_alone(SQL["read_followers"], wanted=as_rows(wanted), max_bytes=BYTES_READ_AHEAD):
        queues[row.lane, row.order_key].append(row)

    def can_follow(row: FollowerRow) -> bool:
        read = reads[row.lane]
        is_of_the_tier = row.retry_requested_at is None and row.is_replay == (row.tier == Tier.REPLAYED)
        is_new = row.id not in read.known
        return is_of_the_tier and is_new and row.late_by >= 0 and row.version_id <= read.lane.lease.version_id

    return {first.id: list(takewhile(can_follow, rest)) for first, *rest in queues.values()}


class Reader:
    def __init__(
        self, scheduler: WorkerScheduler, operations: Operations, set_aside: Callable[[WorkerLane, Exception], None]
    ) -> None:
        self._scheduler, self._operations, self._set_aside = scheduler, operations, set_aside
        self._found: dict[WorkerLane, dict[Tier, Found[DueDelivery]]] = {}
        self._reading: Operation[WorkerRead] = Operation(
            lane_id_of=attrgetter("lane.id"),
            act=lambda reads: self._found.update(self._find(reads)),
            set_aside=lambda read, error: set_aside(read.lane, error),
            finish=self._finish,
        )

    def read(self, reads: Sequence[WorkerRead]) -> None:
        self._operations.run(self._reading, reads)

    def _finish(self, reads: Sequence[WorkerRead]) -> None:
        now = time.monotonic()
        for read in reads:
            self._scheduler.finish_read(read, self._found.pop(read.lane, {}), now)

    def _find(self, reads: Sequence[WorkerRead]) -> dict[WorkerLane, dict[Tier, Found[DueDelivery]]]:
        by_lane = {read.lane.id: read for read in reads}
        wanted = as_rows([_wanted(read, tier) for read in reads for tier in read.plan])
        rows: list[DueRow] = run_alone(SQL["read_due"], wanted=wanted, max_bytes=BYTES_READ_AHEAD)
        now = time.monotonic()
        followers = _read_followers(rows, by_lane)
        lacking = [row for row in chain(rows, *followers.values()) if not row.has_event and row.late_by >= 0]
        events = read_events(lacking, BYTES_READ_AHEAD)
        self._park({(row.lane, row.tier) for row in rows if row.late_by >= 0 and not row.is_in_turn}, by_lane)
        grouped = defaultdict(list)
        for row in rows:
            grouped[row.lane, row.tier].append(row)
        found = {}
        for read in reads:
            try:
                found[read.lane] = {
                    tier: self._sort_out(read, tier, grouped[read.lane.id, tier], events, followers, now)
                    for tier in read.plan
                }
            except Unreadable as error:
                self._set_aside(read.lane, error)
        return found

    def _sort_out(
        self,
        read: WorkerRead,
        tier: Tier,
        rows: Sequence[DueRow],
        events: dict[int, EventRow],
        followers: dict[int, list[FollowerRow]],
        now: float,
    ) -> Found[DueDelivery]:
        found: Found[DueDelivery] = Found()
        lane, due = read.lane, 0
        for row in rows:
            if row.late_by < 0:
                found.next_due_at = now - row.late_by
                continue
            due += 1
            if row.version_id > lane.lease.version_id:  # The notification of that change has not arrived yet.
                self._scheduler.wake(WakeUp(lane.id, has_changed=True), now)
                break
            if not row.is_in_turn:
                # The cursor stops here, since this delivery's turn may have come.
                found.has_more = found.has_parked = True
            elif row.id not in read.known:
                job = _as_job(lane, tier, row, events, now)
                if row.id in followers:
                    job.followers = [_as_job(lane, tier, follower, events, now) for follower in followers[row.id]]
                found.jobs.append(job)
            if not found.has_more:
                found.reached = row.due_at, row.id
        found.has_more |= due == read.plan[tier][1]
        return found

    def _park(self, tiers: set[tuple[int, int]], reads: dict[int, WorkerRead]) -> None:
        if tiers:
            run_alone(
                SQL["park_without_waiting_for_disk"],
                lanes=as_array(lane_id for lane_id, _ in tiers),
                wanted=as_rows([_wanted(reads[lane_id], Tier(tier)) for lane_id, tier in tiers]),
                max_rows=max(20, _PARKED_AT_ONCE // len(tiers)),
            )
