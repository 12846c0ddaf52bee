"""Records that Debezium 3.7 made in PostgreSQL 18 with the connector's defaults.

`debezium/defaults_wrapped.jsonl` has them as Kafka Connect's JSON converter wrote them, and `defaults_bare.jsonl` with
`schemas.enable=false`. `defaults_avro.jsonl` has the schemas and bodies of Apicurio's Avro converter. Only the changes
named "full" are from a table with REPLICA IDENTITY FULL.
"""

import base64
import json
from functools import cache
from pathlib import Path

import pytest

from app.wire.records import Event
from tests.wire.records.reading import new_reader, new_record
from tests.wire.records.test_debezium import debezium_records

with_a_schema = pytest.mark.parametrize("manner", ["wrapped", "avro"])
in_every_manner = pytest.mark.parametrize("manner", ["wrapped", "avro", "bare"])


@cache
def _rows(manner):
    lines = (Path(__file__).with_name("debezium") / f"defaults_{manner}.jsonl").read_text().splitlines()
    return {row["name"]: row for row in map(json.loads, lines)}


def change(manner, name, registry=None):
    row = _rows(manner)[name]

    def encoded(part):
        if manner != "avro":
            return row[part].encode()
        schema_id = registry.register(f"{row['topic']}-{part}", json.loads(row[part]["schema"]))
        return b"\x00" + schema_id.to_bytes(4) + base64.b64decode(row[part]["body"])

    return new_record(encoded("value"), encoded("key"), topic=row["topic"])


@pytest.fixture
def read(manner, registry):
    return lambda name, **source: new_reader(registry, format="debezium", **source).read(change(manner, name, registry))


@with_a_schema
def test_decimals_and_times_are_converted_by_the_schema(read):
    event = read("typed", filter="value.after.total > `12.49`", store_path="key.id")
    assert event.data.decode() == (
        '{"id":1001,"billed_at":"2026-01-31T09:30:00.250","franchise_id":"f-1","total":12.50,"rate":0.075,'
        '"prices":[1.10,-2.00],"due_on":"2026-02-28","paid_at":"2026-01-31T09:31:00",'
        '"zoned_at":"2026-01-31T09:30:00.000000Z","opens":"09:30:00","closes":"24:00:00"}'
    )
    assert (event.store_id, event.ordering_key) == ("1001", '{"id":1001,"billed_at":"2026-01-31T09:30:00.250"}')


@with_a_schema
@pytest.mark.parametrize("name", ["infinity", "-infinity"])
def test_infinite_times_keep_their_name(read, name):
    row = json.loads(read(name).data)
    assert [row[column] for column in ("billed_at", "due_on", "paid_at", "zoned_at")] == [name] * 4


@with_a_schema
def test_years_outside_pythons_range_are_written_as_iso_8601_does(read):
    row = json.loads(read("distant").data)
    assert (row["billed_at"], row["due_on"]) == ("+12026-01-31T09:30:00", "-0043-03-15")  # The second is 44 BC.


@pytest.mark.parametrize(
    ("manner", "released_id"),
    [
        ("wrapped", "75830632b19a78137ac5ce29b9156e2c"),
        ("avro", "289834757a15cb06ffd0a973bba04a08"),
        ("bare", "75830632b19a78137ac5ce29b9156e2c"),
    ],
)
def test_a_change_has_the_id_that_version_2_gave_it(read, released_id):
    assert read("typed").source_event_id == released_id


def test_a_wrapper_is_read_however_it_is_spelt():
    record, reader = change("wrapped", "typed"), new_reader(format="debezium")
    respelt = json.dumps(dict(reversed(json.loads(record.value).items())), indent=1).encode()
    assert reader.read(record._replace(value=respelt)) == reader.read(record)


@pytest.mark.parametrize(("written", "expected"), [(b"12.50", b'"total":12.50'), (b'"not base64"', None)])
def test_a_decimal_may_be_a_number_already_but_not_other_text(written, expected):
    record = change("wrapped", "typed")
    outcome = new_reader(format="debezium").read(record._replace(value=record.value.replace(b'"BOI="', written)))
    assert expected in outcome.data if expected else outcome.reason == "undecodable"


@in_every_manner
@pytest.mark.parametrize("name", ["large update", "large with a new key"])
def test_a_placeholder_for_a_large_value_is_rejected_unless_its_column_is_left_out(read, name):
    outcome = read(name)
    assert outcome.reason == "incomplete_row"
    assert "in place of body, scan, doc, tags, counts, ids, pages." in outcome.detail.in_full()
    assert "REPLICA IDENTITY FULL" in outcome.detail.in_full()
    event = read(name, data_path="value.after.{franchise_id: franchise_id, status: status}")
    assert json.loads(event.data) == {"franchise_id": "f-1", "status": "read"}


def test_a_flattened_row_with_a_placeholder_is_rejected_if_its_headers_say_that_debezium_sent_it():
    row, headers = json.loads(change("bare", "large update").value)["after"], debezium_records("bare")["update"].headers
    assert new_reader().read(new_record(row, headers=headers)).reason == "incomplete_row"
    assert isinstance(new_reader().read(new_record(row)), Event)


@in_every_manner
@pytest.mark.parametrize("name", ["delete with zeros", "delete with a default franchise", "delete with many defaults"])
@pytest.mark.parametrize("path", [None, "join('-', ['eu', to_string(value.before.franchise_id)])"])
def test_a_delete_is_not_routed_by_a_franchise_that_debezium_made_up(read, name, path):
    outcome = read(name, franchise_path=path)
    assert (outcome.reason, outcome.event.franchise_id) == ("incomplete_row", None)
    assert "REPLICA IDENTITY FULL" in outcome.detail.in_full()


@with_a_schema
def test_a_delete_is_not_routed_by_a_store_that_debezium_made_up(read):
    outcome = read("delete with the franchise in its key")
    assert (outcome.reason, outcome.event.franchise_id, outcome.event.store_id) == ("incomplete_row", "1", None)


@in_every_manner
def test_a_delete_is_accepted_if_its_key_or_its_source_gives_its_scope(read):
    assert read("delete with the franchise in its key", store_path="headers.store").franchise_id == "1"
    assert read("delete with zeros", franchise_path="'f-9'").franchise_id == "f-9"


@in_every_manner
def test_a_whole_deleted_row_may_be_of_the_default_franchise(read):
    assert read("full delete in the default franchise").franchise_id == "f-main"


@in_every_manner
def test_only_a_schema_shows_that_a_deleted_row_of_empty_columns_is_whole(read, manner):
    outcome = read("full delete with empty columns")
    assert "schemas.enable=true" in outcome.detail.in_full() if manner == "bare" else isinstance(outcome, Event)
