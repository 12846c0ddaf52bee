"""The deliveries report, as a table and as CSV."""

from datetime import UTC, date, datetime, timedelta

from flask import Response
from flask.typing import ResponseReturnValue
from flask_babel import ngettext
from pydantic import Field

from app.domain.access.rights import Right
from app.edges.console.access import blueprint
from app.edges.console.pickers import read_filters
from app.edges.pages.charts import DAY, Step
from app.edges.pages.formatting import here
from app.edges.pages.forms import Form
from app.edges.pages.periods import Choice, as_filter
from app.edges.pages.subscriptions import sum_up
from app.edges.rights import needs
from app.errors import Invalid
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.paging import Query
from app.foundation.phrases import Phrase
from app.workflows.access.readings import note_export
from app.workflows.monitoring.reports import ReportQuery, ReportRow, as_csv, build_report

_DAYS = ("first_day", "last_day")
_QUICK_DAYS = (1, 7, 30)


class _Days(Query):
    """A period of whole UTC days, for which the running sums give a report at once."""

    first_day: date | None = Field(default=None, ge=date(1970, 1, 1), lt=date(9000, 1, 1))
    last_day: date | None = Field(default=None, ge=date(1970, 1, 1), lt=date(9000, 1, 1))


def _read(form: Form) -> ReportQuery:
    days = validate(_Days, {name: form[name] for name in _DAYS})
    if days.first_day and days.last_day and days.last_day < days.first_day:
        raise Invalid(Phrase("before_first_day"), "last_day")
    bounds = {"since": days.first_day, "until": days.last_day and days.last_day + timedelta(days=1)}
    others = {name: value for name, value in read_filters(form, "subscription_id").items() if name not in _DAYS}
    return validate(ReportQuery, others | {name: f"{day}T00:00Z" for name, day in bounds.items() if day})


def _filters_of(row: ReportRow, query: ReportQuery) -> dict[str, str | None] | None:
    """Return the filters that list the deliveries which the row counts. No list holds just those of no partner."""
    if query.group_by == "partner" and row.partner_id is None:
        return None
    period = {name: as_filter(moment) for name in ("since", "until") if (moment := getattr(query, name))}
    if row.day:
        period = Step(datetime.fromisoformat(row.day).replace(tzinfo=UTC), DAY).filters
    subscription_id = Kind.SUBSCRIPTION.show(query.subscription_id) if query.subscription_id else row.subscription_id
    return {"subscription_id": subscription_id, "partner_id": row.partner_id, "event_type": row.event_type, **period}


def _quick_periods(form: Form, today: date) -> list[Choice]:
    choices = []
    for count in _QUICK_DAYS:
        days = {"first_day": str(today - timedelta(days=count - 1)), "last_day": str(today)}
        is_chosen = days.items() <= form.values.items()
        choices.append(Choice(ngettext("%(num)s day", "%(num)s days", count), here(**days), is_chosen))
    return choices


@blueprint.get("/reports")
@needs(Right.READ)
def reports() -> ResponseReturnValue:
    today = datetime.now(UTC).date()
    form = Form.of_query(group_by="day", first_day=today - timedelta(days=29), last_day=today)
    report, filters = None, []
    with form.catching():
        query = _read(form)
        report = build_report(query)
        if query.format == "csv":
            note_export("report")
            download = {"Content-Disposition": f"attachment; filename=deliveries-by-{report.group_by}.csv"}
            return Response(as_csv(report), mimetype="text/csv", headers=download)
        filters = [_filters_of(row, query) for row in report.data]
    sums, periods = sum_up(report.data if report else []), _quick_periods(form, today)
    return form.render("console/reports.html", report=report, filters=filters, sums=sums, periods=periods)
