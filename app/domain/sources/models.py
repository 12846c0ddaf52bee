"""The tables of Kafka sources and their counts."""

from datetime import datetime

from sqlalchemy import JSON, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base, Id, Now

BUILT_IN_ID = 0
"""This id stands for the source of KAFKA_TOPIC_PATTERN, which has no row."""


class KafkaSource(Base):
    __tablename__ = "webhook_kafka_sources"
    __table_args__ = (Index("uq_webhook_kafka_sources_name", text("lower(name)"), unique=True),)

    id: Mapped[Id]
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
    name: Mapped[str]
    topic_pattern: Mapped[str]
    format: Mapped[str]
    type_path: Mapped[str | None]
    data_path: Mapped[str | None]
    id_path: Mapped[str | None]
    franchise_path: Mapped[str | None]
    store_path: Mapped[str | None]
    ordering_key_path: Mapped[str | None]
    time_path: Mapped[str | None]
    type_map: Mapped[dict[str, str]] = mapped_column(JSON)
    filter: Mapped[str | None]
    require_franchise: Mapped[bool]
    start_at: Mapped[datetime | None]
    """Null means the earliest record."""
    is_active: Mapped[bool]


class TopicCount(Base):
    """These are not running sums, which would keep a row for each topic and minute that every chart must read."""

    __tablename__ = "webhook_topic_counts"

    source_id: Mapped[int] = mapped_column(primary_key=True)
    topic: Mapped[str] = mapped_column(primary_key=True)
    accepted: Mapped[int]
    skipped: Mapped[int]
    rejected: Mapped[int]
    last_read_at: Mapped[datetime]
