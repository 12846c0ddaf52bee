"""A subscription's settings at one moment. Secrets are kept apart, in `credentials`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

import msgspec

from app.foundation.settings import get_settings
from app.wire.outbound.urls import origin_of
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Protocol

ALL_FRANCHISES = "*"


class Snapshot(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Stored as JSON without its defaults, so a default here must never change."""

    franchise_id: str | None
    subscriber_name: str
    webhook_url: str
    events: list[str]
    allowed_events: list[str]
    operator_origin: str
    """The origin of the URL that the operator last set."""
    operator_url: str | None = None
    """That URL. Null in settings that an earlier release stored, until their URL changes."""
    partner_id: int | None = None
    external_id: str | None = None
    store_id: str | None = None
    has_own_allowed_events: bool = False
    withdrawn_events: list[str] = []
    """Former `allowed_events`. What these take in and the present ones do not no longer matches."""
    contact_email: str | None = None
    is_active: bool = True
    is_suspended: bool = False
    is_deleted: bool = False
    disabled_reason: str | None = None
    protocol: str = "standard"
    protocol_options: dict[str, Any] = {}
    payload_format: str = "envelope"
    retry_backoff: list[int | float] | None = None
    max_attempts: int | None = None
    timeout_ms: int | None = None
    max_concurrency: Annotated[int, msgspec.Meta(ge=1)] = 16
    rate_limit: Annotated[int, msgspec.Meta(gt=0)] | Annotated[float, msgspec.Meta(gt=0)] | None = None
    ordered: bool = False
    circuit_breaker: bool = False
    filter: str | None = None
    transform: str | None = None
    header_names: list[str] = []
    partner_header_names: list[str] = []
    """Those of them that were set in the portal."""
    auth: dict[str, str | None] | None = None
    """As it is shown, like `tls`: with its secrets masked."""
    auth_origin: str | None = None
    tls: dict[str, str | None] | None = None
    tls_origin: str | None = None
    certificates: list[dict[str, str]] = []

    @property
    def is_on(self) -> bool:
        return self.is_active and not self.is_suspended and not self.is_deleted

    @property
    def is_exempt(self) -> bool:
        """Whether WEBHOOK_ALLOWED_NETWORKS applies. It does not to a URL that a partner chose."""
        if self.operator_url is None:
            return origin_of(self.webhook_url) == self.operator_origin
        return self.webhook_url == self.operator_url

    def may_show_more_than(self, earlier: "Snapshot") -> bool:
        """Whether a send by these settings could hold a part of an event that a send by `earlier` left out."""
        if earlier.transform is not None:
            return self.transform != earlier.transform
        return earlier.payload_format == "raw" and (self.payload_format != "raw" or self.transform is not None)

    @property
    def operator_header_names(self) -> list[str]:
        return [name for name in self.header_names if name not in self.partner_header_names]

    @property
    def key_names(self) -> tuple[str, ...]:
        return _defaults_of(self.protocol).key_names

    @property
    def signs_with_secret(self) -> bool:
        """And not with keys of the protocol's own, or a key pair."""
        return not self.key_names and self.protocol_options.get("signing") != "ed25519"

    def waits(self, protocol: str) -> Sequence[float]:
        default = _defaults_of(protocol).retry_backoff or get_settings().webhook_retry_backoff_seconds
        return self.retry_backoff or default

    def attempts(self, protocol: str) -> int:
        return self.max_attempts or _defaults_of(protocol).max_attempts or get_settings().webhook_retry_max_attempts

    def schedule(self) -> list[float]:
        """The waits that a delivery really gets: one less than its attempts, with the last repeated."""
        waits = self.waits(self.protocol)
        return [waits[min(place, len(waits) - 1)] for place in range(self.attempts(self.protocol) - 1)]

    def timeout(self, protocol: str) -> int:
        return self.timeout_ms or _defaults_of(protocol).timeout_ms or get_settings().webhook_http_timeout_ms


BLANK = Snapshot(
    franchise_id=None, subscriber_name="", webhook_url="", events=[], allowed_events=[], operator_origin=""
)


def _defaults_of(protocol: str) -> Protocol:
    return PROTOCOLS.get(protocol) or PROTOCOLS[BLANK.protocol]


def readable_settings(settings: Any) -> dict[str, Any]:
    readable = {}
    for field in msgspec.structs.fields(Snapshot):
        with suppress(msgspec.ValidationError, LookupError, TypeError):
            readable[field.name] = msgspec.convert(settings[field.name], field.type)
    return readable


def salvage_snapshot(settings: Any) -> Snapshot:
    """Every setting that can be read, and the default for any other."""
    try:
        return msgspec.convert(settings, Snapshot)
    except msgspec.ValidationError:
        return msgspec.structs.replace(BLANK, **readable_settings(settings))
