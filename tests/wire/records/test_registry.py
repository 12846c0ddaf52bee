"""What a frame needs of the registry, and what happens when it does not get it."""

import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC

import pytest

from app.wire.records import Event, Layout, Reader, RegistryUnavailable
from app.wire.records.schemas.registry import Registry
from tests.support.registry import SchemaRegistry
from tests.support.waiting import wait_for
from tests.wire.records.reading import MAX_BYTES, accepted, new_reader, new_record, rejected

SCHEMA = {"type": "record", "name": "Paid", "fields": [{"name": "franchise_id", "type": "string"}]}
ORDER = {"franchise_id": "f-1"}


def is_accepted(reader, record):
    with suppress(RegistryUnavailable):
        return isinstance(reader.read(record), Event)


def test_a_schema_is_fetched_once_however_many_read_it(registry):
    record, reader = new_record(registry.avro(SCHEMA)(ORDER)), new_reader(registry)
    with ThreadPoolExecutor(8) as threads:
        assert {event.franchise_id for event in threads.map(reader.read, [record] * 1000)} == {"f-1"}
    assert registry.lookups == ["/schemas/ids/1?subject=order.paid-value"]


def test_framed_json_needs_no_registry(registry):
    write = registry.json_schema({"title": "Any"})
    value, key = write(ORDER | {"total": 12.5}), write("o-1")
    event = accepted(value, key)
    assert (event.data, event.ordering_key) == (value[5:], "o-1")
    assert accepted(value, key, registry=registry) == event
    assert accepted(b"\x00\x00\x00\x00\x63" + value[5:], registry=registry).data == event.data


def test_a_frame_without_a_registry_or_with_an_unknown_schema_is_undecodable(registry):
    value = registry.avro(SCHEMA)(ORDER)
    unset, unknown = rejected(value), rejected(b"\x00\x00\x00\x00\x63" + value[5:], registry=registry)
    assert unset.reason == unknown.reason == "undecodable"
    assert "Avro" in unset.detail.in_full()
    assert "SCHEMA_REGISTRY_URL is not set" in unset.detail.in_full()
    assert "schema 99" in unknown.detail.in_full()
    assert "does not know" in unknown.detail.in_full()


def test_a_schema_that_was_unknown_is_asked_for_again(registry):
    record, reader = new_record(b"\x00\x00\x00\x00\x01\x06f-1"), new_reader(registry)
    assert reader.read(record).reason == "undecodable"
    registry.register("paid", SCHEMA)
    wait_for(lambda: is_accepted(reader, record))


@pytest.mark.parametrize(("failure", "words"), [(503, "answers 503"), (200, "not a schema"), ("hang", "in time")])
def test_an_outage_rejects_nothing_and_spares_the_schemas_already_known(registry, failure, words):
    known, new = (new_record(registry.avro(SCHEMA | {"name": name})(ORDER)) for name in ("Known", "New"))
    reader = new_reader(registry)
    wait_for(lambda: is_accepted(reader, known))
    registry.failure = failure
    for _ in range(200):
        with pytest.raises(RegistryUnavailable, match=words):
            reader.read(new)
    assert len(registry.lookups) < 20
    assert is_accepted(reader, known)
    registry.failure = None
    wait_for(lambda: is_accepted(reader, new))


def test_a_registry_that_is_down_is_unavailable(registry):
    record = new_record(registry.avro(SCHEMA)(ORDER))
    registry.close()
    with pytest.raises(RegistryUnavailable, match="cannot be reached"):
        new_reader(registry).read(record)


def test_the_password_is_sent_and_is_in_no_message():
    right, wrong = "pass:word", "mistyped"
    with closing(SchemaRegistry("hooklane", right)) as registry:
        record = new_record(registry.avro(SCHEMA)(ORDER))

        def read(*login, url=registry.url):
            return Reader(Layout(".+"), MAX_BYTES, UTC, Registry(url, *login)).read(record)

        assert read("hooklane", right).franchise_id == "f-1"
        assert read(url=registry.url.replace("//", "//hooklane:pass%3Aword@")).franchise_id == "f-1"
        with pytest.raises(RegistryUnavailable, match="SCHEMA_REGISTRY_PASSWORD") as raised:
            read(url=registry.url.replace("//", f"//hooklane:{wrong}@"))
    assert wrong not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("number", [1001, 1_772_614_800_000])
def test_a_key_that_only_looks_like_a_frame_stays_text(registry, number):
    key = number.to_bytes(8)
    assert accepted(ORDER, key, registry=registry).ordering_key == accepted(ORDER, key).ordering_key
    assert accepted(ORDER, key).ordering_key.startswith("\\u0000\\u0000")
