"""A limit on how much one frame may become when it is decoded."""

from app.foundation.jsontext import MAX_DEPTH
from app.foundation.phrases import Phrase, PhrasedError

_SLOTS_FOR_A_BYTE = 2
_MIN_SLOTS = 1_000_000


class OverBudget(PhrasedError):
    pass


class Budget:
    """Stops a decoder early: a few bytes can declare a billion empty items, or nest without end."""

    __slots__ = ("_depth", "_left", "_max_bytes", "slots_left")

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = self._left = max_bytes
        self._depth = 0
        self.slots_left = max(_MIN_SLOTS, _SLOTS_FOR_A_BYTE * max_bytes)
        """A slot is the place in memory for one value, whether or not that value shows in the JSON."""

    def spend(self, size: int) -> None:
        """`size` is at most the number of bytes that a value will take as JSON."""
        self._left -= size
        if self._left < 0:
            raise self._excess()

    def reserve(self, slots: int) -> None:
        self.slots_left -= slots
        if self.slots_left < 0:
            raise self._excess()

    def enter(self, size: int, slots: int = 0) -> None:
        """Go one level deeper, into a record that takes at least `size` bytes and `slots`."""
        self._left -= size
        self.slots_left -= slots
        self._depth += 1
        if self._left < 0 or self.slots_left < 0 or self._depth > MAX_DEPTH:
            raise self._excess()

    def leave(self) -> None:
        self._depth -= 1

    def _excess(self) -> OverBudget:
        if self._left < 0:
            return OverBudget(Phrase("frame_over_max_bytes", max_bytes=self._max_bytes))
        if self._depth > MAX_DEPTH:
            return OverBudget(Phrase("frame_too_deep", max_depth=MAX_DEPTH))
        return OverBudget(Phrase("frame_of_too_many_values"))
