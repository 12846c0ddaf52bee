"""How a Kafka record becomes an event, for every source and the built-in one alike.

    reader = reader_for(Layout.of(source))  # Or `built_in_layout()`. Once for each source, not for each record.
    if reader.matches(record.topic):
        outcome = reader.read(record)  # An Event, Skipped or Rejected.

`read` raises only RegistryUnavailable, and the same record is then to be read again later. Whether the event's type
is registered, and whether its data fits that type, is for intake to say.
"""

from app.foundation.settings import get_settings
from app.wire.records.formats import FORMATS
from app.wire.records.layout import Layout, built_in_layout
from app.wire.records.outcomes import Event, Fault, Outcome, Rejected, Skipped
from app.wire.records.reader import Reader
from app.wire.records.record import Record, position_of
from app.wire.records.schemas.registry import RegistryUnavailable, get_registry

__all__ = [
    "FORMATS",
    "Event",
    "Fault",
    "Layout",
    "Outcome",
    "Reader",
    "Record",
    "RegistryUnavailable",
    "Rejected",
    "Skipped",
    "built_in_layout",
    "position_of",
    "reader_for",
]


def reader_for(layout: Layout) -> Reader:
    """With this process's settings and registry. Raises ValueError, which names the field, for a bad layout."""
    settings = get_settings()
    return Reader(layout, settings.webhook_max_event_bytes, settings.webhook_timezone, get_registry())
