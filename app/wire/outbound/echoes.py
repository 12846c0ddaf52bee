"""Masking the secrets that a server echoes, in every encoding in which a secret may travel."""

import base64
import json
from collections.abc import Iterable
from typing import AnyStr
from urllib.parse import quote, quote_plus

MASK = "********"

_MIN_MASKED_LENGTH = 4
"""Masking a shorter secret would garble ordinary words in a reply, and the gaps would give the secret away."""


def basic_credentials(username: str, password: str) -> str:
    return base64.b64encode(f"{username}:{password}".encode()).decode()


def spellings(*secrets: str) -> list[str]:
    """Return each secret as it is, and as it appears in JSON, in a URL and in a header.

    The longest spellings come first, because one spelling may contain another.
    """
    found = {spelling for secret in secrets if len(secret) >= _MIN_MASKED_LENGTH for spelling in _encodings(secret)}
    return sorted(found, key=len, reverse=True)


def _encodings(secret: str) -> list[str]:
    if secret.isascii() and secret.isalnum():  # Generated secrets are, and no encoding changes them.
        return [secret]
    in_json = [json.dumps(secret, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False)]
    in_urls = [quote(secret, safe=""), quote_plus(secret)]
    return [secret, *in_json, in_json[0].replace("/", r"\/"), secret.encode().decode("latin-1"), *in_urls]


def hide(text: AnyStr, hidden: Iterable[str]) -> AnyStr:
    """Mask each of the `spellings` in `hidden`. A reply's body is masked as bytes, since it may not be text."""
    for secret in hidden:
        text = text.replace(secret.encode(), MASK.encode()) if isinstance(text, bytes) else text.replace(secret, MASK)
    return text
