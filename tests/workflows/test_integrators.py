"""An integrator's key may relay what a customer typed, so it is trusted with addresses only as far as a partner is."""

import pytest

from app.wire.destinations import DESTINATIONS
from tests.support.names import Names
from tests.support.partner_api import PartnerClient
from tests.support.site import DELIVERIES, PARTNERS_HOST, SUBSCRIPTIONS, path_of, unique

PRIVATE, PUBLIC = "http://127.0.0.1:9/", f"http://{PARTNERS_HOST}:9/"


def fields(url, **more):
    return {"franchise_id": unique("f"), "subscriber_name": "Tenant", "events": ["*"], "webhook_url": url, **more}


def oauth2(token_url):
    return {"type": "oauth2", "token_url": token_url, "client_id": "id", "client_secret": "secret"}


@pytest.fixture
def as_integrator(site):
    return {"headers": site.add_key("integrator")["headers"]}


def test_a_private_address_is_refused_wherever_an_integrator_gives_one(site, as_integrator):
    own, admins = site.post(SUBSCRIPTIONS, fields(PUBLIC), **as_integrator), site.subscribe(PRIVATE)
    callback = {"subscription_id": own["id"], "method": "done", "data": {}, "notify_url": PRIVATE}
    for method, path, body, field in (
        ("POST", SUBSCRIPTIONS, fields(PRIVATE), "webhook_url"),
        ("PUT", f"{SUBSCRIPTIONS}/external/{unique('x')}", fields(PRIVATE), "webhook_url"),
        ("PATCH", path_of(own), {"webhook_url": PRIVATE}, "webhook_url"),
        ("PATCH", path_of(own), {"auth": oauth2(PRIVATE)}, "auth.token_url"),
        ("PATCH", path_of(admins), {"webhook_url": f"{PRIVATE}admin"}, "webhook_url"),
        ("PATCH", path_of(admins), {"headers": {"X-Role": "root"}}, "headers"),
        ("PATCH", path_of(admins), {"protocol": "hmac"}, "protocol"),
        ("POST", "/internal/callbacks", callback, "notify_url"),
    ):
        refusal = site.call(method, path, body, expect=422, **as_integrator)
        assert (refusal["code"], refusal["field"]) == ("address_refused", field)


def test_an_admins_header_does_not_follow_an_integrators_url(site, as_integrator, new_receiver):
    subscription, customer = site.subscribe(PRIVATE, headers={"X-Token": "internal"}), new_receiver(host=PARTNERS_HOST)
    site.call("PATCH", path_of(subscription), {"webhook_url": customer.url}, **as_integrator)
    site.publish(subscription)
    assert "internal" not in customer.wait()[0].headers.values()


def test_only_an_admin_chooses_a_chats_token_at_a_private_address_where_it_is_part_of_the_path(site, as_integrator):
    url = f"{PRIVATE}hooks/"
    chat = site.subscribe(f"{url}ours", protocol="slack", protocol_options={"text": "Paid"})
    same, other = ({"protocol": "slack", "protocol_options": {"token": token}} for token in ("ours", "theirs"))
    site.call("PATCH", path_of(chat), same, **as_integrator)
    assert site.call("PATCH", path_of(chat), other, expect=422, **as_integrator)["code"] == "address_refused"
    client, path = PartnerClient(site, chat), f"/endpoints/{chat['id']}"
    for _ in ("at once", "by way of another server"):
        assert client.call("PATCH", path, {"webhook_url": f"{url}theirs"}, expect=422)["code"] == "address_refused"
        client.call("PATCH", path, {"webhook_url": f"{PUBLIC}hooks/theirs"})


def test_an_admins_header_reaches_no_other_path_of_an_internal_server_that_partners_may_use(site, as_integrator):
    admins, other_path = site.subscribe(f"{PUBLIC}hooks", headers={"X-Token": "internal"}), f"{PUBLIC}admin"
    callback = {"subscription_id": admins["id"], "method": "done", "data": {}, "notify_url": other_path}
    site.post("/internal/callbacks", callback, expect=403, **as_integrator)
    site.call("PATCH", path_of(admins), {"webhook_url": other_path}, expect=403, **as_integrator)
    site.call("PATCH", path_of(admins), {"webhook_url": f"http://{PARTNERS_HOST}:8/"}, **as_integrator)
    site.call("PATCH", path_of(admins), {"webhook_url": other_path}, expect=403, **as_integrator)
    own = site.post(SUBSCRIPTIONS, fields(f"{PUBLIC}hooks", headers={"X-Token": "own"}), **as_integrator)
    site.call("PATCH", path_of(own), {"webhook_url": other_path}, **as_integrator)


@pytest.mark.parametrize("name", ["kafka", "sqs", "s3"])
def test_an_integrator_makes_no_destination_that_a_partner_could_not(site, as_integrator, name):
    assert name in DESTINATIONS
    own, destination = site.post(SUBSCRIPTIONS, fields(PUBLIC), **as_integrator), {"destination": {"type": name}}
    site.post(SUBSCRIPTIONS, fields(None, **destination), expect=403, **as_integrator)
    site.call("PATCH", path_of(own), destination, expect=403, **as_integrator)


def test_an_integrator_cannot_change_an_admins_kafka_destination(site, as_integrator):
    destination = {"type": "kafka", "bootstrap_servers": "127.0.0.1:9", "topic": "orders"}
    path = path_of(site.subscribe(None, destination=destination))
    for method, action in (("PATCH", ""), ("DELETE", ""), ("POST", "/retarget"), ("POST", "/rotate-secret")):
        site.call(method, path + action, {}, expect=403, **as_integrator)


def test_an_integrator_cannot_operate_an_admins_destination_or_delete_its_partner(new_site):
    site = new_site("web")
    key, partner = {"headers": site.add_key("integrator")["headers"]}, site.add_partner()
    own = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    kafka = {"type": "kafka", "bootstrap_servers": "127.0.0.1:9", "topic": "orders"}
    admins = site.subscribe(None, destination=kafka, **own)
    path, delivery = path_of(admins), site.delivery(site.publish(admins))["id"]
    body = {"include": ["dead"], "since": admins["created_at"]}
    replay = site.act(admins, "replay", body)["id"]
    requests = [
        *(("POST", f"{path}/{action}", {}) for action in ("test", "portal-link")),
        ("POST", f"{path}/replay", body),
        ("POST", f"{path}/keys", {"name": "Key"}),
        ("DELETE", f"{path}/portal-link", None),
        ("POST", f"/internal/replays/{replay}/cancel", {}),
        *(("POST", f"{DELIVERIES}/{delivery}/{action}", {}) for action in ("retry", "end")),
        *(("POST", f"/admin/eventPush/{action}?id={delivery}", {}) for action in ("push", "end")),
        ("DELETE", path_of(partner), None),
    ]
    assert [sent for sent in requests if "Only an admin" not in site.request(*sent, **key).text] == []
    site.call("DELETE", path)
    site.call("DELETE", path_of(partner), **key)


@pytest.mark.parametrize("pattern", ["(?=.*x)a", r"^(a+)+\1$", "a[ab]{2000}c"])
def test_only_an_admin_registers_a_costly_pattern(site, as_integrator, pattern):
    types, code = "/internal/event-types", unique("kind")
    costly = {"schema": {"properties": {"note": {"pattern": pattern}}}}
    site.post(types, {"code": code, **costly}, expect=403, **as_integrator)
    site.post(types, {"code": code, "schema": {"pattern": r"^[\w.-]{1,64}@\S+$"}}, **as_integrator)
    site.call("PATCH", f"{types}/{code}", costly, expect=403, **as_integrator)
    site.call("PATCH", f"{types}/{code}", costly)
    site.call("PATCH", f"{types}/{code}", {"description": "The schema stays.", **costly}, **as_integrator)


def test_a_name_that_turns_private_after_it_was_saved_is_blocked_at_the_send(new_site, tmp_path, receiver):
    names = Names(tmp_path)
    names.answer("tenant.example", PARTNERS_HOST)
    site, url = new_site("web", **names.settings), receiver.url.replace("127.0.0.1", "tenant.example")
    key = {"headers": site.add_key("integrator")["headers"]}
    by_url = site.post(SUBSCRIPTIONS, fields(url), **key)
    by_token = site.post(SUBSCRIPTIONS, fields(PUBLIC, auth=oauth2(url), max_attempts=1), **key)
    admins = site.subscribe(url)
    callback = {"subscription_id": admins["id"], "method": "done", "data": {}, "notify_url": url}
    guarded = [site.publish(by_url), site.publish(by_token), site.post("/internal/callbacks", callback, **key)]
    trusted = site.post("/internal/callbacks", callback)
    names.answer("tenant.example", "127.0.0.1")
    site.start("worker", "beat")
    for delivery in guarded:
        assert "not a public address" in site.delivery(delivery, state="dead")["error"]
    site.delivery(trusted, state="delivered")
    assert len(receiver.requests) == 1
