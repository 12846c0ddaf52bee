"""Random tokens, of which only a hash is stored. They cannot be guessed, so a quick hash is enough."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.strip().encode(errors="replace")).digest()
