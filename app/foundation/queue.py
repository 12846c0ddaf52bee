"""Messages to the workers, sent by task name. They carry ids only, and the sweep makes up for a lost one."""

import logging
import math
import os
import secrets
import time
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from celery import Celery
from kombu import Exchange, Queue

from app.foundation.ids import Kind
from app.foundation.redis_client import describe_failure, for_celery, redis_server

log = logging.getLogger(__name__)

DELIVER = "hooklane.deliver"
SWEEP = "hooklane.sweep"
CLEANUP = "hooklane.cleanup"
REPLAY = "hooklane.replay"
ERASE = "hooklane.erase"
SETTLE = "hooklane.settle"
SEND_EMAILS = "hooklane.send_emails"
DELIVERY_QUEUE = "hooklane.delivery"
MAINTENANCE_QUEUE = "hooklane.maintenance"

MAX_CONNECTIONS = 64
CLEANUP_HOUR = 3

_TRANSPORT_OPTIONS = {
    # A countdown that outlives this is duplicated. Ours last ten minutes at most.
    "visibility_timeout": 3600,
    "socket_timeout": 3,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
    # This is also how long a worker waits for an overdue BRPOP before it drops the connection as silent.
    "health_check_interval": 5,
    "max_connections": MAX_CONNECTIONS,
    "max_retries": 0,
}
# Celery puts these before its settings, and another service's may be left in the environment.
_FOREIGN_VARIABLES = (
    *("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL", "CELERY_RESULT_BACKEND"),
    *("CELERY_CONFIG_MODULE", "CELERY_LOADER"),
)
_MESSAGES_TO_SHARE = 8
_MAX_LANES_PER_MESSAGE = 250
_OWN_QUEUE_MILLISECONDS = 60_000
_PAUSE_SECONDS = 3
_MAX_WAIT_SECONDS = 0.25

_paused_until = 0.0
_overdue: Future[None] | None = None


@cache
def get_celery() -> Celery:
    """Return the Celery app, with the settings that sending needs. A worker or beat adds `celeryconfig`."""
    for name in _FOREIGN_VARIABLES:
        os.environ.pop(name, None)
    url, options = for_celery()
    return Celery(
        "hooklane",
        broker=url,
        broker_use_ssl=redis_server().tls or False,
        broker_pool_limit=10,
        broker_transport_options=_TRANSPORT_OPTIONS | options,
        task_ignore_result=True,
        task_publish_retry_policy={"max_retries": 1, "interval_start": 0, "interval_step": 0},
        task_default_queue=DELIVERY_QUEUE,
        task_queues=[Queue(name, Exchange(name), name) for name in (DELIVERY_QUEUE, MAINTENANCE_QUEUE)],
        task_routes={DELIVER: {"queue": DELIVERY_QUEUE}, "*": {"queue": MAINTENANCE_QUEUE}},
    )


@cache
def _sender() -> ThreadPoolExecutor:
    # The pool is made at first use, which is after gunicorn's fork and gevent's patching.
    return ThreadPoolExecutor(1, "queue")


@cache
def own_queue() -> Queue:
    """The queue that only this worker reads. Redis forgets it soon after the worker has gone."""
    name = f"hooklane.worker.{secrets.token_hex(6)}"
    return Queue(name, Exchange("hooklane.workers"), name, queue_arguments={"x-expires": _OWN_QUEUE_MILLISECONDS})


def send(task: str, *args: str, **options: Any) -> None:
    """Never raises, and waits only a moment: a silent Redis takes many seconds to fail, and intake must go on.

    `options` are those of Celery's `send_task`.
    """
    global _overdue
    try:
        sending = _sender().submit(_publish, task, args, options)
    except RuntimeError as error:  # The process is ending, or can start no thread.
        _note_loss(task, error)
        return
    if _overdue is None or _overdue.done():
        try:
            sending.result(_MAX_WAIT_SECONDS)
        except TimeoutError:
            _overdue = sending


def _note_loss(task: str, error: Exception) -> None:
    log.warning("Redis did not take %s; the sweep will make up for it: %s", task, describe_failure(error))


def _publish(task: str, args: tuple[str, ...], options: dict[str, Any]) -> None:
    """After a failure, messages are dropped for a moment, and with them any that piled up behind it."""
    global _paused_until
    if time.monotonic() < _paused_until:
        return
    try:
        get_celery().send_task(task, args, ignore_result=True, **options)
    except Exception as error:  # The caller has already committed, so no error may reach it.
        _paused_until = time.monotonic() + _PAUSE_SECONDS
        _note_loss(task, error)


def wake(subscription_ids: Collection[int], countdown: float | None = None) -> None:
    """Ask for these lanes to be served: a task for each, or if there are many, a few tasks for workers to share."""
    ids = [Kind.SUBSCRIPTION.show(number) for number in subscription_ids]
    size = min(math.ceil(len(ids) / _MESSAGES_TO_SHARE), _MAX_LANES_PER_MESSAGE) or 1
    for start in range(0, len(ids), size):
        send(DELIVER, *ids[start : start + size], countdown=countdown)


def hand_over(subscription_ids: Collection[int]) -> None:
    """Send this worker new tasks for lanes that it already holds."""
    ids = [Kind.SUBSCRIPTION.show(number) for number in subscription_ids]
    for start in range(0, len(ids), _MAX_LANES_PER_MESSAGE):
        send(DELIVER, *ids[start : start + _MAX_LANES_PER_MESSAGE], kwargs={"takes_over": True}, queue=own_queue())
