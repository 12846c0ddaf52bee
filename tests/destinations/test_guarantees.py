"""The guarantees that every type of destination keeps. Each scenario runs for all types in `INBOXES`."""

from datetime import datetime

from tests.support.site import DELIVERIES, unique
from tests.support.waiting import wait_for

PATIENT = {"max_attempts": 50, "timeout_ms": 60_000}


def data_of(arrivals):
    return sorted(arrival.data for arrival in arrivals)


def publish_numbers(site, subscription, numbers, keys=None):
    return site.publish_many(
        site.event_for(subscription, n, ordering_key=f"key-{n % keys}" if keys else None) for n in numbers
    )


def assert_each_event_kept_its_delivery_id(site, subscription, arrivals):
    ids = {(delivery["event_id"], delivery["id"]) for delivery in site.deliveries(subscription)}
    assert {(arrival.json["id"], arrival.id) for arrival in arrivals} == ids


def assert_in_order(arrivals, count, keys):
    """A repeat may go back, but no delivery may come before its key's earlier ones have come."""
    for key in range(keys):
        numbers = dict.fromkeys(arrival.data for arrival in arrivals if arrival.data % keys == key)
        assert list(numbers) == list(range(key, count, keys))


def test_each_event_arrives_once_after_its_filter_and_transform(site, for_every_type):
    @for_every_type
    def _(inbox):
        subscription = inbox.subscribe(site, filter="data != `3`", transform="{id: id, data: data, shaped: `true`}")
        publish_numbers(site, subscription, range(25))
        site.wait_for_counts(subscription, delivered=24)
        arrivals = inbox.arrivals()
        assert data_of(arrivals) == [n for n in range(25) if n != 3]
        assert all(arrival.json["shaped"] for arrival in arrivals)
        assert_each_event_kept_its_delivery_id(site, subscription, arrivals)


def test_a_test_event_arrives_and_its_attempt_is_logged(site, for_every_type):
    @for_every_type
    def _(inbox):
        delivery = site.delivery(site.act(inbox.subscribe(site), "test"), state="delivered")
        assert [arrival.id for arrival in inbox.arrivals()] == [delivery["id"]]
        assert [attempt["error"] for attempt in delivery["attempts"]] == [None]


def test_an_outage_in_mid_send_loses_nothing_and_keeps_ids_and_order(site, for_every_type):
    @for_every_type
    def _(inbox):
        subscription = inbox.subscribe(site, ordered=True, **PATIENT)
        inbox.hold()
        publish_numbers(site, subscription, range(12), keys=3)
        inbox.wait()
        inbox.fail()
        wait_for(lambda: site.counts(subscription).get("retrying"))
        assert "delivered" not in site.counts(subscription)
        inbox.restore()
        site.wait_for_counts(subscription, delivered=12)
        arrivals = inbox.arrivals()
        assert len(arrivals) > 12
        assert_in_order(arrivals, 12, keys=3)
        assert_each_event_kept_its_delivery_id(site, subscription, arrivals)


def test_a_killed_worker_loses_nothing_and_its_repeats_keep_their_ids_and_order(new_site, for_every_type):
    site = new_site("web", "beat", "worker", WEBHOOK_LEASE_SECONDS="3")

    @for_every_type
    def in_flight(inbox):
        subscription = inbox.subscribe(site, ordered=True, **PATIENT)
        inbox.hold()
        publish_numbers(site, subscription, range(12), keys=3)
        inbox.wait()
        return inbox, subscription

    site.parts["worker"].kill()
    for inbox, _ in in_flight:
        inbox.fail()
        inbox.restore()
    site.start("worker")
    for inbox, subscription in in_flight:
        site.wait_for_counts(subscription, delivered=12)
        arrivals = inbox.arrivals()
        assert len(arrivals) > 12, inbox.name
        assert_in_order(arrivals, 12, keys=3)
        assert_each_event_kept_its_delivery_id(site, subscription, arrivals)


def test_retries_end_in_a_dead_letter_that_is_explained_and_can_be_replayed(site, for_every_type):
    @for_every_type
    def _(inbox):
        subscription = inbox.subscribe(site, max_attempts=2)
        inbox.fail()
        event = site.publish(subscription, 1)
        dead = site.delivery(event, state="dead")
        assert [bool(attempt["error"]) for attempt in dead["attempts"]] == [True, True]
        (verdict,) = site.get(f"/internal/events/{event}/explain", subscription_id=subscription["id"])["data"]
        assert verdict["verdict"] == "dead"
        assert dead["attempts"][-1]["error_code"] in verdict["detail_codes"]
        inbox.restore()
        site.act(subscription, "replay", {"include": ["dead"]}, expect=202)
        site.delivery(dead, state="delivered")
        assert {(arrival.id, arrival.data) for arrival in inbox.arrivals()} == {(dead["id"], 1)}


def test_a_delivered_event_arrives_again_when_it_is_resent(site, for_every_type):
    @for_every_type
    def _(inbox):
        delivery = site.delivery(site.publish(inbox.subscribe(site), 1), state="delivered")
        site.post(f"{DELIVERIES}/{delivery['id']}/retry", expect=202)
        assert [arrival.id for arrival in inbox.wait(2)] == [delivery["id"]] * 2


def test_the_rate_limit_spreads_the_sends_and_uses_no_attempt(site, for_every_type):
    @for_every_type
    def _(inbox):
        one_by_one = {"batch": inbox.fields["batch"] | {"max_events": 1}} if "batch" in inbox.fields else {}
        subscription = inbox.subscribe(site, rate_limit=4, **one_by_one)
        publish_numbers(site, subscription, range(7))
        site.wait_for_counts(subscription, delivered=7)
        deliveries = [site.delivery(delivery) for delivery in site.deliveries(subscription)]
        times = sorted(
            datetime.fromisoformat(attempt["created_at"]) for each in deliveries for attempt in each["attempts"]
        )
        assert len(times) == len(inbox.arrivals()) == 7
        assert (times[-1] - times[0]).total_seconds() >= 1


def test_a_retarget_in_mid_send_moves_what_fails_to_the_new_place(site, for_every_type, new_inbox):
    @for_every_type
    def _(old):
        new = new_inbox(type(old))
        subscription = old.subscribe(site, **PATIENT)
        old.hold()
        publish_numbers(site, subscription, range(3))
        old.wait()
        new.take_over(site, subscription)
        site.act(subscription, "retarget", expect=202)
        old.fail()
        site.wait_for_counts(subscription, delivered=3)
        assert data_of(new.arrivals()) == [0, 1, 2]


def test_narrowing_in_mid_send_ends_what_the_partner_may_no_longer_get(site, for_every_type):
    @for_every_type
    def _(inbox):
        partner = site.add_partner()
        subscription = inbox.subscribe(
            site, partner_id=partner["id"], franchise_id=partner["franchise_ids"][0], **PATIENT
        )
        inbox.hold()
        site.publish_many(
            [site.event_for(subscription, "kept"), site.event_for(subscription, "lost", type="order.created")]
        )
        inbox.wait(2)
        site.change(partner, allowed_events=["order.paid"])
        wait_for(lambda: site.counts(subscription).get("ended"))
        inbox.fail()
        inbox.restore()
        site.wait_for_counts(subscription, delivered=1, ended=1)
        assert data_of(inbox.arrivals()) == ["kept", "kept", "lost"]


def test_erasure_in_mid_send_leaves_no_copy_and_no_repeat(site, for_every_type):
    @for_every_type
    def secrets(inbox):
        secret = unique("secret")
        subscription = inbox.subscribe(site, **PATIENT)
        inbox.hold()
        _, erased = site.publish_many(site.event_for(subscription, data) for data in ("kept", secret))
        inbox.wait(2)
        erasure = site.post("/internal/erasures", {"event_ids": [erased]}, expect=202)
        wait_for(lambda: site.get(f"/internal/erasures/{erasure['id']}")["state"] == "done")
        inbox.fail()
        inbox.restore()
        site.wait_for_counts(subscription, delivered=1, ended=1)
        assert data_of(inbox.arrivals()) == ["kept", "kept", secret]
        return secret

    assert [site.tables_holding(secret) for secret in secrets] == [set()] * len(secrets)


def test_a_grants_hidden_fields_and_hidden_key_never_arrive(site, for_every_type):
    @for_every_type
    def _(inbox):
        partner = site.add_partner(hidden_fields=["phone", "$ordering_key"])
        subscription = inbox.subscribe(
            site, partner_id=partner["id"], franchise_id=partner["franchise_ids"][0], ordered=True
        )
        site.publish_many(
            site.event_for(subscription, {"n": n, "phone": "private"}, ordering_key="private") for n in range(4)
        )
        site.wait_for_counts(subscription, delivered=4)
        assert [arrival.data for arrival in inbox.arrivals()] == [{"n": n} for n in range(4)]
        assert "private" not in repr(inbox.arrivals())


def test_a_destination_that_hangs_delays_no_other_and_is_sent_nothing_twice(site, for_every_type, new_inbox):
    @for_every_type
    def _(hanging):
        healthy = new_inbox(type(hanging))
        stuck, other = hanging.subscribe(site, **PATIENT), healthy.subscribe(site)
        hanging.hold()
        publish_numbers(site, stuck, range(3))
        hanging.wait(3)
        publish_numbers(site, other, range(10))
        site.wait_for_counts(other, delivered=10)
        assert "delivered" not in site.counts(stuck)
        hanging.restore()
        site.wait_for_counts(stuck, delivered=3)
        assert data_of(hanging.arrivals()) == [0, 1, 2]
