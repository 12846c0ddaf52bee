"""Letting one process at a time take a job."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func
from sqlalchemy.dialects.postgresql import insert

from app.domain.operations.models import ScheduledJob
from app.foundation.database import db


def set_due(name: str, due_at: datetime | ColumnElement[datetime], *, only_if_due: bool = False) -> bool:
    """Sets when the job is next due, and returns whether it did."""
    statement = (
        insert(ScheduledJob)
        .values(name=name, due_at=due_at)
        .on_conflict_do_update(
            index_elements=["name"],
            set_={"due_at": due_at},
            where=ScheduledJob.due_at <= func.now() if only_if_due else None,
        )
    )
    return db.session.scalar(statement.returning(ScheduledJob.name)) is not None


def take_if_due(name: str, seconds: float) -> bool:
    """Returns whether the caller gets the job, which it does if the job is due or new. It is then due in `seconds`."""
    return set_due(name, func.now() + timedelta(seconds=seconds), only_if_due=True)
