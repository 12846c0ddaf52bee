"""Keep running counts, for reports, charts and metrics. See app.monitoring.models."""

from alembic import op

revision = "0002"
down_revision = "0001"

_COUNT_DELIVERIES = """
    WITH changed AS (
        INSERT INTO webhook_delivery_count_changes
        SELECT subscription_id, (accepted_at AT TIME ZONE 'UTC')::date, event_type,
            sum(sign * (state = 'pending')::int), sum(sign * (state = 'delivered')::int),
            sum(sign * (state = 'retrying')::int), sum(sign * (state = 'dead')::int),
            sum(sign * (state = 'ended')::int), sum(sign * attempt_number),
            coalesce(sum(sign * date_part('epoch', delivered_at - accepted_at)), 0)
        FROM ({rows}) d GROUP BY 1, 2, 3
        RETURNING pending + retrying AS unfinished)
    INSERT INTO webhook_tally_changes
    SELECT now(), 'backlog', '', sum(unfinished), 0 FROM changed HAVING sum(unfinished) <> 0"""
_ADDED, _REMOVED = "SELECT 1 AS sign, * FROM new_rows", "SELECT -1 AS sign, * FROM old_rows"

_TALLY_ATTEMPTS = """
    INSERT INTO webhook_tally_changes
    SELECT date_trunc('minute', created_at), 'attempts', coalesce(error_kind, 'delivered'), count(*),
        sum(duration_ms) / 1000.0
    FROM new_rows GROUP BY 1, 3
    UNION ALL
    SELECT date_trunc('minute', created_at), 'delivered',
        ('{0.05,0.1,0.25,0.5,1,2.5,5,10,30,60,300,1800,3600,21600,86400,+Inf}'::text[])[1 + width_bucket(
            event_age_seconds, '{0.05,0.1,0.25,0.5,1,2.5,5,10,30,60,300,1800,3600,21600,86400}'::float8[])],
        count(*), sum(event_age_seconds)
    FROM new_rows WHERE delivered_at IS NOT NULL GROUP BY 1, 3"""

_TALLY_BY = """
    INSERT INTO webhook_tally_changes
    SELECT date_trunc('minute', created_at), '{name}', {label}, count(*), 0 FROM new_rows GROUP BY 1, 3"""

_TRIGGERS = (
    ("webhook_deliveries", "insert", _COUNT_DELIVERIES.format(rows=_ADDED)),
    ("webhook_deliveries", "update", _COUNT_DELIVERIES.format(rows=f"{_ADDED} UNION ALL {_REMOVED}")),
    ("webhook_deliveries", "delete", _COUNT_DELIVERIES.format(rows=_REMOVED)),
    ("webhook_delivery_attempts", "insert", _TALLY_ATTEMPTS),
    ("webhook_events", "insert", _TALLY_BY.format(name="accepted", label="source")),
    ("webhook_rejected_events", "insert", _TALLY_BY.format(name="rejected", label="reason")),
)
_TABLES = {
    "insert": "NEW TABLE AS new_rows",
    "update": "OLD TABLE AS old_rows NEW TABLE AS new_rows",
    "delete": "OLD TABLE AS old_rows",
}


def upgrade() -> None:
    for table, operation, statement in _TRIGGERS:
        name = f"{table}_count_{operation}"
        op.execute(f"""
            CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN {statement}; RETURN NULL; END $$;
            CREATE TRIGGER {name} AFTER {operation} ON {table} REFERENCING {_TABLES[operation]}
            FOR EACH STATEMENT EXECUTE FUNCTION {name}()""")


def downgrade() -> None:
    for table, operation, _ in _TRIGGERS:
        op.execute(f"DROP FUNCTION {table}_count_{operation} CASCADE")
