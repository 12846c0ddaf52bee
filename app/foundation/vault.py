"""AES-256-GCM for what is stored secret. A sealed value is `<key name>:<base64 of nonce and ciphertext>`."""

import base64
import hmac
import os
import re
from functools import cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from app.errors import SetupError
from app.foundation.settings import get_settings

SEALED_FORM = "^[0-9a-f]{8}:[A-Za-z0-9+/]{38,}={0,2}$"


def derive_key(purpose: str) -> bytes:
    """Return a key for one purpose, from which WEBHOOK_SECRET_KEY cannot be learnt."""
    return hmac.digest(get_settings().webhook_secret_key, purpose.encode(), "sha256")


@cache
def _ciphers() -> dict[str, AESGCM]:
    settings = get_settings()
    keys = (settings.webhook_secret_key, *settings.webhook_old_secret_keys)
    return {hmac.digest(key, b"key name", "sha256").hex()[:8]: AESGCM(key) for key in keys}


def current_key_name() -> str:
    return next(iter(_ciphers()))


def has_key(name: str) -> bool:
    return name in _ciphers()


def require_key(name: str) -> AESGCM:
    try:
        return _ciphers()[name]
    except KeyError:
        raise SetupError(
            f"WEBHOOK_SECRET_KEY is not the key ({name}) that stored secrets were encrypted with; "
            "set that key, or add it to WEBHOOK_OLD_SECRET_KEYS."
        ) from None


def seal(plaintext: bytes) -> str:
    name, nonce = current_key_name(), os.urandom(12)
    return f"{name}:{base64.b64encode(nonce + require_key(name).encrypt(nonce, plaintext, None)).decode()}"


def unseal(sealed: str) -> bytes:
    """Decrypt a value. Raises SetupError if its key is not configured, and ValueError if the value is damaged."""
    if not re.fullmatch(SEALED_FORM, sealed):
        raise ValueError("it is not in the form of an encrypted value")
    name, _, encoded = sealed.partition(":")
    raw = base64.b64decode(encoded)
    try:
        return require_key(name).decrypt(raw[:12], raw[12:], None)
    except InvalidTag:
        raise ValueError("it fails the check of its encryption") from None
