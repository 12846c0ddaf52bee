"""Protobuf as protoc compiles it and Confluent's serializer writes it."""

import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest
from confluent_kafka.schema_registry.confluent import meta_pb2
from confluent_kafka.schema_registry.confluent.type import decimal_pb2
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.type import date_pb2, money_pb2

from app.foundation import jsontext
from tests.wire.records.reading import accepted, rejected

PROTOS = Path(__file__).with_name("protos")
TIME = datetime(2026, 1, 31, 9, 30, 0, 250_000, tzinfo=UTC)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The classes of the messages in orders.proto."""
    folder = tmp_path_factory.mktemp("protos")
    known = descriptor_pb2.FileDescriptorSet()
    for file in (descriptor_pb2, meta_pb2, decimal_pb2, date_pb2, money_pb2):
        known.file.add().ParseFromString(file.DESCRIPTOR.serialized_pb)
    (folder / "known").write_bytes(known.SerializeToString())
    options = [f"-I{PROTOS}", "--descriptor_set_in=known", "--descriptor_set_out=all", "--include_imports"]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, "shop/orders.proto"], cwd=folder, check=True)
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString((folder / "all").read_bytes()).file:
        pool.Add(file)
    classes = message_factory.GetMessageClassesForFiles(["shop/orders.proto"], pool)
    return SimpleNamespace(**{name.removeprefix("shop."): found for name, found in classes.items()})


def test_a_path_reads_the_name_of_the_message(registry, shop):
    value = registry.protobuf(shop.Paid)(shop.Paid(franchise_id="f-1"))
    assert accepted(value, registry=registry, type_path="schema.name").type == "shop.Paid"


def test_a_message_with_imports_and_nested_messages_becomes_json(registry, shop):
    paid = shop.Paid(
        franchise_id="f-1",
        order_id=2**63 - 1,
        total={"value": (-1250).to_bytes(2, signed=True), "precision": 4, "scale": 2},
        occurred_at=TIME,
        items=[{"sku": "A-1", "quantity": 2}, {"sku": "B-2"}],
        payment={"method": "CARD", "tip": {"currency_code": "EUR", "units": 1}},
        customer={"name": "Zoë", "usual_payment": {"method": 7}},
        points={"b": 2, "a": 1},
        weight=0.1,
        receipt=b"\xff\x00",
        table={"value": 0},
        wait={"seconds": 90},
        day={"year": 2026, "month": 1, "day": 31},
    )
    paid.extra.update({"vip": True})
    paid.detail.Pack(shop.Shipping.Left(courier="bike"))
    event = accepted(registry.protobuf(shop.Paid)(paid), registry=registry)
    assert jsontext.loads(event.data) == {
        "franchise_id": "f-1",
        "order_id": 2**63 - 1,
        "total": Decimal("-12.50"),
        "occurred_at": "2026-01-31T09:30:00.250Z",
        "items": [{"sku": "A-1", "quantity": 2}, {"sku": "B-2", "quantity": 0}],
        "payment": {"method": "CARD", "tip": {"currency_code": "EUR", "units": 1, "nanos": 0}},
        "customer": {"name": "Zoë", "usual_payment": {"method": 7}},
        "points": {"a": 1, "b": 2},
        "is_gift": False,
        "weight": Decimal("0.1"),
        "receipt": "/wA=",
        "table": 0,
        "extra": {"vip": True},
        "detail": {"@type": "type.googleapis.com/shop.Shipping.Left", "franchise_id": "", "courier": "bike"},
        "wait": "90s",
        "day": "2026-01-31",
    }
    assert b'"total":-12.50,' in event.data
    assert (event.ordering_key, event.occurred_at) == (str(2**63 - 1), TIME)


@pytest.mark.parametrize("is_in_a_header", [False, True])
def test_the_indexes_choose_a_nested_message(registry, shop, is_in_a_header):
    headers = []
    write = registry.protobuf(shop.Shipping.Left, headers if is_in_a_header else None)
    value = write(shop.Shipping.Left(franchise_id="f-1", courier="bike"))
    assert accepted(value, None, headers, registry=registry).data == b'{"franchise_id":"f-1","courier":"bike"}'


def test_maps_give_the_same_bytes_in_whichever_order_they_were_written(registry, shop):
    paid = shop.Paid(franchise_id="f-1", points=dict.fromkeys("zyxwvu", 1))
    paid.extra.update({"all": [dict.fromkeys("zyxwvu", True)]})
    data = jsontext.loads(accepted(registry.protobuf(shop.Paid)(paid), registry=registry).data)
    assert "".join(data["points"]) == "".join(data["extra"]["all"][0]) == "uvwxyz"


def _packed_in_itself(shop):
    basket = shop.Basket()
    for _ in range(200):
        basket, inner = shop.Basket(), basket
        basket.packed.Pack(inner)
    return basket.SerializeToString()


def _nested(depth):
    body = b""
    for _ in range(depth):
        body = b"\x12" + bytes([len(body) & 0x7F | 0x80, len(body) >> 7]) + body
    return body


_BASKET = b"\x02\x04"
DAMAGED = {
    "no indexes": (lambda _: b"", "undecodable"),
    "a huge count of indexes": (lambda _: b"\xfe\xff\xff\xff\x0f", "undecodable"),
    "a negative index": (lambda _: b"\x02\x01", "undecodable"),
    "no such message": (lambda _: b"\x04\x02\x10", "undecodable"),
    "a huge length": (lambda _: _BASKET + b"\x0a\xff\xff\xff\xff\x07", "undecodable"),
    "past the library's depth": (lambda _: _BASKET + _nested(5000), "undecodable"),
    "past our depth": (lambda _: _BASKET + _nested(70), "too_large"),
    "packed in itself": (lambda shop: _BASKET + _packed_in_itself(shop), "too_large"),
    "many empty messages": (lambda _: _BASKET + b"\x1a\x00" * 100_000, "too_large"),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_or_oversized_frame_is_rejected(registry, shop, case):
    new_body, reason = DAMAGED[case]
    prefix = registry.protobuf(shop.Basket)(shop.Basket())[:5]
    outcome = rejected(prefix + new_body(shop), registry=registry)
    assert outcome.reason == reason
    assert "Protobuf schema" in outcome.detail.in_full()


def test_a_value_is_weighed_before_the_library_makes_room_for_it(registry, shop):
    prefix = registry.protobuf(shop.Basket)(shop.Basket())[:5]
    never_parsed = b"\x0a\x01\xff"  # A string that is not UTF-8.
    outcome = rejected(prefix + _BASKET + never_parsed + b"\x1a\x00" * 500_000, registry=registry)
    assert outcome.reason == "too_large"


def test_a_large_value_within_the_limit_is_read(registry, shop):
    items = [{"sku": f"SKU-{number:05}", "quantity": 1} for number in range(25_000)]
    value = registry.protobuf(shop.Paid)(shop.Paid(franchise_id="f-1", items=items))
    assert jsontext.loads(accepted(value, registry=registry).data)["items"] == items


def test_a_registry_that_serves_only_text_is_named_as_the_cause(registry, shop):
    value = registry.protobuf(shop.Paid)(shop.Paid())
    registry.serves_descriptors = False
    assert "format=serialized" in rejected(value, registry=registry).detail.in_full()
