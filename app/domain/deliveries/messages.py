"""Building the message that a protocol signs, from a delivery's snapshot and its event."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from app.domain.subscriptions.decryption import OpenVersion
from app.foundation import expressions
from app.foundation.ids import Kind
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Message, Protocol, Secret
from app.wire.protocols.envelope import Envelope


@dataclass(slots=True)
class Route:
    """Where and how a delivery is sent."""

    version: OpenVersion
    keys_version_id: int
    protocol: Protocol
    options: dict[str, Any]

    @classmethod
    def of(cls, version: OpenVersion, rotated: OpenVersion | None) -> Self:
        """A route takes its keys from the last rotation if that came later, so that a leaked key is really retired.

        A chat's token is the service's own, and no rotation replaces it.
        """
        keyed, source = version, version.snapshot
        if rotated and rotated.id > version.id and version.credentials.keys and not source.is_chat:
            keyed = rotated
            if rotated.snapshot.protocol != source.protocol:
                source = rotated.snapshot
        return cls(version, keyed.id, PROTOCOLS[source.protocol], source.protocol_options | keyed.credentials.keys)

    def message(self, delivery_id: int, attempt: int, envelope: Envelope, secrets: Sequence[Secret]) -> Message:
        """Raises ExpressionError if the transform fails."""
        snapshot = self.version.snapshot
        transformed = expressions.render(snapshot.transform, envelope.document()) if snapshot.transform else None
        is_raw = snapshot.payload_format == "raw"
        return Message(Kind.DELIVERY.show(delivery_id), attempt, envelope, self.options, secrets, is_raw, transformed)
