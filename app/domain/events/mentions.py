"""Looking for a value in a record that could not be parsed."""

import re

SHORTEST_MENTION = 4
"""Anything shorter is in too many records by chance."""


def mentions(content: bytes, text: str) -> bool:
    """As a whole word, in any letter case."""
    word = re.escape(text.encode(errors="replace"))
    return len(text) >= SHORTEST_MENTION and re.search(rb"(?i)(?<![\w-])%b(?![\w-])" % word, content) is not None
