"""A retarget that meets work under way sends nothing twice, and leaves nothing on the old URL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.conftest import QUICK
from tests.support.waiting import wait_for
from tests.workflows.obstacles import CLOSE_GATE, PASS_GATE, allow_obstacles, obstacle, waiting_on_locks


@pytest.fixture(scope="module")
def site(servers):
    """No retry comes by itself within a test, and no send times out."""
    patient = {"WEBHOOK_RETRY_BACKOFF_SECONDS": "1h", "WEBHOOK_HTTP_TIMEOUT_MS": "60000"}
    with closing(servers.new_site(**QUICK | patient)) as site:
        allow_obstacles(site)
        site.start("web", "worker", "beat")
        yield site


def move(site, subscription, receiver):
    site.change(subscription, webhook_url=receiver.url)
    site.act(subscription, "retarget", expect=202)


def retarget_during_a_send(site, new_receiver, status):
    """The old URL answers `status` only after the retarget. Gives the finished delivery, and both receivers."""
    retargeted = threading.Event()
    old, new = new_receiver(lambda _: retargeted.wait(60) and status), new_receiver()
    subscription = site.subscribe(old)
    event = site.publish(subscription, "in flight")
    old.wait()
    move(site, subscription, new)
    retargeted.set()
    site.delivery(event, state="delivered")
    # A second send of the first event would be due before this one.
    site.delivery(site.publish(subscription, "later"), state="delivered")
    return site.delivery(event), old, new


def test_a_send_in_flight_that_succeeds_is_not_sent_again(site, new_receiver):
    delivery, old, new = retarget_during_a_send(site, new_receiver, 200)
    assert [request.data for request in new.requests] == ["later"]
    assert [attempt["request"]["url"] for attempt in delivery["attempts"]] == [old.url]


def test_a_send_in_flight_that_fails_goes_at_once_to_the_new_url(site, new_receiver):
    delivery, old, new = retarget_during_a_send(site, new_receiver, 500)
    assert [request.data for request in new.requests] == ["in flight", "later"]
    assert [attempt["request"]["url"] for attempt in delivery["attempts"]] == [old.url, new.url]


def test_an_event_that_was_being_accepted_goes_to_the_new_url(site, new_receiver):
    old, new = new_receiver(500), new_receiver()
    subscription = site.subscribe(old)
    with ThreadPoolExecutor(2) as pool, obstacle(site, PASS_GATE) as mark:
        with site.holding(CLOSE_GATE):
            accepting = pool.submit(site.publish, subscription, source_event_id=mark)
            wait_for(lambda: waiting_on_locks(site))
            moving = pool.submit(move, site, subscription, new)
            # The change may overtake the event or queue behind it: either is right.
            wait_for(lambda: moving.done() or waiting_on_locks(site) > 1)
        moving.result()
        delivery = site.delivery(accepting.result(), state="delivered")
    assert [request.headers["webhook-id"] for request in new.requests] == [delivery["id"]]
