"""What Kafka, SQS and S3 refuse, and how Hooklane says so."""

import json

import pytest

from tests.destinations.inboxes import BatchInbox, KafkaInbox, S3Inbox, SqsInbox
from tests.support.site import SUBSCRIPTIONS, path_of

WRONG_SECRET = "wrong-secret-0123456789"
KEYS_REFUSED = "The access key id or the secret access key was refused, with HTTP 403"


def subscribe_with(site, inbox, max_attempts=1, **members):
    return inbox.subscribe(site, destination=inbox.destination | members, max_attempts=max_attempts)


@pytest.mark.parametrize(
    ("kind", "members", "cause"),
    [
        (KafkaInbox, {"topic": "nowhere"}, "The topic nowhere does not exist"),
        (
            KafkaInbox,
            {"security_protocol": "SASL_PLAINTEXT", "sasl_username": "shop", "sasl_password": WRONG_SECRET},
            "Kafka does not use SASL on this port",
        ),
        (SqsInbox, {"queue_url": "-gone"}, "The queue does not exist"),
        (SqsInbox, {"access_key_id": "AKIAUNKNOWN"}, KEYS_REFUSED),
        (SqsInbox, {"secret_access_key": WRONG_SECRET}, KEYS_REFUSED),
        (S3Inbox, {"bucket": "nowhere"}, "The bucket nowhere does not exist"),
        (S3Inbox, {"access_key_id": "AKIAUNKNOWN"}, "The access key id is not known"),
        (S3Inbox, {"secret_access_key": WRONG_SECRET}, "The secret access key is wrong"),
    ],
)
def test_a_mistake_has_a_plain_cause_in_the_test_event_and_the_explanation(site, new_inbox, kind, members, cause):
    inbox = new_inbox(kind)
    if "queue_url" in members:
        members = {"queue_url": inbox.destination["queue_url"] + members["queue_url"]}
    subscription = subscribe_with(site, inbox, **members)
    delivery = site.delivery(site.act(subscription, "test"), state="dead")
    assert [attempt["error"] for attempt in delivery["attempts"]] == [cause]
    (verdict,) = site.get(f"/internal/events/{delivery['event_id']}/explain", subscription_id=subscription["id"])[
        "data"
    ]
    assert cause in verdict["detail"]
    assert "destination" in verdict["next_step"]
    shown = json.dumps([subscription, delivery, verdict, site.get(f"{path_of(subscription)}/changes")]) + site.logs()
    assert WRONG_SECRET not in shown
    assert inbox.destination.get("secret_access_key", WRONG_SECRET) not in shown


def test_secrets_are_stored_encrypted_and_left_out_of_an_export(site, new_inbox):
    subscribe_with(site, new_inbox(SqsInbox), secret_access_key=WRONG_SECRET)
    login = {"security_protocol": "SASL_SSL", "sasl_username": "shop", "sasl_password": WRONG_SECRET}
    subscribe_with(site, new_inbox(KafkaInbox), **login)
    assert site.tables_holding(WRONG_SECRET) == set()
    exported = site.run("export").stdout
    assert "sasl_username: shop" in exported
    assert WRONG_SECRET not in exported


def test_a_missing_topic_is_not_created(site, new_inbox, places):
    subscription = subscribe_with(site, new_inbox(KafkaInbox), max_attempts=2, topic="never-made")
    site.delivery(site.publish(subscription), state="dead")
    assert "never-made" not in places.kafka_admin.list_topics(timeout=30).topics


@pytest.mark.parametrize(
    ("kind", "options"),
    [(KafkaInbox, {"partitions": 1, "max.message.bytes": "4096"}), (SqsInbox, {"MaximumMessageSize": "4096"})],
)
def test_a_message_that_is_too_large_is_a_dead_letter_that_names_the_limit(site, new_inbox, kind, options):
    inbox = new_inbox(kind, **options)
    subscription = inbox.subscribe(site)
    small = [str(n) * 900 for n in range(8)]
    events = site.publish_many(site.event_for(subscription, data) for data in [*small[:3], "x" * 5000, *small[3:]])
    site.wait_for_counts(subscription, delivered=8, dead=1)
    (attempt,) = site.delivery(events[3])["attempts"]
    assert attempt["error_kind"] == "too_large"
    assert "4096" in attempt["error"].replace(",", "")
    assert sorted(arrival.data for arrival in inbox.arrivals()) == small
    assert {delivery["attempt_number"] for delivery in site.deliveries(subscription)} == {1}


def test_messages_that_only_together_pass_sqss_limit_go_in_several_requests(site, new_inbox):
    inbox = new_inbox(SqsInbox)
    subscription = inbox.subscribe(site, transform="[data, data, data]")
    site.publish_many(
        site.event_for(subscription, letter * size)
        for letter, size in zip("abc", (200_000, 200_000, 400_000), strict=True)
    )
    site.wait_for_counts(subscription, delivered=2, dead=1)
    (dead,) = site.deliveries(subscription, state="dead")
    assert "1048576" in site.delivery(dead)["attempts"][0]["error"].replace(",", "")


def test_when_a_webhook_refuses_part_of_a_batch_only_that_part_is_retried(site, new_inbox):
    inbox = new_inbox(BatchInbox)
    inbox.receiver.answer = lambda request: 422 if b'"bad"' in request.body else 200
    check_that_only_the_bad_event_is_retried(site, inbox.subscribe(site))


def test_when_kafka_refuses_one_record_only_that_one_is_retried(site, new_inbox):
    inbox = new_inbox(KafkaInbox, partitions=1, **{"cleanup.policy": "compact"})
    error = check_that_only_the_bad_event_is_retried(site, inbox.subscribe(site))
    assert "compacted topic" in error
    assert sorted(arrival.data for arrival in inbox.arrivals()) == ["a", "b", "c"]


def test_when_sqs_refuses_one_entry_only_that_one_is_retried(site, new_receiver, places):
    """moto refuses no single entry, so this server answers as the reference of SendMessageBatch describes."""

    def answer(request):
        entries = [(entry["Id"], '"bad"' in entry["MessageBody"]) for entry in request.json["Entries"]]
        successful = [{"Id": name, "MessageId": name, "MD5OfMessageBody": ""} for name, is_bad in entries if not is_bad]
        failed = [{"Id": name, "SenderFault": False, "Code": "InternalError"} for name, is_bad in entries if is_bad]
        return 200, json.dumps({"Successful": successful, "Failed": failed}).encode()

    sqs = new_receiver(answer)
    destination = {"type": "sqs", "queue_url": sqs.url, **places.moto.keys}
    error = check_that_only_the_bad_event_is_retried(site, site.subscribe(None, destination=destination))
    assert "InternalError" in error
    assert sum(len(request.json["Entries"]) for request in sqs.requests) == 3 + 3


def check_that_only_the_bad_event_is_retried(site, subscription):
    """Return the bad event's last error. That event alone has no ordering key."""
    keys = {"a": "a", "bad": None, "b": "b", "c": "c"}
    events = site.publish_many(site.event_for(subscription, data, ordering_key=key) for data, key in keys.items())
    site.wait_for_counts(subscription, delivered=3, dead=1)
    deliveries = [site.delivery(event) for event in events]
    assert [delivery["attempt_number"] for delivery in deliveries] == [1, 3, 1, 1]
    return deliveries[1]["attempts"][-1]["error"]


@pytest.mark.parametrize(
    ("service", "reply", "cause"),
    [
        ("sqs", 500, "HTTP 500"),
        ("sqs", (200, b"<html>Welcome</html>"), "is not one that SQS or S3 would give"),
        ("sqs", (400, b'{"__type": "Odd", "message": "%b"}' % WRONG_SECRET.encode()), "Odd: ********"),
        (
            "sqs",
            (403, b'{"__type": "com.amazon.coral.service#InvalidSignatureException"}'),
            "secret access key is wrong",
        ),
        ("s3", (503, b"<Error><Code>SlowDown</Code></Error>"), "fewer requests"),
        ("s3", (200, b"<html>Welcome</html>"), "is not one that SQS or S3 would give"),
        ("s3", (301, b"", {"x-amz-bucket-region": "eu-west-1"}), "is in the region eu-west-1"),
        ("s3", 413, "limit for one upload"),
    ],
)
def test_boto3_makes_one_request_for_one_attempt(site, new_receiver, service, reply, cause):
    server = new_receiver(reply)
    place = {"queue_url": server.url} if service == "sqs" else {"bucket": "orders", "endpoint_url": server.url}
    keys = {"region": "us-east-1", "access_key_id": "AKIA1", "secret_access_key": WRONG_SECRET}
    batch = {"batch": {"max_events": 1}} if service == "s3" else {}
    subscription = site.subscribe(None, destination={"type": service, **place, **keys}, max_attempts=1, **batch)
    (attempt,) = site.delivery(site.publish(subscription), state="dead")["attempts"]
    assert cause in attempt["error"]
    assert len(server.requests) == 1


@pytest.mark.parametrize("kind", [KafkaInbox, SqsInbox, S3Inbox])
def test_a_send_that_gets_no_answer_times_out_and_is_not_repeated_within_its_attempt(site, new_inbox, kind):
    inbox = new_inbox(kind)
    subscription = inbox.subscribe(site, max_attempts=1)
    site.delivery(site.publish(subscription, "warm"), state="delivered")
    site.change(subscription, timeout_ms=1000)
    inbox.hold()
    (attempt,) = site.delivery(site.publish(subscription, "held"), state="dead")["attempts"]
    assert attempt["error_kind"] == "timeout"
    assert sorted(arrival.data for arrival in inbox.wait(2)) == ["held", "warm"]


@pytest.mark.parametrize(
    ("kind", "member"), [(KafkaInbox, "bootstrap_servers"), (SqsInbox, "queue_url"), (S3Inbox, "endpoint_url")]
)
def test_an_address_that_the_guard_refuses_cannot_be_saved(site, new_inbox, kind, member):
    inbox = new_inbox(kind)
    destination = inbox.destination | {member: inbox.destination[member].replace("127.0.0.1", "127.0.0.2")}
    fields = {"franchise_id": "f", "subscriber_name": "P", "events": ["order.*"], "destination": destination}
    assert "not a public address" in json.dumps(site.post(SUBSCRIPTIONS, fields, expect=422))


def test_a_broker_that_the_cluster_names_must_pass_the_guard_too(site, new_inbox):
    inbox = new_inbox(KafkaInbox)
    inbox.gate.advertise("127.0.0.2")
    (attempt,) = site.delivery(site.publish(inbox.subscribe(site)), state="dead")["attempts"]
    assert attempt["error_kind"] == "blocked_address"
    assert "127.0.0.2 is not a public address" in attempt["error"]


@pytest.mark.parametrize("kind", [KafkaInbox, S3Inbox])
def test_a_kept_connection_that_was_cut_is_a_logged_attempt_and_no_hidden_repeat(site, new_inbox, kind):
    inbox = new_inbox(kind)
    subscription = inbox.subscribe(site, retry_backoff=["0.1s"])
    site.delivery(site.publish(subscription), state="delivered")
    inbox.gate.forget_connections()
    attempts = site.delivery(site.publish(subscription), state="delivered")["attempts"]
    assert (attempts[0]["error_kind"], attempts[-1]["error_kind"]) == ("connect", None)
    assert len(inbox.wait(2)) == 2
