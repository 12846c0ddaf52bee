"""Reading what is stored of a subscription strictly, as sending needs it, and saying what is wrong if that fails."""

from dataclasses import dataclass
from typing import Any, Self

import msgspec

from app.domain.subscriptions.credentials import Credentials, unseal_secrets
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.snapshot import Snapshot, readable_settings
from app.errors import SetupError
from app.foundation.fields import storable
from app.wire.outbound.urls import locate
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Secret


class Unreadable(Exception):
    """The message says what is damaged and how to repair it, and holds no secret."""


def open_secrets(sealed: str) -> list[Secret]:
    try:
        return unseal_secrets(sealed)
    except SetupError as error:
        raise Unreadable(str(error)) from None
    except ValueError:
        raise Unreadable("Its stored secret is damaged: set a secret, or rotate it.") from None


def open_credentials(sealed: str | None) -> Credentials:
    try:
        return Credentials.unseal(sealed)
    except SetupError as error:
        raise Unreadable(str(error)) from None
    except ValueError:
        raise Unreadable(
            "Its stored credentials are damaged: set its headers, protocol_options, auth and tls again."
        ) from None


def _open_settings(settings: Any) -> Snapshot:
    try:
        snapshot = msgspec.convert(settings, Snapshot)
        locate(snapshot.webhook_url)
    except ValueError as error:
        raise Unreadable(storable(f"Its stored settings are damaged ({str(error)[:200]}): set them again.")) from None
    if snapshot.protocol not in PROTOCOLS:
        raise Unreadable(f"Its protocol, {snapshot.protocol[:50]}, is unknown to this release: set another.")
    return snapshot


def _lost_authentication(snapshot: Snapshot, credentials: Credentials) -> set[str]:
    return {name for name in ("auth", "tls") if getattr(snapshot, name) and not getattr(credentials, name)}


@dataclass(slots=True)
class OpenVersion:
    """A version with its credentials decrypted."""

    id: int
    snapshot: Snapshot
    credentials: Credentials

    @classmethod
    def open(cls, id: int, settings: Any, credentials_encrypted: str | None) -> Self:
        snapshot, credentials = _open_settings(settings), open_credentials(credentials_encrypted)
        if missing := set(snapshot.key_names) - credentials.keys.keys():
            raise Unreadable(f"It has no {' or '.join(sorted(missing))}: set protocol_options again.")
        if lost := _lost_authentication(snapshot, credentials):
            raise Unreadable(f"Its stored credentials are incomplete: set {' and '.join(sorted(lost))} again.")
        return cls(id, snapshot, credentials)

    @classmethod
    def of(cls, row: SubscriptionVersion) -> Self:
        return cls.open(row.id, row.settings, row.credentials_encrypted)


def lost_fields(version: SubscriptionVersion) -> list[str]:
    """What a repair must set. No default may stand in for a filter or a header that we cannot read."""
    stored = version.settings if isinstance(version.settings, dict) else {}
    lost = {"franchise_id", "subscriber_name", "webhook_url", "events", *stored} - readable_settings(stored).keys()
    try:
        credentials = open_credentials(version.credentials_encrypted)
    except Unreadable:
        credentials = Credentials()
        lost |= {"headers"} if version.snapshot.header_names else set()
        lost |= {"protocol_options"} if version.snapshot.key_names else set()
    return sorted(lost | _lost_authentication(version.snapshot, credentials))


def find_damage(row: Subscription) -> str | None:
    try:
        OpenVersion.of(row.version)
        open_secrets(row.secret_encrypted)
    except Unreadable as damage:
        return str(damage)
    return None
