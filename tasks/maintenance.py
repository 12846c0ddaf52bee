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


@celery.task(name=queue.SWEEP)
def sweep() -> dict[str, int]:
    with background_app().app_context():
        return sweeping.sweep()


@celery.task(name=queue.CLEANUP)
def clean_up() -> dict[str, int]:
    with background_app().app_context():
        return cleanup.clean_up()


@celery.task(name=queue.REPLAY)
def replay(replay_id: str) -> None:
    with background_app().app_context():
        batches.run_replay(Kind.REPLAY.require(replay_id))


@celery.task(name=queue.ERASE)
def erase(erasure_id: str) -> None:
    with background_app().app_context():
        run_erasure(Kind.ERASURE.require(erasure_id), _TASK_SECONDS)


@celery.task(name=queue.SETTLE)
def settle(subscription_id: str) -> None:
    with background_app().app_context():
        bulk_changes.settle(Kind.SUBSCRIPTION.require(subscription_id), _TASK_SECONDS)


@celery.task(name=queue.SEND_EMAILS)
def send_emails() -> int:
    with background_app().app_context():
        return emails.send_emails()
