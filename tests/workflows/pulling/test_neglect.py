"""An endpoint that nobody pulls, beside workers that have nothing to do for it."""

from app.foundation import queue
from tests.support.pullers import Puller
from tests.support.site import number
from tests.support.waiting import wait_for
from tests.workflows.aging import let_days_pass


def test_an_endpoint_that_nobody_pulls_is_no_stall_but_raises_an_alert_and_ends_at_retention(new_site):
    site = new_site("web", "worker", WEBHOOK_PULL_ALERT_SECONDS="0.01", WEBHOOK_STALL_SECONDS="0.01")
    puller = Puller(site, max_attempts=1)
    abandoned, old = puller.publish(), puller.publish()

    def alerts():
        site.sweep()
        found = site.get("/internal/alerts", kind="not_pulled")["data"]
        return [(alert["subscription_id"], alert["acknowledged_by"]) for alert in found]

    assert alerts() == alerts() == [(puller.subscription["id"], None)]
    status = site.get("/internal/status")
    assert (status["backlog"], status["oldest_due_seconds"]) == (2, 0)
    assert "deliveries" not in [stall["work"] for stall in status["stalls"]]
    lane = "SELECT lease_epoch, woken_at FROM webhook_lanes WHERE subscription_id = %s"
    assert site.sql(lane, [number(puller.subscription["id"])]) == [{"lease_epoch": 0, "woken_at": None}]

    # The puller dies with what it has pulled, and the sweep records that.
    puller.pull(max_events=1, visibility_seconds=0.1)
    wait_for(lambda: (puller.subscription["id"], "system") in alerts())
    wait_for(lambda: site.sweep() or site.delivery(abandoned)["state"] == "dead")

    let_days_pass(site, 31)
    recent = puller.publish()
    site.celery().send_task(queue.CLEANUP, queue=queue.MAINTENANCE_QUEUE)
    assert site.delivery(old, state="ended", attempt_number=0)["error"] == "Nobody pulled it for 30 days."
    assert [delivery["body"]["id"] for delivery in puller.pull()] == [recent]


def test_waiting_deliveries_follow_a_change_between_sending_and_pulling(site, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, retry_backoff=[3600])
    event = site.publish(subscription)
    site.delivery(event, state="retrying")

    site.change(subscription, destination={"type": "pull"})
    assert [delivery["body"]["id"] for delivery in Puller(site, subscription).pull_some()] == [event]

    site.change(subscription, destination={"type": "webhook"}, webhook_url=new_receiver().url)
    site.delivery(event, state="delivered")
