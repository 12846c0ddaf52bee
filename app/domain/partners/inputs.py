"""What may be said of a partner."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from app.domain.subscriptions.inputs import Email, Entries, without_blanks
from app.domain.subscriptions.snapshot import ALL_FRANCHISES
from app.foundation.fields import BlankIsNone, Name, ProducerId, ScopeId
from app.foundation.paging import Input

MAX_FRANCHISES = 10_000
MAX_OWN_SUBSCRIPTIONS = 1000


def _count_franchises(given: Any) -> Any:
    # Pydantic would first check each entry, however many.
    given = without_blanks(given)
    if isinstance(given, list) and len(given) > MAX_FRANCHISES:
        raise ValueError(f"must hold at most {MAX_FRANCHISES} franchises")
    return given


def _check_franchises(given: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(given))
    if ALL_FRANCHISES in distinct and len(distinct) > 1:
        raise ValueError("must be either * or a list of franchises, not both")
    return distinct


Franchises = Annotated[
    list[ScopeId],
    Field(max_length=MAX_FRANCHISES, description='What it may receive: a list, or ["*"] for all.'),
    BeforeValidator(_count_franchises),
    AfterValidator(_check_franchises),
]


class _OptionalFields(Input):
    external_id: Annotated[ProducerId | None, BlankIsNone] = Field(default=None, description="Your own key. Unique.")
    contact_email: Annotated[Email | None, BlankIsNone] = None
    max_subscriptions: int = Field(
        default=10, ge=0, le=MAX_OWN_SUBSCRIPTIONS, description="The most that it may create itself."
    )
    is_suspended: bool = Field(default=False, description="Holds all of its subscriptions.")


class NewPartner(_OptionalFields):
    name: Name
    franchise_ids: Franchises
    allowed_events: Entries = Field(examples=[["order.*"]])


class PartnerChange(_OptionalFields):
    """Only the fields that are sent change."""

    name: Name = Field(default_factory=str)
    franchise_ids: Franchises = Field(default_factory=list)
    allowed_events: Entries = Field(default_factory=list)
