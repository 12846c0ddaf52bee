"""Plain JSON: the topic is the type, and the value is the data."""

from app.foundation.phrases import Phrase
from app.wire.records.content import THE_RECORD
from app.wire.records.formats.base import Format, Found

FORMAT = Format(
    name="json",
    describe=lambda message: Found(message.topic),
    select_data=lambda message: message.content,
    type_place=Phrase("record_topic"),
    data_place=THE_RECORD,
)
