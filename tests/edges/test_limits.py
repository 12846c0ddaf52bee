"""Every limit, against a web server whose memory and processor time are capped."""

import json
import resource
from contextlib import closing, suppress
from datetime import UTC

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.foundation.fields import read_duration, read_time
from app.wire.outbound.urls import locate, normalize_url
from tests.support.site import SUBSCRIPTIONS, order, unique
from tests.support.waiting import wait_for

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
    "expression": (SUBSCRIPTIONS, 2000, 422, lambda n: subscription(filter="a" * n)),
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


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {"type": "string"}}


@pytest.mark.parametrize(
    ("schema", "data"),
    [
        ({"type": "integer", "maximum": 5}, "1e999999999"),
        ({"multipleOf": 0.7}, "1e-999999999"),
        ({"items": {"multipleOf": 0.7}}, "[" + "7e999999," * 2000 + "1e-999999]"),
        ({"pattern": "^(a+)+\\1$"}, f'"{"a" * 5000}!"'),
        ({"$defs": DOUBLING, "$ref": "#/$defs/d0"}, "1"),
    ],
    ids=["huge", "tiny", "many huge", "backtracking", "doubling"],
)
def test_a_schema_cannot_be_made_to_run_away(capped, schema, data):
    code = unique("t").replace("-", ".x")
    response = send(capped, TYPES, {"code": code, "schema": schema})
    if response.ok:
        response = send(capped, EVENTS, event(data, code))
    assert response.status_code in (413, 422)


@pytest.mark.parametrize("filter", ["ceil(data.n)", "sum([data.n, `1`]) < `0`", " | ".join(["[@, @]"] * 100)])
def test_a_filter_that_blows_up_does_not_stop_intake(capped, filter):
    created = capped.subscribe(URL, filter=filter)
    body = event(f'{{"n":1e999999999}},"franchise_id":"{created["franchise_id"]}"')
    assert send(capped, EVENTS, body).status_code == 202


def test_any_kafka_record_is_accepted_or_kept_and_its_partition_moves_on(site, receiver):
    created, records = site.subscribe(receiver), []
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
    values = st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4)
    names = st.sampled_from(["event_id", "franchise_id", "storeId", "order_id", "occurred_at", "payload", "data"])

    @given(st.binary(min_size=1) | st.dictionaries(names, values).map(lambda value: json.dumps(value).encode()))
    def produce(value):
        records.append(site.produce("order.closed", value, key=value[:9], partition=0))

    produce()
    site.produce("order.closed", order(created), partition=0)
    receiver.wait()
    rows = site.sql(
        "SELECT source_position FROM webhook_events UNION SELECT source_position FROM webhook_rejected_events"
    )
    kept = {row["source_position"] for row in rows}
    assert {f"order.closed:0:{record.offset}:{record.timestamp}" for record in records} <= kept


@given(st.sampled_from(["http://", "HTTPS://a.example", "http://[::1]"]), st.text() | st.text("/:@[]%.?#\\ a1é"))
def test_a_url_is_refused_or_stored_in_a_stable_form_that_http_can_carry(start, rest):
    with suppress(ValueError):
        url = normalize_url(start + rest)
        assert url.isascii()
        assert " " not in locate(url)[1]
        assert normalize_url(url) == url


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
