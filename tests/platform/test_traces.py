"""Traces, as a collector gets them, read with OpenTelemetry's own message types."""

import secrets

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from tests.support.site import order, unique
from tests.support.waiting import wait_for


def new_traceparent(flags="01"):
    return f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-{flags}"


def tracing_to(collector):
    return {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.port}", "OTEL_BSP_SCHEDULE_DELAY": "50"}


def all_spans(collector):
    exports = (ExportTraceServiceRequest.FromString(request.body) for request in list(collector.requests))
    scopes = (scope for export in exports for resource in export.resource_spans for scope in resource.scope_spans)
    return sorted((span for scope in scopes for span in scope.spans), key=lambda span: span.start_time_unix_nano)


def trace(collector, traceparent, count):
    def spans():
        return [span for span in all_spans(collector) if span.trace_id.hex() == traceparent.split("-")[1]]

    wait_for(lambda: len(spans()) >= count)
    return spans()


def attributes(span):
    return {item.key: item.value.string_value or item.value.int_value for item in span.attributes}


def publish(site, subscription, traceparent, data=None, expect=202, **fields):
    event = site.event_for(subscription, data, **fields)
    return site.post("/internal/events", event, headers={"traceparent": traceparent}, expect=expect)


def test_the_publishers_trace_shows_intake_and_each_attempt_and_holds_no_content(new_site, new_receiver):
    collector, topic, marker = new_receiver(), unique("order.traced").replace("-", "_"), unique("marker")
    site = new_site(**tracing_to(collector), KAFKA_TOPIC_PATTERN=topic, WEBHOOK_SEND_TRACEPARENT="true")
    site.create_topics(topic)
    _, worker, _ = site.start("web", "worker", "bridge")
    site.post("/internal/event-types", {"code": topic})
    receiver = new_receiver((500, marker.encode()))
    url, headers = f"{receiver.url}/{marker}?token={marker}", {"X-Key": marker}
    subscription = site.subscribe(url, headers=headers, retry_backoff=["1h"])

    by_http = new_traceparent()
    event = publish(site, subscription, by_http, {"name": marker})["id"]
    delivery = site.delivery(event, state="retrying")
    worker.stop()
    receiver.answer = 200
    site.start("worker")
    site.post(f"/internal/webhook-deliveries/{delivery['id']}/retry")
    intake, failed, retried = trace(collector, by_http, 3)
    assert [span.name for span in (intake, failed, retried)] == ["hooklane.intake", *["hooklane.attempt"] * 2]
    assert intake.parent_span_id.hex() == by_http.split("-")[2]
    assert failed.parent_span_id == retried.parent_span_id == intake.span_id
    assert attributes(intake)["hooklane.event.id"] == event
    assert (failed.status.code, retried.status.code) == (Status.STATUS_CODE_ERROR, Status.STATUS_CODE_UNSET)
    assert [attributes(span)["http.response.status_code"] for span in (failed, retried)] == [500, 200]
    sent = [request.headers["traceparent"] for request in receiver.requests]
    assert sent == [f"00-{span.trace_id.hex()}-{span.span_id.hex()}-01" for span in (failed, retried)]

    unsampled, by_kafka, rejected = new_traceparent("00"), new_traceparent(), new_traceparent()
    publish(site, subscription, unsampled)
    publish(site, subscription, f"not one {marker}")
    site.produce(topic, order(subscription, name=marker), headers=[("traceparent", by_kafka.encode())])
    publish(site, subscription, rejected, {"name": marker}, type="no.such", expect=422)
    assert [span.name for span in trace(collector, by_kafka, 2)] == ["hooklane.intake", "hooklane.attempt"]
    assert attributes(trace(collector, rejected, 1)[0])["error.type"] == "unregistered_type"
    site.wait_for_counts(subscription, delivered=4)
    assert trace(collector, unsampled, 0) == []
    exported = b"".join(request.body for request in collector.requests)
    assert marker.encode() not in exported
    assert subscription["secret"].encode() not in exported


@pytest.mark.long
def test_a_collector_that_hangs_delays_no_delivery_and_no_stop(new_site, new_receiver, receiver):
    collector = new_receiver()
    collector.answer = collector.hang
    site = new_site("web", "worker", **tracing_to(collector), OTEL_EXPORTER_OTLP_TIMEOUT="120")
    subscription = site.subscribe(receiver)
    site.publish(subscription)
    collector.wait(2)
    site.publish_many(site.event_for(subscription) for _ in range(3000))  # More than the SDK queues.
    site.wait_for_counts(subscription, delivered=3001)
    assert len(collector.requests) == 2
    assert [process.stop() for process in site.parts.values()] == [0, 0]


def test_receivers_get_no_traceparent_unless_told(site, receiver):
    publish(site, site.subscribe(receiver), new_traceparent())
    assert "traceparent" not in receiver.wait()[0].headers


@pytest.mark.kafka
@pytest.mark.parametrize("part", ["worker", "bridge"])
def test_a_protocol_that_we_lack_is_named(new_site, receiver, part):
    refused = new_site().run(part, **tracing_to(receiver), OTEL_EXPORTER_OTLP_PROTOCOL="grpc")
    assert refused.returncode == 78
    assert "http/protobuf" in refused.stderr
