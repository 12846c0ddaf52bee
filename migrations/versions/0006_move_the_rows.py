"""Copy events, deliveries and attempts to their new tables.

Each batch commits with a note of how far it got, so a run that is cut off goes on from there.
"""

import sys

from alembic import op
from sqlalchemy import text

from app.errors import SetupError

revision = "0006"
down_revision = "0005"

_ROWS = 10_000
_BYTES = 64 * 1_048_576

_NOTE = """
    UPDATE webhook_old_rows_moved
    SET last_id = (SELECT max(id) FROM batch), count = count + (SELECT count(*) FROM batch)
    WHERE name = :name AND EXISTS (SELECT FROM batch) RETURNING count"""
_AFTER_THE_LAST = "id > (SELECT last_id FROM webhook_old_rows_moved WHERE name = :name)"


def _hash(start: int) -> str:
    """Eight bytes of the SHA-256 of the producer's id, as intake takes them."""
    digest = "encode(sha256(convert_to(source_event_id, 'UTF8')), 'hex')"
    return f"CAST(CAST('x' || substr({digest}, {2 * start + 1}, 16) AS bit(64)) AS bigint)"


_EVENT_COLUMNS = """
    id, created_at, occurred_at, produced_at, target_subscription_id, type, source, format, source_position,
    source_event_id, franchise_id, store_id, ordering_key, callback_version, notify_url"""

# The old cleanup left no trace of a delivery that it removed, but it removed all that had finished before some time.
# So only an event older than every finished delivery can have lost one. The subscription 0 marks it as such.
_CLEANED_BEFORE = """
    SELECT coalesce(min(finished_at), now()) FROM webhook_old_deliveries WHERE retry_requested_at IS NULL"""

_MOVE_EVENTS = f"""
    WITH sized AS (
        SELECT *, sum(octet_length(data)) OVER (ORDER BY id) - octet_length(data) AS bytes_before
        FROM webhook_old_events WHERE {_AFTER_THE_LAST} ORDER BY id LIMIT {_ROWS}
    ), batch AS (
        SELECT * FROM sized WHERE bytes_before < {_BYTES}
    ), events AS (
        INSERT INTO webhook_events ({_EVENT_COLUMNS}, size, content, expired_for)
        SELECT {_EVENT_COLUMNS}, octet_length(data), data,
            CASE WHEN created_at < CAST(:cleaned_before AS timestamptz) THEN ARRAY[0] END
        FROM batch
    ), digests AS (
        INSERT INTO webhook_event_digests
        SELECT {_hash(0)}, {_hash(8)} # repeat_scope, id, created_at FROM batch WHERE source_event_id IS NOT NULL
    ) {_NOTE}"""

_QUEUE_COLUMNS = """
    id, event_id, subscription_id, version_id, created_at, next_attempt_at, retry_requested_at, delivered_at,
    finished_at, order_at, attempt_number, attempts_before_replay, is_replay, is_parked, state, event_type, error,
    error_kind, order_key, order_stream"""

_MOVE_DELIVERIES = f"""
    WITH batch AS (
        SELECT *, (SELECT created_at FROM webhook_old_events WHERE id = d.event_id) AS event_at,
            finished_at IS NULL OR retry_requested_at IS NOT NULL AS is_waiting
        FROM webhook_old_deliveries d WHERE {_AFTER_THE_LAST} ORDER BY id LIMIT {_ROWS}
    ), waiting AS (
        INSERT INTO webhook_queue ({_QUEUE_COLUMNS}, accepted_at)
        SELECT {_QUEUE_COLUMNS}, event_at FROM batch WHERE is_waiting
    ), finished AS (
        INSERT INTO webhook_history (id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at,
            delivered_at, attempt_number, state, event_type, error, error_kind)
        SELECT id, event_id, subscription_id, version_id, event_at, finished_at, nullif(created_at, event_at),
            nullif(delivered_at, finished_at), attempt_number, state, event_type, error, error_kind
        FROM batch WHERE NOT is_waiting
    ), attempts AS (
        INSERT INTO webhook_attempts (delivery_id, accepted_at, created_at, version_id, keys_version_id,
            next_attempt_at, attempt_number, duration_ms, response_status, has_usual_headers, error, error_kind,
            request_url, request_headers, response_headers, response_body)
        SELECT d.id, d.event_at, a.created_at, a.version_id, nullif(a.keys_version_id, a.version_id),
            a.next_attempt_at, a.attempt_number, a.duration_ms, a.response_status, false, a.error, a.error_kind,
            a.request_url, a.request_headers, a.response_headers, a.response_body
        FROM batch d CROSS JOIN LATERAL (SELECT * FROM webhook_old_attempts WHERE delivery_id = d.id OFFSET 0) a
    ) {_NOTE}"""


def _move(name: str, statement: str, **parameters: object) -> None:
    connection = op.get_bind()
    total = connection.scalar(text(f"SELECT count(*) FROM webhook_old_{name}"))
    while moved := connection.scalar(text(statement), {"name": name, **parameters}):
        print(f"Moved {moved:,} of {total:,} {name}", file=sys.stderr, flush=True)


def upgrade() -> None:
    with op.get_context().autocommit_block():
        _move("events", _MOVE_EVENTS, cleaned_before=op.get_bind().scalar(text(_CLEANED_BEFORE)))
        _move("deliveries", _MOVE_DELIVERIES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
