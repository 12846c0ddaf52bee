"""Listening for new work on the lanes that this worker holds, and for changes to their subscriptions."""

from collections.abc import Callable
from contextlib import suppress

import gevent

from app.domain.events.models import OUTBOX_CHANNEL
from app.domain.subscriptions.signals import CHANGED
from app.foundation.notifications import Listening, listen
from app.workflows.lanes.dispatcher import Dispatcher
from app.workflows.lanes.scheduling.values import Tier, WakeUp
from app.workflows.lanes.statements import worker_name
from app.workflows.wake_ups import channel_of, read_nudge

_MIN_LANES_FOR_A_PAUSE = 3
_PAUSE_FOR_EACH_LANE = 0.002
_MAX_PAUSE_SECONDS = 0.025


def _as_wake_ups(channel: str, payload: str) -> list[WakeUp]:
    if channel == CHANGED:
        return [WakeUp(int(payload), has_changed=True)]
    lane_ids, since = read_nudge(payload)
    if since is None:
        return [WakeUp(lane_id) for lane_id in lane_ids]
    return [WakeUp(lane_id, Tier.LIVE, since, is_new_traffic=True) for lane_id in lane_ids]


def _let_nudges_gather(nudged_lanes: int) -> None:
    """Under heavy traffic, one read should serve several nudges.

    The pause grows with what the last one gathered, so it lasts only above some 500 nudged lanes a second.
    """
    if nudged_lanes >= _MIN_LANES_FOR_A_PAUSE:
        gevent.sleep(min(nudged_lanes * _PAUSE_FOR_EACH_LANE, _MAX_PAUSE_SECONDS))


def listen_for_work(dispatcher: Dispatcher, wake_outbox_drainer: Callable[[bool], None]) -> None:
    """`wake_outbox_drainer` is told whether an entry was announced, or may only have been missed."""

    def attend(listening: Listening) -> None:
        dispatcher.refresh_all()
        wake_outbox_drainer(False)
        while True:
            listening.wait()
            wake_ups: list[WakeUp] = []
            for notice in listening.take():
                if notice.channel == OUTBOX_CHANNEL:
                    wake_outbox_drainer(True)
                    continue
                with suppress(ValueError):  # Anyone who can connect can send a malformed notification.
                    wake_ups += _as_wake_ups(notice.channel, notice.payload)
            dispatcher.wake(wake_ups)
            _let_nudges_gather(sum(wake_up.is_new_traffic for wake_up in wake_ups))

    listen([CHANGED, OUTBOX_CHANNEL, channel_of(worker_name())], attend)
