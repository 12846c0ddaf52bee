"""What a lane knows of its receiver: consecutive failures, slowness, and requests to wait."""

from dataclasses import dataclass

BREAKER_FAILURES = 20
_FAILURES_TO_BE_FAILING = 3


@dataclass(slots=True)
class ReceiverHealth:
    streak: int = 0
    is_slow: bool = False
    held_until: float = 0
    probe_wait: float | None = None
    changes: int = 0
    """The number of changes since the health was last saved. The two fields below cover the same period."""
    has_succeeded: bool = False
    error: dict[str, object] | None = None

    def is_failing(self) -> bool:
        return self.is_slow or self.streak >= _FAILURES_TO_BE_FAILING

    def is_breaker_open(self) -> bool:
        return self.probe_wait is not None and self.streak >= BREAKER_FAILURES

    def note_speed(self, is_slow: bool) -> None:
        self.changes += is_slow != self.is_slow
        self.is_slow = is_slow

    def note_success(self) -> None:
        if self.is_breaker_open():
            self.held_until = 0
        if self.streak:
            self.streak, self.has_succeeded = 0, True
            self.changes += 1

    def note_failure(self, error: dict[str, object], hold: float, now: float) -> None:
        self.streak, self.error = self.streak + 1, error
        self.changes += 1
        if self.is_breaker_open():
            hold = max(hold, self.probe_wait or 0)
        if hold:
            self.held_until = max(self.held_until, now + hold)

    def note_saved(self, changes: int) -> None:
        """`changes` is the count when the health was read for saving. More sends may have ended since then."""
        self.changes -= changes
        if not self.changes:
            self.has_succeeded, self.error = False, None
