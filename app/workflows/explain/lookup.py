"""Finding the events that an id names, whatever kind of id it is."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import aliased

from app.domain.access.rights import Caller, Right
from app.domain.alerts.models import Alert
from app.domain.deliveries.models import Delivery
from app.domain.events.mentions import MIN_MENTION_LENGTH, mentions
from app.domain.events.models import Event, OutboxEntry, Reason, RejectedEvent
from app.domain.events.ordering_keys import with_hashes
from app.domain.events.queries import has_source_event_id, may_be_of_order
from app.domain.replays.models import Replay
from app.domain.subscriptions.models import Subscription
from app.foundation.database import db
from app.foundation.fields import id_from
from app.foundation.phrases import Phrase, sentences

MAX_EVENTS = 50
_REJECTED_SEARCHED = 500
_BYTES_SEARCHED = 16_384


def _forms(text: str) -> set[str]:
    """Return the text with and without the # that people put before an order's number."""
    return {text, text.lstrip("# ")}


def spellings_of(text: str) -> set[str]:
    return {id_from(spelling) or "" for form in _forms(text) for spelling in (form, form.lower(), form.upper())}


def _named_by(table: type[OutboxEntry] | type[RejectedEvent], text: str, number: int | None) -> ColumnElement[bool]:
    spellings = with_hashes(spellings_of(text))
    return or_(table.source_event_id.in_(spellings), table.ordering_key.in_(spellings), table.id == (number or 0))


def _subscription_named(number: int) -> int | None:
    for column, key in (
        (Subscription.id, Subscription.id),
        (Replay.subscription_id, Replay.id),
        (Alert.subscription_id, Alert.id),
    ):
        if found := db.session.scalar(select(column).where(key == number)):
            return found
    return None


def find_events(text: str, number: int | None) -> tuple[Sequence[Event], int | None]:
    """Return the events, and the id of the subscription that was asked about, if there is one."""
    spellings, subscription_id = spellings_of(text), None
    condition: ColumnElement[bool]
    condition = has_source_event_id(*spellings) | (Event.id == (number or 0))
    condition |= may_be_of_order(with_hashes(_forms(text)))
    if number is not None:
        if delivery := db.session.get(Delivery, number):
            condition, subscription_id = Event.id == delivery.event_id, delivery.subscription_id
        elif subscription_id := _subscription_named(number):
            own = select(Delivery.event_id).where(Delivery.subscription_id == subscription_id)
            condition = Event.id.in_(db.session.scalars(own.order_by(Delivery.accepted_at.desc()).limit(10)).all())
        elif event_id := db.session.scalar(select(RejectedEvent.event_id).where(RejectedEvent.id == number)):
            condition = Event.id == event_id
    # The ordering is outside the subquery, because the planner might otherwise scan the whole table by time.
    named = aliased(Event, select(Event).where(condition).limit(10_000).subquery())
    newest = select(named).order_by(named.created_at.desc(), named.id.desc())
    return db.session.scalars(newest.limit(MAX_EVENTS)).all()[::-1], subscription_id


def _searches_content(text: str, caller: Caller) -> bool:
    """A viewer may not search content, because they could learn what a record holds by trying words."""
    return len(text.lstrip("# ")) >= MIN_MENTION_LENGTH and caller.may(Right.READ_CONTENT)


def _mentioning(text: str) -> Iterator[RejectedEvent]:
    """A rejected event may have no readable id, so the content of the latest ones of each reason is searched."""
    table = RejectedEvent
    content = func.substr(table.data, 1, _BYTES_SEARCHED)
    may_mention = (
        func.strpos(func.lower(func.encode(content, "escape")), func.lower(func.encode(text.encode(), "escape"))) > 0
    )
    for reason in Reason:
        latest = select(table.id).where(table.reprocessed_at.is_(None), table.reason == reason)
        is_searched = table.id.in_(latest.order_by(table.created_at.desc()).limit(_REJECTED_SEARCHED))
        for row, start in db.session.execute(select(table, content).where(is_searched, may_mention)).all():
            if mentions(bytes(start), text):
                yield row


def find_rejected(text: str, number: int | None, caller: Caller) -> list[RejectedEvent]:
    table = RejectedEvent
    named = select(table).where(table.reprocessed_at.is_(None), _named_by(table, text, number))
    found = list(db.session.scalars(named.order_by(table.id).limit(MAX_EVENTS)))
    found += _mentioning(text.lstrip("# ")) if _searches_content(text, caller) else ()
    return list(dict.fromkeys(found))[:MAX_EVENTS]


def is_in_outbox(text: str, number: int | None) -> bool:
    return db.session.scalar(select(OutboxEntry.id).where(_named_by(OutboxEntry, text, number)).limit(1)) is not None


def describe_search(text: str, caller: Caller) -> Phrase:
    searched = Phrase(
        "searched_ids_and_text" if _searches_content(text, caller) else "searched_ids", count=_REJECTED_SEARCHED
    )
    return sentences(searched, Phrase("not_searched"))
