"""Answering a pull or an acknowledgement. Neither uses `db.session`, so a pull that waits holds no connection."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated

from pydantic import BaseModel, Field

from app.errors import Conflict, Unavailable
from app.foundation.ids import Kind
from app.foundation.paging import Input, id_of
from app.foundation.phrases import Phrase
from app.foundation.statements import limit_lock_waits, run_alone
from app.workflows.management.portal_links import Owner
from app.workflows.pulling.offering import PulledDelivery, offer_due
from app.workflows.pulling.settling import acknowledge_pulls
from app.workflows.pulling.statements import SQL
from app.workflows.pulling.waiting import join_line

MAX_EVENTS = 1000
_MAX_LOCK_WAIT_SECONDS = 2
_MAX_TURN_WAIT_SECONDS = 10
_database_turns = threading.Semaphore(4)
"""However many pulls wake at once, they leave half of the hot path's connections to publishers."""


class Pull(Input):
    max_events: int = Field(default=100, ge=1, le=MAX_EVENTS, description="A reply also stops at 4 MiB.")
    wait_seconds: float = Field(default=0, ge=0, le=20, description="How long to wait if nothing is due.")
    visibility_seconds: float = Field(
        default=60, ge=0.1, le=43_200, description="A delivery that is not acknowledged by then has failed."
    )


class Pulled(BaseModel):
    deliveries: list[PulledDelivery]


class Acknowledgement(Input):
    ids: list[Annotated[int, *id_of(Kind.DELIVERY)]] = Field(max_length=MAX_EVENTS)


class Acknowledged(BaseModel):
    acknowledged: int = Field(description="How many of the ids were offered to you and not acknowledged before.")


@contextmanager
def _database_turn(*own_locks: threading.Lock) -> Iterator[None]:
    """Wait for the line's own locks, and then for a turn. Raises Unavailable if that takes too long."""
    locks: list[threading.Lock | threading.Semaphore] = [*own_locks, _database_turns]
    with ExitStack() as held, limit_lock_waits(_MAX_LOCK_WAIT_SECONDS):
        for lock in locks:
            if not lock.acquire(timeout=_MAX_TURN_WAIT_SECONDS):
                raise Unavailable(Phrase("too_busy_to_pull"))
            held.callback(lock.release)
        yield


def _require_pulled(owner: Owner, lane_id: int, *, or_formerly: bool = False) -> None:
    with _database_turn():
        rows = run_alone(
            SQL["find_own_lane"], lane=lane_id, own_subscription=owner.subscription_id, own_partner=owner.partner_id
        )
    if not rows:
        raise Kind.SUBSCRIPTION.missing()
    if not (rows[0].was_ever_pulled if or_formerly else rows[0].is_pulled):
        raise Conflict(Phrase("not_a_pull_endpoint"))


def pull(owner: Owner, lane_id: int, asked: Pull, is_still_wanted: Callable[[], bool]) -> Pulled:
    """Hand over what is due, or else what first becomes due within `wait_seconds`.

    After a wait, nothing is handed over unless `is_still_wanted` says that the puller is still there to get it.
    """
    _require_pulled(owner, lane_id)
    with join_line(lane_id, asked.wait_seconds) as place:
        with _database_turn(place.reading):
            offered = offer_due(lane_id, asked.max_events, asked.visibility_seconds)
        while not offered.deliveries and place.wait(offered.due_in):
            with _database_turn(place.reading):
                if not is_still_wanted():
                    break
                offered = offer_due(lane_id, asked.max_events, asked.visibility_seconds)
    return Pulled(deliveries=offered.deliveries)


def acknowledge(owner: Owner, lane_id: int, given: Acknowledgement) -> Acknowledged:
    _require_pulled(owner, lane_id, or_formerly=True)
    with join_line(lane_id) as place, _database_turn(place.settling):
        return Acknowledged(acknowledged=acknowledge_pulls(lane_id, set(given.ids)))
