"""Parsing, checking and matching incoming events. No transaction is open meanwhile."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from app.domain.events.digests import Digest
from app.domain.events.incoming import Incoming, Rejection, TypeRules, check_against, parse
from app.domain.events.models import Reason, Source
from app.domain.subscriptions.failed_filters import FailedFilter, find_failed_filters
from app.domain.subscriptions.matching import Filtered, Filters, find_content_miss, is_too_old
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.phrases import Phrase
from app.foundation.runtime import let_others_run
from app.foundation.settings import get_settings
from app.foundation.statements import Runner, run_alone
from app.foundation.tracing import start_span
from app.wire.protocols.envelope import Envelope, Format
from app.wire.records import Record
from app.workflows.intake.catalog import Catalog, Subscriber, catalog_for
from app.workflows.intake.statements import SQL

if TYPE_CHECKING:
    from opentelemetry.trace import Span

log = logging.getLogger(__name__)

MAX_BATCH_BYTES = 4 * 1_048_576
MAX_PREPARING_SECONDS = 0.25
_YIELD_SECONDS = 0.005


@dataclass(slots=True)
class Candidate:
    """An event on its way in, and what preparing it has found."""

    item: Incoming
    despite_conflict: bool = False
    """If set, an event that has a known id but other content counts as a new event."""
    format: Format | None = None
    """This is set when the event is parsed, which happens only once."""
    rejection: Rejection | None = None
    subscribers: Sequence[Subscriber] = ()
    failed_filters: Sequence[FailedFilter] = ()
    record: Record | None = None
    """The Kafka record, which is stored if the event is rejected. The next four fields come from reading it."""
    id_scope: str | None = None
    """Two events with one id are repeats only if they also have the same scope."""
    is_id_of_content: bool = False
    """If set, an event with the same id is a repeat, whatever its bytes are."""
    note: str | None = None
    rejection_if_registered: Rejection | None = None
    """This rejection applies only if the type is registered. An unregistered type is the more useful reason."""
    span: "Span | None" = None
    passed_rules: TypeRules | None = None
    """The rules that the event has passed. These and `filter_results` make a second preparation quick."""
    filter_results: dict[str, Filtered] = field(default_factory=dict)
    committed_id: int | None = None
    """Set if the event was committed before the rest of its batch had to be prepared again."""

    def digest(self) -> Digest | None:
        salt = self.item.data if self.despite_conflict else b""
        return self.item.digest(salt if self.id_scope is None else self.id_scope.encode() + b"\0" + salt)


@dataclass(slots=True)
class Batch:
    catalog_version: int | None
    """The version of the catalog that the events were matched against. Every write confirms it."""
    candidates: list[Candidate] = field(default_factory=list)
    rows: int = 0
    """The number of events plus the number of deliveries."""
    may_nudge: bool = False
    """If set, the statement that stores the batch also nudges the lanes' holders. It must then run on its own."""

    def ids(self) -> list[int]:
        """Return the row ids of a batch that was read from the outbox or from the rejected events."""
        return [candidate.item.id or 0 for candidate in self.candidates]


def draw_ids(run: Runner, items: Sequence[Incoming]) -> None:
    if lacking := [item for item in items if item.id is None]:
        for item, row in zip(lacking, run(SQL["draw_ids"], count=len(lacking)), strict=True):
            item.id = row.id


def as_rejection(error: Exception) -> Rejection:
    if isinstance(error, Rejection):
        return error.with_traceback(None)
    log.exception("Could not prepare an event")
    return Rejection(Reason.UNSTORABLE, Phrase("intake_crashed", cause=type(error).__name__))


def _parse(candidate: Candidate) -> None:
    try:
        candidate.format = parse(candidate.item, get_settings().webhook_max_event_bytes)
    except Exception as error:
        candidate.rejection = as_rejection(error)


def _check(candidate: Candidate, format: Format, catalog: Catalog) -> TypeRules | None:
    """Return the rules of the event's type, which the event has passed."""
    item = candidate.item
    if item.target_subscription_id is not None:
        return None  # A callback's method is not an event type, and a test event is the type's own example.
    rules = catalog.rules_for(item)
    item.type = rules.code
    if candidate.rejection_if_registered:
        raise candidate.rejection_if_registered
    if item.source != Source.ALERT and rules != candidate.passed_rules:
        check_against(rules, item.data, format)
        candidate.passed_rules = rules
    return rules


def _match(candidate: Candidate, format: Format, catalog: Catalog, items: Sequence[Incoming]) -> None:
    item = candidate.item

    def read_envelope() -> Envelope:
        if item.id is None:
            draw_ids(run_alone, items)  # A filter may look at the id. Otherwise the write draws them, at no cost.
        return item.envelope(format)

    candidate.rejection, candidate.subscribers = None, ()
    filters = Filters(read_envelope, candidate.filter_results)
    try:
        rules = _check(candidate, format, catalog)
        is_opt_in = rules is not None and rules.is_opt_in
        eligible = [each for each in catalog.candidates(item) if not is_too_old(item.produced_at, each.created_at)]
        candidate.subscribers = [
            subscriber
            for subscriber in eligible
            if not find_content_miss(item, subscriber.id, subscriber, subscriber.grant, filters, is_opt_in)
        ]
        candidate.failed_filters = find_failed_filters(item, eligible, filters, is_opt_in)
    except DATABASE_UNAVAILABLE:
        raise
    except Exception as error:
        candidate.rejection = as_rejection(error)


def _first_that_fit(candidates: Sequence[Candidate], max_count: int) -> Sequence[Candidate]:
    size = 0
    for count, candidate in enumerate(candidates, 1):
        size += len(candidate.item.data)
        if size >= MAX_BATCH_BYTES or count >= max_count:
            return candidates[:count]
    return candidates


def prepare(candidates: Sequence[Candidate], max_rows: int, *, afresh: bool = False) -> Batch:
    """Prepare the first `candidates` as a batch: at least one, and no more than fit `max_rows` and the time limit.

    With `afresh`, the catalog is read again first.
    """
    candidates, now = _first_that_fit(candidates, max_rows), datetime.now(UTC)
    for candidate in candidates:
        if candidate.format is None and candidate.rejection is None:
            _parse(candidate)
        candidate.item.occurred_at = candidate.item.occurred_at or now
        candidate.span = candidate.span or start_span("hooklane.intake", "CONSUMER", candidate.item.traceparent)
    items = [candidate.item for candidate in candidates]
    catalog = catalog_for(items, afresh=afresh)
    batch = Batch(catalog.version)
    started_at = yielded_at = time.monotonic()
    for candidate in candidates:
        if candidate.format is not None and candidate.committed_id is None:
            _match(candidate, candidate.format, catalog, items)
        batch.candidates.append(candidate)
        batch.rows += 1 + len(candidate.subscribers)
        moment = time.monotonic()
        if batch.rows >= max_rows or moment - started_at > MAX_PREPARING_SECONDS:
            break
        if moment - yielded_at > _YIELD_SECONDS:
            yielded_at = moment
            let_others_run()
    return batch
