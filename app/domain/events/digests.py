"""The two hashes by which intake recognizes a repeated event."""

import hashlib
from typing import NamedTuple

from app.foundation import jsontext


class Digest(NamedTuple):
    id_hash: int
    """This hash covers only the producer's id, so that it also serves a search for that id."""
    scope_hash: int


def _number(eight_bytes: bytes) -> int:
    return int.from_bytes(eight_bytes, "big", signed=True)


def digest_of(source_event_id: str, scope: tuple[object, ...] = (), salt: bytes = b"") -> Digest:
    """`scope` is the type, franchise, store and target within which the id is unique."""
    of_id = hashlib.sha256(source_event_id.encode()).digest()
    of_scope = hashlib.blake2b(jsontext.dumps(scope) + salt, digest_size=8).digest()
    return Digest(_number(of_id[:8]), _number(of_id[8:16]) ^ _number(of_scope))
