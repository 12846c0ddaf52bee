"""CloudEvents. In binary mode the attributes are headers; in structured mode the value holds them and the data."""

import base64

from app.foundation.phrases import Phrase
from app.wire.records.content import EMPTY, Content
from app.wire.records.formats.base import Format, Found
from app.wire.records.message import Message, Packing
from app.wire.records.outcomes import Fault, Unusable

_STRUCTURED_TYPE = "application/cloudevents"


def _attribute(message: Message, name: str) -> object:
    # HTTP spells the name with a hyphen, and gateways pass that on.
    return message.header(f"ce_{name}", f"ce-{name}")


def _is_binary(message: Message) -> bool:
    if str(message.header("content-type")).lstrip().lower().startswith(_STRUCTURED_TYPE):
        return False
    return bool(_attribute(message, "type") or _attribute(message, "specversion"))


def _describe(message: Message) -> Found:
    if _is_binary(message):
        return Found(
            type=_attribute(message, "type"),
            id=_attribute(message, "id"),
            id_scope=_attribute(message, "source"),
            time=_attribute(message, "time"),
        )
    event = message.value
    if not isinstance(event, dict) or "specversion" not in event:
        raise Unusable(Fault.UNDECODABLE, Phrase("cloudevent_unrecognised"))
    return Found(type=event.get("type"), id=event.get("id"), id_scope=event.get("source"), time=event.get("time"))


def _decode_base64(message: Message, encoded: object) -> Content:
    try:
        data = base64.b64decode(str(encoded))
    except ValueError:
        raise Unusable(Fault.UNDECODABLE, Phrase("cloudevent_not_base64")) from None
    return message.decoder.read_value(data, message.topic, what=Phrase("cloudevent_data_base64"))


def _select_data(message: Message) -> Content:
    if _is_binary(message):
        return message.content
    event = message.value
    if event.get("data") is not None:
        return message.content.member("data").opened()
    return _decode_base64(message, event["data_base64"]) if event.get("data_base64") else EMPTY


FORMAT = Format(
    name="cloudevents",
    describe=_describe,
    select_data=_select_data,
    type_place=Phrase("cloudevent_type"),
    data_place=Phrase("cloudevent_data"),
    packing=Packing(may_be_empty=True),
    is_event_without_value=_is_binary,
)
