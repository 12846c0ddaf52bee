"""The header `Idempotency-Key`, which stands in for a missing `source_event_id` when publishing."""

from collections.abc import Sequence

from app.domain.events.incoming import Incoming
from app.foundation.fields import id_from

HEADER = "Idempotency-Key"


def _read_key(header: str | None) -> str | None:
    """The IETF's draft puts the key in double quotes, and most clients do not. WSGI reads a header as Latin-1."""
    if header is None:
        return None
    key = header.encode("latin-1").decode(errors="backslashreplace").strip()
    return id_from(key[1:-1] if len(key) > 1 and key[0] == key[-1] == '"' else key)


def source_event_id_of(own_id: str | None, header: str | None) -> str | None:
    return own_id or _read_key(header)


def identify_batch(items: Sequence[Incoming], header: str | None) -> None:
    """Give each event that has no id the key and its position, as in `key#0`."""
    if key := _read_key(header):
        for position, item in enumerate(items):
            item.source_event_id = item.source_event_id or id_from(f"{key}#{position}")
