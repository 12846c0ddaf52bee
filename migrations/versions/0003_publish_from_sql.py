"""Let any language publish from its own transaction."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # With its owner's rights, so that a publisher's role needs only EXECUTE, and can read no table of ours.
    op.execute("""
        SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

        CREATE FUNCTION webhook_publish(
            type text, data text, franchise_id text DEFAULT NULL, store_id text DEFAULT NULL,
            source_event_id text DEFAULT NULL, ordering_key text DEFAULT NULL, occurred_at timestamptz DEFAULT NULL
        ) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
        DECLARE
            known webhook_event_types;
            wanted text := lower(btrim(type));
            number bigint;
        BEGIN
            SELECT * INTO known FROM webhook_event_types WHERE lower(code) = wanted AND NOT is_system;
            IF NOT FOUND THEN
                RAISE invalid_parameter_value USING MESSAGE = format(
                    'The event type %s is not registered. The nearest registered code is %s.', left(type, 200), (
                    -- By the letter pairs that the two share.
                    SELECT code FROM webhook_event_types WHERE NOT is_system ORDER BY (
                        SELECT count(*) FROM generate_series(1, length(code) - 1) AS at
                        WHERE strpos(translate(wanted, ':', '.'), substr(translate(lower(code), ':', '.'), at, 2)) > 0
                    )::float8 / (length(code) + length(wanted)) DESC, code LIMIT 1));
            ELSIF data IS NULL THEN
                RAISE null_value_not_allowed USING MESSAGE = 'An event''s data must not be null.';
            ELSIF length(data) > known.max_content_length THEN
                RAISE string_data_right_truncation USING MESSAGE = format(
                    'It is %s characters, and the max_content_length of %s is %s.',
                    length(data), known.code, known.max_content_length);
            ELSIF occurred_at NOT BETWEEN '1900-01-02' AND '9000-01-01' THEN
                RAISE datetime_field_overflow USING MESSAGE = 'occurred_at must be from 1900 to 9000.';
            END IF;
            INSERT INTO webhook_outbox
                (source, type, data, franchise_id, store_id, source_event_id, ordering_key, occurred_at)
            VALUES ('sql', known.code, convert_to(data, 'UTF8'), franchise_id, store_id, source_event_id,
                ordering_key, coalesce(occurred_at, statement_timestamp()))
            RETURNING id INTO number;
            RETURN 'evt_' || to_hex(number);
        END $$;
        REVOKE EXECUTE ON FUNCTION webhook_publish FROM PUBLIC;

        CREATE FUNCTION webhook_outbox_notify() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN NOTIFY webhook_outbox; RETURN NULL; END $$;
        CREATE TRIGGER webhook_outbox_notify AFTER INSERT ON webhook_outbox
        FOR EACH STATEMENT EXECUTE FUNCTION webhook_outbox_notify();
    """)


def downgrade() -> None:
    op.execute("DROP FUNCTION webhook_publish; DROP FUNCTION webhook_outbox_notify CASCADE")
