"""What Debezium's outbox router sends: the row's payload as the value, and its id and type as headers."""

from app.wire.records.content import Content
from app.wire.records.formats.base import Format, Found
from app.wire.records.message import Message, Packing

_ENVELOPE = {"payload", "eventType"}
"""The value, when the router is told to place the type in the envelope and not in a header."""


def _is_envelope(message: Message) -> bool:
    return isinstance(message.value, dict) and message.value.keys() == _ENVELOPE


def _describe(message: Message) -> Found:
    type = message.header("eventtype", "type")
    if type is None and _is_envelope(message):
        type = message.value["eventType"]
    return Found(type, message.header("id"))


def _select_data(message: Message) -> Content:
    return message.content.member("payload").opened() if _is_envelope(message) else message.content


FORMAT = Format(
    name="debezium_outbox",
    describe=_describe,
    select_data=_select_data,
    type_place="the header eventType or type, where the format debezium_outbox looks",
    data_place="The outbox row's payload",
    packing=Packing(is_from_connect=True, may_be_string=True),
)
