"""Every route of the partner's API, taken from the URL map, with keys that must not open it."""

import re
from types import SimpleNamespace

import pytest
from flask import Flask

from app.edges import partner_api
from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, unique

pytestmark = pytest.mark.in_process

URL = f"http://{PARTNERS_HOST}:9/hooks"
BODIES = {"ack": {"ids": ["dlv_1"]}}


def closed_routes():
    app = Flask(__name__, static_folder=None)
    partner_api.register(app)
    return [
        (method, rule.rule.removeprefix("/partner-api"))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if not rule.rule.startswith(("/partner-api/openapi.json", "/partner-api/docs"))
    ]


@pytest.fixture(scope="module")
def victim(site):
    """A partner with one of everything. Each of the operator's own settings holds the word `private`."""
    partner = site.add_partner(external_id=unique("private"))
    private = {"external_id": unique("private"), "filter": "!(data.private)", "transform": "{a: data.private}"}
    private |= {"metadata": {"plan": "private"}, "headers": {"X-Private": "private"}}
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    endpoint = site.subscribe(URL, **scope, **private)
    delivery = site.delivery(site.publish(endpoint, ordering_key="private"))
    replay = site.act(endpoint, "replay", {"include": ["dead"]})
    ids = {"endpoints": endpoint["id"], "deliveries": delivery["id"], "replays": replay["id"]}
    return SimpleNamespace(partner=partner, ids=ids, sibling=site.subscribe(f"{URL}/sibling", **scope))


def walk(client, victim):
    for method, rule in closed_routes():
        path = re.sub(r"(\w+)/<\w+>", lambda found: f"{found[1]}/{victim.ids[found[1]]}", rule)
        yield method, rule, client.request(method, path, BODIES.get(rule.rpartition("/")[2], {}))


@pytest.mark.parametrize("stranger", ["another partner", "a sibling endpoint"])
def test_another_owners_key_finds_nothing_on_any_route(site, victim, stranger):
    client = PartnerClient(site, site.add_partner() if stranger == "another partner" else victim.sibling)
    for method, rule, response in walk(client, victim):
        assert "<" not in rule or response.status_code == 404, (method, rule)
        assert not any(id in response.text for id in victim.ids.values()), (method, rule)
    assert client.get("/deliveries", subscription_id=victim.ids["endpoints"])["data"] == []


def test_a_read_only_key_reads_none_of_the_operators_settings_and_changes_nothing(site, victim):
    for method, rule, response in walk(PartnerClient(site, victim.partner, read_only=True), victim):
        assert response.status_code == (200 if method == "GET" else 403), (method, rule)
        assert method == "GET" or response.json()["code"] == "key_is_read_only"
        assert "private" not in response.text.lower(), (method, rule)


def test_a_revoked_key_opens_no_route(site, victim):
    client = PartnerClient(site, victim.partner)
    client.get("/endpoints")
    client.revoke()
    statuses = [response.status_code for _, _, response in walk(client, victim)]
    assert len(statuses) >= 15
    assert set(statuses) == {401}


def test_a_partner_cannot_set_the_operators_fields_or_a_private_address(site):
    client = PartnerClient(site, site.add_partner())
    fields = {"subscriber_name": "Own", "webhook_url": URL, "events": ["order.*"]}
    for refused, status in (
        ({"transform": "@"}, 403),
        ({"partner_id": site.add_partner()["id"]}, 403),
        ({"franchise_id": "not-granted"}, 403),
        ({"franchise_id": None}, 403),
        ({"webhook_url": "http://127.0.0.1:9/operators-network"}, 422),
    ):
        assert client.post("/endpoints", fields | refused, expect=status)["field"] in refused


def test_the_event_types_are_those_of_the_grant_without_its_hidden_fields(site):
    granted, switched_off = (f"{unique('kind')}.made" for _ in range(2))
    schema = {"type": "object", "properties": {"total": {}, "phone": {}}}
    site.post("/internal/event-types", {"code": granted, "schema": schema, "example": {"total": 1, "phone": "5"}})
    site.post("/internal/event-types", {"code": switched_off, "is_active": False})
    client = PartnerClient(site, site.add_partner(allowed_events=[granted, switched_off], hidden_fields=["phone"]))
    (found,) = client.get("/event-types")["data"]
    assert (found["code"], found["example"], found["schema"]["properties"]) == (granted, {"total": 1}, {"total": {}})


def test_a_partners_replays_cannot_pile_up(site):
    partner = site.add_partner()
    first, second = (site.subscribe(URL, partner_id=partner["id"], franchise_id=id) for id in partner["franchise_ids"])
    client = PartnerClient(site, partner)
    running = [client.post(f"/endpoints/{first['id']}/replay") for _ in range(5)]  # No worker finishes them.
    assert client.post(f"/endpoints/{second['id']}/replay", expect=429)["code"] == "too_many_running_replays"
    client.post(f"/endpoints/{first['id']}/replays/{running[0]['id']}/cancel")
    client.post(f"/endpoints/{second['id']}/replay")
