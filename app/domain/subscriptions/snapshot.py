"""A subscription's settings at one moment, and what follows from them."""

from collections.abc import Sequence
from typing import Annotated

from app.domain.subscriptions.declaration import Editor, Setting, read_settings
from app.domain.subscriptions.fields import Fields
from app.domain.subscriptions.values import SecretText
from app.foundation.fields import BlankIsNone
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.stored_phrases import read_if_set
from app.wire.destinations import DESTINATIONS, WEBHOOK
from app.wire.destinations.base import Destination
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Protocol
from app.wire.protocols.chat import Chat


class Snapshot(Fields, frozen=True):
    @property
    def why_disabled(self) -> Phrase | None:
        return read_if_set(self.disabled_reason, self.disabled_reason_quote)

    @property
    def destination_type(self) -> Destination:
        """A damaged type reads as a webhook here. `decryption` finds the damage, and nothing is sent."""
        return DESTINATIONS.get(str(self.destination.get("type")), WEBHOOK)

    @property
    def address(self) -> str | None:
        """Where deliveries go. It is None if they are pulled."""
        return self.webhook_url or self.destination_type.address(self.destination)

    @property
    def destination_key(self) -> str | None:
        """Two active subscriptions with the same key, partner, franchise and store are duplicates."""
        return f"{self.address}#{self.chat_digest}" if self.chat_digest else self.address

    @property
    def is_exempt(self) -> bool:
        """Whether WEBHOOK_ALLOWED_NETWORKS applies. It does not to a URL that a partner chose."""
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
        """The protocol's keys that are set. A key that is not set is null among the options."""
        return tuple(name for name in _defaults_of(self.protocol).key_names if name not in self.protocol_options)

    @property
    def is_chat(self) -> bool:
        return isinstance(_defaults_of(self.protocol), Chat)

    @property
    def rate(self) -> float | None:
        """The rate limit that applies: the subscription's own, or else its protocol's."""
        return self.rate_limit or _defaults_of(self.protocol).rate_limit(self.protocol_options)

    @property
    def signs_with_secret(self) -> bool:
        """False if the protocol signs with its own keys or with a key pair."""
        return not _defaults_of(self.protocol).key_names and self.protocol_options.get("signing") != "ed25519"

    def waits(self, protocol: str) -> Sequence[float]:
        default = _defaults_of(protocol).retry_backoff or get_settings().webhook_retry_backoff_seconds
        return self.retry_backoff or default

    def attempts(self, protocol: str) -> int:
        return self.max_attempts or _defaults_of(protocol).max_attempts or get_settings().webhook_retry_max_attempts

    def schedule(self) -> list[float]:
        """Return the waits between a delivery's attempts. If too few are configured, the last one is repeated."""
        waits = self.waits(self.protocol)
        return [waits[min(place, len(waits) - 1)] for place in range(self.attempts(self.protocol) - 1)]

    def timeout(self, protocol: str) -> int:
        return self.timeout_ms or _defaults_of(protocol).timeout_ms or get_settings().webhook_http_timeout_ms


SHOWN_FIELDS = read_settings(Snapshot)
FIELDS = SHOWN_FIELDS | {
    # The signing secret is not in the snapshot, because every delivery is signed with the current one.
    "secret": Setting(Annotated[SecretText | None, BlankIsNone], name="secret", default=None, is_secret=True)
}


def editable_by(editor: Editor) -> dict[str, Setting]:
    return {name: setting for name, setting in FIELDS.items() if setting.editor <= editor}


BLANK = Snapshot(franchise_id=None, subscriber_name="", events=[], allowed_events=[], operator_origin="")


def _defaults_of(protocol: str) -> Protocol:
    return PROTOCOLS.get(protocol) or PROTOCOLS[BLANK.protocol]
