"""A chat message's template, such as `Order {ordering_key} is paid: {data.total}`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from app.errors import BadValue
from app.foundation import jsontext
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Message

MAX_PLACEHOLDERS = 50

_ENVELOPE_FIELDS = ("id", "type", "timestamp", "franchise_id", "store_id", "ordering_key", "data")
_NAME = r"[^\s{}.\[\]]+"
_TOKEN = re.compile(rf"(\{{\{{|\}}\}})|\{{\s*({_NAME}(?:\.{_NAME}|\[[0-9]{{1,9}}\])*)\s*\}}|([^{{}}]+)|(.)", re.DOTALL)
"""Its groups are a doubled brace, a placeholder's path, plain text, and a brace that is neither."""


class Piece(NamedTuple):
    text: str
    is_from_event: bool


def _paths(template: str) -> list[str]:
    return [path for _, path, _, _ in _TOKEN.findall(template) if path]


def _steps(path: str) -> list[str]:
    return re.findall(_NAME, path)


def check_template(template: str) -> str:
    if "\x00" in template:
        raise BadValue(Phrase("character_not_allowed"))
    if any(stray for *_, stray in _TOKEN.findall(template)):
        raise BadValue(Phrase("bad_chat_placeholder"))
    if len(_paths(template)) > MAX_PLACEHOLDERS:
        raise BadValue(Phrase("too_many_placeholders", limit=MAX_PLACEHOLDERS))
    return template


def check_against_envelope(template: str) -> None:
    """Refuse a placeholder that no event can fill, such as `{total}` in place of `{data.total}`."""
    for path in _paths(template):
        if _steps(path)[0] not in _ENVELOPE_FIELDS:
            raise BadValue(Phrase("chat_field_unknown", path=path, choices=", ".join(_ENVELOPE_FIELDS)))


def _document(message: Message) -> dict[str, Any]:
    """A transform's result replaces `data`, so a message never shows the data that a transform left out."""
    document = message.envelope.document()
    if message.transformed is None:
        return document
    result = jsontext.loads(message.transformed)
    return document | {"data": result} | (result if isinstance(result, dict) else {})


def _look_up(value: Any, path: str) -> str:
    for step in _steps(path):
        if isinstance(value, list) and step.isascii() and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    if value is None:
        return ""
    text = value if isinstance(value, str) else jsontext.dumps(value).decode()
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair, and UTF-8 cannot.


def _fill(template: str, document: dict[str, Any]) -> Iterator[Piece]:
    for brace, path, text, _ in _TOKEN.findall(template):
        yield Piece(_look_up(document, path), True) if path else Piece(text or brace[0], False)


def render(message: Message) -> list[Piece]:
    """A missing value is empty. No service takes an empty message, so the event's type is sent in place of one."""
    pieces = list(_fill(message.options["text"], _document(message)))
    return pieces if join(pieces).strip() else [Piece(message.envelope.type, True)]


def join(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)
