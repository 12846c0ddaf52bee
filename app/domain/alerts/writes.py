"""Raising an alert, in the transaction of whatever caused it."""

from pathlib import Path

from app.domain.alerts.models import AlertKind
from app.foundation.phrases import Phrase
from app.foundation.statements import Runner, as_rows, read_statements
from app.foundation.stored_phrases import as_columns

ALERT_SQL = read_statements(Path(__file__).with_name("alerts.sql"))


def raise_alert(
    run: Runner, kind: AlertKind, subject: object, last_error: Phrase, count: int = 1, **about: object
) -> None:
    """`about` may give the `subscription_id`, `subscriber_name` and `webhook_url`."""
    alert = {"kind": kind, "subject": str(subject), **as_columns("last_error", last_error), "count": count, **about}
    run(ALERT_SQL["raise_alert"], alert=as_rows(alert))
