from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.access.authors import current_author
from app.foundation.database import Base, Flag, Id, Now

ActorName = Annotated[str | None, mapped_column(default=lambda: current_author().name)]
"""The name of the user, key, link or command that created the row."""


class User(Base):
    __tablename__ = "webhook_users"
    __table_args__ = (
        Index("uq_webhook_users_email", text("lower(email)"), unique=True),
        Index("uq_webhook_users_subject", "oidc_subject", unique=True),
    )

    id: Mapped[Id]
    email: Mapped[str]
    name: Mapped[str | None]
    role: Mapped[str]
    is_active: Mapped[bool] = mapped_column(server_default="true")
    password_hash: Mapped[str | None]
    oidc_subject: Mapped[str | None]
    """The issuer's URL, a space, and the user's id at that issuer."""
    is_admitted_by_group: Mapped[Flag]
    """Whether the provider's groups last decided on this user, rather than an admin. The role then needs a group."""
    invite_hash: Mapped[bytes | None]
    invite_expires_at: Mapped[datetime | None]
    last_sign_in_at: Mapped[datetime | None]
    created_at: Mapped[Now]


class Session(Base):
    """One sign-in to the console."""

    __tablename__ = "webhook_sessions"
    __table_args__ = (Index("uq_webhook_sessions_token", "token_hash", unique=True),)

    id: Mapped[Id]
    token_hash: Mapped[bytes]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("webhook_users.id", ondelete="CASCADE"))
    """The user is null for a sign-in with CONSOLE_PASSWORD."""
    created_at: Mapped[Now]
    expires_at: Mapped[datetime]


class ApiKey(Base):
    __tablename__ = "webhook_api_keys"
    __table_args__ = (Index("uq_webhook_api_keys_hash", "key_hash", unique=True),)

    id: Mapped[Id]
    name: Mapped[str]
    role: Mapped[str]
    key_hash: Mapped[bytes]
    created_at: Mapped[Now]
    expires_at: Mapped[datetime | None]
    last_used_at: Mapped[datetime | None]


class PartnerKey(Base):
    """A key opens the partner's API for one subscription or for one partner."""

    __tablename__ = "webhook_partner_keys"
    __table_args__ = (
        Index("uq_webhook_partner_keys_hash", "key_hash", unique=True),
        Index("ix_webhook_partner_keys_subscription", "subscription_id"),
        Index("ix_webhook_partner_keys_partner", "partner_id"),
    )

    id: Mapped[Id]
    subscription_id: Mapped[int | None] = mapped_column(ForeignKey("webhook_subscriptions.id", ondelete="CASCADE"))
    partner_id: Mapped[int | None] = mapped_column(ForeignKey("webhook_partners.id", ondelete="CASCADE"))
    name: Mapped[str]
    key_hash: Mapped[bytes]
    read_only: Mapped[Flag]
    created_at: Mapped[Now]
    expires_at: Mapped[datetime | None]
    last_used_at: Mapped[datetime | None]


class AuditEntry(Base):
    __tablename__ = "webhook_audit"
    __table_args__ = (
        Index("ix_webhook_audit_created", "created_at", "id"),
        Index("ix_webhook_audit_actor", text("lower(actor_name)"), "created_at"),
        Index("ix_webhook_audit_target", text("lower(target_id)"), "created_at"),
        Index("ix_webhook_audit_target_name", text("lower(target_name)"), "created_at"),
    )

    id: Mapped[Id]
    created_at: Mapped[Now]
    actor: Mapped[str]
    actor_name: Mapped[str | None]
    action: Mapped[str]
    target_id: Mapped[str | None]
    target_name: Mapped[str | None]
    changes: Mapped[dict[str, Any]] = mapped_column(JSONB, server_default="{}")


class Submission(Base):
    """A short-lived copy of a form's response, for a repeated submission, or of a form whose session had expired."""

    __tablename__ = "webhook_submissions"

    key: Mapped[bytes] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]
    sealed: Mapped[str | None]
    """This is null until the response is stored."""
