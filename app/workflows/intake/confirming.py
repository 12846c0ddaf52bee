"""Preparing and writing a batch again until the write confirms that the catalog was current."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from app.foundation.statements import transaction
from app.workflows.intake.statements import SQL
from app.workflows.intake.writing import StaleCatalog

Result = TypeVar("Result")

_holding_catalog = threading.Lock()
"""Holding the catalog takes a second connection, so only one batch of a process does it at a time."""


def until_confirmed(prepare_and_write: Callable[[bool], Result]) -> Result:
    """Call `prepare_and_write` until it does not raise StaleCatalog. Its argument says to read the catalog again.

    A steady stream of changes, as from `hooklane apply`, could keep a large batch stale for ever. So the third try
    makes changes wait. That try is quick, because the candidates keep the results of their schemas and filters.
    """
    for afresh in (False, True):
        with suppress(StaleCatalog):
            return prepare_and_write(afresh)
    while True:
        with suppress(StaleCatalog), _holding_catalog, transaction() as run:
            run(SQL["hold_catalog"])
            return prepare_and_write(True)
