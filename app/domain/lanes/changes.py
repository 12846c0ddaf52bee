"""Applying a transition from `transitions.sql` to some lanes, in the transaction of `db.session`."""

from collections.abc import Collection
from typing import Literal

from app.domain.lanes.statements import LANE_SQL
from app.domain.subscriptions.models import Lane
from app.foundation.database import db
from app.foundation.statements import as_array, run_in_session

Transition = Literal[
    "lock_lanes",
    "create_lanes",
    "reset_health",
    "lift_hold",
    "clear_problem",
    "start_retargeting",
    "finish_retargeting",
    "start_unparking",
    "finish_unparking",
    "start_narrowing",
    "advance_narrowing",
    "finish_narrowing",
]


def change_lanes(lane_ids: Collection[int], transition: Transition, **parameters: object) -> None:
    """A lane's id is its subscription's. Any `Lane` that the session has loaded is read again at its next use."""
    db.session.flush()
    run_in_session(LANE_SQL[transition], lanes=as_array(lane_ids), **parameters)
    for lane_id in lane_ids:
        if loaded := db.session.identity_map.get(db.session.identity_key(Lane, lane_id)):
            db.session.expire(loaded)
