"""What a source's fields do, whatever its format."""

import codecs
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.wire.records import FORMATS, Event, Rejected, Skipped
from tests.wire.records.reading import MAX_BYTES, POSITION, PRODUCED_AT, accepted, new_reader, read, rejected

ORDER = {"franchise_id": "f-1"}


def test_plain_json_is_the_data_and_names_its_own_ids():
    value = b"""{"payload": {"eventId": 7, "franchiseId": " 6F9619FF-8B86-D011-B42D-00C04FC964FF", "store_id": "s-7",
        "order_id": "o-1", "occurred_at": "2026-01-31T09:30:00+01:00", "total": 12.50}}"""
    assert accepted(codecs.BOM_UTF8 + value, b"key") == Event(
        type="order.paid",
        data=value,
        source_position=POSITION,
        source_event_id="7",
        franchise_id="6f9619ff-8b86-d011-b42d-00c04fc964ff",
        store_id="s-7",
        ordering_key="o-1",
        occurred_at=datetime(2026, 1, 31, 8, 30, tzinfo=UTC),
        produced_at=PRODUCED_AT,
    )


def test_what_the_data_lacks_comes_from_the_record():
    event = accepted(ORDER | {"occurred_at": "last Tuesday"}, b"k\xff")
    assert (event.source_event_id, event.ordering_key, event.occurred_at) == (POSITION, "k\\xff", PRODUCED_AT)
    assert event.unread_time == "last Tuesday"


def test_paths_reach_the_topic_the_key_the_headers_and_the_value():
    event = accepted(
        {"meta": {"at": 1767225600, "shops": [{"id": 9}]}, "body": {"order_id": "ignored"}},
        b"f-2",
        [("event-type", b"Old"), ("event-type", b"OrderPaid"), ("id", b"e-1"), ("empty", None)],
        type_path='headers."event-type"',
        type_map={"orderpaid": "order.paid"},
        data_path="value.body",
        id_path="join('/', [topic, headers.id])",
        franchise_path="key",
        store_path="value.meta.shops[0].id",
        ordering_key_path="@.headers.id",
        time_path="value.meta.at",
        topic="orders",
    )
    assert (event.type, event.source_event_id, event.data) == ("order.paid", "orders/e-1", b'{"order_id":"ignored"}')
    assert (event.franchise_id, event.store_id, event.ordering_key) == ("f-2", "9", "e-1")
    assert event.occurred_at == datetime(2026, 1, 1, tzinfo=UTC)


def test_a_pattern_matches_whole_names_and_its_group_gives_the_type():
    pattern = r"prod\.(?P<type>order\.[a-z]+)"
    names = ["prod.order.paid", "prod.order.paid-dlq", "preprod.order.paid"]
    assert list(map(new_reader(topic_pattern=pattern).matches, names)) == [True, False, False]
    assert accepted(ORDER, topic="prod.order.ready", topic_pattern=pattern).type == "order.ready"


def test_the_built_in_source_looks_inside_the_value_and_takes_the_whole_topic():
    source = {"is_built_in": True, "topic_pattern": r"order\.(?P<type>.+)", "franchise_path": "key.brand"}
    event = accepted({"key": {"brand": "f-3"}, "ids": ["e-1"]}, b"other", id_path="ids[0]", **source)
    assert (event.type, event.franchise_id, event.source_event_id) == ("order.paid", "f-3", "e-1")
    assert "EVENT_FRANCHISE_PATH" in rejected(ORDER, **source).detail.in_full()


@pytest.mark.parametrize(
    "data",
    [
        b'{ "total" : 12.50, "big": 1E+400,\n "name": "Zo\\u00eb \\/ \xc3\xab", "a": 1, "a": 2 }',
        b'{"half": "\\ud83d", "whole": "\\uD83D\\ude00", "not one": "\\\\ud83d"}',
    ],
)
def test_data_selected_by_member_names_keeps_its_bytes(data):
    value = b'{"a": {"b": {}}, "\\u0061": {"before": "}", "the body" : ' + data + b' , "after": 1}}'
    assert accepted(value, data_path='value.a."the body"', require_franchise=False).data == data


def test_data_may_be_computed_or_inside_a_string():
    value = b'{"shop": "f-1", "total": 12.50, "text": "{ \\"franchise_id\\": 1.0 }"}'
    computed = accepted(value, data_path="{franchise_id: value.shop, total: value.total}")
    assert (computed.data, computed.franchise_id) == (b'{"franchise_id":"f-1","total":12.50}', "f-1")
    assert accepted(value, data_path="value.text").data == b'{ "franchise_id": 1.0 }'


def test_tombstones_and_what_fails_the_filter_are_skipped():
    assert isinstance(read(None, b"key"), Skipped)
    assert isinstance(read(ORDER | {"total": 5}, filter="value.total > `10`"), Skipped)
    assert accepted(ORDER | {"total": 15}, filter="value.total > `10`")


def test_a_filter_on_a_header_skips_a_value_that_could_not_be_read():
    only_orders = "headers.kind == 'order'"
    assert isinstance(read(b"\x00\x00\x00\x00\x07avro", None, {"kind": "stock"}, filter=only_orders), Skipped)
    assert rejected(b"<xml/>", None, {"kind": "order"}, filter=only_orders).reason == "not_json"


@pytest.mark.parametrize(
    ("value", "source", "reason", "words"),
    [
        (b"", {}, "not_json", "not JSON"),
        (b'{"a": "\xff"}', {}, "not_json", "UTF-8"),
        (b"[1]", {}, "not_json", "not an object"),
        (b" " * MAX_BYTES + b"{}", {}, "too_large", "WEBHOOK_MAX_EVENT_BYTES"),
        (b"[" * 100_000, {}, "too_large", "nested"),
        (b"{}", {}, "no_franchise", "franchise_path"),
        (b"{}", {"franchise_path": "headers.brand"}, "no_franchise", "franchise_path (headers.brand)"),
        (b"{}", {"type_path": "headers.type"}, "no_type", "type_path (headers.type)"),
        (b"{}", {"topic_pattern": "(?P<type>x)?.+"}, "no_type", "topic_pattern"),
        (b"{}", {"data_path": "value.body"}, "not_json", "data_path (value.body)"),
        (b"{}", {"data_path": "merge(value.body)"}, "not_json", "data_path (merge(value.body))"),
        (b'{"a": "{oops"}', {"data_path": "value.a"}, "not_json", "string"),
        (b"{}", {"filter": "starts_with(value.kind, 'a')"}, "filter_error", "filter (starts_with("),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_rejection_names_what_is_at_fault_and_keeps_the_value(value, source, reason, words):
    outcome = rejected(value, **source)
    assert outcome.reason == reason
    assert words in outcome.detail.in_full()
    assert (outcome.event.data, outcome.event.source_position) == (value, POSITION)


def test_a_record_without_a_type_keeps_the_ids_that_it_would_be_searched_by():
    event = rejected(ORDER | {"event_id": "e-1", "order_id": "o-1"}, type_path="headers.type").event
    assert (event.franchise_id, event.source_event_id, event.ordering_key) == ("f-1", "e-1", "o-1")


@pytest.mark.parametrize(
    "source", [{"topic_pattern": "("}, {"format": "xml"}, {"id_path": "a..b"}, {"filter": "nothing(a)"}], ids=str
)
def test_a_layout_that_cannot_be_used_names_its_field(source):
    with pytest.raises(ValueError, match=f"^{next(iter(source))} "):
        new_reader(**source)


_NAMES = st.sampled_from(
    "op after before source lsn ts_ms schema payload eventType specversion type id time data data_base64".split()  # noqa: SIM905
)
_LEAVES = st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.sampled_from(["c", "d", "{}", "{"])
_JSON = st.recursive(_LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_NAMES, inner), max_leaves=12)
_BYTES = st.none() | st.binary(max_size=20) | st.sampled_from([b'"', b"{", b'"\\ud800"', b'{"a":"\\ud800","b":1}'])
_HEADERS = st.lists(st.tuples(st.sampled_from(["ce_type", "ce_time", "id", "type", "__value_schema_id"]), _BYTES))


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=50)
@given(value=st.dictionaries(_NAMES, _JSON) | _BYTES, key=_BYTES, headers=_HEADERS)
def test_any_record_has_an_outcome(format, value, key, headers):
    outcome = read(value, key, headers, format=format, require_franchise=False)
    assert isinstance(outcome, Skipped | Rejected) or outcome.data.lstrip().startswith(b"{")


def test_the_decoding_libraries_are_not_imported_until_a_frame_is_met():
    script = "import sys, app.wire.records; print(*{'fastavro', 'google.protobuf'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b"\n"
