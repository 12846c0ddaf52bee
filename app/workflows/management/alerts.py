"""Acknowledging alerts."""

from app.domain.access.audit import audit
from app.domain.access.rights import Actor
from app.domain.alerts.models import Alert
from app.domain.alerts.writes import ALERT_SQL
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.statements import run_in_session


def acknowledge_alert(alert_id: int, actor: Actor) -> Alert:
    alert = db.session.get(Alert, alert_id)
    if alert is None:
        raise Kind.ALERT.missing()
    if alert.acknowledged_at is None:
        run_in_session(ALERT_SQL["acknowledge"], id=alert_id, actor=actor)
        db.session.refresh(alert)
        audit("alert.acknowledged", Kind.ALERT.show(alert_id))
    db.session.commit()
    return alert
