"""Decrypting and strictly parsing a stored subscription for sending, and describing any damage."""

from dataclasses import dataclass
from typing import Any, Self

import msgspec

from app.domain.subscriptions.credentials import MASK, Credentials, unseal_secrets
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.salvage import readable_settings
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import SetupError, phrase_of
from app.foundation.fields import storable
from app.foundation.phrases import Phrase, PhrasedError
from app.foundation.stored_phrases import read_if_set
from app.wire.destinations import DESTINATIONS, WEBHOOK
from app.wire.outbound.urls import locate
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Secret


class Unreadable(PhrasedError):
    """The message says what is damaged and how to repair it, and holds no secret."""


def open_secrets(sealed: str) -> list[Secret]:
    try:
        return unseal_secrets(sealed)
    except SetupError as error:
        raise Unreadable(phrase_of(error)) from None
    except ValueError:
        raise Unreadable(Phrase("secret_damaged")) from None


def open_credentials(sealed: str | None) -> Credentials:
    try:
        return Credentials.unseal(sealed)
    except SetupError as error:
        raise Unreadable(phrase_of(error)) from None
    except ValueError:
        raise Unreadable(Phrase("credentials_damaged")) from None


def _open_settings(settings: Any) -> Snapshot:
    try:
        snapshot = msgspec.convert(settings, Snapshot)
        if snapshot.destination.get("type") == WEBHOOK.name:
            locate(snapshot.webhook_url)
    except ValueError as error:
        raise Unreadable(Phrase("settings_damaged", cause=storable(str(error)[:200]))) from None
    if (name := str(snapshot.destination.get("type"))) not in DESTINATIONS:
        raise Unreadable(Phrase("destination_unknown", type=name[:50]))
    if snapshot.protocol not in PROTOCOLS:
        raise Unreadable(Phrase("protocol_unknown", protocol=snapshot.protocol[:50]))
    return snapshot


def _lost_authentication(snapshot: Snapshot, credentials: Credentials) -> set[str]:
    needed = {"auth": snapshot.auth, "tls": snapshot.tls, "destination": MASK in snapshot.destination.values()}
    return {name for name, is_needed in needed.items() if is_needed and not getattr(credentials, name)}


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
            raise Unreadable(Phrase("protocol_keys_missing", choices=" or ".join(sorted(missing))))
        if lost := _lost_authentication(snapshot, credentials):
            raise Unreadable(Phrase("credentials_incomplete", choices=" and ".join(sorted(lost))))
        return cls(id, snapshot, credentials)

    @classmethod
    def of(cls, row: SubscriptionVersion) -> Self:
        return cls.open(row.id, row.settings, row.credentials_encrypted)

    def destination_options(self) -> dict[str, Any]:
        """Return the destination's options with their secrets."""
        secrets = self.credentials.destination.values if self.credentials.destination else {}
        return {name: value for name, value in self.snapshot.destination.items() if name != "type"} | secrets


def lost_fields(version: SubscriptionVersion) -> list[str]:
    """List the fields that a repair must set. A default must never replace an unreadable filter or header."""
    stored = version.settings if isinstance(version.settings, dict) else {}
    required = {"franchise_id", "subscriber_name", "events"}
    if version.snapshot.destination_type is WEBHOOK:
        required.add("webhook_url")
    lost = {*required, *stored} - readable_settings(stored).keys()
    try:
        credentials = open_credentials(version.credentials_encrypted)
    except Unreadable:
        credentials = Credentials()
        lost |= {"headers"} if version.snapshot.header_names else set()
        lost |= {"protocol_options"} if version.snapshot.key_names else set()
    return sorted(lost | _lost_authentication(version.snapshot, credentials))


def find_damage(row: Subscription) -> Phrase | None:
    try:
        OpenVersion.of(row.version)
        open_secrets(row.secret_encrypted)
    except Unreadable as damage:
        return damage.phrase
    return None


def find_problem(row: Subscription) -> Phrase | None:
    """Return why the subscription cannot be served: its damage, or else the problem that a worker reported."""
    return find_damage(row) or read_if_set(row.lane.problem)
