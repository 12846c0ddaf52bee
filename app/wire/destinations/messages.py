"""A delivery as a queue carries it: a webhook's body, with the webhook's headers beside it."""

import time
from typing import NamedTuple

from app.foundation import tracing
from app.wire.destinations.base import Parcel
from app.wire.destinations.idempotency import IDEMPOTENCY_HEADER
from app.wire.protocols.base import Protocol


class QueueMessage(NamedTuple):
    key: str | None
    body: bytes
    headers: dict[str, str]

    @property
    def size(self) -> int:
        return len(self.body) + sum(len(name) + len(value.encode()) for name, value in self.headers.items())


def build_message(protocol: Protocol, parcel: Parcel) -> QueueMessage:
    """The message is signed as a webhook is, so a consumer can verify it with the same code."""
    body, built, _ = protocol.build(parcel.message, int(time.time()))
    # The body is always JSON, and SQS has room for only ten attributes.
    headers = {name: value for name, value in built.items() if name != "Content-Type"}
    headers.setdefault(IDEMPOTENCY_HEADER, parcel.idempotency_key)
    if parcel.traceparent:
        headers[tracing.HEADER] = parcel.traceparent
    return QueueMessage(parcel.partition_key, body, headers)
