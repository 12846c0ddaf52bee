"""The course of a run: calm, a rolling restart, then one fault at a time, each timed to its recovery."""

import time
from collections import defaultdict

from tests.faults.kinds import SIGTERM, Kind, Missed
from tests.faults.rig import PARTS

RECOVERY_BAR_SECONDS = 45
_MUST_BE_ZERO = ("lost", "wrongly routed", "out of order", "repeated under another id", "repeated without a fault")


class Run:
    def __init__(self, rig, dice, patience):
        self._rig, self._dice, self._patience = rig, dice, patience
        self._checker = rig.checker
        self._started_at = time.monotonic()
        self._judged_until = self._clean_until = 0.0
        self._judged_answers = 0
        self.recoveries, self.misses = defaultdict(list), []

    def _say(self, text):
        print(f"{time.monotonic() - self._started_at:5.0f} s {self._checker.accepted:7,} events  {text}", flush=True)

    def _miss(self, text):
        self.misses.append(text)
        self._say(f"MISSED {text}")

    def without_faults(self, seconds, restarts):
        self._try("calm", Kind(lambda *_: time.sleep(seconds)))
        if restarts:
            self._try("sigterm", SIGTERM)
        self._clean_until = time.monotonic()
        time.sleep(2)  # What has arrived by now must be on record before a fault can excuse its repeat.

    def with_faults(self, names, kinds):
        for number, name in enumerate(names, 1):
            time.sleep(self._dice.random())
            self._try(name, kinds[name], f"{number}/{len(names)} ")

    def _try(self, name, kind, prefix=""):
        repeats = self._checker.repeats()
        try:
            kind.strike(self._rig, self._dice)
        except Missed as broken:
            self._miss(f"{name}: {broken}")
        ended_at = time.monotonic()
        delivering, working, awaited = self._await_recovery(name, ended_at)
        self.recoveries[name].append(delivering)
        self._say(
            f"{prefix}{name}: delivering after {delivering:.1f} s, every process at work after {working:.1f} s, "
            f"{self._checker.repeats() - repeats} repeated"
        )
        if awaited:
            self._miss(f"{name}: gave up after {self._patience:g} s on {', '.join(awaited)}")
        elif working > RECOVERY_BAR_SECONDS:
            self._miss(f"{name}: took {working:.1f} s to recover")
        if kind.mend:
            kind.mend(self._rig)
        answers = self._rig.load.answers[self._judged_answers :]
        self._judged_answers, self._judged_until = self._judged_answers + len(answers), ended_at
        if statuses := {answer.status for answer in answers} - {200, 202, *kind.excuses}:
            self._miss(f"{name}: the API answered {statuses}")
        if exited := self._rig.exited():
            raise Missed(f"{name}: {', '.join(exited)} exited")

    def _await_recovery(self, name, ended_at):
        """Seconds until deliveries are whole again, and until every process works too, and what never did."""
        delivering = None
        while True:
            waited = time.monotonic() - ended_at
            awaited = self._undelivered(ended_at) if delivering is None else []
            if not awaited:
                delivering = waited if delivering is None else delivering
                awaited = self._idle_parts(name, ended_at)
            if not awaited or waited > self._patience:
                return waited if delivering is None else delivering, time.monotonic() - ended_at, awaited
            time.sleep(0.1 if delivering is None else 0.3)

    def _undelivered(self, ended_at):
        awaited = [f"new {source} events for {name}" for name, source in self._checker.stalled(ended_at)]
        stranded = self._checker.missing(self._judged_until, ended_at)
        return [f"{stranded} stranded deliveries", *awaited] if stranded else awaited

    def _idle_parts(self, name, ended_at):
        lookout = self._rig.lookout
        # A sweep takes ten seconds to come round, so it is awaited only where a beat could have suffered.
        beats = self._rig.running["beat"] if name.startswith("redis") or name == "kill-beat" else ()
        is_working = {
            "a worker": lookout.workers_asking(ended_at) >= PARTS["worker"],
            "a bridge": lookout.bridges_reading() == PARTS["bridge"],
            "a beat": all(lookout.has_swept(beat.pid, ended_at) for beat in beats),
        }
        return [part for part, works in is_working.items() if not works]

    def reach(self, events, rate):
        if (short := events - self._checker.accepted) > 0:
            self._say(f"publishing {short:,} more")
            deadline = time.monotonic() + 2 * short / rate + self._patience
            while self._checker.accepted < events and time.monotonic() < deadline:
                time.sleep(0.2)
        if self._checker.accepted < events:
            self._miss(f"only {self._checker.accepted:,} of {events:,} events were accepted")

    def finish(self):
        """Stop publishing, give the last events their time, and return the counts."""
        self._rig.load.stop()
        deadline = time.monotonic() + self._patience
        # Whatever is older than this has been waited for once already.
        while self._checker.missing(self._judged_until, deadline) and time.monotonic() < deadline:
            time.sleep(0.1)
        totals = self._checker.totals()
        totals["repeated without a fault"] = self._checker.repeats(self._clean_until)
        totals["rejected"] = len(self._rig.site.get("/internal/rejected-events", limit=500)["data"])
        self.misses += self._rig.load.errors
        self.misses += [f"{totals[name]:,} {name}" for name in (*_MUST_BE_ZERO, "rejected") if totals[name]]
        if statuses := {answer.status for answer in self._rig.load.answers[self._judged_answers :]} - {200, 202}:
            self.misses.append(f"the API answered {statuses} after the last fault")
        return totals
