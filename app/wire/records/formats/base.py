"""The interface of a format."""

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
    """The values that a format finds in a record, or None. A source's paths override them."""

    type: Any
    id: Any = None
    id_scope: Any = None
    time: Any = None
    is_id_of_content: bool = False
    hint: Phrase | None = None
    """This says why the data of such a record may lack its franchise."""


class Format(NamedTuple):
    name: str
    describe: Callable[[Message], Found | Skipped]
    """This raises Unusable for a record of another format."""
    select_data: Callable[[Message], Content]
    """This is called only for a source without a `data_path`."""
    type_place: Phrase
    """This ends the sentence "It holds no event type in"."""
    data_place: Phrase
    """This is the subject of "is JSON, but not an object"."""
    packing: Packing = Packing()
    is_event_without_value: Callable[[Message], bool] = lambda message: False
    """This tells an event that has no data from a tombstone. Both have a null value."""
    check: Callable[[Message, Event, Content, FindScope], None] | None = None
    """This is given the event and its data, and raises Unusable if they cannot be trusted."""
