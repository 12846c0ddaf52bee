from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base, Flag, Now


class EventType(Base):
    __tablename__ = "webhook_event_types"
    __table_args__ = (Index("uq_webhook_event_types_code", text("lower(code)"), unique=True),)

    code: Mapped[str] = mapped_column(primary_key=True)
    description: Mapped[str] = mapped_column(server_default="")
    # These two hold JSON as text, so that key order and numbers stay as they were given.
    schema: Mapped[str | None]
    example: Mapped[str | None]
    max_content_length: Mapped[int | None]
    is_active: Mapped[bool] = mapped_column(server_default="true")
    is_opt_in: Mapped[Flag]
    is_deprecated: Mapped[Flag]
    replaced_by: Mapped[str | None]
    """The code of another type. It has no foreign key, because a file may register that type after this one."""
    is_system: Mapped[Flag]
    """Hooklane itself publishes the events of a system type. Nobody else may publish them, or delete the type."""
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
