"""What a lane has learnt of its receiver: failures in a row, slowness, and requests to hold off."""

from dataclasses import dataclass

from app.domain.deliveries.retry_rules import BREAKER_FAILURES, probe_wait
from app.domain.subscriptions.snapshot import Snapshot


@dataclass(slots=True)
class Health:
    streak: int
    is_slow: bool
    held_until: float
    changes: int = 0
    """Since it was last saved, as are the two below."""
    has_succeeded: bool = False
    error: str | None = None

    def is_breaker_open(self, snapshot: Snapshot) -> bool:
        return snapshot.circuit_breaker and self.streak >= BREAKER_FAILURES

    def note_speed(self, is_slow: bool) -> None:
        self.changes += is_slow != self.is_slow
        self.is_slow = is_slow

    def note_success(self, snapshot: Snapshot) -> None:
        if self.is_breaker_open(snapshot):
            self.held_until = 0
        if self.streak:
            self.streak, self.has_succeeded = 0, True
            self.changes += 1

    def note_failure(self, snapshot: Snapshot, error: str, hold: float, now: float) -> None:
        self.streak, self.error = self.streak + 1, error
        self.changes += 1
        if self.is_breaker_open(snapshot):
            hold = max(hold, probe_wait(snapshot))
        if hold:
            self.held_until = max(self.held_until, now + hold)

    def as_row(self, now: float) -> dict[str, object]:
        return {
            "streak": self.streak,
            "is_slow": self.is_slow,
            "held_for": self.held_until - now if self.held_until > now else None,
            "has_succeeded": self.has_succeeded,
            "error": self.error,
        }

    def note_saved(self, changes: int) -> None:
        """`changes` is what it was when the row was made. Sends may have ended since."""
        self.changes -= changes
        if not self.changes:
            self.has_succeeded, self.error = False, None
