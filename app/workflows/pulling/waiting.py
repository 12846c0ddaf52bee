"""Letting pulls wait for deliveries. One connection in each process listens for all of them.

The pulls of one lane form a line, and only the first reads the database when something may have become due.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from app.domain.subscriptions.signals import CHANGED
from app.errors import TooManyRequests
from app.foundation.notifications import Listening, listen
from app.foundation.phrases import Phrase
from app.foundation.runtime import start_thread_once
from app.workflows.wake_ups import PULLERS, channel_of, read_nudge

_MAX_WAITING_IN_A_LINE = 2000
"""This keeps one endpoint from taking every place that a process has for pulls."""


class _Line:
    """The pulls and acknowledgements of one lane that this process is serving."""

    def __init__(self) -> None:
        self.length = 0
        self.first_place = threading.Lock()
        self.reading = threading.Lock()
        self.settling = threading.Lock()
        self.has_news = threading.Event()


_lines: dict[int, _Line] = {}
_changing_lines = threading.Lock()
_stopping = threading.Event()


class Place:
    """One pull's place in its line. The first pull waits for news, and the others wait to become the first."""

    def __init__(self, line: _Line, seconds: float) -> None:
        self._line, self._deadline = line, time.monotonic() + seconds
        self._is_first = seconds > 0 and line.first_place.acquire(blocking=False)
        self.reading = line.reading
        """The pulls of a line read one at a time, since two at once would choose the same deliveries."""
        self.settling = line.settling
        """Acknowledgements go one at a time too, so that a locked lane cannot take every database connection."""

    def wait(self, due_in: float | None) -> bool:
        """Wait until something may be due, or return False once the pull must be answered.

        `due_in` is the seconds after which something becomes due without any notification.
        """
        seconds = self._deadline - time.monotonic()
        if seconds <= 0 or _stopping.is_set():
            return False
        _start_listening()
        if not self._is_first:
            may_be_due = self._is_first = self._line.first_place.acquire(timeout=seconds)
        elif due_in is not None and due_in < seconds:
            self._line.has_news.wait(due_in)
            may_be_due = True
        else:
            may_be_due = self._line.has_news.wait(seconds)
        if may_be_due:
            self._line.has_news.clear()  # The reading that follows covers all news up to now.
        return may_be_due and not _stopping.is_set()

    def leave(self) -> None:
        if self._is_first:
            self._line.first_place.release()


@contextmanager
def join_line(lane_id: int, seconds: float = 0) -> Iterator[Place]:
    """Join before the first reading of the lane, so that no later news is missed. `seconds` is the longest wait."""
    with _changing_lines:
        line = _lines.setdefault(lane_id, _Line())
        if seconds > 0 and line.length >= _MAX_WAITING_IN_A_LINE:
            raise TooManyRequests(Phrase("too_many_pulls_wait", limit=_MAX_WAITING_IN_A_LINE), retry_after=1)
        line.length += 1
    place = Place(line, seconds)
    try:
        yield place
    finally:
        place.leave()
        with _changing_lines:
            line.length -= 1
            if not line.length:
                del _lines[lane_id]


def stop_waiting() -> None:
    """Answer every waiting pull now, and let no later one wait. The web server calls this when it is told to stop."""
    _stopping.set()
    _wake_all()


def _wake_all() -> None:
    for line in list(_lines.values()):
        line.has_news.set()


def _wake_for(channel: str, payload: str) -> None:
    for lane_id in [int(payload)] if channel == CHANGED else read_nudge(payload).lane_ids:
        if line := _lines.get(lane_id):
            line.has_news.set()


def _attend(listening: Listening) -> None:
    _wake_all()  # Notifications from before this connection are lost.
    while True:
        listening.wait()
        for notice in listening.take():
            with suppress(ValueError):  # Anyone who can connect can send a malformed notification.
                _wake_for(notice.channel, notice.payload)


def _start_listening() -> None:
    start_thread_once("pull listener", lambda: listen([CHANGED, channel_of(PULLERS)], _attend))
