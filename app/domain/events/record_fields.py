"""Finding the ids and the time inside a Kafka record."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from app.domain.events.incoming import Incoming, scope_id
from app.foundation import expressions
from app.foundation.fields import id_from, read_time, storable
from app.foundation.settings import get_settings

_SHOWN_LENGTH = 80

Finder = Callable[[dict[str, Any]], Any]


def _by_name(snake: str, camel: str) -> Finder:
    # What the default JMESPath would do, at a thirtieth of its cost.
    def find(record: dict[str, Any]) -> Any:
        for place in (record, record.get("payload"), record.get("data")):
            if isinstance(place, dict):
                for name in (snake, camel):
                    if (value := place.get(name)) not in (None, ""):
                        return value
        return None

    return find


def _by_path(path: str) -> Finder:
    def find(record: dict[str, Any]) -> Any:
        with suppress(expressions.ExpressionError):
            return expressions.evaluate(path, record)
        return None

    return find


@cache
def _finders() -> list[Finder]:
    settings = get_settings()
    return [
        _by_path(path) if path else _by_name(snake, camel)
        for path, snake, camel in (
            (settings.event_id_path, "event_id", "eventId"),
            (settings.event_franchise_path, "franchise_id", "franchiseId"),
            (settings.event_store_path, "store_id", "storeId"),
            (settings.event_ordering_key_path, "order_id", "orderId"),
            (settings.event_time_path, "occurred_at", "occurredAt"),
        )
    ]


def fill_from_record(item: Incoming, record: dict[str, Any]) -> str | None:
    """What the record does not hold keeps the fallback that the bridge gave it. Gives a note, if one is due."""
    event_id, franchise, store, key, time = (find(record) for find in _finders())
    item.source_event_id = id_from(event_id) or item.source_event_id
    item.franchise_id, item.store_id = scope_id(franchise), scope_id(store)
    item.ordering_key = id_from(key) or item.ordering_key
    if time is not None:
        try:
            item.occurred_at = read_time(time, get_settings().webhook_timezone)
        except ValueError as error:
            return describe_unread_time(time, error)
    return None


def describe_unread_time(time: object, error: ValueError) -> str:
    shown = storable(time[:_SHOWN_LENGTH] if isinstance(time, str) else str(time)[:_SHOWN_LENGTH])
    return (
        f'Its time, "{shown}", could not be read ({storable(str(error))}), so the Kafka record\'s timestamp was used.'
    )
