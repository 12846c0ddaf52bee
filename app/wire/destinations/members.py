"""Refusing one member of a destination from a check that compares several."""

from pydantic import ValidationError

from app.errors import BadValue
from app.foundation.phrases import Phrase


def fault_in(member: str, phrase: Phrase) -> ValidationError:
    """Raise this in a model validator. Pydantic would attribute any other error to the destination as a whole."""
    return ValidationError.from_exception_data(
        "destination", [{"type": "value_error", "loc": (member,), "input": None, "ctx": {"error": BadValue(phrase)}}]
    )
