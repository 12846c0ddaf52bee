"""A partner is not trusted: each of the portal's limits, and another subscriber's ids on every route."""

import re

import pytest

from tests.edges.pages.visitor import error_beside, routes_of
from tests.support.site import DELIVERIES, PARTNERS_HOST, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for


def settings_of(site, subscription):
    return site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")


def replay(site, partner, subscription, include, **fields):
    """How many deliveries the partner's replay queued."""
    assert partner.post("/replays", include=include, confirmed="yes", **fields).ok
    path = f"{SUBSCRIPTIONS}/{subscription['id']}/replays"
    finished = wait_for(lambda: (latest := site.get(path)["data"][0])["state"] == "done" and latest)
    assert finished["actor"] == "portal"
    return finished["created"] + finished["reopened"]


def stalled_replay(site, subscription, actor):
    """A running replay that no worker takes up, because the sweep believes that one is at work on it."""
    (row,) = site.sql(
        """INSERT INTO webhook_replays (subscription_id, actor, include, until, updated_at)
        VALUES (%s, %s, '["dead"]', now(), now() + interval '1 day') RETURNING id""",
        [number(subscription["id"]), actor],
    )
    return f"rpl_{row['id']:x}"


def test_no_route_shows_or_touches_what_is_another_subscribers(site, receiver, new_receiver, partner_of):
    other_receiver = new_receiver(500)
    other = site.subscribe(other_receiver, subscriber_name=unique("Rival"), max_attempts=1)
    delivery = site.delivery(site.publish(other), state="dead")
    their_replay = stalled_replay(site, other, "portal")
    own = site.subscribe(receiver, franchise_id=other["franchise_id"])
    partner = partner_of(own)
    before = settings_of(site, other)
    ids = (other["id"], delivery["id"], delivery["event_id"], their_replay)
    named = ({}, {"subscription_id": other["id"]}, {"id": delivery["id"]}, {"ids": delivery["id"]})

    for method, rule in sorted(routes_of("portal") - {("POST", "/sign-out"), ("GET", "/enter")}):
        send = partner.get if method == "GET" else partner.post
        if "<" in rule:
            answers = [send(re.sub("<.*?>", their_id, rule)) for their_id in ids]
            if "<sub>" in rule and "<id>" in rule:
                own_rule = rule.replace("<sub>", own["id"])
                answers += [send(own_rule.replace("<id>", their_id)) for their_id in ids]
            assert {answer.status_code for answer in answers} == {404}, rule
            if re.findall("<.*?>", rule) == ["<sub>"]:
                answers += [send(rule.replace("<sub>", own["id"]), **fields) for fields in named]
        else:
            answers = [send(rule, **fields) for fields in named]
        for answer in answers:
            shown = re.sub(r'(action|value|href)="[^"]*\?[^"]*"', "", answer.text)  # The address that was asked for.
            assert answer.status_code < 500, rule
            for private in (other["subscriber_name"], other_receiver.url, f"/{delivery['id']}", their_replay):
                assert private not in shown, rule

    assert settings_of(site, other) == before
    assert site.delivery(delivery) == delivery
    assert site.get(f"/internal/replays/{their_replay}")["state"] == "running"
    assert len(other_receiver.requests) == 1


def test_events_stay_within_those_allowed(site, receiver, partner_of):
    subscription = site.subscribe(receiver, events=["order.paid"], allowed_events=["order.paid", "order.ready"])
    partner = partner_of(subscription)
    for entry in ("order.refunded", "order.*", "*", "webhook.delivery.dead"):
        assert "is not among" in error_beside(partner.post("/settings", events=["order.paid", entry]), "events")
    assert partner.post("/test", event_type="order.refunded").status_code == 403
    assert settings_of(site, subscription)["events"] == ["order.paid"]

    assert partner.post("/settings", events=["order.ready"]).ok
    assert settings_of(site, subscription)["events"] == ["order.ready"]
    for path in ("/events", "/settings", "/deliveries"):
        assert set(re.findall(r"order\.[\w*]+", partner.read(path))) == {"order.paid", "order.ready"}


@pytest.mark.parametrize(
    "field", ["franchise_id", "store_id", "filter", "transform", "headers", "is_suspended", "allowed_events", "secret"]
)
def test_what_is_the_operators_cannot_be_changed(site, receiver, partner_of, field):
    subscription = site.subscribe(receiver, is_suspended=True, headers={"X-Key": "k"})
    partner, before = partner_of(subscription), settings_of(site, subscription)
    value = {"is_suspended": "false", "secret": "A" * 32, "allowed_events": "*"}.get(field, "data")
    for path in ("/settings", "/switch", "/rotate"):
        assert partner.post(path, **{field: value}).status_code in (403, 422)
    assert settings_of(site, subscription) == before


def test_a_new_url_is_exempt_from_the_address_guard_only_if_the_operator_set_it(site, new_receiver, partner_of):
    receiver, internal = new_receiver(), new_receiver()
    subscription = site.subscribe(receiver)
    partner = partner_of(subscription)
    for url in (internal.url, receiver.url + "/v2", receiver.url + "?admin=1"):
        assert "not a public address" in error_beside(partner.post("/settings", webhook_url=url), "webhook_url")
    assert partner.post("/settings", contact_email="ops@partner.test").ok
    partner.post("/test")
    assert receiver.wait()[0].target == "/hooks"
    assert not internal.requests


def test_what_the_operator_ended_cannot_be_sent(site, new_receiver, partner_of):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, retry_backoff=[3600])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.post(f"{DELIVERIES}/{delivery['id']}/end")
    partner = partner_of(subscription)
    assert partner.post(f"/deliveries/{delivery['id']}/retry", confirmed="yes").status_code == 403
    assert "Skipped 1 delivery" in partner.post("/deliveries/retry", ids=delivery["id"]).text
    assert partner.post("/replays", include="ended").status_code == 403
    assert partner.post("/retarget").ok
    assert replay(site, partner, subscription, ["dead", "missing", "delivered"]) == 0
    site.delivery(delivery, 0, state="ended", attempt_number=1, retry_requested_at=None)


def test_what_a_suspension_withheld_cannot_be_sent_but_what_a_pause_missed_can(site, receiver, partner_of):
    subscription = site.subscribe(receiver)
    partner = partner_of(subscription)
    delivered = site.delivery(site.publish(subscription, {"n": 1}), state="delivered")
    site.change(subscription, is_suspended=True)
    site.publish(subscription, {"n": 2})
    assert partner.post(f"/deliveries/{delivered['id']}/retry", confirmed="yes").status_code == 403
    assert [partner.post(path).status_code for path in ("/test", "/replays")] == [409, 409]

    site.change(subscription, is_suspended=False)
    partner.post("/switch", is_active="false")
    site.publish(subscription, {"n": 3})
    partner.post("/switch", is_active="true")
    assert replay(site, partner, subscription, "missing") == 1
    assert [request.data["n"] for request in receiver.wait(2)] == [1, 3]


def test_what_was_not_allowed_at_the_time_cannot_be_sent(site, receiver, partner_of):
    subscription = site.subscribe(receiver, events=["order.paid"], allowed_events=["order.paid", "order.ready"])
    for code in ("order.refunded", "order.ready"):
        site.publish(subscription, type=code)
    site.change(subscription, allowed_events=["order.*"])
    partner = partner_of(subscription)
    assert partner.post("/settings", events="order.*").ok
    assert replay(site, partner, subscription, "missing") == 1
    assert receiver.wait()[0].json["type"] == "order.ready"


def test_what_is_older_than_the_subscription_cannot_be_sent(site, receiver, partner_of):
    scope = {"franchise_id": unique("f")}
    event = site.publish(scope)
    subscription = site.subscribe(receiver, **scope)
    partner = partner_of(subscription)
    assert replay(site, partner, subscription, "missing", since="2001-01-01") == 0

    site.act(subscription, "replay", {"include": ["missing"]})
    by_the_operator = site.delivery(event, state="delivered")
    assert partner.post(f"/deliveries/{by_the_operator['id']}/retry", confirmed="yes").status_code == 403
    assert replay(site, partner, subscription, "delivered", since="2001-01-01") == 0


def test_a_body_is_shown_only_as_it_was_sent(site, receiver, partner_of):
    hidden = unique("hidden")
    subscription = site.subscribe(receiver, transform="{total: abs(data.total)}", headers={"X-Key": hidden})
    sent = site.delivery(
        site.publish(subscription, {"total": 7, "card": hidden}, ordering_key=hidden), state="delivered"
    )
    failed = site.delivery(site.publish(subscription, {"total": hidden}), error_kind="transform")
    partner = partner_of(subscription)
    assert receiver.requests[0].body.decode() in partner.read(f"/deliveries/{sent['id']}")
    assert "The body could not be built" in partner.read(f"/deliveries/{failed['id']}")
    for path in ("/", "/deliveries", f"/deliveries/{sent['id']}", f"/deliveries/{failed['id']}", "/settings"):
        assert hidden not in partner.read(path), path


def test_a_partner_cancels_their_own_replay_but_not_the_operators(site, receiver, partner_of):
    subscription = site.subscribe(receiver)
    partner = partner_of(subscription)
    for actor, status, state in (("portal", 200, "cancelled"), ("console", 403, "running")):
        running = stalled_replay(site, subscription, actor)
        assert partner.post(f"/replays/{running}/cancel").status_code == status
        assert site.get(f"/internal/replays/{running}")["state"] == state


def test_a_partners_retry_goes_to_the_url_that_they_fixed(site, new_receiver, partner_of):
    receiver = new_receiver(lambda request: 200 if request.target == "/hooks" else 404, host=PARTNERS_HOST)
    subscription = site.subscribe(receiver.url + "-typo", max_attempts=1)
    dead = site.delivery(site.publish(subscription), state="dead")
    partner = partner_of(subscription)
    partner.post("/settings", webhook_url=receiver.url)
    assert partner.get("/find", id=f" {dead['id']} ").url.endswith(f"/deliveries/{dead['id']}")
    partner.post(f"/deliveries/{dead['id']}/retry", confirmed="yes")
    assert [action["actor"] for action in site.delivery(dead, state="delivered")["actions"]] == ["portal"]


def test_a_partner_who_moves_to_another_origin_leaves_the_operators_headers_behind(site, new_receiver, partner_of):
    old, new = new_receiver(503), new_receiver(host=PARTNERS_HOST)
    subscription = site.subscribe(old, headers={"X-Key": "the operator's"}, retry_backoff=[3600])
    waiting = site.delivery(site.publish(subscription), state="retrying")
    partner = partner_of(subscription)
    assert partner.post("/settings", webhook_url=new.url).ok
    partner.post("/retarget")
    site.delivery(waiting, state="delivered")
    ((before,), (after,)) = old.requests, new.requests
    assert (before.headers["x-key"], after.headers.get("x-key")) == ("the operator's", None)
    assert after.headers["webhook-id"] == before.headers["webhook-id"]
