"""Avro as Confluent's serializer writes it, and frames that no serializer would."""

import io
import json
import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import fastavro
import pytest

from app.wire.records import Event
from tests.wire.records.reading import accepted, new_reader, new_record, rejected

TIME = datetime(2026, 1, 31, 9, 30, 0, 250_000, tzinfo=UTC)
ID = uuid.UUID("6f9619ff-8b86-d011-b42d-00c04fc964ff")


def record(name="Paid", /, **fields):
    return {"type": "record", "name": name, "fields": [{"name": name, "type": type} for name, type in fields.items()]}


def logical(type, name, /, **options):
    return {"type": type, "logicalType": name, **options}


def debezium(name):
    return {"type": "long", "connect.name": f"io.debezium.time.{name}"}


def array(items):
    return {"type": "array", "items": items}


def long(number):
    stream = io.BytesIO()
    fastavro.schemaless_writer(stream, "long", number)
    return stream.getvalue()


def frame(registry, schema, body):
    return b"\x00" + registry.register("by hand", schema).to_bytes(4) + body


VALUES = [
    (logical("bytes", "decimal", precision=9, scale=2), Decimal("-12.50"), "-12.50"),
    (logical("bytes", "decimal", precision=9, scale=8), Decimal("0.00000001"), "0.00000001"),
    (logical("fixed", "decimal", name="Wide", size=20, precision=40, scale=9), Decimal(f"{'9' * 31}.{'1' * 9}"), None),
    (logical("long", "timestamp-millis"), TIME, '"2026-01-31T09:30:00.250Z"'),
    (logical("long", "timestamp-micros"), TIME.replace(year=1969, microsecond=1), '"1969-01-31T09:30:00.000001Z"'),
    (logical("long", "timestamp-nanos"), 1_000_000_001, '"1970-01-01T00:00:01.000000001Z"'),
    (logical("long", "local-timestamp-millis"), 0, '"1970-01-01T00:00:00"'),
    (logical("int", "date"), date(2026, 1, 31), '"2026-01-31"'),
    (logical("int", "time-millis"), time(9, 30), '"09:30:00"'),
    (logical("string", "uuid"), ID, f'"{ID}"'),
    (logical("fixed", "uuid", name="Id", size=16), ID.bytes, f'"{ID}"'),
    (logical("string", "unheard-of"), "Zoë", '"Zoë"'),
    (logical("long", "timestamp-millis"), 2**63 - 1, '"+292278994-08-17T07:12:55.807Z"'),
    (debezium("MicroTimestamp"), 10**6, '"1970-01-01T00:00:01"'),
    (debezium("MicroTimestamp"), 9223372036825200000, '"infinity"'),  # As Debezium's earlier versions write these two.
    (debezium("Date"), -2147472692, '"infinity"'),
    (debezium("MicroTime"), 30 * 3600 * 10**6, '"30:00:00"'),
    (debezium("MicroTime"), -(838 * 3600 * 10**6 + 500_000), '"-838:00:00.500"'),
    (
        record("Scaled", scale="int", value="bytes") | {"connect.name": "io.debezium.data.VariableScaleDecimal"},
        {"scale": 2, "value": (1250).to_bytes(2)},
        "12.50",
    ),
    ("long", 2**63 - 1, None),
    ("float", 0.1, None),
    ("double", float("-inf"), '"-Infinity"'),
    ("bytes", b"\xff\x00", '"/wA="'),
    (["null", "string"], None, "null"),
    (["null", record("Tip", cents="int")], {"cents": 5}, '{"cents":5}'),
    ({"type": "enum", "name": "Method", "symbols": ["CASH", "CARD"]}, "CARD", '"CARD"'),
    ({"type": "map", "values": array("boolean")}, {"a": [True]}, '{"a":[true]}'),
]


@pytest.mark.parametrize(("type", "value", "text"), VALUES, ids=[str(text or value) for _, value, text in VALUES])
def test_each_type_becomes_json(registry, type, value, text):
    framed = registry.avro(record(it=type))({"it": value})
    assert accepted(framed, registry=registry, require_franchise=False).data.decode() == f'{{"it":{text or value}}}'


def test_the_value_the_key_and_a_header_are_decoded(registry):
    money = record("shop.Money", cents="long")
    schema = record(franchise_id="string", occurred_at=logical("long", "timestamp-millis"), total="shop.Money")
    value = registry.avro(schema, imports=[money])({"franchise_id": "f-1", "occurred_at": TIME, "total": {"cents": 5}})
    key = registry.avro(record("Key", id="long"))({"id": 1001})
    headers = {"meta": registry.avro(record("Meta", kind="string"))({"kind": "order.ready"})}
    event = accepted(value, key, headers, registry=registry, type_path="headers.meta.kind", store_path="key.id")
    assert (event.type, event.franchise_id, event.occurred_at) == ("order.ready", "f-1", TIME)
    assert (event.ordering_key, event.store_id, json.loads(event.data)["total"]) == ("1001", "1001", {"cents": 5})


def test_a_topic_of_several_types_may_have_a_union_as_its_schema(registry):
    types = [record("Paid", franchise_id="string"), record("Left", franchise_id="string", courier="string")]
    value = {"franchise_id": "f-1", "courier": "bike"}
    assert json.loads(accepted(registry.avro(types)(("Left", value)), registry=registry).data) == value


def test_a_path_reads_the_name_of_the_record_that_a_union_holds(registry):
    types = [record("shop.Paid", franchise_id="string"), record("shop.Left", franchise_id="string")]
    order, type_map = {"franchise_id": "f-1"}, {"shop.Paid": "order.paid", "shop.Left": "order.handed_over"}
    bare, enveloped = registry.avro(types), registry.avro(record("Envelope", payload=types))
    for name, code in type_map.items():
        event = accepted(bare((name, order)), registry=registry, type_path="schema.name", type_map=type_map)
        assert (event.type, json.loads(event.data)) == (code, order)
        paths = {"type_path": "schema.fields.payload.name", "filter": "schema.name == 'Envelope'"}
        event = accepted(enveloped({"payload": (name, order)}), registry=registry, **paths)
        assert (event.type, json.loads(event.data)) == (name, {"payload": order})


def test_a_big_decimal_is_a_number(registry):
    schema = record(total=logical("bytes", "big-decimal"))
    written_by_java = bytes.fromhex("0804fb1e04")  # Avro 1.12's BigDecimalConversion, for -12.50.
    event = accepted(frame(registry, schema, written_by_java), registry=registry, require_franchise=False)
    assert event.data == b'{"total":-12.50}'


def test_our_logical_types_leave_fastavro_as_it_was_for_other_code(registry):
    schema = record(at=logical("long", "timestamp-millis"), raw="bytes")
    framed = registry.avro(schema)({"at": TIME, "raw": b"a"})
    accepted(framed, registry=registry, require_franchise=False)
    assert fastavro.schemaless_reader(io.BytesIO(framed[5:]), schema) == {"at": TIME, "raw": b"a"}


def test_the_schema_may_be_named_in_a_header(registry):
    headers = []
    value = registry.avro(record(franchise_id="string"), headers=headers)({"franchise_id": "f-1"})
    assert accepted(value, None, headers, registry=registry).franchise_id == "f-1"


def test_a_default_that_does_not_fit_its_type_is_no_obstacle(registry):
    schema = {"type": "record", "name": "Old", "fields": [{"name": "franchise_id", "type": "string", "default": None}]}
    assert accepted(frame(registry, schema, b"\x02f"), registry=registry).franchise_id == "f"


def test_avro_that_also_reads_as_json_is_decoded_as_avro(registry):
    text = '{"a":"16 bytes"}'
    framed = registry.avro(record(text="string"))({"text": text})
    assert json.loads(framed[5:]) == {"a": "16 bytes"}
    assert json.loads(accepted(framed, registry=registry, require_franchise=False).data) == {"text": text}


def _doubling(levels):
    schema = record("Level0")
    for level in range(1, levels):
        schema = record(f"Level{level}", a=schema, b=f"Level{level - 1}")
    return schema


_ENDLESS = long(2**62)
_LONG_ENUM = {"type": "enum", "name": "Long", "symbols": ["S" * 10_000]}
DAMAGED = {
    "cut short": (record(a="string", b="long"), b"\x02a", "undecodable"),
    "bytes left over": (record(a="long"), b"\x02\x02", "undecodable"),
    "a huge length": (record(a="bytes"), _ENDLESS, "undecodable"),
    "a negative length": (record(a="string"), long(-5) + b"abcde", "undecodable"),
    "a number without end": (record(a="long"), b"\xff" * 1_000_000, "undecodable"),
    "not UTF-8": (record(a="string"), b"\x02\xff", "undecodable"),
    "no such branch": (record(a=["null", "long"]), long(7), "undecodable"),
    "a huge decimal": (record(a=logical("bytes", "decimal", precision=9)), long(10**6) + b"1" * 10**6, "undecodable"),
    "a huge count": (record(a=array("long")), _ENDLESS, "undecodable"),
    "a broken schema": (record(a="Missing"), b"\x02", "undecodable"),
    "endless nulls": (record(a=array("null")), _ENDLESS, "too_large"),
    "endless empty records": (record(a=array(record("Empty"))), _ENDLESS, "too_large"),
    "endless empty fixeds": (record(a=array({"type": "fixed", "name": "None", "size": 0})), _ENDLESS, "too_large"),
    "many empty records": (record(a=array(record("Empty"))), _ENDLESS + bytes(10**5), "too_large"),
    "long symbols": (record(a=array(_LONG_ENUM)), long(10**6) + bytes(10**6 + 1), "too_large"),
    "deep recursion": (record("Link", next=["null", "Link"]), b"\x02" * 1_000_000, "too_large"),
    "recursion of no bytes": (record("Loop", again="Loop"), b"", "too_large"),
    "doubling": (_doubling(50), b"", "too_large"),
    "escapes": (record(a="string"), long(500_000) + b"\x01" * 500_000, "too_large"),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_or_oversized_frame_is_rejected(registry, case):
    schema, body, reason = DAMAGED[case]
    outcome = rejected(frame(registry, schema, body), registry=registry)
    assert outcome.reason == reason
    assert "Avro schema 1" in outcome.detail.in_full()


def test_a_large_value_within_the_limit_is_read(registry):
    order = {"franchise_id": "f-1", "items": [{"n": 0.0}] * 100_000}
    value = registry.avro(record(franchise_id="string", items=array(record("Item", n="double"))))(order)
    assert json.loads(accepted(value, registry=registry).data) == order


def test_a_damaged_frame_leaves_nothing_behind_for_the_next(registry):
    schema, reader = record("Link", next=["null", "Link"]), new_reader(registry, require_franchise=False)
    reader.read(new_record(frame(registry, schema, b"\x02" * 100)))
    assert isinstance(reader.read(new_record(frame(registry, schema, b"\x02" * 60 + b"\x00"))), Event)
