"""What a subscription stores encrypted."""

import os
from typing import Self

import msgspec

from app.foundation import vault
from app.wire.protocols.base import Secret, alphanumerics

MASK = "********"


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


class Credentials(msgspec.Struct, frozen=True):
    """The secret part of a version: its protocol's keys and its custom headers."""

    keys: dict[str, str] = {}
    headers: dict[str, Header] = {}

    def __repr__(self) -> str:
        return "Credentials()"

    def seal(self) -> str | None:
        return vault.seal(msgspec.json.encode(self)) if self.keys or self.headers else None

    @classmethod
    def unseal(cls, sealed: str | None) -> Self:
        return msgspec.json.decode(vault.unseal(sealed), type=cls) if sealed else cls()

    def headers_for(self, origin: str) -> dict[str, str]:
        return {name: header.value for name, header in self.headers.items() if header.origin == origin}
