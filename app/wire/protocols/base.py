"""What every protocol is given, and what it must provide."""

import secrets
import string
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import msgspec
from pydantic import BaseModel, ConfigDict

from app.foundation.phrases import Phrase
from app.wire.protocols.envelope import Envelope

_ALPHANUMERICS = string.ascii_letters + string.digits


def alphanumerics(count: int) -> str:
    # One random number gives the whole text, because each draw is a system call.
    number = secrets.randbelow(len(_ALPHANUMERICS) ** count)
    characters = []
    for _ in range(count):
        number, index = divmod(number, len(_ALPHANUMERICS))
        characters.append(_ALPHANUMERICS[index])
    return "".join(characters)


class Secret(msgspec.Struct, frozen=True):
    """A subscription's shared secret, and the seed of its ed25519 key."""

    shared: str
    seed: bytes

    def __repr__(self) -> str:
        return "Secret()"


@dataclass(slots=True)
class Message:
    webhook_id: str
    attempt_number: int
    envelope: Envelope
    options: Mapping[str, Any]
    """These are the subscription's `protocol_options`, including the secret keys."""
    secrets: Sequence[Secret] = field(repr=False)
    """The current secret comes first. During a rotation's overlap, the previous secret follows it."""
    is_raw: bool = False
    transformed: bytes | None = None


class Request(NamedTuple):
    body: bytes
    headers: dict[str, str]
    query: str = ""


class Refusal(NamedTuple):
    """A service's own account of why it did not take a message."""

    phrase: Phrase
    retry_after: float = 0
    """For how many seconds the service wants no message at all."""


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Protocol(ABC):
    name: ClassVar[str]
    options: ClassVar[type[Options]]
    key_names: ClassVar[tuple[str, ...]] = ()
    """These options are secret. One that the user leaves out gets its default, which may be generated or None."""
    multiline_names: ClassVar[tuple[str, ...]] = ()
    """A form asks for these options in a text area."""
    retry_backoff: ClassVar[Sequence[float] | None] = None
    max_attempts: ClassVar[int | None] = None
    timeout_ms: ClassVar[int | None] = None
    obeys_back_pressure: ClassVar[bool] = True
    """Whether a 410 disables the subscription, and `Retry-After` delays its deliveries."""

    @abstractmethod
    def build(self, message: Message, timestamp: int) -> Request: ...

    def body_as_sent(self, message: Message, query: str) -> bytes:
        """Rebuild the body of an earlier send from the query that it had. The log stores no bodies."""
        if message.transformed is not None:
            return message.transformed
        return message.envelope.data_as_json() if message.is_raw else message.envelope.encode()

    def add_credentials(self, url: str, options: Mapping[str, Any], timestamp: int) -> str:
        """Return the URL that is really requested. What this adds is secret, and is never logged."""
        return url

    def rate_limit(self, options: Mapping[str, Any]) -> float | None:
        """Return the requests a second that the service allows, which apply unless the subscription sets its own."""
        return None

    def read_refusal(self, status: int, body: bytes) -> Refusal | None:
        """Return the refusal in a reply of any status, for a service that documents its errors."""
        return None

    def find_fault(self, status: int, body: bytes, *, is_status_listed: bool) -> Phrase | None:
        """Return why a reply is a failure although its status is one of success, or None if it is a success.

        If the subscription's `success_statuses` lists the status, the protocol may only judge the body.
        """
        return None

    def check_secret(self, secret: str) -> None:  # noqa: B027
        """Raise ValueError if this protocol cannot sign with `secret`."""

    def secret_warnings(self, options: Mapping[str, Any], secret: str) -> list[Phrase]:
        """Return the reasons why a receiver might refuse a secret that Hooklane can sign with."""
        return []

    def whsec_form(self, options: Mapping[str, Any], secret: str) -> str | None:
        """Return the secret in the form that every Standard Webhooks library accepts, or None if none applies."""
        return None

    def own_headers(self, options: Mapping[str, Any]) -> tuple[str, ...]:
        """Return the headers that the options name. A custom header must not replace them."""
        return ()

    def attempt_header(self, options: Mapping[str, Any]) -> str:
        return "webhook-attempt"

    def public_key(self, options: Mapping[str, Any], secret: Secret) -> str | None:
        return None


def common_headers(message: Message) -> dict[str, str]:
    return {
        "Content-Type": "application/json",
        "webhook-id": message.webhook_id,
        "webhook-event-type": message.envelope.type,
        "webhook-attempt": str(message.attempt_number),
    }
