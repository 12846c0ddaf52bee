"""The routes for alerts, reports, the status and metrics."""

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from app.domain.access.rights import Actor, Right
from app.domain.alerts import queries
from app.domain.alerts.queries import AlertQuery, AlertView
from app.edges.api.routing import reply, route
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import Page
from app.workflows.access.readings import note_export
from app.workflows.management import alerts
from app.workflows.monitoring import reports, status
from app.workflows.monitoring.metrics import render_metrics

blueprint = Blueprint("operations", __name__)


@route(blueprint, "GET /internal/alerts", Page[AlertView])
@needs(Right.READ)
def list_alerts(query: AlertQuery) -> Page[AlertView]:
    """List alerts."""
    return queries.list_alerts(query)


@route(blueprint, "POST /internal/alerts/<id>/acknowledge", AlertView)
@needs(Right.OPERATE)
def acknowledge_alert(id: str) -> AlertView:
    """Mark an alert as seen."""
    return queries.show_alert(alerts.acknowledge_alert(Kind.ALERT.require(id), Actor.API))


@route(blueprint, "GET /internal/reports/deliveries", reports.Report, other_media="text/csv")
@needs(Right.READ)
def report_deliveries(query: reports.ReportQuery) -> Response:
    """Count deliveries, with their success rate and latency, as JSON or CSV."""
    report = reports.build_report(query)
    if query.format == "json":
        return reply(report, exclude_unset=True)
    note_export("report")
    download = {"Content-Disposition": f"attachment; filename=deliveries-by-{report.group_by}.csv"}
    return Response(reports.as_csv(report), mimetype="text/csv", headers=download)


@route(blueprint, "GET /internal/status", status.Status)
@needs(Right.READ)
def read_status() -> status.Status:
    """The backlog, Kafka's lag, and which parts are alive."""
    return status.read_status()


@route(blueprint, "GET /metrics", other_media="text/plain")
@needs(Right.READ_METRICS)
def read_metrics() -> Response:
    """Prometheus metrics for the whole system. The token may be sent as a bearer token."""
    return Response(render_metrics(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
