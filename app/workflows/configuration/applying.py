"""Saving a checked file's entries, through the workflows that the API uses, and writing an export."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from sqlalchemy import func, text

from app.errors import Problem
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.workflows.configuration.documents import write_document
from app.workflows.configuration.planning import Plan, Progress, check_list_name, describe_problem, read_sections
from app.workflows.configuration.steps import MadeSecrets

_LOCK_NAME = "hooklane apply"
_LOCK_RETRY_SECONDS = 0.5


@contextmanager
def one_at_a_time(on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold a lock, so that a second apply makes its plan only after the first has saved.

    The lock belongs to a transaction, so it works through a pooler. That transaction holds no snapshot and no row.
    """
    take_lock = func.pg_try_advisory_xact_lock(func.hashtext(_LOCK_NAME)).select()
    with db.engine.connect() as connection:
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        if not connection.scalar(take_lock):
            on_wait()
            while not connection.scalar(take_lock):
                time.sleep(_LOCK_RETRY_SECONDS)
        yield


def save_plan(plan: Plan, progress: Progress) -> Iterator[tuple[str, MadeSecrets]]:
    """Yields each label once its entry is committed. One long transaction would hold up every other change."""
    needed = [(label, step) for label, step in plan.items() if step.is_needed]
    for count, (label, step) in enumerate(needed, 1):
        try:
            made_secrets = step.save()
        except Problem as problem:  # Someone has changed the installation since the check.
            cause = describe_problem(step.place, problem)[0]
            raise Problem(Phrase("applied_in_part", cause=cause)) from None
        yield label, made_secrets
        progress("Saving", count, len(needed))


def export_file(only: Collection[str], *, with_urls: bool) -> bytes:
    """Write the lists that `only` names, or all of them if it is empty."""
    for name in only:
        check_list_name(name)
    sections = [section for section in read_sections(exports_urls=with_urls) if not only or section.name in only]
    return write_document({section.name: section.export() for section in sections})
