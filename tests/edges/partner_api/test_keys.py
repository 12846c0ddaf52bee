"""The keys that open the partner's API."""

import pytest

from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, number, path_of

pytestmark = pytest.mark.in_process

URL = f"http://{PARTNERS_HOST}:9/hooks"


def test_a_key_is_shown_once_and_opens_the_partners_api_until_it_is_revoked(site):
    partner = site.add_partner()
    client = PartnerClient(site, partner, name="Backend")
    made = client.post("/endpoints", {"subscriber_name": "Live", "webhook_url": URL, "events": ["order.*"]})
    assert (made["franchise_id"], bool(made["secret"])) == ("*", True)
    assert [found["id"] for found in client.get("/endpoints")["data"]] == [made["id"]]
    (listed,) = site.get(client.keys_path)["data"]
    assert ("key" in listed, bool(listed["last_used_at"])) == (False, True)
    assert site.tables_holding(client.key["key"]) == set()
    assert site.request("GET", "/internal/partners", headers=client.headers).status_code == 401
    assert site.request("GET", "/partner-api/endpoints").status_code == 401, "The service token opened it."
    site.call("DELETE", f"{path_of(site.add_partner())}/keys/{listed['id']}", expect=404)
    client.revoke()
    client.call("GET", "/endpoints", expect=401)

    revoked, created = site.get("/internal/audit", target_id=listed["id"])["data"]
    assert (revoked["action"], revoked["target_name"]) == ("partner_key.revoked", "Backend")
    assert created["changes"]["owner"]["new"] == partner["id"]
    assert site.get("/internal/audit", target_id=made["id"])["data"][0]["actor_name"] == listed["id"]


def test_a_subscriptions_key_opens_that_subscription_alone(site):
    partner = site.add_partner()
    own, sibling = (site.subscribe(URL, partner_id=partner["id"], franchise_id=id) for id in partner["franchise_ids"])
    client = PartnerClient(site, own)
    assert [found["id"] for found in client.get("/endpoints")["data"]] == [own["id"]]
    client.call("GET", f"/endpoints/{sibling['id']}", expect=404)
    client.call("PATCH", f"/endpoints/{own['id']}", {"events": ["order.paid"]})
    client.call("PATCH", f"/endpoints/{own['id']}", {"franchise_id": "*"}, expect=403)
    client.call("DELETE", f"/endpoints/{own['id']}", expect=403)
    client.post("/endpoints", {"subscriber_name": "More", "webhook_url": URL, "events": ["order.*"]}, expect=403)


def test_a_key_stops_when_it_expires_or_its_owner_is_deleted(site):
    partner, alone = site.add_partner(), site.subscribe(URL)
    own = site.subscribe(URL, partner_id=partner["id"], franchise_id="*")
    expiring, *others = (PartnerClient(site, owner) for owner in (partner, partner, own, alone))
    site.sql("UPDATE webhook_partner_keys SET expires_at = now() WHERE id = %s", [number(expiring.key["id"])])
    expiring.call("GET", "/endpoints", expect=401)
    assert [client.request("GET", "/endpoints").status_code for client in others] == [200] * 3
    for owner in (partner, alone):
        site.call("DELETE", path_of(owner))
    assert [client.request("GET", "/endpoints").status_code for client in others] == [401] * 3


def test_each_api_has_a_document_with_its_own_routes_only(site):
    partners, operators = site.get("/partner-api/openapi.json"), site.get("/openapi.json")
    assert {path.split("/")[1] for path in partners["paths"]} == {"partner-api"}
    assert "SubscriptionView" not in partners["components"]["schemas"]
    assert [path for path in operators["paths"] if path.startswith("/partner-api")] == []
