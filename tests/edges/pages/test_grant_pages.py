"""A partner's grant in the portal and the console: what no endpoint gets around, and what no page shows."""

import json

import pytest
from playwright.sync_api import expect

from tests.edges.pages.test_journeys import follow, press
from tests.edges.pages.test_partner_portal import add, endpoints_of
from tests.edges.pages.test_portal import replay
from tests.edges.pages.visitor import value_of
from tests.support.site import DELIVERIES, PARTNERS_HOST, number, path_of, unique

PHONE = "15550104242"
ORDER = {"total": 7, "customer": {"name": "Ann", "phone": PHONE}}
WITHOUT_PHONE = {"total": 7, "customer": {"name": "Ann"}}
LIMITS = {
    "store": {"store_id": "s-1"},
    "filter": {"filter": "data.total > `5`"},
    "transform": {"transform": "{data: {total: data.total}}"},
    "allowed_events": {"allowed_events": ["order.paid"]},
    "suspension": {"is_suspended": True},
}


@pytest.fixture
def receiver(new_receiver):
    return new_receiver(host=PARTNERS_HOST)


def subscribe(site, partner, url, **fields):
    defaults = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0], "events": ["order.paid"]}
    return site.subscribe(url, **defaults | fields)


def publish(site, partner, data=None, **fields):
    return site.publish({"franchise_id": partner["franchise_ids"][0]}, data, **fields)


@pytest.mark.parametrize("kind", LIMITS)
def test_a_limit_on_one_subscription_stops_the_partner_adding_widening_and_deleting(site, receiver, partner_of, kind):
    partner = site.add_partner()
    free = subscribe(site, partner, receiver.url + "/free", events=["order.closed", "order.ready"])
    limited = subscribe(site, partner, receiver, franchise_id="*", **LIMITS[kind])
    portal, own = partner_of(partner), partner["franchise_ids"][0]
    assert "Add an endpoint" not in portal.read(f"/partners/{partner['id']}/")
    assert add(portal, partner, receiver.url + "/new").status_code == 403
    for endpoint, change in (
        (free, {"events": "order.paid"}),
        (free, {"franchise_id": "*"}),
        (limited, {"franchise_id": own}),
    ):
        assert portal.post(f"/subscriptions/{endpoint['id']}/settings", **change).status_code == 403
    assert portal.post(f"/subscriptions/{limited['id']}/delete").status_code == 403
    assert portal.post(f"/subscriptions/{free['id']}/settings", events="order.ready").ok
    assert portal.post(f"/subscriptions/{free['id']}/delete").ok


@pytest.mark.parametrize("kind", [kind for kind in LIMITS if kind != "suspension"])
def test_a_limit_that_is_moved_to_the_partner_applies_to_a_new_endpoint(site, receiver, operator, partner_of, kind):
    partner = site.add_partner(filter="data.total < `9`")
    limited = subscribe(site, partner, receiver.url + "/limited", is_active=False, **LIMITS[kind])
    pages = f"/subscriptions/{limited['id']}", f"/partners/{partner['id']}"
    assert all("can neither add" in operator.read(page) for page in pages)
    assert operator.post(f"{pages[1]}/move-limit", subscription_id=limited["id"], kind=kind).ok
    assert not any("can neither add" in operator.read(page) for page in pages)

    portal = partner_of(partner)
    assert add(portal, partner, receiver.url, events="order.paid" if kind == "allowed_events" else "order.*").ok
    assert portal.post(f"/subscriptions/{limited['id']}/delete").ok
    inside = {"data": ORDER, "store_id": "s-1"}
    outside = {
        "store": {"store_id": "s-2"},
        "filter": {"data": {"total": 1}},
        "allowed_events": {"type": "order.ready"},
    }
    publish(site, partner, **inside | {"data": {"total": 20}})
    if kind in outside:
        publish(site, partner, **inside | outside[kind])
    event = publish(site, partner, **inside)
    assert [found["event_id"] for found in site.get(DELIVERIES, partner_id=partner["id"])["data"]] == [event]
    assert receiver.wait()[0].data == ({"total": 7} if kind == "transform" else ORDER)


def test_an_endpoint_without_the_default_transform_cannot_be_widened(site, receiver, partner_of):
    partner = site.add_partner(endpoint_defaults=LIMITS["transform"])
    older = subscribe(site, partner, receiver.url + "/older", events=["order.closed"])
    subscribe(site, partner, receiver, **LIMITS["transform"])
    assert partner_of(partner).post(f"/subscriptions/{older['id']}/settings", events="order.paid").status_code == 403


def test_a_new_endpoint_has_the_endpoint_defaults_and_the_partner_cannot_change_them(site, receiver, partner_of):
    defaults = {"payload_format": "raw", "rate_limit": 5, "protocol": "hmac", "ordered": True, "retry_backoff": [60]}
    partner = site.add_partner(endpoint_defaults=defaults | {"protocol_options": {"header": "X-Signed"}})
    portal = partner_of(partner)
    assert add(portal, partner, receiver.url, rate_limit="100").status_code == 403
    assert add(portal, partner, receiver.url).ok
    (endpoint,) = endpoints_of(site, partner)
    assert defaults.items() <= endpoint.items()
    assert portal.post(f"/subscriptions/{endpoint['id']}/settings", payload_format="envelope").status_code == 403
    publish(site, partner, ORDER)
    (request,) = receiver.wait()
    assert (request.json, "x-signed" in request.headers) == (ORDER, True)


def test_each_endpoint_gets_keys_of_its_own_for_the_default_protocol(site, receiver, partner_of):
    partner = site.add_partner(endpoint_defaults={"protocol": "mdp", "protocol_options": {"app_key": "1001"}})
    portal = partner_of(partner)
    tokens = {value_of(add(portal, partner, f"{receiver.url}/{name}"), "token") for name in ("live", "test")}
    assert len(tokens) == 2
    assert [endpoint["protocol_options"]["app_key"] for endpoint in endpoints_of(site, partner)] == ["1001"] * 2


def test_the_console_leads_from_a_transform_to_hidden_fields_which_cover_every_endpoint(site, console, receiver):
    partner = site.add_partner()
    franchise = partner["franchise_ids"][0]
    first, _ = (subscribe(site, partner, f"{receiver.url}/{name}") for name in ("first", "second"))
    (warning,) = site.change(first, transform="{data: {customer: {name: data.customer.name}}}")["warnings"]
    assert "hidden_fields" in warning
    console.goto(f"/console/subscriptions/{first['id']}")
    follow(console, "set the partner's hidden fields")
    console.get_by_label("Hidden fields").fill("customer.phone\nitems[0].cost")
    console.get_by_label("Stores").fill(f"{franchise}: s-1, s-3")
    console.get_by_label("Requests a second").fill("5")
    press(console, "Save")
    expect(console.locator("#hidden_fields-error")).to_contain_text("which is not a path")
    console.get_by_label("Hidden fields").fill("customer.phone")
    press(console, "Save")
    expect(console.get_by_text(f"{franchise}: s-1, s-3")).to_be_visible()
    publish(site, partner, ORDER, store_id="s-1")
    assert [request.data["customer"] for request in receiver.wait(2)] == [{"name": "Ann"}] * 2

    console.set_viewport_size({"width": 360, "height": 740})
    assert console.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(console, "Move it to the partner")
    console.locator("#confirm-yes").click()
    expect(console.get_by_role("status")).to_contain_text("The limit is now the partner's")
    assert site.get(path_of(partner))["endpoint_defaults"].keys() == {"rate_limit", "transform"}


def test_a_partners_resends_and_pages_also_hide_what_the_first_send_hid(site, receiver, partner_of):
    partner = site.add_partner(hidden_fields=["customer.phone"])
    subscription = subscribe(site, partner, receiver)
    receiver.answer = lambda request: (200, request.body)
    delivery = site.delivery(publish(site, partner, ORDER), state="delivered")
    site.change(subscription, is_active=False)
    publish(site, partner, ORDER)
    site.change(subscription, is_active=True)
    site.change(partner, hidden_fields=[])
    portal, page = partner_of(subscription), f"/deliveries/{delivery['id']}"
    assert portal.post(f"{page}/retry", confirmed="yes").ok
    site.delivery(delivery, attempt_number=2)
    for _ in range(2):
        assert replay(site, portal, subscription, ["delivered", "missing"]) == 2
        site.wait_for_counts(subscription, delivered=2)
    assert [request.data for request in receiver.requests] == [WITHOUT_PHONE] * 6

    site.post(f"{DELIVERIES}/{delivery['id']}/retry")
    assert PHONE in site.delivery(delivery, attempt_number=5)["attempts"][-1]["request"]["body"]
    shown = portal.read(page)
    assert ("Ann" in shown, PHONE in shown) == (True, False)


@pytest.mark.parametrize("transform", [None, "{phone: data.customer.phone, length: length(data.customer.phone)}"])
def test_no_portal_page_shows_a_field_that_was_hidden_after_a_receiver_echoed_it(site, receiver, partner_of, transform):
    code = unique("order.echo")
    schema = {"properties": {"customer": {"properties": {"phone": {"examples": [PHONE]}}, "required": ["phone"]}}}
    site.post("/internal/event-types", {"code": code, "example": ORDER, "schema": schema})
    partner = site.add_partner()
    subscription = subscribe(site, partner, receiver, events=[code], retry_backoff=[3600], transform=transform)
    receiver.answer = lambda request: (302, request.body, {"Location": f"/{PHONE}"})
    delivery = site.delivery(publish(site, partner, ORDER, type=code, ordering_key=PHONE), state="retrying")
    portal, own, all_of = partner_of(partner), f"/subscriptions/{subscription['id']}", f"/partners/{partner['id']}"
    pages = [f"{own}/deliveries/{delivery['id']}"]
    pages += [f"{home}/{page}" for home in (own, all_of) for page in ("", "deliveries", "events")]
    assert all(PHONE in portal.read(page) for page in pages)

    site.change(partner, hidden_fields=["customer.phone", "$ordering_key"])
    assert [page for page in pages if PHONE in portal.read(page)] == []
    assert "HTTP 302" in portal.read(pages[0])
    assert portal.get(f"{all_of}/find", id=PHONE).status_code == 404
    assert PHONE in json.dumps(site.delivery(delivery)["attempts"][0]["response"])


def test_the_portal_marks_an_endpoint_whose_franchise_has_left_the_grant(site, receiver, partner_of):
    partner = site.add_partner()
    subscription = subscribe(site, partner, receiver)
    site.change(partner, franchise_ids=partner["franchise_ids"][1:])
    portal, own = partner_of(partner), f"/subscriptions/{subscription['id']}"
    assert portal.post(f"{own}/test").status_code == 409
    assert all("receives nothing" in portal.read(page) for page in (f"{own}/", f"/partners/{partner['id']}/"))


def test_the_partners_page_names_an_endpoint_that_gets_around_a_store(site, receiver, operator, partner_of):
    partner = site.add_partner()
    first, second = partner["franchise_ids"]
    portal = partner_of(partner)
    for name, franchise in (("Around", "*"), ("Elsewhere", second)):
        assert add(portal, partner, f"{receiver.url}/{name}", subscriber_name=name, franchise_id=franchise).ok
    limited = subscribe(site, partner, receiver, store_id="s-1")

    def warnings():
        return operator.read(f"/partners/{partner['id']}").partition('id="store-bypasses"')[2].partition("</div>")[0]

    assert ("Around" in warnings(), "Elsewhere" in warnings()) == (True, False)
    # An earlier release let a partner delete the limited subscription.
    site.call("DELETE", path_of(limited))
    assert not warnings()
    site.sql(
        "UPDATE webhook_subscription_versions SET actor = 'portal' WHERE subscription_id = %s AND action = 'deleted'",
        [number(limited["id"])],
    )
    assert "Around" in warnings()
    site.change(partner, stores={first: ["s-1"]})
    assert not warnings()


def test_a_replay_after_a_retarget_does_not_show_what_a_removed_transform_hid(site, receiver, partner_of):
    subscription = site.subscribe(receiver, **LIMITS["transform"])
    site.delivery(site.publish(subscription, ORDER), state="delivered")
    portal = partner_of(subscription)
    assert portal.post("/retarget").ok
    site.change(subscription, transform=None)
    assert replay(site, portal, subscription, ["delivered"]) == 1
    site.wait_for_counts(subscription, delivered=1)
    assert portal.post("/retarget").ok
    replay(site, portal, subscription, ["delivered"])
    site.wait_for_counts(subscription, delivered=1)
    assert [request.data for request in receiver.requests] == [{"total": 7}] * 2
