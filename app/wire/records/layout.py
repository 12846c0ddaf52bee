"""The settings of a source that say how its records are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Self

from app.foundation.settings import get_settings


@dataclass(frozen=True, slots=True)
class Layout:
    """The fields of a Kafka source that decide how a record is read, under the API's names."""

    topic_pattern: str
    format: str = "json"
    type_path: str | None = None
    data_path: str | None = None
    id_path: str | None = None
    franchise_path: str | None = None
    store_path: str | None = None
    ordering_key_path: str | None = None
    time_path: str | None = None
    type_map: Mapping[str, str] = field(default_factory=dict)
    filter: str | None = None
    require_franchise: bool = True
    is_built_in: bool = False
    """The built-in source's paths start inside the value, and its event type is the topic's whole name."""

    @classmethod
    def of(cls, source: object) -> Self:
        """Copy the fields from a row or an input model."""
        return cls(**{each.name: getattr(source, each.name) for each in fields(cls) if hasattr(source, each.name)})


def built_in_layout() -> Layout:
    settings = get_settings()
    return Layout(
        topic_pattern=settings.kafka_topic_pattern.pattern,
        id_path=settings.event_id_path,
        franchise_path=settings.event_franchise_path,
        store_path=settings.event_store_path,
        ordering_key_path=settings.event_ordering_key_path,
        time_path=settings.event_time_path,
        is_built_in=True,
    )
