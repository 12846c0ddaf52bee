"""A partner's grant in the portal and the console: what no endpoint gets around, and what no page shows."""

import pytest

from tests.edges.pages.test_partner_portal import add, endpoints_of
from tests.support.site import PARTNERS_HOST, number, path_of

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
