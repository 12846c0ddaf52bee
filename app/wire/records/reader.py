"""Reading one source's records. A field comes from its path, else the format, else the data, else the record."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any

from app.foundation import jsontext
from app.foundation.expressions import ExpressionError
from app.foundation.fields import id_from, read_time, scope_id, storable
from app.foundation.phrases import Phrase
from app.foundation.topic_patterns import compile_pattern
from app.wire.records.content import Content
from app.wire.records.formats import FORMATS
from app.wire.records.formats.base import Found, Scope
from app.wire.records.layout import Layout
from app.wire.records.message import Message
from app.wire.records.outcomes import Event, Fault, Outcome, Rejected, Skipped, Unusable
from app.wire.records.paths import Path
from app.wire.records.record import Record, position_of
from app.wire.records.schemas.frames import Decoder
from app.wire.records.schemas.registry import Schemas

_EVENT_ID = ("event_id", "eventId")
_FRANCHISE = ("franchise_id", "franchiseId")
_STORE = ("store_id", "storeId")
_ORDERING_KEY = ("order_id", "orderId")
_TIME = ("occurred_at", "occurredAt")
_MAX_SHOWN_OF_A_TIME = 100
_END_OF_YEAR_9999_MS = 253_402_300_800_000
_TOMBSTONE = Skipped(Phrase("record_tombstone"))
_FILTERED_OUT = Skipped(Phrase("record_filtered_out"))
_TYPE_GROUP = Phrase("record_type_group")

Places = list[dict[str, Any]]


def _places_in(data: dict[str, Any]) -> Places:
    if "payload" not in data and "data" not in data:
        return [data]
    return [place for place in (data, data.get("payload"), data.get("data")) if isinstance(place, dict)]


def _find_by_name(places: Places, names: tuple[str, str]) -> Any:
    for place in places:
        for name in names:
            if (value := place.get(name)) is not None and value != "":
                return value
    return None


def _find(path: Path | None, message: Message, places: Places, names: tuple[str, str]) -> Any:
    return path.find(message) if path else _find_by_name(places, names)


def _key_as_id(key: Any) -> str | None:
    """A key of one column is that column's value, so that it equals the same id in another record's data."""
    if isinstance(key, dict) and len(key) == 1:
        (key,) = key.values()
    if isinstance(key, dict | list):
        with suppress(ValueError):
            return id_from(jsontext.dumps(key).decode())
    return id_from(key)


def _bare_event(record: Record) -> Event:
    event = Event(record.topic, record.value or b"", position_of(record))
    if 0 < record.timestamp < _END_OF_YEAR_9999_MS:
        event.occurred_at = event.produced_at = datetime.fromtimestamp(record.timestamp / 1000, UTC)
    return event


class Reader:
    """A reader keeps nothing of a record, so threads may share one. Its only I/O is through `schemas`."""

    def __init__(self, layout: Layout, max_bytes: int, zone: tzinfo, schemas: Schemas | None) -> None:
        if layout.format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}")
        try:
            self._topics = compile_pattern(layout.topic_pattern)
        except ValueError as error:
            raise ValueError(f"topic_pattern {error}") from None
        self.layout, self._format = layout, FORMATS[layout.format]
        self._zone, self._decoder = zone, Decoder(max_bytes, schemas)
        self._has_type_group = "type" in self._topics.groupindex and not layout.is_built_in
        self._type_map = {found.strip().lower(): code for found, code in layout.type_map.items()}
        self._filter = self._compile("filter")
        self._type_path = self._compile("type_path")
        self._data_path = self._compile("data_path")
        self._id_path = self._compile("id_path")
        self._franchise_path = self._compile("franchise_path")
        self._store_path = self._compile("store_path")
        self._ordering_key_path = self._compile("ordering_key_path")
        self._time_path = self._compile("time_path")

    def _compile(self, field: str) -> Path | None:
        expression = getattr(self.layout, field)
        return Path(field, expression, is_inside_value=self.layout.is_built_in) if expression else None

    def matches(self, topic: str) -> bool:
        return self._topics.fullmatch(topic) is not None

    def open(self, record: Record) -> Message:
        return Message(record, self._decoder, self._format.packing)

    def read(self, record: Record) -> Outcome:
        """Raises RegistryUnavailable."""
        message = self.open(record)
        if record.value is None and not self._format.is_event_without_value(message):
            return _TOMBSTONE
        event = _bare_event(record)
        try:
            outcome: Outcome = self._fill(event, message)
        except Unusable as fault:
            outcome = Rejected(fault.reason, fault.phrase.with_quotes(storable), event)
        event.source_event_id = event.source_event_id or id_from(event.source_position)
        return outcome

    def _fill(self, event: Event, message: Message) -> Event | Skipped:
        if self._filter and not self._passes(self._filter, message):
            return _FILTERED_OUT
        found = self._format.describe(message)
        if isinstance(found, Skipped):
            return found
        type, type_place = self._find_type(message, found)
        event.type = self._rename(type) if type else event.type
        data = self._find_data(message)
        places = _places_in(data.value)
        self._fill_id(event, message, found, places)
        self._fill_time(event, message, found, places)
        event.franchise_id, event.store_id = self._find_scope(message, places)
        ordering_key = _find(self._ordering_key_path, message, places, _ORDERING_KEY)
        event.ordering_key = id_from(ordering_key) or _key_as_id(message.key)
        # These checks come last, so that a rejected record can be searched for by its ids.
        if type is None:
            raise Unusable(Fault.NO_TYPE, Phrase("record_without_type", place=type_place))
        if event.franchise_id is None and self.layout.require_franchise:
            detail = self._describe_no_franchise()
            raise Unusable(
                Fault.NO_FRANCHISE, Phrase("sentences", parts=[detail, found.hint]) if found.hint else detail
            )
        if self._format.check:
            self._format.check(message, event, data, self._find_scope_of_variant)
        event.data = data.text
        return event

    def _find_scope(self, message: Message, places: Places) -> Scope:
        franchise = _find(self._franchise_path, message, places, _FRANCHISE)
        return scope_id(franchise), scope_id(_find(self._store_path, message, places, _STORE))

    def _find_scope_of_variant(self, variant: Message) -> Scope:
        return self._find_scope(variant, _places_in(self._find_data(variant).value))

    def _passes(self, filter: Path, message: Message) -> bool:
        try:
            return filter.holds(message)
        except ExpressionError as error:
            detail = Phrase("record_filter_failed", path=filter.label, quote=str(error))
            raise Unusable(Fault.FILTER_ERROR, detail) from None

    def _find_type(self, message: Message, found: Found) -> tuple[str | None, Phrase]:
        """Give the type, and the place where it was looked for."""
        if self._type_path:
            return id_from(self._type_path.find(message)), self._type_path.label
        if self._has_type_group:
            match = self._topics.fullmatch(message.topic)
            return id_from(match and match["type"]), _TYPE_GROUP
        return id_from(found.type), self._format.type_place

    def _rename(self, type: str) -> str:
        return self.layout.type_map.get(type) or self._type_map.get(type.lower(), type)

    def _find_data(self, message: Message) -> Content:
        if self._data_path is None:
            data, what = self._format.select_data(message), self._format.data_place
        else:
            what = self._data_path.result
            try:
                data = self._data_path.select(message).opened()
            except ExpressionError as error:
                detail = Phrase("record_data_path_failed", path=self._data_path.label, quote=str(error))
                raise Unusable(Fault.NOT_JSON, detail) from None
            self._decoder.check_size(data.text, what)
        if not isinstance(data.value, dict):
            is_missing = data.value is None and not self.layout.is_built_in
            detail = Phrase("record_data_missing" if is_missing else "record_data_not_object", what=what)
            raise Unusable(Fault.NOT_JSON, detail)
        return data

    def _fill_id(self, event: Event, message: Message, found: Found, places: Places) -> None:
        if self._id_path:
            event.source_event_id = id_from(self._id_path.find(message))
        if event.source_event_id is None and found.id is not None:
            event.source_event_id, event.id_scope = id_from(found.id), id_from(found.id_scope)
            event.is_id_of_content = found.is_id_of_content
        if event.source_event_id is None and self._id_path is None:
            event.source_event_id = id_from(_find_by_name(places, _EVENT_ID))

    def _fill_time(self, event: Event, message: Message, found: Found, places: Places) -> None:
        time = self._time_path.find(message) if self._time_path else found.time or _find_by_name(places, _TIME)
        if time is not None:
            try:
                event.occurred_at = read_time(time, self._zone)
            except ValueError:
                event.unread_time = storable(str(time)[:_MAX_SHOWN_OF_A_TIME])

    def _describe_no_franchise(self) -> Phrase:
        if self.layout.is_built_in:
            return Phrase("record_without_franchise_at", path="EVENT_FRANCHISE_PATH")
        if self._franchise_path:
            return Phrase("record_without_franchise_at", path=self._franchise_path.label)
        return Phrase("record_without_franchise")
