"""Webhooks in batches."""

import json
import threading

import pytest
from standardwebhooks import Webhook

from tests.support.partner_api import PartnerClient
from tests.support.site import path_of, unique
from tests.support.waiting import wait_for

FULL_OR_NEVER = {"max_wait_seconds": 300}


def publish(site, subscription, count, **fields):
    return site.publish_many(site.event_for(subscription, {"n": n}, **fields) for n in range(count))


def numbers(request):
    return [member["body"]["data"]["n"] for member in request.json["deliveries"]]


def test_a_batch_holds_each_single_body_byte_for_byte_and_is_signed(site, receiver):
    single = site.subscribe(receiver.url + "/single")
    scope = {"franchise_id": single["franchise_id"]}
    batched = site.subscribe(receiver, batch={"max_events": 2} | FULL_OR_NEVER, **scope)
    assert batched["batch"] == {"max_events": 2, "max_bytes": 2**20, "max_wait_seconds": 300}
    for data in ('{"total": 1.10,  "name": "Zoë"}', "[1e3 ]"):
        event = f'{{"type": "order.paid", "franchise_id": "{scope["franchise_id"]}", "data": {data}}}'
        site.post("/internal/events", data=event.encode(), headers={"Content-Type": "application/json"})
    requests = receiver.wait(3)
    (batch,) = [request for request in requests if request.target == "/hooks"]
    members = Webhook(batched["secret"]).verify(batch.body, batch.headers)["deliveries"]
    assert all(b'"body":%b}' % request.body in batch.body for request in requests if request is not batch)
    assert [list(member) for member in members] == [["id", "type", "body"]] * 2
    for member in members:
        (attempt,) = site.delivery(member["id"], state="delivered")["attempts"]
        sent = attempt["request"]
        assert (sent["batch_size"], json.loads(sent["body"])) == (2, member["body"])
        assert {name.lower(): value for name, value in sent["headers"].items()}.items() <= batch.headers.items()


def test_a_failed_batch_is_an_attempt_for_each_member_and_comes_again_under_the_same_id(site, receiver):
    receiver.answer = lambda _: 500 if len(receiver.requests) == 1 else 200
    subscription = site.subscribe(receiver, batch={"max_events": 3} | FULL_OR_NEVER, retry_backoff=[0.3])
    publish(site, subscription, 3)
    site.wait_for_counts(subscription, delivered=3)
    assert [delivery["attempt_number"] for delivery in site.deliveries(subscription)] == [2, 2, 2]
    publish(site, subscription, 3)
    site.wait_for_counts(subscription, delivered=6)
    first, again, other = (request.headers["webhook-id"] for request in receiver.requests)
    assert first == again != other


@pytest.mark.parametrize("status", [400, 413, 422])
def test_a_refused_batch_is_split_without_using_an_attempt(site, receiver, status):
    receiver.answer = lambda request: status if 5 in numbers(request) else 200
    subscription = site.subscribe(receiver, batch={"max_events": 8} | FULL_OR_NEVER, max_attempts=1)
    publish(site, subscription, 8)
    site.wait_for_counts(subscription, delivered=7, dead=1)
    assert {delivery["attempt_number"] for delivery in site.deliveries(subscription)} == {1}
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == len(receiver.requests)


def test_an_ordered_key_waits_behind_its_refused_member(site, receiver):
    accepted, is_mended = [], threading.Event()

    def answer(request):
        if 2 in numbers(request) and not is_mended.is_set():
            return 422
        accepted.extend(numbers(request))
        return 200

    receiver.answer = answer
    subscription = site.subscribe(
        receiver, batch={"max_wait_seconds": 0.1}, ordered=True, retry_backoff=[0.2], max_attempts=100
    )
    publish(site, subscription, 8, ordering_key="order-1")
    wait_for(lambda: sum(numbers(request) == [2] for request in receiver.requests) >= 2)
    assert (numbers(receiver.requests[0]), accepted) == (list(range(8)), [0, 1])
    is_mended.set()
    site.wait_for_counts(subscription, delivered=8)
    assert accepted == list(range(8))


def test_no_batch_exceeds_max_bytes_and_a_message_that_cannot_fit_is_a_dead_letter(site, receiver):
    batch = {"max_bytes": 2000, "max_wait_seconds": 0.1}
    subscription = site.subscribe(receiver, batch=batch, transform="[data, data, data]")
    site.publish_many(site.event_for(subscription, "x" * size) for size in (200, 200, 700, 200, 200, 200))
    site.wait_for_counts(subscription, delivered=5, dead=1)
    assert max(len(request.body) for request in receiver.requests) <= 2000
    (dead,) = site.deliveries(subscription, state="dead")
    assert (dead["error_kind"], dead["attempt_number"]) == ("too_large", 1)
    assert "batch.max_bytes is 2000" in dead["error"]


def test_a_batch_never_mixes_snapshots(site, receiver):
    subscription = site.subscribe(receiver, batch={"max_events": 4} | FULL_OR_NEVER)
    publish(site, subscription, 2)
    site.change(subscription, webhook_url=receiver.url + "/new")
    publish(site, subscription, 4)
    assert {request.target: len(numbers(request)) for request in receiver.wait(2)} == {"/hooks": 2, "/hooks/new": 4}


def test_callbacks_share_a_batch_only_if_they_share_their_notify_url(site, receiver):
    subscription = site.subscribe(receiver, batch={"max_events": 2} | FULL_OR_NEVER)
    for n, path in enumerate("abb"):
        callback = {"subscription_id": subscription["id"], "method": "order.query", "data": {"n": n}}
        site.post("/internal/callbacks", callback | {"notify_url": f"{receiver.url}/{path}"})
    assert {request.target: numbers(request) for request in receiver.wait(2)} == {"/hooks/a": [0], "/hooks/b": [1, 2]}


def test_a_test_event_does_not_wait_for_its_batch_to_fill(site, receiver):
    site.act(site.subscribe(receiver, batch=FULL_OR_NEVER), "test")
    assert len(receiver.wait()[0].json["deliveries"]) == 1


def test_an_event_that_is_erased_during_a_refused_batch_is_in_neither_half_nor_in_any_log(site, receiver):
    name, is_erased = unique("name"), threading.Event()
    receiver.answer = lambda request: (400 if len(receiver.requests) == 1 and is_erased.wait(30) else 200, request.body)
    subscription = site.subscribe(receiver, batch={"max_events": 4, "max_wait_seconds": 0.5})
    key = unique("key")
    events = [site.event_for(subscription, {"n": n}) for n in range(3)]
    site.publish_many([*events, site.event_for(subscription, {"n": 3, "name": name}, ordering_key=key)])
    receiver.wait()
    site.post("/internal/erasures", {"ordering_key": key})
    site.wait_for_counts(subscription, pending=3, ended=1)
    site.let_workers_catch_up()
    is_erased.set()
    site.wait_for_counts(subscription, delivered=3, ended=1)
    assert sorted(n for request in receiver.requests[1:] for n in numbers(request)) == [0, 1, 2]
    assert not site.tables_holding(name)


def test_the_reply_to_a_batch_is_not_kept_with_its_members(site, receiver):
    receiver.answer = lambda request: (200, request.body, {"X-Seen": "both"})
    subscription = site.subscribe(receiver, batch={"max_events": 2} | FULL_OR_NEVER)
    event_id, _ = site.publish(subscription), site.publish(subscription)
    response = site.delivery(event_id, state="delivered")["attempts"][0]["response"]
    assert response == {"status": 200, "headers": {}, "body": ""}


def test_a_redirect_of_a_batch_is_not_quoted_with_its_members(site, receiver):
    private = unique("private")
    receiver.answer = 302, b"", {"Location": f"/login?order={private}"}
    subscription = site.subscribe(receiver, batch={"max_events": 2} | FULL_OR_NEVER, max_attempts=1)
    event_id, _ = site.publish(subscription), site.publish(subscription)
    assert "302" in site.delivery(event_id, state="dead")["error"]
    assert not site.tables_holding(private)


def test_a_partner_is_not_shown_a_signature_that_covers_another_members_hidden_field(site, receiver):
    partner = site.add_partner()
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    subscription = site.subscribe(receiver, batch={"max_events": 2} | FULL_OR_NEVER, **scope)
    client = PartnerClient(site, partner)

    def send_batch():
        harmless, _ = site.publish(subscription, {"n": 1}), site.publish(subscription, {"pin": "1234"})
        return site.delivery(harmless, state="delivered")

    def shows_signature(delivery):
        return "webhook-signature" in client.get(f"/deliveries/{delivery['id']}")["attempts"][0]["request"]["headers"]

    before = send_batch()
    assert shows_signature(before)
    site.change(partner, hidden_fields=["pin"])
    assert (shows_signature(before), shows_signature(send_batch())) == (False, True)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"batch": {}, "protocol": "mdp", "protocol_options": {"app_key": "k"}}, "batch"),
        ({"batch": {"max_events": 0}}, "batch.max_events"),
        ({"batch": {"max_event": 5}}, "batch.max_event"),
    ],
)
def test_a_batch_that_cannot_work_is_refused(site, receiver, fields, field):
    subscription = site.subscribe(receiver)
    assert site.call("PATCH", path_of(subscription), fields, expect=422)["field"] == field
