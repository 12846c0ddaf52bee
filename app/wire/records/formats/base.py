"""What a format must say."""

from collections.abc import Callable
from typing import Any, NamedTuple

from app.wire.records.content import Content
from app.wire.records.message import Message, Packing
from app.wire.records.outcomes import Skipped


class Found(NamedTuple):
    """As the record has them, or null. A source's paths go before these."""

    type: Any
    id: Any = None
    id_scope: Any = None
    time: Any = None
    hint: str = ""
    """Why the data of such a record may lack its franchise."""


class Format(NamedTuple):
    name: str
    describe: Callable[[Message], Found | Skipped]
    """Raises Unusable for a record of another format."""
    select_data: Callable[[Message], Content]
    """Asked only of a source without a `data_path`."""
    type_place: str
    """Ends "It holds no event type in"."""
    data_place: str
    """Begins "is JSON, but not an object"."""
    packing: Packing = Packing()
