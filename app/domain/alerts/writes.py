"""Raising an alert, in the transaction of whatever caused it."""

from pathlib import Path

from app.domain.alerts.models import AlertKind
from app.foundation.statements import Runner, as_rows, read_statements

ALERT_SQL = read_statements(Path(__file__).with_name("alerts.sql"))


def raise_alert(
    run: Runner, kind: AlertKind, subject: object, last_error: str, count: int = 1, **about: object
) -> None:
    """`about` may give the `subscription_id`, `subscriber_name` and `webhook_url`."""
    alert = {"kind": kind, "subject": str(subject), "last_error": last_error, "count": count, **about}
    run(ALERT_SQL["raise_alert"], alert=as_rows(alert))
