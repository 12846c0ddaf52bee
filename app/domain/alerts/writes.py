"""Raising an alert, in the transaction of whatever caused it."""

from sqlalchemy import text

from app.domain.alerts.models import AlertKind
from app.foundation.database import db


def raise_alerts_from(rows: str) -> str:
    """SQL that raises an alert for each row of the query `rows`, or adds it to the one still open."""
    return f"""
        INSERT INTO webhook_alerts AS alert
            (kind, subject, subscription_id, subscriber_name, webhook_url, last_error, count)
        {rows}
        ON CONFLICT (kind, subject) WHERE announced_at IS NULL DO UPDATE
        SET count = alert.count + excluded.count, last_error = excluded.last_error,
            webhook_url = excluded.webhook_url, updated_at = excluded.updated_at,
            acknowledged_at = NULL, acknowledged_by = NULL"""


_RAISE = text(raise_alerts_from("VALUES (:kind, :subject, :subscription_id, :name, :url, :error, :count)"))


def raise_rejected(reason: str, detail: str, count: int) -> None:
    values = {"kind": AlertKind.EVENT_REJECTED, "subject": reason, "error": detail, "count": count}
    db.session.execute(_RAISE, values | dict.fromkeys(("subscription_id", "name", "url")))


def raise_disabled(subscription_id: int, name: str, url: str, reason: str, failures: int) -> None:
    about = {"subject": str(subscription_id), "subscription_id": subscription_id, "name": name, "url": url}
    db.session.execute(_RAISE, {"kind": AlertKind.SUBSCRIPTION_DISABLED, "error": reason, "count": failures, **about})
