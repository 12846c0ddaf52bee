"""A subscription's secrets, which are stored encrypted."""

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
    """Encrypt the current signing secret and, after a rotation, the previous one."""
    return vault.seal(msgspec.json.encode(secrets))


_decode_secrets = msgspec.json.Decoder(list[Secret]).decode


def unseal_secrets(sealed: str) -> list[Secret]:
    return _decode_secrets(vault.unseal(sealed))


class Header(msgspec.Struct, frozen=True):
    value: str
    origin: str
    """The header is sent only to this origin."""
    is_withheld: bool = False
    """An operator's header is not sent while a partner has pointed the URL at another path of an internal origin."""


class Bound(msgspec.Struct, frozen=True):
    """A subscription's `auth` or `tls` with its secrets, or the secrets of its `destination`."""

    values: dict[str, Any]
    origin: str
    """The credentials are used only for this origin."""
    is_operators: bool
    """Whether the operator, and not a partner, chose the token URL or gave the client key."""

    def __repr__(self) -> str:
        return "Bound()"


class Credentials(msgspec.Struct, frozen=True, omit_defaults=True):
    """A version's secrets. A delivery uses its own version's keys and headers, and the current `auth` and `tls`."""

    keys: dict[str, str] = {}
    headers: dict[str, Header] = {}
    auth: Bound | None = None
    tls: Bound | None = None
    destination: Bound | None = None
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
