"""Prometheus metrics. They come from the database, so any web process gives the whole system's."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from app.domain.events.models import Reason, Source
from app.domain.subscriptions.queries import SubscriptionView, list_troubled
from app.domain.sums.queries import Tally, backlog_of, totals
from app.domain.sums.tables import DELIVERY_SECONDS_BOUNDS
from app.foundation.ids import Kind
from app.wire.outbound.failures import ErrorKind
from app.workflows.monitoring.stalls import Work
from app.workflows.monitoring.status import read_status
from app.workflows.monitoring.topics import lag_by_source

_NONE = Tally(0, 0)
MAX_TROUBLED = 50
"""The limit keeps an outage of thousands of receivers from flooding Prometheus with series."""


def _counter(name: str, meaning: str, label: str, values: Iterable[str], found: dict[str, Tally]) -> Metric:
    family = CounterMetricFamily(f"hooklane_{name}", meaning, labels=[label])
    for value in values:
        family.add_metric([value], found.get(value, _NONE).number)
    return family


def _gauge(name: str, meaning: str, labels: list[str], values: Iterable[tuple[list[str], float]]) -> Metric:
    family = GaugeMetricFamily(f"hooklane_{name}", meaning, labels=labels)
    for label_values, value in values:
        family.add_metric(label_values, value)
    return family


def _of_troubled() -> Iterator[Metric]:
    troubled, now = list_troubled(MAX_TROUBLED), datetime.now(UTC)
    backlogs = backlog_of([Kind.SUBSCRIPTION.require(sub.id) for sub in troubled])
    measures: dict[tuple[str, str], Callable[[SubscriptionView], float]] = {
        ("failure_streak", "Sends that failed in a row."): lambda sub: sub.health.failure_streak,
        ("failing_seconds", "Since the first of them."): lambda sub: (
            now - (sub.health.failing_since or now)
        ).total_seconds(),
        ("backlog", "Its unfinished deliveries."): lambda sub: backlogs.get(Kind.SUBSCRIPTION.require(sub.id), 0),
        ("disabled", "1 if Hooklane has switched it off."): lambda sub: sub.disabled_reason is not None,
    }
    for (name, meaning), measure in measures.items():
        values = (([sub.id, sub.subscriber_name], measure(sub)) for sub in troubled)
        yield _gauge(f"subscription_{name}", meaning, ["subscription_id", "subscriber_name"], values)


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
        lags = (([name], lag) for name, lag in lag_by_source().items())
        yield _gauge("kafka_source_lag", "Records not yet read, of the topics of one source.", ["source"], lags)
        held = (([topic.topic], topic.seconds) for topic in status.parts["bridge"].held_topics)
        yield _gauge("kafka_held_seconds", "While a topic cannot be read.", ["topic"], held)
        alive = (([part], health.instances) for part, health in status.parts.items())
        yield _gauge("processes", "Processes with a fresh heartbeat.", ["part"], alive)
        seconds = {stall.work: stall.seconds for stall in status.stalls}
        stalled = (([str(work)], seconds.get(work, 0)) for work in Work)
        yield _gauge("stalled_seconds", "0, unless this work has stalled.", ["work"], stalled)
        yield from _of_troubled()


def render_metrics() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Collector())
    return generate_latest(registry)
