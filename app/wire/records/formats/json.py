"""Plain JSON: the topic is the type, and the value is the data."""

from app.wire.records.formats.base import Format, Found

FORMAT = Format(
    name="json",
    describe=lambda message: Found(message.topic),
    select_data=lambda message: message.content,
    type_place="its topic",
    data_place="It",
)
