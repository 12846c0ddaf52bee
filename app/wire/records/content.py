"""JSON together with the bytes that it was read from, so that a part of it can be passed on unchanged."""

import codecs
import re
from typing import Any, NamedTuple, Protocol

import msgspec

from app.foundation import jsontext
from app.foundation.phrases import Phrase
from app.wire.records.outcomes import Fault, Unusable

THE_RECORD = Phrase("record_itself")

_SURROGATE_ESCAPE = re.compile(rb"\\u(?=[dD])")
_STAND_IN = b"\\n\x7fsurrogate\x7f"
split_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Origin(Protocol):
    """What a schema knows about a value that was read by it, beyond the value's JSON."""

    def names(self) -> dict[str, Any] | None:
        """What a path finds under `schema`."""

    def identity(self, shown: "Content") -> Any:
        """The value of `shown` in the form from which ids are derived. Stored ids fix that form."""

    def fields_at_default(self, member: str) -> set[str] | None:
        """The fields of this member that hold their default. None means that the defaults are unknown."""


class Content(NamedTuple):
    value: Any
    text: bytes
    origin: Origin | None = None

    def member(self, name: str) -> "Content":
        """A member that is missing is null."""
        if not isinstance(self.value, dict) or self.value.get(name) is None:
            return NULL
        return Content(self.value[name], _text_of_member(self.text, name))

    def opened(self) -> "Content":
        """Return the JSON object inside a string. Anything else stays as it is."""
        if isinstance(self.value, str) and self.value.lstrip().startswith("{"):
            return parse(self.value.encode(errors="surrogatepass"), Phrase("record_string"))
        return self

    def identity(self) -> Any:
        return self.origin.identity(self) if self.origin else self.value


NULL = Content(None, b"null")
EMPTY = Content({}, b"{}")


def parse(text: bytes, what: Phrase = THE_RECORD, origin: Origin | None = None) -> Content:
    """`what` names the text in a rejection."""
    # A byte order mark is no part of the JSON, and would spoil the envelope around it.
    text = text.removeprefix(codecs.BOM_UTF8)
    try:
        return Content(jsontext.loads(text), text, origin)
    except jsontext.TooComplex as error:
        raise Unusable(Fault.TOO_LARGE, Phrase("record_too_complex", what=what, cause=str(error))) from None
    except ValueError as error:
        raise Unusable(Fault.NOT_JSON, Phrase("record_not_json", what=what, quote=str(error))) from None


def write(value: Any, what: Phrase = THE_RECORD) -> bytes:
    try:
        return jsontext.dumps(value)
    except (ValueError, TypeError, RecursionError):
        raise Unusable(Fault.NOT_JSON, Phrase("record_not_writable", what=what)) from None


def text_of_members(text: bytes) -> dict[str, bytes]:
    """`text` is a JSON object that has already been parsed."""
    # The library refuses half of a surrogate pair, which JavaScript producers emit, so it is shown none.
    masked = _SURROGATE_ESCAPE.sub(lambda _: _STAND_IN, text)
    return {name: bytes(member).replace(_STAND_IN, b"\\u") for name, member in split_members(masked).items()}


def _text_of_member(text: bytes, name: str) -> bytes:
    try:
        return bytes(split_members(text)[name])
    except msgspec.DecodeError:
        return text_of_members(text)[name]
