"""The shape of an answer for one event and one subscription."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel, Field

from app.domain.deliveries.models import State
from app.domain.subscriptions.matching import Miss
from app.foundation.ids import Kind

EXPIRED = "expired"
"""It matched, and its delivery has since been removed by retention."""


class Action(StrEnum):
    """The next step, for a program or a button."""

    RETRY = "retry"
    RETRY_WITH_CURRENT_CONFIG = "retry_with_current_config"
    RETARGET = "retarget"
    REPLAY = "replay"
    EDIT_SUBSCRIPTION = "edit_subscription"
    EDIT_PARTNER = "edit_partner"
    SWITCH_ON = "switch_on"


class Finding(NamedTuple):
    detail: str
    next_step: str
    action: Action | None = None


class Verdict(BaseModel):
    subscription_id: str
    partner_id: str | None
    subscriber_name: str
    verdict: str = Field(json_schema_extra={"enum": [*State, *Miss, EXPIRED]})
    detail: str
    next_step: str
    action: Action | None
    delivery_id: str | None


def when(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def after_erasure(detail: str, erased_at: datetime) -> Finding:
    return Finding(f"{detail} The event's content was erased at {when(erased_at)}.", "Nothing: it cannot be sent.")


def partner_route(partner_id: int | None) -> str:
    return f"PATCH /internal/partners/{Kind.PARTNER.show(partner_id or 0)}"


def subscription_route(subscription_id: str, action: str = "") -> str:
    path = f"/internal/webhook-subscriptions/{subscription_id}"
    return f"POST {path}/{action}" if action else f"PATCH {path}"
