"""The key by which a receiver can drop a repeat, even one that Hooklane has accepted again under new ids."""

import hashlib

IDEMPOTENCY_HEADER = "idempotency-key"


def idempotency_key(subscription_id: int, event_id: int, fingerprint: bytes | memoryview | None) -> str:
    """Return the key of one event for one subscription.

    The fingerprint is a keyed hash of all that makes an event a repeat, so no producer's id can be guessed from the
    result. An event that was stored without a fingerprint is known by its id.
    """
    event = b"%d" % event_id if fingerprint is None else bytes(fingerprint)
    return hashlib.blake2s(b"%d:%b" % (subscription_id, event), digest_size=16).hexdigest()
