"""Looking for a value in a record that could not be parsed."""

import re

MIN_MENTION_LENGTH = 4
"""A shorter text occurs in too many records by chance."""


def _has_word(content: bytes, text: str, before: str = "") -> bool:
    """Only an ASCII letter or digit continues a word, since some scripts put no spaces between words."""
    pattern = rf"(?i){before}(?a:(?<![\w-])){re.escape(text)}(?a:(?![\w-]))"
    return re.search(pattern, content.decode(errors="replace")) is not None


def mentions(content: bytes, text: str) -> bool:
    """Return whether the content has the text as a whole word, in any letter case."""
    return len(text) >= MIN_MENTION_LENGTH and _has_word(content, text)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def has_binary_string(content: bytes, text: str) -> bool:
    """Return whether the content has the text after its length, as Protobuf writes it, or Avro, which doubles it.

    The bytes on either side of such a string may be letters, so it need not be a whole word.
    """
    value = text.encode(errors="replace")
    return len(text) >= MIN_MENTION_LENGTH and any(_varint(len(value) * n) + value in content for n in (1, 2))


def has_as_id(content: bytes, text: str) -> bool:
    """Return whether the content gives the text as its order's id or its event's id, in any letter case."""
    return _has_word(content, text, before=r'"(?:order|event)_id\\?"\s*:\s*\\?"?')
