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


def has_as_id(content: bytes, text: str) -> bool:
    """Return whether the content gives the text as its order's id or its event's id, in any letter case."""
    return _has_word(content, text, before=r'"(?:order|event)_id\\?"\s*:\s*\\?"?')
