"""Records that Debezium 3.7 made of our sample tables in PostgreSQL 18, as Kafka Connect's converters wrote them.

`debezium/bare.jsonl` has them with `schemas.enable=false`, and `wrapped.jsonl` with `true`. `orders` had REPLICA
IDENTITY FULL, and `tips` did not. Those named "again" were sent once more after the connector was killed.
"""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from app.wire.records import Event, Skipped
from tests.wire.records.reading import new_reader, new_record, rejected

ORDER = '{"id":1001,"franchise_id":"f-1","store_id":"s-7","status":"%s","total":"12.50","placed_at":"%s"}'
PLACED_AT = "2026-01-31T09:30:00.000000Z"


def debezium_records(manner):
    """By name."""
    lines = (Path(__file__).with_name("debezium") / f"{manner}.jsonl").read_bytes().splitlines()
    records = {}
    for offset, row in enumerate(map(json.loads, lines)):
        value, key = (row[part] and row[part].encode() for part in ("value", "key"))
        records[row["name"]] = new_record(value, key, row["headers"], row["topic"])._replace(offset=offset)
    return records


@pytest.fixture(params=["bare", "wrapped"])
def records(request):
    return debezium_records(request.param)


def read_change(record, **source):
    return new_reader(format="debezium", **source).read(record)


def test_each_change_has_its_type_and_its_row(records):
    events = [read_change(records[name]) for name in ("read", "create", "update", "delete")]
    assert [event.type for event in events] == ["read", "created", "updated", "deleted"]
    assert [event.data.decode() for event in events[1:]] == [ORDER % (s, PLACED_AT) for s in ("new", "paid", "paid")]
    assert [event.ordering_key for event in events] == ["1000", "1001", "1001", "1001"]
    assert {(event.franchise_id, event.store_id) for event in events} == {("f-1", "s-7")}


def test_a_change_occurred_when_the_database_committed_it(records):
    assert read_change(records["update again"]).occurred_at == datetime(2026, 12, 26, 16, 35, 28, 399_000, tzinfo=UTC)


def test_a_change_that_is_sent_again_has_the_same_id_and_no_other_has(records):
    names = ["update", "same update", "delete", "copy 1", "copy 2"]
    first, again = ([records[name + suffix] for name in names] for suffix in ("", " again"))
    assert not {record.value for record in first} & {record.value for record in again}
    ids = [read_change(record).source_event_id for record in first]
    assert ids == [read_change(record).source_event_id for record in again]
    assert len(set(ids)) == len(names)


def test_the_wrapper_changes_nothing():
    bare, wrapped = debezium_records("bare"), debezium_records("wrapped")
    paths = {"store_path": "key.id", "filter": "value.before.status == 'new'", "data_path": "value.before"}
    event = read_change(wrapped["update"], **paths)
    assert event == read_change(bare["update"], **paths)
    assert (event.store_id, event.data.decode()) == ("1001", ORDER % ("new", PLACED_AT))


def test_tombstones_and_truncations_are_skipped(records):
    assert isinstance(read_change(records["tombstone"]), Skipped)
    assert isinstance(read_change(new_record({"schema": None, "payload": None})), Skipped)
    assert isinstance(read_change(records["truncate"]), Skipped)


def test_a_delete_that_has_only_its_key_says_how_to_get_the_rest(records):
    outcome = read_change(records["delete by key"])
    assert outcome.reason == "no_franchise"
    assert "REPLICA IDENTITY FULL" in outcome.detail.in_full()


def test_the_recipe_in_the_docs_takes_a_new_a_paid_and_a_deleted_order(records):
    docs = (Path(__file__).parents[3] / "docs/how-to/kafka-formats.md").read_text()
    recipe = json.loads('{"topic_pattern"' + docs.partition('"Order rows", "topic_pattern"')[2].partition("```")[0])
    outcomes = map(new_reader(**recipe).read, (records[name] for name in list(records)[:6]))
    types = [outcome.type for outcome in outcomes if isinstance(outcome, Event)]
    assert types == ["order.created", "order.paid", "order.cancelled"]


@pytest.mark.parametrize("name", ["outbox", "outbox with JSON headers", "outbox envelope", "outbox expanded"])
def test_an_outbox_row_is_its_payload(records, name):
    event = new_reader(format="debezium_outbox", type_map={"OrderPaid": "order.paid"}).read(records[name])
    assert (event.type, event.source_event_id) == ("order.paid", "6f9619ff-8b86-4011-b42d-00c04fc964ff")
    assert (event.franchise_id, event.ordering_key) == ("f-1", "1001")
    assert json.loads(event.data) == {"name": "Zoë", "total": 12.5, "franchise_id": "f-1"}
    assert name == "outbox expanded" or event.data.decode() == '{"name": "Zoë", "total": 12.50, "franchise_id": "f-1"}'


@pytest.mark.parametrize("value", [None, b"null", b'{"schema":{"type":"string","optional":true},"payload":null}'])
def test_an_outbox_row_without_a_payload_is_an_event_without_data(records, value):
    reader = new_reader(format="debezium_outbox", require_franchise=False)
    event = reader.read(records["outbox"]._replace(value=value))
    assert (event.type, event.data) == ("OrderPaid", b"{}")
    assert isinstance(reader.read(records["tombstone"]), Skipped)


def test_a_record_of_the_other_format_is_rejected_in_words_that_name_this_one(records):
    assert "format debezium:" in rejected(records["outbox expanded"].value, format="debezium").detail.in_full()
    assert "format debezium_outbox" in rejected(records["create"].value, format="debezium_outbox").detail.in_full()
