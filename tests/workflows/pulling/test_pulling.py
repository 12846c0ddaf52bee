"""Pulling and acknowledging. No worker takes part, so the web app alone is enough."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.workflows.pulling import reading
from tests.support.partner_api import PartnerClient
from tests.support.pullers import Puller
from tests.support.site import DELIVERIES, number, path_of
from tests.support.waiting import wait_for

pytestmark = pytest.mark.in_process


def data_of(deliveries):
    return [delivery["body"]["data"] for delivery in deliveries]


def publish_keys(puller, keys):
    """One event for each letter, with that letter as its key. Its data is the letter and its place in the key."""
    events = (
        puller.site.event_for(puller.subscription, {"n": f"{key}{keys[: place + 1].count(key)}"}, ordering_key=key)
        for place, key in enumerate(keys)
    )
    puller.site.publish_many(events)


def names_of(deliveries):
    return [data["n"] for data in data_of(deliveries)]


def test_a_pull_is_an_attempt_that_its_acknowledgement_completes(site):
    puller = Puller(site, payload_format="raw")
    content = b'{"total":  1290.50, "id": 12345678901234567890}'
    event = b'{"type": "order.paid", "franchise_id": "%b", "data": %b}'
    site.post("/internal/events", data=event % (puller.subscription["franchise_id"].encode(), content))

    reply = puller.client.request("POST", f"{puller.path}/pull")

    (pulled,) = reply.json()["deliveries"]
    expected = b'{"deliveries":[{"id":"%b","type":"order.paid","body":%b}]}' % (pulled["id"].encode(), content)
    assert (reply.content, reply.headers["Cache-Control"]) == (expected, "no-store")
    held = site.delivery(pulled, state="pending", attempt_number=1)
    assert [attempt["error_code"] for attempt in held["attempts"]] == ["awaits_acknowledgement"]
    assert puller.pull() == []
    assert (puller.ack([pulled, pulled]), puller.ack([pulled])) == (1, 0)
    (attempt,) = site.delivery(pulled, state="delivered", attempt_number=1)["attempts"]
    assert (attempt["error"], attempt["request"]["body"]) == (None, content.decode())


def test_what_is_never_acknowledged_follows_the_retry_schedule_and_dies(site):
    puller = Puller(site, retry_backoff=[0.05, 3600], max_attempts=3)
    puller.publish()
    (first,) = puller.pull(visibility_seconds=0.1)

    assert puller.pull_some() == [first]
    puller.time_out([first])
    assert puller.pull() == []
    waiting = site.delivery(first, state="retrying", attempt_number=2, error_kind="unacknowledged")
    assert waiting["attempts"][0]["error"] == "Pulled, but not acknowledged within 0.1 s"
    assert site.get(path_of(puller.subscription))["status"] == "failing"

    site.post(f"{DELIVERIES}/{first['id']}/retry")
    assert puller.pull() == [first]
    puller.time_out([first])
    assert puller.pull() == []
    site.delivery(first, state="dead", attempt_number=3)
    alerts = site.get("/internal/alerts", subscription_id=puller.subscription["id"])["data"]
    assert [alert["kind"] for alert in alerts] == ["delivery_dead"]


@pytest.mark.parametrize(("max_attempts", "state"), [(2, "retrying"), (1, "dead")])
def test_a_late_acknowledgement_counts(site, max_attempts, state):
    puller = Puller(site, retry_backoff=[3600], max_attempts=max_attempts)
    puller.publish()
    (pulled,) = puller.pull()
    puller.time_out([pulled])
    assert puller.pull() == []
    site.delivery(pulled, state=state)

    assert puller.ack([pulled]) == 1

    assert len(site.delivery(pulled, state="delivered", attempt_number=1, error=None)["attempts"]) == 1
    assert site.get(path_of(puller.subscription))["status"] == "healthy"


def test_an_acknowledgement_counts_only_what_was_offered_to_its_endpoint(site):
    puller, other = Puller(site), Puller(site)
    other.publish()
    (theirs,) = other.pull()
    never_pulled = site.delivery(puller.publish())

    assert puller.ack([theirs, never_pulled, {"id": "dlv_1"}]) == 0

    assert other.pull() == []
    assert (site.counts(other.subscription), site.counts(puller.subscription)) == ({"pending": 1}, {"pending": 1})


def test_only_a_key_that_may_change_a_pull_endpoint_pulls_or_acknowledges(site, receiver):
    puller, webhook = Puller(site), site.subscribe(receiver)
    puller.publish()
    callers = [
        (PartnerClient(site, puller.subscription, read_only=True), puller.path, 403),
        (Puller(site).client, puller.path, 404),
        (PartnerClient(site, webhook), f"/endpoints/{webhook['id']}", 409),
    ]

    for client, path, status in callers:
        client.post(f"{path}/pull", expect=status)
        client.post(f"{path}/ack", {"ids": []}, expect=status)

    assert len(puller.pull()) == 1


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("pull", {"wait_seconds": 21}),
        ("pull", {"max_events": 0}),
        ("pull", {"visibility_seconds": 0}),
        ("ack", {"ids": ["dlv_1"] * 1001}),
    ],
)
def test_a_value_past_its_limit_is_refused_by_name(site, route, body):
    puller = Puller(site)
    assert [puller.client.post(f"{puller.path}/{route}", body, expect=422)["field"]] == list(body)


def test_pullers_at_once_never_get_the_same_delivery(site):
    puller = Puller(site)
    site.publish_many(site.event_for(puller.subscription, {"n": count}) for count in range(120))

    def drain(_):
        return [name for deliveries in iter(lambda: puller.pull(max_events=7), []) for name in names_of(deliveries)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(name for names in pool.map(drain, range(4)) for name in names) == list(range(120))


def test_one_puller_at_a_time_holds_an_ordered_key_and_gets_it_in_order(site):
    puller = Puller(site, ordered=True, retry_backoff=[0.01])
    publish_keys(puller, "aaaa")
    first = puller.pull(max_events=2)
    publish_keys(puller, "bb")

    other = puller.pull(max_events=1)
    assert (names_of(first), names_of(other), puller.pull()) == (["a1", "a2"], ["b1"], [])
    puller.ack(first[:1])
    assert puller.pull() == []
    puller.time_out(first + other)
    assert sorted(names_of(again := puller.pull_some()), key=lambda name: name[0]) == ["a2", "a3", "a4", "b1", "b2"]
    assert puller.ack(again) == 5


def test_a_long_queue_behind_a_held_key_hides_no_other_key(site):
    puller = Puller(site, ordered=True)
    publish_keys(puller, "a" * 30 + "b")

    first = puller.pull(max_events=1)

    assert names_of(first + puller.pull(max_events=2)) == ["a1", "b1"]
    puller.ack(first)
    assert names_of(puller.pull()) == [f"a{place}" for place in range(2, 31)]


def test_a_pull_reads_past_a_queue_that_it_has_no_time_to_park(site, monkeypatch):
    monkeypatch.setattr(reading, "_PARKING_SECONDS", 0)
    monkeypatch.setattr(reading, "_PARKED_AT_ONCE", 1)
    puller = Puller(site, ordered=True)
    publish_keys(puller, "a" * 30 + "b")

    assert names_of(puller.pull(max_events=1) + puller.pull(max_events=2)) == ["a1", "b1"]
    parked = "SELECT count(*) FROM webhook_queue WHERE is_parked AND subscription_id = %s"
    assert site.sql(parked, [number(puller.subscription["id"])]) == [{"count": 1}]


def test_a_delivery_that_is_ended_while_held_stays_ended_and_keeps_its_key_until_it_is_acknowledged(site):
    puller = Puller(site, ordered=True)
    publish_keys(puller, "aa")
    (held,) = puller.pull(max_events=1)

    site.post(f"{DELIVERIES}/{held['id']}/end")

    assert puller.pull() == []
    assert puller.ack([held]) == 1
    assert site.delivery(held, state="ended")["attempts"][0]["delivered_at"]
    assert names_of(puller.pull()) == ["a2"]


def test_a_retry_by_hand_or_a_retarget_takes_no_delivery_from_its_puller(site):
    puller = Puller(site)
    puller.publish({"total": 5})
    (held,) = puller.pull()

    site.change(puller.subscription, transform="{sum: data.total}")
    site.act(puller.subscription, "retarget")
    assert puller.pull() == []
    site.post(f"{DELIVERIES}/{held['id']}/retry")
    assert puller.pull() == []

    assert puller.ack([held]) == 1
    assert puller.pull() == [held | {"body": {"sum": 5}}]
    assert (puller.ack([held]), puller.pull()) == (1, [])
    site.delivery(held, state="delivered", attempt_number=2, retry_requested_at=None)


def test_a_failed_transform_makes_a_dead_letter_of_its_own_delivery_alone(site):
    puller = Puller(site, ordered=True, transform="{size: abs(data.size)}")
    events = [puller.publish({"size": size}, ordering_key="o-1") for size in (-1, "large", -3)]

    assert [delivery["body"] for delivery in puller.pull()] == [{"size": 1}, {"size": 3}]
    site.delivery(events[1], state="dead", error_kind="transform")


def test_a_reply_stops_at_four_mebibytes_and_the_rest_uses_no_attempt(site):
    puller = Puller(site)
    events = [puller.publish({"text": "x" * 1_000_000}) for _ in range(5)]

    assert len(puller.pull()) == 4
    site.delivery(events[4], attempt_number=0)
    assert len(puller.pull()) == 1


def test_the_rate_limit_counts_the_deliveries_that_are_handed_over(site):
    puller = Puller(site, rate_limit=0.01)
    publish_keys(puller, "abc")

    assert (len(puller.pull()), puller.pull()) == (1, [])
    site.change(puller.subscription, rate_limit=None)
    assert len(puller.pull()) == 2


@pytest.mark.parametrize(("field", "off"), [("is_active", False), ("is_suspended", True)])
def test_an_endpoint_that_is_off_is_handed_nothing_but_can_acknowledge(site, field, off):
    puller = Puller(site)
    publish_keys(puller, "ab")
    held = puller.pull(max_events=1)

    site.change(puller.subscription, **{field: off})
    assert (puller.pull(), puller.ack(held)) == ([], 1)

    site.change(puller.subscription, **{field: not off})
    assert names_of(puller.pull()) == ["b1"]


def test_a_partner_makes_a_pull_endpoint_and_gets_only_what_its_grant_allows_now(site):
    partner = site.add_partner(hidden_fields=["phone"])
    kept, lost = partner["franchise_ids"]
    fields = {"subscriber_name": "Chain", "events": ["order.*"], "destination": {"type": "pull"}}
    puller = Puller(site, PartnerClient(site, partner).post("/endpoints", fields, expect=201))
    for franchise in (kept, lost):
        puller.publish({"phone": "555", "name": "Ann", "total": 5}, franchise_id=franchise)
    held = puller.pull()
    assert data_of(held) == [{"name": "Ann", "total": 5}] * 2

    site.change(partner, franchise_ids=[kept], hidden_fields=["name"])
    puller.time_out(held)

    assert data_of(puller.pull_some()) == [{"phone": "555", "total": 5}]
    assert site.delivery(held[1], state="ended")["attempts"][0]["error_code"] == "not_acknowledged"
    assert '"phone"' not in site.delivery(held[0])["attempts"][0]["request"]["body"]


def test_a_test_event_is_pulled(site):
    puller = Puller(site)
    sent = site.act(puller.subscription, "test")
    assert [delivery["id"] for delivery in puller.pull()] == [sent["id"]]


def test_the_explanation_says_who_must_act_next(site):
    puller = Puller(site, retry_backoff=[3600])
    event = puller.publish()

    def explain():
        (verdict,) = site.get(f"/internal/events/{event}/explain")["data"]
        return f"{verdict['detail']} {verdict['next_step']}"

    assert "waits to be pulled, which uses no attempt. The endpoint has never pulled anything." in explain()
    held = puller.pull()
    assert "The puller has until" in explain()
    puller.time_out(held)
    puller.pull()
    assert all(words in explain() for words in ("not acknowledged within", "visibility timeout", "pulled again from"))
    puller.ack(held)
    assert "acknowledged it at" in explain()


def test_a_damaged_subscription_refuses_pulls_with_an_alert_and_uses_no_attempt(site):
    puller = Puller(site)
    event, lane = puller.publish(), number(puller.subscription["id"])
    site.sql("UPDATE webhook_subscriptions SET secret_encrypted = 'damaged' WHERE id = %s", [lane])

    puller.client.post(f"{puller.path}/pull", expect=503)

    site.delivery(event, attempt_number=0)
    alerts = wait_for(lambda: site.get("/internal/alerts", subscription_id=puller.subscription["id"])["data"])
    assert [alert["kind"] for alert in alerts] == ["subscription_unreadable"]
    site.call("DELETE", path_of(puller.subscription))


def test_an_event_that_cannot_be_read_fails_its_attempt_and_holds_up_only_its_own_key(site):
    puller = Puller(site, ordered=True, retry_backoff=[3600])
    broken = puller.publish({"text": "x" * 2000}, ordering_key="a")
    publish_keys(puller, "ab")
    site.sql("UPDATE webhook_events SET content = 'damaged' WHERE id = %s", [number(broken)])

    assert (names_of(puller.pull()), puller.pull()) == (["b1"], [])

    (failed,) = site.deliveries(puller.subscription, state="retrying")
    assert (failed["event_id"], failed["error_code"]) == (broken, "send_crashed")
    site.sql("DELETE FROM webhook_queue WHERE subscription_id = %s", [number(puller.subscription["id"])])
    site.sql("DELETE FROM webhook_events WHERE id = %s", [number(broken)])
