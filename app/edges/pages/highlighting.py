"""JSON as people read it: indented and coloured, with its numbers and the order of its keys unchanged."""

import json
import re

import msgspec
from flask import g
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.data import JsonLexer

from app.foundation import jsontext

_MAX_INDENTED_CHARACTERS = 200_000
_MAX_COLOURED_CHARACTERS_A_PAGE = 100_000
"""Colouring is slow, and a delivery's page repeats the body for each attempt."""

_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")


def _unescape(found: re.Match[str]) -> str:
    """An escape stays if its character is invisible, or is ASCII, which includes the quote and the backslash."""
    character: str = json.loads(f'"{found[0]}"')
    return character if character.isprintable() and not character.isascii() else found[0]


def _indent(text: str) -> str | None:
    """Return None for any text but a JSON object or array of a moderate size."""
    if len(text) > _MAX_INDENTED_CHARACTERS or not text.lstrip().startswith(("{", "[")):
        return None
    try:
        jsontext.loads(text.encode(), exact=False)
        return _ESCAPE.sub(_unescape, msgspec.json.format(text, indent=2))
    except ValueError:
        return None


def _as_text(content: str | msgspec.Raw) -> str:
    return bytes(content).decode() if isinstance(content, msgspec.Raw) else content


def indented(content: str | msgspec.Raw) -> str:
    """Indent JSON. Any other text is returned unchanged."""
    return _indent(_as_text(content)) or _as_text(content)


def highlighted(content: str | msgspec.Raw) -> Markup:
    """Indent and colour JSON. Any other text is only escaped."""
    text = _as_text(content)
    if (readable := _indent(text)) is None:
        return escape(text)
    g.coloured_characters = g.get("coloured_characters", 0) + len(readable)
    if g.coloured_characters > _MAX_COLOURED_CHARACTERS_A_PAGE:
        return escape(readable)
    return Markup(highlight(readable, JsonLexer(), HtmlFormatter(nowrap=True)).rstrip("\n"))
