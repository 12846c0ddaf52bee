"""Hand out no id twice after a failover, and index a subscription's URL by its hash, so that any URL fits."""

from alembic import op

from app.errors import SetupError

revision = "0010"
down_revision = "0009"

# A replica that lagged, or a backup, does not know the last ids that were handed out, and a receiver would drop a
# second use of one as a repeat. So before a server's first id they leap: past any that it can have missed, whatever
# its clock says, and at least to the clock in microseconds, which is ahead of any backup.
#
# `webhook_ids_server` says for which run of which server they last leapt. It is a sequence because it must change at
# once for everyone, and stay changed if a publisher's transaction rolls back.
_IDS = """
    SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

    CREATE SEQUENCE webhook_ids_server;

    CREATE OR REPLACE FUNCTION webhook_advance_ids() RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
    DECLARE
        most_missed CONSTANT bigint := 1000000000;
        clock bigint := extract(epoch FROM clock_timestamp()) * 1000000;
        -- A dump that is restored on the same server gets new oids.
        server bigint := extract(epoch FROM pg_postmaster_start_time()) * 1000000 + 'webhook_ids'::regclass::bigint;
    BEGIN
        IF (SELECT last_value FROM webhook_ids_server) = server THEN
            RETURN;
        END IF;
        BEGIN
            PERFORM pg_advisory_xact_lock(hashtext('webhook_ids'));
            IF (SELECT last_value FROM webhook_ids_server) <> server THEN
                -- The remainder keeps two replicas apart that are promoted from the same point.
                PERFORM setval('webhook_ids', greatest(clock, last_value + most_missed + clock % most_missed))
                FROM webhook_ids;
                PERFORM setval('webhook_ids_server', server);
            END IF;
            -- Gives the lock back now, however long the caller's transaction lasts.
            RAISE SQLSTATE 'HL000';
        EXCEPTION WHEN SQLSTATE 'HL000' THEN
            RETURN;
        END;
    END $$;

    -- Our own connections call the function above as they open. A publisher's do not.
    CREATE FUNCTION webhook_next_id() RETURNS bigint LANGUAGE sql
    BEGIN ATOMIC SELECT webhook_advance_ids(); SELECT nextval('webhook_ids'); END;
    GRANT EXECUTE ON FUNCTION webhook_advance_ids, webhook_next_id TO PUBLIC;
    ALTER TABLE webhook_outbox ALTER id SET DEFAULT webhook_next_id()"""

_SUBSCRIPTIONS = """
    DROP INDEX uq_webhook_subs;
    CREATE UNIQUE INDEX uq_webhook_subs ON webhook_subscriptions (franchise_id, store_id, md5(webhook_url))
    NULLS NOT DISTINCT WHERE is_active AND deleted_at IS NULL"""


def upgrade() -> None:
    for sql in (_IDS, _SUBSCRIPTIONS):
        op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
