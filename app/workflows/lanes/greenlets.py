"""Running each send and read in a greenlet that an earlier one has finished with.

Python maps fresh memory for a new greenlet's frames, and unmaps it at the end. That costs a twentieth of a send.
"""

from collections.abc import Callable

import gevent
from gevent.hub import Waiter

_MAX_IDLE = 256

Work = Callable[[], None]

_idle: "list[Waiter[list[Work]]]" = []


def run_in_greenlet(work: Work) -> None:
    """`work` begins once the caller yields. It must leave its context variables as it found them."""
    if _idle:
        gevent.get_hub().loop.run_callback(_idle.pop().switch, [work])
    else:
        gevent.spawn_raw(_serve, [work])


def _serve(handed: list[Work]) -> None:
    """The work is taken out of its list, so that nothing keeps it in memory while the greenlet is idle."""
    handed.pop()()
    while len(_idle) < _MAX_IDLE:
        waiter: Waiter[list[Work]] = Waiter()
        _idle.append(waiter)
        waiter.get().pop()()
