"""Listening for new work on the lanes that this worker holds, and for changes to their subscriptions."""

from collections.abc import Callable
from contextlib import suppress

from app.domain.events.models import OUTBOX_CHANNEL
from app.domain.subscriptions.signals import CHANGED
from app.foundation.notifications import Listening, listen
from app.workflows.lanes.dispatcher import Dispatcher
from app.workflows.lanes.scheduling.values import Tier, WakeUp
from app.workflows.lanes.statements import worker_name
from app.workflows.wake_ups import channel_of, read_nudge


def _as_wake_ups(channel: str, payload: str) -> list[WakeUp]:
    if channel == CHANGED:
        return [WakeUp(int(payload), has_changed=True)]
    lane_ids, since = read_nudge(payload)
    if since is None:
        return [WakeUp(lane_id) for lane_id in lane_ids]
    return [WakeUp(lane_id, Tier.LIVE, since, is_new_traffic=True) for lane_id in lane_ids]


def listen_for_work(dispatcher: Dispatcher, wake_outbox_drainer: Callable[[bool], None]) -> None:
    """`wake_outbox_drainer` is told whether an entry was announced, or may only have been missed."""

    def attend(listening: Listening) -> None:
        dispatcher.refresh_all()
        wake_outbox_drainer(False)
        while True:
            listening.wait()
            for notice in listening.take():
                if notice.channel == OUTBOX_CHANNEL:
                    wake_outbox_drainer(True)
                    continue
                with suppress(ValueError):  # Anyone who can connect can send a malformed notification.
                    dispatcher.wake(_as_wake_ups(notice.channel, notice.payload))

    listen([CHANGED, OUTBOX_CHANNEL, channel_of(worker_name())], attend)
