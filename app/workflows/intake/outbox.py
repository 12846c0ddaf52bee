"""Accepting the events that publishers have committed to the outbox in their own transactions."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Any

from app.domain.events.incoming import Incoming
from app.domain.events.models import OUTBOX_CHANNEL
from app.foundation.logs import first_line
from app.foundation.notifications import Listening, listen
from app.foundation.statements import run_alone
from app.workflows.intake.batches import AlreadyTaken, Intake, claiming
from app.workflows.intake.preparing import Batch, Candidate
from app.workflows.intake.statements import SQL
from app.workflows.intake.writing import Written, write_all

log = logging.getLogger(__name__)

_NO_ID = 2**63 - 1
_POLL_SECONDS = 0.1
_LISTEN_SECONDS_AFTER_AN_ENTRY = 60
"""Every NOTIFY wakes every listening session, whatever its channel, so the drainer listens only while it has work."""


def _commit(batch: Batch) -> Written:
    with claiming(SQL["claim_outbox"], batch) as run:
        return write_all(run, batch)


class OutboxDrainer:
    """The drainer reads from the lowest id that it was notified of, so it need not scan the rows it has deleted."""

    def __init__(self) -> None:
        self._intake = Intake(_commit)
        self._waiting_since: float | None = None
        self._error: str | None = None
        self._is_woken = threading.Event()
        self._listen_until = 0.0

    def wake(self, is_notified: bool) -> None:
        """Make the drainer look at the outbox. After a notification, it also listens for more entries."""
        if is_notified:
            self._listen_until = time.monotonic() + _LISTEN_SECONDS_AFTER_AN_ENTRY
        self._is_woken.set()

    def run(self) -> None:
        while True:
            self._is_woken.wait()
            self._is_woken.clear()
            listen([OUTBOX_CHANNEL], self._attend)

    def describe(self) -> dict[str, object]:
        """Return the drainer's state for the worker's heartbeat."""
        stalled_seconds = time.monotonic() - self._waiting_since if self._waiting_since else 0
        return {"stalled_seconds": stalled_seconds, "outbox_error": self._error}

    def _attend(self, listening: Listening) -> None:
        (server,) = listening.run("SELECT current_setting('max_prepared_transactions') = '0' AS notifies")
        if server.notifies:
            self._follow_notifications(listening)
        else:
            self._poll(listening)

    def _poll(self, listening: Listening) -> None:
        """A transaction that has notified cannot be prepared, so publishers do not notify if the server allows that."""
        while True:
            self._waiting_since = self._waiting_since or time.monotonic()
            listening.take()
            if entries := run_alone(SQL["read_outbox"], first_id=0):
                self._take(entries)
            else:
                self._waiting_since = self._error = None
                time.sleep(_POLL_SECONDS)

    def _follow_notifications(self, listening: Listening) -> None:
        first_id = 0
        while True:
            self._waiting_since = self._waiting_since or time.monotonic()
            entries = listening.run(SQL["read_outbox"], first_id=first_id)
            # An entry with a lower id may have been committed since the last notification. It must go first.
            if (lowest := _lowest_id(listening)) < first_id or (not entries and lowest < _NO_ID):
                first_id = lowest
            elif entries:
                first_id = min(lowest, self._take(entries))
            else:
                self._waiting_since = self._error = None
                if not listening.wait(self._listen_until - time.monotonic()):
                    return
                first_id = _lowest_id(listening)

    def _take(self, entries: Sequence[Any]) -> int:
        """Accept the entries, and return the id from which to read next."""
        candidates = [Candidate(Incoming.from_row(entry)) for entry in entries]
        while candidates:
            try:
                if taken := len(self._intake.take_some(candidates)):
                    del candidates[:taken]
                    self._waiting_since, self._error = time.monotonic(), None
            except AlreadyTaken:
                self._waiting_since = time.monotonic()
                break
            except Exception as error:
                self._error = f"Could not drain the outbox yet: {first_line(error)}"
                log.warning("%s", self._error)
                time.sleep(1)
        return int(entries[0].id if candidates else entries[-1].id + 1)


def _lowest_id(listening: Listening) -> int:
    ids = (int(notice.payload) if notice.payload.isdecimal() else 0 for notice in listening.take())
    return min(ids, default=_NO_ID)
