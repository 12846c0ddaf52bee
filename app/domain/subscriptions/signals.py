"""Telling the worker that holds a lane, whichever it is, through PostgreSQL's NOTIFY."""

from sqlalchemy import func, select

from app.foundation.database import db

CHANGED = "webhook_lane_changed"
"""What the worker has read ahead is out of date."""


def signal_change(subscription_id: int) -> None:
    """Heard when the caller commits."""
    db.session.execute(select(func.pg_notify(CHANGED, str(subscription_id))))
