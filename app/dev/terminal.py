"""What the launcher tells the person who started it."""

import sys
from contextlib import suppress


def say(message: str) -> None:
    # A closed terminal or pipe must not get in the way of an orderly stop.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
