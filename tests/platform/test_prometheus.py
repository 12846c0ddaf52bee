"""The metrics, the dashboard and the alert rules, with a real Prometheus and its promtool."""

import json
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests
import yaml
from prometheus_client.parser import text_string_to_metric_families

from app.edges.embedded.ports import claim_free_port
from app.workflows.monitoring.metrics import MAX_TROUBLED
from tests.support.debian import provide_program
from tests.support.site import order, unique
from tests.support.waiting import wait_for

DOCS = Path(__file__).parents[2] / "docs"
RULES_FILE = DOCS / "prometheus-rules.yaml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(RULES_FILE.read_text())["groups"][0]["rules"]}
# For each alert, a value a minute of each series: first when all is well, then in trouble.
COURSES = {
    "HooklaneUnreachable": {'up{job="hooklane",instance="a"}': ("1x30", "0x30"), 'up{job="hooklane"}': ("0x30",) * 2},
    "HooklaneNotScraped": {'up{job="hooklane"}': ("0x30", "1 stale"), 'up{job="other"}': ("1x30",) * 2},
    "HooklanePartMissing": {'hooklane_processes{part="beat"}': ("1x29 0", "0x30")},
    "HooklaneStalled": {'hooklane_stalled_seconds{work="outbox"}': ("0x30", "0x29 61")},
    "HooklaneDeliveriesOverdue": {"hooklane_oldest_due_seconds": ("20x30", "0+60x30")},
    "HooklaneKafkaLag": {"hooklane_kafka_lag": ("0x25 20000x4", "20000x30")},
    "HooklaneTopicHeld": {'hooklane_kafka_held_seconds{topic="orders"}': ("5x30", "0+60x30")},
    "HooklaneRecordsMissed": {"hooklane_kafka_records_missed_total": ("7x30", "7x27 9x2")},
    "HooklaneEventsRejected": {'hooklane_events_rejected_total{reason="schema"}': ("7x30", "7x27 9x2")},
    "HooklaneSubscriptionFailing": {"hooklane_subscription_failing_seconds": ("0+60x30", "3000+60x30")},
    "HooklaneMostSendsFail": {
        'hooklane_attempts_total{outcome="delivered"}': ("0+10x30",) * 2,
        'hooklane_attempts_total{outcome="timeout"}': ("0+5x30", "0+20x30"),
    },
}


def promtool(*arguments, **options):
    finished = subprocess.run(
        [*provide_program("promtool", "prometheus"), *arguments], capture_output=True, text=True, **options
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.parametrize("alert", RULES)
def test_each_rule_is_quiet_when_all_is_well_and_fires_in_trouble(tmp_path, alert):
    is_firing = f'count(ALERTS{{alertname="{alert}", alertstate="firing"}})'
    cases = [
        {
            "interval": "1m",
            "input_series": [{"series": name, "values": values[case]} for name, values in COURSES[alert].items()],
            "promql_expr_test": [{"expr": is_firing, "eval_time": "30m", "exp_samples": samples}],
        }
        for case, samples in enumerate([[], [{"labels": "{}", "value": 1}]])
    ]
    (tmp_path / "test.yaml").write_text(yaml.safe_dump({"rule_files": [str(RULES_FILE)], "tests": cases}))
    promtool("test", "rules", tmp_path / "test.yaml")


def test_every_query_of_the_dashboard_finds_data_in_a_real_prometheus(new_site, new_receiver):
    topic = unique("order.watched").replace("-", "_")
    site = new_site(METRICS_TOKEN=unique("metrics"), KAFKA_TOPIC_PATTERN=topic)
    site.create_topics(topic)
    site.start("web", "worker", "beat", "bridge")
    site.post("/internal/event-types", {"code": topic})
    healthy = site.subscribe(new_receiver())
    site.subscribe(new_receiver(500), franchise_id=healthy["franchise_id"], subscriber_name='A "name"\\')

    (example,) = re.findall(r"```yaml\n(scrape_configs:.*?)```", (DOCS / "how-to/monitoring.md").read_text(), re.DOTALL)
    (job,) = yaml.safe_load(example)["scrape_configs"]
    job["static_configs"] = [{"targets": [site.url.removeprefix("http://")]}]
    job["authorization"]["credentials_file"] = "token"
    (site.folder / "token").write_text(site.settings["METRICS_TOKEN"])
    settings = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job], "rule_files": [str(RULES_FILE)]}
    (site.folder / "prometheus.yml").write_text(yaml.safe_dump(settings))
    address = f"127.0.0.1:{claim_free_port().number}"
    own_files = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    site.spawn(
        "prometheus",
        [*provide_program("prometheus", "prometheus"), f"--web.listen-address={address}", *own_files],
        cwd=site.folder,
    )

    def has_data(query):
        with suppress(requests.ConnectionError):
            asked = {"query": query.replace("$__rate_interval", "1m")}
            answer = site.http.get(f"http://{address}/api/v1/query", params=asked, timeout=30)
            assert answer.status_code in (200, 503), answer.text
            return answer.ok and any(found["value"][1] != "NaN" for found in answer.json()["data"]["result"])

    panels = json.loads((DOCS / "grafana-dashboard.json").read_text())["panels"]
    empty = [target["expr"] for panel in panels for target in panel["targets"]]

    def all_have_data():
        site.produce(topic, order(healthy))
        empty[:] = [query for query in empty if not has_data(query)]
        return not empty

    wait_for(all_have_data, 60, empty)
    metrics = site.request("GET", "/metrics").text
    promtool("check", "metrics", input=metrics)
    in_rules = {name for rule in RULES.values() for name in re.findall(r"hooklane_\w+", rule["expr"])}
    assert in_rules <= set(re.findall(r"# TYPE (\w+)", metrics))


def test_only_subscriptions_in_trouble_have_series_and_only_so_many(new_site, new_receiver):
    site = new_site("web", "worker", WEBHOOK_RETRY_MAX_ATTEMPTS="1")
    healthy, failing = site.subscribe(new_receiver()), new_receiver(500)
    troubled = [
        site.subscribe(f"{failing.url}/{number}", franchise_id=healthy["franchise_id"])["id"]
        for number in range(MAX_TROUBLED + 5)
    ]
    site.publish(healthy)
    wait_for(lambda: site.get("/internal/status")["failing_subscriptions"] == len(troubled))
    families = {found.name: found for found in text_string_to_metric_families(site.request("GET", "/metrics").text)}
    shown = {sample.labels["subscription_id"] for sample in families["hooklane_subscription_failure_streak"].samples}
    assert len(shown) == MAX_TROUBLED
    assert shown < set(troubled)
