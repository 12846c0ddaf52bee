"""The requests that create or change a partner."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from app.domain.events.expressions import ExpressionText
from app.domain.partners.endpoint_defaults import EndpointDefaults
from app.domain.partners.grant_inputs import Franchises, HiddenPaths, Stores
from app.domain.subscriptions.metadata import METADATA_DESCRIPTION, Metadata
from app.domain.subscriptions.values import Email, Entries
from app.foundation.fields import BlankIsNone, Name, ProducerId
from app.foundation.paging import Input

MAX_OWN_SUBSCRIPTIONS = 1000


def _read_language(given: Any) -> Any:
    """`zh-CN` and `ru_RU` name a region as well, which makes no difference here."""
    return re.split("[-_]", given.strip().lower())[0] if isinstance(given, str) else given


Locale = Annotated[Literal["en", "ru", "zh"], BeforeValidator(_read_language)]


class _OptionalFields(Input):
    external_id: Annotated[ProducerId | None, BlankIsNone] = Field(default=None, description="Your own key. Unique.")
    contact_email: Annotated[Email | None, BlankIsNone] = Field(
        default=None, description="Gets the mail of those of its subscriptions that have no contact of their own."
    )
    locale: Locale = Field(default="en", description="The language of its mail.")
    metadata: Metadata = Field(default={}, description=METADATA_DESCRIPTION)
    max_subscriptions: int = Field(
        default=10,
        ge=0,
        le=MAX_OWN_SUBSCRIPTIONS,
        description="How many endpoints the partner may add. Those that you add do not count.",
    )
    is_suspended: bool = Field(default=False, description="Holds all of its subscriptions.")
    stores: Stores = Field(
        default={}, description="The granted stores of each franchise. A franchise that is not named has all of them."
    )
    filter: Annotated[ExpressionText | None, BlankIsNone] = Field(
        default=None, description="JMESPath over the envelope. An event must pass it and the subscription's own."
    )
    hidden_fields: HiddenPaths = Field(
        default=[],
        description="Paths in `data`, or `$ordering_key`, that are removed from all that it gets. "
        "A path passes through arrays. One that has two readings hides both: `data.phone` also hides `phone`, "
        'and `"customer.phone"` also hides `customer.phone`.',
    )
    endpoint_defaults: EndpointDefaults = Field(
        default_factory=EndpointDefaults,
        description="A change replaces the whole object, and leaves existing endpoints as they are.",
    )


class NewPartner(_OptionalFields):
    name: Name
    franchise_ids: Franchises
    allowed_events: Entries = Field(examples=[["order.*"]])


class PartnerChange(_OptionalFields):
    """Only the fields that are sent change."""

    name: Name = Field(default_factory=str)
    franchise_ids: Franchises = Field(default_factory=list)
    allowed_events: Entries = Field(default_factory=list)
