"""Carrying out one start: reading large content, making the attempt, and handing the result to the recorder."""

import logging
import time
from collections.abc import Callable
from functools import partial

import gevent
from gevent.lock import Semaphore

from app.foundation.database import background_app
from app.foundation.logs import first_line
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.wire.outbound.client import Client
from app.wire.outbound.guard import Guard
from app.wire.outbound.tokens import Tokens
from app.workflows.lanes.attempts import Attempt
from app.workflows.lanes.load import LoadMeter
from app.workflows.lanes.reading import read_whole_event
from app.workflows.lanes.recorder import Finished, Recorder
from app.workflows.lanes.scheduling.budgets import sockets_per_origin
from app.workflows.lanes.scheduling.lane import Rank
from app.workflows.lanes.scheduling.scheduler import REST_SECONDS
from app.workflows.lanes.work import DueDelivery, WorkerScheduler, WorkerStart
from app.workflows.management.subscriptions import disable_subscription

log = logging.getLogger(__name__)

_BEHIND_SECONDS = (0.1, 10)
"""Sends that are late by a time in this range slow publishers down. A longer delay has some other cause."""


class Sender:
    def __init__(
        self, scheduler: WorkerScheduler, recorder: Recorder, load: LoadMeter, notify_loop: Callable[[], None]
    ) -> None:
        """`notify_loop` is called whenever the scheduler has been told of a finished send."""
        settings = get_settings()
        self._scheduler, self._recorder, self._load, self._notify_loop = scheduler, recorder, load, notify_loop
        self._large_reads = Semaphore(2)
        self._client = Client(
            Guard(
                settings.webhook_allowed_networks,
                settings.portal_allowed_networks,
                https_only=settings.webhook_https_only,
            ),
            per_origin=sockets_per_origin(settings.worker_max_sockets),
            total=settings.worker_max_sockets,
            ca_file=settings.webhook_ca_file,
            proxy_url=settings.webhook_proxy_url,
        )
        self._tokens = Tokens(self._client)

    def close_idle_connections(self) -> None:
        self._client.close_idle()
        self._tokens.forget_expired()

    def send(self, start: WorkerStart) -> None:
        if not self._has_content(start.job.delivery) or not start.may_go_out(time.monotonic()):
            self._scheduler.finish_send(start, None, time.monotonic())
            self._notify_loop()
            return
        attempt = Attempt(start)
        sent = attempt.make(self._client, self._tokens)
        now = time.monotonic()
        finished = Finished(start.lane, start.job, attempt.result, now, self._behind_seconds(start))
        if attempt.is_gone():
            self._scheduler.close(start.lane, now, REST_SECONDS)
            finished.follow_up = partial(_disable, start.lane.id, attempt.url)
        self._scheduler.finish_send(start, sent, now)
        self._recorder.add(finished)
        self._notify_loop()

    def _behind_seconds(self, start: WorkerStart) -> float | None:
        if not start.written_at or not self._load.is_saturated or start.lane.pacer or start.lane.rank() is Rank.FAILING:
            return None
        late_by = start.written_at[-1] - start.job.due_at
        return late_by if _BEHIND_SECONDS[0] < late_by < _BEHIND_SECONDS[1] else None

    def _has_content(self, delivery: DueDelivery) -> bool:
        """Returns False if the send must be put off.

        If the event no longer exists, the attempt goes ahead and fails.
        """
        if delivery.event is None or delivery.event.content is None:
            try:
                with self._large_reads:
                    delivery.event = read_whole_event(delivery.row)
            except Exception as error:
                log.warning("Could not read an event's content: %s", first_line(error))
                gevent.sleep(1)
                return False
        return not (delivery.event and delivery.event.erased_at)  # Erasure has ended such a delivery.


def _disable(subscription_id: int, url: str) -> None:
    try:
        with background_app().app_context():
            disable_subscription(subscription_id, url, Phrase("disabled_as_gone"))
    except Exception as error:
        log.warning("Could not disable a subscription; its next 410 will: %s", first_line(error))
