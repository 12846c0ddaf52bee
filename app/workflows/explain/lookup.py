"""Finding the events that an id names, whatever kind of id it is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import aliased

from app.domain.access.rights import Caller, Right
from app.domain.alerts.models import Alert
from app.domain.deliveries.models import Delivery, State
from app.domain.events.mentions import MIN_MENTION_LENGTH, has_as_id, mentions
from app.domain.events.models import Event, OutboxEntry, Reason, RejectedEvent
from app.domain.events.ordering_keys import with_hashes
from app.domain.events.queries import has_source_event_id, is_cased_form_of, may_be_of_order
from app.domain.replays.models import Replay
from app.domain.subscriptions.models import Subscription
from app.foundation.database import db
from app.foundation.fields import id_from
from app.foundation.ids import without_invisibles
from app.foundation.paging import MAX_COUNTED
from app.foundation.phrases import Phrase, sentences

MAX_EVENTS = 50
_REJECTED_SEARCHED = 500
_BYTES_SEARCHED = 16_384
_JSON_ESCAPE = re.compile(rb"\\u([0-9a-fA-F]{4})")


class FoundEvents(NamedTuple):
    listed: Sequence[Event]
    """At most MAX_EVENTS, oldest first. Events in trouble are chosen before the others."""
    total: int
    in_trouble: int
    """How many of all the events have a delivery that is not delivered."""
    subscription_id: int | None
    """The subscription that was asked about, if there is one."""


class FoundRejections(NamedTuple):
    named: list[RejectedEvent]
    """At most MAX_EVENTS of those that have the text as an id."""
    total_named: int
    mentioning: list[RejectedEvent]


def _bare(text: str) -> str:
    """Return the text without invisible characters, and without the # that people put before an order's number."""
    return without_invisibles(text).lstrip("# ")


def spellings_of(text: str) -> set[str]:
    forms = {text, without_invisibles(text), _bare(text)}
    return {id_from(spelling) or "" for form in forms for spelling in (form, form.lower(), form.upper())}


def _named_by(table: type[OutboxEntry] | type[RejectedEvent], text: str, number: int | None) -> ColumnElement[bool]:
    spellings = with_hashes(spellings_of(text))
    columns = (table.source_event_id, table.ordering_key)
    by_text = (column.in_(spellings) | is_cased_form_of(column, spellings) for column in columns)
    return or_(table.id == (number or 0), *by_text)


def _subscription_named(number: int) -> int | None:
    for column, key in (
        (Subscription.id, Subscription.id),
        (Replay.subscription_id, Replay.id),
        (Alert.subscription_id, Alert.id),
    ):
        if found := db.session.scalar(select(column).where(key == number)):
            return found
    return None


def find_events(text: str, number: int | None) -> FoundEvents:
    spellings, subscription_id = spellings_of(text), None
    condition: ColumnElement[bool]
    condition = has_source_event_id(*spellings) | is_cased_form_of(Event.source_event_id, spellings)
    condition |= may_be_of_order(with_hashes(spellings)) | (Event.id == (number or 0))
    if number is not None:
        if delivery := db.session.get(Delivery, number):
            condition, subscription_id = Event.id == delivery.event_id, delivery.subscription_id
        elif subscription_id := _subscription_named(number):
            own = select(Delivery.event_id).where(Delivery.subscription_id == subscription_id)
            condition = Event.id.in_(db.session.scalars(own.order_by(Delivery.accepted_at.desc()).limit(10)).all())
        elif event_id := db.session.scalar(select(RejectedEvent.event_id).where(RejectedEvent.id == number)):
            condition = Event.id == event_id
    # The ordering is outside the subquery, because the planner might otherwise scan the whole table by time.
    named = aliased(Event, select(Event).where(condition).limit(MAX_COUNTED).subquery())
    own = select(Delivery.id).where(Delivery.accepted_at == named.created_at, Delivery.event_id == named.id)
    if subscription_id:
        own = own.where(Delivery.subscription_id + 0 == subscription_id)  # The sum keeps the plan on the event's index.
    is_in_trouble = own.where(Delivery.state != State.DELIVERED).limit(1).scalar_subquery().is_not(None)
    counted = select(named, func.count().over(), func.count().filter(is_in_trouble).over())
    chosen = counted.order_by(is_in_trouble.desc(), named.created_at.desc(), named.id.desc()).limit(MAX_EVENTS)
    rows = db.session.execute(chosen).all()
    _, total, in_trouble = rows[0] if rows else (None, 0, 0)
    listed = sorted((event for event, _, _ in rows), key=lambda event: (event.created_at, event.id))
    return FoundEvents(listed, total, in_trouble, subscription_id)


def _searches_content(text: str, caller: Caller) -> bool:
    """A viewer may not search content, because they could learn what a record holds by trying words."""
    return len(_bare(text)) >= MIN_MENTION_LENGTH and caller.may(Right.READ_CONTENT)


def _pattern_in_any_case(character: str) -> str:
    """Return a pattern for the character in UTF-8 or as a JSON escape, as PostgreSQL's `escape` encoding has those."""
    if character.isascii():
        return re.escape(character.replace("\\", "\\\\"))
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    as_bytes = ["".join(rf"\\{byte:o}" for byte in form.encode()) for form in forms]
    as_escapes = [rf"\\\\u{ord(form):04x}" for form in forms]
    return f"(?:{'|'.join(as_bytes + as_escapes)})"


def _without_escapes(content: bytes) -> bytes:
    """Many producers write each letter outside of ASCII as a JSON escape."""
    return _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)).encode(errors="replace"), content)


def _mentioning(text: str) -> Iterator[tuple[RejectedEvent, bytes]]:
    """A rejected event may have no readable id, so the content of the latest ones of each reason is searched."""
    table = RejectedEvent
    content = func.substr(table.data, 1, _BYTES_SEARCHED)
    may_mention = func.encode(content, "escape").op("~*", is_comparison=True)("".join(map(_pattern_in_any_case, text)))
    for reason in Reason:
        latest = select(table.id).where(table.reprocessed_at.is_(None), table.reason == reason)
        is_searched = table.id.in_(latest.order_by(table.created_at.desc()).limit(_REJECTED_SEARCHED))
        for row, start in db.session.execute(select(table, content).where(is_searched, may_mention)).all():
            if mentions(plain := _without_escapes(bytes(start)), text):
                yield row, plain


def find_rejected(text: str, number: int | None, caller: Caller) -> FoundRejections:
    table = RejectedEvent
    is_named = table.reprocessed_at.is_(None) & _named_by(table, text, number)
    searched = list(_mentioning(_bare(text))) if _searches_content(text, caller) else []
    named_in_content = [row.id for row, content in searched if has_as_id(content, _bare(text))]
    named_ids = set(db.session.scalars(select(table.id).where(is_named).limit(MAX_COUNTED))).union(named_in_content)
    first = select(table).where(table.id.in_(sorted(named_ids)[:MAX_EVENTS])).order_by(table.id)
    mentioning = [row for row, _ in searched if row.id not in named_ids]
    return FoundRejections(list(db.session.scalars(first)), len(named_ids), mentioning[:MAX_EVENTS])


def is_in_outbox(text: str, number: int | None) -> bool:
    return db.session.scalar(select(OutboxEntry.id).where(_named_by(OutboxEntry, text, number)).limit(1)) is not None


def describe_search(text: str, caller: Caller) -> Phrase:
    searched = Phrase(
        "searched_ids_and_text" if _searches_content(text, caller) else "searched_ids", count=_REJECTED_SEARCHED
    )
    return sentences(searched, Phrase("not_searched"))
