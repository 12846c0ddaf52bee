"""A partner's one portal, and what no link may get: withdrawn events, hidden fields, or word of another's URL."""

import re

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.edges.pages.test_journeys import badge, follow, press
from tests.edges.pages.test_portal import replay, settings_of
from tests.edges.pages.visitor import error_beside, routes_of
from tests.support.site import PARTNERS_HOST, SUBSCRIPTIONS, path_of, unique

HIDING = "{total: data.total}"
ORDER = {"total": 7, "card": "4111"}


@pytest.fixture
def receiver(new_receiver):
    return new_receiver(host=PARTNERS_HOST)


def add(portal, partner, url, **fields):
    defaults = {"subscriber_name": "Own", "franchise_id": "*", "events": "order.paid"}
    return portal.post(f"/partners/{partner['id']}/new", webhook_url=url, **defaults | fields)


def endpoints_of(site, partner):
    return site.get(SUBSCRIPTIONS, partner_id=partner["id"])["data"]


def test_an_operator_invites_a_partner_who_adds_tests_and_deletes_an_endpoint(site, console, receiver):
    name, franchises = unique("Couriers") + "<b data-planted>", [unique("f"), unique("f")]

    def inspect():
        """The page fits a phone, and shows markup as text."""
        console.set_viewport_size({"width": 360, "height": 740})
        assert console.evaluate("document.documentElement.scrollWidth <= innerWidth"), console.url
        expect(console.locator("[data-planted]")).to_have_count(0)
        console.set_viewport_size({"width": 1280, "height": 800})

    follow(console, "Partners")
    follow(console, "New partner")
    console.get_by_label("Name").fill(name)
    console.get_by_label("Franchises").fill("\n".join(franchises))
    console.get_by_label("Other patterns").fill("order.payd")
    press(console, "Create partner")
    expect(console.locator("#allowed_events-error")).to_contain_text("The nearest registered code is order.paid")
    inspect()
    console.get_by_label("order.payd").uncheck()
    console.get_by_label("order.paid").check()
    console.get_by_label("order.ready").check()
    press(console, "Create partner")
    follow(console, "Portal links")
    press(console, "Create link")
    console.goto(console.get_by_label("Portal link").input_value())

    follow(console, "Add an endpoint")
    console.get_by_label("Name", exact=True).fill("Live")
    console.get_by_label("Webhook URL").fill(receiver.url)
    console.get_by_label("Franchise").select_option(franchises[1])
    console.get_by_label("order.paid").check()
    console.get_by_label("Extra headers").fill("X-Key: their-own")
    console.get_by_text("Authentication and certificates").click()
    console.get_by_label("The receiver demands").select_option("basic")
    console.get_by_label("User name").fill("user")
    console.get_by_label("Password").fill("pass")
    inspect()
    press(console, "Add endpoint")
    secret = console.get_by_label("Secret").input_value()
    follow(console, "Continue")
    press(console, "Send test event")
    (request,) = receiver.wait()
    assert Webhook(secret).verify(request.body, request.headers)["franchise_id"] == franchises[1]
    assert (request.headers["x-key"], request.headers["authorization"]) == ("their-own", "Basic dXNlcjpwYXNz")
    follow(console, "All endpoints")
    expect(badge(console, "delivered")).to_be_visible()
    inspect()
    follow(console, "Deliveries")
    console.get_by_label("Find by webhook-id").fill(request.headers["webhook-id"])
    press(console, "Find")
    expect(console.get_by_text("Attempt 1")).to_be_visible()
    settings = console.get_by_role("link", name="Settings").get_attribute("href")

    console.goto("/console/partners")
    inspect()
    follow(console, name)
    expect(console.get_by_role("link", name="Live").first).to_be_visible()
    inspect()
    follow(console, "Edit")
    console.get_by_label("order.paid").uncheck()
    press(console, "Save")
    follow(console, "History")
    expect(console.get_by_text("order.paid, order.ready → order.ready")).to_be_visible()

    console.goto(settings)
    inspect()
    press(console, "Delete this endpoint")
    console.locator("#confirm-yes").click()
    expect(console.get_by_text("No endpoints yet")).to_be_visible()


def test_with_two_links_open_each_tab_changes_its_own_subscription(site, page, receiver):
    first, second = site.subscribe(receiver), site.subscribe(receiver)
    page.goto(site.act(first, "portal-link")["url"])
    page.goto(f"/portal/subscriptions/{first['id']}/settings")
    page.context.new_page().goto(site.act(second, "portal-link")["url"])
    page.get_by_label("Contact email").fill("first@partner.test")
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert [settings_of(site, each)["contact_email"] for each in (first, second)] == ["first@partner.test", None]


def test_no_route_opens_what_is_another_partners_or_the_rest_of_a_subscriptions_partner(site, receiver, partner_of):
    ours, theirs = site.add_partner(), site.add_partner()
    own, sibling, rival = (
        site.subscribe(receiver, partner_id=partner["id"], franchise_id=partner["franchise_ids"][n])
        for partner, n in ((ours, 0), (ours, 1), (theirs, 0))
    )
    for link_owner, partner, other in ((ours, theirs, rival), (own, ours, sibling)):
        portal, delivery = partner_of(link_owner), site.delivery(site.publish(other), state="delivered")
        ids = {"<partner>": partner["id"], "<sub>": other["id"], "<id>": delivery["id"]}
        for method, rule in routes_of("portal"):
            if "<sub>" in rule or "<partner>" in rule:
                path = re.sub(r"<\w+>", lambda name: ids[name[0]], rule)  # noqa: B023
                assert (portal.get if method == "GET" else portal.post)(path).status_code == 404, rule
        home = f"/{'partners' if link_owner is ours else 'subscriptions'}/{link_owner['id']}"
        assert portal.get(f"{home}/find", id=delivery["id"]).status_code == 404
        assert "Skipped 1" in portal.post(f"{home}/deliveries/retry", ids=delivery["id"]).text
        assert delivery["id"] not in portal.read(f"{home}/deliveries")
    assert portal.post("/settings", franchise_id="*").status_code == portal.post("/delete").status_code == 403
    portal = partner_of(ours)
    site.call("DELETE", path_of(ours))
    assert portal.get().status_code == 401


def test_a_new_endpoint_stays_within_the_grant_the_guard_and_the_count(site, receiver, new_receiver, partner_of):
    partner = site.add_partner(allowed_events=["order.paid"], max_subscriptions=1)
    site.subscribe(receiver, partner_id=partner["id"])
    portal = partner_of(partner)
    for fields in ({"franchise_id": "other"}, {"events": "order.*"}, {"transform": "@"}, {"partner_id": "ptn_1"}):
        assert add(portal, partner, receiver.url, **fields).status_code == 403
    assert "not a public address" in error_beside(add(portal, partner, new_receiver().url), "webhook_url")
    oauth2 = {"type": "oauth2", "token_url": new_receiver().url, "client_id": "id", "client_secret": "secret"}
    refused = add(portal, partner, receiver.url, **{f"auth.{name}": value for name, value in oauth2.items()})
    assert "not a public address" in error_beside(refused, "auth.token_url")
    assert add(portal, partner, receiver.url).ok
    assert "at most 1" in add(portal, partner, receiver.url + "/2").text
    assert len(endpoints_of(site, partner)) == 2


@pytest.mark.parametrize("withdrawal", [{"allowed_events": ["order.ready"]}, {"events": ["order.ready"]}])
def test_a_withdrawn_type_cannot_be_had_by_retry_replay_or_test(site, receiver, partner_of, withdrawal):
    subscription = site.subscribe(receiver, events=["order.paid", "order.ready"])
    delivered = site.delivery(site.publish(subscription), state="delivered")
    site.change(subscription, **withdrawal)
    site.publish(subscription)
    portal = partner_of(subscription)
    assert portal.post(f"/deliveries/{delivered['id']}/retry", confirmed="yes").status_code == 403
    assert portal.post("/test", event_type="order.paid").status_code == 403
    assert replay(site, portal, subscription, ["delivered", "missing"]) == 0
    assert site.counts(subscription) == {"delivered": 1}


def test_a_resend_shows_no_more_than_the_first_send_until_the_operator_has_sent_more(site, receiver, partner_of):
    receiver.answer = 500
    subscription = site.subscribe(receiver, transform=HIDING, retry_backoff=[3600])
    delivery = site.delivery(site.publish(subscription, ORDER), state="retrying")
    site.change(subscription, is_active=False)
    site.publish(subscription, ORDER)
    site.change(subscription, is_active=True, transform=None)
    portal, retry = partner_of(subscription), f"/deliveries/{delivery['id']}/retry"
    assert portal.post("/retarget").ok
    site.delivery(delivery, attempt_number=2)
    receiver.answer = 200
    assert portal.post(retry, confirmed="yes").ok
    site.delivery(delivery, state="delivered")
    assert replay(site, portal, subscription, ["delivered", "missing"]) == 2
    assert [request.json for request in receiver.wait(5)] == [{"total": 7}] * 5

    site.wait_for_counts(subscription, delivered=2)
    portal.post("/settings", webhook_url=receiver.url + "/v2")
    assert "has since changed what is sent" in portal.post(retry, confirmed="yes").text
    site.post(f"/internal/webhook-deliveries/{delivery['id']}/retry", {"use_current_config": True})
    site.delivery(delivery, attempt_number=5)
    assert portal.post(retry, confirmed="yes").ok
    assert receiver.wait(7)[-1].data == ORDER


def test_the_portal_does_not_tell_that_another_subscriber_has_a_url(site, receiver, partner_of):
    rival = site.subscribe(receiver.url + "/rival")
    subscription = site.subscribe(receiver, franchise_id=rival["franchise_id"])
    portal = partner_of(subscription)
    assert portal.post("/settings", webhook_url=rival["webhook_url"]).ok
    assert all(portal.post("/switch", is_active=value).ok for value in ("false", "true"))
    assert site.change(subscription, subscriber_name="Renamed")["webhook_url"] == rival["webhook_url"]


def test_the_operators_headers_go_to_no_other_path_of_an_internal_origin(site, receiver, new_receiver, partner_of):
    partner = site.add_partner()
    subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id="*", headers={"X-Key": "operators"})
    portal, own = partner_of(partner), f"/subscriptions/{subscription['id']}"
    assert "set by the operator" in error_beside(portal.post(f"{own}/settings", headers="x-key: mine"), "headers")
    for count, url in enumerate((receiver.url + "/admin", receiver.url), 1):
        assert portal.post(f"{own}/settings", webhook_url=url, headers="X-Own: mine").ok
        portal.post(f"{own}/test")
        receiver.wait(count)
    sent = [(request.headers.get("x-key"), request.headers["x-own"]) for request in receiver.requests]
    assert sent == [(None, "mine"), ("operators", "mine")]

    site.change(subscription, auth={"type": "basic", "username": "operator", "password": "secret"})
    assert portal.post(f"{own}/settings", webhook_url=receiver.url + "/admin").status_code == 403
    site.change(subscription, webhook_url=new_receiver().url)
    assert "not a public address" in error_beside(portal.post(f"{own}/settings", headers="X-Admin: 1"), "headers")
