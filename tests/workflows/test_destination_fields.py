"""A subscription's `destination`: how it is stored, changed, exported and kept from partners."""

from urllib.parse import urlsplit

import pytest

from tests.support.partner_api import PartnerClient
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, path_of, unique
from tests.workflows.configuration.test_apply import apply, find
from tests.workflows.configuration.test_secrets_in_files import exported_entry, file_of

MASK = "********"


def queue_at(receiver, **members):
    url = f"{receiver.url.removesuffix('/hooks')}/1/orders"
    keys = {"access_key_id": "AKIA1", "secret_access_key": unique("secret")}
    return {"type": "sqs", "queue_url": url, "region": "eu-west-1"} | keys | members


def create(site, destination, expect=201, **fields):
    defaults = {"franchise_id": unique("f"), "subscriber_name": "Partner", "events": ["order.*"]}
    return site.post(SUBSCRIPTIONS, defaults | {"destination": destination} | fields, expect=expect)


def refused_field(site, subscription, **fields):
    return site.call("PATCH", path_of(subscription), fields, expect=422)["field"]


def test_a_secret_is_stored_encrypted_and_kept_through_a_change_but_not_for_another_server(site, new_receiver):
    queue = queue_at(new_receiver())
    subscription = create(site, queue | {"type": " SQS "})
    assert (subscription["destination"], subscription["webhook_url"]) == (queue | {"secret_access_key": MASK}, None)
    changed = site.change(subscription, destination={"access_key_id": "AKIA2"})
    assert changed["destination"] == subscription["destination"] | {"access_key_id": "AKIA2"}
    elsewhere = queue_at(new_receiver(), secret_access_key=MASK)
    assert refused_field(site, subscription, destination=elsewhere) == "destination.secret_access_key"
    assert not site.tables_holding(queue["secret_access_key"])


def test_only_a_webhook_has_a_url_and_the_other_fields_of_http(site, receiver):
    assert create(site, {"type": "webhook"}, expect=422)["field"] == "webhook_url"
    assert create(site, {"type": "carrier pigeon"}, expect=422)["field"] == "destination.type"
    subscription = create(site, queue_at(receiver))
    for name, value in {"webhook_url": receiver.url, "headers": {"a": "b"}, "protocol": "mdp", "batch": {}}.items():
        assert refused_field(site, subscription, **{name: value}) == name


def test_a_change_of_type_drops_the_old_credentials_and_moves_the_waiting_deliveries(site, new_receiver):
    old, new = new_receiver(500), new_receiver()
    webhook = site.subscribe(old, headers={"X-Key": "key"}, batch={"max_wait_seconds": 0}, retry_backoff=[600])
    event_id = site.publish(webhook)
    site.delivery(event_id, state="retrying")
    pulled = site.change(webhook, destination={"type": "pull"})
    assert (pulled["webhook_url"], pulled["headers"], pulled["batch"]) == (None, {}, None)
    site.change(webhook, destination={"type": "webhook"}, webhook_url=new.url)
    site.delivery(event_id, state="delivered")
    assert "x-key" not in new.requests[0].headers


def test_the_same_queue_twice_is_a_duplicate_and_two_pulled_subscriptions_are_not(site, receiver):
    scope = {"franchise_id": unique("f")}
    create(site, queue_at(receiver), **scope)
    assert create(site, queue_at(receiver), expect=409, **scope)["field"] == "destination"
    assert create(site, "pull", **scope)["id"] != create(site, "pull", **scope)["id"]


def test_a_file_sets_a_destination_and_its_export_changes_nothing_and_holds_no_secret(site, receiver):
    key, secret = unique("key"), unique("secret")
    entry = {"external_id": key, "franchise_id": unique("f"), "subscriber_name": "S", "events": ["order.*"]}
    text = file_of(entry | {"destination": queue_at(receiver, secret_access_key="${QUEUE_KEY}")})
    apply(site, text, QUEUE_KEY=secret)
    exported = exported_entry(site, key)
    assert exported["destination"]["secret_access_key"] == MASK
    assert "1 unchanged" in apply(site, file_of(exported)).stdout
    site.change(find(site, key), destination={"secret_access_key": unique("rotated")})
    result = apply(site, text, QUEUE_KEY=secret)
    assert "destination.secret_access_key was rotated away" in result.stdout + result.stderr
    assert "The rest of destination is left as it is too" in result.stdout + result.stderr


def kafka_with_token_url(url):
    login = {"security_protocol": "SASL_PLAINTEXT", "sasl_mechanism": "OAUTHBEARER"}
    client = {"oauth_token_url": url, "oauth_client_id": "shop", "oauth_client_secret": unique("secret")}
    return {"type": "kafka", "bootstrap_servers": urlsplit(url).netloc, "topic": "orders"} | login | client


def test_an_export_masks_the_urls_of_a_destination_and_can_be_applied_again(site, receiver):
    key, url = unique("key"), f"{receiver.url}?key=in-the-query"
    create(site, kafka_with_token_url(url), external_id=key)
    exported = exported_entry(site, key)
    assert exported["destination"]["oauth_token_url"] == f"http://127.0.0.1:{receiver.port}/{MASK}"
    assert "1 unchanged" in apply(site, file_of(exported)).stdout
    in_full = exported_entry(site, key, "--with-urls")
    assert in_full["destination"]["oauth_token_url"] == url
    site.change(find(site, key), destination={"oauth_token_url": f"{receiver.url}?key=rotated"})
    assert "destination.oauth_token_url was rotated away" in apply(site, file_of(in_full)).stderr


@pytest.fixture
def partner(site):
    return site.add_partner()


def test_a_partner_makes_only_webhooks_and_pulled_endpoints_and_cannot_change_their_type(site, partner, receiver):
    client, fields = PartnerClient(site, partner), {"subscriber_name": "Own", "events": ["order.*"]}
    client.post("/endpoints", fields | {"destination": queue_at(receiver)}, expect=403)
    made = client.post("/endpoints", fields | {"destination": {"type": "pull"}}, expect=201)
    change = {"destination": {"type": "webhook"}, "webhook_url": receiver.url}
    assert client.call("PATCH", f"/endpoints/{made['id']}", change, expect=403)["field"] == "destination"
    assert client.call("PATCH", f"/endpoints/{made['id']}", {"is_active": False})["is_active"] is False


def test_a_partner_can_do_nothing_to_a_destination_of_the_operators(site, partner, receiver):
    receiver.answer = 500
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    subscription, client = create(site, queue_at(receiver), max_attempts=1, **scope), PartnerClient(site, partner)
    dead, own = site.delivery(site.publish(subscription), state="dead"), f"/endpoints/{subscription['id']}"
    assert client.get(own)["destination"] == {"type": "sqs"}
    for method, path, body in (
        ("PATCH", own, {"is_active": False}),
        ("DELETE", own, None),
        *(("POST", f"{own}/{action}", {}) for action in ("test", "rotate-secret", "retarget")),
        ("POST", f"{own}/replay", {"include": ["dead"]}),
        ("POST", f"/deliveries/{dead['id']}/retry", {}),
    ):
        assert client.call(method, path, body, expect=403)["code"] == "destination_is_operators", path


def key_id_of(request):
    return request.headers["authorization"].partition("Credential=")[2].partition("/")[0]


@pytest.mark.parametrize("move", ["queue", "bucket", "server"])
def test_a_waiting_delivery_uses_the_last_keys_that_were_set_for_its_own_address(site, new_receiver, move):
    server, other = new_receiver(500), new_receiver(500)
    first, keys = queue_at(server), {"access_key_id": "AKIA1", "secret_access_key": "first"}
    moved, batch = {"queue_url": queue_at(other if move == "server" else server)["queue_url"] + "-new"}, {}
    if move == "bucket":
        first = {"type": "s3", "bucket": "orders", "endpoint_url": server.url, **keys}
        moved, batch = {"bucket": "orders-new"}, {"batch": {"max_events": 1}}
    subscription = create(site, first, retry_backoff=["1h"], **batch)
    waiting = site.delivery(site.publish(subscription), state="retrying")
    for count, (change, key_id) in enumerate([({}, "CORRECTED"), (moved, "MOVED")], 2):
        site.change(subscription, destination=change | {"access_key_id": key_id, "secret_access_key": unique("s")})
        site.post(f"{DELIVERIES}/{waiting['id']}/retry")
        site.delivery(waiting, attempt_number=count)
    assert list(map(key_id_of, server.requests)) == ["AKIA1", "CORRECTED", "CORRECTED"]
    site.post(f"{DELIVERIES}/{waiting['id']}/retry", {"use_current_config": True})
    site.delivery(waiting, attempt_number=4)
    assert key_id_of((server.requests + other.requests)[-1]) == "MOVED"
