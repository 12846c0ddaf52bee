"""Reading and writing YAML and JSON, with no guess at what an unquoted value is.

YAML's own rules would make the id `007` a 7, `no` false, and `12:30` 750. Here each stays text, until the field that
it is given for reads it.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

import yaml

from app.errors import Invalid, TooLarge
from app.foundation.jsontext import MAX_DEPTH
from app.foundation.phrases import Phrase

MAX_FILE_BYTES = 64 * 2**20

_MAX_DEPTH = MAX_DEPTH + 3  # An example is within an entry, a list and the file.
_MAX_ALIASED_BYTES = 32 * 2**20
_BYTES_PER_VALUE = 32
_NULLS = ("", "~", "null", "Null", "NULL")
_BOOLEANS = ("true", "True", "TRUE", "false", "False", "FALSE")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?\Z")
_TEXT_TAG = "tag:yaml.org,2002:str"
_MERGE = "<<"
_QUOTING_ADVICE = 'Put a value in quotes if it starts with a sign, as "*" does, or holds a colon or braces.'
_ADVICE_BY_SIGN = {
    r"^```": "Remove the lines of ``` around it.",
    r"^ *\t+[^\s\"{}\[\]]": "Indent with spaces, not tabs.",
    r"(^ *|[:-])\xa0": "Replace its no-break spaces, which come with text from a web page, by plain ones.",
    r"^[ \t]*//": "Start a comment with #, not with //.",
}


class Unquoted(str):
    """A value that had no quotes. In a schema or an example, it may stand for a number, true or false."""


def _at(event: yaml.Event, detail: str) -> Invalid:
    line = event.start_mark.line + 1 if event.start_mark else 1
    return Invalid(Phrase("at_line", line=line, detail=detail))


class _YamlReader:
    """Builds values from the parser's events, so that a file past a limit is refused before it uses much memory."""

    def __init__(self, text: str) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, yaml.CSafeLoader)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        """For each anchor's name, this holds the value, its size and its nesting depth."""
        self._size = self._aliased_size = self._deepest = 0

    def read(self) -> Any:
        document = None
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            value = self._value(event, 0)
            if document is not None and value is not None:
                raise _at(event, "a second document starts here. Remove the --- before it, and join the lists.")
            document = document if value is None else value
        return document

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in (None, _TEXT_TAG):
            raise _at(event, f"tags are not read. {_QUOTING_ADVICE}")
        size_before, deepest_before = self._size, self._deepest
        self._size, self._deepest = self._size + _BYTES_PER_VALUE, 0
        self._reach(event, depth)
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _reach(self, event: yaml.Event, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise _at(event, f"this is nested more than {MAX_DEPTH} deep.")
        self._deepest = max(self._deepest, depth)

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: yaml.AliasEvent, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise _at(event, f"no anchor before this alias has its name. {_QUOTING_ADVICE}")
        value, size, height = self._anchors[event.anchor]
        self._size += size
        self._aliased_size += size
        if self._aliased_size > _MAX_ALIASED_BYTES:
            raise _at(event, f"the aliases stand for more than {_MAX_ALIASED_BYTES // 2**20} MiB.")
        self._reach(event, depth + height)
        return value

    def _scalar(self, event: yaml.ScalarEvent) -> Any:
        self._size += len(event.value)
        if event.style or event.tag:
            return event.value
        if event.anchor and not event.value:
            raise _at(event, f"this anchor has no value. {_QUOTING_ADVICE}")
        return None if event.value in _NULLS else Unquoted(event.value)

    def _mapping(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise _at(key, f"a key must be text. {_QUOTING_ADVICE}")
            self._size += len(key.value)
            value = self._value(next(self._events), depth)
            if key.value == _MERGE and not key.style:
                for defaults in value if isinstance(value, list) else [value]:
                    if not isinstance(defaults, dict):
                        raise _at(key, f"{_MERGE} takes the alias of a mapping, or a list of them.")
                    merged = defaults | merged
            elif key.value in members:
                raise _at(key, f"{key.value[:60]} is given twice.")
            else:
                members[key.value] = value
        return merged | members


def _refuse_constant(name: str) -> NoReturn:
    """Python writes NaN and Infinity into JSON. Read as text, they would silently change a number into a string."""
    raise Invalid(Phrase("file_has_constant", name=name))


def _load_json(text: str | bytes, **options: Any) -> Any:
    return json.loads(text, parse_int=Unquoted, parse_float=Unquoted, parse_constant=_refuse_constant, **options)


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is given twice")
    return members


def _height(value: Any) -> int:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return max((_height(child) + 1 for child in children), default=0)


def read_document(content: bytes) -> Any:
    if len(content) > MAX_FILE_BYTES:
        raise TooLarge(Phrase("file_too_large", limit=MAX_FILE_BYTES // 2**20))
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Invalid(Phrase("file_not_utf8", line=line)) from None
    # YAML cannot read every escape of JSON's, but it can tell the line of whatever is wrong with either.
    try:
        document = _load_json(text, object_pairs_hook=_refuse_repeats)
        if _height(document) <= _MAX_DEPTH:
            return document
    except Invalid:
        raise
    except (ValueError, RecursionError):
        pass
    try:
        return _YamlReader(text).read()
    except yaml.MarkedYAMLError as error:  # The error's own text may quote the line, which may hold a secret.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        causes = (advice for sign, advice in _ADVICE_BY_SIGN.items() if re.search(sign, text, re.MULTILINE))
        advice = next(causes, f"Check the indentation. {_QUOTING_ADVICE}")
        raise Invalid(Phrase("file_not_yaml", line=line, problem=error.problem, advice=advice)) from None
    except yaml.YAMLError:
        raise Invalid(Phrase("file_has_control_characters")) from None


def as_text(value: Any) -> Any:
    """Turn unquoted values into plain text, from which an input model reads numbers, times and booleans."""
    if isinstance(value, dict):
        return {name: as_text(member) for name, member in value.items()}
    if isinstance(value, list):
        return [as_text(item) for item in value]
    return str(value) if isinstance(value, Unquoted) else value


def from_json(text: str | None) -> Any:
    """Parse a stored schema or example into the form that `read_document` returns."""
    return None if text is None else _load_json(text)


def to_json(value: Any) -> str:
    """Write compact JSON, keeping each number's digits as they were written."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(name)}:{to_json(member)}" for name, member in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(to_json, value)) + "]"
    if isinstance(value, Unquoted) and value in _BOOLEANS:
        return value.lower()
    if isinstance(value, Unquoted) and _NUMBER.match(value):
        return str(value)
    # Half of a surrogate pair stays an escape.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


class _Writer(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_number(self, digits: Unquoted) -> yaml.ScalarNode:
        is_whole = digits.lstrip("-").isdigit()
        return self.represent_scalar(f"tag:yaml.org,2002:{'int' if is_whole else 'float'}", str(digits))


_Writer.add_representer(Unquoted, _Writer.represent_number)
# This resolver writes the number 1e3 bare and the text "1e3" in quotes. By default PyYAML takes both for text.
_Writer.add_implicit_resolver("tag:yaml.org,2002:float", _NUMBER, list("-0123456789"))


def write_document(document: dict[str, Any]) -> bytes:
    return yaml.dump(document, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=120, encoding="utf-8")
