"""What Kafka Connect's JSON converter puts around a value, a key or a header."""

from contextlib import suppress
from typing import Any

from app.foundation import jsontext
from app.wire.records.content import Content

_WRAPPER = {"schema", "payload"}


def _is_wrapped(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == _WRAPPER and isinstance(value["schema"], dict | None)


def unwrap(content: Content) -> Content:
    return content.member("payload") if _is_wrapped(content.value) else content


def unwrap_text(text: Any) -> Any:
    """A key or a header, which another converter may have written as plain text."""
    if isinstance(text, str) and text.startswith(("{", '"')):
        with suppress(ValueError):
            value = jsontext.loads(text.encode())
            return value["payload"] if _is_wrapped(value) else value
    return text
