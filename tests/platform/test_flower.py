"""What a real Flower shows of the sends."""

import ast
from collections import Counter
from contextlib import closing

import pytest

from tests.conftest import QUICK
from tests.support.site import number
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def site(servers):
    settings = QUICK | {"KAFKA_BOOTSTRAP_SERVERS": "", "WEBHOOK_RETRY_BACKOFF_SECONDS": "1h"}
    with closing(servers.new_site(**settings)) as site:
        _, site.flower, site.worker = site.start("web", "flower", "worker")
        wait_for(lambda: ask_flower(site, "/workers?json=1")["data"], what="Flower to hear the worker")
        yield site


def ask_flower(site, path):
    return site.http.get(site.flower.url + path, auth=("admin", site.settings["CONSOLE_PASSWORD"]), timeout=60).json()


def tasks_of(site, subscription):
    tasks = ask_flower(site, "/api/tasks?taskname=hooklane.deliver").values()
    return [task for task in tasks if subscription["id"] in task["args"]]


def counts_of(task):
    return ast.literal_eval(task["result"] or (task["exception"] or "{}").removeprefix("SendsFailed"))


def sends_shown(site, subscription):
    counts = [counts_of(task) for task in tasks_of(site, subscription)]
    return +Counter({name: sum(each.get(name, 0) for each in counts) for name in ("delivered", "failed")})


def test_a_failed_send_fails_its_task_which_names_the_subscription_and_the_kind_of_error(site, new_receiver):
    subscription = site.subscribe(new_receiver(500))
    site.publish_many([site.event_for(subscription)] * 2)
    wait_for(lambda: sends_shown(site, subscription) == {"failed": 2})
    failed = [task for task in tasks_of(site, subscription) if counts_of(task)]
    assert {task["state"] for task in failed} == {"FAILURE"}
    assert counts_of(failed[0])["errors"] == {subscription["id"]: "http_status"}
    assert "Traceback" not in site.worker.log


def test_every_send_of_a_lane_that_stays_leased_counts_in_a_few_tasks_even_as_the_worker_stops(site, receiver):
    subscription, published = site.subscribe(receiver), []

    def publish_one():
        published.append(site.publish(subscription))
        receiver.wait(len(published))

    def lease_owner():
        query = "SELECT lease_owner FROM webhook_lanes WHERE subscription_id = %s"
        return site.sql(query, [number(subscription["id"])])[0]["lease_owner"]

    wait_for(lambda: publish_one() or sends_shown(site, subscription)["delivered"] > 5, what="a task to end")
    assert lease_owner()
    for _ in range(20):
        publish_one()
    assert site.worker.stop() == 0
    wait_for(lambda: sends_shown(site, subscription) == {"delivered": len(published)}, 10)
    assert len(tasks_of(site, subscription)) < len(published) / 5
