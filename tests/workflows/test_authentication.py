"""Basic and OAuth2 authentication to receivers."""

import json
import secrets
from contextlib import ExitStack, closing

import pytest
import trustme
from svix.webhooks import Webhook
from werkzeug.datastructures import Authorization

from tests.conftest import QUICK
from tests.support.gateways import CLIENT_SECRET, TokenServer, demanding, identity, pem
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

MASK = "********"
BASIC = {"type": "basic", "username": "pos", "password": "first-password"}


@pytest.fixture(scope="module")
def site(servers):
    """With one worker, since each has its own tokens."""
    with closing(servers.new_site(**QUICK, LOG_LEVEL="DEBUG")) as site:
        site.start("web", "worker")
        yield site
        assert "Traceback" not in site.logs()


@pytest.fixture
def new_token_server(monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with ExitStack() as cleanup:
        yield lambda **options: cleanup.enter_context(closing(TokenServer(**options)))


@pytest.fixture
def tokens(new_token_server):
    return new_token_server()


def login_of(request):
    found = Authorization.from_header(request.headers.get("authorization"))
    return found and (found.username, found.password)


def all_that_is_kept(site, subscription):
    own = f"{SUBSCRIPTIONS}/{subscription['id']}"
    answers = [site.get(own), site.get(f"{own}/changes"), *map(site.delivery, site.deliveries(subscription)[:3])]
    rows = site.sql(
        "SELECT s::text, v::text AS version FROM webhook_subscriptions s"
        " JOIN webhook_subscription_versions v ON v.subscription_id = s.id WHERE s.id = %s",
        [number(subscription["id"])],
    )
    return json.dumps([subscription, answers, rows], ensure_ascii=False) + site.logs()


def refusal(site, subscription, **fields):
    problem = site.call("PATCH", f"{SUBSCRIPTIONS}/{subscription['id']}", fields, expect=422)
    return json.dumps(problem)


def test_a_login_in_the_url_becomes_basic_and_is_never_shown_again(site, new_receiver):
    def echo(request):
        return 200, json.dumps([request.headers["authorization"], login_of(request)]).encode()

    receiver = new_receiver(echo)
    subscription = site.subscribe(receiver.url.replace("://", "://us%20er:p%40ss:w@rd%C3%A9@"))
    assert subscription["webhook_url"] == receiver.url
    assert subscription["auth"] == {"type": "basic", "username": "us er", "password": MASK}
    (attempt,) = site.delivery(site.publish(subscription), state="delivered")["attempts"]
    assert login_of(receiver.requests[0]) == ("us er", "p@ss:w@rdé")
    assert attempt["request"]["headers"]["Authorization"] == MASK
    kept = all_that_is_kept(site, subscription)
    assert [
        text for text in ("p@ss", "p%40ss", receiver.requests[0].headers["authorization"][6:]) if text in kept
    ] == []


def test_a_user_name_without_a_password_is_the_secret(site, receiver):
    subscription = site.subscribe(receiver.url.replace("://", "://live-key-123@"))
    site.change(subscription, auth=subscription["auth"], subscriber_name="Renamed")
    site.delivery(site.publish(subscription), state="delivered")
    assert login_of(receiver.requests[0]) == ("live-key-123", "")
    assert "auth.username" in refusal(site, subscription, auth=subscription["auth"] | {"password": "x"})
    assert "live-key-123" not in all_that_is_kept(site, subscription)


def test_what_waits_is_sent_with_the_current_password_in_place_of_its_old_header(site, new_receiver):
    receiver = new_receiver(lambda request: 200 if login_of(request) == ("pos", "second-password") else 401)
    subscription = site.subscribe(receiver, headers={"authorization": "Bearer stale"}, max_attempts=1)
    dead = site.delivery(site.publish(subscription), state="dead")
    assert "Authorization header" in refusal(site, subscription, auth=BASIC)
    site.change(subscription, auth=BASIC, headers=None)
    site.change(subscription, auth=BASIC | {"password": "second-password"})
    for unchanged in (BASIC | {"password": "second-password"}, {"type": " Basic", "username": "pos"}):
        site.change(subscription, auth=unchanged)
    site.post(f"{DELIVERIES}/{dead['id']}/retry")
    site.delivery(dead, state="delivered")
    assert len(receiver.requests[-1].handler.headers.get_all("Authorization")) == 1
    changes = site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/changes")["data"]
    assert (len(changes), list(changes[0]["changes"])) == (3, ["auth"])
    site.change(subscription, auth=None)
    site.delivery(site.publish(subscription), state="dead")
    assert "authorization" not in receiver.requests[-1].headers


def test_credentials_go_only_to_the_origin_that_they_were_set_for(site, new_receiver):
    first, second = new_receiver(500), new_receiver(401)
    subscription = site.subscribe(first, auth=BASIC, max_attempts=1)
    earlier = site.delivery(site.publish(subscription), state="dead")
    callback = {"subscription_id": subscription["id"], "method": "ping", "data": {}, "notify_url": second.url}
    site.delivery(site.post("/internal/callbacks", callback), state="dead")

    (warning,) = site.change(subscription, webhook_url=second.url, auth=subscription["auth"])["warnings"]
    assert f"set for http://127.0.0.1:{first.port}" in warning
    event = site.publish(subscription)
    site.delivery(event, state="dead")
    assert warning in json.dumps(site.get(f"/internal/events/{event}/explain"))
    assert "must be given again" in refusal(site, subscription, auth=subscription["auth"] | {"username": "other"})

    assert site.change(subscription, auth=BASIC)["warnings"] == []
    site.delivery(site.publish(subscription), state="dead")
    site.post(f"{DELIVERIES}/{earlier['id']}/retry")
    login = ("pos", "first-password")
    assert [login_of(request) for request in first.wait(2)] == [login, None]
    assert [login_of(request) for request in second.requests] == [None, None, login]


@pytest.mark.parametrize("client_auth", ["basic", "body"])
def test_sends_share_one_token_and_one_more_when_it_is_revoked(site, new_receiver, new_token_server, client_auth):
    tokens = new_token_server(client_auth=client_auth)
    receiver = new_receiver(tokens.check)
    auth = tokens.auth | {"scope": ["orders:write", "hooks"], "audience": "https://api.partner.example"}
    subscription = site.subscribe(receiver, auth=auth, max_attempts=1, timeout_ms=30_000)
    site.publish_many(site.event_for(subscription) for _ in range(60))
    site.wait_for_counts(subscription, delivered=60)
    site.change(subscription, subscriber_name="Renamed", auth=subscription["auth"])
    site.delivery(site.publish(subscription), state="delivered")
    (form,) = tokens.forms
    assert (form["scope"], form["audience"]) == ("orders:write hooks", auth["audience"])

    tokens.valid.clear()
    site.publish_many(site.event_for(subscription) for _ in range(60))
    site.wait_for_counts(subscription, delivered=121)
    assert len(tokens.forms) == 2
    kept = all_that_is_kept(site, subscription)
    assert [text for text in (CLIENT_SECRET, *tokens.issued) if text in kept] == []


def test_a_token_is_renewed_before_it_expires(site, new_receiver, new_token_server):
    tokens = new_token_server(lifetime=3)
    receiver = new_receiver(tokens.check)
    subscription = site.subscribe(receiver, auth=tokens.auth, rate_limit=20, timeout_ms=30_000)
    site.publish_many(site.event_for(subscription) for _ in range(70))
    site.wait_for_counts(subscription, delivered=70)
    assert len(receiver.requests) == 70, "One was refused."
    assert 2 <= len(tokens.issued) < 20


def test_a_401_gets_one_more_try_and_no_more(site, new_receiver, tokens):
    receiver = new_receiver(401)
    subscription = site.subscribe(receiver, auth=tokens.auth, max_attempts=1)
    event = site.publish(subscription)
    site.delivery(event, state="dead", attempt_number=2, error_kind="http_status")
    assert [request.headers["authorization"] for request in receiver.requests] == [f"Bearer {t}" for t in tokens.issued]
    assert len(tokens.issued) == 2
    assert "the scope and audience" in json.dumps(site.get(f"/internal/events/{event}/explain"))


def test_a_failure_to_get_a_token_is_explained(site, receiver, new_receiver, tokens):
    said = json.dumps({"error": "invalid_client", "error_description": f"Unknown: {CLIENT_SECRET}\0"}).encode()
    causes = [
        ({"client_secret": "wrong"}, "HTTP 401 (invalid_client"),
        ({"token_url": new_receiver((400, said)).url}, f"Unknown: {MASK}"),
        ({"token_url": new_receiver((200, b"<html>")).url}, "without a usable access_token"),
        ({"token_url": new_receiver((200, rb'{"access_token": "a\r\nX: y"}')).url}, "without a usable access_token"),
        ({"token_url": new_receiver((307, b"", {"Location": tokens.url})).url}, "HTTP 307"),
        ({"token_url": new_receiver(lambda _: None).url}, "could not be reached"),
    ]
    events = [site.publish(site.subscribe(receiver, auth=tokens.auth | auth, max_attempts=2)) for auth, _ in causes]
    for event, (_, cause) in zip(events, causes, strict=True):
        assert cause in site.delivery(event, state="dead", attempt_number=2, error_kind="auth")["error"]
    assert "Check the token URL" in json.dumps(site.get(f"/internal/events/{events[0]}/explain"))
    assert receiver.requests == []


def test_a_slow_token_server_delays_only_its_own_subscriptions(site, receiver, new_token_server):
    slow, quick = new_token_server(), new_token_server()
    slow.is_open.clear()
    waiting = site.subscribe(receiver, auth=slow.auth, timeout_ms=60_000)
    site.publish_many(site.event_for(waiting) for _ in range(40))
    wait_for(lambda: slow.forms)
    for auth in (quick.auth, None):
        site.delivery(site.publish(site.subscribe(receiver, auth=auth)), state="delivered")
    assert (len(slow.forms), len(receiver.requests)) == (1, 2)
    impatient = site.subscribe(receiver, auth=slow.auth, timeout_ms=200, max_attempts=1)
    site.delivery(site.publish(impatient), state="dead", error_kind="auth")
    slow.is_open.set()
    site.wait_for_counts(waiting, delivered=40)


def test_a_token_server_may_demand_the_certificate_too(site, new_receiver, new_token_server):
    ca = trustme.CA()
    tokens = new_token_server(tls=demanding(ca, ca))
    receiver = new_receiver(tokens.check, tls=demanding(ca, ca))
    subscription = site.subscribe(receiver, auth=tokens.auth, tls=identity(ca) | {"ca_certificate": pem(ca.cert_pem)})
    site.delivery(site.publish(subscription), state="delivered")


def test_bad_authentication_is_refused_by_its_field_and_changes_nothing(site, receiver, new_receiver, tokens):
    subscription = site.subscribe(receiver, auth=tokens.auth)
    stored = subscription["auth"]
    for fields, *words in [
        ({"auth": "basic"}, "must be an object"),
        ({"auth": {"type": "digest"}}, "auth.type"),
        ({"auth": BASIC | {"username": "a:b"}}, "auth.username", "colon"),
        ({"auth": BASIC | {"password": "a\nb"}}, "auth.password"),
        ({"auth": BASIC | {"password": MASK}}, "auth.password", "none is stored"),
        ({"auth": BASIC | {"scope": "x"}}, "auth.scope"),
        ({"auth": stored | {"client_secret": " "}}, "auth.client_secret", "empty"),
        ({"auth": stored | {"token_url": new_receiver().url}}, "auth.client_secret", "another token server"),
        ({"auth": tokens.auth | {"token_url": new_receiver(host="127.0.0.2").url}}, "auth.token_url", "not a public"),
        ({"auth": tokens.auth | {"token_url": tokens.url.replace("://", "://a:b@")}}, "auth.token_url"),
        ({"auth": BASIC, "webhook_url": receiver.url.replace("://", "://a:b@")}, "not in both"),
        ({"headers": {"Authorization": "x"}}, "Authorization header"),
    ]:
        said = refusal(site, subscription, **fields)
        assert [word for word in words if word not in said] == [], said
    assert len(site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/changes")["data"]) == 1


def test_damaged_credentials_stop_the_sends_until_they_are_set_again(site, receiver):
    subscription = site.subscribe(receiver, auth=BASIC)
    wipe = "UPDATE webhook_subscription_versions SET credentials_encrypted = NULL WHERE subscription_id = %s"
    site.sql(wipe, [number(subscription["id"])])
    event = site.publish(subscription)
    wait_for(lambda: site.get("/internal/alerts", subscription_id=subscription["id"])["data"])
    assert "auth" in refusal(site, subscription, subscriber_name="Renamed")
    site.change(subscription, auth=BASIC)
    site.delivery(event, state="delivered")
    assert [login_of(request) for request in receiver.requests] == [("pos", "first-password")]


def test_the_svix_prefix_is_verified_by_the_svix_package(site, receiver):
    subscription = site.subscribe(receiver, protocol_options={"header_prefix": " Svix-"})
    site.delivery(site.publish(subscription, {"n": 1}), state="delivered")
    plain = site.change(subscription, protocol_options={"header_prefix": None})
    site.publish(subscription)
    prefixed, usual = receiver.wait(2)
    for prefix in ("svix-", "webhook-"):
        headers = {name: value for name, value in prefixed.headers.items() if name.startswith(prefix)}
        Webhook(subscription["whsec_secret"]).verify(prefixed.body, headers)
    assert (plain["protocol_options"], "svix-id" in usual.headers) == ({"signing": "hmac"}, False)
    assert "svix-id" in refusal(
        site, subscription, protocol_options={"header_prefix": "svix"}, headers={"Svix-Id": "1"}
    )


def test_credentials_outlive_the_key_and_later_rules_apply_to_what_is_stored(new_site, new_receiver, tokens):
    ca, site = trustme.CA(), new_site("web", WEBHOOK_ALLOWED_NETWORKS="127.0.0.0/30")
    secure, plain = new_receiver(tls=demanding(ca, ca)), new_receiver()
    unlisted = new_receiver(host="127.0.0.2", tls=demanding(ca, ca))
    tls = identity(ca) | {"ca_certificate": pem(ca.cert_pem)}
    events = [
        site.publish(site.subscribe(secure, auth=BASIC, tls=tls)),
        site.publish(site.subscribe(plain)),
        site.publish(site.subscribe(secure, auth=tokens.auth, tls=tls)),
        site.publish(site.subscribe(secure, auth=tokens.auth | {"token_url": unlisted.url}, tls=tls)),
    ]
    site.parts["web"].stop()
    site.url, old_key = None, site.settings["WEBHOOK_SECRET_KEY"]
    site.settings["WEBHOOK_SECRET_KEY"] = secrets.token_hex(32)
    assert site.run("rekey", WEBHOOK_OLD_SECRET_KEYS=old_key).returncode == 0
    site.start("web", "worker", WEBHOOK_HTTPS_ONLY=" True", WEBHOOK_ALLOWED_NETWORKS="127.0.0.1/32")

    site.delivery(events[0], state="delivered")
    assert [login_of(request) for request in secure.requests] == [("pos", "first-password")]
    assert "WEBHOOK_HTTPS_ONLY" in site.delivery(events[1], state="dead", error_kind="blocked_address")["error"]
    assert "WEBHOOK_HTTPS_ONLY" in site.delivery(events[2], error_kind="auth")["error"]
    assert "not a public address" in site.delivery(events[3], error_kind="auth")["error"]
    assert plain.requests == tokens.forms == unlisted.requests == []
    subscription = site.subscribe(secure, franchise_id=unique("f"))
    for fields in ({"webhook_url": plain.url}, {"auth": tokens.auth}):
        assert "WEBHOOK_HTTPS_ONLY" in refusal(site, subscription, **fields)
