"""What a subscription stores encrypted."""

import os
from typing import Any, Self

import msgspec

from app.foundation import vault
from app.wire.outbound import echoes
from app.wire.protocols.base import Secret, alphanumerics

MASK = echoes.MASK


def new_secret(shared: str | None = None) -> Secret:
    return Secret(shared or alphanumerics(32), os.urandom(32))


def seal_secrets(*secrets: Secret) -> str:
    """The current secret, and after a rotation the previous one."""
    return vault.seal(msgspec.json.encode(secrets))


_decode_secrets = msgspec.json.Decoder(list[Secret]).decode


def unseal_secrets(sealed: str) -> list[Secret]:
    return _decode_secrets(vault.unseal(sealed))


class Header(msgspec.Struct, frozen=True):
    value: str
    origin: str
    """The only origin that it is sent to."""
    is_withheld: bool = False
    """It is the operator's, and a partner has chosen another path on that origin, which is internal."""


class Bound(msgspec.Struct, frozen=True):
    """A subscription's `auth` or `tls`, with its secrets."""

    values: dict[str, Any]
    origin: str
    """The only origin that it is for."""
    is_operators: bool
    """Whether the operator, and not a partner, chose its token URL or gave its key."""

    def __repr__(self) -> str:
        return "Bound()"


class Credentials(msgspec.Struct, frozen=True, omit_defaults=True):
    """The secret part of a version. Keys and headers stay with its deliveries; `auth` and `tls` count while current."""

    keys: dict[str, str] = {}
    headers: dict[str, Header] = {}
    auth: Bound | None = None
    tls: Bound | None = None
    retired_secret_digest: str | None = None
    """The digest of the signing secret that was replaced last, by which `apply` knows not to bring it back."""

    def __repr__(self) -> str:
        return "Credentials()"

    def seal(self) -> str | None:
        return vault.seal(msgspec.json.encode(self)) if self != Credentials() else None

    @classmethod
    def unseal(cls, sealed: str | None) -> Self:
        return msgspec.json.decode(vault.unseal(sealed), type=cls) if sealed else cls()

    def headers_for(self, origin: str) -> dict[str, str]:
        return {
            name: header.value
            for name, header in self.headers.items()
            if header.origin == origin and not header.is_withheld
        }
