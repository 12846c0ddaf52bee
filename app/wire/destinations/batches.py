"""The form of a batch: `{"deliveries": [{"id": …, "type": …, "body": …}]}`."""

import hashlib
from collections.abc import Iterable

from app.foundation import jsontext
from app.wire.protocols.base import Message, Protocol

_START, _END = b'{"deliveries":[', b"]}"
EMPTY_BATCH_BYTES = len(_START + _END)
BATCH_SIZE_HEADER = "webhook-batch-size"


def encode_member(protocol: Protocol, message: Message) -> bytes:
    """The member's `body` is what a single send would have been, byte for byte."""
    delivery_id, event_type = jsontext.dumps(message.webhook_id), jsontext.dumps(message.envelope.type)
    return b'{"id":%b,"type":%b,"body":%b}' % (delivery_id, event_type, protocol.body_as_sent(message, ""))


def encode_batch(members: Iterable[bytes]) -> bytes:
    return b"".join((_START, b",".join(members), _END))


def digest_of(names: Iterable[str]) -> str:
    """Return a digest that depends on which names are given, and not on their order."""
    return hashlib.blake2s(",".join(sorted(names)).encode(), digest_size=16).hexdigest()


def batch_id(delivery_ids: Iterable[str]) -> str:
    return f"bat_{digest_of(delivery_ids)}"
