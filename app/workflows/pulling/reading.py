"""Reading a pulled lane, and choosing the deliveries that may be offered. Nothing here holds a lock."""

import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, takewhile
from typing import Protocol, cast

from app.foundation.statements import as_array, as_rows, run_alone
from app.workflows.lanes.reading import BYTES_READ_AHEAD, read_events, read_whole_events
from app.workflows.lanes.rows import DeliveryRow, DueRow, EventRow, LeaseRow
from app.workflows.lanes.scheduling.values import Tier
from app.workflows.pulling.statements import SQL

_PARKED_AT_ONCE = 2000
_PARKING_SECONDS = 0.1
"""A pull parks deliveries for this long. Reading past the rest costs far less, but each later pull must do it again."""


class Survey(LeaseRow, Protocol):
    """A row of `survey_lane`. Of a lease's columns, it has those that open the subscription."""

    is_open: bool
    has_due: bool | None
    has_expired: bool | None
    due_in: float | None


class _BehindRow(DeliveryRow, Protocol):
    """A row of `read_behind`."""

    is_held: bool


def survey_lane(lane_id: int) -> Survey:
    survey: Survey = run_alone(SQL["survey_lane"], lane=lane_id)[0]
    return survey


def choose_deliveries(lane_id: int, max_rows: int, *, is_ordered: bool) -> list[DeliveryRow]:
    """Return up to `max_rows` deliveries. Those of one ordered key are in order, and begin with the key's first."""
    heads = _read_in_turn(lane_id, max_rows)
    behind = _read_behind(heads, max_rows - len(heads)) if is_ordered else []
    return [*heads, *behind]


def _read_in_turn(lane_id: int, max_rows: int) -> list[DueRow]:
    read = partial(run_alone, SQL["read_unheld"], lane=lane_id, max_rows=max_rows, max_bytes=BYTES_READ_AHEAD)
    deadline = time.monotonic() + _PARKING_SECONDS
    while True:
        rows: list[DueRow] = read(only_in_turn=False)
        in_turn = [row for row in rows if row.is_in_turn]
        if len(rows) < max_rows or len(in_turn) == len(rows):
            return in_turn
        _park_from(next(row for row in rows if not row.is_in_turn))
        if time.monotonic() > deadline:
            return in_turn or read(only_in_turn=True)


def _park_from(row: DueRow) -> None:
    wanted = as_rows([{"lane": row.lane, "tier": row.tier, "after_at": row.due_at, "after_id": row.id - 1}])
    run_alone(SQL["park_without_waiting_for_disk"], lanes=as_array([row.lane]), wanted=wanted, max_rows=_PARKED_AT_ONCE)


def _read_behind(heads: Sequence[DueRow], max_rows: int) -> list[DeliveryRow]:
    """A retry by hand goes out of turn, so nothing follows it, and it follows nothing."""
    wanted = [
        {"lane": head.lane, "tier": head.tier, "order_key": head.order_key}
        for head in heads
        if head.order_key is not None and head.tier != Tier.REQUESTED
    ]
    if not wanted or not max_rows:
        return []
    queues = defaultdict(list)
    for row in run_alone(SQL["read_behind"], wanted=as_rows(wanted), max_rows=max_rows, max_bytes=BYTES_READ_AHEAD):
        queues[row.order_key].append(row)
    chosen = {head.id for head in heads}

    def can_follow(row: _BehindRow) -> bool:
        return row.late_by >= 0 and row.retry_requested_at is None and not row.is_held and row.id not in chosen

    return [row for queue in queues.values() for row in takewhile(can_follow, queue)]


def read_contents(rows: Sequence[DeliveryRow], max_bytes: int) -> list[tuple[DeliveryRow, EventRow | None]]:
    """Return the first deliveries with their whole events, as many as fit in `max_bytes` and at least one."""
    events = {row.event_id: cast("EventRow", row) for row in rows if row.has_event}
    events |= read_events([row for row in rows if not row.has_event], BYTES_READ_AHEAD)
    sizes = accumulate(events[row.event_id].size if row.event_id in events else 0 for row in rows)
    rows = rows[: max(1, sum(size <= max_bytes for size in sizes))]
    events = {event_id: event for event_id, event in events.items() if event.content is not None}
    events |= read_whole_events([row for row in rows if row.event_id not in events])
    return [(row, events.get(row.event_id)) for row in rows]
