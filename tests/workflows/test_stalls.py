"""Work that waits with no progress shows in the status, a metric, `doctor` and an alert, whatever the cause."""

import re
from contextlib import closing

import pytest

from tests.support.mail import MailServer
from tests.support.site import SUBSCRIPTIONS, order, unique
from tests.support.waiting import wait_for

STALL_SECONDS = 3
WORKS = {"deliveries", "outbox", "kafka", "replays", "erasures"}
WATCHFUL = {"WEBHOOK_STALL_SECONDS": str(STALL_SECONDS)}
NO_KAFKA = {"KAFKA_BOOTSTRAP_SERVERS": ""}


def stalls(site):
    return {stall["work"]: stall for stall in site.get("/internal/status")["stalls"]}


def stalled_seconds(site):
    found = re.findall(r'^hooklane_stalled_seconds\{work="(\w+)"\} (\S+)$', site.request("GET", "/metrics").text, re.M)
    return {work: float(seconds) for work, seconds in found}


def doctor_marks(site):
    """`ok` or `FAIL`, by the name of the check."""
    return {name: mark for mark, name in re.findall(r"^(ok|FAIL) +(\w+)", site.run("doctor").stdout, re.M)}


def stall_alerts(site):
    """By SQL, since there may be no web process."""
    return site.sql("SELECT * FROM webhook_alerts WHERE kind = 'work_stalled'")


def wait_until_reported(site, *works):
    wait_for(lambda: set(stalls(site)) == set(works), what=f"stalls of {works}")
    for stall in stalls(site).values():
        assert stall["seconds"] >= STALL_SECONDS
        assert stall["cause"].strip()
    seconds = stalled_seconds(site)
    assert all(seconds[work] >= STALL_SECONDS if work in works else seconds[work] == 0 for work in WORKS), seconds
    assert doctor_marks(site)["progress"] == "FAIL"
    wait_for(lambda: site.get("/internal/alerts", kind="work_stalled")["data"], what="an alert")


def wait_until_clear(site):
    wait_for(lambda: not stalls(site), what="no stalls")
    assert stalled_seconds(site) == dict.fromkeys(WORKS, 0)
    assert doctor_marks(site)["progress"] == "ok"


def test_a_web_process_alone_reports_and_emails_what_no_worker_does_until_one_starts(new_site, receiver):
    with closing(MailServer()) as mail:
        mail.start()
        alerting = {"ALERT_SMTP_URL": f"smtp://127.0.0.1:{mail.port.number}", "ALERT_EMAIL_TO": "ops@example.com"}
        site = new_site("web", **WATCHFUL, **NO_KAFKA, **alerting)
        subscription = site.subscribe(receiver)
        assert stalls(site) == {}
        site.publish(subscription)
        site.sql("SELECT webhook_publish('order.paid', '{}', %s)", [subscription["franchise_id"]])
        site.act(subscription, "replay", {})
        wait_until_reported(site, "deliveries", "outbox", "replays")
        wait_for(lambda: mail.to("ops@example.com"), what="an email")

        site.start("worker", "beat")
        site.wait_for_counts(subscription, delivered=2)
        wait_until_clear(site)


def test_records_that_wait_in_kafka_are_a_stall_whether_the_bridge_is_stuck_or_gone(new_site, receiver):
    topic = unique("stalled.order")
    site = new_site(**WATCHFUL, KAFKA_TOPIC_PATTERN=topic)
    site.create_topics(topic)
    *_, bridge = site.start("web", "worker", "beat", "bridge")
    site.post("/internal/event-types", {"code": topic})
    subscription = site.subscribe(receiver, events=[topic])
    site.produce(topic, order(subscription))
    site.wait_for_counts(subscription, delivered=1)

    with site.holding("LOCK webhook_events IN SHARE MODE"):
        site.produce(topic, order(subscription))
        wait_for(lambda: "kafka" in stalls(site), what="a stall of the stuck bridge")
    site.wait_for_counts(subscription, delivered=2)
    wait_for(lambda: not stalls(site), what="no stalls")

    bridge.stop()
    site.produce(topic, order(subscription))
    wait_until_reported(site, "kafka")
    site.start("bridge")
    site.wait_for_counts(subscription, delivered=3)
    wait_until_clear(site)


@pytest.mark.parametrize("part", ["worker", "beat", "bridge"])
def test_any_one_process_raises_the_alert(new_site, part):
    site = new_site(**WATCHFUL, KAFKA_TOPIC_PATTERN=unique("none"))
    site.sql("SELECT webhook_publish('order.paid', '{}', 'f-1')")
    # The entry can be read but not removed, so not even a worker gets on.
    with site.holding("LOCK webhook_outbox IN SHARE MODE"):
        site.start(part)
        wait_for(lambda: stall_alerts(site), what="an alert")


def test_keeping_to_a_rate_limit_a_hold_or_a_breaker_is_no_stall_and_is_not_overdue(new_site, new_receiver):
    site = new_site("web", "worker", "beat", **WATCHFUL, **NO_KAFKA, WEBHOOK_RETRY_BACKOFF_SECONDS="1h")
    slow = new_receiver()
    limited = site.subscribe(slow, rate_limit=0.01)
    held = site.subscribe(new_receiver((429, b"", {"Retry-After": "3600"})), max_concurrency=1)
    tripped = site.subscribe(new_receiver(500), circuit_breaker=True, max_concurrency=1)
    site.publish_many(site.event_for(each) for each in (limited, held, tripped) for _ in range(50))
    slow.wait()
    wait_for(lambda: all(site.get(f"{SUBSCRIPTIONS}/{each['id']}")["health"]["held_until"] for each in (held, tripped)))

    has_looked_late_enough = """
        SELECT 1 FROM webhook_schedule
        WHERE name = 'watchdog' AND due_at > (SELECT max(created_at) FROM webhook_queue) + %s * interval '1 s'"""
    wait_for(lambda: site.sql(has_looked_late_enough, [2 * STALL_SECONDS]))
    assert all(site.counts(each)["pending"] for each in (limited, held, tripped))
    assert site.get("/internal/status")["oldest_due_seconds"] == 0
    assert (stalls(site), stall_alerts(site)) == ({}, [])
    assert stalled_seconds(site) == dict.fromkeys(WORKS, 0)
    assert set(doctor_marks(site).values()) == {"ok"}
