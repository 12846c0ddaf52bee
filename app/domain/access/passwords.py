"""Hashing passwords with Argon2id, at the costs that OWASP advises."""

import threading
from contextlib import suppress
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from app.domain.access.tokens import new_token
from app.foundation.runtime import in_a_thread

_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_hashing = threading.BoundedSemaphore(2)


def hash_password(password: str) -> str:
    with _hashing:
        return in_a_thread(lambda: _hasher.hash(password))


@cache
def _hash_of_nobody() -> str:
    return hash_password(new_token())


def is_password(given: str, stored_hash: str | None) -> bool:
    """The check takes as long when no hash is stored, so that timing does not reveal who has an account."""
    compared = stored_hash or _hash_of_nobody()

    def verify() -> bool:
        with suppress(VerificationError):
            return _hasher.verify(compared, given)
        return False

    with _hashing:
        return in_a_thread(verify)
