from collections.abc import Iterator
from contextlib import contextmanager

from app.domain.access.authors import attribute_to
from app.domain.access.rights import HOOKLANE
from app.foundation import queue
from app.foundation.database import background_app
from app.foundation.ids import Kind
from app.workflows.erasure.batches import run_erasure
from app.workflows.maintenance import cleanup, emails
from app.workflows.maintenance import sweep as sweeping
from app.workflows.management import bulk_changes
from app.workflows.replay import batches

celery = queue.get_celery()
_TASK_SECONDS = 5


@contextmanager
def _as_hooklane() -> Iterator[None]:
    """Gives the task a database session, and names Hooklane as the author of its changes."""
    attribute_to(HOOKLANE)
    with background_app().app_context():
        yield


@celery.task(name=queue.SWEEP)
def sweep() -> dict[str, int]:
    with _as_hooklane():
        return sweeping.sweep()


@celery.task(name=queue.CLEANUP)
def clean_up() -> dict[str, int]:
    with _as_hooklane():
        return cleanup.clean_up()


@celery.task(name=queue.REPLAY)
def replay(replay_id: str) -> None:
    with _as_hooklane():
        batches.run_replay(Kind.REPLAY.require(replay_id))


@celery.task(name=queue.ERASE)
def erase(erasure_id: str) -> None:
    with _as_hooklane():
        run_erasure(Kind.ERASURE.require(erasure_id), _TASK_SECONDS)


@celery.task(name=queue.SETTLE)
def settle(subscription_id: str) -> None:
    with _as_hooklane():
        bulk_changes.settle(Kind.SUBSCRIPTION.require(subscription_id), _TASK_SECONDS)


@celery.task(name=queue.SEND_EMAILS)
def send_emails() -> int:
    with _as_hooklane():
        return emails.send_emails()
