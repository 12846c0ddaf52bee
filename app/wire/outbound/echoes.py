"""The forms in which a secret travels, and taking them out of what a server says back."""

import base64
import json
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

MASK = "********"

_SHORTEST_HIDDEN = 4
"""Masking anything shorter would garble a reply, and so give the secret away."""


def basic_credentials(username: str, password: str) -> str:
    return base64.b64encode(f"{username}:{password}".encode()).decode()


def spellings(*secrets: str) -> list[str]:
    """Each as it is, in JSON, in a URL and in a header. The longest come first, as one may hold another."""
    found = set()
    for secret in secrets:
        if len(secret) >= _SHORTEST_HIDDEN:
            in_json = [json.dumps(secret, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False)]
            found |= {secret, *in_json, in_json[0].replace("/", r"\/"), secret.encode().decode("latin-1")}
            found |= {quote(secret, safe=""), quote_plus(secret)}
    return sorted(found, key=len, reverse=True)


def hide(text: str, hidden: Iterable[str]) -> str:
    for secret in hidden:
        text = text.replace(secret, MASK)
    return text
