"""Saving a checked file's entries, through the workflows that the API uses, and writing an export."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import func, text

from app.domain.access.rights import Actor
from app.errors import Problem
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.workflows.configuration.documents import write_document
from app.workflows.configuration.planning import Plan, Progress, check_list_name, describe_problem, read_sections
from app.workflows.configuration.steps import BulkSave, MadeSecrets, Step
from app.workflows.management.bulk_saving import save_together

_LOCK_NAME = "hooklane apply"
_LOCK_RETRY_SECONDS = 0.5
_SAVED_AT_ONCE = 100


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


def _save_alone(step: Step) -> MadeSecrets:
    try:
        if not isinstance(step.save, BulkSave):
            return step.save()
        save_together([step.save.entry()], Actor.API)
        return step.save.made_secrets
    except Problem as problem:  # Someone has changed the installation since the check.
        cause = describe_problem(step.place, problem)[0]
        raise Problem(Phrase("applied_in_part", cause=cause)) from None


def _save_steps(steps: list[Step]) -> Iterable[MadeSecrets]:
    """If subscriptions cannot be saved together, they are saved one by one, in the file's order.

    That finds the entry at fault, and lets one subscription take a URL that an earlier entry has just given up.
    """
    saves = [step.save for step in steps if isinstance(step.save, BulkSave)]
    if len(saves) == len(steps):
        try:
            save_together([save.entry() for save in saves], Actor.API)
            return [save.made_secrets for save in saves]
        except Problem:
            db.session.rollback()
    return map(_save_alone, steps)


def save_plan(plan: Plan, progress: Progress) -> Iterator[tuple[str, MadeSecrets]]:
    """Yields each label once its entry is committed. One long transaction would hold up every other change."""
    labels = [label for label, step in plan.items() if step.is_needed]
    for start in range(0, len(labels), _SAVED_AT_ONCE):
        some = labels[start : start + _SAVED_AT_ONCE]
        yield from zip(some, _save_steps([plan[label] for label in some]), strict=True)
        progress("Saving", start + len(some), len(labels))


def export_file(only: Collection[str], *, with_urls: bool) -> bytes:
    """Write the lists that `only` names, or all of them if it is empty."""
    for name in only:
        check_list_name(name)
    sections = [section for section in read_sections(exports_urls=with_urls) if not only or section.name in only]
    return write_document({section.name: section.export() for section in sections})
