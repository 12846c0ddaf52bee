"""Ids as users see them. Every table draws its numbers from one sequence; the prefix names the kind."""

import re
import unicodedata
from enum import StrEnum

from app.errors import NotFound
from app.foundation.phrases import Phrase

_ID = re.compile(r"([a-z]{3})_([0-9a-f]{1,15})")


def without_invisibles(text: str) -> str:
    """Remove what comes along unseen when an id is copied from a chat or a document, such as a zero-width space."""
    if not text.isascii():
        text = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return text.strip()


class Kind(StrEnum):
    SUBSCRIPTION = "sub"
    EVENT = "evt"
    REJECTED_EVENT = "rej"
    DELIVERY = "dlv"
    REPLAY = "rpl"
    ALERT = "alr"
    PORTAL_LINK = "lnk"
    KAFKA_SOURCE = "src"
    PARTNER = "ptn"
    USER = "usr"
    API_KEY = "key"
    PARTNER_KEY = "pky"
    ERASURE = "era"

    def show(self, number: int) -> str:
        return f"{self}_{number:x}"

    def read(self, text: str) -> int | None:
        """Return the number in `text`, or None if `text` is not an id of this kind."""
        found = _ID.fullmatch(without_invisibles(text).lower())
        return int(found[2], 16) if found and found[1] == self.value else None

    def require(self, text: str) -> int:
        number = self.read(text)
        if number is None:
            raise self.missing()
        return number

    def missing(self) -> NotFound:
        return NotFound(Phrase("not_found", name=self.name.lower().replace("_", " ")))


def read_any_id(text: str) -> int | None:
    text = without_invisibles(text)
    if text.isascii() and text.isdecimal() and len(text) <= 18:
        return int(text)  # An MDP receiver knows an event by its decimal number.
    return next((number for kind in Kind if (number := kind.read(text)) is not None), None)
