"""Expressions that are refused before they are saved, and what we rely on inside the jmespath package."""

from contextlib import closing
from decimal import Decimal
from types import SimpleNamespace

import pytest

from app.domain.events.expressions import ENVELOPE, check_filter, check_transform
from app.foundation import expressions
from app.foundation.expressions import library
from tests.edges.pages.visitor import Visitor
from tests.support.site import SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

SINGLE_QUOTES = "text takes single quotes"


@pytest.fixture
def without_settings(monkeypatch):
    monkeypatch.setattr(library, "get_settings", lambda: SimpleNamespace(webhook_max_event_bytes=1_000_000))


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ('data.status == "paid"', f"{SINGLE_QUOTES}, as in 'paid'"),
        ("data.status == paid", SINGLE_QUOTES),
        ("status == 'paid'", "write data.status"),
        ("@.status == 'paid'", "write data.status"),
        ("(@ | status)[0]", "write data.status"),
        ("Data.status == 'paid'", "write data"),
        ("type.name == 'paid'", "type has no members"),
        ('contains(data.tags, "vip")', SINGLE_QUOTES),
        ('data.customers[?id == "c-70"]', SINGLE_QUOTES),
        ('data.customers[?starts_with(id, "c-")]', SINGLE_QUOTES),
        ("'+15550104242'", "constant"),
        ("`true`", "constant"),
        ("'data.status' == 'paid'", "constant"),
        ("data.customers[?'c-70']", "constant"),
        ("data.status == 'paid' || 'ready'", "always true"),
        ("length(data.customers[?id == 'c-70'])", "compare its result"),
        ("data.customers[?id == 'c-70'] | length(@)", "compare its result"),
        ("type == 'order.paid' && map(&id == 'c-70', data.customers)", "compare its result"),
        ("[data.customer.id == 'c-70']", "always true"),
        ("data.customer.{id: 'c-70'}", "always true"),
        ("data.customers[?[id == 'c-70']]", "always true"),
        ("+15550104242", SINGLE_QUOTES),
        ("data.total > 100", "a number takes backticks"),
        ("data.status = 'paid'", "compare with =="),
        ("data.a == 'x' and data.b", "&& or ||"),
        ("data.status == \u2018paid\u2019", "straight single quotes"),
        ("data.status == 'paid", "not closed"),
        ("data.total >", "ends too early"),
        ("data.total > `NaN`", "must be JSON"),
        ("", "empty"),
    ],
)
def test_a_filter_that_cannot_mean_what_it_says_is_refused_in_our_own_words(expression, words):
    with pytest.raises(expressions.ExpressionError) as refusal:
        check_filter(expression)
    assert words in str(refusal.value)
    assert not any(theirs in str(refusal.value) for theirs in ("jmespath", "token", "Parse error", "Expecting"))


@pytest.mark.parametrize(
    "expression",
    [
        "data.status == 'paid' || data.status == 'ready'",
        '"data"."unit-price" > `1` && "type" == \'order.paid\'',
        'data.items[?"unit-price" > `1` && price == @."list-price"]',
        "data.items[?price == cost]",
        "(data.status || 'new') == 'new'",
        "data.is_gift || `false`",
        "{total: data.total} | total",
        "max_by(data.items, &price).sku == 'it\\'s \"a\"'",
        "contains(to_string(@), '+15550104242')",
        "data.items[:2][*].sku",
        "length(data.customers[?id == 'c-70']) > `0`",
        "data.items[?price > `1`].{sku: sku}",
    ],
)
def test_a_sound_filter_is_accepted(expression):
    assert check_filter(expression) == expression


def test_a_transform_may_be_a_constant_but_may_not_name_an_unknown_field():
    assert check_transform("{kind: 'order'}")
    with pytest.raises(expressions.ExpressionError, match=SINGLE_QUOTES):
        check_transform('{kind: "order"}')


def test_a_caller_says_which_fields_its_document_has():
    reply = expressions.Document("the reply", ("status",), ("body",))
    assert expressions.check_filter("status == `200` && body.ok", reply)
    with pytest.raises(expressions.ExpressionError, match=r"the reply has no field data.*body\.data"):
        expressions.check_filter("data.ok", reply)


def test_the_checked_fields_are_those_of_a_real_envelope(site):
    assert tuple(site.post("/internal/preview", {"event_type": "order.paid"})["envelope"]) == ENVELOPE.fields


@pytest.mark.parametrize("expression", ['data.customer.id == "c-70"', "'+15550104242'"])
def test_a_faulty_filter_is_refused_wherever_it_is_saved_or_previewed(site, receiver, expression):
    subscription = site.subscribe(receiver)
    new = {"franchise_id": unique("f"), "subscriber_name": "P", "events": ["order.*"], "webhook_url": receiver.url}
    source = {"name": unique("s"), "topic_pattern": unique("t"), "filter": expression.replace("data", "value")}
    for method, path, fields in (
        ("POST", "/internal/erasures", {"franchise_id": subscription["franchise_id"]}),
        ("POST", "/internal/preview", {"event_type": "order.paid"}),
        ("POST", SUBSCRIPTIONS, new),
        ("PATCH", f"{SUBSCRIPTIONS}/{subscription['id']}", {}),
        ("POST", "/internal/kafka-sources", source),
    ):
        refusal = site.call(method, path, {"filter": expression} | fields, expect=422)
        assert refusal["field"] == "filter"
        assert (SINGLE_QUOTES if '"' in expression else "constant") in refusal["detail"]


def store_filter(site, subscription, expression):
    """Store a filter without today's checks, as an earlier release did."""
    site.sql(
        """UPDATE webhook_subscriptions SET filter = %(filter)s WHERE id = %(id)s;
        UPDATE webhook_subscription_versions SET settings = settings || jsonb_build_object('filter', %(filter)s::text)
        WHERE subscription_id = %(id)s""",
        {"filter": expression, "id": number(subscription["id"])},
    )


def test_a_stored_faulty_filter_does_not_block_the_edit_of_another_field(site, receiver):
    subscription, faulty = site.subscribe(receiver), 'data.status == "paid"'
    store_filter(site, subscription, faulty)
    assert site.change(subscription, subscriber_name="Renamed")["filter"] == faulty
    assert site.change(subscription, filter=faulty, max_attempts=2)["max_attempts"] == 2
    site.post("/internal/preview", {"event_type": "order.paid", "subscription_id": subscription["id"]}, expect=422)


def test_each_stored_faulty_expression_raises_one_alert_that_leads_to_its_owner(site, receiver):
    sound, faulty = site.subscribe(receiver, filter="data.total"), site.subscribe(receiver)
    partner = site.add_partner()
    source = site.post("/internal/kafka-sources", {"name": unique("s"), "topic_pattern": unique("t")})
    store_filter(site, faulty, 'data.status == "paid"')
    defaults = """UPDATE webhook_partners SET endpoint_defaults = '{"transform": "total"}' WHERE id = %s"""
    site.sql(defaults, [number(partner["id"])])
    site.sql("UPDATE webhook_kafka_sources SET filter = '`true`' WHERE id = %s", [number(source["id"])])
    for _ in range(2):
        site.sql("DELETE FROM webhook_schedule WHERE name = 'expressions'")
        site.sweep()

    def errors_of(owner):
        alerts = site.get("/internal/alerts", kind="faulty_expression")["data"]
        return [alert["last_error"] for alert in alerts if owner["id"] in alert["last_error"]]

    wait_for(lambda: errors_of(source))
    assert [len(errors_of(owner)) for owner in (sound, faulty, partner, source)] == [0, 1, 1, 1]
    assert SINGLE_QUOTES in errors_of(faulty)[0]
    with closing(Visitor(f"{site.url}/console")) as admin:
        admin.sign_in(site.settings["CONSOLE_PASSWORD"])
        page = admin.get("/alerts", kind="faulty_expression").text
    assert all(f'/{owner["id"]}"' in page for owner in (faulty, partner, source))


# The internals of the jmespath package. If one of these fails after an upgrade, adapt `library.py`.


def test_the_librarys_tree_has_the_shape_that_we_read():
    def shape(node):
        return node["type"], node.get("value"), [shape(child) for child in library.children_of(node)]

    a, b, c = (("field", name, []) for name in "abc")
    assert shape(library.parse_tree("a[?b != 'x'].c | !length(@) && a.b || c")) == (
        "pipe",
        None,
        [
            ("filter_projection", None, [a, c, ("comparator", "ne", [b, ("literal", "x", [])])]),
            (
                "or_expression",
                None,
                [
                    (
                        "and_expression",
                        None,
                        [
                            ("not_expression", None, [("function_expression", "length", [("current", None, [])])]),
                            ("subexpression", None, [a, b]),
                        ],
                    ),
                    c,
                ],
            ),
        ],
    )
    assert (library.arity_of("join"), library.arity_of("merge")) == (library.Arity(2, False), library.Arity(1, True))


def test_the_librarys_type_checks_still_call_our_overrides(without_settings):
    items = [{"price": Decimal("0.2")}, {"price": Decimal("0.1")}]
    assert expressions.evaluate("[sum([].price), min_by(@, &price).price]", items) == [Decimal("0.3"), Decimal("0.1")]


def test_the_librarys_interpreter_still_lets_us_count_every_step(without_settings, monkeypatch):
    monkeypatch.setattr(library, "MAX_STEPS", 100)
    with pytest.raises(expressions.ExpressionError, match="more than 100 steps"):
        expressions.evaluate("map(&a, @)", [{"a": 1}] * 100)
