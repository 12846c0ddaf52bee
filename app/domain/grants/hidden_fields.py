"""Paths into an event's data, and removing the members that they name.

The data is cut as text and never encoded again, so every other value keeps its order, digits and escapes.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from app.errors import BadValue
from app.foundation.phrases import Phrase
from app.wire.protocols.envelope import Envelope, Format

ORDERING_KEY = "$ordering_key"
"""The path that hides the event's ordering key."""

_NAME = r'"(?:[^"\\]|\\.)*"|[^\s."\[\]*,;\'`$][^\s."\[\]*,;\'`]*'
_STEP = rf"(?:{_NAME})(?:\[\])*"
_PATH = re.compile(rf"{_STEP}(?:\.{_STEP})*")
_PLAIN_NAME = re.compile(r"(?!\d+$)[\w@#][\w@#$-]*")
"""Any other name needs quotes. Without them it is more likely another notation, as in `/a/b` or `items.0.cost`."""
_SEPARATORS = re.compile(r"[ \t\r\n,:]*")
_read_value = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode

Tree = dict[str, "Tree | None"]
"""Maps a member's name to None if the whole member is hidden, or else to what is hidden inside the member."""


def read_path(typed: str) -> str:
    """Return the usual spelling of a path that a user typed. Raises ValueError if the text is not a path."""
    path = typed.strip()
    if path.strip('"').lower() == ORDERING_KEY:
        return ORDERING_KEY
    path = path.removeprefix("$.").replace("[*]", "[]")
    if not _is_path(path):
        raise BadValue(Phrase("bad_hidden_path", typed=typed[:60], ordering_key=ORDERING_KEY))
    return path


def _is_path(text: str) -> bool:
    has_clear_names = all(name.startswith('"') or _PLAIN_NAME.fullmatch(name) for name in re.findall(_NAME, text))
    try:
        return bool(has_clear_names and _PATH.fullmatch(text) and _names_in(text))
    except ValueError:
        return False


def _names_in(path: str) -> list[str]:
    return [json.loads(name) if name.startswith('"') else name for name in re.findall(_NAME, path)]


def _readings_of(path: str) -> Iterator[list[str]]:
    """Yield each list of names that the path may mean. Hiding one member too many is the safer mistake.

    Filters write `data.phone` for the path `phone`, and a path that was copied from JSON is in quotes as a whole.
    """
    names = _names_in(path)
    yield names
    if path.startswith("data."):
        yield names[1:]
    if path.startswith('"') and len(names) == 1 and _is_path(names[0]):
        yield from _readings_of(names[0])


def _add_to(tree: Tree, names: list[str]) -> None:
    first, *rest = names
    if not rest:
        tree[first] = None
    elif (inside := tree.setdefault(first, {})) is not None:
        _add_to(inside, rest)


def _skip_separators(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position


def _cut(text: str, start: int, tree: Tree) -> tuple[str, int]:
    """Return the JSON value at `start` without its hidden members, and the position where the value ends.

    A path passes through every array that it meets, whether or not it was written with `[]`.
    """
    opening = text[start]
    if opening not in "{[":
        end = _read_value(text, start)[1]
        return text[start:end], end
    cut_child = _cut_member if opening == "{" else _cut
    children, position = [], _skip_separators(text, start + 1)
    while text[position] not in "}]":
        child, end = cut_child(text, position, tree)
        if child:
            children.append(child)
        position = _skip_separators(text, end)
    return opening + ",".join(children) + text[position], position + 1


def _cut_member(text: str, start: int, tree: Tree) -> tuple[str, int]:
    """Like `_cut`, for a member's name and value. The result is empty if the whole member is hidden."""
    name, name_end = _read_value(text, start)
    value_start = _skip_separators(text, name_end)
    if inside := tree.get(name):
        value, end = _cut(text, value_start, inside)
        return text[start:value_start] + value, end
    end = _read_value(text, value_start)[1]
    return "" if name in tree else text[start:end], end


def is_json_object(envelope: Envelope) -> bool:
    return envelope.format == Format.JSON and envelope.data.lstrip().startswith(b"{")


class HiddenFields:
    """A list of paths, ready to be removed from events. Get one from `hidden_fields`."""

    def __init__(self, paths: frozenset[str]) -> None:
        self.paths = sorted(paths)
        self.hides_ordering_key = not paths.isdisjoint((ORDERING_KEY, "ordering_key"))  # Filters write the latter.
        self.tree: Tree = {}
        for path in paths - {ORDERING_KEY}:
            for names in _readings_of(path):
                _add_to(self.tree, names)

    def __bool__(self) -> bool:
        return bool(self.paths)

    @property
    def hides_data(self) -> bool:
        return bool(self.tree)

    def remove_from(self, envelope: Envelope) -> Envelope:
        """Return the event without its hidden fields.

        No path can be followed into content that is not a JSON object, so such content is replaced by null.
        """
        if self.hides_ordering_key:
            envelope = replace(envelope, ordering_key=None)
        if not self.hides_data:
            return envelope
        if not is_json_object(envelope):
            return replace(envelope, data=b"null", format=Format.JSON)
        return replace(envelope, data=self.remove_from_json(envelope.data.decode()).encode())

    def remove_from_json(self, text: str) -> str:
        """`text` must be valid JSON."""
        return _cut(text, _skip_separators(text, 0), self.tree)[0]


_compile = lru_cache(maxsize=1024)(HiddenFields)


def hidden_fields(paths: Iterable[str]) -> HiddenFields:
    return _compile(frozenset(paths))


NOTHING_HIDDEN = hidden_fields(())
