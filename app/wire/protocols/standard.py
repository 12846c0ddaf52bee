"""Standard Webhooks: a signature over the id, the time and the body."""

import base64
import hmac
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import BeforeValidator, Field

from app.errors import BadValue
from app.foundation.fields import AnyCase
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Message, Options, Protocol, Request, Secret, common_headers

_MAX_CACHED_KEYS = 4096
_PREFIX = "whsec_"
_USUAL_HEADER_PREFIX = "webhook"
_SIGNED_HEADERS = ("id", "timestamp", "signature")
_SPECIFIED_KEY_BYTES = range(24, 65)


def _read_header_prefix(text: Any) -> Any:
    return text.removesuffix("-") or _USUAL_HEADER_PREFIX if isinstance(text, str) else text


class StandardOptions(Options):
    signing: Annotated[Literal["hmac", "ed25519"], AnyCase] = "hmac"
    header_prefix: Annotated[Literal["webhook", "svix"], BeforeValidator(_read_header_prefix), AnyCase] = Field(
        default="webhook", exclude_if=lambda prefix: prefix == _USUAL_HEADER_PREFIX
    )
    """With another prefix, the signed headers are sent under both prefixes."""


def _decode(secret: str) -> bytes:
    """Return the secret's key bytes, which are empty if the secret is not base64."""
    encoded = secret.removeprefix(_PREFIX).rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        return b""


@lru_cache(maxsize=_MAX_CACHED_KEYS)
def _keyed_hmac(shared: str) -> hmac.HMAC:
    """Each signature copies this object, which costs less than decoding the secret and keying a new HMAC."""
    # The secret may not be base64 if the subscription changed its protocol after the delivery was created.
    key = _decode(shared) or shared.encode()
    return hmac.new(key, digestmod="sha256")


@lru_cache(maxsize=_MAX_CACHED_KEYS)
def _private_key(seed: bytes) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(seed)


def sign(secret: Secret, content: bytes, signing: str = "hmac") -> str:
    if signing == "ed25519":
        signature = _private_key(secret.seed).sign(content)
        return "v1a," + base64.b64encode(signature).decode()
    digest = _keyed_hmac(secret.shared).copy()
    digest.update(content)
    return "v1," + base64.b64encode(digest.digest()).decode()


class Standard(Protocol):
    name = "standard"
    options = StandardOptions

    def build(self, message: Message, timestamp: int) -> Request:
        body = self.body_as_sent(message, "")
        content = f"{message.webhook_id}.{timestamp}.".encode() + body
        signing = message.options.get("signing", "hmac")
        headers = common_headers(message)
        headers["webhook-timestamp"] = str(timestamp)
        headers["webhook-signature"] = " ".join(sign(secret, content, signing) for secret in message.secrets)
        if prefix := message.options.get("header_prefix"):
            headers |= {f"{prefix}-{name}": headers[f"webhook-{name}"] for name in _SIGNED_HEADERS}
        return Request(body, headers)

    def own_headers(self, options: Mapping[str, Any]) -> tuple[str, ...]:
        prefix = options.get("header_prefix")
        return tuple(f"{prefix}-{name}" for name in _SIGNED_HEADERS) if prefix else ()

    def check_secret(self, secret: str) -> None:
        if len(_decode(secret)) < 12:
            raise BadValue(Phrase("bad_standard_secret"))

    def secret_warnings(self, options: Mapping[str, Any], secret: str) -> list[Phrase]:
        padded = self.whsec_form(options, secret)
        if padded is None:
            return []
        warnings = []
        if padded not in (secret, _PREFIX + secret):
            warnings.append(Phrase("secret_not_padded"))
        if (size := len(_decode(secret))) not in _SPECIFIED_KEY_BYTES:
            warnings.append(Phrase("secret_of_unusual_size", size=size))
        return warnings

    def whsec_form(self, options: Mapping[str, Any], secret: str) -> str | None:
        if options.get("signing") == "ed25519":
            return None
        return _PREFIX + base64.b64encode(_decode(secret)).decode()

    def public_key(self, options: Mapping[str, Any], secret: Secret) -> str | None:
        if options.get("signing") != "ed25519":
            return None
        public = _private_key(secret.seed).public_key()
        return "whpk_" + base64.b64encode(public.public_bytes_raw()).decode()


PROTOCOL = Standard()
