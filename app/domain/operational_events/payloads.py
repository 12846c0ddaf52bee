"""The data of each operational event. The event types' schemas are made from these models."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from app.domain.access.rights import Actor
from app.domain.partners.models import Partner
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.ids import Kind


class Payload(BaseModel):
    """A field about a subscription or a partner is null if the event concerns none."""

    reason: str | None = Field(default=None, description="The code of the cause, if there is one.")
    subscription_id: str | None = None
    subscription_external_id: str | None = None
    subscription_metadata: dict[str, str] | None = None
    subscriber_name: str | None = None
    webhook_url: str | None = None
    partner_id: str | None = None
    partner_external_id: str | None = None
    partner_metadata: dict[str, str] | None = None


class AlertPayload(Payload):
    id: str = Field(description="The alert's id.")
    kind: str
    summary: str
    last_error: str
    last_error_code: str
    last_error_params: dict[str, Any]
    has_quote: bool = Field(description="Whether `last_error` quotes an event or a reply.")
    count: int
    created_at: datetime
    updated_at: datetime


class ChangePayload(Payload):
    franchise_id: str | None
    store_id: str | None
    events: list[str]
    is_active: bool
    changed: list[str] = Field(description="The names of the fields that were set.")
    actor: Actor
    actor_name: str | None = Field(description="The user, key, link or command that made the change.")


class RecoveryPayload(Payload):
    failing_since: datetime


def identify(subscription_id: int, snapshot: Snapshot, partner: Partner | None) -> dict[str, Any]:
    """Return the fields by which the operator's backend knows a subscription and its partner."""
    return {
        "subscription_id": Kind.SUBSCRIPTION.show(subscription_id),
        "subscription_external_id": snapshot.external_id,
        "subscription_metadata": snapshot.metadata,
        "subscriber_name": snapshot.subscriber_name,
        "webhook_url": snapshot.webhook_url or None,
        "partner_id": partner and Kind.PARTNER.show(partner.id),
        "partner_external_id": partner and partner.external_id,
        "partner_metadata": partner and partner.own_metadata,
    }


METADATA_PATHS = ("subscription_metadata", "partner_metadata")
"""These are always hidden from a partner whose grant names an operational event."""
