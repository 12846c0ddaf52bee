"""CloudEvents as their own SDK writes them."""

import json
from datetime import UTC, datetime

import pytest
from cloudevents.core.bindings.kafka import to_binary_event, to_structured_event
from cloudevents.core.v1.event import CloudEvent

from app.wire.records import Skipped
from tests.wire.records.reading import accepted, read, rejected

TIME = datetime(2026, 1, 31, 9, 30, 0, 250_000, tzinfo=UTC)
DATA = {"franchise_id": "f-1", "event_id": "not this one", "total": 12.5, "name": "Zoë"}

in_both_modes = pytest.mark.parametrize("mode", [to_binary_event, to_structured_event])


def record_of(mode, data=DATA, **attributes):
    usual = {"specversion": "1.0", "type": "com.shop.OrderPaid", "source": "/tills/7", "id": "e-1", "time": TIME}
    message = mode(CloudEvent(usual | attributes, data))
    return message.value, message.key and message.key.encode(), message.headers


@in_both_modes
def test_its_attributes_and_data_make_the_event(mode):
    type_map = {"com.shop.OrderPaid": "order.paid"}
    event = accepted(*record_of(mode, partitionkey="o-9"), format="cloudevents", type_map=type_map, topic="orders")
    assert (event.type, event.source_event_id, event.id_scope) == ("order.paid", "e-1", "/tills/7")
    assert (event.franchise_id, event.ordering_key, event.occurred_at) == ("f-1", "o-9", TIME)
    assert event.data == json.dumps(DATA).encode()


@in_both_modes
def test_an_extension_can_give_the_franchise_of_an_event_without_data(mode):
    record = record_of(mode, None, brand="f-2")
    event = accepted(*record, format="cloudevents", franchise_path="headers.ce_brand || value.brand")
    assert (event.franchise_id, event.data) == ("f-2", b"{}")


def test_a_null_value_is_an_event_without_data_unless_it_is_a_tombstone():
    _, key, headers = record_of(to_binary_event, None, brand="f-2")
    event = accepted(None, key, headers, format="cloudevents", franchise_path="headers.ce_brand || value.brand")
    assert (event.source_event_id, event.franchise_id, event.data) == ("e-1", "f-2", b"{}")
    assert isinstance(read(None, b"o-9", format="cloudevents"), Skipped)


@in_both_modes
def test_data_given_as_bytes_may_be_json_or_a_frame(mode, registry):
    schema = {"type": "record", "name": "Paid", "fields": [{"name": "franchise_id", "type": "string"}]}
    for data in (b'{"franchise_id":"f-1"}', registry.avro(schema)({"franchise_id": "f-1"})):
        event = accepted(*record_of(mode, data), format="cloudevents", registry=registry)
        assert event.data == b'{"franchise_id":"f-1"}'


@in_both_modes
def test_data_that_is_not_json_is_rejected(mode):
    assert rejected(*record_of(mode, "Paid.", datacontenttype="text/plain"), format="cloudevents").reason == "not_json"


def test_headers_are_found_in_any_case_and_in_the_spelling_of_http():
    value, key, headers = record_of(to_binary_event)
    respelled = {name.replace("_", "-").title(): text for name, text in headers.items()}
    assert accepted(value, key, respelled, format="cloudevents") == accepted(value, key, headers, format="cloudevents")


def test_structured_mode_needs_no_header_and_wins_when_it_has_one():
    value, key, headers = record_of(to_structured_event)
    for others in ({}, headers | {"ce_type": "copied"}):
        assert accepted(value, key, others, format="cloudevents").data == json.dumps(DATA).encode()


def test_an_id_found_by_a_path_is_not_scoped_by_the_source():
    event = accepted(*record_of(to_binary_event), format="cloudevents", id_path="value.event_id")
    assert (event.source_event_id, event.id_scope) == ("not this one", None)


def test_plain_json_is_rejected_in_words_that_name_the_format():
    outcome = rejected(DATA | {"type": "order.paid"}, format="cloudevents")
    assert outcome.reason == "undecodable"
    assert "cloudevents" in outcome.detail.in_full()
