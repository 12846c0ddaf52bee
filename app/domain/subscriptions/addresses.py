"""Finding the settings that a subscription last had for a topic, queue or bucket that it has left."""

from pathlib import Path

from app.domain.subscriptions.decryption import OpenVersion
from app.foundation.statements import as_rows, read_statements, run_alone

_SQL = read_statements(Path(__file__).with_name("addresses.sql"))


def last_version_at_address_of(version: OpenVersion, subscription_id: int) -> int:
    """Return the id of the newest version that has this version's address, which may be this version itself."""
    members, names = version.snapshot.destination, ("type", *version.snapshot.destination_type.address_names)
    address = as_rows({name: members[name] for name in names})
    (found,) = run_alone(_SQL["find_last_version_at"], subscription=subscription_id, address=address)
    return int(found.id or version.id)
