"""OpenTelemetry traces. While they are off, the SDK is not even imported.

A span is kept between processes as a W3C `traceparent`, in the event's row, so a late retry still joins its trace.
"""

import atexit
import os
import re
import threading
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from dotenv import dotenv_values

from app.errors import SetupError
from app.foundation.settings import env_file

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.trace import Span, Tracer

HEADER = "traceparent"
_TRACEPARENT = re.compile(r"00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}")
_FLUSH_SECONDS = 2


def read_traceparent(text: str | None) -> str | None:
    """Return the normalized `traceparent`, or None for a malformed one, which the standard says to ignore."""
    found = text and _TRACEPARENT.fullmatch(text.strip().lower())
    return found[0] if found else None


def _setting(name: str) -> str:
    return os.environ.get(f"OTEL_{name}", "").strip().lower()


def _flush_briefly(provider: "TracerProvider") -> None:
    flushing = threading.Thread(target=provider.force_flush, daemon=True)
    flushing.start()
    flushing.join(_FLUSH_SECONDS)


@cache
def start_tracing() -> "Tracer | None":
    for name, value in (dotenv_values(path, encoding="utf-8-sig") if (path := env_file()) else {}).items():
        if name.startswith("OTEL_") and value:
            os.environ.setdefault(name, value)
    has_endpoint = _setting("EXPORTER_OTLP_ENDPOINT") or _setting("EXPORTER_OTLP_TRACES_ENDPOINT")
    if not has_endpoint or _setting("SDK_DISABLED") == "true" or _setting("TRACES_EXPORTER") == "none":
        return None
    if (_setting("EXPORTER_OTLP_TRACES_PROTOCOL") or _setting("EXPORTER_OTLP_PROTOCOL")) not in ("", "http/protobuf"):
        raise SetupError("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, which collectors take on port 4318.")
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    if "service.name" not in _setting("RESOURCE_ATTRIBUTES"):
        os.environ.setdefault("OTEL_SERVICE_NAME", "hooklane")
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    atexit.register(_flush_briefly, provider)
    return provider.get_tracer("hooklane")


def start_span(name: str, kind: str, parent: str | None) -> "Span | None":
    """`kind` is one of OpenTelemetry's, such as CLIENT. A span that is never ended is never sent."""
    if (tracer := start_tracing()) is None:
        return None
    from opentelemetry.trace import SpanKind
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    return tracer.start_span(name, TraceContextTextMapPropagator().extract({HEADER: parent or ""}), SpanKind[kind])


def traceparent_of(span: "Span") -> str:
    context = span.get_span_context()
    return f"00-{context.trace_id:032x}-{context.span_id:016x}-{context.trace_flags:02x}"


def end_span(span: "Span", attributes: Mapping[str, str | int | None], error_type: str | None) -> None:
    """End the span. An error's message may quote content, so the span gets only the error's type."""
    from opentelemetry.trace import StatusCode

    span.set_attributes({name: value for name, value in attributes.items() if value is not None})
    if error_type:
        span.set_attribute("error.type", str(error_type))
        span.set_status(StatusCode.ERROR)
    span.end()
