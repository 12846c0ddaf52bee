"""Reading as much as possible of damaged settings, so that they can be shown and repaired."""

from contextlib import suppress
from typing import Any

import msgspec

from app.domain.subscriptions.snapshot import BLANK, Snapshot


def readable_settings(settings: Any) -> dict[str, Any]:
    readable = {}
    for field in msgspec.structs.fields(Snapshot):
        with suppress(msgspec.ValidationError, LookupError, TypeError):
            readable[field.name] = msgspec.convert(settings[field.name], field.type)
    return readable


def salvage_snapshot(settings: Any) -> Snapshot:
    """Return every setting that can be read, with the default in place of each other setting."""
    try:
        return msgspec.convert(settings, Snapshot)
    except msgspec.ValidationError:
        return msgspec.structs.replace(BLANK, **readable_settings(settings))
