"""The rate limits of the public side. The portal and the partner's API count against the same limits.

Each key or link has a limit of its own. A partner's keys and links also share limits, so more keys give no more.
"""

import math
import threading
from collections.abc import Callable
from enum import StrEnum
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from flask import current_app, g, request

from app.edges.admission import giving_way
from app.edges.counters import count
from app.edges.rights import current_caller, right_needed
from app.errors import TooManyRequests
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings

View = TypeVar("View", bound=Callable[..., Any])


class Cost(StrEnum):
    """The kinds of request that are counted apart. Unless its view says otherwise, a GET reads and the rest change."""

    READ = "read"
    SEARCH = "search"
    CHANGE = "change"
    TEST = "test"
    RETRY = "retry"
    REPLAY = "replay"
    PULL = "pull"


_PARTNER_SHARES = {
    Cost.READ: 2,
    Cost.SEARCH: 0.5,
    Cost.CHANGE: 0.1,
    Cost.TEST: 0.05,
    Cost.RETRY: 0.5,
    Cost.REPLAY: 0.02,
    Cost.PULL: 10,
}
"""How many requests of each kind a partner may make in a minute, as multiples of PARTNER_RATE_LIMIT."""
_COUNTING_SHARE = 0.02
"""How often a partner's pages may count missed events, which can take half a second."""
_MAX_AT_ONCE = 4
_MAX_WAIT_SECONDS = 5

_slots: WeakValueDictionary[int, threading.Semaphore] = WeakValueDictionary()


def costs(cost: Cost, *, to_post: Cost | None = None) -> Callable[[View], View]:
    """`to_post` is for a page whose form costs more than reading it does."""

    def declare(view: View) -> View:
        vars(view)["costs"] = cost, to_post or cost
        return view

    return declare


def _cost_of_request() -> Cost:
    """A request that its caller has no right to make costs only a read, so a read-only key uses up nothing else."""
    if not current_caller().may(right_needed(request.endpoint, request.method)):
        return Cost.READ
    view = current_app.view_functions.get(request.endpoint or "")
    to_read, to_change = getattr(view, "costs", (Cost.READ, Cost.CHANGE))
    return to_read if request.method in ("GET", "HEAD", "OPTIONS") else to_change


def _count(code: str, name: object, limit: int) -> None:
    if seconds := count("partners", code, str(name), limit=limit):
        raise TooManyRequests(Phrase(code, limit=limit, seconds=seconds), retry_after=seconds)


def limit_request(credential_id: str, account_id: int) -> None:
    """Count the current request and wait for its turn, or raise TooManyRequests.

    `credential_id` is the id of the key or link. `account_id` is the number of its partner, or of its subscription if
    that has no partner.
    """
    cost, own_limit = _cost_of_request(), get_settings().partner_rate_limit
    # One puller may need the partner's whole rate to drain a backlog. A pull may wait long, and does no work meanwhile.
    if cost != Cost.PULL:
        _count("too_many_requests", credential_id, own_limit)
    _count(f"too_many_{cost}_requests", account_id, math.ceil(own_limit * _PARTNER_SHARES[cost]))
    if cost != Cost.PULL:
        _take_slot(account_id)
    g.account_id = account_id


def may_count_now() -> bool:
    """Whether the current page may count events. Past a partner's limit, it says what it knows without the number."""
    if "account_id" not in g:  # The console has no limit.
        return True
    limit = math.ceil(get_settings().partner_rate_limit * _COUNTING_SHARE)
    return not count("partners", "counting", str(g.account_id), limit=limit)


def _take_slot(account_id: int) -> None:
    """Make a partner's burst wait here, where it holds none of admission's slots and no connection to the database."""
    slots = _slots.setdefault(account_id, threading.Semaphore(_MAX_AT_ONCE))
    if slots.acquire(blocking=False):
        g.partner_slots = slots
        return
    db.session.commit()
    with giving_way():
        if not slots.acquire(timeout=_MAX_WAIT_SECONDS):
            raise TooManyRequests(Phrase("too_many_at_once", limit=_MAX_AT_ONCE), retry_after=1)
        g.partner_slots = slots


def release_slot(_error: BaseException | None) -> None:
    if slots := g.pop("partner_slots", None):
        slots.release()
