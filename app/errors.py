"""The failures that a user can cause and fix. Each edge shows them in its own form."""

from collections.abc import Mapping, Sequence
from json import JSONDecodeError
from typing import NamedTuple

from app.foundation.phrases import Phrase, PhrasedError


class SetupError(Exception):
    """A process cannot start or go on. The message is one line that says what to fix."""


class InputError(PhrasedError):
    """Something is wrong with what a user sent. The message is for that user, so it shows its quote."""

    def __str__(self) -> str:
        return self.phrase.in_full()


class BadValue(InputError, ValueError):
    """A check of one value has failed. The code that ran the check knows which field the value is in."""


class FieldFault(NamedTuple):
    field: str
    """The name is empty if no single field is at fault."""
    phrase: Phrase


class Problem(InputError):
    """Hooklane refuses a request. `field` names the input at fault, if there is one.

    `faults` lists every input at fault, if there are several. The API adds `extra` to its problem document.
    """

    status = 400
    headers: Mapping[str, str] = {}

    def __init__(
        self, phrase: Phrase, field: str | None = None, faults: Sequence[FieldFault] = (), /, **extra: object
    ) -> None:
        super().__init__(phrase)
        self.field = field
        self.extra = extra
        self._faults = faults

    @property
    def detail(self) -> str:
        return str(self)

    @property
    def field_faults(self) -> Sequence[FieldFault]:
        return self._faults or [FieldFault(self.field or "", self.phrase)]


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem, ValueError):
    status = 422


class TooManyRequests(Problem):
    status = 429

    def __init__(self, phrase: Phrase, *, retry_after: int) -> None:
        super().__init__(phrase)
        self.headers = {"Retry-After": str(retry_after)}


class Unavailable(Problem):
    """A server that the request needs is down, or is not configured."""

    status = 503


def phrase_of(error: Exception) -> Phrase:
    """Return the error's own phrase. A library's error has none, so its message is wrapped unchanged."""
    if isinstance(error, JSONDecodeError):
        return Phrase("text_unreadable", text=str(error), line=error.lineno, column=error.colno)
    return error.phrase if isinstance(error, PhrasedError) else Phrase("uncoded", text=str(error))
