"""The `idempotency-key` header, by which a receiver drops a repeat that has a new `webhook-id`."""

import json
import subprocess

import msgspec
import pytest

from app.domain.access.rights import Actor
from app.domain.subscriptions.credentials import Credentials, Header
from app.domain.subscriptions.revision import revise
from app.domain.subscriptions.snapshot import BLANK
from tests.support.site import DELIVERIES, path_of, unique

pytestmark = pytest.mark.kafka

HEADER = "idempotency-key"


def keys_of(receiver, count):
    return [request.headers[HEADER] for request in receiver.wait(count)]


def test_records_that_are_read_again_after_a_restore_have_new_ids_and_the_same_keys(servers, new_site, receiver):
    site, topic = new_site("web", KAFKA_TOPIC_PATTERN="none"), unique("orders")
    site.create_topics(topic)
    source = {"name": topic, "topic_pattern": topic, "type_map": {topic: "order.paid"}, "start_at": "earliest"}
    site.post("/internal/kafka-sources", source)
    subscription = site.subscribe(receiver, franchise_id="f-1")
    programs, copy = servers.postgres.bin_dir, servers.postgres.url_for(servers.create_database())
    backup = subprocess.check_output([programs / "pg_dump", "-Fc", site.settings["DATABASE_URL"]])

    site.produce(topic, {"franchise_id": "f-1", "n": "by its id", "event_id": "e-1"})
    site.produce(topic, {"franchise_id": "f-1", "n": "by its position"})
    site.start("bridge", "worker")
    site.wait_for_counts(subscription, delivered=2)
    site.close()

    subprocess.run([programs / "pg_restore", "--exit-on-error", "-d", copy], input=backup, check=True)
    restored = new_site(WEBHOOK_SECRET_KEY=site.settings["WEBHOOK_SECRET_KEY"], KAFKA_TOPIC_PATTERN="none")
    assert restored.run("migrate", DATABASE_URL=copy).returncode == 0
    restored.start("bridge", "worker", DATABASE_URL=copy)  # Its consumer group is new, so it reads from the start.
    requests = receiver.wait(4)
    assert len({request.headers["webhook-id"] for request in requests}) == 4
    assert len({request.headers[HEADER] for request in requests}) == 2
    assert len({(request.data["n"], request.headers[HEADER]) for request in requests}) == 2


def test_events_that_are_no_repeats_and_other_subscriptions_have_other_keys(site, receiver):
    first = site.subscribe(receiver)
    site.subscribe(f"{receiver.url}/second", franchise_id=first["franchise_id"])
    with_id = {"source_event_id": "e-1"}
    for fields in ({}, {}, with_id, with_id | {"type": "order.ready"}, with_id | {"store_id": "s-1"}):
        site.publish(first, **fields)
    assert len(set(keys_of(receiver, 10))) == 10


def test_cloudevents_with_one_id_from_two_sources_have_two_keys(site, receiver):
    subscription, topic = site.subscribe(receiver), unique("cloud")
    site.create_topics(topic)
    site.post(
        "/internal/kafka-sources",
        {"name": topic, "topic_pattern": topic, "format": "cloudevents", "start_at": "earliest"},
    )
    data = {"franchise_id": subscription["franchise_id"]}
    for source in ("/till/1", "/till/2"):
        site.produce(topic, {"specversion": "1.0", "id": "1", "source": source, "type": "order.paid", "data": data})
    assert len(set(keys_of(receiver, 2))) == 2


@pytest.mark.parametrize(("protocol", "options"), [("standard", {}), ("hmac", {}), ("mdp", {"app_key": "k"})])
def test_every_send_of_a_delivery_has_the_same_key_which_the_log_shows(site, new_receiver, protocol, options):
    receiver = new_receiver((200, b'{"code": 0}'))
    subscription = site.subscribe(receiver, protocol=protocol, protocol_options=options)
    delivery = site.delivery(site.publish(subscription), state="delivered")
    site.act(subscription, "rotate-secret", {})
    site.post(f"{DELIVERIES}/{delivery['id']}/retry")
    logged = [
        attempt["request"]["headers"][HEADER] for attempt in site.delivery(delivery, attempt_number=2)["attempts"]
    ]
    assert keys_of(receiver, 2) == logged == [logged[0]] * 2


def test_a_custom_header_of_that_name_is_refused(site, receiver):
    change = {"headers": {"Idempotency-Key": "the same for every event"}}
    assert site.call("PATCH", path_of(site.subscribe(receiver)), change, expect=422)["field"] == "headers"


def test_a_custom_header_of_that_name_from_an_earlier_release_can_be_kept_and_removed():
    stored = Credentials(headers={"Idempotency-Key": Header("old", "https://partner.example")})
    old = msgspec.structs.replace(BLANK, webhook_url="https://partner.example/hooks")
    for value, names in (("old", ["Idempotency-Key"]), (None, [])):
        assert revise(old, stored, {"headers": {"Idempotency-Key": value}}, Actor.API).snapshot.header_names == names


def test_a_signature_in_a_header_of_that_name_is_sent_instead(site, receiver):
    subscription = site.subscribe(receiver, protocol="hmac", protocol_options={"header": "Idempotency-Key"})
    (attempt,) = site.delivery(site.publish(subscription), state="delivered")["attempts"]
    (sent,) = receiver.requests[0].handler.headers.get_all(HEADER)
    assert sent.startswith("sha256=")
    assert json.dumps(attempt["request"]["headers"]).lower().count(HEADER) == 1


def test_a_key_cannot_be_worked_out_without_the_installations_secret(new_site, receiver):
    site = new_site("web")
    subscription = site.subscribe(receiver)
    for _ in range(2):
        site.publish(subscription, source_event_id="+15550104242")
        site.sql("DELETE FROM webhook_event_digests; UPDATE webhook_catalog SET fingerprint_key = 'another'")
    assert len({bytes(row["fingerprint"]) for row in site.sql("SELECT fingerprint FROM webhook_events")}) == 2
