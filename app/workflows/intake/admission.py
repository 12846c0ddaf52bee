"""Turning a batch of incoming events into events and deliveries. The caller commits."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from app.domain.alerts.writes import raise_rejected
from app.domain.deliveries.ordering import assign_positions
from app.domain.events.incoming import Incoming, Rejection, check_against, parse
from app.domain.events.models import Reason, Source
from app.domain.events.record_fields import fill_from_record
from app.foundation.database import as_rows, db
from app.foundation.ids import Kind
from app.foundation.prepared import run_prepared
from app.foundation.settings import get_settings
from app.wire.protocols.envelope import Format
from app.workflows.intake import queries
from app.workflows.intake.context import Context

_BYTES_PER_STATEMENT = 4 * 1_048_576


class Accepted(NamedTuple):
    event_id: int
    is_repeat: bool = False


Outcome = Accepted | Rejection


@dataclass
class Admission:
    outcomes: list[Outcome] = field(default_factory=list)
    lanes: set[int] = field(default_factory=set)
    """The subscriptions to wake after the commit."""


def admit(items: Sequence[Incoming], *, despite_conflict: bool = False) -> Admission:
    """One outcome for each item. With `despite_conflict`, a known id with other bytes is a new event."""
    admission = Admission()
    for part in _parts(items):
        admission.outcomes += _admit_part(part, admission.lanes, despite_conflict)
    return admission


def _parts(items: Sequence[Incoming]) -> Iterator[Sequence[Incoming]]:
    start = size = 0
    for position, item in enumerate(items, 1):
        size += len(item.data)
        if size >= _BYTES_PER_STATEMENT or position == len(items):
            yield items[start:position]
            start, size = position, 0


def _read(item: Incoming, max_bytes: int) -> Format | Rejection:
    try:
        format, value = parse(item, max_bytes)
    except Rejection as rejection:
        return rejection.with_traceback(None)
    if item.source == Source.KAFKA:
        fill_from_record(item, value)
    return format


def _check(item: Incoming, format: Format, context: Context) -> None:
    if item.target_subscription_id is not None:
        return  # A callback's method is no event type, and a test event is the type's own example.
    rules = context.rules_for(item)
    item.type = rules.code
    if item.source == Source.KAFKA and item.franchise_id is None:
        raise Rejection(Reason.NO_FRANCHISE, "It holds no franchise id where EVENT_FRANCHISE_PATH looks.")
    if item.source != Source.ALERT:
        check_against(rules, item.data, format)


def _admit_part(items: Sequence[Incoming], lanes: set[int], despite_conflict: bool) -> list[Outcome]:
    max_bytes = get_settings().webhook_max_event_bytes
    formats = [_read(item, max_bytes) for item in items]
    context = Context(items)
    outcomes: dict[int, Outcome] = {}
    events: dict[int, dict[str, Any]] = {}
    deliveries: list[dict[str, Any]] = []
    for position, (item, format) in enumerate(zip(items, formats, strict=True)):
        item.id = item.id or context.ids[position]
        item.occurred_at = item.occurred_at or context.now
        try:
            if isinstance(format, Rejection):
                raise format
            _check(item, format, context)
        except Rejection as rejection:
            outcomes[position] = rejection.with_traceback(None)
            continue
        scope = item.repeat_scope(item.data if despite_conflict else b"")
        events[position] = item.as_row() | {"format": format, "repeat_scope": scope}
        deliveries += _deliveries_of(item, format, context)

    if events:
        if ordered := [delivery for delivery in deliveries if "order_key" in delivery]:
            assign_positions(ordered)
        rows = sorted(events.values(), key=lambda row: (row["source_event_id"] or "", row["repeat_scope"]))
        parameters = {"now": context.now, "events": as_rows(rows), "deliveries": as_rows(deliveries)}
        stored_ids, woken = run_prepared(db.session.connection(), queries.INSERT, parameters).one()
        lanes.update(woken)
        stored = set(stored_ids)
        outcomes |= {position: Accepted(row["id"]) for position, row in events.items() if row["id"] in stored}
        outcomes |= _judge_repeats({position: row for position, row in events.items() if position not in outcomes})
    # Should the cleanup have just removed the first of a repeat, the repeat is a new event after all.
    return [
        outcomes.get(position) or _admit_part([item], lanes, despite_conflict)[0] for position, item in enumerate(items)
    ]


def _deliveries_of(item: Incoming, format: Format, context: Context) -> Iterator[dict[str, Any]]:
    for subscriber in context.subscribers_of(item, format):
        delivery = {
            "event_id": item.id,
            "subscription_id": subscriber.id,
            "version_id": subscriber.version_id,
            "event_type": item.type,
        }
        if subscriber.ordered and item.ordering_key is not None:
            yield delivery | {
                "order_key": item.ordering_key,
                "order_stream": item.stream(),
                "order_at": item.occurred_at,
            }
        else:
            yield delivery


def _judge_repeats(rows: dict[int, dict[str, Any]]) -> dict[int, Outcome]:
    if not rows:
        return {}
    repeats = [
        {"position": position, "source_event_id": row["source_event_id"], "repeat_scope": row["repeat_scope"]}
        for position, row in rows.items()
    ]
    outcomes: dict[int, Outcome] = {}
    for position, first_id, digest in db.session.execute(queries.FIRSTS, {"repeats": as_rows(repeats)}):
        if bytes(digest) == hashlib.sha256(rows[position]["data"]).digest():
            outcomes[position] = Accepted(first_id, is_repeat=True)
        else:
            detail = f"The event {Kind.EVENT.show(first_id)} has the same source_event_id, with other content."
            outcomes[position] = Rejection(Reason.ID_CONFLICT, detail)
    return outcomes


def keep_rejected(items: Sequence[Incoming], outcomes: Sequence[Outcome]) -> list[tuple[Incoming, Rejection]]:
    """Store the rejected items whole, and raise their alerts. A Kafka record read twice is kept once."""
    pairs = [(item, outcome) for item, outcome in zip(items, outcomes, strict=True) if isinstance(outcome, Rejection)]
    rejections = {item.id: rejection for item, rejection in pairs}
    kept: set[int] = set()
    for part in _parts([item for item, _ in pairs]):
        rows = [
            item.as_row() | {"reason": rejections[item.id].reason, "detail": rejections[item.id].detail}
            for item in part
        ]
        kept.update(db.session.scalars(queries.KEEP_REJECTED, {"rows": as_rows(rows)}))
    pairs = [(item, rejection) for item, rejection in pairs if item.id in kept]
    details = {}
    for item, rejection in pairs:
        rejection.rejected_event_id = item.id
        details[rejection.reason] = f"{item.type}: {rejection.detail}"
    for reason, count in sorted(Counter(rejection.reason for _, rejection in pairs).items()):
        raise_rejected(reason, details[reason], count)
    return pairs
