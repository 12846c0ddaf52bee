"""Generated requests against the live OpenAPI document. No worker runs, so nothing is sent."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.names import Names

pytestmark = pytest.mark.kafka

EXAMPLES = int(os.environ.get("OPENAPI_EXAMPLES", "5"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
URL = "http://127.0.0.1:9/hooks"


def real_ids(site):
    """By a word of the path that takes them."""
    subscription = site.subscribe(URL)
    event = site.publish(subscription)
    site.post("/internal/events", {"type": "no.such", "data": {}}, expect=422)
    site.post("/internal/event-types", {"code": "own.type"})
    delivery = site.deliveries(subscription)[0]["id"]
    return {
        "webhook-subscriptions": subscription["id"],
        "webhook-deliveries": delivery,
        "eventPush": delivery,
        "rejected-events": site.get("/internal/rejected-events")["data"][0]["id"],
        "events": event,
        "event-types": "own.type",
        "kafka-sources": site.post("/internal/kafka-sources", {"name": "Own", "topic_pattern": "own"})["id"],
        "replays": site.act(subscription, "replay", {"since": "2020-01-01", "include": ["dead"]})["id"],
    }


def make_real(case, ids):
    """Lets a generated request past the look-ups, to the code behind them."""
    own = ids.get([*case.path.split("/"), ""][2])
    for values in (case.path_parameters, case.query):
        for name in {"id", "code"} & set(values or ()):
            values[name] = own or values[name]
    known = {
        "subscription_id": ids["webhook-subscriptions"],
        "event_id": ids["events"],
        "events": ["order.*"],
        **dict.fromkeys(("type", "event_type", "eventCode"), "order.paid"),
    }
    if isinstance(case.body, dict) and not case.path.endswith("/batch"):
        case.body.update({name: known[name] for name in known.keys() & case.body.keys()})


def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(new_site, tmp_path):
    site = new_site("web", **Names(tmp_path).settings)
    ids, failures, successes = real_ids(site), {}, set()
    schema = schemathesis.openapi.from_dict(site.get("/openapi.json"))
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda o: o.method == "delete")

    for operation in operations:

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.integers(0, 3))
        def attempt(case, choice):
            if choice < 3:
                make_real(case, ids)
            if isinstance(case.body, dict):
                case.body.update(dict.fromkeys({"webhook_url", "notify_url"} & case.body.keys(), URL))
            response = case.call(base_url=site.url, session=site.http, headers=dict(site.http.headers))
            if response.status_code < 300:
                successes.add(case.operation.label)
            try:
                case.validate_response(response, checks=CHECKS)
            except BaseExceptionGroup as group:
                failures[case.operation.label] = f"{group.exceptions} {case.query} {case.body}"[:1000]

        attempt()

    assert not failures, "\n".join(f"{label}: {failure}" for label, failure in failures.items())
    assert len(successes) > len(operations) / 2
    assert "Traceback" not in site.logs()
