"""Replace the ordering keys of the events that earlier releases erased with keyed hashes.

Each batch commits, and a key that is already a hash is passed over, so a run that is cut off can be repeated.
"""

import hmac
import json
import re
import secrets
from functools import cache

from alembic import op
from sqlalchemy import Connection, text

from app.errors import SetupError
from app.foundation import vault

revision = "0020"
down_revision = "0019"
processes_can_stay = True

_ROWS = 5000
_HASH = re.compile(r"erased:[0-9a-f]{32}")

_KEY_NAMES = """
    SELECT DISTINCT left(secret_encrypted, 8) FROM webhook_subscriptions WHERE secret_encrypted ~ '^[0-9a-f]{8}[:]'"""
_READ = """
    SELECT id, ordering_key, {order_id} AS order_id FROM {table}
    WHERE id > :after AND erased_at IS NOT NULL AND coalesce(ordering_key, {order_id}) IS NOT NULL
    ORDER BY id LIMIT :rows"""
_WRITE = """
    UPDATE {table} old
    SET ordering_key = new.ordering_key, {set_order_id}
        source_event_id = CASE WHEN source_event_id = old.ordering_key THEN new.ordering_key ELSE source_event_id END
    FROM json_to_recordset(:rows) AS new(id bigint, ordering_key text, order_id text)
    WHERE old.id = new.id AND old.id = ANY (:ids)"""


def _check_key(connection: Connection) -> None:
    """Hashes cannot be undone, and no search would find them if the processes could not decrypt their secret."""
    names = connection.scalars(text(_KEY_NAMES)).all()
    if names and not any(map(vault.has_key, names)):
        vault.require_key(names[0])


@cache
def _secret(connection: Connection) -> bytes:
    if sealed := connection.scalar(text("SELECT secret_encrypted FROM webhook_hash_secrets ORDER BY id LIMIT 1")):
        return vault.unseal(sealed)
    _check_key(connection)
    secret = secrets.token_bytes(32)
    insert = text("INSERT INTO webhook_hash_secrets (secret_encrypted) VALUES (:sealed)")
    connection.execute(insert, {"sealed": vault.seal(secret)})
    return secret


def _hash(connection: Connection, key: str | None) -> str | None:
    if key is None or _HASH.fullmatch(key):
        return key
    return f"erased:{hmac.digest(_secret(connection), key.lower().encode(), 'sha256')[:16].hex()}"


def _hash_keys(connection: Connection, table: str, *, has_order_id: bool) -> None:
    read = text(_READ.format(table=table, order_id="order_id" if has_order_id else "NULL"))
    write = text(_WRITE.format(table=table, set_order_id="order_id = new.order_id," if has_order_id else ""))
    after = 0
    while rows := connection.execute(read, {"after": after, "rows": _ROWS}).all():
        hashed = [
            {"id": number, "ordering_key": _hash(connection, key), "order_id": _hash(connection, order_id)}
            for number, key, order_id in rows
        ]
        connection.execute(write, {"rows": json.dumps(hashed), "ids": [row.id for row in rows]})
        after = rows[-1].id


def upgrade() -> None:
    with op.get_context().autocommit_block():
        _hash_keys(op.get_bind(), "webhook_events", has_order_id=True)
        _hash_keys(op.get_bind(), "webhook_rejected_events", has_order_id=False)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
