"""What a format must say."""

from collections.abc import Callable
from typing import Any, NamedTuple

from app.foundation.phrases import Phrase
from app.wire.records.content import Content
from app.wire.records.message import Message, Packing
from app.wire.records.outcomes import Event, Skipped

Scope = tuple[str | None, str | None]
"""A franchise and a store."""
FindScope = Callable[[Message], Scope]


class Found(NamedTuple):
    """As the record has them, or null. A source's paths go before these."""

    type: Any
    id: Any = None
    id_scope: Any = None
    time: Any = None
    is_id_of_content: bool = False
    hint: Phrase | None = None
    """Why the data of such a record may lack its franchise."""


class Format(NamedTuple):
    name: str
    describe: Callable[[Message], Found | Skipped]
    """Raises Unusable for a record of another format."""
    select_data: Callable[[Message], Content]
    """Asked only of a source without a `data_path`."""
    type_place: Phrase
    """Ends "It holds no event type in"."""
    data_place: Phrase
    """Begins "is JSON, but not an object"."""
    packing: Packing = Packing()
    is_event_without_value: Callable[[Message], bool] = lambda message: False
    """Tells an event that has no data from a tombstone. Both have a null value."""
    check: Callable[[Message, Event, Content, FindScope], None] | None = None
    """Is given the event and its data once they are found, and raises Unusable if they cannot be trusted."""
