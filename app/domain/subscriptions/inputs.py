"""What may be said of a subscription. Checks that need other fields or the database are in `revision`."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, EmailStr, Field, TypeAdapter, ValidationError, model_validator

from app.domain.events.inputs import Url
from app.domain.subscriptions.auth_inputs import Auth, Tls, move_login_to_auth
from app.foundation import expressions
from app.foundation.fields import (
    ONE_WORD,
    AnyCase,
    BlankIsNone,
    Name,
    ProducerId,
    ScopeId,
    Seconds,
    Storable,
    Trimmed,
    Waits,
    pattern_of,
    split_list,
)
from app.foundation.paging import Input, PartnerId
from app.wire.protocols import PROTOCOLS, headers

MAX_EVENT_ENTRIES = 200
MAX_HEADERS = 30


def _check_protocol(name: str) -> str:
    if name not in PROTOCOLS:
        raise ValueError(f"must be one of {', '.join(sorted(PROTOCOLS))}")
    return name


def _check_email(address: str) -> str:
    # Checked under a public domain, because the library refuses .test and .local, which intranets use.
    try:
        TypeAdapter(EmailStr).validate_python(f"{address}.com")
    except ValidationError:
        raise ValueError("is not an email address") from None
    return address


def _check_headers(given: dict[str, str | None]) -> dict[str, str | None]:
    return {headers.check_name(name.strip()): value and headers.check_value(value) for name, value in given.items()}


def _count_headers(given: Any) -> Any:
    # Pydantic would first check each entry, however many.
    if isinstance(given, dict) and len(given) > MAX_HEADERS:
        raise ValueError(f"must hold at most {MAX_HEADERS} headers")
    return given


def without_blanks(entries: Any) -> Any:
    entries = split_list(entries)
    return [e for e in entries if not isinstance(e, str) or e.strip()] if isinstance(entries, list) else entries


Entries = Annotated[list[Name], Field(min_length=1, max_length=MAX_EVENT_ENTRIES), BeforeValidator(without_blanks)]
Expression = Annotated[
    str, Field(max_length=expressions.MAX_LENGTH), Trimmed, Storable, AfterValidator(expressions.check)
]
SecretText = Annotated[
    str,
    Field(
        min_length=8,
        max_length=255,
        pattern=pattern_of(r"^[^\x00-\x1f]+$", "must be on one line, with no control characters"),
    ),
    Trimmed,
]
Headers = Annotated[
    dict[str, str | None],
    Field(max_length=MAX_HEADERS),
    BeforeValidator(_count_headers),
    AfterValidator(_check_headers),
]
Email = Annotated[str, Field(max_length=250, pattern=ONE_WORD), Trimmed, AfterValidator(_check_email)]


class _OptionalFields(Input):
    partner_id: Annotated[PartnerId | None, BlankIsNone] = Field(default=None, description="Can be set once.")
    external_id: Annotated[ProducerId | None, BlankIsNone] = Field(default=None, description="Your own key. Unique.")
    store_id: Annotated[ScopeId | None, BlankIsNone] = Field(default=None, description="Null takes every store.")
    allowed_events: Entries | None = Field(default=None, description="The most that the portal may choose.")
    contact_email: Annotated[Email | None, BlankIsNone] = None
    is_active: bool = True
    is_suspended: bool = False
    secret: Annotated[SecretText | None, BlankIsNone] = Field(default=None, repr=False)
    protocol: Annotated[
        str, AnyCase, AfterValidator(_check_protocol), Field(json_schema_extra={"enum": [*sorted(PROTOCOLS)]})
    ] = "standard"
    protocol_options: dict[str, Any] = Field(default={}, repr=False)
    payload_format: Annotated[Literal["envelope", "raw"], AnyCase] = "envelope"
    retry_backoff: Annotated[Waits | None, BlankIsNone] = None
    max_attempts: int | None = Field(default=None, ge=1, le=100)
    timeout_ms: int | None = Field(default=None, ge=50, le=60_000)
    max_concurrency: int = Field(default=16, ge=1, le=500)
    rate_limit: float | None = Field(default=None, ge=0.001, le=10_000, description="Requests a second.")
    ordered: bool = False
    circuit_breaker: bool = False
    filter: Annotated[Expression | None, BlankIsNone] = None
    transform: Annotated[Expression | None, BlankIsNone] = None
    headers: Headers | None = Field(default={}, repr=False)
    auth: Auth = Field(default=None, description="`user:password@` in the URL sets it too. Null removes it.")
    tls: Tls | None = Field(default=None, description="Null removes it.")

    @model_validator(mode="before")
    @classmethod
    def _move_login_to_auth(cls, fields: Any) -> Any:
        return move_login_to_auth(fields)

    def sent(self) -> dict[str, Any]:
        sent = {name: getattr(self, name) for name in self.model_fields_set}
        if sent.get("rate_limit") and sent["rate_limit"].is_integer():
            sent["rate_limit"] = int(sent["rate_limit"])
        return sent


class NewSubscription(_OptionalFields):
    franchise_id: ScopeId | None = Field(description='Null takes events that have none; "*" takes all.')
    subscriber_name: Name
    webhook_url: Url
    events: Entries = Field(examples=[["order.*"]])


class SubscriptionChange(_OptionalFields):
    """Only the fields that are sent change."""

    franchise_id: ScopeId | None = None
    subscriber_name: Name = Field(default_factory=str)
    webhook_url: Url = Field(default_factory=str)
    events: Entries = Field(default_factory=list)


class Rotation(Input):
    overlap_seconds: Seconds = Field(default=86_400, description="How long the old secret signs as well.")
    secret: Annotated[SecretText | None, BlankIsNone] = Field(default=None, repr=False)
