"""What an integrator's key may not do with a subscription. It relays what customers typed, so it is not trusted."""

from typing import Any

from app.domain.subscriptions.destinations import type_after
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Forbidden
from app.foundation.phrases import Phrase


def check_integrators_type(old: Snapshot, sent: dict[str, Any]) -> None:
    """An integrator manages only the types of destination that a partner could make."""
    for kind in (old.destination_type, type_after(old, sent)):
        if not kind.is_for_partners:
            raise Forbidden(Phrase("destination_is_admins", type=kind.name), "destination")
