from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.grants.grant import Grant
from app.foundation.database import View


class GrantColumns:
    """The columns of a partner's row that hold its grant."""

    franchise_ids: Mapped[list[str]] = mapped_column(JSONB)
    stores: Mapped[dict[str, list[str]]] = mapped_column(JSONB, server_default="{}")
    allowed_events: Mapped[list[str]] = mapped_column(JSONB)
    filter: Mapped[str | None]
    hidden_fields: Mapped[list[str]] = mapped_column(JSONB, server_default="[]")
    is_suspended: Mapped[bool]


class StoredGrant(GrantColumns, View):
    """A partner's row with only its grant. Subscriptions read it, since they cannot import partners."""

    __tablename__ = "webhook_partners"

    id: Mapped[int] = mapped_column(primary_key=True)

    @property
    def grant(self) -> Grant:
        return Grant.of(self, self.id)
