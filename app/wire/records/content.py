"""JSON together with the bytes that it was read from, so that a part of it can be passed on unchanged."""

import codecs
import re
from typing import Any, NamedTuple

import msgspec

from app.foundation import jsontext
from app.wire.records.outcomes import Fault, Unusable

_SURROGATE_ESCAPE = re.compile(rb"\\u(?=[dD])")
_STAND_IN = b"\\n\x7fsurrogate\x7f"
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Content(NamedTuple):
    value: Any
    text: bytes

    def member(self, name: str) -> "Content":
        """Null if it has none of that name."""
        if not isinstance(self.value, dict) or self.value.get(name) is None:
            return NULL
        return Content(self.value[name], _text_of_member(self.text, name))

    def opened(self) -> "Content":
        """The JSON object inside a string. Anything else stays as it is."""
        if isinstance(self.value, str) and self.value.lstrip().startswith("{"):
            return parse(self.value.encode(errors="surrogatepass"), "The text in its string")
        return self


NULL = Content(None, b"null")
EMPTY = Content({}, b"{}")


def parse(text: bytes, subject: str = "It") -> Content:
    # A byte order mark is no part of the JSON, and would spoil the envelope around it.
    text = text.removeprefix(codecs.BOM_UTF8)
    try:
        return Content(jsontext.loads(text), text)
    except jsontext.TooComplex as error:
        raise Unusable(Fault.TOO_LARGE, f"{subject} is too complex: {error}.") from None
    except ValueError as error:
        raise Unusable(Fault.NOT_JSON, f"{subject} is not JSON in UTF-8: {error}.") from None


def write(value: Any, subject: str = "It") -> bytes:
    try:
        return jsontext.dumps(value)
    except (ValueError, TypeError, RecursionError):
        raise Unusable(Fault.NOT_JSON, f"{subject} cannot be written as JSON in UTF-8.") from None


def _text_of_member(text: bytes, name: str) -> bytes:
    try:
        return bytes(_members(text)[name])
    except msgspec.DecodeError:
        # The library refuses half of a surrogate pair, which JavaScript producers emit, so it is shown none.
        masked = _SURROGATE_ESCAPE.sub(lambda _: _STAND_IN, text)
        return bytes(_members(masked)[name]).replace(_STAND_IN, b"\\u")
