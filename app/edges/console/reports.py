"""The deliveries report, as a table and as CSV."""

from datetime import UTC, date, datetime, timedelta

from flask import Response
from flask.typing import ResponseReturnValue
from pydantic import Field

from app.domain.access.rights import Right
from app.edges.console.access import blueprint
from app.edges.pages.forms import Form
from app.edges.pages.subscriptions import sum_up
from app.edges.rights import needs
from app.errors import Invalid
from app.foundation.fields import validate
from app.foundation.paging import Query
from app.foundation.phrases import Phrase
from app.workflows.access.readings import note_export
from app.workflows.monitoring.reports import ReportQuery, as_csv, build_report

_DAYS = ("first_day", "last_day")


class _Days(Query):
    """A period of whole UTC days, for which the running sums give a report at once."""

    first_day: date | None = Field(default=None, ge=date(1970, 1, 1), lt=date(9000, 1, 1))
    last_day: date | None = Field(default=None, ge=date(1970, 1, 1), lt=date(9000, 1, 1))


def _read(form: Form) -> ReportQuery:
    days = validate(_Days, {name: form[name] for name in _DAYS})
    if days.first_day and days.last_day and days.last_day < days.first_day:
        raise Invalid(Phrase("before_first_day"), "last_day")
    bounds = {"since": days.first_day, "until": days.last_day and days.last_day + timedelta(days=1)}
    others = {name: value for name, value in form.values.items() if name not in _DAYS}
    return validate(ReportQuery, others | {name: f"{day}T00:00Z" for name, day in bounds.items() if day})


@blueprint.get("/reports")
@needs(Right.READ)
def reports() -> ResponseReturnValue:
    today = datetime.now(UTC).date()
    form = Form.of_query(group_by="day", first_day=today - timedelta(days=29), last_day=today)
    report = None
    with form.catching():
        query = _read(form)
        report = build_report(query)
        if query.format == "csv":
            note_export("report")
            download = {"Content-Disposition": f"attachment; filename=deliveries-by-{report.group_by}.csv"}
            return Response(as_csv(report), mimetype="text/csv", headers=download)
    return form.render("console/reports.html", report=report, sums=sum_up(report.data if report else []))
