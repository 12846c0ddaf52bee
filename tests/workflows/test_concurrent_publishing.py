"""Requests that each publish one event share commits, and no publisher can tell."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest
import requests

from tests.support.site import DELIVERIES, SUBSCRIPTIONS, unique
from tests.support.waiting import wait_for
from tests.workflows.obstacles import REFUSE, allow_obstacles, obstacle

# While one commit takes its time, the other requests gather for the next.
SLOWLY = "SELECT pg_sleep(0.02)"


@pytest.fixture(scope="module")
def site(servers):
    """Two web servers of one process each. Nothing is sent, so there is no worker."""
    with closing(servers.new_site()) as site:
        allow_obstacles(site)
        site.webs = [web.url for web in site.start("web --workers 1", "web --workers 1")]
        yield site


def publish(site, web, event):
    """On a connection of its own."""
    with requests.Session() as http:
        http.trust_env = False
        return http.post(f"{web}/internal/events", json=event, headers=site.http.headers, timeout=60)


def publish_at_once(site, events, webs=None):
    webs, start = webs or site.webs[:1], threading.Barrier(len(events))

    def publish_one(n):
        start.wait()
        return publish(site, webs[n % len(webs)], events[n])

    with ThreadPoolExecutor(len(events)) as pool:
        return list(pool.map(publish_one, range(len(events))))


def test_concurrent_requests_share_commits(site, receiver):
    subscription = site.subscribe(receiver)
    with obstacle(site, SLOWLY) as mark:
        answers = publish_at_once(site, [site.event_for(subscription, source_event_id=f"{mark}{n}") for n in range(40)])
    assert [answer.status_code for answer in answers] == [202] * 40
    query = "SELECT DISTINCT xmin::text FROM webhook_events WHERE franchise_id = %s"
    assert len(site.sql(query, [subscription["franchise_id"]])) < 40


def test_each_request_gets_its_own_answer(site, receiver):
    subscription, strict = site.subscribe(receiver), unique("strict.type")
    site.post("/internal/event-types", {"code": strict, "schema": {"type": "object"}})
    with obstacle(site, SLOWLY) as mark:
        known = site.publish(subscription, "first", source_event_id=mark)
        cases = [
            case
            for n in range(8)
            for case in (
                (202, site.event_for(subscription, n, source_event_id=f"{mark}{n}")),
                (200, site.event_for(subscription, "first", source_event_id=mark)),
                (409, site.event_for(subscription, f"other {n}", source_event_id=mark)),
                (422, site.event_for(subscription, n, type="no.such.type")),
                (422, site.event_for(subscription, n, type=strict)),
            )
        ]
        answers = publish_at_once(site, [event for _, event in cases])
    assert [answer.status_code for answer in answers] == [status for status, _ in cases]
    for (status, event), answer in zip(cases, answers, strict=True):
        if status == 200:
            assert answer.json() == {"id": known, "is_repeat": True}
        elif status == 202:
            assert site.get(f"/internal/events/{answer.json()['id']}")["source_event_id"] == event["source_event_id"]
        else:
            kept = site.get(f"/internal/rejected-events/{answer.json()['rejected_event_id']}")
            assert (kept["type"], kept["reason"]) == (event["type"], answer.json()["reason"])
    assert site.counts(subscription) == {"pending": 9}


@pytest.mark.parametrize("web_count", [1, 2], ids=["to one process", "to two"])
@pytest.mark.parametrize(("second_data", "second_status"), [("first", 200), ("other", 409)], ids=["repeat", "conflict"])
def test_an_id_sent_twice_at_once_is_accepted_once(site, receiver, web_count, second_data, second_status):
    subscription = site.subscribe(receiver)
    with obstacle(site, SLOWLY) as mark:
        events = [
            site.event_for(subscription, data, source_event_id=f"{mark}{n}")
            for n in range(15)
            for data in ("first", second_data)
        ]
        answers = publish_at_once(site, events, site.webs[:web_count])
    for pair in zip(answers[::2], answers[1::2], strict=True):
        assert {answer.status_code for answer in pair} == {202, second_status}
        assert len({answer.json()["id"] for answer in pair if answer.ok}) == 1
    assert site.counts(subscription) == {"pending": 15}


def test_an_event_that_the_database_refuses_fails_no_other_request(site, receiver):
    subscription = site.subscribe(receiver)
    with obstacle(site, SLOWLY) as good, obstacle(site, REFUSE) as bad:
        marks = [good, good, good, bad, good] * 6
        events = [site.event_for(subscription, source_event_id=f"{mark}{n}") for n, mark in enumerate(marks)]
        answers = publish_at_once(site, events)
    assert [answer.ok for answer in answers] == [mark == good for mark in marks]
    assert site.counts(subscription) == {"pending": 24}


def test_a_changed_subscription_applies_to_the_very_next_event_on_every_web_process(site, receiver):
    franchise = {"franchise_id": unique("f")}

    def urls_for_the_next_event():
        """From each web process."""
        events = [publish(site, web, site.event_for(franchise, {"total": 5})).json()["id"] for web in site.webs]
        return [[row["webhook_url"] for row in site.get(DELIVERIES, event_id=event)["data"]] for event in events]

    assert urls_for_the_next_event() == [[], []]
    subscription, moved = site.subscribe(receiver, **franchise), f"{receiver.url}/moved"
    assert urls_for_the_next_event() == [[receiver.url]] * 2
    for change, urls in (
        ({"webhook_url": moved}, [moved]),
        ({"events": ["order.ready"]}, []),
        ({"events": ["order.paid"]}, [moved]),
        ({"filter": "data.total > `10`"}, []),
        ({"filter": "data.total > `1`"}, [moved]),
        ({"is_active": False}, []),
        ({"is_active": True}, [moved]),
        ({"franchise_id": unique("f")}, []),
        (franchise, [moved]),
    ):
        site.change(subscription, **change)
        assert urls_for_the_next_event() == [urls] * 2, change
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")
    assert urls_for_the_next_event() == [[], []]


def test_a_changed_event_type_applies_to_the_very_next_event_on_every_web_process(site):
    code = unique("stock.low")

    def statuses():
        return [publish(site, web, {"type": code, "data": {"left": 3}}).status_code for web in site.webs]

    assert statuses() == [422, 422]
    site.post("/internal/event-types", {"code": code})
    assert statuses() == [202, 202]
    for change, status in (
        ({"schema": {"required": ["sku"]}}, 422),
        ({"schema": {"required": ["left"]}}, 202),
        ({"max_content_length": 2}, 413),
        ({"max_content_length": None}, 202),
    ):
        site.call("PATCH", f"/internal/event-types/{code}", change)
        assert statuses() == [status] * 2, change
    site.call("DELETE", f"/internal/event-types/{code}")
    assert statuses() == [422, 422]


def test_an_outbox_entry_that_commits_late_is_not_overtaken_by_its_publishers_next(new_site, receiver):
    site = new_site("web", "worker")
    subscription = site.subscribe(receiver, franchise_id="f-1", ordered=True)
    publish = "SELECT webhook_publish('order.paid', %s, 'f-1', ordering_key => %s)"
    with closing(psycopg2.connect(site.settings["DATABASE_URL"])) as late:
        late.cursor().execute(publish, ["1", "late"])
        # The worker is now in the middle of a drain that began after that entry's id.
        with site.holding("LOCK webhook_events IN SHARE MODE"):
            site.sql(publish, ["0", "other"])
            wait_for(
                lambda: site.sql("SELECT 1 FROM pg_locks WHERE relation = 'webhook_events'::regclass AND NOT granted")
            )
            late.commit()
            site.sql(publish, ["2", "late"])
    site.wait_for_counts(subscription, delivered=3)
    assert [request.data for request in receiver.requests if request.data] == [1, 2]
