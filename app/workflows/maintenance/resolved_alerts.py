"""Closing the alerts whose cause is gone. A closed alert is one that Hooklane itself has acknowledged."""

from collections.abc import Collection
from pathlib import Path

from sqlalchemy import func, update

from app.domain.access.rights import Actor
from app.domain.alerts.models import Alert, AlertKind
from app.foundation.database import db
from app.foundation.statements import read_statements, run_in_session

_SQL = read_statements(Path(__file__).with_name("resolved_alerts.sql"))


def close_resolved_alerts() -> int:
    """Close the alerts of those kinds whose cause can be read from the tables, and return how many there were."""
    return len(run_in_session(_SQL["close_resolved"]))


def close_alerts_except(kind: AlertKind, subjects: Collection[str]) -> None:
    """Close the open alerts of this kind, except those of the subjects that are still in trouble."""
    resolved = update(Alert).where(Alert.kind == kind, Alert.acknowledged_at.is_(None), Alert.subject.not_in(subjects))
    db.session.execute(resolved.values(acknowledged_at=func.now(), acknowledged_by=Actor.SYSTEM))
