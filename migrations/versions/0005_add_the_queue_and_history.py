"""Make the queue, the history and one table of sums. The old tables stay, renamed, until their rows have moved."""

from alembic import op
from sqlalchemy import text

from app.errors import SetupError

revision = "0005"
down_revision = "0004"

# Processes that work on the old tables connect under this name, and later ones under another.
_OLD_CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'hooklane'"""

_SET_OLD_TABLES_ASIDE = """
    DROP FUNCTION webhook_deliveries_count_insert, webhook_deliveries_count_update, webhook_deliveries_count_delete,
        webhook_delivery_attempts_count_insert, webhook_events_count_insert, webhook_rejected_events_count_insert
        CASCADE;
    ALTER TABLE webhook_delivery_actions DROP CONSTRAINT fk_webhook_delivery_actions_delivery_id;
    ALTER TABLE webhook_events RENAME TO webhook_old_events;
    ALTER TABLE webhook_deliveries RENAME TO webhook_old_deliveries;
    ALTER TABLE webhook_delivery_attempts RENAME TO webhook_old_attempts;
    ALTER INDEX pk_webhook_events RENAME TO pk_webhook_old_events;
    DROP INDEX ix_webhook_events_created, ix_webhook_events_franchise, ix_webhook_events_franchise_type,
        ix_webhook_events_ordering_key, ix_webhook_events_target_subscription_id, ix_webhook_events_type,
        ix_webhook_attempts_subscription"""

_EVENTS = """
    CREATE TABLE webhook_events (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        occurred_at timestamptz NOT NULL,
        produced_at timestamptz,
        target_subscription_id bigint,
        size integer NOT NULL,
        type text NOT NULL,
        source text NOT NULL,
        format text NOT NULL,
        source_position text,
        source_event_id text,
        franchise_id text,
        store_id text,
        ordering_key text,
        callback_version text,
        notify_url text,
        expired_for bigint[],
        content bytea,
        CONSTRAINT pk_webhook_events PRIMARY KEY (created_at, id)
    ) PARTITION BY RANGE (created_at);
    CREATE INDEX ix_webhook_events_id ON webhook_events (id);
    CREATE INDEX ix_webhook_events_type ON webhook_events (type, hashtext(COALESCE(franchise_id, ''::text)));
    CREATE INDEX ix_webhook_events_franchise ON webhook_events (hashtext(COALESCE(franchise_id, ''::text)), created_at);
    CREATE INDEX ix_webhook_events_ordering_key ON webhook_events (hashtext(lower(ordering_key)))
        WHERE ordering_key IS NOT NULL;
    CREATE INDEX ix_webhook_events_target ON webhook_events (target_subscription_id, created_at)
        WHERE target_subscription_id IS NOT NULL;

    CREATE TABLE webhook_event_digests (
        id_hash bigint NOT NULL,
        scope_hash bigint NOT NULL,
        event_id bigint NOT NULL,
        accepted_at timestamptz NOT NULL,
        CONSTRAINT pk_webhook_event_digests PRIMARY KEY (id_hash, scope_hash))"""

_QUEUE = """
    CREATE TABLE webhook_queue (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        event_id bigint NOT NULL,
        subscription_id bigint NOT NULL,
        version_id bigint NOT NULL,
        revision bigint NOT NULL DEFAULT 0,
        accepted_at timestamptz NOT NULL,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        next_attempt_at timestamptz,
        retry_requested_at timestamptz,
        delivered_at timestamptz,
        finished_at timestamptz,
        order_at timestamptz,
        due_at timestamptz NOT NULL GENERATED ALWAYS AS (COALESCE(retry_requested_at, next_attempt_at,
            finished_at)) STORED,
        attempt_number integer NOT NULL DEFAULT 0,
        attempts_before_replay integer NOT NULL DEFAULT 0,
        tier integer NOT NULL GENERATED ALWAYS AS (CASE WHEN retry_requested_at IS NOT NULL THEN 0
            WHEN is_parked THEN 3 WHEN is_replay THEN 2 ELSE 1 END) STORED,
        is_replay boolean NOT NULL DEFAULT false,
        is_parked boolean NOT NULL DEFAULT false,
        state text NOT NULL DEFAULT 'pending',
        event_type text NOT NULL,
        error text,
        error_kind text,
        order_key text,
        order_stream text,
        CONSTRAINT pk_webhook_queue PRIMARY KEY (id),
        CONSTRAINT ck_webhook_queue_state CHECK (state IN ('pending', 'delivered', 'retrying', 'dead', 'ended')),
        CONSTRAINT ck_webhook_queue_due CHECK ((state IN ('pending', 'retrying')) = (next_attempt_at IS NOT NULL)),
        CONSTRAINT ck_webhook_queue_delivered CHECK ((state = 'delivered') = (delivered_at IS NOT NULL)),
        CONSTRAINT ck_webhook_queue_finished CHECK ((finished_at IS NULL) = (next_attempt_at IS NOT NULL))
    ) WITH (autovacuum_vacuum_scale_factor = 0.02);
    CREATE INDEX ix_webhook_queue_due ON webhook_queue (subscription_id, tier, due_at, id) WHERE tier < 3;
    CREATE INDEX ix_webhook_queue_order ON webhook_queue (subscription_id, order_key, order_at, id)
        WHERE next_attempt_at IS NOT NULL AND order_key IS NOT NULL;
    CREATE INDEX ix_webhook_queue_event ON webhook_queue (accepted_at, event_id);
    CREATE INDEX ix_webhook_queue_subscription ON webhook_queue (subscription_id, accepted_at)"""

_HISTORY = """
    CREATE TABLE webhook_history (
        id bigint NOT NULL,
        event_id bigint NOT NULL,
        subscription_id bigint NOT NULL,
        version_id bigint NOT NULL,
        accepted_at timestamptz NOT NULL,
        finished_at timestamptz NOT NULL,
        created_at timestamptz,
        delivered_at timestamptz,
        signed_at bigint,
        attempt_number integer NOT NULL,
        duration_ms integer,
        response_status smallint,
        state text NOT NULL,
        event_type text NOT NULL,
        error text,
        error_kind text,
        signature text,
        request_headers json,
        response_headers json,
        response_body bytea,
        CONSTRAINT ck_webhook_history_state CHECK (state IN ('delivered', 'dead', 'ended'))
    ) PARTITION BY RANGE (accepted_at);
    CREATE INDEX ix_webhook_history_id ON webhook_history (id);
    CREATE INDEX ix_webhook_history_event ON webhook_history (accepted_at, event_id);
    CREATE INDEX ix_webhook_history_subscription ON webhook_history (subscription_id, accepted_at);
    CREATE INDEX ix_webhook_history_type ON webhook_history (event_type);
    CREATE INDEX ix_webhook_history_state ON webhook_history (state, accepted_at) WHERE state <> 'delivered';
    CREATE INDEX ix_webhook_history_failed ON webhook_history (subscription_id, state, accepted_at)
        WHERE state <> 'delivered';
    CREATE INDEX ix_webhook_history_finished ON webhook_history USING brin (finished_at) WITH (autosummarize = on);

    CREATE TABLE webhook_attempts (
        delivery_id bigint NOT NULL,
        accepted_at timestamptz NOT NULL,
        created_at timestamptz NOT NULL,
        version_id bigint NOT NULL,
        keys_version_id bigint,
        next_attempt_at timestamptz,
        signed_at bigint,
        attempt_number integer NOT NULL,
        duration_ms integer NOT NULL,
        response_status smallint,
        has_usual_headers boolean NOT NULL,
        signature text,
        error text,
        error_kind text,
        request_url text,
        request_headers json,
        response_headers json,
        response_body bytea
    ) PARTITION BY RANGE (accepted_at);
    CREATE INDEX ix_webhook_attempts_delivery ON webhook_attempts (delivery_id)"""

# Attaching, unlike CREATE TABLE ... PARTITION OF, does not lock the parent against readers and writers.
_PARTITIONS = """
    CREATE TABLE webhook_events_other PARTITION OF webhook_events DEFAULT;
    CREATE TABLE webhook_history_other PARTITION OF webhook_history DEFAULT;
    CREATE TABLE webhook_attempts_other PARTITION OF webhook_attempts DEFAULT;
    CREATE TABLE webhook_partitions (
        starts_on date NOT NULL,
        ends_on date NOT NULL,
        CONSTRAINT pk_webhook_partitions PRIMARY KEY (starts_on));

    CREATE FUNCTION webhook_add_partition(starts_on date, ends_on date) RETURNS void LANGUAGE plpgsql AS $$
    DECLARE
        parent text;
        child text;
    BEGIN
        INSERT INTO webhook_partitions VALUES (starts_on, ends_on);
        FOREACH parent IN ARRAY ARRAY['webhook_events', 'webhook_history', 'webhook_attempts'] LOOP
            child := parent || to_char(starts_on, '_YYYYMMDD');
            EXECUTE format('CREATE TABLE %I (LIKE %I INCLUDING CONSTRAINTS)', child, parent);
            EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', parent, child,
                timezone('UTC', starts_on::timestamp), timezone('UTC', ends_on::timestamp));
        END LOOP;
    END $$;

    -- About thirty at most for what is stored, and one for each of the next days.
    WITH stored AS (
        SELECT (min(created_at) AT TIME ZONE 'UTC')::date AS first, (now() AT TIME ZONE 'UTC')::date AS today
        FROM webhook_old_events
    ), sized AS (SELECT *, 1 + greatest(0, today - first - 2) / 31 AS days FROM stored)
    SELECT webhook_add_partition(first + n, least(first + n + days, today))
    FROM sized, generate_series(0, today - first - 1, days) AS n;
    SELECT webhook_add_partition(today + n, today + n + 1)
    FROM CAST(now() AT TIME ZONE 'UTC' AS date) AS today, generate_series(0, 2) AS n"""

_SUM_COLUMNS = """
    at timestamptz NOT NULL, subscription_id bigint NOT NULL, count bigint NOT NULL, attempts bigint NOT NULL,
    seconds float8 NOT NULL, name text NOT NULL, label text NOT NULL, event_type text NOT NULL"""

# The counts of deliveries are taken afresh, by the triggers, as the rows move.
_SUMS = f"""
    CREATE TABLE webhook_sum_changes ({_SUM_COLUMNS}) WITH (autovacuum_vacuum_scale_factor = 0);
    CREATE TABLE webhook_sums (
        {_SUM_COLUMNS}, grain text NOT NULL,
        CONSTRAINT pk_webhook_sums PRIMARY KEY (grain, subscription_id, at, name, label, event_type));
    INSERT INTO webhook_sums SELECT at, 0, count, 0, total, name, label, '', grain
    FROM webhook_tallies WHERE name <> 'backlog';
    INSERT INTO webhook_sum_changes SELECT at, 0, count, 0, total, name, label, ''
    FROM webhook_tally_changes WHERE name <> 'backlog';
    DROP TABLE webhook_tallies, webhook_tally_changes, webhook_delivery_counts, webhook_delivery_count_changes"""

_COUNT_DELIVERIES = """
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        '{name}', state, event_type
    FROM ({rows}) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0"""
_ADDED, _REMOVED = "SELECT 1 AS sign, * FROM new_rows", "SELECT -1 AS sign, * FROM old_rows"
_CHANGES = {
    "insert": ("NEW TABLE AS new_rows", _ADDED),
    "update": ("OLD TABLE AS old_rows NEW TABLE AS new_rows", f"{_ADDED} UNION ALL {_REMOVED}"),
    "delete": ("OLD TABLE AS old_rows", _REMOVED),
}

_LANES = """
    ALTER TABLE webhook_lanes RENAME retarget_version_id TO retargeted_version_id;
    ALTER TABLE webhook_lanes
        ADD is_retargeting boolean NOT NULL DEFAULT false, ADD progress_at timestamptz, ADD excused_until timestamptz,
        ADD behind_at timestamptz, ADD behind_seconds float8, ADD problem text;
    UPDATE webhook_lanes SET is_retargeting = retargeted_version_id IS NOT NULL, excused_until = now()"""

_CATALOG = """
    CREATE TABLE webhook_catalog (version bigint NOT NULL);
    INSERT INTO webhook_catalog VALUES (nextval('webhook_ids'));
    CREATE FUNCTION webhook_catalog_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN UPDATE webhook_catalog SET version = nextval('webhook_ids'); RETURN NULL; END $$;
    CREATE TRIGGER webhook_catalog_change AFTER INSERT OR UPDATE OR DELETE ON webhook_event_types
    FOR EACH STATEMENT EXECUTE FUNCTION webhook_catalog_change();
    CREATE TRIGGER webhook_catalog_change AFTER INSERT OR UPDATE ON webhook_subscriptions
    FOR EACH STATEMENT EXECUTE FUNCTION webhook_catalog_change()"""

# The notification now says where to read from, so that a drain need not pass the rows that it has deleted.
_OUTBOX = """
    CREATE OR REPLACE FUNCTION webhook_outbox_notify() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF coalesce(current_setting('hooklane.has_notified', true), '') = '' THEN
            PERFORM pg_notify('webhook_outbox', min(id)::text), set_config('hooklane.has_notified', 'on', true)
            FROM new_rows HAVING count(*) > 0;
        END IF;
        RETURN NULL;
    END $$;
    CREATE OR REPLACE TRIGGER webhook_outbox_notify AFTER INSERT ON webhook_outbox REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION webhook_outbox_notify()"""

_MAINTENANCE = """
    CREATE TABLE webhook_schedule (
        name text NOT NULL,
        due_at timestamptz NOT NULL,
        trouble_since timestamptz,
        CONSTRAINT pk_webhook_schedule PRIMARY KEY (name));
    ALTER TABLE webhook_replays
        ADD counted bigint NOT NULL DEFAULT 0, ADD counted_to_at timestamptz,
        ADD counted_to_id bigint NOT NULL DEFAULT 0;
    INSERT INTO webhook_event_types (code, description, example, is_system) VALUES
        ('webhook.subscription.unreadable', 'What is stored of a subscription cannot be read.',
         '{"kind": "subscription_unreadable", "subscriber_name": "Example", "count": 1}', true),
        ('webhook.work.stalled', 'Work is waiting, and none is being done.',
         '{"kind": "work_stalled", "last_error": "No worker is running.", "count": 1}', true)
    ON CONFLICT DO NOTHING;
    CREATE TABLE webhook_old_rows_moved (name text PRIMARY KEY, last_id bigint NOT NULL, count bigint NOT NULL);
    INSERT INTO webhook_old_rows_moved VALUES ('events', 0, 0), ('deliveries', 0, 0)"""


def _run(sql: str) -> None:
    op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def _count_deliveries(table: str, name: str) -> None:
    for operation, (tables, rows) in _CHANGES.items():
        function = f"{table}_count_{operation}"
        _run(f"""
            CREATE FUNCTION {function}() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN {_COUNT_DELIVERIES.format(name=name, rows=rows)}; RETURN NULL; END $$;
            CREATE TRIGGER {function} AFTER {operation} ON {table} REFERENCING {tables}
            FOR EACH STATEMENT EXECUTE FUNCTION {function}()""")


def upgrade() -> None:
    if connections := op.get_bind().scalar(text(_OLD_CONNECTIONS)):
        raise SetupError(
            f"Processes of the earlier release still have {connections} connections to this database, and cannot "
            "work on the new schema; stop them all, then run hooklane migrate again."
        )
    _run(_SET_OLD_TABLES_ASIDE)
    for sql in (_EVENTS, _QUEUE, _HISTORY, _PARTITIONS, _SUMS, _LANES, _CATALOG, _OUTBOX, _MAINTENANCE):
        _run(sql)
    _count_deliveries("webhook_queue", "queued")
    _count_deliveries("webhook_history", "finished")


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
