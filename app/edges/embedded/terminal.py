"""What the launcher tells the person who started it."""

import sys
from contextlib import suppress


def say(message: str) -> None:
    # A closed terminal or pipe must not get in the way of an orderly stop.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


def plain(text: str) -> str:
    """Escape the control characters in untrusted text, so that it cannot send commands to the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
