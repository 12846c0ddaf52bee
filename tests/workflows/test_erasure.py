"""Erasing content on request, and when it is old."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.mail import MailServer
from tests.support.site import DELIVERIES, number, order, unique
from tests.support.waiting import wait_for
from tests.workflows.aging import let_days_pass

ERASURES = "/internal/erasures"


def erase(site, **choice):
    started = site.post(ERASURES, choice, expect=202)
    return wait_for(lambda: (found := site.get(f"{ERASURES}/{started['id']}"))["state"] == "done" and found, 90)


def event(site, event_id):
    return site.get(f"/internal/events/{event_id}")


def echo(status):
    """A receiver's answer that quotes the customer wherever it can."""
    return lambda request: (status, request.body, {"Location": f"/{request.data.get('name')}"})


def test_an_erased_customer_is_in_no_table_and_others_are_untouched(new_site, new_receiver):
    marker, other, topic = unique("Erased"), unique("Kept"), f"order.{unique('t').replace('-', '_')}"
    with closing(MailServer()) as mail:
        mail.start()
        alerts = {"ALERT_SMTP_URL": f"smtp://127.0.0.1:{mail.port.number}", "ALERT_EMAIL_TO": "ops@example.com"}
        site = new_site(KAFKA_TOPIC_PATTERN=topic, **alerts)
        site.create_topics(topic)
        site.start("web", "worker", "beat", "bridge")
        site.post("/internal/event-types", {"code": topic, "schema": {"properties": {"name": {"maxLength": 20}}}})
        delivered = site.subscribe(new_receiver(echo(200)))
        scope = {"franchise_id": delivered["franchise_id"]}
        dead = site.subscribe(new_receiver(echo(302)), max_attempts=2, **scope)
        waiting = site.subscribe(new_receiver(echo(302)), retry_backoff=[3600], **scope)
        unbuilt = site.subscribe(new_receiver(), transform="abs(data.name)", max_attempts=1, **scope)
        codes = ["webhook.delivery.dead", "webhook.event.rejected"]
        watcher = new_receiver(lambda request: (200, request.body))
        site.subscribe(watcher, franchise_id=None, events=codes)

        record = order(scope, name=marker, customer="c-42")
        site.produce(topic, record)
        site.produce(topic, order(scope, name=marker * 2, customer="c-42"), headers=[("name", marker.encode())])
        site.produce(topic, f'{{"customer":"c-42","name":"{marker}",'.encode())
        for subscription, state in ((delivered, "delivered"), (dead, "dead"), (waiting, "retrying"), (unbuilt, "dead")):
            site.wait_for_counts(subscription, **{state: 1})
        wait_for(lambda: mail.to("ops@example.com", marker))
        wait_for(lambda: any(marker.encode() in request.body for request in watcher.requests))
        bystander = site.subscribe(new_receiver(echo(200)))
        kept = site.delivery(site.publish(bystander, {"name": other, "customer": "c-43"}), state="delivered")
        before = site.tables_holding(marker)
        assert {"webhook_events", "webhook_rejected_events", "webhook_alerts", "webhook_lanes"} <= before

        choice = {"filter": f"data.customer == 'c-42' || data.name == '{marker}'"}
        counted = erase(site, dry_run=True, **choice)
        assert (counted["events_erased"], counted["rejected_erased"]) == (1, 2)
        assert site.counts(waiting) == {"retrying": 1}
        assert erase(site, **choice)["events_erased"] == 1
        assert site.tables_holding(marker) == site.tables_holding("c-42") == set()
        site.let_workers_catch_up()

    assert site.tables_holding(marker) == set()
    assert marker not in site.logs()
    assert site.delivery(kept) == kept
    assert event(site, kept["event_id"])["data"]["name"] == other
    (ended,) = site.deliveries(waiting)
    erased = event(site, ended["event_id"])
    assert (ended["state"], erased["data"], erased["type"], bool(erased["erased_at"])) == ("ended", None, topic, True)
    assert len(site.delivery(site.deliveries(dead)[0])["attempts"]) == 2
    site.post(f"{DELIVERIES}/{ended['id']}/retry", expect=409)
    assert "erased" in str(site.get("/internal/explain", q=record["order_id"]))

    site.produce(topic, record)
    site.produce(topic, order(bystander))
    site.wait_for_counts(bystander, delivered=2)
    assert site.tables_holding(marker) == set()


def test_events_are_chosen_by_id_or_by_order_and_narrowed(site, receiver):
    first, second, key = site.subscribe(receiver), site.subscribe(receiver), unique("o")
    ids = [site.publish(subscription, {"n": 1}, ordering_key=key) for subscription in (first, first, second, second)]

    def erased():
        return [event(site, event_id)["data"] is None for event_id in ids]

    assert erase(site, event_ids=[f" {ids[0].upper()} "])["events_erased"] == 1
    assert erase(site, ordering_key=key, until="2020-01-01")["events_erased"] == 0
    assert erased() == [True, False, False, False]
    assert erase(site, ordering_key=key, franchise_id=second["franchise_id"])["events_erased"] == 2
    assert erased() == [True, False, True, True]
    assert erase(site, ordering_key=key)["events_erased"] == 1


@pytest.mark.parametrize(
    ("choice", "named"),
    [
        ({}, "exactly one way"),
        ({"franchise_id": "f-1"}, "exactly one way"),
        ({"ordering_key": "o-1", "filter": "data"}, "exactly one way"),
        ({"event_ids": []}, "event_ids"),
        ({"event_ids": ["dlv_1"]}, "event_ids"),
        ({"filter": "data.["}, "filter"),
    ],
)
def test_a_choice_that_is_unclear_erases_nothing(site, choice, named):
    assert named in site.request("POST", ERASURES, choice).text
    site.post(ERASURES, choice, expect=422)


def test_a_reply_that_comes_after_the_erasure_is_not_kept(site, new_receiver):
    marker, erased = unique("Erased"), threading.Event()
    receiver = new_receiver(lambda request: erased.wait(20) and echo(302)(request))
    subscription = site.subscribe(receiver, timeout_ms=30_000)
    event_id = site.publish(subscription, {"name": marker})
    receiver.wait()
    erase(site, event_ids=[event_id])
    erased.set()
    site.delivery(event_id, attempt_number=1)
    site.let_workers_catch_up()
    assert site.delivery(event_id)["state"] == "ended"
    assert (site.tables_holding(marker), len(receiver.requests)) == (set(), 1)


def test_the_next_of_an_ordering_key_goes_on_and_no_replay_sends_what_was_erased(site, new_receiver):
    receiver = new_receiver(lambda request: 500 if request.data["n"] == 1 else 200)
    subscription = site.subscribe(receiver, ordered=True, retry_backoff=[3600])
    first, _ = (site.publish(subscription, {"n": n}, ordering_key="k") for n in (1, 2))
    site.delivery(first, state="retrying")
    erase(site, event_ids=[first])
    site.wait_for_counts(subscription, ended=1, delivered=1)
    replay = site.act(subscription, "replay", {"include": ["ended", "dead", "missing"]})
    wait_for(lambda: site.get(f"/internal/replays/{replay['id']}")["state"] == "done")
    assert site.counts(subscription) == {"ended": 1, "delivered": 1}


def test_an_erasure_shows_its_progress_and_survives_a_crash(new_site):
    site, marker = new_site("web"), unique("Erased")
    scope = {"franchise_id": unique("f")}
    ids = site.publish_many(site.event_for(scope, {"name": marker if n % 2 else "other"}) for n in range(3000))
    last = f"SELECT FROM webhook_events WHERE id = {number(ids[-1])} FOR UPDATE"
    with ThreadPoolExecutor(1) as pool, site.holding(last):
        pool.submit(site.post, ERASURES, {"filter": f"data.name == '{marker}'"})
        (running,) = wait_for(lambda: [row for row in site.get(ERASURES)["data"] if row["events_erased"] > 1000])
        site.close()
    assert (running["state"], 0 < running["progress"] < 1) == ("running", True)

    site.url = None
    site.start("web", "worker", "beat")
    done = wait_for(lambda: (found := site.get(f"{ERASURES}/{running['id']}"))["state"] == "done" and found, 90)
    assert (done["events_erased"], done["events_scanned"], site.tables_holding(marker)) == (1500, 3000, set())


def test_content_is_kept_for_a_shorter_time_than_history(new_site, new_receiver):
    site = new_site("web", "worker", WEBHOOK_PAYLOAD_RETENTION_DAYS="3", WEBHOOK_RETRY_BACKOFF_SECONDS="1h")
    healthy, failing, marker = site.subscribe(new_receiver(echo(200))), site.subscribe(new_receiver(500)), unique("Old")
    old = site.delivery(site.publish(healthy, {"name": marker}), state="delivered")
    site.post("/internal/events", {"type": "nosuch", "data": {"name": marker}}, expect=422)
    waiting = site.delivery(site.publish(failing, {"n": 1}), state="retrying")
    let_days_pass(site, 2)
    recent = site.delivery(site.publish(healthy, {"n": 2}), state="delivered")
    let_days_pass(site, 2)

    site.celery().send_task("hooklane.cleanup", queue="hooklane.maintenance")
    wait_for(lambda: "The cleanup removed" in site.logs())
    assert [event(site, row["event_id"])["data"] for row in (old, waiting, recent)] == [None, {"n": 1}, {"n": 2}]
    assert site.delivery(old)["state"] == "delivered"
    assert site.tables_holding(marker) == set()
