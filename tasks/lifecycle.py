"""What a worker and beat do as they start and stop."""

import atexit
import logging
from typing import TYPE_CHECKING, Any

import gevent
from celery import signals

from app.errors import SetupError
from app.foundation import queue
from app.foundation.logs import configure_logging
from app.foundation.redis_client import check_certificate
from app.foundation.runtime import allow_open_files, settle_memory
from app.foundation.settings import get_settings
from app.workflows.maintenance.watchdog import start_watchdog
from app.workflows.monitoring.heartbeats import keep_beating
from app.workflows.monitoring.probes import pulse
from app.workflows.startup import start_process
from tasks.launching import exit_with

if TYPE_CHECKING:
    from app.workflows.intake.outbox import OutboxDrainer
    from app.workflows.lanes.dispatcher import Dispatcher

log = logging.getLogger(__name__)

_RESOLVER_THREADS = 64
_MAX_STOP_SECONDS = 70


class _Worker:
    dispatcher: "Dispatcher"
    outbox: "OutboxDrainer"


worker = _Worker()


def _start_or_exit() -> None:
    try:
        start_process()
        check_certificate()
    except (SetupError, ConnectionError) as error:
        exit_with(error)


@signals.setup_logging.connect
def _set_up_logging(**_: Any) -> None:
    configure_logging()


def _allow_open_files() -> None:
    # The sockets in flight, twice as many that are kept alive, and a margin for other files.
    wanted = 4 * get_settings().worker_max_sockets + 256
    possible = allow_open_files(wanted)
    if possible < wanted:
        log.warning("Only %d files may be open; raise that to %d, or lower WORKER_MAX_SOCKETS", possible, wanted)


@signals.worker_init.connect
def _start_worker(**_: Any) -> None:
    _start_or_exit()
    _allow_open_files()
    gevent.config.track_greenlet_tree = False
    gevent.get_hub().threadpool.maxsize = _RESOLVER_THREADS
    # Imported here, so that beat and Flower need not carry what only a worker uses.
    from app.workflows.intake.outbox import OutboxDrainer
    from app.workflows.lanes.dispatcher import Dispatcher
    from app.workflows.lanes.listener import listen_for_work

    worker.dispatcher, worker.outbox = Dispatcher(), OutboxDrainer()
    gevent.spawn(listen_for_work, worker.dispatcher, worker.outbox.wake)
    gevent.spawn(worker.outbox.run)


@signals.celeryd_after_setup.connect
def _read_own_queue(**_: Any) -> None:
    queue.get_celery().amqp.queues.select_add(queue.own_queue())


@signals.worker_ready.connect
def _announce_worker(**_: Any) -> None:
    atexit.register(keep_beating("worker", worker.outbox.describe))
    start_watchdog()
    # The first sweep picks up waiting work without waiting for beat, and warms up the ORM before any send.
    queue.get_celery().tasks[queue.SWEEP].run()
    settle_memory()
    pulse.find_obstacle = worker.dispatcher.find_obstacle
    log.info("The worker is ready")


@signals.worker_shutting_down.connect
def _stop_worker(**_: Any) -> None:
    worker.dispatcher.stop()


@signals.worker_shutdown.connect
def _finish_worker(**_: Any) -> None:
    worker.dispatcher.stop()
    worker.dispatcher.join(_MAX_STOP_SECONDS)


@signals.beat_init.connect
def _start_beat(**_: Any) -> None:
    _start_or_exit()
    atexit.register(keep_beating("beat"))
    start_watchdog(is_beat=True)
    pulse.find_obstacle = lambda: None
    log.info("Beat is ready")
