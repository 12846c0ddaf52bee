"""The overview, and alerts."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Actor, Right
from app.domain.alerts.queries import AlertQuery, list_alerts
from app.domain.subscriptions.queries import SubscriptionQuery, list_subscriptions, list_troubled
from app.edges.console.access import blueprint
from app.edges.console.charts import SPANS, draw_charts
from app.edges.pages.areas import done
from app.edges.pages.forms import Form
from app.edges.rights import current_caller, needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management.alerts import acknowledge_alert
from app.workflows.monitoring.status import read_status

_MAX_LISTED = 8


@blueprint.get("/")
@needs(Right.READ)
def overview() -> str:
    span = SPANS.get(request.args.get("span", ""), SPANS["hour"])
    return render_template(
        "console/overview.html",
        status=read_status(),
        spans=SPANS,
        span=span,
        charts=draw_charts(span),
        troubled=list_troubled(_MAX_LISTED),
        alerts=list_alerts(AlertQuery(acknowledged=False, limit=_MAX_LISTED)),
        is_new=not list_subscriptions(SubscriptionQuery(limit=1), current_caller()).data,
    )


@blueprint.get("/alerts")
@needs(Right.READ)
def alerts() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = list_alerts(validate(AlertQuery, form.values))
    return form.render("console/alerts.html", page=page)


@blueprint.post("/alerts/<id>/acknowledge")
@needs(Right.OPERATE)
def acknowledge(id: str) -> ResponseReturnValue:
    acknowledge_alert(Kind.ALERT.require(id), Actor.CONSOLE)
    return done(gettext("The alert is acknowledged."), url_for(".alerts"))
