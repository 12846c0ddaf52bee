"""A failure is stored as a code with parameters, and what it quotes is stored apart."""

import importlib
import json
from pathlib import Path

import pytest

import migrations
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import json_of, quote_of, read_phrase
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

(MIGRATION,) = Path(migrations.__path__[0], "versions").glob("*_store_failures_as_codes.py")
conversion = importlib.import_module(f"migrations.versions.{MIGRATION.stem}")
REDIRECT = "HTTP 302, to {}; redirects are not followed"


@pytest.fixture
def redirected(site, new_receiver):
    marker = unique("private")
    subscription = site.subscribe(new_receiver((302, b"", {"Location": f"/{marker}"})), max_attempts=1)
    return f"/{marker}", subscription, site.delivery(site.publish(subscription), state="dead")


def errors_about(site, subscription, delivery, **asking):
    """The words, code and parameters of the delivery, its attempt, its subscription's health and its alert."""
    found = site.call("GET", f"{DELIVERIES}/{delivery['id']}", **asking)
    health = site.call("GET", f"{SUBSCRIPTIONS}/{subscription['id']}", **asking)["health"]
    (alert,) = site.call("GET", "/internal/alerts", params={"subscription_id": subscription["id"]}, **asking)["data"]
    holders = (found, "error"), (found["attempts"][0], "error"), (health, "last_error"), (alert, "last_error")
    return [(holder[name], holder[f"{name}_code"], holder[f"{name}_params"]) for holder, name in holders]


def test_a_viewer_gets_a_failures_code_parameters_and_words_without_its_quote(site, redirected):
    location, subscription, delivery = redirected
    viewer = site.add_key("viewer")["headers"]
    assert (
        errors_about(site, subscription, delivery) == [(REDIRECT.format(location), "redirected", {"status": 302})] * 4
    )
    hidden = (REDIRECT.format("[hidden]"), "redirected", {"status": 302})
    assert errors_about(site, subscription, delivery, headers=viewer) == [hidden] * 4


def test_an_erasure_clears_a_failures_quote_and_keeps_its_code(site, redirected):
    location, subscription, delivery = redirected
    erasure = site.post("/internal/erasures", {"event_ids": [delivery["event_id"]]})
    wait_for(lambda: site.get(f"/internal/erasures/{erasure['id']}")["finished_at"])
    erased = (REDIRECT.format("[erased]"), "redirected", {"status": 302})
    assert errors_about(site, subscription, delivery) == [erased] * 4
    assert site.tables_holding(location) == set()


def test_the_views_still_give_an_error_in_words_to_sql(site, redirected):
    location, _, delivery = redirected
    for view, key in (("webhook_deliveries", "id"), ("webhook_delivery_attempts", "delivery_id")):
        rows = site.sql(f"SELECT error FROM {view} WHERE {key} = %s", [number(delivery["id"])])
        assert rows == [{"error": REDIRECT.format(location)}]


def test_a_viewer_learns_why_an_event_was_rejected_but_not_what_it_held(site):
    marker, code = unique("private"), unique("kind") + ".made"
    site.post("/internal/event-types", {"code": code, "schema": {"properties": {"name": {"type": "integer"}}}})
    problem = site.post("/internal/events", {"type": code, "data": {"name": marker}}, expect=422)
    assert (problem["code"], problem["params"]) == (
        "event_misfits_schema",
        {"type": code, "rule": "properties/name/type"},
    )
    path = f"/internal/rejected-events/{problem['rejected_event_id']}"
    assert marker in site.get(path)["detail"]
    seen = site.call("GET", path, headers=site.add_key("viewer")["headers"])
    assert (seen["detail"], seen["detail_code"]) == (f"It does not fit the schema of {code}, [hidden]", problem["code"])


def test_a_verdict_lists_the_codes_of_its_statements(site, redirected):
    _, subscription, delivery = redirected
    (verdict,) = site.get(f"/internal/events/{delivery['event_id']}/explain", subscription_id=subscription["id"])[
        "data"
    ]
    assert verdict["detail_codes"] == ["not_reached", "attempt_failed", "redirected", "dead_letter"]
    assert verdict["next_step_codes"] == ["remedy_then_retry", "follow_or_accept_redirect"]


MDP = 'Expected HTTP 200 with a JSON body whose "code" is 0, but got HTTP 200 with '
FAILING = "Every send has failed for 1.5 hours. The last error: "
OLD_SENTENCES = [
    ("HTTP 503", "http_status"),
    (REDIRECT.format("/PRIVATE while connecting"), "redirected"),
    ("Timed out after 500 ms while waiting for the reply", "timed_out"),
    ("Connection refused while connecting", "connection_failed"),
    ("a.invalid does not resolve: Name or service not known", "host_not_found"),
    ("10.0.0.1 is not a public address", "address_not_public"),
    ("The server wants a client certificate that it trusts: TLSV13_ALERT", "client_certificate_wanted"),
    ("The transform failed: PRIVATE\n{quote} is not a public address", "transform_failed"),
    (MDP + 'code "PRIVATE"', "mdp_refused"),
    (MDP + "no code", "mdp_refused"),
    ("The token server answered HTTP 400", "token_refused"),
    ("The token server answered HTTP 400 (invalid_scope: PRIVATE (really))", "token_refused"),
    ("The token server answered HTTP 200 without a usable access_token", "token_unusable"),
    ("The token server answered HTTP 200 without a usable access_token (PRIVATE)", "token_unusable"),
    (
        "The token server could not be reached: The proxy refused the request: HTTP 403 PRIVATE",
        "token_server_unreachable",
    ),
    (FAILING + "HTTP 500", "disabled_as_failing"),
    (FAILING + REDIRECT.format("/PRIVATE"), "disabled_as_failing"),
    (FAILING + "HTTP 302 [erased]", "disabled_as_failing"),
    ("Ended by hand, from the console.", "ended_by_hand"),
    ("The transform failed [erased]", "uncoded"),
    ("Words that no release is known to have written, {with} braces", "uncoded"),
    ("Unknown words, and then HTTP 307: PRIVATE", "uncoded_with_quote"),
]


@pytest.mark.parametrize(("sentence", "code"), OLD_SENTENCES)
def test_the_upgrade_keeps_a_sentences_words_and_sets_its_quote_apart(site, sentence, code):
    stored, quote = conversion._code_error(sentence)
    assert (stored["code"], read_phrase(stored, quote).in_full()) == (code, sentence)
    assert "PRIVATE" not in json.dumps(stored)
    assert site.sql("SELECT webhook_words(%s, %s) AS words", [json.dumps(stored), quote]) == [{"words": sentence}]


def test_the_quote_of_an_inner_phrase_is_stored_apart_too():
    phrase = Phrase("token_server_unreachable", cause=Phrase("proxy_refused", quote="403 private\0"))
    assert "private" not in json.dumps(json_of(phrase))
    assert read_phrase(json_of(phrase), quote_of(phrase)).in_full().endswith("HTTP 403 private\\u0000")
