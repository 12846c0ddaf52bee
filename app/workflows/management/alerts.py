"""Acknowledging alerts."""

from sqlalchemy import func

from app.domain.alerts.models import Alert
from app.domain.subscriptions.models import Actor
from app.foundation.database import db
from app.foundation.ids import Kind


def acknowledge_alert(alert_id: int, actor: Actor) -> Alert:
    alert = db.session.get(Alert, alert_id)
    if alert is None:
        raise Kind.ALERT.missing()
    if alert.acknowledged_at is None:
        alert.acknowledged_at, alert.acknowledged_by = func.now(), actor
    db.session.commit()
    return alert
