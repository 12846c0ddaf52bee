"""What a rejected event holds, read so that a change or deletion of its Kafka source hides nothing."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from app.domain.events.incoming import Incoming
from app.domain.events.mentions import has_binary_string, mentions
from app.domain.events.models import UNPARSED, Source
from app.domain.events.records import from_columns, read_headers
from app.foundation import jsontext
from app.foundation.fields import id_from, scope_id
from app.wire.records import RegistryUnavailable
from app.wire.records.outcomes import Unusable
from app.workflows.intake.records import NotReadableNow, Sources
from app.workflows.intake.reprocessing import read_again

_MAX_NESTED_OBJECTS = 200
_FRANCHISE_MEMBER = re.compile(rb'"franchise(?:_id|Id)"\s*:\s*(?:"([^"\\]+)"|(\d+)\s*[,}])')


@dataclass
class Holdings:
    readings: list[Incoming]
    """The ids as they were read at the rejection, and for a Kafka record also as today's source reads them."""
    payloads: list[Any]
    """Each parsed value that may be the event's `data`."""
    kafka_key: str | None
    raw: bytes
    """The content, the Kafka key and the headers' values, for a search by text."""
    is_understood: bool
    """False if no parser or source has found the event's data, so that only a search by text can judge it."""

    def mentions(self, text: str) -> bool:
        return mentions(self.raw, text) or has_binary_string(self.raw, text)

    def franchise_ids(self) -> set[str | None]:
        """Return the franchises that were read, or else those that the text names. The set may be empty."""
        if known := {item.franchise_id for item in self.readings} - {None}:
            return known
        named = (text or number for text, number in _FRANCHISE_MEMBER.findall(self.raw))
        return {scope_id(name.decode(errors="replace")) for name in named} - {None}

    def ordering_keys(self) -> set[str | None]:
        objects = [payload for payload in self.payloads if isinstance(payload, dict)]
        order_ids = {id_from(payload.get(name)) for payload in objects for name in ("order_id", "orderId")}
        return order_ids | {item.ordering_key for item in self.readings} | {self.kafka_key}


def _parse(content: bytes | memoryview | None) -> list[Any]:
    """Return a list of the one value, or an empty list if the content is not JSON."""
    try:
        return [] if content is None else [jsontext.loads(bytes(content))]
    except ValueError:
        return []


def _nested_objects(root: Any) -> Iterator[dict[str, Any]]:
    """Yield the outermost objects first. A format may wrap the data in an object, a string or a list of one."""
    waiting = deque([root])
    while waiting:
        value = waiting.popleft()
        if isinstance(value, dict):
            yield value
            waiting.extend(value.values())
        elif isinstance(value, list) and len(value) == 1:
            waiting.extend(value)
        elif isinstance(value, str) and value.lstrip().startswith("{"):
            waiting.extend(_parse(value.encode(errors="replace")))


def _decode_value(row: Any, sources: Sources) -> list[Any]:
    """Avro and Protobuf are decoded alike by every source, so the built-in source will do."""
    try:
        return _parse(row.data) or [sources.reader(sources.rules[-1]).open(from_columns(row)).value]
    except (Unusable, RegistryUnavailable, NotReadableNow):
        return []


def read_holdings(row: Any, sources: Sources) -> Holdings:
    """`row` has every column of a rejected event."""
    stored, key = Incoming.from_row(row), bytes(row.record_key or b"")
    readings = [stored]
    if row.source == Source.KAFKA:
        nested = (found for value in _decode_value(row, sources) for found in _nested_objects(value))
        payloads = [*_parse(row.event_data), *islice(nested, _MAX_NESTED_OBJECTS)]
        with suppress(NotReadableNow):
            readings.append(read_again(row, sources).item)
            payloads += [value for value in _parse(readings[-1].data) if isinstance(value, dict)]
    else:
        payloads = _parse(stored.data)
    for item in readings:
        item.occurred_at = item.occurred_at or row.created_at
    headers = [value for _, value in read_headers(row.record_headers or "[]") if value]
    return Holdings(
        readings=readings,
        payloads=payloads,
        kafka_key=id_from(key.decode(errors="backslashreplace")),
        raw=b" ".join((stored.data, key, *headers)),
        is_understood=bool(payloads) and row.reason not in UNPARSED,
    )
