"""Acknowledging alerts."""

from sqlalchemy import func

from app.alerts.models import Alert
from app.extensions import db
from app.ids import Kind
from app.subscriptions.models import Actor


def acknowledge_alert(alert_id: int, actor: Actor) -> Alert:
    alert = db.session.get(Alert, alert_id)
    if alert is None:
        raise Kind.ALERT.missing()
    if alert.acknowledged_at is None:
        alert.acknowledged_at, alert.acknowledged_by = func.now(), actor
    db.session.commit()
    return alert
