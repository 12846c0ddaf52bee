"""Asking a token server for the tokens of OAUTHBEARER."""

import base64
import json
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from app.wire.broker import tokens
from app.wire.broker.tokens import NoToken, TokenProvider

SECRET = "hunter2"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000)
    monkeypatch.setattr(tokens, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def issuing(server, expires_in=100):
    return lambda _: (200, json.dumps({"access_token": f"t-{len(server.requests)}", "expires_in": expires_in}).encode())


def provider_for(server, secret=SECRET):
    return TokenProvider(server.url, "shop", secret, {"scope": "kafka read"}, {})


def test_connections_share_one_token_that_was_asked_for_with_client_credentials(receiver):
    receiver.answer, provider = issuing(receiver), provider_for(receiver, "a:b é")
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(lambda _: provider.token(), range(1000))) == {"t-1"}
    (request,) = receiver.requests
    assert dict(parse_qsl(request.body.decode())) == {"grant_type": "client_credentials", "scope": "kafka read"}
    assert base64.b64decode(request.headers["authorization"].removeprefix("Basic ")) == b"shop:a%3Ab%20%C3%A9"


@pytest.mark.parametrize(("expires_in", "seconds"), [(100, 75), ("100", 75), (None, 45), (86_400, 300)])
def test_a_token_is_renewed_before_it_expires(receiver, clock, expires_in, seconds):
    receiver.answer, provider = issuing(receiver, expires_in), provider_for(receiver)
    provider.token()
    clock.now += seconds - 1
    assert provider.token() == "t-1"
    clock.now += 1
    assert provider.token() == "t-2"


def test_a_token_serves_through_an_outage_until_it_expires_and_retry_after_is_obeyed(receiver, clock):
    receiver.answer, provider = issuing(receiver), provider_for(receiver)
    provider.token()
    receiver.answer = (429, b"", {"Retry-After": "60"})
    clock.now += 80
    assert provider.token() == "t-1"
    receiver.answer = issuing(receiver)
    clock.now += 59
    with pytest.raises(NoToken, match="answers 429"):
        provider.token()
    clock.now += 1
    assert provider.token() == "t-3"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((400, f'{{"error": "invalid_scope", "error_description": "{SECRET}"}}'.encode()), "KAFKA_OAUTH_SCOPE"),
        ((401, f'{{"error": "{SECRET}"}}'.encode()), "KAFKA_OAUTH_CLIENT_SECRET"),
        ((307, b"", {"Location": "/elsewhere"}), "answers 307"),
        ((200, f"<html>{SECRET}</html>".encode()), "without an access_token"),
        ((200, b'{"access_token": "a\\u0001b=c"}'), "without an access_token"),
        (None, "cannot be reached"),
    ],
)
def test_a_failure_is_named_without_the_secret_and_remembered_for_a_moment(receiver, clock, answer, words):
    receiver.answer, provider = answer, provider_for(receiver)
    for _ in range(10):
        with pytest.raises(NoToken, match=words) as raised:
            provider.token()
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    assert len(receiver.requests) == 1
