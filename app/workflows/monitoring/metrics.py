"""Prometheus metrics. They come from the database, so any web process gives the whole system's."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from app.domain.deliveries.models import ErrorKind
from app.domain.events.models import Reason, Source
from app.domain.sums.queries import Tally, totals
from app.domain.sums.tables import DELIVERY_SECONDS_BOUNDS
from app.workflows.monitoring.stalls import Work
from app.workflows.monitoring.status import read_status

_NONE = Tally(0, 0)


def _counter(name: str, meaning: str, label: str, values: Iterable[str], found: dict[str, Tally]) -> Metric:
    family = CounterMetricFamily(f"hooklane_{name}", meaning, labels=[label])
    for value in values:
        family.add_metric([value], found.get(value, _NONE).number)
    return family


class _Collector(Collector):
    def collect(self) -> Iterator[Metric]:
        found, status = totals(), read_status()
        yield _counter("events_accepted", "Events accepted.", "source", Source, found["accepted"])
        yield _counter("events_rejected", "Events rejected.", "reason", Reason, found["rejected"])
        missed = found["missed"].get("", _NONE).number
        yield CounterMetricFamily("hooklane_kafka_records_missed", "Removed by Kafka before we read them.", missed)
        yield _counter("attempts", "Sends.", "outcome", ("delivered", *ErrorKind), found["attempts"])

        bounds = [*(f"{bound:g}" for bound in DELIVERY_SECONDS_BOUNDS), "+Inf"]
        counts = accumulate(found["delivered"].get(bound, _NONE).number for bound in bounds)
        yield HistogramMetricFamily(
            "hooklane_time_to_deliver_seconds",
            "From accepting an event to a successful send.",
            buckets=list(zip(bounds, counts, strict=True)),
            sum_value=sum(tally.total for tally in found["delivered"].values()),
        )
        for name, meaning, value in (
            ("backlog", "Deliveries that are pending or retrying.", status.backlog),
            ("oldest_due_seconds", "How overdue the most overdue delivery is.", status.oldest_due_seconds),
            ("failing_subscriptions", "Subscriptions whose last send failed.", status.failing_subscriptions),
            (
                "kafka_lag",
                "Records not yet read, as the bridges last measured it.",
                status.parts["bridge"].lag,
            ),
        ):
            yield GaugeMetricFamily(f"hooklane_{name}", meaning, value=value or 0)
        held = GaugeMetricFamily("hooklane_kafka_held_seconds", "While a topic cannot be read.", labels=["topic"])
        for topic in status.parts["bridge"].held_topics:
            held.add_metric([topic.topic], topic.seconds)
        yield held
        alive = GaugeMetricFamily("hooklane_processes", "Processes with a fresh heartbeat.", labels=["part"])
        for part, health in status.parts.items():
            alive.add_metric([part], health.instances)
        yield alive
        stalled = GaugeMetricFamily("hooklane_stalled_seconds", "0, unless this work has stalled.", labels=["work"])
        seconds = {stall.work: stall.seconds for stall in status.stalls}
        for work in Work:
            stalled.add_metric([work], seconds.get(work, 0))
        yield stalled


def render_metrics() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Collector())
    return generate_latest(registry)
