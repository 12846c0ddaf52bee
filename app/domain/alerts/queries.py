"""Reading alerts."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.domain.alerts.models import Alert, AlertKind
from app.domain.events.models import Reason
from app.foundation.content import UrlField
from app.foundation.database import db
from app.foundation.fields import AnyCase
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, SubscriptionId, read_page
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import as_fields, read_phrase


class AlertView(BaseModel):
    id: str
    kind: AlertKind
    summary: Phrase
    subscription_id: str | None
    subscriber_name: str | None
    webhook_url: UrlField | None
    reason: str | None = Field(description="Why the events were rejected.")
    last_error: Phrase
    last_error_code: str
    last_error_params: dict[str, Any]
    has_quote: bool = Field(description="Whether `last_error` quotes an event or a reply.")
    count: int
    created_at: datetime
    updated_at: datetime
    acknowledged_at: datetime | None
    acknowledged_by: str | None


class AlertQuery(PageQuery):
    kind: Annotated[AlertKind, AnyCase] | None = None
    subscription_id: SubscriptionId | None = None
    acknowledged: bool | None = None


def _summarize(alert: Alert) -> Phrase:
    """The catalogue has a summary for each kind of alert."""
    subject = Reason(alert.subject).phrase if alert.kind == AlertKind.EVENT_REJECTED else alert.subject
    return Phrase(f"alert_{alert.kind}", count=alert.count, subject=subject, subscriber=alert.subscriber_name)


def show_alert(alert: Alert) -> AlertView:
    is_rejection = alert.kind == AlertKind.EVENT_REJECTED
    derived = {
        "id": Kind.ALERT.show(alert.id),
        "summary": _summarize(alert),
        "subscription_id": alert.subscription_id and Kind.SUBSCRIPTION.show(alert.subscription_id),
        "reason": alert.subject if is_rejection else None,
        **as_fields("last_error", read_phrase(alert.last_error, alert.last_error_quote)),
        "has_quote": alert.last_error_quote is not None,
    }
    return AlertView(
        **{name: getattr(alert, name) for name in AlertView.model_fields if name not in derived}, **derived
    )


def list_alerts(query: AlertQuery) -> Page[AlertView]:
    statement = query.match(select(Alert), kind=Alert.kind, subscription_id=Alert.subscription_id)
    if query.acknowledged is not None:
        statement = statement.where(Alert.acknowledged_at.is_not(None) == query.acknowledged)
    return read_page(statement, query, (Alert.created_at, Alert.id), show_alert)


def unacknowledged(kind: AlertKind, limit: int) -> list[AlertView]:
    """Return the open alerts of one kind, the latest first."""
    statement = select(Alert).where(Alert.kind == kind, Alert.acknowledged_at.is_(None))
    return [show_alert(alert) for alert in db.session.scalars(statement.order_by(Alert.id.desc()).limit(limit))]
