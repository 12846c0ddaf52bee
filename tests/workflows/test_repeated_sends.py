"""A request that is sent again at once, and what the log shows of it."""

import gzip
import json
from contextlib import closing
from datetime import datetime

import pytest

from tests.conftest import QUICK
from tests.support.gateways import TokenServer


@pytest.fixture(scope="module")
def site(servers):
    """With one worker, since each has its own connections and tokens."""
    with closing(servers.new_site(**QUICK)) as site:
        site.start("web", "worker")
        yield site
        assert "Traceback" not in site.logs()


@pytest.fixture
def tokens(monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with closing(TokenServer()) as server:
        yield server


def in_turn(*answers):
    remaining = iter(answers)
    return lambda _: next(remaining)


def test_both_sends_are_logged_when_a_kept_connection_closes_after_the_request_was_read(site, new_receiver):
    receiver = new_receiver(in_turn(200, None, 200))
    subscription = site.subscribe(receiver, max_attempts=1)
    site.delivery(site.publish(subscription), state="delivered")
    delivery = site.delivery(site.publish(subscription), state="delivered")

    lost, answered = delivery["attempts"]
    assert (lost["error_kind"], lost["response"], answered["response_status"]) == ("connect", None, 200)
    assert "keep-alive" in lost["error"]
    assert [request.headers["webhook-attempt"] for request in receiver.requests[1:]] == ["1", "2"]
    for attempt, request in zip((lost, answered), receiver.requests[1:], strict=True):
        logged = {name.lower(): value for name, value in attempt["request"]["headers"].items()}
        assert logged.items() <= request.headers.items()
        assert attempt["request"]["body"].encode() == request.body


def test_a_send_that_is_repeated_at_once_uses_none_of_max_attempts(site, new_receiver):
    receiver = new_receiver(in_turn(200, None, 500, 500, 500))
    subscription = site.subscribe(receiver, max_attempts=3)
    site.delivery(site.publish(subscription), state="delivered")
    delivery = site.delivery(site.publish(subscription), state="dead")
    assert [attempt["response_status"] for attempt in delivery["attempts"]] == [None, 500, 500, 500]


def test_a_request_that_always_closes_the_connection_is_repeated_only_once(site, new_receiver):
    receiver = new_receiver(lambda request: None if request.data else 200)
    subscription = site.subscribe(receiver, max_attempts=1)
    site.publish_many(site.event_for(subscription) for _ in range(30))
    site.wait_for_counts(subscription, delivered=30)
    site.delivery(site.publish(subscription, {"crash": True}), state="dead", attempt_number=2)
    assert len(receiver.requests) == 32


def test_the_send_with_a_revoked_token_is_logged_too(site, new_receiver, tokens):
    subscription = site.subscribe(new_receiver(tokens.check), auth=tokens.auth, max_attempts=1)
    for _ in range(2):
        site.delivery(site.publish(subscription), state="delivered")
        tokens.valid.clear()
        delivery = site.delivery(site.publish(subscription), state="delivered")
        assert [attempt["response_status"] for attempt in delivery["attempts"]] == [401, 200]
        assert [token for token in tokens.issued if token in json.dumps(delivery)] == []


def test_no_more_tokens_are_fetched_once_a_fresh_one_was_refused_too(site, new_receiver, tokens):
    receiver = new_receiver(lambda request: 401 if request.data["is_refused"] else 200)
    subscription = site.subscribe(receiver, auth=tokens.auth, max_attempts=1, max_concurrency=4, timeout_ms=30_000)
    site.publish_many(site.event_for(subscription, {"is_refused": n % 2 == 0}) for n in range(40))
    site.wait_for_counts(subscription, delivered=20, dead=20)
    assert len(tokens.issued) == 2


@pytest.mark.parametrize("status", [429, 503])
def test_a_token_servers_retry_after_is_obeyed_and_holds_the_other_deliveries(site, new_receiver, tokens, status):
    token_server = new_receiver((status, b'{"error": "slow_down"}', {"Retry-After": "3600"}))
    subscription = site.subscribe(new_receiver(), auth=tokens.auth | {"token_url": token_server.url})
    delivery = site.delivery(site.publish(subscription), state="retrying", error_kind="auth")
    assert delivery["error"] == (
        f"The token server answered HTTP {status} (slow_down), and its Retry-After asks for a wait of 3600 s"
    )
    wait = datetime.fromisoformat(delivery["next_attempt_at"]) - datetime.fromisoformat(delivery["created_at"])
    assert wait.total_seconds() > 3590
    assert "Retry-After" in json.dumps(site.get(f"/internal/events/{site.publish(subscription)}/explain"))

    site.post(f"/internal/webhook-deliveries/{delivery['id']}/retry")
    site.delivery(delivery, attempt_number=2, error_kind="auth")
    assert len(token_server.requests) == 1


def test_a_compressed_token_and_a_compressed_mdp_reply_are_understood(site, new_receiver, tokens):
    gzipped = {"Content-Encoding": "gzip"}
    token_server = new_receiver((200, gzip.compress(b'{"access_token": "a-token"}'), gzipped))
    receiver = new_receiver((200, gzip.compress(b'{"code":0}'), gzipped))
    mdp = {"protocol": "mdp", "protocol_options": {"app_key": "k"}, "max_attempts": 1}
    subscription = site.subscribe(receiver, auth=tokens.auth | {"token_url": token_server.url}, **mdp)
    (attempt,) = site.delivery(site.publish(subscription), attempt_number=1)["attempts"]
    assert (attempt["error"], attempt["response"]["body"]) == (None, '{"code":0}')
