"""Finding the values that Debezium makes up for columns which the database's log does not have.

Without REPLICA IDENTITY FULL, PostgreSQL logs only the key of a deleted row, and leaves out of an update each large
value that did not change.
"""

import base64
import hashlib
import re
from collections.abc import Collection
from decimal import Decimal
from itertools import islice
from typing import Any
from uuid import UUID

from app.foundation.phrases import Phrase
from app.wire.records.content import Content
from app.wire.records.formats.base import FindScope, Scope
from app.wire.records.message import Message
from app.wire.records.outcomes import Event, Fault, Unusable

_PLACEHOLDER = "__debezium_unavailable_value"
_AS_BASE64 = base64.b64encode(_PLACEHOLDER.encode()).decode()
_AS_UUID = str(UUID(bytes=hashlib.md5(_PLACEHOLDER.encode(), usedforsecurity=False).digest(), version=3))
_AS_NUMBERS = list(_PLACEHOLDER.encode())
_AS_HSTORE = f'{{"{_PLACEHOLDER}":"{_PLACEHOLDER}"}}'
_PLACEHOLDERS = (_PLACEHOLDER, _AS_BASE64, _AS_UUID, _AS_NUMBERS, _AS_HSTORE)
_SIGN_OF_A_PLACEHOLDER = re.compile(f"{_PLACEHOLDER}|{_AS_BASE64}|{_AS_UUID}|95,95,100,101,98,101,122".encode())

_EMPTY_TEXT = re.compile(
    r"""
    | \{} | AA==                   # No text, no JSON, or a decimal's zero in base64
    | [-0:.]+Z? | P[0YMDTHS.]+     # The zero of a decimal, a UUID, a time or an interval
    | 1970-01-01 (T[0:.]+)? Z?     # The epoch
    """,
    re.VERBOSE,
)
_IMPROBABLE_VALUES = (*(f"1970-01-01T00:00:00{digits}Z" for digits in ("", ".000", ".000000")), str(UUID(int=0)))
"""Debezium puts these in columns whose default is `now()` or a random UUID. Real rows seldom have them."""
_CONNECTORS_WITH_WHOLE_ROWS = ("mysql", "mariadb", "sqlserver", "db2")
_SCOPE_COLUMNS = 2
"""One column holds the franchise, and one the store."""
_UNKNOWN = "a value that the log does not have"
_DOUBT = Phrase("debezium_delete_has_only_key")
_DOUBT_WITHOUT_SCHEMA = Phrase("sentences", parts=[_DOUBT, Phrase("debezium_schema_hint")])


def _holds_placeholder(value: Any) -> bool:
    if value in _PLACEHOLDERS:
        return True
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(map(_holds_placeholder, items))


def check_large_values(data: Content) -> None:
    """Raises Unusable if the data has Debezium's placeholder in it."""
    if not _SIGN_OF_A_PLACEHOLDER.search(data.text):
        return
    if columns := [name for name, value in data.value.items() if _holds_placeholder(value)]:
        raise Unusable(Fault.INCOMPLETE_ROW, Phrase("debezium_value_unavailable", quote=", ".join(columns)[:200]))


def _is_empty(value: Any) -> bool:
    """Whether this is what Debezium gives a column that has no value in the log, and no default."""
    if isinstance(value, str):
        return _EMPTY_TEXT.fullmatch(value) is not None
    if isinstance(value, dict):
        return all(map(_is_empty, value.values()))
    return value is None or (isinstance(value, int | Decimal | list) and not value)


def _columns_outside_key(row: dict[str, Any], key: Any) -> list[str]:
    if isinstance(key, dict):
        return [name for name in row if name not in key]
    # A transform has made the key a single value.
    key_column = next((name for name in row if key is not None and str(row[name]) == str(key)), None)
    return [name for name in row if name != key_column]


class _DeletedRow:
    def __init__(self, message: Message, find_scope: FindScope) -> None:
        self._message, self._find_scope = message, find_scope
        self._row: dict[str, Any] = message.value["before"]
        self.other_columns = _columns_outside_key(self._row, message.key)

    def scope_without(self, columns: Collection[str]) -> Scope:
        change = self._message.value | {"before": self._row | dict.fromkeys(columns, _UNKNOWN)}
        try:
            return self._find_scope(self._message.with_value(change))
        except Unusable:
            return _UNKNOWN, _UNKNOWN

    def find_doubt(self, scope: Scope) -> Phrase | None:
        """Say why the row seems to have only its key. Nothing in a record states the table's replica identity."""
        filled_columns = (name for name in self.other_columns if not _is_empty(self._row[name]))
        origin = self._message.content.origin
        at_default = origin.fields_at_default("before") if origin else None
        if at_default is not None:
            return _DOUBT if all(name in at_default for name in filled_columns) else None
        if any(self._row[name] in _IMPROBABLE_VALUES for name in self.other_columns):
            return _DOUBT_WITHOUT_SCHEMA
        # Without a schema any franchise may be its column's default, so only the other columns can tell.
        filled = list(islice(filled_columns, _SCOPE_COLUMNS + 1))
        if len(filled) > _SCOPE_COLUMNS or len(filled) == len(self.other_columns):
            return None
        return _DOUBT_WITHOUT_SCHEMA if all(self.scope_without([name]) != scope for name in filled) else None


def _check_deleted_row(message: Message, event: Event, find_scope: FindScope) -> None:
    row, scope = _DeletedRow(message, find_scope), (event.franchise_id, event.store_id)
    doubt = row.find_doubt(scope)
    if doubt is None or (by_key := row.scope_without(row.other_columns)) == scope:
        return
    # The rejected record must not be listed under a franchise or a store that it may not belong to.
    event.franchise_id, event.store_id = (own if own == sure else None for own, sure in zip(scope, by_key, strict=True))
    raise Unusable(Fault.INCOMPLETE_ROW, doubt)


def _may_log_only_keys(source: Any) -> bool:
    connector = source.get("connector") if isinstance(source, dict) else None
    return connector not in _CONNECTORS_WITH_WHOLE_ROWS


def check_row(message: Message, event: Event, data: Content, find_scope: FindScope) -> None:
    """Raises Unusable if a made-up value would be delivered as a large column's, or would choose the subscribers."""
    change = message.value
    if change["op"] != "r":  # A snapshot reads the table itself.
        check_large_values(data)
    if change["op"] == "d" and isinstance(change.get("before"), dict) and _may_log_only_keys(change.get("source")):
        _check_deleted_row(message, event, find_scope)
