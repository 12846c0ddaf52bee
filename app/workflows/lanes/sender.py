"""Carrying out one start: reading large content, making the send, and handing its results to the recorder."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gevent
from gevent.lock import Semaphore

from app.foundation.database import background_app
from app.foundation.logs import first_line
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.wire.destinations import base
from app.wire.destinations.base import Destination, Network
from app.wire.outbound.client import Client
from app.wire.outbound.guard import Guard
from app.wire.outbound.request_head import user_agent_for
from app.workflows.lanes.load import LoadMeter
from app.workflows.lanes.reading import read_whole_events
from app.workflows.lanes.recorder import Finished, Recorder
from app.workflows.lanes.scheduling.budgets import sockets_per_origin
from app.workflows.lanes.scheduling.lane import Rank
from app.workflows.lanes.scheduling.scheduler import REST_SECONDS
from app.workflows.lanes.shipping import Shipping
from app.workflows.lanes.work import WorkerScheduler, WorkerStart
from app.workflows.management.subscriptions import disable_subscription

log = logging.getLogger(__name__)

_BEHIND_SECONDS = (0.04, 10)
"""Sends that are late by a time in this range slow publishers down. A longer delay has some other cause."""


class Sender:
    def __init__(
        self, scheduler: WorkerScheduler, recorder: Recorder, load: LoadMeter, notify_loop: Callable[[], None]
    ) -> None:
        """`notify_loop` is called whenever the scheduler has been told of a finished send."""
        settings = get_settings()
        self._scheduler, self._recorder, self._load, self._notify_loop = scheduler, recorder, load, notify_loop
        self._large_reads = Semaphore(2)
        guard = Guard(
            settings.webhook_allowed_networks, settings.portal_allowed_networks, https_only=settings.webhook_https_only
        )
        client = Client(
            guard,
            per_origin=sockets_per_origin(settings.worker_max_sockets),
            total=settings.worker_max_sockets,
            ca_file=settings.webhook_ca_file,
            proxy_url=settings.webhook_proxy_url,
            user_agent=user_agent_for(settings.portal_name),
        )
        self._network = Network(client, guard)
        self._senders: dict[Destination, base.Sender[Any]] = {}

    def close_idle_connections(self) -> None:
        self._network.client.close_idle()
        for sender in self._senders.values():
            sender.close_idle()

    def send(self, start: WorkerStart) -> None:
        if not self._has_content(start) or not start.may_go_out(time.monotonic()):
            self._scheduler.finish_send(start, None, time.monotonic())
            self._notify_loop()
            return
        shipping = Shipping(start)
        sent = shipping.ship(self._sender_of)
        now, behind_seconds = time.monotonic(), self._behind_seconds(start)
        follow_up = None
        if shipping.is_gone():
            self._scheduler.close(start.lane, now, REST_SECONDS)
            follow_up = partial(_disable, start.lane.id, shipping.destination.address)
        self._scheduler.finish_send(start, sent, now)
        for attempt in shipping.attempts:
            self._recorder.add(Finished(start.lane, attempt.job, attempt.result, now, behind_seconds, follow_up))
            follow_up = None
        self._notify_loop()

    def _sender_of(self, kind: Destination) -> base.Sender[Any]:
        if kind not in self._senders:
            self._senders.setdefault(kind, kind.open_sender(self._network))  # Opening may let another send run.
        return self._senders[kind]

    def _behind_seconds(self, start: WorkerStart) -> float | None:
        if not start.written_at or not self._load.is_saturated or start.lane.pacer or start.lane.rank() is Rank.FAILING:
            return None
        late_by = start.written_at[-1] - max(start.jobs[0].due_at, start.jobs[0].send_by)
        return late_by if _BEHIND_SECONDS[0] < late_by < _BEHIND_SECONDS[1] else None

    def _has_content(self, start: WorkerStart) -> bool:
        """Returns False if the send must be put off.

        If an event no longer exists, its attempt goes ahead and fails.
        """
        lacking = []
        for job in start.jobs:  # A comprehension costs more, and every send passes here.
            if job.delivery.event is None or job.delivery.event.content is None:
                lacking.append(job)
        if not lacking:
            return True
        try:
            with self._large_reads:
                events = read_whole_events([job.delivery.row for job in lacking])
        except Exception as error:
            log.warning("Could not read an event's content: %s", first_line(error))
            gevent.sleep(1)
            return False
        for job in lacking:
            job.delivery.event = events.get(job.delivery.row.event_id)
        # An event that the cleanup was moving has shown its `notify_url` only now, so its job must be read again.
        return not any(job.delivery.is_misdirected() for job in lacking)


def _disable(subscription_id: int, url: str | None) -> None:
    try:
        with background_app().app_context():
            disable_subscription(subscription_id, url, Phrase("disabled_as_gone"))
    except Exception as error:
        log.warning("Could not disable a subscription; its next 410 will: %s", first_line(error))
