"""Reading one record, in the test's own process."""

from datetime import UTC, datetime

from app.foundation import jsontext
from app.wire.records import Event, Layout, Reader, Record, Rejected
from app.wire.records.schemas.registry import Registry

MAX_BYTES = 1_048_576
PRODUCED_AT = datetime(2026, 3, 4, 9, tzinfo=UTC)
POSITION = "order.paid:2:41:1772614800000"


def new_record(value, key=None, headers=(), topic="order.paid"):
    """`value` is bytes, or what JSON can hold. `headers` may be a dict of text."""
    value = value if isinstance(value, bytes | None) else jsontext.dumps(value)
    pairs = headers.items() if isinstance(headers, dict) else headers
    headers = [(name, text.encode() if isinstance(text, str) else text) for name, text in pairs]
    return Record(topic, 2, 41, int(PRODUCED_AT.timestamp() * 1000), key, value, headers)


def new_reader(registry=None, topic_pattern=".+", **fields):
    return Reader(Layout(topic_pattern, **fields), MAX_BYTES, UTC, registry and Registry(registry.url))


def read(value, key=None, headers=(), topic="order.paid", **source):
    return new_reader(**source).read(new_record(value, key, headers, topic))


def accepted(*record, **source):
    outcome = read(*record, **source)
    assert isinstance(outcome, Event), outcome
    return outcome


def rejected(*record, **source):
    outcome = read(*record, **source)
    assert isinstance(outcome, Rejected), outcome
    return outcome
