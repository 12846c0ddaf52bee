"""Debezium's change events: one for each row that was created, updated, deleted, or read by a snapshot."""

import hashlib
from typing import Any

from app.foundation.phrases import Phrase
from app.wire.records.content import Content
from app.wire.records.formats.base import Format, Found
from app.wire.records.formats.debezium_gaps import check_row
from app.wire.records.message import Message, Packing
from app.wire.records.outcomes import Fault, Skipped, Unusable
from app.wire.records.record import position_of

_TYPES = {"c": "created", "u": "updated", "d": "deleted", "r": "read"}
_WITHOUT_A_ROW = {"t": Phrase("debezium_truncation"), "m": Phrase("debezium_log_message")}
_OPERATIONS = {*_TYPES, *_WITHOUT_A_ROW}
_TABLE = ("name", "db", "schema", "table", "collection")
_LOG_POSITIONS = (
    ("lsn",),  # PostgreSQL
    ("file", "pos", "row"),  # MySQL and MariaDB
    ("commit_lsn", "change_lsn", "event_serial_no"),  # SQL Server and Db2
    ("scn", "rs_id", "ssn"),  # Oracle
)
_CLOCK_POSITION = ("ts_ms", "ts_us", "ord")
_DELETE_HINT = Phrase("debezium_delete_hint")


def _row_name(change: dict[str, Any]) -> str:
    return "before" if change["op"] == "d" else "after"


def _position_names(source: dict[str, Any]) -> tuple[str, ...]:
    for names in _LOG_POSITIONS:
        if source.get(names[0]) is not None:
            return names
    return _CLOCK_POSITION


def _change_id(message: Message, source: dict[str, Any]) -> str:
    """Hash only what the database logged, since other members differ when the connector sends a change again."""
    change = message.content.identity()
    # Rows that were loaded together share a position, and a table may have no key.
    identity = list(map(source.get, _TABLE + _position_names(source))), change["op"], message.key_content.identity()
    return hashlib.blake2b(ascii((identity, change.get(_row_name(change)))).encode(), digest_size=16).hexdigest()


def _describe(message: Message) -> Found | Skipped:
    change = message.value
    if change is None:
        return Skipped(Phrase("record_tombstone"))  # Older converters wrap a tombstone.
    op = change.get("op") if isinstance(change, dict) else None
    if not isinstance(op, str) or op not in _OPERATIONS:
        raise Unusable(Fault.UNDECODABLE, Phrase("debezium_unrecognised"))
    if op in _WITHOUT_A_ROW:
        return Skipped(_WITHOUT_A_ROW[op])
    source, hint = change.get("source"), _DELETE_HINT if op == "d" else None
    if not isinstance(source, dict):
        # An id in the row would not do, because every change to that row has it.
        return Found(_TYPES[op], position_of(message.record), hint=hint)
    return Found(_TYPES[op], _change_id(message, source), time=source.get("ts_ms"), is_id_of_content=True, hint=hint)


def _select_data(message: Message) -> Content:
    # MongoDB's connector writes a document as a string.
    return message.content.member(_row_name(message.value)).opened()


FORMAT = Format(
    name="debezium",
    describe=_describe,
    select_data=_select_data,
    type_place=Phrase("debezium_op"),
    data_place=Phrase("debezium_row"),
    packing=Packing(is_from_connect=True),
    check=check_row,
)
