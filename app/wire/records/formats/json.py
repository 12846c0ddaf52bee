"""Plain JSON: the topic is the type, and the value is the data."""

from app.foundation.phrases import Phrase
from app.wire.records.content import THE_RECORD, Content
from app.wire.records.formats.base import FindScope, Format, Found
from app.wire.records.formats.debezium_gaps import check_large_values
from app.wire.records.message import Message
from app.wire.records.outcomes import Event


def _check(message: Message, event: Event, data: Content, find_scope: FindScope) -> None:
    if message.header("__debezium.context.connectorname"):  # The record is a change that a transform has flattened.
        check_large_values(data)


FORMAT = Format(
    name="json",
    describe=lambda message: Found(message.topic),
    select_data=lambda message: message.content,
    type_place=Phrase("record_topic"),
    data_place=THE_RECORD,
    check=_check,
)
