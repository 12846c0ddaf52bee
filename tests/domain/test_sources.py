"""What may be said of a Kafka source, and which source reads a topic."""

from contextlib import closing

import psycopg2
import pytest

from app.domain.sources.counts import PendingCounts, RecordOutcome
from app.domain.sources.inputs import NewSource
from app.domain.sources.routing import SourceRules, source_of
from app.errors import Invalid
from app.foundation.fields import validate
from app.foundation.statements import execute
from app.wire.records import Layout


def new_source(**fields):
    return validate(NewSource, {"name": "Orders", "topic_pattern": "orders"} | fields)


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("name", " ", "at least 1 character"),
        ("name", "Built-In", "KAFKA_TOPIC_PATTERN"),
        ("topic_pattern", "orders(", "is not a regular expression (missing )"),
        ("topic_pattern", "*.orders", "write .*"),
        ("topic_pattern", "orders, refunds", "write a|b"),
        ("topic_pattern", r"prod\.(?P<Type>.+)", "is named type"),
        ("topic_pattern", r"(a|aa|.\.?)+[xy]", "takes too long"),
        ("topic_pattern", "((a{999}){999}){999}", "counted repeats"),
        ("topic_pattern", "(" * 499 + ")" * 499, "nested too deep"),
        ("format", "avro", "Avro and Protobuf are decoded in any"),
        ("type_path", "headers.event-type", "is not JMESPath"),
        ("type_path", "eventType", "write value.eventType"),
        ("id_path", "Headers.id", "write headers"),
        ("filter", "headers.env == prod", "'prod'"),
        ("filter", "contains(tags, 'x')", "write value.tags"),
        (
            "type_map",
            {"Ready": "order.ready", "Paid": "order paid"},
            "Paid = order paid, the code must be words joined",
        ),
        ("type_map", {"Paid": 7}, "Paid = 7, the code"),
        ("type_map", {" ": "order.paid"}, '"" = order.paid, the type before'),
        ("type_map", {"Paid": "order.paid", " Paid": "order.ready"}, "Two entries map Paid"),
        ("type_map", {str(n): "order.paid" for n in range(501)}, "at most 500"),
    ],
)
def test_a_mistake_is_refused_in_words_that_name_it(field, value, words):
    with pytest.raises(Invalid) as refusal:
        new_source(**{field: value})
    assert refusal.value.field.startswith(field)
    assert words in refusal.value.detail


@pytest.mark.parametrize(
    ("field", "typed", "meant"),
    [
        ("format", " CloudEvents ", "cloudevents"),
        ("format", "Debezium-Outbox", "debezium_outbox"),
        ("start_at", " Earliest", "earliest"),
        ("store_path", " ", None),
        ("type_map", {" Paid ": " order.paid"}, {"Paid": "order.paid"}),
        ("type_map", None, {}),
        *(("topic_pattern", f" {text} ", text) for text in (r"(?!.*\.dlq)o.*", r"(?<type>.+)", r"o\d{1,3}")),
        *(("filter", text, text) for text in ("value.items[?n > `1`].sku | [0]", "max_by(value.*, &total).id", "@")),
    ],
)
def test_input_is_read_as_it_was_meant(field, typed, meant):
    assert getattr(new_source(**{field: typed}), field) == meant


def test_the_oldest_active_source_that_matches_the_whole_name_has_a_topic():
    _damaged, off, older, younger = sources = [
        SourceRules(1, "damaged", Layout("(")),
        SourceRules(2, "off", Layout("orders|refunds"), is_active=False),
        SourceRules(3, "older", Layout("orders")),
        SourceRules(4, "younger", Layout("orders.*")),
    ]
    found = [source_of(topic, sources) for topic in ("orders", "orders.eu", "refunds", "prod.orders", "(")]
    assert found == [older, younger, off, None, None]


def test_counts_are_added_once_and_survive_a_failure_to_store_them(new_site):
    site, pending = new_site(), PendingCounts()
    with closing(psycopg2.connect(site.settings["DATABASE_URL"])) as connection:

        def run(sql, **parameters):
            with connection:
                return execute(connection, sql, parameters)

        pending.add(0, "order.paid", RecordOutcome.ACCEPTED, 2)
        pending.add(12345, "of.a.deleted.source", RecordOutcome.ACCEPTED)
        pending.store(run)
        pending.add(0, "order.paid", RecordOutcome.ACCEPTED)
        connection.readonly = True
        with pytest.raises(psycopg2.Error):
            pending.store(run)
        connection.readonly = False
        pending.add(0, "order.paid", RecordOutcome.SKIPPED)
        pending.store(run)
        pending.store(run)
    rows = site.sql("SELECT topic, accepted, skipped, rejected FROM webhook_topic_counts")
    assert rows == [{"topic": "order.paid", "accepted": 3, "skipped": 1, "rejected": 0}]
