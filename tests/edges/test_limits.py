"""Every limit, against a web server whose memory and processor time are capped."""

import json
import resource
from contextlib import closing, suppress
from datetime import UTC
from urllib.parse import unquote

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.foundation.fields import read_duration, read_time
from app.wire.outbound.urls import locate, normalize_url
from tests.support.site import SUBSCRIPTIONS, order, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka

URL = "http://127.0.0.1:9/"
EVENTS, TYPES = "/internal/events", "/internal/event-types"


@pytest.fixture(scope="module")
def capped(servers):
    with closing(servers.new_site(MALLOC_ARENA_MAX="2")) as site:
        (web,) = site.start("web")
        site.web = psutil.Process(web.pid)
        for process in (site.web, *site.web.children()):
            process.rlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        yield site


def send(site, path, body):
    """The server is killed if this one request takes it five seconds of processor time."""
    (process,) = wait_for(site.web.children)
    process.rlimit(resource.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + 5, resource.RLIM_INFINITY))
    return site.http.post(site.url + path, data=body if isinstance(body, str) else json.dumps(body), timeout=30)


def event(data, type="order.paid"):
    return f'{{"type":"{type}","data":{data}}}'


def subscription(**fields):
    return {"franchise_id": unique("f"), "subscriber_name": "P", "webhook_url": URL, "events": ["order.*"]} | fields


LIMITS = {
    "event size": (EVENTS, 1_048_576, 413, lambda n: event(f'"{"x" * (n - 2)}"')),
    "nesting": (EVENTS, 64, 413, lambda n: event("[" * n + "]" * n)),
    "digits": (EVENTS, 4300, 413, lambda n: event("9" * n)),
    "batch": (f"{EVENTS}/batch", 500, 413, lambda n: {"events": [{"type": "order.paid", "data": 1}] * n}),
    "id": (EVENTS, 255, 422, lambda n: {"type": "order.paid", "data": 1, "store_id": "é" * n}),
    "url": (SUBSCRIPTIONS, 2048, 422, lambda n: subscription(webhook_url=URL.ljust(n, "x"))),
    "name": (SUBSCRIPTIONS, 255, 422, lambda n: subscription(subscriber_name="店" * n)),
    "headers": (SUBSCRIPTIONS, 30, 422, lambda n: subscription(headers={f"X-{i}": "v" for i in range(n)})),
    "events": (SUBSCRIPTIONS, 200, 422, lambda n: subscription(events=["order.paid"] * n)),
    "waits": (SUBSCRIPTIONS, 50, 422, lambda n: subscription(retry_backoff=[1] * n)),
    "expression": (SUBSCRIPTIONS, 2000, 422, lambda n: subscription(filter="data.".ljust(n, "a"))),
    "schema": (TYPES, 65_536, 413, lambda n: {"code": f"t.n{n}", "schema": {"title": "x" * (n - 13)}}),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_value_at_its_limit_is_accepted_and_one_past_it_is_refused(capped, name):
    path, limit, status, make = LIMITS[name]
    at, past = send(capped, path, make(limit)), send(capped, path, make(limit + 1))
    assert (at.ok, past.status_code) == (True, status), (at.text[:300], past.text[:300])
    assert str(limit) in past.json()["detail"].replace(",", "")


HUGE = {
    "nesting": (EVENTS, lambda: event("[" * 1_000_000)),
    "unknown fields": (EVENTS, lambda: dict.fromkeys(range(900_000), 0)),
    "unknown fields in a batch": (f"{EVENTS}/batch", lambda: {"events": [dict.fromkeys(range(2000), 0)] * 500}),
    "list": (SUBSCRIPTIONS, lambda: subscription(events=[0] * 3_000_000)),
    "headers": (SUBSCRIPTIONS, lambda: subscription(headers=dict.fromkeys(range(900_000), 0))),
    "header value": (SUBSCRIPTIONS, lambda: subscription(headers={"X-A": "v" * 100_000})),
    "fractions": (EVENTS, lambda: event("[" + "0.1," * 4_000_000 + "0]")),
    "fractions in a batch": (f"{EVENTS}/batch", lambda: f'{{"events":[{event("[" + "0.1," * 4_000_000 + "0]")}]}}'),
    "count": (SUBSCRIPTIONS, lambda: json.dumps(subscription(max_attempts="N")).replace('"N"', "1e999999999")),
    "time": (EVENTS, lambda: event('1,"occurred_at":1e999999999')),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_value_is_refused_briefly(capped, name):
    path, make = HUGE[name]
    response = send(capped, path, make())
    assert response.status_code in (413, 422)
    assert len(response.content) < 10_000


def chain(link, count=40):
    """Definitions that each lead to the next, through `link`."""
    definitions = {f"d{n}": {"$anchor": f"d{n}", **link(n + 1)} for n in range(count)}
    return {"$defs": definitions | {f"d{count}": {"$anchor": f"d{count}", "type": "string"}}, "$ref": "#/$defs/d0"}


def twice(reference):
    return {"oneOf": [{"type": "array", "items": reference}, {"type": "array", "items": reference, "minItems": 1}]}


def nested(depth, leaf="1"):
    return "[" * depth + leaf + "]" * depth


def register(site, schema):
    code = unique("t").replace("-", ".x")
    return code, send(site, TYPES, {"code": code, "schema": schema})


ITSELF = {"$ref": "#"}
DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema"}
RUNAWAYS = {
    "huge": ({"type": "integer", "maximum": 5}, "1e999999999"),
    "tiny": ({"multipleOf": 0.7}, "1e-999999999"),
    "many huge": ({"items": {"multipleOf": 0.7}}, "[" + "7e999999," * 2000 + "1e-999999]"),
    "backtracking": ({"pattern": "^(a+)+\\1$"}, f'"{"a" * 5000}!"'),
    "doubling": (chain(lambda n: {"allOf": [{"$ref": f"#/$defs/d{n}"}] * 2}), "1"),
    "doubling by anchors": (chain(lambda n: {"anyOf": [{"$ref": f"#d{n}"}] * 2}), "1"),
    "doubling at each level": (chain(lambda n: twice({"$ref": f"#d{n}"})), nested(40)),
    "recursion": (twice(ITSELF), nested(30)),
    "recursion by an anchor": ({"$anchor": "a", **twice({"$ref": "#a"})}, nested(30)),
    "recursion by $id": ({"$id": "https://a.test/b/c", **twice({"$ref": "../b/c"})}, nested(30)),
    "$dynamicRef": ({"$dynamicAnchor": "a", **twice({"$dynamicRef": "#a"})}, nested(30)),
    "$recursiveRef": ({**DRAFT_2019, "$recursiveAnchor": True, **twice({"$recursiveRef": "#"})}, nested(30)),
    "circles": (chain(lambda _: {"allOf": [{"$ref": f"#d{n}"} for n in range(14)]}, 14), "1"),
    "unevaluated": (chain(lambda n: {"anyOf": [{"$ref": f"#d{n}"}], "unevaluatedItems": False}), "[1]"),
    "many errors": ({"anyOf": [{"items": {"type": "string"}}] * 20}, json.dumps([1] * 300_000)),
    "many steps": ({"items": {"anyOf": [{"minimum": 2}] * 3000 + [{}]}}, json.dumps([1] * 300_000)),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_schema_cannot_be_made_to_run_away(capped, name):
    schema, data = RUNAWAYS[name]
    code, response = register(capped, schema)
    if response.ok:
        response = send(capped, EVENTS, event(data, code))
    assert response.status_code in (413, 422)


def node(kind):
    return {"type": "object", "properties": {"children": {"items": ITSELF}, "kind": {"const": kind}}}


ANY_JSON = {
    "anyOf": [
        {"type": ["string", "number", "boolean", "null"]},
        {"type": "array", "items": ITSELF},
        {"type": "object", "additionalProperties": ITSELF},
    ]
}


@pytest.mark.parametrize(
    "schema",
    [node(1), node(1) | {"unevaluatedProperties": False}, {"oneOf": [node(kind) for kind in range(12)]}, ANY_JSON],
    ids=["tree", "closed tree", "tree of many kinds", "any JSON"],
)
def test_an_ordinary_recursive_schema_takes_a_deep_and_wide_event(capped, schema):
    tree = {"kind": 1, "children": [{"kind": 1}] * 10_000}
    for _ in range(25):
        tree = {"kind": 1, "children": [tree]}
    code, _ = register(capped, schema)
    assert send(capped, EVENTS, event(json.dumps(tree), code)).status_code == 202


@pytest.mark.parametrize("draft", ["http://json-schema.org/draft-07/schema#", DRAFT_2019["$schema"]])
def test_a_schema_may_refer_to_the_meta_schema_of_its_draft(capped, draft):
    code, _ = register(capped, {"$schema": draft, "items": {"$ref": draft}})
    assert send(capped, EVENTS, event('[{"type": "string"}]', code)).status_code == 202
    assert send(capped, EVENTS, event('[{"type": 1}]', code)).status_code == 422


def test_a_mismatch_in_a_recursive_schema_says_where(capped):
    code, _ = register(capped, node(1))
    response = send(capped, EVENTS, event('{"children": [{"children": [{"kind": 2}]}]}', code))
    assert "at /children/0/children/0/kind" in response.json()["detail"]


def test_a_stored_schema_that_could_not_be_saved_today_refuses_its_events_plainly(capped):
    code, _ = register(capped, {})
    schema = json.dumps(RUNAWAYS["doubling by anchors"][0])
    capped.sql(f"UPDATE webhook_event_types SET schema = '{schema}' WHERE code = '{code}'")
    response = send(capped, EVENTS, event("1", code))
    assert response.status_code == 422
    assert "must be replaced" in response.json()["detail"]


@pytest.mark.parametrize(
    "filter", ["ceil(data.n)", "sum([data.n, `1`]) < `0`", "[@, @] | " * 95 + "to_string(@) == 'x'"]
)
def test_a_filter_that_blows_up_does_not_stop_intake(capped, filter):
    created = capped.subscribe(URL, filter=filter)
    body = event(f'{{"n":1e999999999}},"franchise_id":"{created["franchise_id"]}"')
    assert send(capped, EVENTS, body).status_code == 202


def test_any_kafka_record_is_accepted_or_kept_and_its_partition_moves_on(site, receiver):
    created, records = site.subscribe(receiver), {}
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
    values = st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4)
    names = st.sampled_from(["event_id", "franchise_id", "storeId", "order_id", "occurred_at", "payload", "data"])

    @given(st.binary(min_size=1) | st.dictionaries(names, values).map(lambda value: json.dumps(value).encode()))
    def produce(value):
        if value not in records:  # With an event_id, it would be a repeat.
            records[value] = site.produce("order.closed", value, key=value[:9], partition=0)

    produce()
    site.produce("order.closed", order(created), partition=0)
    receiver.wait()
    rows = site.sql(
        "SELECT source_position FROM webhook_events UNION SELECT source_position FROM webhook_rejected_events"
    )
    kept = {row["source_position"] for row in rows}
    assert {f"order.closed:0:{record.offset}:{record.timestamp}" for record in records.values()} <= kept


def assert_stable(url):
    assert url.isascii()
    assert " " not in locate(url)[1]
    assert normalize_url(url) == url


@given(st.sampled_from(["http://", "HTTPS://a.example", "http://[::1]"]), st.text() | st.text("/:@[]%.?#\\ a1é"))
def test_a_url_is_refused_or_stored_in_a_stable_form_that_http_can_carry(start, rest):
    try:
        url = normalize_url(start + rest)
    except ValueError:
        return
    assert_stable(url)


@given(
    st.sampled_from(["http://a.example", "HTTPS://A.example:8443", "http://[::1]", "https://пример.example"]),
    st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="%#") | st.just(" "), max_size=100),
)
def test_a_url_with_a_good_host_and_any_printable_path_is_accepted_and_keeps_its_meaning(origin, path):
    url = normalize_url(f"{origin}/{path}")
    assert_stable(url)
    assert unquote(locate(url)[1]) == f"/{path}".rstrip()


@given(st.integers(0, 99), st.integers(0, 99), st.sampled_from(["{}h{}m", "{} H {} min", "{} hours {} minutes"]))
def test_a_duration_is_the_sum_of_its_parts(hours, minutes, form):
    assert read_duration(form.format(hours, minutes)) == hours * 3600 + minutes * 60


@given(st.datetimes(timezones=st.just(UTC)).filter(lambda moment: 1900 <= moment.year <= 9000), st.sampled_from("T "))
def test_a_time_reads_back_as_it_was_written(moment, separator):
    assert read_time(moment.isoformat(separator), UTC) == moment


@given(st.text("0123456789-:TZ+. e") | st.floats() | st.integers() | st.decimals())
def test_anything_else_is_a_time_in_range_or_a_plain_refusal(value):
    with suppress(ValueError):
        assert 1900 <= read_time(value, UTC).year <= 9000
