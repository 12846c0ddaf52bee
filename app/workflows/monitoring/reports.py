"""The deliveries report. Whole UTC days come from the running sums, and only partial days from the rows."""

import csv
import io
from datetime import UTC, datetime, time, timedelta
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import BigInteger, Select, Subquery, cast, func, select, union_all

from app.domain.deliveries.models import Delivery, State
from app.domain.partners.models import Partner
from app.domain.subscriptions.models import Subscription
from app.domain.sums.queries import delivery_sums
from app.foundation.database import db
from app.foundation.fields import AnyCase
from app.foundation.ids import Kind
from app.foundation.paging import Period, Query, SubscriptionId

_GROUP_COLUMNS = {
    "day": ("day",),
    "subscription": ("subscription_id", "subscriber_name"),
    "partner": ("partner_id", "partner_name", "partner_external_id"),
    "event_type": ("event_type",),
}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class ReportQuery(Query, Period):
    group_by: Annotated[Literal["day", "subscription", "partner", "event_type"], AnyCase] = "day"
    subscription_id: SubscriptionId | None = None
    format: Annotated[Literal["json", "csv"], AnyCase] = "json"


class ReportRow(BaseModel):
    day: str | None = Field(default=None, description="The UTC day of acceptance.")
    subscription_id: str | None = None
    subscriber_name: str | None = None
    partner_id: str | None = Field(default=None, description="Null for the subscriptions that have no partner.")
    partner_name: str | None = None
    partner_external_id: str | None = None
    event_type: str | None = None
    total: int
    pending: int
    delivered: int
    retrying: int
    dead: int
    ended: int
    attempts: int
    success_rate: float = Field(description="Delivered, as a fraction of the total.")
    avg_latency_ms: int | None = Field(description="The mean time from acceptance to delivery.")


class Report(BaseModel):
    group_by: str
    data: list[ReportRow]


def _midnight(moment: datetime) -> datetime:
    return datetime.combine(moment.astimezone(UTC).date(), time(), UTC)


def _from_rows(query: ReportQuery, since: datetime | None, until: datetime | None) -> Select[*tuple[Any, ...]]:
    groups = (
        Delivery.subscription_id,
        func.date_trunc("day", Delivery.accepted_at).label("at"),
        Delivery.event_type,
        Delivery.state.label("label"),
    )
    statement = select(
        *groups,
        func.count().label("count"),
        func.sum(Delivery.attempt_number).label("attempts"),
        func.sum(func.date_part("epoch", Delivery.delivered_at - Delivery.accepted_at)).label("seconds"),
    ).where(Delivery.accepted_at >= since, Delivery.accepted_at < until)
    if query.subscription_id is not None:
        statement = statement.where(Delivery.subscription_id == query.subscription_id)
    return statement.group_by(*groups)


def _sources(query: ReportQuery) -> list[Select[*tuple[Any, ...]]]:
    since, until = query.since, query.until
    first = since and _midnight(since + timedelta(days=1, microseconds=-1))
    last = until and _midnight(until)
    if first and last and first >= last:
        return [_from_rows(query, since, until)]
    sums = delivery_sums().c
    conditions = [sums.at >= first] if first else []
    conditions += [sums.at < last] if last else []
    conditions += [sums.subscription_id == query.subscription_id] if query.subscription_id is not None else []
    names = ("subscription_id", "at", "event_type", "label", "count", "attempts", "seconds")
    whole_days = select(*(sums[name] for name in names)).where(*conditions)
    return [
        whole_days,
        *(_from_rows(query, start, end) for start, end in ((since, first), (last, until)) if start != end),
    ]


def _select_groups(group_by: str, counts: Subquery) -> Select[*tuple[Any, ...]]:
    """Select each group's `_GROUP_COLUMNS`, in the report's order."""
    if group_by == "day":
        return select(counts.c.at).group_by(counts.c.at).order_by(counts.c.at.desc())
    if group_by == "event_type":
        return select(counts.c.event_type).group_by(counts.c.event_type).order_by(counts.c.event_type)
    joined = counts.outerjoin(Subscription, Subscription.id == counts.c.subscription_id)
    if group_by == "subscription":
        names = counts.c.subscription_id, Subscription.subscriber_name
        return select(*names).select_from(joined).group_by(*names).order_by(counts.c.subscription_id)
    partners = select(Partner.id, Partner.name, Partner.external_id).select_from(joined.outerjoin(Partner))
    return partners.group_by(Partner.id).order_by(Partner.id)


def _show_key(group_by: str, key: Any) -> str | None:
    if group_by == "subscription":
        return Kind.SUBSCRIPTION.show(key)
    if group_by == "partner":
        return None if key is None else Kind.PARTNER.show(key)
    return str(key.date() if group_by == "day" else key)


def build_report(query: ReportQuery) -> Report:
    source = union_all(*_sources(query)).subquery()
    counts = source.c
    sums: dict[str, Any] = {str(state): func.sum(counts["count"]).filter(counts.label == state) for state in State}
    sums["attempts"] = func.sum(counts.attempts)
    columns = (cast(func.coalesce(total, 0), BigInteger).label(name) for name, total in sums.items())
    statement = _select_groups(query.group_by, source).add_columns(*columns, func.sum(counts.seconds).label("seconds"))
    rows = []
    for row in db.session.execute(statement).mappings():
        if total := sum(row[state] for state in State):
            key, *others = row.values()
            group = dict(zip(_GROUP_COLUMNS[query.group_by], (_show_key(query.group_by, key), *others), strict=False))
            latency = round(1000 * row["seconds"] / row["delivered"]) if row["delivered"] else None
            rate = round(row["delivered"] / total, 4)
            counted = {name: row[name] for name in sums}
            rows.append(ReportRow(**group, **counted, total=total, success_rate=rate, avg_latency_ms=latency))
    return Report(group_by=query.group_by, data=rows)


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value[:1] in "\t\r\n")
    return f"'{value}" if value and is_formula else value


def as_csv(report: Report) -> bytes:
    """The file has a byte order mark, so that a spreadsheet reads it as UTF-8, and no cell that is a formula."""
    counts = [name for name, field in ReportRow.model_fields.items() if field.is_required()]
    columns = [*_GROUP_COLUMNS[report.group_by], *counts]
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_inert(getattr(row, column)) for column in columns] for row in report.data)
    return output.getvalue().encode("utf-8-sig")
