"""An export has masks for secrets. Applied where none is stored behind one, what it stands for must be left out."""

from typing import Any

from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.snapshot import Snapshot
from app.workflows.configuration.steps import Entry


def _masked(members: Any) -> list[str]:
    return [name for name, value in members.items() if value == MASK] if isinstance(members, dict) else []


def drop_unbacked_masks(values: Entry, stored: Snapshot) -> list[str]:
    """Changes `values`, and returns the fields that it took out."""
    dropped = []
    if _masked(values.get("auth")) and stored.auth is None:
        del values["auth"]
        dropped.append("auth")
    for field, kept in (("headers", stored.header_names), ("tls", _masked(stored.tls))):
        unbacked = [name for name in _masked(values.get(field)) if name.lower() not in map(str.lower, kept)]
        for name in unbacked:
            del values[field][name]
            dropped.append(f"{field}.{name}")
        if unbacked and not values[field]:  # To send none would remove all.
            del values[field]
    return dropped
