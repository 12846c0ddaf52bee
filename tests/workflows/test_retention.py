"""The daily cleanup."""

import subprocess
import sys

from tests.support.site import SUBSCRIPTIONS, number
from tests.support.waiting import wait_for
from tests.workflows.aging import let_days_pass


def test_old_history_goes_in_batches_and_nothing_that_is_unfinished(new_site, new_receiver):
    site = new_site("web", "worker", WEBHOOK_RETRY_BACKOFF_SECONDS="1h")
    healthy, deleted = site.subscribe(new_receiver()), site.subscribe(new_receiver())
    failing = site.subscribe(new_receiver(500), franchise_id=healthy["franchise_id"], events=["order.ready"])
    ended_late, paused = site.subscribe(new_receiver(500)), site.subscribe(new_receiver(500))
    site.publish_many(site.event_for(healthy) for _ in range(2100))
    needed = site.publish(healthy, type="order.ready")
    site.delivery(site.publish(deleted), state="delivered")
    late, waiting = (site.delivery(site.publish(s), state="retrying") for s in (ended_late, paused))
    site.post("/internal/events", {"type": "nosuch", "data": {}}, expect=422)
    site.wait_for_counts(healthy, delivered=2101)
    site.call("DELETE", f"{SUBSCRIPTIONS}/{deleted['id']}")
    site.change(paused, is_active=False)
    let_days_pass(site, 2)
    site.post(f"/internal/webhook-deliveries/{late['id']}/end")
    recent = site.delivery(site.publish(healthy), state="delivered")
    let_days_pass(site, 29)

    site.celery().send_task("hooklane.cleanup", queue="hooklane.maintenance")
    wait_for(lambda: "The cleanup removed" in site.logs())
    kept = {needed, *(delivery["event_id"] for delivery in (late, waiting, recent))}
    assert {row["id"] for row in site.get("/internal/events")["data"]} == kept
    assert [site.counts(s) for s in (healthy, failing, ended_late)] == [{"delivered": 1}, {"retrying": 1}, {"ended": 1}]
    assert "switched off" in site.delivery(waiting, state="ended")["error"]
    assert len(site.sql("SELECT 1 FROM webhook_delivery_attempts")) == 4
    assert site.get("/internal/rejected-events")["data"] == []
    assert site.sql("SELECT 1 FROM webhook_subscriptions WHERE id = %s", [number(deleted["id"])]) == []
    assert sum(row["total"] for row in site.get("/internal/reports/deliveries")["data"]) == 4


def test_beat_asks_for_the_sweep_every_10_seconds_and_the_cleanup_at_three(new_site):
    site = new_site(WEBHOOK_SWEEP_SECONDS="", WEBHOOK_TIMEZONE="asia/shanghai")
    script = "import celeryconfig as c; s = c.beat_schedule; n = s['cleanup']['schedule']\n"
    script += "print(s['sweep']['schedule'], n.hour, n.minute, c.timezone)"
    shown = subprocess.run([sys.executable, "-c", script], env=site.env(), capture_output=True, text=True, check=True)
    assert shown.stdout.replace(".0", "") == "10 {3} {0} Asia/Shanghai\n"
