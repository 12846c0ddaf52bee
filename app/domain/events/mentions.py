"""Looking for a value in a record that could not be parsed."""

import re

MIN_MENTION_LENGTH = 4
"""A shorter text occurs in too many records by chance."""


def mentions(content: bytes, text: str) -> bool:
    """Return whether the content has the text as a whole word, in any letter case."""
    word = re.escape(text.encode(errors="replace"))
    return len(text) >= MIN_MENTION_LENGTH and re.search(rb"(?i)(?<![\w-])%b(?![\w-])" % word, content) is not None
