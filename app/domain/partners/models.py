from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.access.models import ActorName
from app.domain.grants.grant import Grant
from app.domain.grants.models import GrantColumns
from app.foundation.database import Base, Id, Now
from app.foundation.text_search import SHORT_PENDING_LIST, trigram_index

_OF_PARTNER = "webhook_partners.id"
SEARCHED_IN_PARTNERS = ("name", "external_id")
_ATTRIBUTES = {"metadata": "own_metadata"}
"""SQLAlchemy reserves the attribute `metadata`, so that field is kept under another name."""


class Partner(GrantColumns, Base):
    __tablename__ = "webhook_partners"
    __table_args__ = (
        Index("uq_webhook_partners_external", "external_id", unique=True, postgresql_where=text("deleted_at IS NULL")),
        Index("ix_webhook_partners_created", "created_at", "id"),
        trigram_index("ix_webhook_partners_search", SEARCHED_IN_PARTNERS),
    )

    id: Mapped[Id]
    name: Mapped[str]
    external_id: Mapped[str | None]
    contact_email: Mapped[str | None]
    locale: Mapped[str] = mapped_column(server_default="en")
    own_metadata: Mapped[dict[str, str]] = mapped_column("metadata", JSONB, server_default="{}")
    max_subscriptions: Mapped[int]
    endpoint_defaults: Mapped[dict[str, Any]] = mapped_column(JSONB, server_default="{}")
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
    deleted_at: Mapped[datetime | None]

    @property
    def grant(self) -> Grant:
        return Grant.of(self, self.id)

    def get_field(self, name: str) -> Any:
        return getattr(self, _ATTRIBUTES.get(name, name))

    def set_field(self, name: str, value: Any) -> None:
        setattr(self, _ATTRIBUTES.get(name, name), value)


class PartnerVersion(Base):
    """Each change of a partner adds one immutable row. The rows are its history, and give its grant at any time."""

    __tablename__ = "webhook_partner_versions"
    __table_args__ = (
        Index("ix_webhook_partner_versions_partner", "partner_id", "created_at", "id"),
        Index(
            "ix_webhook_partner_versions_franchises",
            text("(settings -> 'franchise_ids'::text)"),
            postgresql_using="gin",
            postgresql_with=SHORT_PENDING_LIST,
        ),
    )

    id: Mapped[Id]
    partner_id: Mapped[int] = mapped_column(ForeignKey(_OF_PARTNER, ondelete="CASCADE"))
    created_at: Mapped[Now]
    actor: Mapped[str]
    actor_name: Mapped[ActorName]
    action: Mapped[str]
    changed: Mapped[list[str]] = mapped_column(JSONB)
    settings: Mapped[dict[str, Any]] = mapped_column(JSONB)

    @property
    def grant(self) -> Grant:
        return Grant.of(self.settings, self.partner_id)


class GrantedFranchise(Base):
    """An index of `Partner.franchise_ids`, by which intake finds a franchise's partners without reading the others."""

    __tablename__ = "webhook_granted_franchises"

    franchise_id: Mapped[str] = mapped_column(primary_key=True)
    partner_id: Mapped[int] = mapped_column(primary_key=True)
