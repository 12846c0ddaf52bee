"""What Debezium's outbox router sends: the row's payload as the value, and its id and type as headers."""

from app.foundation.phrases import Phrase
from app.wire.records.content import EMPTY, Content
from app.wire.records.formats.base import Format, Found
from app.wire.records.message import Message, Packing

_ENVELOPE = {"payload", "eventType"}
"""The value has these members when the router places the type in the envelope and not in a header."""


def _is_envelope(message: Message) -> bool:
    return isinstance(message.value, dict) and message.value.keys() == _ENVELOPE


def _describe(message: Message) -> Found:
    type = message.header("eventtype", "type")
    if type is None and _is_envelope(message):
        type = message.value["eventType"]
    return Found(type, message.header("id"))


def _is_row_without_payload(message: Message) -> bool:
    return bool(message.header("id") and message.header("eventtype", "type"))


def _select_data(message: Message) -> Content:
    payload = message.content.member("payload").opened() if _is_envelope(message) else message.content
    return EMPTY if payload.value is None else payload


FORMAT = Format(
    name="debezium_outbox",
    describe=_describe,
    select_data=_select_data,
    type_place=Phrase("debezium_outbox_type"),
    data_place=Phrase("debezium_outbox_payload"),
    packing=Packing(is_from_connect=True, may_be_string=True, may_be_empty=True),
    is_event_without_value=_is_row_without_payload,
)
