"""A verdict says what became of one event for one subscription."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel, Field

from app.domain.deliveries.models import State
from app.domain.subscriptions.matching import Miss
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase, sentences

EXPIRED = "expired"
"""The event matched, and retention has since removed its delivery."""
_UNLISTED_CODES = ("sentences", "api_hint", "api_hint_with_body", "quoted_field")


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
    detail: Phrase
    next_step: Phrase
    action: Action | None = None


class Verdict(BaseModel):
    subscription_id: str
    partner_id: str | None
    subscriber_name: str
    verdict: str = Field(json_schema_extra={"enum": [*State, *Miss, EXPIRED]})
    detail: Phrase
    detail_codes: list[str] = Field(description="The code of each statement in `detail`, in order.")
    next_step: Phrase
    next_step_codes: list[str]
    action: Action | None
    delivery_id: str | None


def codes_in(phrase: Phrase) -> list[str]:
    return [part.code for part in phrase.parts() if part.code not in _UNLISTED_CODES]


def after_erasure(detail: Phrase, erased_at: datetime) -> Finding:
    return Finding(sentences(detail, Phrase("content_erased_at", at=erased_at)), Phrase("cannot_be_sent"))


def api_hint(request: str, body: str | None = None) -> Phrase:
    """Say how to take a step through the API. Pages leave this hint out."""
    return Phrase("api_hint_with_body" if body else "api_hint", request=request, body=body)


def partner_route(partner_id: int | None) -> str:
    return f"PATCH /internal/partners/{Kind.PARTNER.show(partner_id or 0)}"


def subscription_route(subscription_id: int, action: str = "") -> str:
    path = f"/internal/webhook-subscriptions/{Kind.SUBSCRIPTION.show(subscription_id)}"
    return f"POST {path}/{action}" if action else f"PATCH {path}"
