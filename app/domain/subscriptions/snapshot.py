"""A subscription's settings at one moment. Secrets are kept apart, in `credentials`."""

from collections.abc import Sequence
from typing import Any

import msgspec

from app.foundation.settings import get_settings
from app.wire.outbound.urls import origin_of
from app.wire.protocols import PROTOCOLS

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
    store_id: str | None = None
    has_own_allowed_events: bool = False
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
    max_concurrency: int = 16
    rate_limit: int | float | None = None
    ordered: bool = False
    circuit_breaker: bool = False
    filter: str | None = None
    transform: str | None = None
    header_names: list[str] = []

    @property
    def is_on(self) -> bool:
        return self.is_active and not self.is_suspended and not self.is_deleted

    @property
    def is_exempt(self) -> bool:
        """Whether WEBHOOK_ALLOWED_NETWORKS applies. It does not to an origin that a partner chose."""
        return origin_of(self.webhook_url) == self.operator_origin

    def waits(self, protocol: str) -> Sequence[float]:
        default = PROTOCOLS[protocol].retry_backoff or get_settings().webhook_retry_backoff_seconds
        return self.retry_backoff or default

    def attempts(self, protocol: str) -> int:
        return self.max_attempts or PROTOCOLS[protocol].max_attempts or get_settings().webhook_retry_max_attempts

    def timeout(self, protocol: str) -> int:
        return self.timeout_ms or PROTOCOLS[protocol].timeout_ms or get_settings().webhook_http_timeout_ms


decode_snapshot = msgspec.json.Decoder(Snapshot).decode
