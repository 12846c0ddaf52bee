"""Telling the worker that holds a lane, whichever it is, through PostgreSQL's NOTIFY."""

from sqlalchemy import func, select

from app.foundation.database import db

CHANGED = "webhook_lane_changed"
"""A notification on this channel means that the deliveries which the worker has read ahead are out of date."""


def signal_change(*subscription_ids: int) -> None:
    """Each worker receives its notification when the caller commits."""
    db.session.execute(select(func.pg_notify(CHANGED, func.unnest([str(number) for number in subscription_ids]))))
