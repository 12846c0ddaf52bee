"""The report, the metrics and the logs."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

from prometheus_client.parser import text_string_to_metric_families

from tests.support.site import number
from tests.support.waiting import wait_for

REPORT = "/internal/reports/deliveries"


def test_the_report_counts_any_period_exactly_before_and_after_the_sweep_folds_it(site, new_receiver):
    subscription = site.subscribe(new_receiver(lambda request: request.data), max_attempts=1)
    events = [site.publish(subscription, status) for status in (200, 200, 500, 200)]
    site.wait_for_counts(subscription, delivered=3, dead=1)
    noon = datetime.now(UTC).replace(hour=12, minute=0) - timedelta(days=5)
    for days, event_id in enumerate(events):
        site.sql(
            "UPDATE webhook_history SET accepted_at = %s WHERE event_id = %s",
            [noon + timedelta(days), number(event_id)],
        )

    def rows(**query):
        return site.get(REPORT, subscription_id=subscription["id"], **query)["data"]

    for _ in ("changes", "folded"):
        (whole,) = rows(group_by="event_type")
        assert [whole[name] for name in ("event_type", "total", "delivered", "dead", "success_rate")] == [
            "order.paid",
            4,
            3,
            1,
            0.75,
        ]
        assert [row["day"] for row in rows()] == [str((noon + timedelta(days)).date()) for days in (3, 2, 1, 0)]
        for start, end, total in ((-1, 1, 1), (-1, 73, 4), (1, 71, 2), (12, 60, 2), (1, 2, 0)):
            period = {"since": noon + timedelta(hours=start), "until": noon + timedelta(hours=end)}
            assert sum(row["total"] for row in rows(**period)) == total
        site.sweep()
        site.wait_for_folded_sums()


def test_the_csv_keeps_text_intact_and_inert(site, new_receiver):
    names = ['=HYPERLINK("x")', "@SUM(1)", '北京店, "Пекарня"\nline two']
    subscriptions = [site.subscribe(new_receiver(), subscriber_name=name) for name in names]
    for subscription in subscriptions:
        site.publish(subscription)
    response = site.request("GET", REPORT, params={"group_by": "subscription", "format": "csv"})
    assert (response.content[:3], response.headers["Content-Type"]) == (b"\xef\xbb\xbf", "text/csv; charset=utf-8")
    rows = {row["subscription_id"]: row for row in csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))}
    assert [rows[s["id"]]["subscriber_name"] for s in subscriptions] == [f"'{names[0]}", f"'{names[1]}", names[2]]


def test_any_web_process_gives_the_whole_systems_metrics_and_json_logs_carry_the_ids(new_site, new_receiver):
    site = new_site("web", "worker", "worker", LOG_FORMAT="json", METRICS_TOKEN="m-1")
    (other,) = site.start("web")
    subscription = site.subscribe(new_receiver(lambda request: request.data), retry_backoff=["1h"])
    events = [site.publish(subscription, status) for status in (200, 200, 500)]
    site.post("/internal/events", {"type": "nosuch", "data": {}}, expect=422)
    site.wait_for_counts(subscription, delivered=2, retrying=1)
    failed = site.delivery(events[2])
    wait_for(lambda: site.sql("SELECT 1 FROM webhook_lanes WHERE lease_owner IS NULL"))
    site.sql("UPDATE webhook_queue SET next_attempt_at = now() - interval '100 s' WHERE state = 'retrying'")

    text = site.http.get(f"{other.url}/metrics", headers={"X-Service-Token": None, "Authorization": "Bearer m-1"}).text
    samples = {
        (s.name, *s.labels.values()): s.value for family in text_string_to_metric_families(text) for s in family.samples
    }
    assert {
        ("hooklane_events_accepted_total", "http"): 3,
        ("hooklane_events_rejected_total", "unregistered_type"): 1,
        ("hooklane_attempts_total", "delivered"): 2,
        ("hooklane_attempts_total", "http_status"): 1,
        ("hooklane_time_to_deliver_seconds_bucket", "300"): 2,
        ("hooklane_backlog",): 1,
        ("hooklane_processes", "worker"): 2,
        ("hooklane_processes", "beat"): 0,
    }.items() <= samples.items()
    assert samples["hooklane_oldest_due_seconds",] >= 100
    (line,) = (json.loads(line) for line in site.logs().splitlines() if failed["id"] in line)
    assert (line["event_id"], line["delivery_id"]) == (events[2], failed["id"])
