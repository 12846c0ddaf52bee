from datetime import datetime

from sqlalchemy import BigInteger
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.access.models import ActorName
from app.foundation.database import Base, Count, Flag, Id, Now


class Erasure(Base):
    """It covers what was published before it, which is what has a lower id."""

    __tablename__ = "webhook_erasures"

    id: Mapped[Id]
    actor: Mapped[str]
    actor_name: Mapped[ActorName]
    dry_run: Mapped[bool]
    event_ids: Mapped[list[int] | None] = mapped_column(ARRAY(BigInteger))
    ordering_key: Mapped[str | None]
    filter: Mapped[str | None]
    """It may name a person, so it is removed at the end, as the two above are."""
    franchise_id: Mapped[str | None]
    since: Mapped[datetime | None]
    until: Mapped[datetime | None]
    # Where it has got to. These move in the same transaction as each batch.
    rejected_cursor: Mapped[Count]
    has_passed_rejected: Mapped[Flag]
    cursor_at: Mapped[datetime | None]
    cursor_id: Mapped[Count]
    batches: Mapped[Count]
    events_scanned: Mapped[Count]
    events_erased: Mapped[Count]
    rejected_erased: Mapped[Count]
    quoting_subjects: Mapped[list[str]] = mapped_column(JSONB, server_default="[]")
    """Those of the alerts that may quote what has been erased so far."""
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
    finished_at: Mapped[datetime | None]
