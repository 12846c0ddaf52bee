from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base


class UnannouncedChange(Base):
    """A trigger adds a row for each version that creates, changes or deletes a subscription. The sweep removes it."""

    __tablename__ = "webhook_unannounced_changes"

    version_id: Mapped[int] = mapped_column(
        ForeignKey("webhook_subscription_versions.id", ondelete="CASCADE", name="fk_webhook_unannounced_version"),
        primary_key=True,
    )


class Outage(Base):
    """A subscription that has been in trouble, and has had no delivery succeed since."""

    __tablename__ = "webhook_outages"

    subscription_id: Mapped[int] = mapped_column(
        ForeignKey("webhook_subscriptions.id", ondelete="CASCADE", name="fk_webhook_outages_subscription"),
        primary_key=True,
    )
    since: Mapped[datetime]
