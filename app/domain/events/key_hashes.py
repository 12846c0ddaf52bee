"""The keyed hash that takes the place of an erased event's ordering key.

An ordering key may name a person, as an email address does. A search computes the same hash from the key, and so still
finds the event's history. Without the secret, nobody can test a guess against a copy of the database.

The secret is random and stored encrypted, and is not derived from WEBHOOK_SECRET_KEY. So `hooklane rekey` can encrypt
it again, and the hashes stay valid when that setting is rotated.
"""

import hmac
import secrets
from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy.orm import Mapped

from app.errors import SetupError
from app.foundation import vault
from app.foundation.database import Base, Id
from app.foundation.statements import Runner


class HashSecret(Base):
    """The first erasure makes one. Another is made only by a race, or if none can be decrypted any more."""

    __tablename__ = "webhook_hash_secrets"

    id: Mapped[Id]
    secret_encrypted: Mapped[str]


class KeyHasher:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def hash(self, key: str) -> str:
        """Letter case is ignored, as it is in a search."""
        return f"erased:{hmac.digest(self._secret, key.lower().encode(), 'sha256')[:16].hex()}"


def _read_hashers(run: Runner) -> list[KeyHasher]:
    hashers = []
    for row in run("SELECT secret_encrypted FROM webhook_hash_secrets ORDER BY id"):
        with suppress(SetupError, ValueError):  # A lost encryption key must stop neither searches nor erasures.
            hashers.append(KeyHasher(vault.unseal(row.secret_encrypted)))
    return hashers


def current_hasher(run: Runner) -> KeyHasher:
    """Create the secret in the caller's transaction, if there is none yet."""
    if hashers := _read_hashers(run):
        return hashers[0]
    secret = secrets.token_bytes(32)
    run("INSERT INTO webhook_hash_secrets (secret_encrypted) VALUES (%(sealed)s)", sealed=vault.seal(secret))
    return KeyHasher(secret)


def hashes_of(run: Runner, keys: Iterable[str]) -> set[str]:
    """Return every hash that an erasure may have left in place of these keys."""
    hashers = _read_hashers(run)
    return {hasher.hash(key) for key in keys for hasher in hashers}
