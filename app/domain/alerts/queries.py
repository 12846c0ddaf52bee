"""Reading alerts."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.domain.access.hiding import shown_error, shown_quote, shown_url
from app.domain.alerts.models import Alert, AlertKind
from app.domain.events.models import REASON_WORDS
from app.foundation.database import db
from app.foundation.fields import AnyCase
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, SubscriptionId, read_page


class AlertView(BaseModel):
    id: str
    kind: AlertKind
    summary: str
    subscription_id: str | None
    subscriber_name: str | None
    webhook_url: str | None
    reason: str | None = Field(description="Why the events were rejected.")
    last_error: str
    count: int
    created_at: datetime
    updated_at: datetime
    acknowledged_at: datetime | None
    acknowledged_by: str | None


class AlertQuery(PageQuery):
    kind: Annotated[AlertKind, AnyCase] | None = None
    subscription_id: SubscriptionId | None = None
    acknowledged: bool | None = None


def _summarize(alert: Alert) -> str:
    s = "" if alert.count == 1 else "s"
    if alert.kind == AlertKind.DELIVERY_DEAD:
        return f"{alert.count:,} dead letter{s} for {alert.subscriber_name}"
    if alert.kind == AlertKind.EVENT_REJECTED:
        return f"{alert.count:,} event{s} rejected: {REASON_WORDS.get(alert.subject, alert.subject)}"
    if alert.kind == AlertKind.RECORDS_MISSED:
        return f"{alert.count:,} record{s} of {alert.subject} missed"
    if alert.kind == AlertKind.WORK_STALLED:
        return f"Work has stalled: {alert.subject}"
    if alert.kind == AlertKind.CERTIFICATE_EXPIRING:
        return f"A certificate for {alert.subscriber_name} must be renewed"
    if alert.kind == AlertKind.SUBSCRIPTION_UNREADABLE:
        return f"The subscription of {alert.subscriber_name} cannot be read"
    return f"The subscription of {alert.subscriber_name} was disabled"


def show_alert(alert: Alert) -> AlertView:
    is_rejection = alert.kind == AlertKind.EVENT_REJECTED
    derived = {
        "id": Kind.ALERT.show(alert.id),
        "summary": _summarize(alert),
        "subscription_id": alert.subscription_id and Kind.SUBSCRIPTION.show(alert.subscription_id),
        "reason": alert.subject if is_rejection else None,
        "webhook_url": shown_url(alert.webhook_url),
        "last_error": shown_quote(alert.last_error) if is_rejection else shown_error(alert.last_error),
    }
    return AlertView(
        **{name: getattr(alert, name) for name in AlertView.model_fields if name not in derived}, **derived
    )


def list_alerts(query: AlertQuery) -> Page[AlertView]:
    statement = query.match(select(Alert), kind=Alert.kind, subscription_id=Alert.subscription_id)
    if query.acknowledged is not None:
        statement = statement.where(Alert.acknowledged_at.is_not(None) == query.acknowledged)
    return read_page(statement, query, (Alert.created_at, Alert.id), show_alert)


def unacknowledged(kind: AlertKind, most: int) -> list[AlertView]:
    """The latest first."""
    statement = select(Alert).where(Alert.kind == kind, Alert.acknowledged_at.is_(None))
    return [show_alert(alert) for alert in db.session.scalars(statement.order_by(Alert.id.desc()).limit(most))]
