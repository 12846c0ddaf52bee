"""The one declaration of each of a subscription's fields.

The API's models, the forms, `apply`, `export` and the history are all derived from it. To add a field, add an attribute
with a `Setting` here. Secrets are stored apart, in `credentials`.
"""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from pydantic import BaseModel, Field

from app.domain.events.inputs import Url
from app.domain.subscriptions.auth_inputs import Auth, Tls
from app.domain.subscriptions.declaration import Control, Editor, FormSection, Setting
from app.domain.subscriptions.destination_inputs import BatchInput, BatchLimits, DestinationInput, ShownDestination
from app.domain.subscriptions.metadata import METADATA_DESCRIPTION, Metadata
from app.domain.subscriptions.success_inputs import SuccessCondition, SuccessStatuses
from app.domain.subscriptions.values import Email, Entries, Expression, Headers, ProtocolName, Rate
from app.foundation.fields import AnyCase, BlankIsNone, Name, ProducerId, ScopeId, Waits
from app.foundation.languages import translatable
from app.foundation.paging import PartnerId
from app.foundation.stored_phrases import PhraseJson
from app.wire.destinations import WEBHOOK

_SENDING, _PAYLOAD = FormSection.SENDING, FormSection.PAYLOAD


class CertificateView(BaseModel):
    field: str = Field(description="`client_certificate` or `ca_certificate`.")
    subject: str
    expires_at: datetime


class Fields(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A snapshot is stored as JSON without its defaults, so a default here must never change.

    An attribute that has no `Setting` is internal.
    """

    franchise_id: Annotated[
        str | None,
        Setting(ScopeId | None, Editor.PARTNER, description='Null takes events that have none; "*" takes all.'),
    ]
    subscriber_name: Annotated[str, Setting(Name, Editor.PARTNER)]
    destination: Annotated[
        dict[str, Any],
        Setting(
            DestinationInput,
            Editor.PARTNER,
            is_secret=True,
            is_kept_by_delivery=True,
            shown_as=ShownDestination,
            description="In a change, a member that is left out or masked is kept, and a null one is reset.",
        ),
    ] = msgspec.field(default_factory=lambda: {"type": WEBHOOK.name})
    """The type and its options, with the secret ones masked."""
    webhook_url: Annotated[
        str,
        Setting(
            Annotated[Url | None, BlankIsNone],
            Editor.SUBSCRIBER,
            default=None,
            is_kept_by_delivery=True,
            is_for_webhooks=True,
            description="A webhook requires it, and no other destination has one.",
        ),
    ] = ""
    batch: Annotated[
        dict[str, int | float] | None,
        Setting(
            BatchInput,
            is_kept_by_delivery=True,
            shown_as=BatchLimits | None,
            description="Sends several events at once. Null sends each by itself.",
        ),
    ] = None
    events: Annotated[list[str], Setting(Entries, Editor.SUBSCRIBER, examples=[["order.*"]])]
    allowed_events: Annotated[
        list[str],
        Setting(Entries | None, default=None, description="The event types that the partner can subscribe to."),
    ]
    operator_origin: str
    """The origin of the URL that the operator last set."""
    operator_url: str = ""
    """The URL that the operator last set. It is empty for an endpoint that a partner made."""
    partner_id: Annotated[
        int | None,
        Setting(Annotated[PartnerId | None, BlankIsNone], description="Can be set once.", shown_as=str | None),
    ] = None
    external_id: Annotated[
        str | None, Setting(Annotated[ProducerId | None, BlankIsNone], description="Your own key. Unique.")
    ] = None
    metadata: Annotated[dict[str, str], Setting(Metadata, description=METADATA_DESCRIPTION)] = {}
    store_id: Annotated[
        str | None, Setting(Annotated[ScopeId | None, BlankIsNone], description="Null takes every store.")
    ] = None
    has_own_allowed_events: bool = False
    withdrawn_events: list[str] = []
    """Former `allowed_events`. Events that match these patterns but not the present ones are excluded."""
    contact_email: Annotated[str | None, Setting(Annotated[Email | None, BlankIsNone], Editor.SUBSCRIBER)] = None
    is_active: Annotated[bool, Setting(editor=Editor.SUBSCRIBER)] = True
    is_suspended: Annotated[bool, Setting()] = False
    is_deleted: bool = False
    disabled_reason: Annotated[PhraseJson | None, Setting(editor=Editor.HOOKLANE)] = None
    disabled_reason_quote: str | None = None
    protocol: Annotated[str, Setting(ProtocolName, is_kept_by_delivery=True, is_endpoint_default=True)] = "standard"
    protocol_options: Annotated[
        dict[str, Any], Setting(is_secret=True, is_kept_by_delivery=True, is_endpoint_default=True)
    ] = {}
    """The options without the protocol's keys, which are secret."""
    chat_digest: str = ""
    """A hash of a chat's token and id, which tells apart the chats that share one URL."""
    moved_version_ids: list[int] = []
    """For a version that a partner's move added, the versions whose waiting deliveries it takes over."""
    payload_format: Annotated[
        str,
        Setting(
            Annotated[Literal["envelope", "raw"], AnyCase],
            is_kept_by_delivery=True,
            is_endpoint_default=True,
            control=Control(
                _PAYLOAD,
                translatable("Payload"),
                choices={
                    "envelope": translatable("Envelope: id, type, time and data"),
                    "raw": translatable("Raw: the data alone"),
                },
            ),
        ),
    ] = "envelope"
    header_names: Annotated[
        list[str],
        Setting(
            Headers | None,
            Editor.PARTNER,
            name="headers",
            is_for_webhooks=True,
            default={},
            shown_as=dict[str, str],
            is_secret=True,
            is_kept_by_delivery=True,
            control=Control(
                _PAYLOAD,
                translatable("Extra headers"),
                translatable("One to a line, as Name: value. Stored encrypted; a masked value is kept."),
                is_code=True,
            ),
        ),
    ] = []
    partner_header_names: list[str] = []
    """The names of the headers that were set in the portal."""
    retry_backoff: Annotated[
        list[int | float] | None,
        Setting(
            Annotated[Waits | None, BlankIsNone],
            is_endpoint_default=True,
            control=Control(
                _SENDING,
                translatable("Waits between attempts"),
                translatable("Such as 10s, 2m, 1h 30m. The last one repeats."),
                translatable("Default"),
            ),
        ),
    ] = None
    max_attempts: Annotated[
        int | None,
        Setting(
            Annotated[int | None, Field(ge=1, le=100)],
            is_endpoint_default=True,
            control=Control(
                _SENDING,
                translatable("Most attempts"),
                translatable("The first send counts."),
                translatable("Default"),
                keyboard="numeric",
            ),
        ),
    ] = None
    timeout_ms: Annotated[
        int | None,
        Setting(
            Annotated[int | None, Field(ge=50, le=60_000)],
            is_endpoint_default=True,
            control=Control(
                _SENDING, translatable("Timeout, in ms"), placeholder=translatable("Default"), keyboard="numeric"
            ),
        ),
    ] = None
    success_statuses: Annotated[
        list[str] | None,
        Setting(
            Annotated[SuccessStatuses | None, BlankIsNone],
            description="The statuses that count as delivered. Null leaves it to the protocol.",
            examples=[["2xx", "302"]],
            is_for_webhooks=True,
            control=Control(
                _SENDING,
                translatable("Statuses that mean success"),
                translatable("Such as 2xx, 302. A redirect is never followed."),
                translatable("Default"),
            ),
            fact=translatable("Success statuses"),
        ),
    ] = None
    success_when: Annotated[
        str | None,
        Setting(
            Annotated[SuccessCondition | None, BlankIsNone],
            description="JMESPath over the reply's `status` and `body`, which must hold as well.",
            examples=["body.errcode == `0`"],
            is_for_webhooks=True,
            control=Control(
                _SENDING,
                translatable("Condition for success"),
                translatable("JMESPath over the reply's status and body, such as body.errcode == `0`."),
                is_code=True,
            ),
            fact=translatable("Success when"),
        ),
    ] = None
    max_concurrency: Annotated[
        int,
        msgspec.Meta(ge=1),
        Setting(
            Annotated[int, Field(ge=1, le=500)],
            is_endpoint_default=True,
            control=Control(_SENDING, translatable("Requests in flight"), keyboard="numeric"),
        ),
    ] = 16
    rate_limit: Annotated[
        Annotated[int, msgspec.Meta(gt=0)] | Annotated[float, msgspec.Meta(gt=0)] | None,
        Setting(
            Rate | None,
            is_endpoint_default=True,
            description="Requests a second.",
            control=Control(
                _SENDING, translatable("Requests a second"), placeholder=translatable("No limit"), keyboard="decimal"
            ),
        ),
    ] = None
    ordered: Annotated[
        bool,
        Setting(
            is_endpoint_default=True,
            control=Control(
                _SENDING, translatable("Keep the order"), translatable("One at a time for each ordering key.")
            ),
            fact=translatable("In order"),
        ),
    ] = False
    circuit_breaker: Annotated[
        bool,
        Setting(
            control=Control(
                _SENDING,
                translatable("Circuit breaker"),
                translatable("After 20 failures in a row, hold the rest and probe with one."),
            ),
            fact=translatable("Circuit breaker"),
        ),
    ] = False
    filter: Annotated[
        str | None,
        Setting(
            Annotated[Expression | None, BlankIsNone],
            control=Control(
                _PAYLOAD,
                translatable("Filter"),
                translatable("JMESPath over the envelope, such as data.total > `100`."),
                is_code=True,
            ),
            fact=translatable("Filter"),
        ),
    ] = None
    transform: Annotated[
        str | None,
        Setting(
            Annotated[Expression | None, BlankIsNone],
            is_kept_by_delivery=True,
            is_endpoint_default=True,
            control=Control(
                _PAYLOAD,
                translatable("Transform"),
                translatable("JMESPath that gives the body, such as {order: data.order_id}."),
                is_code=True,
            ),
            fact=translatable("Transform"),
        ),
    ] = None
    auth: Annotated[
        dict[str, str | None] | None,
        Setting(
            Auth,
            Editor.PARTNER,
            is_for_webhooks=True,
            is_secret=True,
            description="`user:password@` in the URL sets it too. Null removes it.",
            reply_description="As it was set, with its secret masked.",
        ),
    ] = None
    auth_origin: Annotated[
        str | None, Setting(editor=Editor.HOOKLANE, reply_description="The only origin that `auth` goes to.")
    ] = None
    tls: Annotated[
        dict[str, str | None] | None,
        Setting(
            Tls | None,
            Editor.PARTNER,
            is_for_webhooks=True,
            is_secret=True,
            description="Null removes it.",
            reply_description="Each member is masked, or null.",
        ),
    ] = None
    tls_origin: Annotated[
        str | None, Setting(editor=Editor.HOOKLANE, reply_description="The only origin that `tls` is used for.")
    ] = None
    certificates: Annotated[
        list[dict[str, str]],
        Setting(
            editor=Editor.HOOKLANE,
            shown_as=list[CertificateView],
            reply_description="Of each member of `tls`, the one that expires next.",
        ),
    ] = []
