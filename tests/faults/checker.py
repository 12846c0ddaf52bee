"""What was accepted beside what arrived. This knows nothing of Hooklane's code or database."""

import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

SOURCES = ("kafka", "batch", "single")
"""The last two are HTTP requests, with many events and with one."""


@dataclass(slots=True)
class Event:
    number: int
    source: str
    type: str
    franchise: str
    store: str
    key: str
    offered_at: float
    accepted_at: float | None = None
    stream: object = None
    """Its Kafka partition, or its HTTP publisher."""
    position: int = 0


class Wish(NamedTuple):
    """What a subscription asked for. None is any."""

    name: str
    franchise: str
    store: str | None = None
    type: str | None = None
    ordered: bool = False

    def covers(self, event):
        return (
            self.franchise == event.franchise and self.store in (None, event.store) and self.type in (None, event.type)
        )


class Arrival(NamedTuple):
    at: float
    webhook_id: str


class Checker:
    def __init__(self, wishes):
        self.wishes = {wish.name: wish for wish in wishes}
        self.events = []
        self._lock = threading.Lock()
        self._owed = {}
        """Events by (subscription, number), from their acceptance to their arrival."""
        self._unanswered = {}
        self._first = {}
        self._repeats = []
        self._counts = Counter()
        self._newest = defaultdict(float)
        """By (subscription, source): when the youngest event that has arrived was offered."""

    def offer(self, source, type, franchise, store, key):
        with self._lock:
            event = Event(len(self.events), source, type, franchise, store, key, time.monotonic())
            self.events.append(event)
            self._unanswered[event.number] = event
        return event

    def accept(self, event, stream, position):
        with self._lock:
            event.accepted_at, event.stream, event.position = time.monotonic(), stream, position
            self._unanswered.pop(event.number, None)
            self._counts["accepted"] += 1
            for wish in self.wishes.values():
                if wish.covers(event) and (wish.name, event.number) not in self._first:
                    self._owed[wish.name, event.number] = event

    def abandon(self, event):
        """Its publisher got no answer, so it may arrive or not."""
        with self._lock:
            self._unanswered.pop(event.number, None)

    def arrive(self, name, number, webhook_id):
        with self._lock:
            event = self.events[number] if number in range(len(self.events)) else None
            if event is None or not self.wishes[name].covers(event):
                self._counts["wrongly routed"] += 1
            elif first := self._first.get((name, number)):
                self._repeats.append(first.at)
                self._counts["repeated under another id"] += first.webhook_id != webhook_id
            else:
                self._first[name, number] = Arrival(time.monotonic(), webhook_id)
                self._owed.pop((name, number), None)
                self._newest[name, event.source] = max(self._newest[name, event.source], event.offered_at)

    @property
    def accepted(self):
        return self._counts["accepted"]

    def missing(self, since, until):
        """How many events offered between these times are unanswered, or have yet to arrive somewhere."""
        with self._lock:
            return sum(
                since <= event.offered_at <= until for event in (*self._owed.values(), *self._unanswered.values())
            )

    def stalled(self, since):
        """The (subscription, source) pairs that have had no event which was offered after `since`."""
        with self._lock:
            return [(name, source) for name in self.wishes for source in SOURCES if self._newest[name, source] <= since]

    def repeats(self, first_arrived_before=float("inf")):
        with self._lock:
            return sum(at < first_arrived_before for at in self._repeats)

    def _out_of_order(self):
        """First arrivals that came after a later event of the same key and stream."""
        reached, count = {}, 0
        for name, number in self._first:
            event = self.events[number]
            if self.wishes[name].ordered and event.accepted_at is not None:
                line = name, event.stream, event.key
                count += event.position < reached.get(line, -1)
                reached[line] = max(event.position, reached.get(line, -1))
        return count

    def totals(self):
        with self._lock:
            return {
                "accepted": self._counts["accepted"],
                "delivered": len(self._first),
                "lost": len(self._owed),
                "repeated": len(self._repeats),
                "repeated under another id": self._counts["repeated under another id"],
                "wrongly routed": self._counts["wrongly routed"],
                "out of order": self._out_of_order(),
            }
