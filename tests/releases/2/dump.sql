--
-- PostgreSQL database dump
--

\restrict wspQjqKKIBmUP1MzXChaf4DJxqRLJdPCYigtM408LO8M9vbEdKHqDaX0qBKIbXc

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: webhook_add_partition(date, date); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_add_partition(starts_on date, ends_on date) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: webhook_advance_ids(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_advance_ids() RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: webhook_catalog_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_catalog_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
    BEGIN UPDATE webhook_catalog SET version = nextval('webhook_ids'); RETURN NULL; END $$;


--
-- Name: webhook_events_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_events_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc('minute', created_at), 0, count(*), 0, 0, 'accepted', source, '' FROM new_rows GROUP BY 1, 7; RETURN NULL; END $$;


--
-- Name: webhook_history_count_delete(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_history_count_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        'finished', state, event_type
    FROM (SELECT -1 AS sign, * FROM old_rows) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_history_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_history_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        'finished', state, event_type
    FROM (SELECT 1 AS sign, * FROM new_rows) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_history_count_update(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_history_count_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        'finished', state, event_type
    FROM (SELECT 1 AS sign, * FROM new_rows UNION ALL SELECT -1 AS sign, * FROM old_rows) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_ids; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.webhook_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: webhook_next_id(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_next_id() RETURNS bigint
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT public.webhook_advance_ids() AS webhook_advance_ids;
 SELECT nextval('public.webhook_ids'::regclass) AS nextval;
END;


--
-- Name: webhook_outbox_notify(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_outbox_notify() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
    BEGIN
        IF coalesce(current_setting('hooklane.has_notified', true), '') = '' THEN
            PERFORM pg_notify('webhook_outbox', min(id)::text), set_config('hooklane.has_notified', 'on', true)
            FROM new_rows HAVING count(*) > 0;
        END IF;
        RETURN NULL;
    END $$;


--
-- Name: webhook_publish(text, text, text, text, text, text, timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_publish(type text, data text, franchise_id text DEFAULT NULL::text, store_id text DEFAULT NULL::text, source_event_id text DEFAULT NULL::text, ordering_key text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: webhook_queue_count_delete(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_queue_count_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        'queued', state, event_type
    FROM (SELECT -1 AS sign, * FROM old_rows) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_queue_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_queue_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        'queued', state, event_type
    FROM (SELECT 1 AS sign, * FROM new_rows) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_queue_count_update(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_queue_count_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc(
            CASE WHEN accepted_at > now() - interval '2 days' THEN 'minute' ELSE 'day' END, accepted_at, 'UTC'),
        subscription_id, sum(sign), sum(sign * attempt_number),
        coalesce(sum(sign * date_part('epoch', coalesce(delivered_at, finished_at) - accepted_at))
            FILTER (WHERE state = 'delivered'), 0),
        'queued', state, event_type
    FROM (SELECT 1 AS sign, * FROM new_rows UNION ALL SELECT -1 AS sign, * FROM old_rows) d GROUP BY 1, subscription_id, state, event_type
    HAVING sum(sign) <> 0 OR sum(sign * attempt_number) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_rejected_events_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_rejected_events_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_sum_changes
    SELECT date_trunc('minute', created_at), 0, count(*), 0, 0, 'rejected', reason, '' FROM new_rows GROUP BY 1, 7; RETURN NULL; END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: webhook_alerts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_alerts (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    subscription_id bigint,
    subscriber_name text,
    webhook_url text,
    last_error text NOT NULL,
    count bigint DEFAULT '0'::bigint NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    announced_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    acknowledged_by text
);


--
-- Name: webhook_api_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_api_keys (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    key_hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    expires_at timestamp with time zone,
    last_used_at timestamp with time zone
);


--
-- Name: webhook_attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_attempts (
    delivery_id bigint NOT NULL,
    accepted_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone NOT NULL,
    version_id bigint NOT NULL,
    keys_version_id bigint,
    next_attempt_at timestamp with time zone,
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
)
PARTITION BY RANGE (accepted_at);


--
-- Name: webhook_attempts_20261229; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_attempts_20261229 (
    delivery_id bigint CONSTRAINT webhook_attempts_delivery_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_attempts_accepted_at_not_null NOT NULL,
    created_at timestamp with time zone CONSTRAINT webhook_attempts_created_at_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_attempts_version_id_not_null NOT NULL,
    keys_version_id bigint,
    next_attempt_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_attempts_attempt_number_not_null NOT NULL,
    duration_ms integer CONSTRAINT webhook_attempts_duration_ms_not_null NOT NULL,
    response_status smallint,
    has_usual_headers boolean CONSTRAINT webhook_attempts_has_usual_headers_not_null NOT NULL,
    signature text,
    error text,
    error_kind text,
    request_url text,
    request_headers json,
    response_headers json,
    response_body bytea
);


--
-- Name: webhook_attempts_20261230; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_attempts_20261230 (
    delivery_id bigint CONSTRAINT webhook_attempts_delivery_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_attempts_accepted_at_not_null NOT NULL,
    created_at timestamp with time zone CONSTRAINT webhook_attempts_created_at_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_attempts_version_id_not_null NOT NULL,
    keys_version_id bigint,
    next_attempt_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_attempts_attempt_number_not_null NOT NULL,
    duration_ms integer CONSTRAINT webhook_attempts_duration_ms_not_null NOT NULL,
    response_status smallint,
    has_usual_headers boolean CONSTRAINT webhook_attempts_has_usual_headers_not_null NOT NULL,
    signature text,
    error text,
    error_kind text,
    request_url text,
    request_headers json,
    response_headers json,
    response_body bytea
);


--
-- Name: webhook_attempts_20261231; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_attempts_20261231 (
    delivery_id bigint CONSTRAINT webhook_attempts_delivery_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_attempts_accepted_at_not_null NOT NULL,
    created_at timestamp with time zone CONSTRAINT webhook_attempts_created_at_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_attempts_version_id_not_null NOT NULL,
    keys_version_id bigint,
    next_attempt_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_attempts_attempt_number_not_null NOT NULL,
    duration_ms integer CONSTRAINT webhook_attempts_duration_ms_not_null NOT NULL,
    response_status smallint,
    has_usual_headers boolean CONSTRAINT webhook_attempts_has_usual_headers_not_null NOT NULL,
    signature text,
    error text,
    error_kind text,
    request_url text,
    request_headers json,
    response_headers json,
    response_body bytea
);


--
-- Name: webhook_attempts_other; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_attempts_other (
    delivery_id bigint CONSTRAINT webhook_attempts_delivery_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_attempts_accepted_at_not_null NOT NULL,
    created_at timestamp with time zone CONSTRAINT webhook_attempts_created_at_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_attempts_version_id_not_null NOT NULL,
    keys_version_id bigint,
    next_attempt_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_attempts_attempt_number_not_null NOT NULL,
    duration_ms integer CONSTRAINT webhook_attempts_duration_ms_not_null NOT NULL,
    response_status smallint,
    has_usual_headers boolean CONSTRAINT webhook_attempts_has_usual_headers_not_null NOT NULL,
    signature text,
    error text,
    error_kind text,
    request_url text,
    request_headers json,
    response_headers json,
    response_body bytea
);


--
-- Name: webhook_audit; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_audit (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    actor text NOT NULL,
    actor_name text,
    action text NOT NULL,
    target_id text
);


--
-- Name: webhook_catalog; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_catalog (
    version bigint NOT NULL
);


--
-- Name: webhook_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_history (
    id bigint NOT NULL,
    event_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    version_id bigint NOT NULL,
    accepted_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone,
    delivered_at timestamp with time zone,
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
    CONSTRAINT ck_webhook_history_state CHECK ((state = ANY (ARRAY['delivered'::text, 'dead'::text, 'ended'::text])))
)
PARTITION BY RANGE (accepted_at);


--
-- Name: webhook_queue; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_queue (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    event_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    version_id bigint NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    accepted_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    next_attempt_at timestamp with time zone,
    retry_requested_at timestamp with time zone,
    delivered_at timestamp with time zone,
    finished_at timestamp with time zone,
    order_at timestamp with time zone,
    due_at timestamp with time zone GENERATED ALWAYS AS (COALESCE(retry_requested_at, next_attempt_at, finished_at)) STORED NOT NULL,
    attempt_number integer DEFAULT 0 NOT NULL,
    attempts_before_replay integer DEFAULT 0 NOT NULL,
    tier integer GENERATED ALWAYS AS (
CASE
    WHEN (retry_requested_at IS NOT NULL) THEN 0
    WHEN is_parked THEN 3
    WHEN is_replay THEN 2
    ELSE 1
END) STORED NOT NULL,
    is_replay boolean DEFAULT false NOT NULL,
    is_parked boolean DEFAULT false NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    event_type text NOT NULL,
    error text,
    error_kind text,
    order_key text,
    order_stream text,
    CONSTRAINT ck_webhook_queue_delivered CHECK (((state = 'delivered'::text) = (delivered_at IS NOT NULL))),
    CONSTRAINT ck_webhook_queue_due CHECK (((state = ANY (ARRAY['pending'::text, 'retrying'::text])) = (next_attempt_at IS NOT NULL))),
    CONSTRAINT ck_webhook_queue_finished CHECK (((finished_at IS NULL) = (next_attempt_at IS NOT NULL))),
    CONSTRAINT ck_webhook_queue_state CHECK ((state = ANY (ARRAY['pending'::text, 'delivered'::text, 'retrying'::text, 'dead'::text, 'ended'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.02');


--
-- Name: webhook_deliveries; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.webhook_deliveries AS
 SELECT webhook_queue.id,
    webhook_queue.event_id,
    webhook_queue.subscription_id,
    webhook_queue.version_id,
    webhook_queue.accepted_at,
    webhook_queue.created_at,
    webhook_queue.next_attempt_at,
    webhook_queue.delivered_at,
    webhook_queue.finished_at,
    webhook_queue.retry_requested_at,
    webhook_queue.attempt_number,
    webhook_queue.attempts_before_replay,
    webhook_queue.state,
    webhook_queue.event_type,
    webhook_queue.error,
    webhook_queue.error_kind,
    webhook_queue.is_replay,
    webhook_queue.is_parked,
    webhook_queue.order_key,
    webhook_queue.order_stream,
    webhook_queue.order_at
   FROM public.webhook_queue
UNION ALL
 SELECT webhook_history.id,
    webhook_history.event_id,
    webhook_history.subscription_id,
    webhook_history.version_id,
    webhook_history.accepted_at,
    COALESCE(webhook_history.created_at, webhook_history.accepted_at) AS created_at,
    NULL::timestamp with time zone AS next_attempt_at,
        CASE
            WHEN (webhook_history.state = 'delivered'::text) THEN COALESCE(webhook_history.delivered_at, webhook_history.finished_at)
            ELSE NULL::timestamp with time zone
        END AS delivered_at,
    webhook_history.finished_at,
    NULL::timestamp with time zone AS retry_requested_at,
    webhook_history.attempt_number,
    0 AS attempts_before_replay,
    webhook_history.state,
    webhook_history.event_type,
    webhook_history.error,
    webhook_history.error_kind,
    false AS is_replay,
    false AS is_parked,
    NULL::text AS order_key,
    NULL::text AS order_stream,
    NULL::timestamp with time zone AS order_at
   FROM public.webhook_history;


--
-- Name: webhook_delivery_actions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_delivery_actions (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    delivery_id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    actor_name text,
    replay_id bigint
);


--
-- Name: webhook_subscription_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_subscription_versions (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    subscription_id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    changed jsonb NOT NULL,
    franchise_id text,
    settings jsonb NOT NULL,
    credentials_encrypted text,
    actor_name text
);


--
-- Name: webhook_delivery_attempts; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.webhook_delivery_attempts AS
 SELECT a.delivery_id,
    v.subscription_id,
    a.version_id,
    COALESCE(a.keys_version_id, a.version_id) AS keys_version_id,
    a.created_at,
    a.next_attempt_at,
        CASE
            WHEN (a.error IS NULL) THEN (a.created_at + ((a.duration_ms)::double precision * '00:00:00.001'::interval))
            ELSE NULL::timestamp with time zone
        END AS delivered_at,
    GREATEST((0)::double precision, (date_part('epoch'::text, (a.created_at - a.accepted_at)) + (((a.duration_ms)::numeric / 1000.0))::double precision)) AS event_age_seconds,
    a.attempt_number,
    a.duration_ms,
    (a.response_status)::integer AS response_status,
    a.error,
    a.error_kind,
    COALESCE(a.request_url, (v.settings ->> 'webhook_url'::text)) AS request_url,
        CASE
            WHEN (NOT a.has_usual_headers) THEN a.request_headers
            ELSE ( SELECT json_object_agg(header.name, header.value) AS json_object_agg
               FROM ( VALUES ('Content-Type'::text,'application/json'::text), ('webhook-id'::text,('dlv_'::text || to_hex(a.delivery_id))), ('webhook-event-type'::text,( SELECT d.event_type
                               FROM public.webhook_deliveries d
                              WHERE ((d.id = a.delivery_id) AND (d.accepted_at = a.accepted_at)))), ('webhook-attempt'::text,(a.attempt_number)::text), ('webhook-timestamp'::text,(a.signed_at)::text), ('webhook-signature'::text,a.signature), ('User-Agent'::text,'Hooklane'::text)
                    UNION ALL
                     SELECT json_each_text.key,
                        json_each_text.value
                       FROM json_each_text(a.request_headers) json_each_text(key, value)) header(name, value)
              WHERE (header.value IS NOT NULL))
        END AS request_headers,
    a.response_headers,
    a.response_body,
    a.accepted_at
   FROM (( SELECT webhook_attempts.delivery_id,
            webhook_attempts.accepted_at,
            webhook_attempts.created_at,
            webhook_attempts.version_id,
            webhook_attempts.keys_version_id,
            webhook_attempts.next_attempt_at,
            webhook_attempts.attempt_number,
            webhook_attempts.duration_ms,
            webhook_attempts.response_status,
            webhook_attempts.error,
            webhook_attempts.error_kind,
            webhook_attempts.request_url,
            webhook_attempts.has_usual_headers,
            webhook_attempts.signed_at,
            webhook_attempts.signature,
            webhook_attempts.request_headers,
            webhook_attempts.response_headers,
            webhook_attempts.response_body
           FROM public.webhook_attempts
        UNION ALL
         SELECT webhook_history.id,
            webhook_history.accepted_at,
            (webhook_history.finished_at - ((webhook_history.duration_ms)::double precision * '00:00:00.001'::interval)),
            webhook_history.version_id,
            NULL::bigint,
            NULL::timestamp with time zone,
            webhook_history.attempt_number,
            webhook_history.duration_ms,
            webhook_history.response_status,
            NULL::text,
            NULL::text,
            NULL::text,
            true,
            webhook_history.signed_at,
            webhook_history.signature,
            webhook_history.request_headers,
            webhook_history.response_headers,
            webhook_history.response_body
           FROM public.webhook_history
          WHERE (webhook_history.duration_ms IS NOT NULL)) a
     LEFT JOIN public.webhook_subscription_versions v ON ((v.id = a.version_id)));


--
-- Name: webhook_emails; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_emails (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    recipient text NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    next_attempt_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    failures bigint DEFAULT '0'::bigint NOT NULL,
    error text
);


--
-- Name: webhook_erasures; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_erasures (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    actor text NOT NULL,
    actor_name text,
    dry_run boolean NOT NULL,
    event_ids bigint[],
    ordering_key text,
    filter text,
    franchise_id text,
    since timestamp with time zone,
    until timestamp with time zone,
    rejected_cursor bigint DEFAULT 0 NOT NULL,
    has_passed_rejected boolean DEFAULT false NOT NULL,
    cursor_at timestamp with time zone,
    cursor_id bigint DEFAULT 0 NOT NULL,
    batches bigint DEFAULT 0 NOT NULL,
    events_scanned bigint DEFAULT 0 NOT NULL,
    events_erased bigint DEFAULT 0 NOT NULL,
    rejected_erased bigint DEFAULT 0 NOT NULL,
    quoting_subjects jsonb DEFAULT '[]'::jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    finished_at timestamp with time zone
);


--
-- Name: webhook_event_digests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_event_digests (
    id_hash bigint NOT NULL,
    scope_hash bigint NOT NULL,
    event_id bigint NOT NULL,
    accepted_at timestamp with time zone NOT NULL
);


--
-- Name: webhook_event_types; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_event_types (
    code text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    schema text,
    example text,
    max_content_length bigint,
    is_system boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    is_active boolean DEFAULT true NOT NULL
);


--
-- Name: webhook_events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_events (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) CONSTRAINT webhook_events_id_not_null1 NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() CONSTRAINT webhook_events_created_at_not_null1 NOT NULL,
    occurred_at timestamp with time zone CONSTRAINT webhook_events_occurred_at_not_null1 NOT NULL,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    size integer NOT NULL,
    type text CONSTRAINT webhook_events_type_not_null1 NOT NULL,
    source text CONSTRAINT webhook_events_source_not_null1 NOT NULL,
    format text CONSTRAINT webhook_events_format_not_null1 NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    callback_version text,
    notify_url text,
    expired_for bigint[],
    content bytea,
    note text,
    erased_at timestamp with time zone,
    order_id text,
    traceparent text
)
PARTITION BY RANGE (created_at);


--
-- Name: webhook_events_20261229; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_events_20261229 (
    id bigint DEFAULT NULL CONSTRAINT webhook_events_id_not_null1 NOT NULL,
    created_at timestamp with time zone DEFAULT NULL CONSTRAINT webhook_events_created_at_not_null1 NOT NULL,
    occurred_at timestamp with time zone CONSTRAINT webhook_events_occurred_at_not_null1 NOT NULL,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    size integer CONSTRAINT webhook_events_size_not_null NOT NULL,
    type text CONSTRAINT webhook_events_type_not_null1 NOT NULL,
    source text CONSTRAINT webhook_events_source_not_null1 NOT NULL,
    format text CONSTRAINT webhook_events_format_not_null1 NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    callback_version text,
    notify_url text,
    expired_for bigint[],
    content bytea,
    note text,
    erased_at timestamp with time zone,
    order_id text,
    traceparent text
);


--
-- Name: webhook_events_20261230; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_events_20261230 (
    id bigint DEFAULT NULL CONSTRAINT webhook_events_id_not_null1 NOT NULL,
    created_at timestamp with time zone DEFAULT NULL CONSTRAINT webhook_events_created_at_not_null1 NOT NULL,
    occurred_at timestamp with time zone CONSTRAINT webhook_events_occurred_at_not_null1 NOT NULL,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    size integer CONSTRAINT webhook_events_size_not_null NOT NULL,
    type text CONSTRAINT webhook_events_type_not_null1 NOT NULL,
    source text CONSTRAINT webhook_events_source_not_null1 NOT NULL,
    format text CONSTRAINT webhook_events_format_not_null1 NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    callback_version text,
    notify_url text,
    expired_for bigint[],
    content bytea,
    note text,
    erased_at timestamp with time zone,
    order_id text,
    traceparent text
);


--
-- Name: webhook_events_20261231; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_events_20261231 (
    id bigint DEFAULT NULL CONSTRAINT webhook_events_id_not_null1 NOT NULL,
    created_at timestamp with time zone DEFAULT NULL CONSTRAINT webhook_events_created_at_not_null1 NOT NULL,
    occurred_at timestamp with time zone CONSTRAINT webhook_events_occurred_at_not_null1 NOT NULL,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    size integer CONSTRAINT webhook_events_size_not_null NOT NULL,
    type text CONSTRAINT webhook_events_type_not_null1 NOT NULL,
    source text CONSTRAINT webhook_events_source_not_null1 NOT NULL,
    format text CONSTRAINT webhook_events_format_not_null1 NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    callback_version text,
    notify_url text,
    expired_for bigint[],
    content bytea,
    note text,
    erased_at timestamp with time zone,
    order_id text,
    traceparent text
);


--
-- Name: webhook_events_other; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_events_other (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) CONSTRAINT webhook_events_id_not_null1 NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() CONSTRAINT webhook_events_created_at_not_null1 NOT NULL,
    occurred_at timestamp with time zone CONSTRAINT webhook_events_occurred_at_not_null1 NOT NULL,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    size integer CONSTRAINT webhook_events_size_not_null NOT NULL,
    type text CONSTRAINT webhook_events_type_not_null1 NOT NULL,
    source text CONSTRAINT webhook_events_source_not_null1 NOT NULL,
    format text CONSTRAINT webhook_events_format_not_null1 NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    callback_version text,
    notify_url text,
    expired_for bigint[],
    content bytea,
    note text,
    erased_at timestamp with time zone,
    order_id text,
    traceparent text
);


--
-- Name: webhook_granted_franchises; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_granted_franchises (
    franchise_id text NOT NULL,
    partner_id bigint NOT NULL
);


--
-- Name: webhook_heartbeats; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_heartbeats (
    part text NOT NULL,
    instance text NOT NULL,
    seen_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    details jsonb NOT NULL,
    stopped_at timestamp with time zone
);


--
-- Name: webhook_history_20261229; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_history_20261229 (
    id bigint CONSTRAINT webhook_history_id_not_null NOT NULL,
    event_id bigint CONSTRAINT webhook_history_event_id_not_null NOT NULL,
    subscription_id bigint CONSTRAINT webhook_history_subscription_id_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_history_version_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_history_accepted_at_not_null NOT NULL,
    finished_at timestamp with time zone CONSTRAINT webhook_history_finished_at_not_null NOT NULL,
    created_at timestamp with time zone,
    delivered_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_history_attempt_number_not_null NOT NULL,
    duration_ms integer,
    response_status smallint,
    state text CONSTRAINT webhook_history_state_not_null NOT NULL,
    event_type text CONSTRAINT webhook_history_event_type_not_null NOT NULL,
    error text,
    error_kind text,
    signature text,
    request_headers json,
    response_headers json,
    response_body bytea,
    CONSTRAINT ck_webhook_history_state CHECK ((state = ANY (ARRAY['delivered'::text, 'dead'::text, 'ended'::text])))
);


--
-- Name: webhook_history_20261230; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_history_20261230 (
    id bigint CONSTRAINT webhook_history_id_not_null NOT NULL,
    event_id bigint CONSTRAINT webhook_history_event_id_not_null NOT NULL,
    subscription_id bigint CONSTRAINT webhook_history_subscription_id_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_history_version_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_history_accepted_at_not_null NOT NULL,
    finished_at timestamp with time zone CONSTRAINT webhook_history_finished_at_not_null NOT NULL,
    created_at timestamp with time zone,
    delivered_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_history_attempt_number_not_null NOT NULL,
    duration_ms integer,
    response_status smallint,
    state text CONSTRAINT webhook_history_state_not_null NOT NULL,
    event_type text CONSTRAINT webhook_history_event_type_not_null NOT NULL,
    error text,
    error_kind text,
    signature text,
    request_headers json,
    response_headers json,
    response_body bytea,
    CONSTRAINT ck_webhook_history_state CHECK ((state = ANY (ARRAY['delivered'::text, 'dead'::text, 'ended'::text])))
);


--
-- Name: webhook_history_20261231; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_history_20261231 (
    id bigint CONSTRAINT webhook_history_id_not_null NOT NULL,
    event_id bigint CONSTRAINT webhook_history_event_id_not_null NOT NULL,
    subscription_id bigint CONSTRAINT webhook_history_subscription_id_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_history_version_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_history_accepted_at_not_null NOT NULL,
    finished_at timestamp with time zone CONSTRAINT webhook_history_finished_at_not_null NOT NULL,
    created_at timestamp with time zone,
    delivered_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_history_attempt_number_not_null NOT NULL,
    duration_ms integer,
    response_status smallint,
    state text CONSTRAINT webhook_history_state_not_null NOT NULL,
    event_type text CONSTRAINT webhook_history_event_type_not_null NOT NULL,
    error text,
    error_kind text,
    signature text,
    request_headers json,
    response_headers json,
    response_body bytea,
    CONSTRAINT ck_webhook_history_state CHECK ((state = ANY (ARRAY['delivered'::text, 'dead'::text, 'ended'::text])))
);


--
-- Name: webhook_history_other; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_history_other (
    id bigint CONSTRAINT webhook_history_id_not_null NOT NULL,
    event_id bigint CONSTRAINT webhook_history_event_id_not_null NOT NULL,
    subscription_id bigint CONSTRAINT webhook_history_subscription_id_not_null NOT NULL,
    version_id bigint CONSTRAINT webhook_history_version_id_not_null NOT NULL,
    accepted_at timestamp with time zone CONSTRAINT webhook_history_accepted_at_not_null NOT NULL,
    finished_at timestamp with time zone CONSTRAINT webhook_history_finished_at_not_null NOT NULL,
    created_at timestamp with time zone,
    delivered_at timestamp with time zone,
    signed_at bigint,
    attempt_number integer CONSTRAINT webhook_history_attempt_number_not_null NOT NULL,
    duration_ms integer,
    response_status smallint,
    state text CONSTRAINT webhook_history_state_not_null NOT NULL,
    event_type text CONSTRAINT webhook_history_event_type_not_null NOT NULL,
    error text,
    error_kind text,
    signature text,
    request_headers json,
    response_headers json,
    response_body bytea,
    CONSTRAINT ck_webhook_history_state CHECK ((state = ANY (ARRAY['delivered'::text, 'dead'::text, 'ended'::text])))
);


--
-- Name: webhook_ids_server; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.webhook_ids_server
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: webhook_kafka_sources; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_kafka_sources (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    name text NOT NULL,
    topic_pattern text NOT NULL,
    format text NOT NULL,
    type_path text,
    data_path text,
    id_path text,
    franchise_path text,
    store_path text,
    ordering_key_path text,
    time_path text,
    type_map json NOT NULL,
    filter text,
    require_franchise boolean NOT NULL,
    start_at timestamp with time zone,
    is_active boolean NOT NULL
);


--
-- Name: webhook_kafka_starts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_kafka_starts (
    group_id text NOT NULL,
    pattern_hash bytea NOT NULL,
    topic_pattern text NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    ends jsonb NOT NULL
);


--
-- Name: webhook_lanes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_lanes (
    subscription_id bigint NOT NULL,
    lease_owner text,
    lease_epoch bigint DEFAULT '0'::bigint NOT NULL,
    lease_expires_at timestamp with time zone,
    held_until timestamp with time zone,
    failure_streak bigint DEFAULT '0'::bigint NOT NULL,
    failing_since timestamp with time zone,
    last_failure_at timestamp with time zone,
    last_error text,
    is_slow boolean DEFAULT false NOT NULL,
    recent_sends double precision[],
    woken_at timestamp with time zone,
    armed_for timestamp with time zone,
    retargeted_version_id bigint,
    is_unparking boolean DEFAULT false NOT NULL,
    is_retargeting boolean DEFAULT false NOT NULL,
    progress_at timestamp with time zone,
    excused_until timestamp with time zone,
    behind_at timestamp with time zone,
    behind_seconds double precision,
    problem text,
    narrowed_at timestamp with time zone,
    narrowed_up_to timestamp with time zone
)
WITH (fillfactor='50');


--
-- Name: webhook_outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_outbox (
    occurred_at timestamp with time zone,
    id bigint DEFAULT public.webhook_next_id() NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    type text NOT NULL,
    source text NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    callback_version text,
    notify_url text,
    data bytea NOT NULL
);


--
-- Name: webhook_partitions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_partitions (
    starts_on date NOT NULL,
    ends_on date NOT NULL
);


--
-- Name: webhook_partner_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_partner_versions (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    partner_id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    changed jsonb NOT NULL,
    settings jsonb NOT NULL,
    actor_name text
);


--
-- Name: webhook_partners; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_partners (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    name text NOT NULL,
    external_id text,
    franchise_ids jsonb NOT NULL,
    allowed_events jsonb NOT NULL,
    contact_email text,
    max_subscriptions bigint NOT NULL,
    is_suspended boolean NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    deleted_at timestamp with time zone
);


--
-- Name: webhook_portal_links; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_portal_links (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    subscription_id bigint,
    token_hash bytea NOT NULL,
    actor text NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    partner_id bigint
);


--
-- Name: webhook_rejected_events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_rejected_events (
    occurred_at timestamp with time zone,
    reason text NOT NULL,
    detail text NOT NULL,
    reprocessed_at timestamp with time zone,
    event_id bigint,
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    type text NOT NULL,
    source text NOT NULL,
    source_position text,
    source_event_id text,
    franchise_id text,
    store_id text,
    ordering_key text,
    produced_at timestamp with time zone,
    target_subscription_id bigint,
    callback_version text,
    notify_url text,
    data bytea NOT NULL,
    record_key bytea,
    record_headers text,
    erased_at timestamp with time zone,
    dismissed_at timestamp with time zone
);


--
-- Name: webhook_replays; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_replays (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    subscription_id bigint NOT NULL,
    actor text NOT NULL,
    include jsonb NOT NULL,
    since timestamp with time zone,
    until timestamp with time zone NOT NULL,
    state text DEFAULT 'running'::text NOT NULL,
    cursor_at timestamp with time zone,
    cursor_id bigint DEFAULT '0'::bigint NOT NULL,
    total bigint,
    scanned bigint DEFAULT '0'::bigint NOT NULL,
    reopened bigint DEFAULT '0'::bigint NOT NULL,
    created bigint DEFAULT '0'::bigint NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    finished_at timestamp with time zone,
    counted bigint DEFAULT 0 NOT NULL,
    counted_to_at timestamp with time zone,
    counted_to_id bigint DEFAULT 0 NOT NULL,
    actor_name text,
    event_type text
);


--
-- Name: webhook_schedule; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_schedule (
    name text NOT NULL,
    due_at timestamp with time zone NOT NULL,
    trouble_since timestamp with time zone
);


--
-- Name: webhook_schema_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_schema_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: webhook_sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_sessions (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    token_hash bytea NOT NULL,
    user_id bigint,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: webhook_submissions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_submissions (
    key bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    sealed text
);


--
-- Name: webhook_subscriptions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_subscriptions (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    franchise_id text,
    store_id text,
    subscriber_name text NOT NULL,
    webhook_url text NOT NULL,
    events jsonb NOT NULL,
    filter text,
    ordered boolean DEFAULT false NOT NULL,
    is_active boolean DEFAULT true NOT NULL,
    is_suspended boolean DEFAULT false NOT NULL,
    switched_off_at timestamp with time zone,
    secret_encrypted text NOT NULL,
    previous_secret_expires_at timestamp with time zone,
    public_key text,
    version_id bigint NOT NULL,
    rotated_version_id bigint,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    deleted_at timestamp with time zone,
    partner_id bigint,
    external_id text,
    shares_url boolean DEFAULT false NOT NULL,
    allowed_events jsonb DEFAULT '[]'::jsonb NOT NULL,
    withdrawn_events jsonb DEFAULT '[]'::jsonb NOT NULL,
    is_partner_suspended boolean DEFAULT false NOT NULL,
    is_on boolean GENERATED ALWAYS AS ((is_active AND (NOT is_suspended) AND (NOT is_partner_suspended) AND (deleted_at IS NULL))) STORED NOT NULL
);


--
-- Name: webhook_sum_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_sum_changes (
    at timestamp with time zone NOT NULL,
    subscription_id bigint NOT NULL,
    count bigint NOT NULL,
    attempts bigint NOT NULL,
    seconds double precision NOT NULL,
    name text NOT NULL,
    label text NOT NULL,
    event_type text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0');


--
-- Name: webhook_sums; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_sums (
    at timestamp with time zone NOT NULL,
    subscription_id bigint NOT NULL,
    count bigint NOT NULL,
    attempts bigint NOT NULL,
    seconds double precision NOT NULL,
    name text NOT NULL,
    label text NOT NULL,
    event_type text NOT NULL,
    grain text NOT NULL
);


--
-- Name: webhook_topic_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_topic_counts (
    source_id bigint NOT NULL,
    topic text NOT NULL,
    accepted bigint NOT NULL,
    skipped bigint NOT NULL,
    rejected bigint NOT NULL,
    last_read_at timestamp with time zone NOT NULL
);


--
-- Name: webhook_users; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_users (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    email text NOT NULL,
    name text,
    role text NOT NULL,
    is_active boolean DEFAULT true NOT NULL,
    password_hash text,
    oidc_subject text,
    invite_hash bytea,
    invite_expires_at timestamp with time zone,
    last_sign_in_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL
);


--
-- Name: webhook_attempts_20261229; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_attempts ATTACH PARTITION public.webhook_attempts_20261229 FOR VALUES FROM ('2026-12-29 00:00:00+00') TO ('2026-12-30 00:00:00+00');


--
-- Name: webhook_attempts_20261230; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_attempts ATTACH PARTITION public.webhook_attempts_20261230 FOR VALUES FROM ('2026-12-30 00:00:00+00') TO ('2026-12-31 00:00:00+00');


--
-- Name: webhook_attempts_20261231; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_attempts ATTACH PARTITION public.webhook_attempts_20261231 FOR VALUES FROM ('2026-12-31 00:00:00+00') TO ('2027-01-01 00:00:00+00');


--
-- Name: webhook_attempts_other; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_attempts ATTACH PARTITION public.webhook_attempts_other DEFAULT;


--
-- Name: webhook_events_20261229; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events ATTACH PARTITION public.webhook_events_20261229 FOR VALUES FROM ('2026-12-29 00:00:00+00') TO ('2026-12-30 00:00:00+00');


--
-- Name: webhook_events_20261230; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events ATTACH PARTITION public.webhook_events_20261230 FOR VALUES FROM ('2026-12-30 00:00:00+00') TO ('2026-12-31 00:00:00+00');


--
-- Name: webhook_events_20261231; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events ATTACH PARTITION public.webhook_events_20261231 FOR VALUES FROM ('2026-12-31 00:00:00+00') TO ('2027-01-01 00:00:00+00');


--
-- Name: webhook_events_other; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events ATTACH PARTITION public.webhook_events_other DEFAULT;


--
-- Name: webhook_history_20261229; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_history ATTACH PARTITION public.webhook_history_20261229 FOR VALUES FROM ('2026-12-29 00:00:00+00') TO ('2026-12-30 00:00:00+00');


--
-- Name: webhook_history_20261230; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_history ATTACH PARTITION public.webhook_history_20261230 FOR VALUES FROM ('2026-12-30 00:00:00+00') TO ('2026-12-31 00:00:00+00');


--
-- Name: webhook_history_20261231; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_history ATTACH PARTITION public.webhook_history_20261231 FOR VALUES FROM ('2026-12-31 00:00:00+00') TO ('2027-01-01 00:00:00+00');


--
-- Name: webhook_history_other; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_history ATTACH PARTITION public.webhook_history_other DEFAULT;


--
-- Data for Name: webhook_alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_alerts (id, kind, subject, subscription_id, subscriber_name, webhook_url, last_error, count, created_at, updated_at, announced_at, acknowledged_at, acknowledged_by) FROM stdin;
1798552190423577	delivery_dead	1798552190423571	1798552190423571	dead	http://127.0.0.77:18077/hooks/dead	HTTP 500	2	2026-12-29 13:49:59.419558+00	2026-12-29 13:49:59.738931+00	2026-12-29 13:49:59.924598+00	\N	\N
1798552190423588	delivery_dead	1798552190423581	1798552190423581	timeout	http://127.0.0.77:18077/hooks/timeout	Timed out after 100 ms while waiting for the reply	1	2026-12-29 13:50:00.062802+00	2026-12-29 13:50:00.062802+00	2026-12-29 13:50:00.919887+00	\N	\N
1798552190423595	delivery_dead	1798552190423589	1798552190423589	bad-transform	http://127.0.0.77:18077/hooks/bad-transform	The transform failed: abs() needs number, not string	1	2026-12-29 13:50:00.258632+00	2026-12-29 13:50:00.258632+00	2026-12-29 13:50:00.919887+00	\N	\N
1798552190423619	delivery_dead	1798552190423613	1798552190423613	gone	http://127.0.0.77:18077/hooks/gone	HTTP 410	1	2026-12-29 13:50:00.866411+00	2026-12-29 13:50:00.866411+00	2026-12-29 13:50:00.919887+00	\N	\N
1798552190423623	subscription_disabled	1798552190423613	1798552190423613	gone	http://127.0.0.77:18077/hooks/gone	The receiver answered 410 Gone.	1	2026-12-29 13:50:00.885573+00	2026-12-29 13:50:00.885573+00	2026-12-29 13:50:01.934511+00	2026-12-29 13:50:00.919078+00	api
1798552190423634	delivery_dead	1798552190423628	1798552190423628	revived	http://127.0.0.77:18077/hooks/revived	HTTP 500	1	2026-12-29 13:50:01.073981+00	2026-12-29 13:50:01.073981+00	2026-12-29 13:50:01.934511+00	\N	\N
1798552190423763	delivery_dead	1798552190423757	1798552190423757	erased	http://127.0.0.77:18077/hooks/erased	HTTP 500	2	2026-12-29 13:50:04.497304+00	2026-12-29 13:50:04.651596+00	2026-12-29 13:50:04.918846+00	\N	\N
1798552190423642	event_rejected	id_conflict	\N	\N	\N	[erased]	1	2026-12-29 13:50:01.350773+00	2026-12-29 13:50:01.350773+00	2026-12-29 13:50:01.934511+00	\N	\N
1798552190423644	event_rejected	schema_mismatch	\N	\N	\N	[erased]	1	2026-12-29 13:50:01.356515+00	2026-12-29 13:50:01.356515+00	2026-12-29 13:50:01.934511+00	\N	\N
1798552190423646	event_rejected	unregistered_type	\N	\N	\N	[erased]	1	2026-12-29 13:50:01.366865+00	2026-12-29 13:50:01.366865+00	2026-12-29 13:50:01.934511+00	\N	\N
1798552190423651	event_rejected	not_json	\N	\N	\N	[erased]	1	2026-12-29 13:50:01.434276+00	2026-12-29 13:50:01.434276+00	2026-12-29 13:50:01.934511+00	\N	\N
1798552190423753	event_rejected	unregistered_type	\N	\N	\N	[erased]	2	2026-12-29 13:50:04.03925+00	2026-12-29 13:50:04.726184+00	2026-12-29 13:50:04.918846+00	\N	\N
\.


--
-- Data for Name: webhook_api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_api_keys (id, name, role, key_hash, created_at, expires_at, last_used_at) FROM stdin;
1798552190423739	publisher	publisher	\\x04f4f4ce2ddd0ea85d11536885541cdc3bcb0c7352be1fdfbba5d73f4900f4f6	2026-12-29 13:50:03.313352+00	\N	\N
1798552190423741	viewer	viewer	\\x138a6fb4cb6b5e82da31a65f6875de6eb44abc342d09f3dc0683183726bbbb00	2026-12-29 13:50:03.319908+00	\N	\N
\.


--
-- Data for Name: webhook_attempts_20261229; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_attempts_20261229 (delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, signed_at, attempt_number, duration_ms, response_status, has_usual_headers, signature, error, error_kind, request_url, request_headers, response_headers, response_body) FROM stdin;
1798552190423268	2026-12-29 13:49:55.440774+00	2026-12-29 13:49:55.543545+00	1798552190423264	\N	2026-12-29 13:49:58.545545+00	1798552195	1	2	503	t	v1,V/lSNnvH5lxa7UQUG+csDIYFbYe1hxBjH8LWPLixB4U=	HTTP 503	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423268	2026-12-29 13:49:55.440774+00	2026-12-29 13:49:58.55826+00	1798552190423264	\N	2026-12-29 13:50:01.56026+00	1798552198	2	2	503	t	v1,zh+43Ej63q8cCqLI5JjW9HtmCT2vTZo3U9WvjVWHBbM=	HTTP 503	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423568	2026-12-29 13:49:58.86706+00	2026-12-29 13:49:58.878959+00	1798552190423564	\N	\N	\N	1	2	200	f	\N	\N	\N	http://127.0.0.77:18077/hooks/mdp?signature=222dc5e1786180f57c42dbf80093eafc3716d7c0&timestamp=1798552198&nonce=odcYVXT0lGY9FhKj&msgSignature=f611f4fc15a14dc34d06956e710b2bb084f6614e&encryptType=aes	{"Content-Type":"application/json;charset=UTF-8","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423570	2026-12-29 13:49:59.026091+00	2026-12-29 13:49:59.031272+00	1798552190423564	\N	\N	\N	1	2	200	f	\N	\N	\N	http://127.0.0.77:18077/hooks/mdp?notified=1&signature=054c5ce918193cd7f4ed88de38cd8754947f0110&timestamp=1798552199&nonce=unVlsLZVdU9am7fQ&msgSignature=8b23842a69ab673eb0cc55eca7f49fb912d4b628&encryptType=aes	{"Content-Type":"application/json;charset=UTF-8","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423576	2026-12-29 13:49:59.184917+00	2026-12-29 13:49:59.202669+00	1798552190423572	\N	2026-12-29 13:49:59.304669+00	1798552199	1	2	500	t	v1,JV9omcDG9Pw8QYOoPecz5gxhdhMy5B/1rHmbewrpagc=	HTTP 500	http_status	\N	\N	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798552190423576	2026-12-29 13:49:59.184917+00	2026-12-29 13:49:59.317779+00	1798552190423572	\N	\N	1798552199	2	1	500	t	v1,JV9omcDG9Pw8QYOoPecz5gxhdhMy5B/1rHmbewrpagc=	HTTP 500	http_status	\N	\N	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798552190423579	2026-12-29 13:49:59.497309+00	2026-12-29 13:49:59.52104+00	1798552190423572	\N	2026-12-29 13:49:59.62304+00	1798552199	1	2	500	t	v1,NqNEkREh9mpuSXAv7+u9yC5dBjTDijMF1JaFBXn+7OQ=	HTTP 500	http_status	\N	\N	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798552190423579	2026-12-29 13:49:59.497309+00	2026-12-29 13:49:59.637435+00	1798552190423572	\N	\N	1798552199	2	1	500	t	v1,NqNEkREh9mpuSXAv7+u9yC5dBjTDijMF1JaFBXn+7OQ=	HTTP 500	http_status	\N	\N	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798552190423586	2026-12-29 13:49:59.844993+00	2026-12-29 13:49:59.859438+00	1798552190423582	\N	\N	1798552199	1	102	\N	t	v1,IX8w6CJzSuj3ira4xmDyfGja+ZjNa11JMQmbe+znKTI=	Timed out after 100 ms while waiting for the reply	timeout	\N	\N	\N	\N
1798552190423594	2026-12-29 13:50:00.141768+00	2026-12-29 13:50:00.158273+00	1798552190423590	\N	\N	\N	1	0	\N	f	\N	The transform failed: abs() needs number, not string	transform	\N	\N	\N	\N
1798552190423601	2026-12-29 13:50:00.301327+00	2026-12-29 13:50:00.323835+00	1798552190423597	\N	2026-12-29 14:50:00.328835+00	1798552200	1	5	500	t	v1,t2lVFAfA/Lp7kLDvJLJvrUO9fU/dgr25x+A5XlEj2FU=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423609	2026-12-29 13:50:00.543482+00	2026-12-29 13:50:00.551872+00	1798552190423605	\N	2026-12-29 14:50:00.552872+00	1798552200	1	1	500	t	v1,iCqF3hKAo9yf9PVEU5gcMhLM+UE199VFr0wZ27bSU8c=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423618	2026-12-29 13:50:00.755065+00	2026-12-29 13:50:00.764995+00	1798552190423614	\N	\N	1798552200	1	1	410	t	v1,ib+sNnsHmVEbP+EoMw9lnTVgj78m2z/lqseI25iw6OY=	HTTP 410	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423633	2026-12-29 13:50:00.957526+00	2026-12-29 13:50:00.971578+00	1798552190423629	\N	\N	1798552200	1	2	500	t	v1,mwqoyL4+n5bXxES2ZdZROHjulsfQ0NkEa2xY12yyYyY=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423268	2026-12-29 13:49:55.440774+00	2026-12-29 13:50:01.608788+00	1798552190423264	\N	2026-12-29 13:50:04.609788+00	1798552201	3	1	503	t	v1,+5ZLVWzdkTNdCRsKYMxaMsM/hiEgbWb73ftTbVzLI3c=	HTTP 503	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423268	2026-12-29 13:49:55.440774+00	2026-12-29 13:50:04.626103+00	1798552190423264	\N	2026-12-29 13:50:07.627103+00	1798552204	4	1	503	t	v1,LHYYsTpZR078rFaGGwcUvNT7RGy61Tw1Umo/N6p5kls=	HTTP 503	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423762	2026-12-29 13:50:04.377007+00	2026-12-29 13:50:04.391183+00	1798552190423758	\N	\N	1798552204	1	1	500	t	v1,ai9jhpfC0zdKf/quUv0J26m3bk/qBHXSJjjuJvvKeag=	HTTP 500	http_status	\N	\N	\N	\N
1798552190423765	2026-12-29 13:50:04.521172+00	2026-12-29 13:50:04.540262+00	1798552190423758	\N	\N	1798552204	1	10	500	t	v1,LpQ4xizLG8DwpoOJMPXCl3AXcZ4JtCzexfSsAXaZQS4=	HTTP 500	http_status	\N	\N	\N	\N
1798552190423780	2026-12-29 13:50:04.97826+00	2026-12-29 13:50:04.995213+00	1798552190423776	\N	2026-12-29 13:50:07.996213+00	1798552204	1	1	500	t	v1,U5fuDWB9HF8GLJ0eqWmiDdzB3BY7gPcZ+rOsgWwzowE=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423782	2026-12-29 13:50:04.984064+00	2026-12-29 13:50:04.996727+00	1798552190423776	\N	2026-12-29 13:50:07.997727+00	1798552204	1	1	500	t	v1,YLKW5/VyoASsCjfMMBHt5ggUJKZNL6LQ/YgUoHQXj/U=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423800	2026-12-29 13:50:05.057917+00	2026-12-29 13:50:05.077138+00	1798552190423796	\N	2026-12-29 13:50:08.079138+00	1798552205	1	2	500	t	v1,Um12LNSX/soWGLZDogDDUnQttunzsCcBR48f7PV0sfI=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423806	2026-12-29 13:50:05.23696+00	2026-12-29 13:50:05.251819+00	1798552190423802	\N	2026-12-29 13:50:08.252819+00	1798552205	1	1	500	t	v1,oE/0Avu4Yfhwood8KjaSnJ8IwF8hDO2c/v0njHMcg8E=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423812	2026-12-29 13:50:05.429887+00	2026-12-29 13:50:05.445468+00	1798552190423808	\N	2026-12-29 14:50:05.446468+00	1798552205	1	1	500	t	v1,yGLbSGIcbPycmsPQo31xu9IM5M2Mssl37q6L2Pl/ID8=	HTTP 500	http_status	\N	\N	{"Content-Length":"0"}	\N
1798552190423549	2026-12-29 13:49:58.361986+00	2026-12-29 13:49:58.373281+00	1798552190423545	\N	\N	\N	1	3	200	t	\N	\N	\N	\N	{"X-Webhook-Signature":"sha256=776dc1d98d9a00bdeff05a736a103746b508e692bdf826e90bb777f41edabd71"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
\.


--
-- Data for Name: webhook_attempts_20261230; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_attempts_20261230 (delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, signed_at, attempt_number, duration_ms, response_status, has_usual_headers, signature, error, error_kind, request_url, request_headers, response_headers, response_body) FROM stdin;
\.


--
-- Data for Name: webhook_attempts_20261231; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_attempts_20261231 (delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, signed_at, attempt_number, duration_ms, response_status, has_usual_headers, signature, error, error_kind, request_url, request_headers, response_headers, response_body) FROM stdin;
\.


--
-- Data for Name: webhook_attempts_other; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_attempts_other (delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, signed_at, attempt_number, duration_ms, response_status, has_usual_headers, signature, error, error_kind, request_url, request_headers, response_headers, response_body) FROM stdin;
\.


--
-- Data for Name: webhook_audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_audit (id, created_at, actor, actor_name, action, target_id) FROM stdin;
1798552190423257	2026-12-29 13:49:55.331959+00	api	\N	event_type.created	stock.counted
1798552190423262	2026-12-29 13:49:55.360004+00	api	\N	subscription.created	sub_663c6106b90db
1798552190423266	2026-12-29 13:49:55.386168+00	api	\N	subscription.created	sub_663c6106b90df
1798552190423525	2026-12-29 13:49:57.369135+00	api	\N	subscription.created	sub_663c6106b91e2
1798552190423529	2026-12-29 13:49:57.384099+00	api	\N	subscription.created	sub_663c6106b91e6
1798552190423536	2026-12-29 13:49:58.119871+00	api	\N	subscription.tested	sub_663c6106b91e6
1798552190423541	2026-12-29 13:49:58.301141+00	api	\N	subscription.changed	sub_663c6106b91e6
1798552190423543	2026-12-29 13:49:58.327525+00	api	\N	portal_link.created	lnk_663c6106b91f6
1798552190423547	2026-12-29 13:49:58.346679+00	api	\N	subscription.created	sub_663c6106b91f8
1798552190423553	2026-12-29 13:49:58.517121+00	api	\N	subscription.created	sub_663c6106b91fe
1798552190423559	2026-12-29 13:49:58.679536+00	api	\N	subscription.created	sub_663c6106b9204
1798552190423566	2026-12-29 13:49:58.856092+00	api	\N	subscription.created	sub_663c6106b920b
1798552190423574	2026-12-29 13:49:59.171718+00	api	\N	subscription.created	sub_663c6106b9213
1798552190423584	2026-12-29 13:49:59.83582+00	api	\N	subscription.created	sub_663c6106b921d
1798552190423592	2026-12-29 13:50:00.130182+00	api	\N	subscription.created	sub_663c6106b9225
1798552190423599	2026-12-29 13:50:00.287568+00	api	\N	subscription.created	sub_663c6106b922c
1798552190423602	2026-12-29 13:50:00.497129+00	api	\N	delivery.ended	dlv_663c6106b9231
1798552190423607	2026-12-29 13:50:00.532833+00	api	\N	subscription.created	sub_663c6106b9234
1798552190423612	2026-12-29 13:50:00.716062+00	api	\N	subscription.deleted	sub_663c6106b9234
1798552190423616	2026-12-29 13:50:00.744412+00	api	\N	subscription.created	sub_663c6106b923d
1798552190423622	2026-12-29 13:50:00.882864+00	system	\N	subscription.disabled	sub_663c6106b923d
1798552190423624	2026-12-29 13:50:00.922364+00	api	\N	alert.acknowledged	alr_663c6106b9247
1798552190423631	2026-12-29 13:50:00.939059+00	api	\N	subscription.created	sub_663c6106b924c
1798552190423636	2026-12-29 13:50:01.11179+00	api	\N	replay.started	rpl_663c6106b9253
1798552190423647	2026-12-29 13:50:01.377317+00	api	\N	event_type.created	menu.changed
1798552190423649	2026-12-29 13:50:01.397294+00	api	\N	rejected_event.reprocessed	rej_663c6106b925d
1798552190423653	2026-12-29 13:50:01.473776+00	api	\N	partner.created	ptn_663c6106b9264
1798552190423656	2026-12-29 13:50:01.498737+00	api	\N	portal_link.created	lnk_663c6106b9267
1798552190423660	2026-12-29 13:50:01.511461+00	api	\N	subscription.created	sub_663c6106b9269
1798552190423661	2026-12-29 13:50:01.534466+00	portal	lnk_663c6106b9267	portal_link.signed_in	ptn_663c6106b9264
1798552190423665	2026-12-29 13:50:01.85096+00	portal	lnk_663c6106b9267	subscription.created	sub_663c6106b926e
1798552190423676	2026-12-29 13:50:02.044049+00	api	\N	partner.created	ptn_663c6106b927b
1798552190423679	2026-12-29 13:50:02.057096+00	api	\N	portal_link.created	lnk_663c6106b927e
1798552190423683	2026-12-29 13:50:02.068068+00	api	\N	subscription.created	sub_663c6106b9280
1798552190423684	2026-12-29 13:50:02.079551+00	portal	lnk_663c6106b927e	portal_link.signed_in	ptn_663c6106b927b
1798552190423688	2026-12-29 13:50:02.127128+00	portal	lnk_663c6106b927e	subscription.created	sub_663c6106b9285
1798552190423693	2026-12-29 13:50:02.30517+00	api	\N	partner.created	ptn_663c6106b928c
1798552190423696	2026-12-29 13:50:02.316144+00	api	\N	portal_link.created	lnk_663c6106b928f
1798552190423700	2026-12-29 13:50:02.324364+00	api	\N	subscription.created	sub_663c6106b9291
1798552190423702	2026-12-29 13:50:02.341178+00	api	\N	partner.changed	ptn_663c6106b928c
1798552190423706	2026-12-29 13:50:02.369034+00	api	\N	partner.created	ptn_663c6106b9299
1798552190423709	2026-12-29 13:50:02.378945+00	api	\N	partner.deleted	ptn_663c6106b9299
1798552190423714	2026-12-29 13:50:02.387029+00	api	\N	subscription.created	sub_663c6106b929f
1798552190423720	2026-12-29 13:50:02.560555+00	api	\N	subscription.created	sub_663c6106b92a5
1798552190423722	2026-12-29 13:50:02.589241+00	api	\N	user.created	usr_663c6106b92a9
1798552190423723	2026-12-29 13:50:02.747946+00	console	admin@example.com	user.chose_password	usr_663c6106b92a9
1798552190423724	2026-12-29 13:50:02.750348+00	console	admin@example.com	user.signed_in	usr_663c6106b92a9
1798552190423727	2026-12-29 13:50:02.972395+00	api	\N	user.created	usr_663c6106b92ae
1798552190423728	2026-12-29 13:50:03.036854+00	console	support@example.com	user.chose_password	usr_663c6106b92ae
1798552190423729	2026-12-29 13:50:03.038725+00	console	support@example.com	user.signed_in	usr_663c6106b92ae
1798552190423731	2026-12-29 13:50:03.139586+00	api	\N	user.changed	usr_663c6106b92ae
1798552190423733	2026-12-29 13:50:03.148253+00	api	\N	user.created	usr_663c6106b92b4
1798552190423734	2026-12-29 13:50:03.20681+00	console	viewer@example.com	user.chose_password	usr_663c6106b92b4
1798552190423735	2026-12-29 13:50:03.209015+00	console	viewer@example.com	user.signed_in	usr_663c6106b92b4
1798552190423738	2026-12-29 13:50:03.30594+00	api	\N	user.created	usr_663c6106b92b9
1798552190423740	2026-12-29 13:50:03.314427+00	api	\N	api_key.created	key_663c6106b92bb
1798552190423742	2026-12-29 13:50:03.320427+00	api	\N	api_key.created	key_663c6106b92bd
1798552190423744	2026-12-29 13:50:03.325311+00	api	\N	api_key.created	key_663c6106b92bf
1798552190423745	2026-12-29 13:50:03.332297+00	api	\N	api_key.revoked	key_663c6106b92bf
1798552190423749	2026-12-29 13:50:03.341587+00	api	\N	subscription.created	sub_663c6106b92c2
1798552190423751	2026-12-29 13:50:03.424967+00	api	\N	kafka_source.created	src_663c6106b92c6
1798552190423754	2026-12-29 13:50:04.183746+00	api	\N	kafka_source.changed	src_663c6106b92c6
1798552190423756	2026-12-29 13:50:04.20682+00	api	\N	rejected_event.reprocessed	rej_663c6106b92c8
1798552190423760	2026-12-29 13:50:04.36612+00	api	\N	subscription.created	sub_663c6106b92cd
1798552190423770	2026-12-29 13:50:04.736651+00	api	\N	erasure.started	era_663c6106b92d9
1798552190423772	2026-12-29 13:50:04.838904+00	api	\N	erasure.started	era_663c6106b92db
1798552190423778	2026-12-29 13:50:04.969669+00	api	\N	subscription.created	sub_663c6106b92df
1798552190423798	2026-12-29 13:50:05.047708+00	api	\N	subscription.created	sub_663c6106b92f3
1798552190423804	2026-12-29 13:50:05.226193+00	api	\N	subscription.created	sub_663c6106b92f9
1798552190423810	2026-12-29 13:50:05.411981+00	api	\N	subscription.created	sub_663c6106b92ff
1798552190423814	2026-12-29 13:50:05.601509+00	api	\N	replay.started	rpl_663c6106b9305
1798552190423823	2026-12-29 13:50:05.988531+00	api	\N	subscription.rotated	sub_663c6106b92f3
1798552190423827	2026-12-29 13:50:06.020001+00	api	\N	subscription.changed	sub_663c6106b92f9
1798552190423830	2026-12-29 13:50:06.042515+00	api	\N	subscription.changed	sub_663c6106b92ff
1798552190423833	2026-12-29 13:50:06.059949+00	api	\N	subscription.retargeted	sub_663c6106b92ff
1798552190423835	2026-12-29 13:50:06.085689+00	api	\N	delivery.retried	dlv_663c6106b921b
1798552190423838	2026-12-29 13:50:06.105072+00	api	\N	delivery.retried	dlv_663c6106b91fd
1798552190423851	2026-12-29 13:50:06.165722+00	api	\N	subscription.created	sub_663c6106b9328
1798552190423856	2026-12-29 13:50:06.18875+00	api	\N	subscription.changed	sub_663c6106b9328
1798552190423860	2026-12-29 13:50:06.205991+00	api	\N	subscription.created	sub_663c6106b9331
1798552190423863	2026-12-29 13:50:26.048659+00	api	\N	report.exported	\N
\.


--
-- Data for Name: webhook_catalog; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_catalog (version) FROM stdin;
1798552190423859
\.


--
-- Data for Name: webhook_delivery_actions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_delivery_actions (id, delivery_id, created_at, actor, action, actor_name, replay_id) FROM stdin;
1798552190423603	1798552190423601	2026-12-29 13:50:00.498454+00	api	ended	\N	\N
1798552190423639	1798552190423633	2026-12-29 13:50:01.189714+00	api	replayed	\N	1798552190423635
1798552190423817	1798552190423815	2026-12-29 13:50:05.676168+00	api	replayed	\N	1798552190423813
1798552190423818	1798552190423816	2026-12-29 13:50:05.676168+00	api	replayed	\N	1798552190423813
1798552190423836	1798552190423579	2026-12-29 13:50:06.086399+00	api	retried	\N	\N
1798552190423839	1798552190423549	2026-12-29 13:50:06.105838+00	api	retried	\N	\N
\.


--
-- Data for Name: webhook_emails; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_emails (id, recipient, subject, body, created_at, next_attempt_at, failures, error) FROM stdin;
\.


--
-- Data for Name: webhook_erasures; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_erasures (id, actor, actor_name, dry_run, event_ids, ordering_key, filter, franchise_id, since, until, rejected_cursor, has_passed_rejected, cursor_at, cursor_id, batches, events_scanned, events_erased, rejected_erased, quoting_subjects, created_at, updated_at, finished_at) FROM stdin;
1798552190423769	api	\N	f	\N	\N	\N	\N	\N	\N	1798552190423767	t	2026-12-29 13:50:04.377007+00	1798552190423761	4	1	1	0	[]	2026-12-29 13:50:04.735386+00	2026-12-29 13:50:04.821636+00	2026-12-29 13:50:04.821636+00
1798552190423771	api	\N	f	\N	\N	\N	\N	\N	\N	1798552190423767	t	2026-12-29 13:50:04.521172+00	1798552190423764	4	287	1	1	["disabled_type", "filter_error", "id_conflict", "no_franchise", "no_type", "not_json", "schema_mismatch", "too_large", "undecodable", "unregistered_type", "unstorable"]	2026-12-29 13:50:04.838177+00	2026-12-29 13:50:04.957405+00	2026-12-29 13:50:04.957405+00
\.


--
-- Data for Name: webhook_event_digests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_event_digests (id_hash, scope_hash, event_id, accepted_at) FROM stdin;
6121811359014712585	2703701323891565905	1798552190423530	2026-12-29 13:49:57.406425+00
8950277131768504432	-928682281623135332	1798552190423532	2026-12-29 13:49:57.781031+00
1328802404256220738	-4184485947958395711	1798552190423752	2026-12-29 13:50:04.202481+00
\.


--
-- Data for Name: webhook_event_types; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_event_types (code, description, schema, example, max_content_length, is_system, created_at, updated_at, is_active) FROM stdin;
order.created	An order was placed.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.cooking_started	The kitchen began an order.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.ready	An order is ready.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.paid	An order was paid.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.closed	An order was closed.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.handed_over	An order was handed over.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.in_delivery	An order is on its way.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.delivered	An order reached its customer.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.cancelled	An order was cancelled.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
order.refunded	An order was refunded.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
org:add	An organisation was added.	\N	{"id":"1001"}	255	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
org:edit	An organisation was changed.	\N	{"id":"1001"}	255	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
org:delete	An organisation was deleted.	\N	{"id":"1001"}	255	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
user:add	A user was added.	\N	{"id":"1001"}	255	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
user:edit	A user was changed.	\N	{"id":"1001"}	255	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
user:delete	A user was deleted.	\N	{"id":"1001"}	255	f	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
webhook.delivery.dead	Deliveries ran out of attempts.	\N	{"kind": "delivery_dead", "subscriber_name": "Example", "webhook_url": "https://partner.example/hooks", "last_error": "HTTP 500", "count": 1}	\N	t	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
webhook.subscription.disabled	Hooklane switched a subscription off.	\N	{"kind": "subscription_disabled", "subscriber_name": "Example", "webhook_url": "https://partner.example/hooks", "last_error": "HTTP 500", "count": 1}	\N	t	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
webhook.event.rejected	Events could not be used.	\N	{"kind": "event_rejected", "subscriber_name": "Example", "webhook_url": "https://partner.example/hooks", "last_error": "HTTP 500", "count": 1}	\N	t	2026-12-29 13:49:50.264095+00	2026-12-29 13:49:50.264095+00	t
webhook.subscription.unreadable	What is stored of a subscription cannot be read.	\N	{"kind": "subscription_unreadable", "subscriber_name": "Example", "count": 1}	\N	t	2026-12-29 13:49:50.32617+00	2026-12-29 13:49:50.32617+00	t
webhook.work.stalled	Work is waiting, and none is being done.	\N	{"kind": "work_stalled", "last_error": "No worker is running.", "count": 1}	\N	t	2026-12-29 13:49:50.32617+00	2026-12-29 13:49:50.32617+00	t
webhook.records.missed	Kafka removed records before they were read.	\N	{"kind": "records_missed", "summary": "3 records of order.paid missed", "count": 3}	\N	t	2026-12-29 13:49:50.374876+00	2026-12-29 13:49:50.374876+00	t
webhook.certificate.expiring	A subscription's certificate expires within 14 days.	\N	{"kind": "certificate_expiring", "summary": "A certificate for Corner Bakery must be renewed"}	\N	t	2026-12-29 13:49:50.384011+00	2026-12-29 13:49:50.384011+00	t
stock.counted		{"type": "object"}	{"left": 3}	\N	f	2026-12-29 13:49:55.337714+00	2026-12-29 13:49:55.337714+00	t
menu.changed		\N	\N	\N	f	2026-12-29 13:50:01.379383+00	2026-12-29 13:50:01.379383+00	t
\.


--
-- Data for Name: webhook_events_20261229; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_events_20261229 (id, created_at, occurred_at, produced_at, target_subscription_id, size, type, source, format, source_position, source_event_id, franchise_id, store_id, ordering_key, callback_version, notify_url, expired_for, content, note, erased_at, order_id, traceparent) FROM stdin;
1798552190423267	2026-12-29 13:49:55.440774+00	2026-12-29 13:49:55.410255+00	\N	\N	14	order.paid	http	json	\N	\N	f-cleaned	\N	\N	\N	\N	{1798552190423259}	\\x7b226b657074223a20747275657d	\N	\N	\N	\N
1798552190423270	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.paid	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x30	\N	\N	\N	\N
1798552190423271	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.paid	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423272	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x32	\N	\N	\N	\N
1798552190423273	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x33	\N	\N	\N	\N
1798552190423274	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x34	\N	\N	\N	\N
1798552190423275	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x35	\N	\N	\N	\N
1798552190423276	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x36	\N	\N	\N	\N
1798552190423277	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x37	\N	\N	\N	\N
1798552190423278	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x38	\N	\N	\N	\N
1798552190423279	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	1	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x39	\N	\N	\N	\N
1798552190423280	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3130	\N	\N	\N	\N
1798552190423281	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3131	\N	\N	\N	\N
1798552190423282	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3132	\N	\N	\N	\N
1798552190423283	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3133	\N	\N	\N	\N
1798552190423284	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3134	\N	\N	\N	\N
1798552190423285	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3135	\N	\N	\N	\N
1798552190423286	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3136	\N	\N	\N	\N
1798552190423287	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3137	\N	\N	\N	\N
1798552190423288	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3138	\N	\N	\N	\N
1798552190423289	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3139	\N	\N	\N	\N
1798552190423290	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3230	\N	\N	\N	\N
1798552190423291	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3231	\N	\N	\N	\N
1798552190423292	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3232	\N	\N	\N	\N
1798552190423293	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3233	\N	\N	\N	\N
1798552190423294	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3234	\N	\N	\N	\N
1798552190423295	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3235	\N	\N	\N	\N
1798552190423296	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3236	\N	\N	\N	\N
1798552190423297	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3237	\N	\N	\N	\N
1798552190423298	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3238	\N	\N	\N	\N
1798552190423299	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3239	\N	\N	\N	\N
1798552190423300	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3330	\N	\N	\N	\N
1798552190423301	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3331	\N	\N	\N	\N
1798552190423302	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3332	\N	\N	\N	\N
1798552190423303	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3333	\N	\N	\N	\N
1798552190423304	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3334	\N	\N	\N	\N
1798552190423305	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3335	\N	\N	\N	\N
1798552190423306	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3336	\N	\N	\N	\N
1798552190423307	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3337	\N	\N	\N	\N
1798552190423308	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3338	\N	\N	\N	\N
1798552190423309	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3339	\N	\N	\N	\N
1798552190423310	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3430	\N	\N	\N	\N
1798552190423311	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3431	\N	\N	\N	\N
1798552190423312	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3432	\N	\N	\N	\N
1798552190423313	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3433	\N	\N	\N	\N
1798552190423314	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3434	\N	\N	\N	\N
1798552190423315	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3435	\N	\N	\N	\N
1798552190423316	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3436	\N	\N	\N	\N
1798552190423317	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3437	\N	\N	\N	\N
1798552190423318	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3438	\N	\N	\N	\N
1798552190423319	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3439	\N	\N	\N	\N
1798552190423320	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3530	\N	\N	\N	\N
1798552190423321	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3531	\N	\N	\N	\N
1798552190423322	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3532	\N	\N	\N	\N
1798552190423323	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3533	\N	\N	\N	\N
1798552190423324	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3534	\N	\N	\N	\N
1798552190423325	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3535	\N	\N	\N	\N
1798552190423326	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3536	\N	\N	\N	\N
1798552190423327	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3537	\N	\N	\N	\N
1798552190423328	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3538	\N	\N	\N	\N
1798552190423329	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3539	\N	\N	\N	\N
1798552190423330	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3630	\N	\N	\N	\N
1798552190423331	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3631	\N	\N	\N	\N
1798552190423332	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3632	\N	\N	\N	\N
1798552190423333	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3633	\N	\N	\N	\N
1798552190423334	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3634	\N	\N	\N	\N
1798552190423335	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3635	\N	\N	\N	\N
1798552190423336	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3636	\N	\N	\N	\N
1798552190423337	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3637	\N	\N	\N	\N
1798552190423338	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3638	\N	\N	\N	\N
1798552190423339	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3639	\N	\N	\N	\N
1798552190423340	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3730	\N	\N	\N	\N
1798552190423341	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3731	\N	\N	\N	\N
1798552190423342	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3732	\N	\N	\N	\N
1798552190423343	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3733	\N	\N	\N	\N
1798552190423344	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3734	\N	\N	\N	\N
1798552190423345	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3735	\N	\N	\N	\N
1798552190423346	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3736	\N	\N	\N	\N
1798552190423347	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3737	\N	\N	\N	\N
1798552190423348	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3738	\N	\N	\N	\N
1798552190423349	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3739	\N	\N	\N	\N
1798552190423350	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3830	\N	\N	\N	\N
1798552190423351	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3831	\N	\N	\N	\N
1798552190423352	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3832	\N	\N	\N	\N
1798552190423353	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3833	\N	\N	\N	\N
1798552190423354	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3834	\N	\N	\N	\N
1798552190423355	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3835	\N	\N	\N	\N
1798552190423356	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3836	\N	\N	\N	\N
1798552190423357	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3837	\N	\N	\N	\N
1798552190423358	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3838	\N	\N	\N	\N
1798552190423359	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3839	\N	\N	\N	\N
1798552190423360	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3930	\N	\N	\N	\N
1798552190423361	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3931	\N	\N	\N	\N
1798552190423362	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3932	\N	\N	\N	\N
1798552190423363	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3933	\N	\N	\N	\N
1798552190423364	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3934	\N	\N	\N	\N
1798552190423365	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3935	\N	\N	\N	\N
1798552190423366	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3936	\N	\N	\N	\N
1798552190423367	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3937	\N	\N	\N	\N
1798552190423368	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3938	\N	\N	\N	\N
1798552190423369	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	2	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x3939	\N	\N	\N	\N
1798552190423370	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313030	\N	\N	\N	\N
1798552190423371	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313031	\N	\N	\N	\N
1798552190423372	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313032	\N	\N	\N	\N
1798552190423373	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313033	\N	\N	\N	\N
1798552190423374	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313034	\N	\N	\N	\N
1798552190423375	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313035	\N	\N	\N	\N
1798552190423376	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313036	\N	\N	\N	\N
1798552190423377	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313037	\N	\N	\N	\N
1798552190423378	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313038	\N	\N	\N	\N
1798552190423379	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313039	\N	\N	\N	\N
1798552190423380	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313130	\N	\N	\N	\N
1798552190423381	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313131	\N	\N	\N	\N
1798552190423382	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313132	\N	\N	\N	\N
1798552190423383	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313133	\N	\N	\N	\N
1798552190423384	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313134	\N	\N	\N	\N
1798552190423385	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313135	\N	\N	\N	\N
1798552190423386	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313136	\N	\N	\N	\N
1798552190423387	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313137	\N	\N	\N	\N
1798552190423388	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313138	\N	\N	\N	\N
1798552190423389	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313139	\N	\N	\N	\N
1798552190423390	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313230	\N	\N	\N	\N
1798552190423391	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313231	\N	\N	\N	\N
1798552190423392	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313232	\N	\N	\N	\N
1798552190423393	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313233	\N	\N	\N	\N
1798552190423394	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313234	\N	\N	\N	\N
1798552190423395	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313235	\N	\N	\N	\N
1798552190423396	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313236	\N	\N	\N	\N
1798552190423397	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313237	\N	\N	\N	\N
1798552190423398	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313238	\N	\N	\N	\N
1798552190423399	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313239	\N	\N	\N	\N
1798552190423400	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313330	\N	\N	\N	\N
1798552190423401	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313331	\N	\N	\N	\N
1798552190423402	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313332	\N	\N	\N	\N
1798552190423403	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313333	\N	\N	\N	\N
1798552190423404	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313334	\N	\N	\N	\N
1798552190423405	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313335	\N	\N	\N	\N
1798552190423406	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313336	\N	\N	\N	\N
1798552190423407	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313337	\N	\N	\N	\N
1798552190423408	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313338	\N	\N	\N	\N
1798552190423409	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313339	\N	\N	\N	\N
1798552190423410	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313430	\N	\N	\N	\N
1798552190423411	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313431	\N	\N	\N	\N
1798552190423412	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313432	\N	\N	\N	\N
1798552190423413	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313433	\N	\N	\N	\N
1798552190423414	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313434	\N	\N	\N	\N
1798552190423415	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313435	\N	\N	\N	\N
1798552190423416	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313436	\N	\N	\N	\N
1798552190423417	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313437	\N	\N	\N	\N
1798552190423418	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313438	\N	\N	\N	\N
1798552190423419	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313439	\N	\N	\N	\N
1798552190423420	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313530	\N	\N	\N	\N
1798552190423421	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313531	\N	\N	\N	\N
1798552190423422	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313532	\N	\N	\N	\N
1798552190423423	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313533	\N	\N	\N	\N
1798552190423424	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313534	\N	\N	\N	\N
1798552190423425	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313535	\N	\N	\N	\N
1798552190423426	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313536	\N	\N	\N	\N
1798552190423427	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313537	\N	\N	\N	\N
1798552190423428	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313538	\N	\N	\N	\N
1798552190423429	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313539	\N	\N	\N	\N
1798552190423430	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313630	\N	\N	\N	\N
1798552190423431	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313631	\N	\N	\N	\N
1798552190423432	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313632	\N	\N	\N	\N
1798552190423433	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313633	\N	\N	\N	\N
1798552190423434	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313634	\N	\N	\N	\N
1798552190423435	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313635	\N	\N	\N	\N
1798552190423436	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313636	\N	\N	\N	\N
1798552190423437	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313637	\N	\N	\N	\N
1798552190423438	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313638	\N	\N	\N	\N
1798552190423439	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313639	\N	\N	\N	\N
1798552190423440	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313730	\N	\N	\N	\N
1798552190423441	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313731	\N	\N	\N	\N
1798552190423442	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313732	\N	\N	\N	\N
1798552190423443	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313733	\N	\N	\N	\N
1798552190423444	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313734	\N	\N	\N	\N
1798552190423445	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313735	\N	\N	\N	\N
1798552190423446	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313736	\N	\N	\N	\N
1798552190423447	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313737	\N	\N	\N	\N
1798552190423448	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313738	\N	\N	\N	\N
1798552190423449	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313739	\N	\N	\N	\N
1798552190423450	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313830	\N	\N	\N	\N
1798552190423451	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313831	\N	\N	\N	\N
1798552190423452	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313832	\N	\N	\N	\N
1798552190423453	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313833	\N	\N	\N	\N
1798552190423454	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313834	\N	\N	\N	\N
1798552190423455	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313835	\N	\N	\N	\N
1798552190423456	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313836	\N	\N	\N	\N
1798552190423457	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313837	\N	\N	\N	\N
1798552190423458	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313838	\N	\N	\N	\N
1798552190423459	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313839	\N	\N	\N	\N
1798552190423460	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313930	\N	\N	\N	\N
1798552190423461	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313931	\N	\N	\N	\N
1798552190423462	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313932	\N	\N	\N	\N
1798552190423463	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313933	\N	\N	\N	\N
1798552190423464	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313934	\N	\N	\N	\N
1798552190423465	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313935	\N	\N	\N	\N
1798552190423466	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313936	\N	\N	\N	\N
1798552190423467	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313937	\N	\N	\N	\N
1798552190423468	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313938	\N	\N	\N	\N
1798552190423469	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x313939	\N	\N	\N	\N
1798552190423470	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323030	\N	\N	\N	\N
1798552190423471	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323031	\N	\N	\N	\N
1798552190423472	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323032	\N	\N	\N	\N
1798552190423473	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323033	\N	\N	\N	\N
1798552190423474	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323034	\N	\N	\N	\N
1798552190423475	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323035	\N	\N	\N	\N
1798552190423476	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323036	\N	\N	\N	\N
1798552190423477	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323037	\N	\N	\N	\N
1798552190423478	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323038	\N	\N	\N	\N
1798552190423479	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323039	\N	\N	\N	\N
1798552190423480	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323130	\N	\N	\N	\N
1798552190423481	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323131	\N	\N	\N	\N
1798552190423482	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323132	\N	\N	\N	\N
1798552190423483	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323133	\N	\N	\N	\N
1798552190423484	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323134	\N	\N	\N	\N
1798552190423485	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323135	\N	\N	\N	\N
1798552190423486	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323136	\N	\N	\N	\N
1798552190423487	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323137	\N	\N	\N	\N
1798552190423488	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323138	\N	\N	\N	\N
1798552190423489	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323139	\N	\N	\N	\N
1798552190423490	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323230	\N	\N	\N	\N
1798552190423491	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323231	\N	\N	\N	\N
1798552190423492	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323232	\N	\N	\N	\N
1798552190423493	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323233	\N	\N	\N	\N
1798552190423494	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323234	\N	\N	\N	\N
1798552190423495	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323235	\N	\N	\N	\N
1798552190423496	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323236	\N	\N	\N	\N
1798552190423497	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323237	\N	\N	\N	\N
1798552190423498	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323238	\N	\N	\N	\N
1798552190423499	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323239	\N	\N	\N	\N
1798552190423500	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323330	\N	\N	\N	\N
1798552190423501	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323331	\N	\N	\N	\N
1798552190423502	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323332	\N	\N	\N	\N
1798552190423503	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323333	\N	\N	\N	\N
1798552190423504	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323334	\N	\N	\N	\N
1798552190423505	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323335	\N	\N	\N	\N
1798552190423506	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323336	\N	\N	\N	\N
1798552190423507	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323337	\N	\N	\N	\N
1798552190423508	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323338	\N	\N	\N	\N
1798552190423509	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323339	\N	\N	\N	\N
1798552190423510	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323430	\N	\N	\N	\N
1798552190423511	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323431	\N	\N	\N	\N
1798552190423512	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323432	\N	\N	\N	\N
1798552190423513	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323433	\N	\N	\N	\N
1798552190423514	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323434	\N	\N	\N	\N
1798552190423515	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323435	\N	\N	\N	\N
1798552190423516	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323436	\N	\N	\N	\N
1798552190423517	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323437	\N	\N	\N	\N
1798552190423518	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323438	\N	\N	\N	\N
1798552190423519	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.closed	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323439	\N	\N	\N	\N
1798552190423520	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.paid	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323530	\N	\N	\N	\N
1798552190423521	2026-12-29 13:49:57.354699+00	2026-12-29 13:49:57.343993+00	\N	\N	3	order.paid	http	json	\N	\N	f-replayed	\N	\N	\N	\N	\N	\\x323531	\N	\N	\N	\N
1798552190423530	2026-12-29 13:49:57.406425+00	2026-12-29 13:49:57.402941+00	\N	\N	67	order.paid	http	json	\N	h-1	f-standard	\N	\N	\N	\N	\N	\\x0000c5010084027b2273686f70223a20225c7530343166333561303433643466205c75643833655c7564643530227d060020101c0326a05d205882b204	\N	\N	\N	\N
1798552190423532	2026-12-29 13:49:57.781031+00	2026-12-29 13:49:57.718+00	2026-12-29 13:49:57.718+00	\N	102	stock.counted	kafka	json	stock.counted:0:0:1798552197718	k-1	f-standard	s-7	o-1	\N	\N	\N	\\x0000950100e86b2d3102732d376f7a223a312e31302c2261223a225c7530303030227d06005809c29b908780c89b5b58c80fe4068e0904	\N	\N	\N	\N
1798552190423534	2026-12-29 13:49:57.955674+00	2026-01-01 00:00:00+00	\N	\N	10	order.paid	http	string	\N	\N	f-standard	\N	o-2	\N	\N	\N	\\x226120737472696e6722	\N	\N	\N	\N
1798552190423537	2026-12-29 13:49:58.12276+00	2026-12-29 13:49:58.121299+00	\N	1798552190423526	96	order.cancelled	test	json	\N	\N	f-standard	\N	\N	\N	\N	\N	\\x00009d0100e86578616d706c65662d31732d376f2d31303031223a313239302e35307d06000781442127e4a140e4dc2d0cf4077206c70402	\N	\N	o-1001	\N
1798552190423548	2026-12-29 13:49:58.361986+00	2026-12-29 13:49:58.359932+00	\N	\N	15	order.paid	http	json	\N	\N	f-hmac	\N	\N	\N	\N	\N	\\x7b22746f74616c223a2031322e357d	\N	\N	\N	\N
1798552190423554	2026-12-29 13:49:58.527578+00	2026-12-29 13:49:58.52575+00	\N	\N	6	order.paid	http	json	\N	\N	f-ed25519	\N	\N	\N	\N	\N	\\x5b312c20325d	\N	\N	\N	\N
1798552190423560	2026-12-29 13:49:58.703789+00	2026-12-29 13:49:58.698076+00	\N	\N	12	order.paid	http	json	\N	\N	f-transform	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20327d	\N	\N	\N	\N
1798552190423562	2026-12-29 13:49:58.847045+00	2026-12-29 13:49:58.845259+00	\N	\N	12	order.paid	http	json	\N	\N	f-transform	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20307d	\N	\N	\N	\N
1798552190423567	2026-12-29 13:49:58.86706+00	2026-12-29 13:49:58.865729+00	\N	\N	23	org:add	mdp	text	\N	\N	\N	\N	\N	\N	\N	\N	\\x706c61696e20746578742c20e4b88de698af204a534f4e	\N	\N	\N	\N
1798552190423569	2026-12-29 13:49:59.026091+00	2026-12-29 13:49:59.024113+00	\N	1798552190423563	11	report.ready	http	json	\N	\N	\N	\N	\N	2.0	http://127.0.0.77:18077/hooks/mdp?notified=1	\N	\\x7b22726f7773223a20337d	\N	\N	\N	\N
1798552190423575	2026-12-29 13:49:59.184917+00	2026-12-29 13:49:59.182748+00	\N	\N	12	order.paid	http	string	\N	\N	f-dead	\N	\N	\N	\N	\N	\\x227374617973206465616422	\N	\N	\N	\N
1798552190423578	2026-12-29 13:49:59.497309+00	2026-12-29 13:49:59.496204+00	\N	\N	17	order.paid	http	string	\N	\N	f-dead	\N	\N	\N	\N	\N	\\x22726574726965642062792068616e6422	\N	\N	\N	\N
1798552190423585	2026-12-29 13:49:59.844993+00	2026-12-29 13:49:59.843657+00	\N	\N	1	order.paid	http	json	\N	\N	f-timeout	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423587	2026-12-29 13:49:59.952148+00	2026-12-29 13:49:59.936678+00	\N	\N	333	webhook.delivery.dead	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x00003506008209201d60357a2314d80dd2ba8f1252360095155191a6109194b44f20aa202840019cf87ac772c9c1d873233d069f019723ef8bf7a27dff43ee66688020025aeb545639d78743e752a74eee5d2978b89761c84d7d1403a58c9c080eb05cf2b112555a40b6ce7b6783963817f40c3951a3e33c36ce4579fe4fb6f64658ad29b5890c1017004e51d02e30d832701bb1e4ee3201296a1491ade586c41a406026c0aac4316a35056b16e4cd498d69918091713c770d433d17d6d1ca2d0b39b148a870eed26e2916	\N	\N	\N	\N
1798552190423593	2026-12-29 13:50:00.141768+00	2026-12-29 13:50:00.14029+00	\N	\N	14	order.paid	http	string	\N	\N	f-bad-transform	\N	\N	\N	\N	\N	\\x226e6f742061206e756d62657222	\N	\N	\N	\N
1798552190423600	2026-12-29 13:50:00.301327+00	2026-12-29 13:50:00.300016+00	\N	\N	1	order.paid	http	json	\N	\N	f-ended	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423608	2026-12-29 13:50:00.543482+00	2026-12-29 13:50:00.54226+00	\N	\N	1	order.paid	http	json	\N	\N	f-deleted	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423617	2026-12-29 13:50:00.755065+00	2026-12-29 13:50:00.753108+00	\N	\N	1	order.paid	http	json	\N	\N	f-gone	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423625	2026-12-29 13:50:00.945768+00	2026-12-29 13:50:00.935453+00	\N	\N	383	webhook.delivery.dead	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x0000e50600b20a231e6067ea031db7daa3e98bdb0aa9ee9b4700385160ad13a9d83dcd1004e6010903bd87466b76d50628030b20bad05c40bdcdaa2ca0c2a5ba2b3878ff56a20e9f4b14397497134b7f466d514a3fc849690fac52326bd6a4e67394e2df1906313ae6096bcc26c2e6cfe8c77b9531a1d2ff1d6a5bde948b2a0bb98e6322cb9b01d08d60681911181032245c05211a004e3160200f3072e036c6c9dd2d034894fcb93413a132184ba488ac2d3734d600063301592dc6283bbec91105de0b83bc45d20d9bc167770da07a2e3c1b12af658126160115ce5dda2dc502	\N	\N	\N	\N
1798552190423626	2026-12-29 13:50:00.945768+00	2026-12-29 13:50:00.935453+00	\N	\N	403	webhook.delivery.dead	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x0000fd0600820a231f5047d501632ce8f90d9f0d0c91250a6f660631c0f848a69b092a4a6666300409025cb0c3e0b4ebd670c54a102678118c97d7f253ea8c9006a884ee900214643f75d09d81c7a87a93c47f5752b5b6c772ada54d9b1a2fa55cc19c8d421063d36ed04647b223f99121e06bfdc8e8fb9cee287c0e750d6e38f8f73c917c0e9566469aed624bc198f2ce1b10021b004e3100210f3077e036eec95dfec9b8d46b9c5f653099294253041d970b2c6b808799005f21c6a830d6c921168c9607794bd2edb27126780d007bd668a131700eb8d77a4b138b800ae72eed966201	\N	\N	\N	\N
1798552190423627	2026-12-29 13:50:00.945768+00	2026-12-29 13:50:00.935453+00	\N	\N	332	webhook.delivery.dead	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x000015060072881d1e5085d801a416ab45f1016d165366d7c2418455f02bc3ce640b5e475535c00184dda31b59aaae016fab246cf01acdcaeb4af74803451144299f41cc3945d69d5bba74395ec63c3167b320626ce02b608311040f494643923fe73b8979cfa455ae16f23d4f04bd67967670025bb70bad7b91ce53000119004e31c82e06b832701bb0e4ee300129661491ace546c41a306026c0aac4186547363942c07955905792366002bb63f0c15d034ecf754645a8c00cd7fa40138b800ae72eed966201	\N	\N	\N	\N
1798552190423632	2026-12-29 13:50:00.957526+00	2026-12-29 13:50:00.955743+00	\N	\N	1	order.paid	http	json	\N	\N	f-revived	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423645	2026-12-29 13:50:01.395269+00	2026-12-29 13:50:01.359344+00	\N	\N	2	menu.changed	http	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b7d	\N	\N	\N	\N
1798552190423666	2026-12-29 13:50:01.866346+00	2026-12-29 13:50:01.86395+00	\N	\N	12	order.paid	http	json	\N	\N	f-store	s-1	\N	\N	\N	\N	\\x7b22746f74616c223a20317d	\N	\N	\N	\N
1798552190423669	2026-12-29 13:50:01.962508+00	2026-12-29 13:50:01.949946+00	\N	\N	378	webhook.subscription.disabled	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x0000b5060002ca211e60357a2380c54e28a6ada823f8cdc6c38ab8f56581b6a67d02410080e0010103078f0341947bf4233aa624ad68ac78cd1b8b497db582766634f3f7235c67fff2d7defbd271725d7841e8088b102a57ae60636b45040435f2606d433f4a81441dcdb8f18cfaab2d34c1767fa3a49812773e4fc67462032369c6d068097dcedee2de93d79909201a004e3138200ff070e036bcc9dd3506907da748dc8b0053045d2b3848c34c80558931ca0e7872e6c161b190579236d802bb7af0795e038eda80aa8e2f29577c6b14ba731915ce5dda2dc502	\N	\N	\N	\N
1798552190423670	2026-12-29 13:50:01.962508+00	2026-12-29 13:50:01.949946+00	\N	\N	341	webhook.delivery.dead	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x00000d0600e2881e1d60a91e131db087c6bf4451be5b041d4640a4818bd152b22d11832044098b0127caf196f1c245e0c18bd246b3e17a9be1da4594605902f3df1b6def6dc2f03db66cd96b6e0d1e6a7d18c39c8f74846c0052a252a25361f2573f09eabd56879413dd51bce04a7c8c2289467798465a916ed9358773cc4371290217004e31102f06d833701bb9e4ee4201298a1491b5e586c61ac0602620abc51865c73739a2c07b6190b748ba6133f8ecae0154cf1a41a37badb734b108a870eed26e2916	\N	\N	\N	\N
1798552190423689	2026-12-29 13:50:02.141968+00	2026-12-29 13:50:02.140203+00	\N	\N	37	order.paid	http	json	\N	\N	f-limited	\N	\N	\N	\N	\N	\\x0000f50000a87b20322c2020222b3135353530313030303031227d0200c66542865057	\N	\N	\N	\N
1798552190423715	2026-12-29 13:50:02.400344+00	2026-12-29 13:50:02.398011+00	\N	\N	1	order.paid	http	json	\N	\N	f-basic	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423673	2026-12-29 13:50:01.962508+00	2026-12-29 13:50:01.949946+00	\N	\N	4	webhook.event.rejected	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x6e756c6c	\N	2026-12-29 13:50:04.941759+00	\N	\N
1798552190423674	2026-12-29 13:50:01.962508+00	2026-12-29 13:50:01.949946+00	\N	\N	4	webhook.event.rejected	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x6e756c6c	\N	2026-12-29 13:50:04.941759+00	\N	\N
1798552190423752	2026-12-29 13:50:04.202481+00	2026-12-29 13:50:03.436+00	2026-12-29 13:50:03.436+00	\N	62	order.paid	kafka	json	shop-orders:0:0:1798552203436	shop-orders:0:0:1798552203436	f-source	\N	c-70@example.com	\N	\N	\N	\\x0000550100d87b2274656e61022d3730223a222b3135353530313034323432227d040062019a2c1a00b7d875bd5611	\N	\N	\N	\N
1798552190423761	2026-12-29 13:50:04.377007+00	2026-12-29 13:50:04.375299+00	\N	\N	4	order.paid	http	json	\N	\N	f-erased	\N	erased@example.com	\N	\N	\N	\\x6e756c6c	\N	2026-12-29 13:50:04.795221+00	\N	\N
1798552190423764	2026-12-29 13:50:04.521172+00	2026-12-29 13:50:04.520901+00	\N	\N	4	order.paid	http	json	\N	\N	f-erased	\N	\N	\N	\N	\N	\\x6e756c6c	\N	2026-12-29 13:50:04.89424+00	\N	\N
1798552190423779	2026-12-29 13:50:04.97826+00	2026-12-29 13:50:04.976924+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	a	\N	\N	\N	\\x30	\N	\N	\N	\N
1798552190423781	2026-12-29 13:50:04.984064+00	2026-12-29 13:50:04.98384+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	b	\N	\N	\N	\\x30	\N	\N	\N	\N
1798552190423783	2026-12-29 13:50:04.990561+00	2026-12-29 13:50:04.990377+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	a	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423785	2026-12-29 13:50:04.998541+00	2026-12-29 13:50:04.9983+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	b	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423787	2026-12-29 13:50:05.002788+00	2026-12-29 13:50:05.002611+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	a	\N	\N	\N	\\x32	\N	\N	\N	\N
1798552190423789	2026-12-29 13:50:05.010011+00	2026-12-29 13:50:05.00983+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	b	\N	\N	\N	\\x32	\N	\N	\N	\N
1798552190423791	2026-12-29 13:50:05.017722+00	2026-12-29 13:50:05.017447+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	a	\N	\N	\N	\\x33	\N	\N	\N	\N
1798552190423793	2026-12-29 13:50:05.022858+00	2026-12-29 13:50:05.022638+00	\N	\N	1	order.paid	http	json	\N	\N	f-ordered	\N	b	\N	\N	\N	\\x33	\N	\N	\N	\N
1798552190423799	2026-12-29 13:50:05.057917+00	2026-12-29 13:50:05.056607+00	\N	\N	1	order.paid	http	json	\N	\N	f-rotated	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423805	2026-12-29 13:50:05.23696+00	2026-12-29 13:50:05.23499+00	\N	\N	1	order.paid	http	json	\N	\N	f-moved	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423811	2026-12-29 13:50:05.429887+00	2026-12-29 13:50:05.428629+00	\N	\N	1	order.paid	http	json	\N	\N	f-retargeted	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423840	2026-12-29 13:50:06.126296+00	2026-12-29 13:50:06.123818+00	\N	\N	12	order.paid	http	json	\N	\N	f-standard	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20377d	\N	\N	\N	\N
1798552190423842	2026-12-29 13:50:06.146121+00	2026-12-29 13:50:06.144125+00	\N	\N	12	order.paid	http	json	\N	\N	f-hmac	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20377d	\N	\N	\N	\N
1798552190423844	2026-12-29 13:50:06.152216+00	2026-12-29 13:50:06.151013+00	\N	\N	12	order.paid	http	json	\N	\N	f-transform	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20377d	\N	\N	\N	\N
1798552190423846	2026-12-29 13:50:06.157786+00	2026-12-29 13:50:06.156668+00	\N	\N	12	org:edit	mdp	text	\N	\N	\N	\N	\N	\N	\N	\N	\\x77616974696e672074657874	\N	\N	\N	\N
1798552190423852	2026-12-29 13:50:06.177359+00	2026-12-29 13:50:06.176103+00	\N	\N	1	order.paid	http	json	\N	\N	f-paused	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
1798552190423774	2026-12-29 13:50:04.948644+00	2026-12-29 13:50:04.946602+00	\N	\N	339	webhook.delivery.dead	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x00002d060052891f1d60357ac3183c6ba4751f94fd3a722f2ba22246869f89613a5d8761000203e8f0d756f3a360e65e910a86dc205bc66ba217e1cddd1031b743308c01adf59555ceb16041e712274eae9752f070af82182855e403c844365636d6c6faa7d2c2b1f5effde5ccf8f3348228a04686696cfc89b0d94f3a2f4f983b529788040217004e51002f309833701bb7e4ee3e0129821491b3e506c61aa0602600abc2181586373982c0656190b72435ae197c76d700aa678da0d1bdd65b9a580454387769b7140b	\N	\N	\N	\N
1798552190423671	2026-12-29 13:50:01.962508+00	2026-12-29 13:50:01.949946+00	\N	\N	4	webhook.event.rejected	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x6e756c6c	\N	2026-12-29 13:50:04.941759+00	\N	\N
1798552190423672	2026-12-29 13:50:01.962508+00	2026-12-29 13:50:01.949946+00	\N	\N	4	webhook.event.rejected	alert	json	\N	\N	\N	\N	\N	\N	\N	\N	\\x6e756c6c	\N	2026-12-29 13:50:04.941759+00	\N	\N
\.


--
-- Data for Name: webhook_events_20261230; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_events_20261230 (id, created_at, occurred_at, produced_at, target_subscription_id, size, type, source, format, source_position, source_event_id, franchise_id, store_id, ordering_key, callback_version, notify_url, expired_for, content, note, erased_at, order_id, traceparent) FROM stdin;
\.


--
-- Data for Name: webhook_events_20261231; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_events_20261231 (id, created_at, occurred_at, produced_at, target_subscription_id, size, type, source, format, source_position, source_event_id, franchise_id, store_id, ordering_key, callback_version, notify_url, expired_for, content, note, erased_at, order_id, traceparent) FROM stdin;
\.


--
-- Data for Name: webhook_events_other; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_events_other (id, created_at, occurred_at, produced_at, target_subscription_id, size, type, source, format, source_position, source_event_id, franchise_id, store_id, ordering_key, callback_version, notify_url, expired_for, content, note, erased_at, order_id, traceparent) FROM stdin;
\.


--
-- Data for Name: webhook_granted_franchises; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_granted_franchises (franchise_id, partner_id) FROM stdin;
f-store	1798552190423652
f-limited	1798552190423675
f-suspended	1798552190423692
\.


--
-- Data for Name: webhook_history_20261229; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_history_20261229 (id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at, delivered_at, signed_at, attempt_number, duration_ms, response_status, state, event_type, error, error_kind, signature, request_headers, response_headers, response_body) FROM stdin;
1798552190423531	1798552190423530	1798552190423526	1798552190423527	2026-12-29 13:49:57.406425+00	2026-12-29 13:49:57.424885+00	\N	\N	1798552197	1	4	200	delivered	order.paid	\N	\N	v1,SLzQi6bCJ+2sIzWNsPRIuWqcbwcoq2pmMNfmw9THRKg=	{"Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423533	1798552190423532	1798552190423526	1798552190423527	2026-12-29 13:49:57.781031+00	2026-12-29 13:49:57.794153+00	\N	\N	1798552197	1	2	200	delivered	stock.counted	\N	\N	v1,c18VRDgix6nRc2Wq2uO9iVF7yQFdxBq8xllrWrOr1vA=	{"Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423535	1798552190423534	1798552190423526	1798552190423527	2026-12-29 13:49:57.955674+00	2026-12-29 13:49:57.966208+00	\N	\N	1798552197	1	5	200	delivered	order.paid	\N	\N	v1,zf71H8LnhfDwi/+p7om8rp8BAwlRRr10GOxrPslhI0o=	{"Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423538	1798552190423537	1798552190423526	1798552190423527	2026-12-29 13:49:58.12276+00	2026-12-29 13:49:58.133731+00	\N	\N	1798552198	1	4	200	delivered	order.cancelled	\N	\N	v1,QoEE0zUJkFkis8ZUa1s50h7eSE0fseCc++LOZqN4Gac=	{"Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423555	1798552190423554	1798552190423550	1798552190423551	2026-12-29 13:49:58.527578+00	2026-12-29 13:49:58.541676+00	\N	\N	1798552198	1	3	200	delivered	order.paid	\N	\N	v1a,o+aczIKr34YxooiLJTnzrHvoQlWfB63/DlEoLKDVmJQxR7+f1nw2sR5iIILo+9eQqNlndGzN7mabkmxfCg9ACA==	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423561	1798552190423560	1798552190423556	1798552190423557	2026-12-29 13:49:58.703789+00	2026-12-29 13:49:58.716084+00	\N	\N	1798552198	1	3	200	delivered	order.paid	\N	\N	v1,vMCbD59fww+pkopRpmHjUWVcoVJdnVlB0DfDc4hZULw=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423568	1798552190423567	1798552190423563	1798552190423564	2026-12-29 13:49:58.86706+00	2026-12-29 13:49:58.880959+00	\N	\N	\N	1	\N	\N	delivered	org:add	\N	\N	\N	\N	\N	\N
1798552190423570	1798552190423569	1798552190423563	1798552190423564	2026-12-29 13:49:59.026091+00	2026-12-29 13:49:59.033272+00	\N	\N	\N	1	\N	\N	delivered	report.ready	\N	\N	\N	\N	\N	\N
1798552190423576	1798552190423575	1798552190423571	1798552190423572	2026-12-29 13:49:59.184917+00	2026-12-29 13:49:59.318779+00	\N	\N	\N	2	\N	\N	dead	order.paid	HTTP 500	http_status	\N	\N	\N	\N
1798552190423586	1798552190423585	1798552190423581	1798552190423582	2026-12-29 13:49:59.844993+00	2026-12-29 13:49:59.961438+00	\N	\N	\N	1	\N	\N	dead	order.paid	Timed out after 100 ms while waiting for the reply	timeout	\N	\N	\N	\N
1798552190423594	1798552190423593	1798552190423589	1798552190423590	2026-12-29 13:50:00.141768+00	2026-12-29 13:50:00.158273+00	\N	\N	\N	1	\N	\N	dead	order.paid	The transform failed: abs() needs number, not string	transform	\N	\N	\N	\N
1798552190423601	1798552190423600	1798552190423596	1798552190423597	2026-12-29 13:50:00.301327+00	2026-12-29 13:50:00.493251+00	\N	\N	\N	1	\N	\N	ended	order.paid	Ended by hand, from the API.	\N	\N	\N	\N	\N
1798552190423609	1798552190423608	1798552190423604	1798552190423605	2026-12-29 13:50:00.543482+00	2026-12-29 13:50:00.726419+00	\N	\N	\N	1	\N	\N	ended	order.paid	The subscription was deleted.	\N	\N	\N	\N	\N
1798552190423618	1798552190423617	1798552190423613	1798552190423614	2026-12-29 13:50:00.755065+00	2026-12-29 13:50:00.765995+00	\N	\N	\N	1	\N	\N	dead	order.paid	HTTP 410	http_status	\N	\N	\N	\N
1798552190423633	1798552190423632	1798552190423628	1798552190423629	2026-12-29 13:50:00.957526+00	2026-12-29 13:50:01.216138+00	\N	\N	1798552201	2	3	200	delivered	order.paid	\N	\N	v1,V8z5dV6rgIboTkjGLuJRAOrS1YZHc37qiMz7ZXUqRrs=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423667	1798552190423666	1798552190423657	1798552190423658	2026-12-29 13:50:01.866346+00	2026-12-29 13:50:01.901865+00	\N	\N	1798552201	1	12	200	delivered	order.paid	\N	\N	v1,tOMxKpAaX9Dz73VFHBkZIsws2Jf4GnrSvUQBwZ9hxmw=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423668	1798552190423666	1798552190423662	1798552190423663	2026-12-29 13:50:01.866346+00	2026-12-29 13:50:01.929241+00	\N	\N	1798552201	1	1	200	delivered	order.paid	\N	\N	v1,AXgwCenvN9xTLGKvoyuDJdg9F3S6ikv1UO0mPPNjumM=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423690	1798552190423689	1798552190423680	1798552190423681	2026-12-29 13:50:02.141968+00	2026-12-29 13:50:02.153558+00	\N	\N	1798552202	1	1	200	delivered	order.paid	\N	\N	v1,p/EHp+fHd0iTzyGSZBrEWWw4k39IdxtTBlRxxMUc+vQ=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423691	1798552190423689	1798552190423685	1798552190423686	2026-12-29 13:50:02.141968+00	2026-12-29 13:50:02.159626+00	\N	\N	1798552202	1	1	200	delivered	order.paid	\N	\N	v1,usm1mSjox6cc+imFVdLoqKSH70PcdIzO9/qaKf3TrG8=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423716	1798552190423715	1798552190423711	1798552190423712	2026-12-29 13:50:02.400344+00	2026-12-29 13:50:02.416168+00	\N	\N	1798552202	1	1	200	delivered	order.paid	\N	\N	v1,GIndkZusasHwVctjllZPnT+OU/Cxo8Tfp8oF0ZPKnV0=	{"Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423755	1798552190423752	1798552190423746	1798552190423747	2026-12-29 13:50:04.202481+00	2026-12-29 13:50:04.218488+00	\N	\N	1798552204	1	2	200	delivered	order.paid	\N	\N	v1,/QW/F8en4MtjsSGZK5j7tPblfQ0o0qWi8ZV8iQCZLwE=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423762	1798552190423761	1798552190423757	1798552190423758	2026-12-29 13:50:04.377007+00	2026-12-29 13:50:04.392183+00	\N	\N	\N	1	\N	\N	dead	order.paid	HTTP 500	http_status	\N	\N	\N	\N
1798552190423765	1798552190423764	1798552190423757	1798552190423758	2026-12-29 13:50:04.521172+00	2026-12-29 13:50:04.550262+00	\N	\N	\N	1	\N	\N	dead	order.paid	HTTP 500	http_status	\N	\N	\N	\N
1798552190423815	1798552190423270	1798552190423522	1798552190423523	2026-12-29 13:49:57.354699+00	2026-12-29 13:50:05.702101+00	2026-12-29 13:50:05.676168+00	\N	1798552205	1	1	200	delivered	order.paid	\N	\N	v1,jmeGCa+CbQil8PvbKyQEpdmH+AJzo5X2g2a6uIGAvSQ=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798552190423816	1798552190423271	1798552190423522	1798552190423523	2026-12-29 13:49:57.354699+00	2026-12-29 13:50:05.702635+00	2026-12-29 13:50:05.676168+00	\N	1798552205	1	0	200	delivered	order.paid	\N	\N	v1,lcBhLYmH9HU1RfWP+HNL2G3WAdAuOtr0oEKyEy515kc=	\N	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
\.


--
-- Data for Name: webhook_history_20261230; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_history_20261230 (id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at, delivered_at, signed_at, attempt_number, duration_ms, response_status, state, event_type, error, error_kind, signature, request_headers, response_headers, response_body) FROM stdin;
\.


--
-- Data for Name: webhook_history_20261231; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_history_20261231 (id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at, delivered_at, signed_at, attempt_number, duration_ms, response_status, state, event_type, error, error_kind, signature, request_headers, response_headers, response_body) FROM stdin;
\.


--
-- Data for Name: webhook_history_other; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_history_other (id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at, delivered_at, signed_at, attempt_number, duration_ms, response_status, state, event_type, error, error_kind, signature, request_headers, response_headers, response_body) FROM stdin;
\.


--
-- Data for Name: webhook_kafka_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_kafka_sources (id, created_at, updated_at, name, topic_pattern, format, type_path, data_path, id_path, franchise_path, store_path, ordering_key_path, time_path, type_map, filter, require_franchise, start_at, is_active) FROM stdin;
1798552190423750	2026-12-29 13:50:03.423547+00	2026-12-29 13:50:04.183115+00	Shop	shop-orders	json	headers.type	\N	\N	value.tenant	\N	\N	\N	{"OrderPaid": "order.paid"}	\N	t	\N	t
\.


--
-- Data for Name: webhook_kafka_starts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_kafka_starts (group_id, pattern_hash, topic_pattern, created_at, ends) FROM stdin;
\.


--
-- Data for Name: webhook_lanes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_lanes (subscription_id, lease_owner, lease_epoch, lease_expires_at, held_until, failure_streak, failing_since, last_failure_at, last_error, is_slow, recent_sends, woken_at, armed_for, retargeted_version_id, is_unparking, is_retargeting, progress_at, excused_until, behind_at, behind_seconds, problem, narrowed_at, narrowed_up_to) FROM stdin;
1798552190423526	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:49:58.570447+00	\N	\N	\N	\N	\N	\N
1798552190423571	\N	4	\N	\N	4	2026-12-29 13:49:59.204768+00	2026-12-29 13:49:59.738931+00	HTTP 500	f	\N	\N	2026-12-29 13:49:59.62304+00	\N	f	f	2026-12-29 13:49:59.741673+00	\N	\N	\N	\N	\N	\N
1798552190423544	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:49:58.570447+00	\N	\N	\N	\N	\N	\N
1798552190423550	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:49:59.572944+00	\N	\N	\N	\N	\N	\N
1798552190423581	\N	1	\N	\N	1	2026-12-29 13:50:00.062802+00	2026-12-29 13:50:00.062802+00	Timed out after 100 ms while waiting for the reply	t	\N	\N	\N	\N	f	f	2026-12-29 13:50:00.066708+00	\N	\N	\N	\N	\N	\N
1798552190423628	vm:21795:28bebb	2	2026-12-29 13:50:10.590592+00	\N	0	\N	2026-12-29 13:50:01.073981+00	HTTP 500	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:01.578778+00	\N	\N	\N	\N	\N	\N
1798552190423589	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:00.262438+00	\N	\N	\N	\N	\N	\N
1798552190423657	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:02.579616+00	\N	\N	\N	\N	\N	\N
1798552190423662	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:02.579616+00	\N	\N	\N	\N	\N	\N
1798552190423680	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:02.579616+00	\N	\N	\N	\N	\N	\N
1798552190423596	\N	2	\N	\N	1	2026-12-29 13:50:00.430821+00	2026-12-29 13:50:00.430821+00	HTTP 500	f	\N	\N	2026-12-29 14:00:00.433865+00	\N	f	f	2026-12-29 13:50:00.433638+00	\N	\N	\N	\N	\N	\N
1798552190423259	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:49:56.567494+00	\N	\N	\N	\N	\N	\N
1798552190423685	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:02.579616+00	\N	\N	\N	\N	\N	\N
1798552190423522	vm:21795:28bebb	1	2026-12-29 13:50:10.686488+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	\N	\N	\N	\N	\N	\N	\N
1798552190423556	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:49:59.572944+00	\N	\N	\N	\N	\N	\N
1798552190423563	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:49:59.572944+00	\N	\N	\N	\N	\N	\N
1798552190423604	\N	1	\N	\N	1	2026-12-29 13:50:00.654561+00	2026-12-29 13:50:00.654561+00	HTTP 500	f	\N	\N	2026-12-29 14:00:00.657745+00	\N	f	f	2026-12-29 13:50:00.657484+00	\N	\N	\N	\N	\N	\N
1798552190423263	\N	4	\N	\N	4	2026-12-29 13:49:55.633181+00	2026-12-29 13:50:04.651596+00	HTTP 503	f	\N	\N	2026-12-29 13:50:07.627103+00	\N	f	f	2026-12-29 13:50:04.659452+00	\N	\N	\N	\N	\N	\N
1798552190423613	\N	1	\N	\N	1	2026-12-29 13:50:00.866411+00	2026-12-29 13:50:00.866411+00	HTTP 410	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:00.899581+00	\N	\N	\N	\N	\N	\N
1798552190423697	\N	0	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	\N	2026-12-29 13:50:02.355069+00	\N	\N	\N	\N	\N
1798552190423807	\N	1	\N	\N	0	\N	2026-12-29 13:50:05.54687+00	HTTP 500	f	\N	\N	2026-12-29 14:00:05.549361+00	1798552190423831	f	f	2026-12-29 13:50:05.549059+00	2026-12-29 13:50:06.03824+00	\N	\N	\N	\N	\N
1798552190423717	\N	0	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	\N	\N	\N	\N	\N	\N	\N
1798552190423848	\N	0	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	\N	\N	\N	\N	\N	\N	\N
1798552190423857	\N	0	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	\N	\N	\N	\N	\N	\N	\N
1798552190423757	\N	2	\N	\N	2	2026-12-29 13:50:04.497304+00	2026-12-29 13:50:04.651596+00	HTTP 500	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:04.659452+00	\N	\N	\N	\N	\N	\N
1798552190423711	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:02.579616+00	\N	\N	\N	\N	\N	\N
1798552190423746	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:04.58637+00	\N	\N	\N	\N	\N	\N
1798552190423775	vm:21795:28bebb	1	2026-12-29 13:50:10.590592+00	\N	2	2026-12-29 13:50:04.999118+00	2026-12-29 13:50:04.999118+00	HTTP 500	f	\N	\N	\N	\N	f	f	2026-12-29 13:50:05.590592+00	\N	\N	\N	\N	\N	\N
1798552190423795	\N	1	\N	\N	1	2026-12-29 13:50:05.180004+00	2026-12-29 13:50:05.180004+00	HTTP 500	f	\N	\N	2026-12-29 13:50:08.079138+00	\N	f	f	2026-12-29 13:50:05.182656+00	\N	\N	\N	\N	\N	\N
1798552190423801	\N	1	\N	\N	0	\N	2026-12-29 13:50:05.353224+00	HTTP 500	f	\N	\N	2026-12-29 13:50:08.252819+00	\N	f	f	2026-12-29 13:50:05.3553+00	2026-12-29 13:50:06.016017+00	\N	\N	\N	\N	\N
\.


--
-- Data for Name: webhook_outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_outbox (occurred_at, id, created_at, type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, produced_at, target_subscription_id, callback_version, notify_url, data) FROM stdin;
2026-12-29 13:50:06.220526+00	1798552190423861	2026-12-29 13:50:06.220526+00	order.paid	sql	\N	\N	f-outbox	\N	\N	\N	\N	\N	\N	\\x7b226e223a317d
2026-12-29 13:50:06.234236+00	1798552190423862	2026-12-29 13:50:06.234236+00	order.paid	sql	\N	\N	f-outbox	\N	\N	\N	\N	\N	\N	\\x6e6f74204a534f4e
\.


--
-- Data for Name: webhook_partitions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_partitions (starts_on, ends_on) FROM stdin;
2026-12-29	2026-12-30
2026-12-30	2026-12-31
2026-12-31	2027-01-01
\.


--
-- Data for Name: webhook_partner_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_partner_versions (id, partner_id, created_at, actor, action, changed, settings, actor_name) FROM stdin;
1798552190423654	1798552190423652	2026-12-29 13:50:01.477643+00	api	created	["external_id", "contact_email", "max_subscriptions", "is_suspended", "name", "franchise_ids", "allowed_events"]	{"name": "store", "external_id": "store", "is_suspended": false, "contact_email": "store@example.com", "franchise_ids": ["f-store"], "allowed_events": ["order.*"], "max_subscriptions": 10}	\N
1798552190423677	1798552190423675	2026-12-29 13:50:02.045879+00	api	created	["external_id", "max_subscriptions", "is_suspended", "name", "franchise_ids", "allowed_events"]	{"name": "limited", "external_id": "limited", "is_suspended": false, "contact_email": null, "franchise_ids": ["f-limited"], "allowed_events": ["order.*"], "max_subscriptions": 10}	\N
1798552190423694	1798552190423692	2026-12-29 13:50:02.305932+00	api	created	["external_id", "max_subscriptions", "is_suspended", "name", "franchise_ids", "allowed_events"]	{"name": "suspended", "external_id": "suspended", "is_suspended": false, "contact_email": null, "franchise_ids": ["f-suspended"], "allowed_events": ["order.*"], "max_subscriptions": 10}	\N
1798552190423703	1798552190423692	2026-12-29 13:50:02.342265+00	api	changed	["is_suspended", "allowed_events"]	{"name": "suspended", "external_id": "suspended", "is_suspended": true, "contact_email": null, "franchise_ids": ["f-suspended"], "allowed_events": ["order.paid"], "max_subscriptions": 10}	\N
1798552190423707	1798552190423705	2026-12-29 13:50:02.37045+00	api	created	["max_subscriptions", "is_suspended", "name", "franchise_ids", "allowed_events"]	{"name": "deleted", "external_id": null, "is_suspended": false, "contact_email": null, "franchise_ids": ["f-734211ea", "f-4444f3ee"], "allowed_events": ["order.*"], "max_subscriptions": 10}	\N
1798552190423710	1798552190423705	2026-12-29 13:50:02.379669+00	api	deleted	[]	{"name": "deleted", "external_id": null, "is_suspended": false, "contact_email": null, "franchise_ids": ["f-734211ea", "f-4444f3ee"], "allowed_events": ["order.*"], "max_subscriptions": 10}	\N
\.


--
-- Data for Name: webhook_partners; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_partners (id, name, external_id, franchise_ids, allowed_events, contact_email, max_subscriptions, is_suspended, created_at, updated_at, deleted_at) FROM stdin;
1798552190423652	store	store	["f-store"]	["order.*"]	store@example.com	10	f	2026-12-29 13:50:01.472589+00	2026-12-29 13:50:01.472589+00	\N
1798552190423675	limited	limited	["f-limited"]	["order.*"]	\N	10	f	2026-12-29 13:50:02.042944+00	2026-12-29 13:50:02.042944+00	\N
1798552190423692	suspended	suspended	["f-suspended"]	["order.paid"]	\N	10	t	2026-12-29 13:50:02.304521+00	2026-12-29 13:50:02.340545+00	\N
1798552190423705	deleted	\N	["f-734211ea", "f-4444f3ee"]	["order.*"]	\N	10	f	2026-12-29 13:50:02.368526+00	2026-12-29 13:50:02.377331+00	2026-12-29 13:50:02.375418+00
\.


--
-- Data for Name: webhook_portal_links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_portal_links (id, subscription_id, token_hash, actor, created_at, expires_at, revoked_at, partner_id) FROM stdin;
1798552190423542	1798552190423526	\\x1411e3591d1d38ad31aa6f502b578c07a4bd064ac271facc4213a1a5b7c1016b	api	2026-12-29 13:49:58.325953+00	2027-01-28 13:49:58.32113+00	\N	\N
1798552190423655	\N	\\xda540a6c8fcd4e72f0f4b8c1acdca5656701150042eae4e5e98cf9bba559062c	api	2026-12-29 13:50:01.498068+00	2027-01-28 13:50:01.496672+00	\N	1798552190423652
1798552190423678	\N	\\xdf3ba07b679d8e28e909d7aab725ee69f2ea9893b5e7802bbc862c6ffa3722b7	api	2026-12-29 13:50:02.055506+00	2027-01-28 13:50:02.054492+00	\N	1798552190423675
1798552190423695	\N	\\x31961a954feefc048b7f17a8a304867fd9d997ac4f6b6f8061fd7c75ff0b14f5	api	2026-12-29 13:50:02.315664+00	2027-01-28 13:50:02.314664+00	\N	1798552190423692
\.


--
-- Data for Name: webhook_queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_queue (id, event_id, subscription_id, version_id, revision, accepted_at, created_at, next_attempt_at, retry_requested_at, delivered_at, finished_at, order_at, attempt_number, attempts_before_replay, is_replay, is_parked, state, event_type, error, error_kind, order_key, order_stream) FROM stdin;
1798552190423268	1798552190423267	1798552190423263	1798552190423264	0	2026-12-29 13:49:55.440774+00	2026-12-29 13:49:55.440774+00	2026-12-29 13:50:07.627103+00	\N	\N	\N	\N	4	0	f	f	retrying	order.paid	HTTP 503	http_status	\N	\N
1798552190423780	1798552190423779	1798552190423775	1798552190423776	0	2026-12-29 13:50:04.97826+00	2026-12-29 13:50:04.97826+00	2026-12-29 13:50:07.996213+00	\N	\N	\N	2026-12-29 13:50:04.976924+00	1	0	f	f	retrying	order.paid	HTTP 500	http_status	a	
1798552190423782	1798552190423781	1798552190423775	1798552190423776	0	2026-12-29 13:50:04.984064+00	2026-12-29 13:50:04.984064+00	2026-12-29 13:50:07.997727+00	\N	\N	\N	2026-12-29 13:50:04.98384+00	1	0	f	f	retrying	order.paid	HTTP 500	http_status	b	
1798552190423784	1798552190423783	1798552190423775	1798552190423776	0	2026-12-29 13:50:04.990561+00	2026-12-29 13:50:04.990561+00	2026-12-29 13:50:04.990561+00	\N	\N	\N	2026-12-29 13:50:04.990377+00	0	0	f	t	pending	order.paid	\N	\N	a	
1798552190423786	1798552190423785	1798552190423775	1798552190423776	0	2026-12-29 13:50:04.998541+00	2026-12-29 13:50:04.998541+00	2026-12-29 13:50:04.998541+00	\N	\N	\N	2026-12-29 13:50:04.9983+00	0	0	f	t	pending	order.paid	\N	\N	b	
1798552190423788	1798552190423787	1798552190423775	1798552190423776	0	2026-12-29 13:50:05.002788+00	2026-12-29 13:50:05.002788+00	2026-12-29 13:50:05.002788+00	\N	\N	\N	2026-12-29 13:50:05.002611+00	0	0	f	t	pending	order.paid	\N	\N	a	
1798552190423790	1798552190423789	1798552190423775	1798552190423776	0	2026-12-29 13:50:05.010011+00	2026-12-29 13:50:05.010011+00	2026-12-29 13:50:05.010011+00	\N	\N	\N	2026-12-29 13:50:05.00983+00	0	0	f	t	pending	order.paid	\N	\N	b	
1798552190423792	1798552190423791	1798552190423775	1798552190423776	0	2026-12-29 13:50:05.017722+00	2026-12-29 13:50:05.017722+00	2026-12-29 13:50:05.017722+00	\N	\N	\N	2026-12-29 13:50:05.017447+00	0	0	f	t	pending	order.paid	\N	\N	a	
1798552190423794	1798552190423793	1798552190423775	1798552190423776	0	2026-12-29 13:50:05.022858+00	2026-12-29 13:50:05.022858+00	2026-12-29 13:50:05.022858+00	\N	\N	\N	2026-12-29 13:50:05.022638+00	0	0	f	t	pending	order.paid	\N	\N	b	
1798552190423800	1798552190423799	1798552190423795	1798552190423796	0	2026-12-29 13:50:05.057917+00	2026-12-29 13:50:05.057917+00	2026-12-29 13:50:08.079138+00	\N	\N	\N	\N	1	0	f	f	retrying	order.paid	HTTP 500	http_status	\N	\N
1798552190423806	1798552190423805	1798552190423801	1798552190423802	0	2026-12-29 13:50:05.23696+00	2026-12-29 13:50:05.23696+00	2026-12-29 13:50:08.252819+00	\N	\N	\N	\N	1	0	f	f	retrying	order.paid	HTTP 500	http_status	\N	\N
1798552190423812	1798552190423811	1798552190423807	1798552190423831	0	2026-12-29 13:50:05.429887+00	2026-12-29 13:50:05.429887+00	2026-12-29 13:50:06.068911+00	\N	\N	\N	\N	1	0	f	f	retrying	order.paid	HTTP 500	http_status	\N	\N
1798552190423579	1798552190423578	1798552190423571	1798552190423572	1798552190423834	2026-12-29 13:49:59.497309+00	2026-12-29 13:49:59.497309+00	\N	2026-12-29 13:50:06.084998+00	\N	2026-12-29 13:49:59.638435+00	\N	2	0	f	f	dead	order.paid	HTTP 500	http_status	\N	\N
1798552190423549	1798552190423548	1798552190423544	1798552190423545	1798552190423837	2026-12-29 13:49:58.361986+00	2026-12-29 13:49:58.361986+00	\N	2026-12-29 13:50:06.10447+00	2026-12-29 13:49:58.376281+00	2026-12-29 13:49:58.376281+00	\N	1	0	f	f	delivered	order.paid	\N	\N	\N	\N
1798552190423841	1798552190423840	1798552190423526	1798552190423539	0	2026-12-29 13:50:06.126296+00	2026-12-29 13:50:06.126296+00	2026-12-29 13:50:06.126296+00	\N	\N	\N	\N	0	0	f	f	pending	order.paid	\N	\N	\N	\N
1798552190423843	1798552190423842	1798552190423544	1798552190423545	0	2026-12-29 13:50:06.146121+00	2026-12-29 13:50:06.146121+00	2026-12-29 13:50:06.146121+00	\N	\N	\N	\N	0	0	f	f	pending	order.paid	\N	\N	\N	\N
1798552190423845	1798552190423844	1798552190423556	1798552190423557	0	2026-12-29 13:50:06.152216+00	2026-12-29 13:50:06.152216+00	2026-12-29 13:50:06.152216+00	\N	\N	\N	\N	0	0	f	f	pending	order.paid	\N	\N	\N	\N
1798552190423847	1798552190423846	1798552190423563	1798552190423564	0	2026-12-29 13:50:06.157786+00	2026-12-29 13:50:06.157786+00	2026-12-29 13:50:06.157786+00	\N	\N	\N	\N	0	0	f	f	pending	org:edit	\N	\N	\N	\N
1798552190423853	1798552190423852	1798552190423848	1798552190423849	0	2026-12-29 13:50:06.177359+00	2026-12-29 13:50:06.177359+00	2026-12-29 13:50:06.177359+00	\N	\N	\N	\N	0	0	f	f	pending	order.paid	\N	\N	\N	\N
\.


--
-- Data for Name: webhook_rejected_events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_rejected_events (occurred_at, reason, detail, reprocessed_at, event_id, id, created_at, type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, produced_at, target_subscription_id, callback_version, notify_url, data, record_key, record_headers, erased_at, dismissed_at) FROM stdin;
2026-12-29 13:50:01.34642+00	id_conflict	The event evt_663c6106b91ea has the same source_event_id, with other content.	\N	\N	1798552190423641	2026-12-29 13:50:01.350773+00	order.paid	http	\N	h-1	f-standard	\N	\N	\N	\N	\N	\N	\\x226f7468657222	\N	\N	\N	\N
2026-12-29 13:50:01.355063+00	schema_mismatch	It does not fit the schema of stock.counted, at /: 1 is not of type "object"	\N	\N	1798552190423643	2026-12-29 13:50:01.356515+00	stock.counted	http	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x31	\N	\N	\N	\N
2026-12-29 13:50:01.359344+00	unregistered_type	The event type menu.changed is not registered. The nearest registered code is order.cancelled.	2026-12-29 13:50:01.394912+00	1798552190423645	1798552190423645	2026-12-29 13:50:01.366865+00	menu.changed	http	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b7d	\N	\N	\N	\N
2026-12-29 13:50:01.4+00	not_json	It is not JSON in UTF-8: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte.	\N	\N	1798552190423650	2026-12-29 13:50:01.434276+00	stock.counted	kafka	stock.counted:0:1:1798552201400	stock.counted:0:1:1798552201400	\N	\N	\N	2026-12-29 13:50:01.4+00	\N	\N	\N	\\xff206e6f74204a534f4e	\N	[]	\N	\N
2026-12-29 13:50:03.436+00	unregistered_type	The event type OrderPaid is not registered. The nearest registered code is order.paid.	2026-12-29 13:50:04.199076+00	1798552190423752	1798552190423752	2026-12-29 13:50:04.03925+00	order.paid	kafka	shop-orders:0:0:1798552203436	shop-orders:0:0:1798552203436	f-source	\N	c-70@example.com	2026-12-29 13:50:03.436+00	\N	\N	\N	\\x7b2274656e616e74223a22662d736f75726365222c22637573746f6d6572223a22632d3730222c2270686f6e65223a222b3135353530313034323432227d	\\x632d3730406578616d706c652e636f6d	[["type","T3JkZXJQYWlk"]]	\N	\N
2026-12-29 13:50:04.719251+00	unregistered_type	Its content was erased.	\N	\N	1798552190423767	2026-12-29 13:50:04.726184+00	menu.unknown	http	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x	\N	\N	2026-12-29 13:50:04.852744+00	2026-12-29 13:50:04.852744+00
\.


--
-- Data for Name: webhook_replays; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_replays (id, subscription_id, actor, include, since, until, state, cursor_at, cursor_id, total, scanned, reopened, created, created_at, updated_at, finished_at, counted, counted_to_at, counted_to_id, actor_name, event_type) FROM stdin;
1798552190423635	1798552190423628	api	["dead", "missing"]	\N	2026-12-29 13:50:01.106483+00	done	\N	0	1	1	1	0	2026-12-29 13:50:01.108686+00	2026-12-29 13:50:01.180455+00	2026-12-29 13:50:01.180455+00	0	\N	0	\N	\N
1798552190423813	1798552190423522	api	["dead", "missing"]	\N	2026-12-29 13:50:05.598228+00	running	2026-12-29 13:49:57.354699+00	1798552190423519	252	250	0	2	2026-12-29 13:50:05.600219+00	2026-12-29 13:50:05.653259+00	\N	0	\N	0	\N	\N
\.


--
-- Data for Name: webhook_schedule; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_schedule (name, due_at, trouble_since) FROM stdin;
partitions	2026-12-29 13:59:55.157319+00	\N
cleanup	2026-12-30 03:00:00+00	\N
certificates	2026-12-29 13:50:04.932308+00	\N
watchdog	2026-12-29 13:50:34.417907+00	\N
unread kafka	2026-12-29 13:51:11.494849+00	\N
\.


--
-- Data for Name: webhook_schema_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_schema_version (version_num) FROM stdin;
0016
\.


--
-- Data for Name: webhook_sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_sessions (id, token_hash, user_id, created_at, expires_at) FROM stdin;
1798552190423725	\\x0cb0a6dff1f4dabf2a94550f7c85e9449b49e3d68f59ee2938621b8048d4ee54	1798552190423721	2026-12-29 13:50:02.751348+00	2026-12-30 01:50:02.744139+00
1798552190423736	\\x65c7fdde397a126a916be5386c295e1ba879d6f598872056c9e563ef02bb2040	1798552190423732	2026-12-29 13:50:03.210462+00	2026-12-30 01:50:03.203423+00
\.


--
-- Data for Name: webhook_submissions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_submissions (key, expires_at, sealed) FROM stdin;
\.


--
-- Data for Name: webhook_subscription_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_subscription_versions (id, subscription_id, created_at, actor, action, changed, franchise_id, settings, credentials_encrypted, actor_name) FROM stdin;
1798552190423260	1798552190423259	2026-12-29 13:49:55.366142+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-cleaned	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/cleaned", "franchise_id": "f-cleaned", "operator_url": "http://127.0.0.77:18077/hooks/cleaned", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "cleaned", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423264	1798552190423263	2026-12-29 13:49:55.392279+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-cleaned	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/keeper", "franchise_id": "f-cleaned", "max_attempts": 100, "operator_url": "http://127.0.0.77:18077/hooks/keeper", "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "keeper", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423523	1798552190423522	2026-12-29 13:49:57.370428+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-replayed	{"events": ["order.paid"], "webhook_url": "http://127.0.0.77:18077/hooks/replayed", "franchise_id": "f-replayed", "operator_url": "http://127.0.0.77:18077/hooks/replayed", "allowed_events": ["order.paid"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "replayed", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423527	1798552190423526	2026-12-29 13:49:57.385604+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "headers"]	f-standard	{"events": ["order.*", "stock.counted"], "webhook_url": "http://127.0.0.77:18077/hooks/standard", "franchise_id": "f-standard", "header_names": ["Authorization"], "operator_url": "http://127.0.0.77:18077/hooks/standard", "allowed_events": ["order.*", "stock.counted"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "standard", "protocol_options": {"signing": "hmac"}}	54daa251:bDinQLbWgneIwqopJrC8pWzBmOZYaNF2fWqp6rz8tEoTxJhF4iDhFJDA6SonUSFw7b/rwvBkTR3LNF/AV06O24N6erHGyLsGXKx3WFhno3VLZmFgtI0myAg8k/rZ7hFntViMbWlaRkqxbqXlgDUQqTyepbyU3CjIuAL4rxOBGQWWFrQc+aaqdL2Dcw==	\N
1798552190423539	1798552190423526	2026-12-29 13:49:58.302056+00	api	changed	["subscriber_name", "contact_email"]	f-standard	{"events": ["order.*", "stock.counted"], "webhook_url": "http://127.0.0.77:18077/hooks/standard", "franchise_id": "f-standard", "header_names": ["Authorization"], "operator_url": "http://127.0.0.77:18077/hooks/standard", "contact_email": "partner@example.com", "allowed_events": ["order.*", "stock.counted"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "北京店", "protocol_options": {"signing": "hmac"}}	54daa251:Qa6rPsNZfI9KRn5QEMryafNFb5EOOt1COdSYilL6Kt+7QW8iFVy5QXPW47GNErHsxVEtagci8pf0Ak1xzuqa7dUvW8W3c8tNIW+UyQLNL0Xhg5vw8k5Lm1BjgY4G+Bv0Fovt9CyafxlTfpazdrdII5Cp0BOeYTyTNXEoq9uTaby7pG87m03oobITsQ==	\N
1798552190423545	1798552190423544	2026-12-29 13:49:58.348124+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol", "protocol_options", "payload_format"]	f-hmac	{"events": ["order.*"], "protocol": "hmac", "webhook_url": "http://127.0.0.77:18077/hooks/hmac", "franchise_id": "f-hmac", "operator_url": "http://127.0.0.77:18077/hooks/hmac", "allowed_events": ["order.*"], "payload_format": "raw", "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "hmac", "protocol_options": {"header": "X-Webhook-Signature", "prefix": "sha256=", "encoding": "hex"}}	\N	\N
1798552190423551	1798552190423550	2026-12-29 13:49:58.518643+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-ed25519	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/ed25519", "franchise_id": "f-ed25519", "operator_url": "http://127.0.0.77:18077/hooks/ed25519", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "ed25519", "protocol_options": {"signing": "ed25519"}}	\N	\N
1798552190423557	1798552190423556	2026-12-29 13:49:58.681424+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "filter", "transform"]	f-transform	{"events": ["order.*"], "filter": "data.total > `1`", "transform": "{sum: data.total}", "webhook_url": "http://127.0.0.77:18077/hooks/transform", "franchise_id": "f-transform", "operator_url": "http://127.0.0.77:18077/hooks/transform", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "transform", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423564	1798552190423563	2026-12-29 13:49:58.857775+00	api	created	["subscriber_name", "webhook_url", "events", "allowed_events", "protocol", "protocol_options"]	\N	{"events": ["org:*"], "protocol": "mdp", "webhook_url": "http://127.0.0.77:18077/hooks/mdp", "franchise_id": null, "operator_url": "http://127.0.0.77:18077/hooks/mdp", "allowed_events": ["org:*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "mdp", "protocol_options": {"app_key": "a", "encryption": 2}}	54daa251:r/9/ZuIo7rG8wq1uQ9pLarmjrTKuf3Mb5sPxLC1us4aRaWa0s7jsifNGlQJRUL4ezqSoC6tGh21AM1iJp/oOC82jH6q8g9+cEgT5zMGJNzurhGh8XidLIbCne5dXtYs098/XdLyzfqN/Kvi4cy4tzB/rWRQt2FAi2ggL0OmokWnIl9cmzjh07FaMWW8aU2OeXy4=	\N
1798552190423572	1798552190423571	2026-12-29 13:49:59.173232+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-dead	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/dead", "franchise_id": "f-dead", "max_attempts": 2, "operator_url": "http://127.0.0.77:18077/hooks/dead", "retry_backoff": [0.1], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "dead", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423582	1798552190423581	2026-12-29 13:49:59.836984+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts", "timeout_ms"]	f-timeout	{"events": ["order.*"], "timeout_ms": 100, "webhook_url": "http://127.0.0.77:18077/hooks/timeout", "franchise_id": "f-timeout", "max_attempts": 1, "operator_url": "http://127.0.0.77:18077/hooks/timeout", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "timeout", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423590	1798552190423589	2026-12-29 13:50:00.131366+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "transform"]	f-bad-transform	{"events": ["order.*"], "transform": "abs(data)", "webhook_url": "http://127.0.0.77:18077/hooks/bad-transform", "franchise_id": "f-bad-transform", "operator_url": "http://127.0.0.77:18077/hooks/bad-transform", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "bad-transform", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423597	1798552190423596	2026-12-29 13:50:00.28887+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff"]	f-ended	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/ended", "franchise_id": "f-ended", "operator_url": "http://127.0.0.77:18077/hooks/ended", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "ended", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423605	1798552190423604	2026-12-29 13:50:00.535964+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff"]	f-deleted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/deleted", "franchise_id": "f-deleted", "operator_url": "http://127.0.0.77:18077/hooks/deleted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "deleted", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423610	1798552190423604	2026-12-29 13:50:00.717147+00	api	deleted	[]	f-deleted	{"events": ["order.*"], "is_deleted": true, "webhook_url": "http://127.0.0.77:18077/hooks/deleted", "franchise_id": "f-deleted", "operator_url": "http://127.0.0.77:18077/hooks/deleted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "deleted", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423614	1798552190423613	2026-12-29 13:50:00.745746+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts"]	f-gone	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/gone", "franchise_id": "f-gone", "max_attempts": 1, "operator_url": "http://127.0.0.77:18077/hooks/gone", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "gone", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423620	1798552190423613	2026-12-29 13:50:00.887358+00	system	disabled	["is_active", "disabled_reason"]	f-gone	{"events": ["order.*"], "is_active": false, "webhook_url": "http://127.0.0.77:18077/hooks/gone", "franchise_id": "f-gone", "max_attempts": 1, "operator_url": "http://127.0.0.77:18077/hooks/gone", "allowed_events": ["order.*"], "disabled_reason": "The receiver answered 410 Gone.", "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "gone", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423629	1798552190423628	2026-12-29 13:50:00.9429+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts"]	f-revived	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/revived", "franchise_id": "f-revived", "max_attempts": 1, "operator_url": "http://127.0.0.77:18077/hooks/revived", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "revived", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423658	1798552190423657	2026-12-29 13:50:01.512805+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "partner_id", "store_id", "protocol_options"]	f-store	{"events": ["order.*"], "store_id": "s-1", "partner_id": 1798552190423652, "webhook_url": "http://127.0.0.77:18077/hooks/store", "franchise_id": "f-store", "operator_url": "http://127.0.0.77:18077/hooks/store", "allowed_events": ["*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "store", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423663	1798552190423662	2026-12-29 13:50:01.852664+00	portal	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "partner_id", "protocol_options"]	*	{"events": ["order.paid"], "partner_id": 1798552190423652, "webhook_url": "http://127.0.0.77:18077/hooks/every-store", "franchise_id": "*", "allowed_events": ["*"], "operator_origin": "", "subscriber_name": "every-store", "protocol_options": {"signing": "hmac"}}	\N	lnk_663c6106b9267
1798552190423681	1798552190423680	2026-12-29 13:50:02.069407+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "partner_id", "protocol_options", "filter", "transform"]	f-limited	{"events": ["order.paid"], "filter": "data.total > `1`", "transform": "{sum: data.total}", "partner_id": 1798552190423675, "webhook_url": "http://127.0.0.77:18077/hooks/limited", "franchise_id": "f-limited", "operator_url": "http://127.0.0.77:18077/hooks/limited", "allowed_events": ["order.paid"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "limited", "protocol_options": {"signing": "hmac"}, "has_own_allowed_events": true}	\N	\N
1798552190423686	1798552190423685	2026-12-29 13:50:02.128976+00	portal	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "partner_id", "protocol_options", "filter", "transform"]	*	{"events": ["order.paid"], "filter": "data.total > `1`", "transform": "{sum: data.total}", "partner_id": 1798552190423675, "webhook_url": "http://127.0.0.77:18077/hooks/inherited", "franchise_id": "*", "allowed_events": ["*"], "operator_origin": "", "subscriber_name": "inherited", "protocol_options": {"signing": "hmac"}}	\N	lnk_663c6106b927e
1798552190423698	1798552190423697	2026-12-29 13:50:02.32665+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "partner_id", "protocol_options"]	f-suspended	{"events": ["order.*"], "partner_id": 1798552190423692, "webhook_url": "http://127.0.0.77:18077/hooks/suspended", "franchise_id": "f-suspended", "operator_url": "http://127.0.0.77:18077/hooks/suspended", "allowed_events": ["*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "suspended", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423712	1798552190423711	2026-12-29 13:50:02.388383+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "external_id", "protocol_options", "auth", "auth_origin"]	f-basic	{"auth": {"type": "basic", "password": "********", "username": "pos"}, "events": ["order.*"], "auth_origin": "http://127.0.0.77:18077", "external_id": "basic", "webhook_url": "http://127.0.0.77:18077/hooks/basic", "franchise_id": "f-basic", "operator_url": "http://127.0.0.77:18077/hooks/basic", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "basic", "protocol_options": {"signing": "hmac"}}	54daa251:0ECw40MboEMGXqrobZ1RuknvVCxObynXETI/iyU2Bm0D//+mehUCFyG/CM61k6JLkD+2aoD6K5s0AYsRo9iEolf9rYdp57mi/1gfChTsWH0k35L2xBHWCY3Is9gcEGUX1PyCd9XaW4ejLq5YqTbkCMctY9JmrcnDDZdEGKQcoy/I3nMtm7B+UDE9cUQiqr0GLz/USMtFbF0c/h7/qVt4yTA9Lq08/y7mGhTb	\N
1798552190423718	1798552190423717	2026-12-29 13:50:02.561868+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "filter"]	f-misquoted	{"events": ["order.*"], "filter": "data.status == \\"paid\\"", "webhook_url": "http://127.0.0.77:18077/hooks/misquoted", "franchise_id": "f-misquoted", "operator_url": "http://127.0.0.77:18077/hooks/misquoted", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "misquoted", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423747	1798552190423746	2026-12-29 13:50:03.34298+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-source	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/source", "franchise_id": "f-source", "operator_url": "http://127.0.0.77:18077/hooks/source", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "source", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423758	1798552190423757	2026-12-29 13:50:04.367402+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts"]	f-erased	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/erased", "franchise_id": "f-erased", "max_attempts": 1, "operator_url": "http://127.0.0.77:18077/hooks/erased", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "erased", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423776	1798552190423775	2026-12-29 13:50:04.97082+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts", "ordered"]	f-ordered	{"events": ["order.*"], "ordered": true, "webhook_url": "http://127.0.0.77:18077/hooks/ordered", "franchise_id": "f-ordered", "max_attempts": 100, "operator_url": "http://127.0.0.77:18077/hooks/ordered", "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "ordered", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423796	1798552190423795	2026-12-29 13:50:05.049193+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-rotated	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/rotated", "franchise_id": "f-rotated", "max_attempts": 100, "operator_url": "http://127.0.0.77:18077/hooks/rotated", "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "rotated", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423802	1798552190423801	2026-12-29 13:50:05.227792+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-moved	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/moved", "franchise_id": "f-moved", "max_attempts": 100, "operator_url": "http://127.0.0.77:18077/hooks/moved", "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "moved", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423808	1798552190423807	2026-12-29 13:50:05.41606+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff"]	f-retargeted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/retargeted", "franchise_id": "f-retargeted", "operator_url": "http://127.0.0.77:18077/hooks/retargeted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "retargeted", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423821	1798552190423795	2026-12-29 13:50:05.990513+00	api	rotated	["secret"]	f-rotated	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/rotated", "franchise_id": "f-rotated", "max_attempts": 100, "operator_url": "http://127.0.0.77:18077/hooks/rotated", "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "rotated", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423825	1798552190423801	2026-12-29 13:50:06.020853+00	api	changed	["webhook_url"]	f-moved	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/moved?new=1", "franchise_id": "f-moved", "max_attempts": 100, "operator_url": "http://127.0.0.77:18077/hooks/moved?new=1", "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "moved", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423828	1798552190423807	2026-12-29 13:50:06.043496+00	api	changed	["webhook_url"]	f-retargeted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/retargeted?new=1", "franchise_id": "f-retargeted", "operator_url": "http://127.0.0.77:18077/hooks/retargeted?new=1", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "retargeted", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423831	1798552190423807	2026-12-29 13:50:06.060849+00	api	retargeted	[]	f-retargeted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/retargeted?new=1", "franchise_id": "f-retargeted", "operator_url": "http://127.0.0.77:18077/hooks/retargeted?new=1", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "retargeted", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423849	1798552190423848	2026-12-29 13:50:06.166997+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-paused	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/paused", "franchise_id": "f-paused", "operator_url": "http://127.0.0.77:18077/hooks/paused", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "paused", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423854	1798552190423848	2026-12-29 13:50:06.189547+00	api	changed	["is_active"]	f-paused	{"events": ["order.*"], "is_active": false, "webhook_url": "http://127.0.0.77:18077/hooks/paused", "franchise_id": "f-paused", "operator_url": "http://127.0.0.77:18077/hooks/paused", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "paused", "protocol_options": {"signing": "hmac"}}	\N	\N
1798552190423858	1798552190423857	2026-12-29 13:50:06.207265+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-outbox	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/outbox", "franchise_id": "f-outbox", "operator_url": "http://127.0.0.77:18077/hooks/outbox", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "outbox", "protocol_options": {"signing": "hmac"}}	\N	\N
\.


--
-- Data for Name: webhook_subscriptions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_subscriptions (id, franchise_id, store_id, subscriber_name, webhook_url, events, filter, ordered, is_active, is_suspended, switched_off_at, secret_encrypted, previous_secret_expires_at, public_key, version_id, rotated_version_id, created_at, updated_at, deleted_at, partner_id, external_id, shares_url, allowed_events, withdrawn_events, is_partner_suspended) FROM stdin;
1798552190423259	f-cleaned	\N	cleaned	http://127.0.0.77:18077/hooks/cleaned	["order.*"]	\N	f	t	f	\N	54daa251:USH5P/2Zlel1vbmFcZVdgt5pqf8NE7OaRoqjoXvep9KZZYVHHovZdVNyWxI9REATh2pwyAOUW2MR3vWEjH90gA9MDfKMSU1VnFb2BbdeIzZklNPob2j4n1vDX3zFOUwiRhlHvLkZXIYB6r/boptTRS+iv8rXsw7lf2bBilGq81jY	\N	\N	1798552190423260	\N	2026-12-29 13:49:55.357403+00	2026-12-29 13:49:55.357403+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423263	f-cleaned	\N	keeper	http://127.0.0.77:18077/hooks/keeper	["order.*"]	\N	f	t	f	\N	54daa251:53WImyrY8nV6xv5A6lmIWPRB2lCKowQQHI1sWiSKiYW60l9jcveXqKoK/T1pEaTS8wjy64Pu88A+SEZmdHwwfrTMg1AkwWWuAjRbqQHKSH31t/aZtX8ER8GzDQpIWw+7/L2s3hsb1FN9FOMoaJtcHNqNltLkTNMCXu5uZvFmCYl+	\N	\N	1798552190423264	\N	2026-12-29 13:49:55.38546+00	2026-12-29 13:49:55.38546+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423522	f-replayed	\N	replayed	http://127.0.0.77:18077/hooks/replayed	["order.paid"]	\N	f	t	f	\N	54daa251:B9DuIw83OweFI6TippHRhMOvHeUvq1PSYVo48GPneV4il/S6xk66FaY41vE8REoek9DtueS9U2OMNCDy549beR28sODJt8Bhc/xLDA+4K0SQOs8UcEBXcvvBuJ471HMfSM/3ukKmOtQvEgc4rqcWJbzOZ/3S6nCgTDZhhqWbz09F	\N	\N	1798552190423523	\N	2026-12-29 13:49:57.368342+00	2026-12-29 13:49:57.368342+00	\N	\N	\N	f	["order.paid"]	[]	f
1798552190423526	f-standard	\N	北京店	http://127.0.0.77:18077/hooks/standard	["order.*", "stock.counted"]	\N	f	t	f	\N	54daa251:hl5XaKhzjqX747TEwi0Qe/m5+WbV+NezIBqxgaT9qYuFQ4lpDZKfR7Vz0bGGHRhAoccDo8QXWtUffSHavjyDdvq8T26tqzz2gOn7xxaI2acVd9Nqcz1hlJnGy3HI4XkKHG0uSgPWcu7wqHncQ47uLPUamKrYDjkrOjCwu7sHOhLH	\N	\N	1798552190423539	\N	2026-12-29 13:49:57.383+00	2026-12-29 13:49:58.300509+00	\N	\N	\N	f	["order.*", "stock.counted"]	[]	f
1798552190423544	f-hmac	\N	hmac	http://127.0.0.77:18077/hooks/hmac	["order.*"]	\N	f	t	f	\N	54daa251:dEopTAQl6ZayDdIVs0dRqmeO4xBiJmW3oRCECvUdFp29a2N0o3pIHNvNkq0i/r7lLWAZ3DaUymYJXZMUnhY1UG+jfSDp8ljD6zZZY4OXlSWZC701KTZpV29JsevN9Bed7TudP8ImoIdJOQbgsN/C+cp0uclFav1uVeaaPdQc9ak5	\N	\N	1798552190423545	\N	2026-12-29 13:49:58.345784+00	2026-12-29 13:49:58.345784+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423550	f-ed25519	\N	ed25519	http://127.0.0.77:18077/hooks/ed25519	["order.*"]	\N	f	t	f	\N	54daa251:wXyAH+RO4F7OZvlZdKX28fJVqLVZ2ehKR996q59u5od+v587hgdGVXlAyDpc3RgwmY+0Sfl7i+4Ft3t6aBPmAbdoqGWNln0IILKtJQR7fkT2atj2f8yW4w+mO9OLqthC589FumZbTD/HAKF7eR2ap853ZFxniqa4KhbxHE5z67td	\N	whpk_JvcGgGWQfGDddnc4XZwPXasbMw8AJaWTX7idXdZq9eg=	1798552190423551	\N	2026-12-29 13:49:58.516416+00	2026-12-29 13:49:58.516416+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423556	f-transform	\N	transform	http://127.0.0.77:18077/hooks/transform	["order.*"]	data.total > `1`	f	t	f	\N	54daa251:YsIzPgizV2y3+b/tu/Fa1MdOP9OQQtmtutZnpTyTTGLzvrzHY+pKU3P+Qgbp1O9bZyE6PiM+zZ+YYVchUJb/Vg7fCo83MbJjsWl/jduBbixL5XBLlsSAPgyoa5WhhJM76qcR7XAQCWlnHck0spQyFkXaPdg5qE5bgqX/MIZxtTMb	\N	\N	1798552190423557	\N	2026-12-29 13:49:58.678686+00	2026-12-29 13:49:58.678686+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423563	\N	\N	mdp	http://127.0.0.77:18077/hooks/mdp	["org:*"]	\N	f	t	f	\N	54daa251:jnXULfWAhYQVUzTv+UsUB5LE7L3aYBDYkGRM6y3vTbEvp9zS8BBhh3qLD54d91mhAK1UyHIjpjvMaEg6DWWVkLEa2DwG1A+hCFLvyWeO5KLY920PNF9X2avJFdOeitmtonxId6vk/z02nnnExRNp4YgG4D/tskCzdKUjZ7ezIvuQ	\N	\N	1798552190423564	\N	2026-12-29 13:49:58.854693+00	2026-12-29 13:49:58.854693+00	\N	\N	\N	f	["org:*"]	[]	f
1798552190423571	f-dead	\N	dead	http://127.0.0.77:18077/hooks/dead	["order.*"]	\N	f	t	f	\N	54daa251:R/xMMsdO1JmIJ7e2DG8gFnPPiyhkVRLYvf/tSz/lt3Ssb7bj3Z2ct5OXe2WtXNZbVsB4kt8oxKnDyj8tNwPFEo9B+KanSWPhiBIrow8+vQm0trzifl4ZqOxdX7nTmr9dCxt2DgYDyo+CdnYDTNcyeavz0zvLSkq55RtbsAJmsEqT	\N	\N	1798552190423572	\N	2026-12-29 13:49:59.170856+00	2026-12-29 13:49:59.170856+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423581	f-timeout	\N	timeout	http://127.0.0.77:18077/hooks/timeout	["order.*"]	\N	f	t	f	\N	54daa251:jXY+qfca4gi6+702s616cjc+RBdBkRze6vjfis6i8FCjYTb8ySMfWTq70vGAgzK1p+Zp/4bHulfUJmEm/ICs1hiL3MW/v5lwhLeRHz8YHW/wszrajwymWEmN7WyKa601i+UlGw6JwH85+p/I/MGQg0aV1VZdCjflBYy630D1GRx4	\N	\N	1798552190423582	\N	2026-12-29 13:49:59.835164+00	2026-12-29 13:49:59.835164+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423589	f-bad-transform	\N	bad-transform	http://127.0.0.77:18077/hooks/bad-transform	["order.*"]	\N	f	t	f	\N	54daa251:KothaU0Rnf8H0jQJYJZlXjpIYSll7o/7CKi8qnrUSJf3cvD/ZVpxpnCG4LoQmUOrQBoU7RspuMEMbV13p0mKkD2wzM6yYiNIJQ3uT/qytf4K48+yfHvQe03Xeh6ZBCn6BzCZ4hEDrOQ+GdqoDqSFyMigiXp8Jm/hAxCPIZXCR/yI	\N	\N	1798552190423590	\N	2026-12-29 13:50:00.129477+00	2026-12-29 13:50:00.129477+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423596	f-ended	\N	ended	http://127.0.0.77:18077/hooks/ended	["order.*"]	\N	f	t	f	\N	54daa251:Ge8w2DMpY6NU6GXqFjHDTkKHIKs/AS2GVpyfReY8GPSjeeA2N4H5AMgKSV2ykQkSZnCqjIX738LD0c7hU6R2SkERSWVPUbSOqhwxfdQHW0qAK1L0gZXeBG091yfC1G2PH1jCgHtIpDIoivXenB7OM2mVWy7jTG1GaJ334t1ceQ/t	\N	\N	1798552190423597	\N	2026-12-29 13:50:00.285592+00	2026-12-29 13:50:00.285592+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423604	f-deleted	\N	deleted	http://127.0.0.77:18077/hooks/deleted	["order.*"]	\N	f	t	f	2026-12-29 13:50:00.710097+00	54daa251:j0cm0XQn89gC2y3I2XZol6YHw8+YVXtNHIbL16UdapLUuOTxE0Va/KmYahxMeWGVCT93Ju7u940LVdrh3BCnugn0tmY5Zylw9vp+peJ1QxqrcFq0Ex/MFK9AVTO70M9x++uR+cbVLasWuYSP6O147ncbznDupVUguoAB6zW3YyvN	\N	\N	1798552190423610	\N	2026-12-29 13:50:00.532176+00	2026-12-29 13:50:00.714359+00	2026-12-29 13:50:00.710097+00	\N	\N	f	["order.*"]	[]	f
1798552190423613	f-gone	\N	gone	http://127.0.0.77:18077/hooks/gone	["order.*"]	\N	f	f	f	2026-12-29 13:50:00.872258+00	54daa251:KOcJDoMfNauipDCm81b3vKBqxtmbE/ku6YK0oEIzl6bXDep4nEcxybze6upl4ixuT8CYWfMfvL5RwXAYQbltmQpbaE8mlYfmebiHx4b+pF1Tmmt6r9jK3d6VkQHTITUN+iiDQMS1U/elhbTH9SGDgF3X0+rrqS8StCvp00dhJkkQ	\N	\N	1798552190423620	\N	2026-12-29 13:50:00.743671+00	2026-12-29 13:50:00.881401+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423628	f-revived	\N	revived	http://127.0.0.77:18077/hooks/revived	["order.*"]	\N	f	t	f	\N	54daa251:dkjSJOjdZ1s+On57VVyCr9eb5OjtxZJJBsHE/g1x7PE3O3rDNa+7VBkuL1zxoBldr7/7QB3lysQaDx9Q6Q6/Rvdzsm28gaodUlD3v0E/YbPdQfNWjkEqbfMaS4t8k2w5cXsmmvv6v1suI+WvLhjEWefSXXIHbhXjjl3Zu5Qoixza	\N	\N	1798552190423629	\N	2026-12-29 13:50:00.938447+00	2026-12-29 13:50:00.938447+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423657	f-store	s-1	store	http://127.0.0.77:18077/hooks/store	["order.*"]	\N	f	t	f	\N	54daa251:dZySKQCOT2/n3wwiUTOQshEh3HouVLpXl3gcKH9PaFl+Ln29ViPbXsFdyRhtQdjMfYC+fXLUlvAAVLEP1S+BZdbNd6y7jRPxvwUobH5aQKfKHigIQvHVpdK60Ac7WD7n+SmpguOb/qvDw3zFXoi/F2DJUA2tGF6+SIy0IAV2BAhW	\N	\N	1798552190423658	\N	2026-12-29 13:50:01.50753+00	2026-12-29 13:50:01.50753+00	\N	1798552190423652	\N	f	["*"]	[]	f
1798552190423662	*	\N	every-store	http://127.0.0.77:18077/hooks/every-store	["order.paid"]	\N	f	t	f	\N	54daa251:zMNAjNmKVyuCX1k9gy9zE1XWIH5UmjS5BRWqXsQG7GJ+qd+orE4zoqseP0ZqFSnWe6OIWxgWnfXlvNED68KpHn3s0CIGCPD1hyFCLHGO6m9ICcvNcIw7C2yqyf7tfrUXryriqAtFEObKzsoXVCPCR9h9GFadrOMYS93mN1/AAI56	\N	\N	1798552190423663	\N	2026-12-29 13:50:01.850211+00	2026-12-29 13:50:01.850211+00	\N	1798552190423652	\N	f	["*"]	[]	f
1798552190423680	f-limited	\N	limited	http://127.0.0.77:18077/hooks/limited	["order.paid"]	data.total > `1`	f	t	f	\N	54daa251:xXpEWbUldqU7HrkJ0pXPFZIx6QIWfcfOMVGvw/3nT1pF/OIcDiBLKks3mnKB2vV2Xd3LA12VY0f2XIEyGaZ3sLU4Uqr40QlsN/bG4R8ujT+sEhxb2JsJwOJ+sp8Wm6jAbUcn/kwJ0xoJxSu/Bap+HJUdT/owrYbJ5SxuNYQLcULZ	\N	\N	1798552190423681	\N	2026-12-29 13:50:02.06747+00	2026-12-29 13:50:02.06747+00	\N	1798552190423675	\N	f	["order.paid"]	[]	f
1798552190423685	*	\N	inherited	http://127.0.0.77:18077/hooks/inherited	["order.paid"]	data.total > `1`	f	t	f	\N	54daa251:GRzMw7eLhRaQz14QWwsu2rmm0del2W7fnEkPuDfMYBzwvgwP5IhBmomdMsakQ9n5R/FQWXI7rPxtaf2b/Zail1EPAoYuEpj/Qp3fUjO1w7aoWwQ5VaA+6obzvdG9Vk6H4koERFk+A3weFISk3f3ypsta2dD378B+SIzfBZ/Jbf7k	\N	\N	1798552190423686	\N	2026-12-29 13:50:02.126231+00	2026-12-29 13:50:02.126231+00	\N	1798552190423675	\N	f	["*"]	[]	f
1798552190423697	f-suspended	\N	suspended	http://127.0.0.77:18077/hooks/suspended	["order.*"]	\N	f	t	f	2026-12-29 13:50:02.334365+00	54daa251:43x2MvuX5elRtba12ppchWao0Whu1BFPobPJs1K7EV5dH/qvxh64twe9ItjQI+NfBPQKY1nnGgAvB5fRPXCtdo5EJ1mfGv0yBsXwRAYTWWYwjF9xZvbY0nFilvm9IwHIhvNqxapoLIcrWycCa6nIiiF3sszCOzedy6XaKD6/t+HB	\N	\N	1798552190423698	\N	2026-12-29 13:50:02.323693+00	2026-12-29 13:50:02.343467+00	\N	1798552190423692	\N	f	["*"]	[]	t
1798552190423711	f-basic	\N	basic	http://127.0.0.77:18077/hooks/basic	["order.*"]	\N	f	t	f	\N	54daa251:53/hd2/ZDT3St/VPV8WcuuqP2PnV8eQD7C4Tko7FUDpWxy/4QbEgYiPtdQ2PeToWoJ4UZqJPWIrPClK98KGEEME1dk4vuZnG4a1Et0lDUShRJMw4hs72S6YwbAAmHQuJg1meK0bJejJQfKalPPV7xo7XoiJ6DFjlHbJ6DirGd2AV	\N	\N	1798552190423712	\N	2026-12-29 13:50:02.386379+00	2026-12-29 13:50:02.386379+00	\N	\N	basic	f	["order.*"]	[]	f
1798552190423717	f-misquoted	\N	misquoted	http://127.0.0.77:18077/hooks/misquoted	["order.*"]	data.status == "paid"	f	t	f	\N	54daa251:LkalPIr3DblmrXX5h9WOip1QuWbheJcsEi2S8hfEaJcHDKY8T8s8rHwS4f7E73nvr2tRNfCtNrBrsMBp4TCt+4On+lU4sjtKZK0iKFl8Tghe7RWGhj2E0OfPt5xd1TAzReA5Y4vL1jap2tisqkDsHaULQaxScgeZEk3YXsWVJwQE	\N	\N	1798552190423718	\N	2026-12-29 13:50:02.55992+00	2026-12-29 13:50:02.55992+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423746	f-source	\N	source	http://127.0.0.77:18077/hooks/source	["order.*"]	\N	f	t	f	\N	54daa251:li/eQey51ePjLBjjPSgS7n2z9qtmX4at45XybmZjK5j8NV/pFoLWyDnpIOEvWfOKrqkN8n2FNd4UNnwPWhvTKBfNwWjSb64+yowlhIZ1vPACDoI736NhuQE9wBeCo1+9NxMJlvJsa0ezuWgBPSB3SC0zkpzcuj155b9GwR1U25CP	\N	\N	1798552190423747	\N	2026-12-29 13:50:03.340676+00	2026-12-29 13:50:03.340676+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423757	f-erased	\N	erased	http://127.0.0.77:18077/hooks/erased	["order.*"]	\N	f	t	f	\N	54daa251:0l3sr+1DknnNu7lnnVYjMzyKxs3ZU+/hPf7JP+kx58x1USmD+a3luRzERT+5ZFH4gMkq1TJF5F7EQilQfYGJY7i9MTbWsJPLzS9MMaJD8kO67qC1KA+xDyYo+Qh5lkD6wEAqcFS4MR95RpqPzIB/2QHMxsiWotUX2tPScTDNp3Dr	\N	\N	1798552190423758	\N	2026-12-29 13:50:04.365426+00	2026-12-29 13:50:04.365426+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423775	f-ordered	\N	ordered	http://127.0.0.77:18077/hooks/ordered	["order.*"]	\N	t	t	f	\N	54daa251:qGX/Asy5ydPYuRsKscCqsQljjCb+WCNbc31WEy9rH5yJU4/zUC0uVgjiJcFoFSuZ6rPYOjBashW0fNn08jVNITFRuOL6bVODN68HHpcHspC7wPD2GIeGk9Fxbk40sQYflKzA2YBD/75j8wmvY60mSMHN5ft6yao+L94LAq6zode0	\N	\N	1798552190423776	\N	2026-12-29 13:50:04.969012+00	2026-12-29 13:50:04.969012+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423795	f-rotated	\N	rotated	http://127.0.0.77:18077/hooks/rotated	["order.*"]	\N	f	t	f	\N	54daa251:bkGPcRTI+WkRMdl6FJRaGV5OR5dMkn7+Mc4eeeRWIyak+OambEiZO3usFdj4QqVGV07EFK4/Hg5PPlzKhdJsbcaZT80Pz9AjbqEQH7rcy7WfeWk5gXLEr4K9rINcwcGQcGbH+SOsRBxxZHB12HyfUPeT/7nB0HPW57l/TJJU6kI2GJF0pCQUhu1DaxQZs5Xy81OE/eWPOJLd7z7KcI2moqbbwBBJNHIEM1hiX7bspvqYygxAu4t/OP6tXOv9oEhDGciEeTh1I2+I0tD5ZI3BLBxGClYjqGK/P0QiqeNfP801q2OulA==	2027-01-28 13:50:05.987686+00	\N	1798552190423821	1798552190423821	2026-12-29 13:50:05.046803+00	2026-12-29 13:50:05.989704+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423801	f-moved	\N	moved	http://127.0.0.77:18077/hooks/moved?new=1	["order.*"]	\N	f	t	f	\N	54daa251:ViABJnHKrJdsRgVBY2mcZdfKs7ipiT9eQ2u399dGyjbNBpREYOX+t09y5n4tO4yYVbyQx8myHIbo+jtW5Vb04JTxzqCC8THri12nPW6XkFlgksBGw6xBdXH2VuSGueVAlu4koyRhfycmbJ1ywofYggEcsOP+Su/G14DJFjC0WINb	\N	\N	1798552190423825	\N	2026-12-29 13:50:05.225366+00	2026-12-29 13:50:06.019379+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423807	f-retargeted	\N	retargeted	http://127.0.0.77:18077/hooks/retargeted?new=1	["order.*"]	\N	f	t	f	\N	54daa251:Bx8v7eyQbaStlCd6pYzAp1NVW7qEL9eh6EQqIss248IuvWSIGKyVY7Lm/7V3BtbBpODTBROeyLZwtbmNw/e5zDQFoqqfdRCnawsG0B9vqHfEHGlIRFNm6VTCfLKmx/ES8G6+01aLds+R6wb/zacByxigLzhQSD7RRJeSisokVUK0	\N	\N	1798552190423831	\N	2026-12-29 13:50:05.410378+00	2026-12-29 13:50:06.059209+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423848	f-paused	\N	paused	http://127.0.0.77:18077/hooks/paused	["order.*"]	\N	f	f	f	2026-12-29 13:50:06.184666+00	54daa251:c3b+Yn5e6Odwf8i4LTCzKQXu+N2hX8UtfUX3lUCzyqkPnZOOsTuFS4tI2w64f8x2zJ7xN9amclicT5j3A9owQo6SNp5+/DH8L7iNP3ceycanVfjcIJjIRtUFKdwP+5r78TMfNSdoVY43Jd+waCb1YiPKK6TQWmkB2scszp4G5gfn	\N	\N	1798552190423854	\N	2026-12-29 13:50:06.164982+00	2026-12-29 13:50:06.188177+00	\N	\N	\N	f	["order.*"]	[]	f
1798552190423857	f-outbox	\N	outbox	http://127.0.0.77:18077/hooks/outbox	["order.*"]	\N	f	t	f	\N	54daa251:y3cqW6cOczohN1CcHILcIpFiieNqDDoS1jbPdSVGGwp1gf9R7m2UNHSu3DJbjklzv2U2sc24BnyX0AuP/ZEDelbPoZjtrm5VFXvm539HX/E0It0u0ydYAXbBojc861qxLUQgL9oPhNhP9p0RBa72Dn8mmRj60QgWm5TU6KRmVeqm	\N	\N	1798552190423858	\N	2026-12-29 13:50:06.205367+00	2026-12-29 13:50:06.205367+00	\N	\N	\N	f	["order.*"]	[]	f
\.


--
-- Data for Name: webhook_sum_changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_sum_changes (at, subscription_id, count, attempts, seconds, name, label, event_type) FROM stdin;
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423775	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423795	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423801	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423807	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423526	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423544	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423556	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	1798552190423563	1	0	0	queued	pending	org:edit
2026-12-29 13:50:00+00	0	1	0	0	accepted	mdp	
2026-12-29 13:50:00+00	1798552190423848	1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0	accepted	http	
2026-12-29 13:50:00+00	0	2	0	0.002	attempts	http_status	
2026-12-29 13:50:00+00	1798552190423775	-2	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	1798552190423775	2	2	0	queued	retrying	order.paid
2026-12-29 13:50:00+00	0	1	0	0.002	attempts	http_status	
2026-12-29 13:50:00+00	1798552190423795	1	1	0	queued	retrying	order.paid
2026-12-29 13:50:00+00	1798552190423795	-1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	1	0	0.001	attempts	http_status	
2026-12-29 13:50:00+00	1798552190423801	-1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	1798552190423801	1	1	0	queued	retrying	order.paid
2026-12-29 13:50:00+00	0	1	0	0.001	attempts	http_status	
2026-12-29 13:50:00+00	1798552190423807	-1	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	1798552190423807	1	1	0	queued	retrying	order.paid
2026-12-29 13:49:00+00	1798552190423522	2	0	0	queued	pending	order.paid
2026-12-29 13:50:00+00	0	2	0	0.001	attempts	delivered	
2026-12-29 13:50:00+00	0	2	0	16.695338	delivered	10	
2026-12-29 13:49:00+00	1798552190423522	2	2	16.695338	finished	delivered	order.paid
2026-12-29 13:49:00+00	1798552190423522	-2	0	0	queued	pending	order.paid
2026-12-29 13:49:00+00	1798552190423571	-1	-2	0	finished	dead	order.paid
2026-12-29 13:49:00+00	1798552190423571	1	2	0	queued	dead	order.paid
2026-12-29 13:49:00+00	1798552190423544	-1	-1	-0.014295	finished	delivered	order.paid
2026-12-29 13:49:00+00	1798552190423544	1	1	0.014295	queued	delivered	order.paid
\.


--
-- Data for Name: webhook_sums; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_sums (at, subscription_id, count, attempts, seconds, name, label, event_type, grain) FROM stdin;
2026-12-29 13:49:00+00	0	1	0	0.091254	delivered	0.1		minute
2026-12-29 13:49:00+00	0	10	0	0.206109	arrived			minute
2026-12-29 13:49:00+00	0	1	0	0	accepted	kafka		minute
2026-12-29 00:00:00+00	0	-1	0	-0.091254	arrived			hour
2026-12-29 13:00:00+00	0	2	0	0	accepted	kafka		hour
2026-12-29 13:49:00+00	0	9	0	0.114855	delivered	0.05		minute
2026-12-29 00:00:00+00	1798552190423526	1	1	0.013122	finished	delivered	stock.counted	day
2026-12-29 00:00:00+00	1798552190423563	1	1	0.013899	finished	delivered	org:add	day
2026-12-29 00:00:00+00	1798552190423259	0	0	0	finished	delivered	order.paid	day
2026-12-29 13:49:00+00	0	6	0	0.01	attempts	http_status		minute
2026-12-29 00:00:00+00	0	-1	0	-0.091254	arrived			minute
2026-12-29 00:00:00+00	0	2	0	0.154149	delivered	0.1		day
2026-12-29 00:00:00+00	1798552190423581	0	0	0	queued	pending	order.paid	day
1970-01-01 00:00:00+00	0	2	0	0.154149	delivered	0.1		all
2026-12-29 00:00:00+00	1798552190423550	1	1	0.014098	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	1798552190423526	1	1	0.010971	finished	delivered	order.cancelled	day
2026-12-29 00:00:00+00	1798552190423613	1	1	0	finished	dead	order.paid	day
2026-12-29 13:00:00+00	0	1	0	0	accepted	test		hour
2026-12-29 13:00:00+00	0	2	0	0.154149	delivered	0.1		hour
2026-12-29 00:00:00+00	1798552190423526	2	2	0.028994	finished	delivered	order.paid	day
1970-01-01 00:00:00+00	0	1	0	0	accepted	test		all
2026-12-29 00:00:00+00	1798552190423544	1	1	0.014295	finished	delivered	order.paid	day
2026-12-29 13:49:00+00	0	1	0	0	accepted	test		minute
2026-12-29 00:00:00+00	1798552190423596	1	1	0	finished	ended	order.paid	day
2026-12-29 13:00:00+00	0	1	0	0.102	attempts	timeout		hour
2026-12-29 00:00:00+00	0	1	0	0	accepted	test		day
2026-12-29 13:49:00+00	0	1	0	0	accepted	mdp		minute
1970-01-01 00:00:00+00	0	1	0	0	accepted	mdp		all
2026-12-29 00:00:00+00	1798552190423604	1	1	0	finished	ended	order.paid	day
2026-12-29 00:00:00+00	0	1	0	0.102	attempts	timeout		day
2026-12-29 00:00:00+00	0	1	0	0	accepted	mdp		day
2026-12-29 13:00:00+00	0	1	0	0	accepted	mdp		hour
2026-12-29 00:00:00+00	1798552190423556	1	1	0.012295	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	1798552190423581	1	1	0	finished	dead	order.paid	day
2026-12-29 00:00:00+00	0	14	0	0.211453	delivered	0.05		day
1970-01-01 00:00:00+00	0	1	0	0.102	attempts	timeout		all
2026-12-29 00:00:00+00	1798552190423589	1	1	0	finished	dead	order.paid	day
2026-12-29 00:00:00+00	0	17	0	0.05600000000000001	attempts	delivered		day
2026-12-29 00:00:00+00	0	1	0	0	attempts	transform		day
2026-12-29 00:00:00+00	1798552190423563	0	0	0	queued	pending	org:add	day
2026-12-29 13:49:00+00	0	1	0	0	accepted	alert		minute
2026-12-29 13:00:00+00	0	14	0	0.032	attempts	http_status		hour
1970-01-01 00:00:00+00	0	11	0	0	accepted	alert		all
1970-01-01 00:00:00+00	0	14	0	0.032	attempts	http_status		all
2026-12-29 13:00:00+00	0	11	0	0	accepted	alert		hour
2026-12-29 13:49:00+00	0	10	0	0.035	attempts	delivered		minute
2026-12-29 13:49:00+00	0	263	0	0	accepted	http		minute
2026-12-29 00:00:00+00	0	14	0	0.032	attempts	http_status		day
2026-12-29 13:50:00+00	0	10	0	0	accepted	alert		minute
2026-12-29 00:00:00+00	1798552190423563	1	1	0.007181	finished	delivered	report.ready	day
2026-12-29 13:00:00+00	0	17	0	0.6242139999999999	arrived			hour
2026-12-29 00:00:00+00	1798552190423571	2	4	0	finished	dead	order.paid	day
2026-12-29 00:00:00+00	0	11	0	0	accepted	alert		day
2026-12-29 13:00:00+00	0	1	0	0	attempts	transform		hour
2026-12-29 00:00:00+00	0	274	0	0	accepted	http		day
2026-12-29 13:50:00+00	0	1	0	0	attempts	transform		minute
1970-01-01 00:00:00+00	0	2	2	0	finished	ended		all
1970-01-01 00:00:00+00	0	14	0	0.211453	delivered	0.05		all
1970-01-01 00:00:00+00	0	2	0	0	accepted	kafka		all
1970-01-01 00:00:00+00	0	7	9	0	finished	dead		all
2026-12-29 00:00:00+00	0	2	0	0	accepted	kafka		day
1970-01-01 00:00:00+00	0	1	4	0	queued	retrying		all
2026-12-29 13:00:00+00	0	14	0	0.211453	delivered	0.05		hour
2026-12-29 13:49:00+00	0	1	0	0.102	attempts	timeout		minute
1970-01-01 00:00:00+00	0	1	0	0	attempts	transform		all
2026-12-29 13:00:00+00	0	1	0	0	rejected	schema_mismatch		hour
2026-12-29 00:00:00+00	1798552190423628	0	0	0	queued	pending	order.paid	day
2026-12-29 13:50:00+00	0	1	0	0	rejected	not_json		minute
2026-12-29 00:00:00+00	1798552190423628	1	2	0.258612	finished	delivered	order.paid	day
2026-12-29 13:50:00+00	0	1	0	0	rejected	schema_mismatch		minute
1970-01-01 00:00:00+00	0	1	0	0.258612	delivered	0.5		all
2026-12-29 13:00:00+00	0	1	0	0	rejected	id_conflict		hour
2026-12-29 13:50:00+00	0	1	0	0.258612	delivered	0.5		minute
1970-01-01 00:00:00+00	0	1	0	0	rejected	id_conflict		all
2026-12-29 13:00:00+00	0	1	0	0	rejected	not_json		hour
1970-01-01 00:00:00+00	0	1	0	0	rejected	not_json		all
2026-12-29 13:50:00+00	0	1	0	0	rejected	id_conflict		minute
2026-12-29 00:00:00+00	0	1	0	0	rejected	schema_mismatch		day
2026-12-29 00:00:00+00	0	1	0	0.258612	delivered	0.5		day
1970-01-01 00:00:00+00	0	1	0	0	rejected	schema_mismatch		all
2026-12-29 13:00:00+00	0	1	0	0.258612	delivered	0.5		hour
2026-12-29 00:00:00+00	0	1	0	0	rejected	id_conflict		day
2026-12-29 00:00:00+00	0	1	0	0	rejected	not_json		day
2026-12-29 00:00:00+00	1798552190423657	1	1	0.035519	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	1798552190423685	1	1	0.017658	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	1798552190423711	1	1	0.015824	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	1798552190423657	0	0	0	queued	pending	order.paid	day
2026-12-29 00:00:00+00	1798552190423662	0	0	0	queued	pending	order.paid	day
1970-01-01 00:00:00+00	0	0	0	0	queued	pending		all
2026-12-29 00:00:00+00	1798552190423680	1	1	0.01159	finished	delivered	order.paid	day
2026-12-29 13:50:00+00	0	1	0	0.062895	delivered	0.1		minute
2026-12-29 00:00:00+00	1798552190423662	1	1	0.062895	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	0	3	0	0	rejected	unregistered_type		day
1970-01-01 00:00:00+00	0	3	0	0	rejected	unregistered_type		all
2026-12-29 13:50:00+00	0	7	0	0.020999999999999998	attempts	delivered		minute
2026-12-29 13:00:00+00	0	3	0	0	rejected	unregistered_type		hour
2026-12-29 00:00:00+00	1798552190423757	2	2	0	finished	dead	order.paid	day
2026-12-29 13:50:00+00	0	5	0	0.09659800000000002	delivered	0.05		minute
1970-01-01 00:00:00+00	0	16	17	0.53296	finished	delivered		all
2026-12-29 13:50:00+00	0	8	0	0.022	attempts	http_status		minute
2026-12-29 13:50:00+00	0	11	0	0	accepted	http		minute
2026-12-29 00:00:00+00	1798552190423746	1	1	0.016007	finished	delivered	order.paid	day
2026-12-29 00:00:00+00	0	16	0	0.53296	arrived			day
2026-12-29 13:00:00+00	0	17	0	0.05600000000000001	attempts	delivered		hour
2026-12-29 13:50:00+00	0	7	0	0.418105	arrived			minute
2026-12-29 13:50:00+00	0	1	0	0	accepted	kafka		minute
1970-01-01 00:00:00+00	0	17	0	0.05600000000000001	attempts	delivered		all
1970-01-01 00:00:00+00	0	274	0	0	accepted	http		all
2026-12-29 00:00:00+00	1798552190423263	1	4	0	queued	retrying	order.paid	day
2026-12-29 13:00:00+00	0	274	0	0	accepted	http		hour
2026-12-29 13:50:00+00	0	3	0	0	rejected	unregistered_type		minute
\.


--
-- Data for Name: webhook_topic_counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_topic_counts (source_id, topic, accepted, skipped, rejected, last_read_at) FROM stdin;
0	stock.counted	1	0	1	2026-12-29 13:50:02.459165+00
1798552190423750	shop-orders	0	0	1	2026-12-29 13:50:04.564558+00
\.


--
-- Data for Name: webhook_users; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_users (id, email, name, role, is_active, password_hash, oidc_subject, invite_hash, invite_expires_at, last_sign_in_at, created_at) FROM stdin;
1798552190423721	admin@example.com	Admin	admin	t	$argon2id$v=19$m=19456,t=2,p=1$CJL4RhzwKHtmkVug34RPeQ$9x7tbOfMF8ACFVM09Ao2JfsM1ac2ty8qkC5PBUpvKvs	\N	\N	\N	2026-12-29 13:50:02.744139+00	2026-12-29 13:50:02.58792+00
1798552190423726	support@example.com	Support	support	f	$argon2id$v=19$m=19456,t=2,p=1$eJHKq+aCCCR5qJCtM7NP8Q$zvxOkkdDFzmpRiuozLN0lkjOPQF8xwS9f0A4b9Z1qb0	\N	\N	\N	2026-12-29 13:50:03.031483+00	2026-12-29 13:50:02.971571+00
1798552190423732	viewer@example.com	Viewer	viewer	t	$argon2id$v=19$m=19456,t=2,p=1$25ii8ISYzBCksFcd3tZONw$TVmZTBrylgXkho3dFoRLvXoBXgKpIakZ7xQEJz6eCrA	\N	\N	\N	2026-12-29 13:50:03.203423+00	2026-12-29 13:50:03.147569+00
1798552190423737	invited@example.com	\N	viewer	t	\N	\N	\\x0400844e19962579fb4b2fee7f9d896b7f30a41c3c5780e0f647955d202d299b	2027-01-05 13:50:03.305197+00	\N	2026-12-29 13:50:03.3053+00
\.


--
-- Name: webhook_ids; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.webhook_ids', 1798552190423863, true);


--
-- Name: webhook_ids_server; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.webhook_ids_server', 1798552185063397, true);


--
-- Name: webhook_alerts pk_webhook_alerts; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_alerts
    ADD CONSTRAINT pk_webhook_alerts PRIMARY KEY (id);


--
-- Name: webhook_api_keys pk_webhook_api_keys; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_api_keys
    ADD CONSTRAINT pk_webhook_api_keys PRIMARY KEY (id);


--
-- Name: webhook_audit pk_webhook_audit; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_audit
    ADD CONSTRAINT pk_webhook_audit PRIMARY KEY (id);


--
-- Name: webhook_delivery_actions pk_webhook_delivery_actions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_delivery_actions
    ADD CONSTRAINT pk_webhook_delivery_actions PRIMARY KEY (id);


--
-- Name: webhook_emails pk_webhook_emails; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_emails
    ADD CONSTRAINT pk_webhook_emails PRIMARY KEY (id);


--
-- Name: webhook_erasures pk_webhook_erasures; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_erasures
    ADD CONSTRAINT pk_webhook_erasures PRIMARY KEY (id);


--
-- Name: webhook_event_digests pk_webhook_event_digests; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_event_digests
    ADD CONSTRAINT pk_webhook_event_digests PRIMARY KEY (id_hash, scope_hash);


--
-- Name: webhook_event_types pk_webhook_event_types; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_event_types
    ADD CONSTRAINT pk_webhook_event_types PRIMARY KEY (code);


--
-- Name: webhook_events pk_webhook_events; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events
    ADD CONSTRAINT pk_webhook_events PRIMARY KEY (created_at, id);


--
-- Name: webhook_granted_franchises pk_webhook_granted_franchises; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_granted_franchises
    ADD CONSTRAINT pk_webhook_granted_franchises PRIMARY KEY (franchise_id, partner_id);


--
-- Name: webhook_heartbeats pk_webhook_heartbeats; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_heartbeats
    ADD CONSTRAINT pk_webhook_heartbeats PRIMARY KEY (part, instance);


--
-- Name: webhook_kafka_sources pk_webhook_kafka_sources; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_kafka_sources
    ADD CONSTRAINT pk_webhook_kafka_sources PRIMARY KEY (id);


--
-- Name: webhook_kafka_starts pk_webhook_kafka_starts; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_kafka_starts
    ADD CONSTRAINT pk_webhook_kafka_starts PRIMARY KEY (group_id, pattern_hash);


--
-- Name: webhook_lanes pk_webhook_lanes; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_lanes
    ADD CONSTRAINT pk_webhook_lanes PRIMARY KEY (subscription_id);


--
-- Name: webhook_outbox pk_webhook_outbox; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_outbox
    ADD CONSTRAINT pk_webhook_outbox PRIMARY KEY (id);


--
-- Name: webhook_partitions pk_webhook_partitions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_partitions
    ADD CONSTRAINT pk_webhook_partitions PRIMARY KEY (starts_on);


--
-- Name: webhook_partner_versions pk_webhook_partner_versions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_partner_versions
    ADD CONSTRAINT pk_webhook_partner_versions PRIMARY KEY (id);


--
-- Name: webhook_partners pk_webhook_partners; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_partners
    ADD CONSTRAINT pk_webhook_partners PRIMARY KEY (id);


--
-- Name: webhook_portal_links pk_webhook_portal_links; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_portal_links
    ADD CONSTRAINT pk_webhook_portal_links PRIMARY KEY (id);


--
-- Name: webhook_queue pk_webhook_queue; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_queue
    ADD CONSTRAINT pk_webhook_queue PRIMARY KEY (id);


--
-- Name: webhook_rejected_events pk_webhook_rejected_events; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_rejected_events
    ADD CONSTRAINT pk_webhook_rejected_events PRIMARY KEY (id);


--
-- Name: webhook_replays pk_webhook_replays; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_replays
    ADD CONSTRAINT pk_webhook_replays PRIMARY KEY (id);


--
-- Name: webhook_schedule pk_webhook_schedule; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_schedule
    ADD CONSTRAINT pk_webhook_schedule PRIMARY KEY (name);


--
-- Name: webhook_sessions pk_webhook_sessions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_sessions
    ADD CONSTRAINT pk_webhook_sessions PRIMARY KEY (id);


--
-- Name: webhook_submissions pk_webhook_submissions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_submissions
    ADD CONSTRAINT pk_webhook_submissions PRIMARY KEY (key);


--
-- Name: webhook_subscription_versions pk_webhook_subscription_versions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_subscription_versions
    ADD CONSTRAINT pk_webhook_subscription_versions PRIMARY KEY (id);


--
-- Name: webhook_subscriptions pk_webhook_subscriptions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_subscriptions
    ADD CONSTRAINT pk_webhook_subscriptions PRIMARY KEY (id);


--
-- Name: webhook_sums pk_webhook_sums; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_sums
    ADD CONSTRAINT pk_webhook_sums PRIMARY KEY (grain, subscription_id, at, name, label, event_type);


--
-- Name: webhook_topic_counts pk_webhook_topic_counts; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_topic_counts
    ADD CONSTRAINT pk_webhook_topic_counts PRIMARY KEY (source_id, topic);


--
-- Name: webhook_users pk_webhook_users; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_users
    ADD CONSTRAINT pk_webhook_users PRIMARY KEY (id);


--
-- Name: webhook_events_20261229 webhook_events_20261229_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events_20261229
    ADD CONSTRAINT webhook_events_20261229_pkey PRIMARY KEY (created_at, id);


--
-- Name: webhook_events_20261230 webhook_events_20261230_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events_20261230
    ADD CONSTRAINT webhook_events_20261230_pkey PRIMARY KEY (created_at, id);


--
-- Name: webhook_events_20261231 webhook_events_20261231_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events_20261231
    ADD CONSTRAINT webhook_events_20261231_pkey PRIMARY KEY (created_at, id);


--
-- Name: webhook_events_other webhook_events_other_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events_other
    ADD CONSTRAINT webhook_events_other_pkey PRIMARY KEY (created_at, id);


--
-- Name: webhook_schema_version webhook_schema_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_schema_version
    ADD CONSTRAINT webhook_schema_version_pkc PRIMARY KEY (version_num);


--
-- Name: ix_webhook_alerts_created; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_alerts_created ON public.webhook_alerts USING btree (created_at, id);


--
-- Name: ix_webhook_alerts_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_alerts_subject ON public.webhook_alerts USING btree (kind, subject, announced_at);


--
-- Name: ix_webhook_attempts_delivery; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_attempts_delivery ON ONLY public.webhook_attempts USING btree (delivery_id);


--
-- Name: ix_webhook_audit_actor; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_audit_actor ON public.webhook_audit USING btree (lower(actor_name), created_at);


--
-- Name: ix_webhook_audit_created; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_audit_created ON public.webhook_audit USING btree (created_at, id);


--
-- Name: ix_webhook_audit_target; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_audit_target ON public.webhook_audit USING btree (lower(target_id), created_at);


--
-- Name: ix_webhook_delivery_actions_delivery; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_delivery_actions_delivery ON public.webhook_delivery_actions USING btree (delivery_id);


--
-- Name: ix_webhook_delivery_actions_replay; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_delivery_actions_replay ON public.webhook_delivery_actions USING btree (replay_id) WHERE (replay_id IS NOT NULL);


--
-- Name: ix_webhook_events_franchise; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_franchise ON ONLY public.webhook_events USING btree (hashtext(COALESCE(franchise_id, ''::text)), created_at);


--
-- Name: ix_webhook_events_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_id ON ONLY public.webhook_events USING btree (id);


--
-- Name: ix_webhook_events_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_order ON ONLY public.webhook_events USING btree (hashtext(lower(order_id))) WHERE (order_id IS NOT NULL);


--
-- Name: ix_webhook_events_ordering_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_ordering_key ON ONLY public.webhook_events USING btree (hashtext(lower(ordering_key))) WHERE (ordering_key IS NOT NULL);


--
-- Name: ix_webhook_events_target; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_target ON ONLY public.webhook_events USING btree (target_subscription_id, created_at) WHERE (target_subscription_id IS NOT NULL);


--
-- Name: ix_webhook_events_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_type ON ONLY public.webhook_events USING btree (type, hashtext(COALESCE(franchise_id, ''::text)));


--
-- Name: ix_webhook_history_event; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_event ON ONLY public.webhook_history USING btree (accepted_at, event_id);


--
-- Name: ix_webhook_history_failed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_failed ON ONLY public.webhook_history USING btree (subscription_id, state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: ix_webhook_history_finished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_finished ON ONLY public.webhook_history USING brin (finished_at) WITH (autosummarize='on');


--
-- Name: ix_webhook_history_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_id ON ONLY public.webhook_history USING btree (id);


--
-- Name: ix_webhook_history_state; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_state ON ONLY public.webhook_history USING btree (state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: ix_webhook_history_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_subscription ON ONLY public.webhook_history USING btree (subscription_id, accepted_at);


--
-- Name: ix_webhook_history_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_history_type ON ONLY public.webhook_history USING btree (event_type);


--
-- Name: ix_webhook_partner_versions_partner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_partner_versions_partner ON public.webhook_partner_versions USING btree (partner_id, created_at, id);


--
-- Name: ix_webhook_partners_created; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_partners_created ON public.webhook_partners USING btree (created_at, id);


--
-- Name: ix_webhook_portal_links_partner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_portal_links_partner ON public.webhook_portal_links USING btree (partner_id);


--
-- Name: ix_webhook_portal_links_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_portal_links_subscription ON public.webhook_portal_links USING btree (subscription_id);


--
-- Name: ix_webhook_queue_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_queue_due ON public.webhook_queue USING btree (subscription_id, tier, due_at, id) WHERE (tier < 3);


--
-- Name: ix_webhook_queue_event; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_queue_event ON public.webhook_queue USING btree (accepted_at, event_id);


--
-- Name: ix_webhook_queue_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_queue_order ON public.webhook_queue USING btree (subscription_id, order_key, order_at, id) WHERE ((next_attempt_at IS NOT NULL) AND (order_key IS NOT NULL));


--
-- Name: ix_webhook_queue_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_queue_subscription ON public.webhook_queue USING btree (subscription_id, accepted_at);


--
-- Name: ix_webhook_rejected_events_created; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_rejected_events_created ON public.webhook_rejected_events USING btree (created_at, id);


--
-- Name: ix_webhook_rejected_events_open; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_rejected_events_open ON public.webhook_rejected_events USING btree (reason, created_at, id) WHERE (reprocessed_at IS NULL);


--
-- Name: ix_webhook_rejected_events_ordering_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_rejected_events_ordering_key ON public.webhook_rejected_events USING btree (ordering_key) WHERE (ordering_key IS NOT NULL);


--
-- Name: ix_webhook_rejected_events_source_event_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_rejected_events_source_event_id ON public.webhook_rejected_events USING btree (source_event_id) WHERE (source_event_id IS NOT NULL);


--
-- Name: ix_webhook_replays_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_replays_subscription ON public.webhook_replays USING btree (subscription_id, created_at, id);


--
-- Name: ix_webhook_subs_created; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_subs_created ON public.webhook_subscriptions USING btree (created_at, id);


--
-- Name: ix_webhook_subs_franchise; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_subs_franchise ON public.webhook_subscriptions USING btree (franchise_id) WHERE is_active;


--
-- Name: ix_webhook_subs_matching; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_subs_matching ON public.webhook_subscriptions USING btree (COALESCE(franchise_id, ''::text), COALESCE(store_id, ''::text)) WHERE (is_on AND ((partner_id IS NULL) OR (franchise_id IS DISTINCT FROM '*'::text)));


--
-- Name: ix_webhook_subs_partner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_subs_partner ON public.webhook_subscriptions USING btree (partner_id) WHERE (partner_id IS NOT NULL);


--
-- Name: ix_webhook_versions_certificates; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_versions_certificates ON public.webhook_subscription_versions USING btree (id) WHERE (settings ? 'certificates'::text);


--
-- Name: ix_webhook_versions_franchise; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_versions_franchise ON public.webhook_subscription_versions USING btree (franchise_id);


--
-- Name: ix_webhook_versions_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_versions_subscription ON public.webhook_subscription_versions USING btree (subscription_id, created_at, id);


--
-- Name: uq_webhook_alerts_open; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_alerts_open ON public.webhook_alerts USING btree (kind, subject) WHERE (announced_at IS NULL);


--
-- Name: uq_webhook_api_keys_hash; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_api_keys_hash ON public.webhook_api_keys USING btree (key_hash);


--
-- Name: uq_webhook_event_types_code; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_event_types_code ON public.webhook_event_types USING btree (lower(code));


--
-- Name: uq_webhook_kafka_sources_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_kafka_sources_name ON public.webhook_kafka_sources USING btree (lower(name));


--
-- Name: uq_webhook_partners_external; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_partners_external ON public.webhook_partners USING btree (external_id) WHERE (deleted_at IS NULL);


--
-- Name: uq_webhook_portal_links_token; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_portal_links_token ON public.webhook_portal_links USING btree (token_hash);


--
-- Name: uq_webhook_rejected_events_source_position; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_rejected_events_source_position ON public.webhook_rejected_events USING btree (source_position) WHERE (source_position IS NOT NULL);


--
-- Name: uq_webhook_sessions_token; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_sessions_token ON public.webhook_sessions USING btree (token_hash);


--
-- Name: uq_webhook_subs; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_subs ON public.webhook_subscriptions USING btree (franchise_id, store_id, partner_id, md5(webhook_url)) NULLS NOT DISTINCT WHERE (is_active AND (deleted_at IS NULL) AND (NOT shares_url));


--
-- Name: uq_webhook_subs_external; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_subs_external ON public.webhook_subscriptions USING btree (external_id) WHERE (deleted_at IS NULL);


--
-- Name: uq_webhook_users_email; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_users_email ON public.webhook_users USING btree (lower(email));


--
-- Name: uq_webhook_users_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_users_subject ON public.webhook_users USING btree (oidc_subject);


--
-- Name: webhook_attempts_20261229_delivery_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_attempts_20261229_delivery_id_idx ON public.webhook_attempts_20261229 USING btree (delivery_id);


--
-- Name: webhook_attempts_20261230_delivery_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_attempts_20261230_delivery_id_idx ON public.webhook_attempts_20261230 USING btree (delivery_id);


--
-- Name: webhook_attempts_20261231_delivery_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_attempts_20261231_delivery_id_idx ON public.webhook_attempts_20261231 USING btree (delivery_id);


--
-- Name: webhook_attempts_other_delivery_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_attempts_other_delivery_id_idx ON public.webhook_attempts_other USING btree (delivery_id);


--
-- Name: webhook_events_20261229_hashtext_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261229_hashtext_created_at_idx ON public.webhook_events_20261229 USING btree (hashtext(COALESCE(franchise_id, ''::text)), created_at);


--
-- Name: webhook_events_20261229_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261229_hashtext_idx ON public.webhook_events_20261229 USING btree (hashtext(lower(ordering_key))) WHERE (ordering_key IS NOT NULL);


--
-- Name: webhook_events_20261229_hashtext_idx1; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261229_hashtext_idx1 ON public.webhook_events_20261229 USING btree (hashtext(lower(order_id))) WHERE (order_id IS NOT NULL);


--
-- Name: webhook_events_20261229_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261229_id_idx ON public.webhook_events_20261229 USING btree (id);


--
-- Name: webhook_events_20261229_target_subscription_id_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261229_target_subscription_id_created_at_idx ON public.webhook_events_20261229 USING btree (target_subscription_id, created_at) WHERE (target_subscription_id IS NOT NULL);


--
-- Name: webhook_events_20261229_type_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261229_type_hashtext_idx ON public.webhook_events_20261229 USING btree (type, hashtext(COALESCE(franchise_id, ''::text)));


--
-- Name: webhook_events_20261230_hashtext_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261230_hashtext_created_at_idx ON public.webhook_events_20261230 USING btree (hashtext(COALESCE(franchise_id, ''::text)), created_at);


--
-- Name: webhook_events_20261230_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261230_hashtext_idx ON public.webhook_events_20261230 USING btree (hashtext(lower(ordering_key))) WHERE (ordering_key IS NOT NULL);


--
-- Name: webhook_events_20261230_hashtext_idx1; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261230_hashtext_idx1 ON public.webhook_events_20261230 USING btree (hashtext(lower(order_id))) WHERE (order_id IS NOT NULL);


--
-- Name: webhook_events_20261230_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261230_id_idx ON public.webhook_events_20261230 USING btree (id);


--
-- Name: webhook_events_20261230_target_subscription_id_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261230_target_subscription_id_created_at_idx ON public.webhook_events_20261230 USING btree (target_subscription_id, created_at) WHERE (target_subscription_id IS NOT NULL);


--
-- Name: webhook_events_20261230_type_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261230_type_hashtext_idx ON public.webhook_events_20261230 USING btree (type, hashtext(COALESCE(franchise_id, ''::text)));


--
-- Name: webhook_events_20261231_hashtext_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261231_hashtext_created_at_idx ON public.webhook_events_20261231 USING btree (hashtext(COALESCE(franchise_id, ''::text)), created_at);


--
-- Name: webhook_events_20261231_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261231_hashtext_idx ON public.webhook_events_20261231 USING btree (hashtext(lower(ordering_key))) WHERE (ordering_key IS NOT NULL);


--
-- Name: webhook_events_20261231_hashtext_idx1; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261231_hashtext_idx1 ON public.webhook_events_20261231 USING btree (hashtext(lower(order_id))) WHERE (order_id IS NOT NULL);


--
-- Name: webhook_events_20261231_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261231_id_idx ON public.webhook_events_20261231 USING btree (id);


--
-- Name: webhook_events_20261231_target_subscription_id_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261231_target_subscription_id_created_at_idx ON public.webhook_events_20261231 USING btree (target_subscription_id, created_at) WHERE (target_subscription_id IS NOT NULL);


--
-- Name: webhook_events_20261231_type_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_20261231_type_hashtext_idx ON public.webhook_events_20261231 USING btree (type, hashtext(COALESCE(franchise_id, ''::text)));


--
-- Name: webhook_events_other_hashtext_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_other_hashtext_created_at_idx ON public.webhook_events_other USING btree (hashtext(COALESCE(franchise_id, ''::text)), created_at);


--
-- Name: webhook_events_other_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_other_hashtext_idx ON public.webhook_events_other USING btree (hashtext(lower(ordering_key))) WHERE (ordering_key IS NOT NULL);


--
-- Name: webhook_events_other_hashtext_idx1; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_other_hashtext_idx1 ON public.webhook_events_other USING btree (hashtext(lower(order_id))) WHERE (order_id IS NOT NULL);


--
-- Name: webhook_events_other_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_other_id_idx ON public.webhook_events_other USING btree (id);


--
-- Name: webhook_events_other_target_subscription_id_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_other_target_subscription_id_created_at_idx ON public.webhook_events_other USING btree (target_subscription_id, created_at) WHERE (target_subscription_id IS NOT NULL);


--
-- Name: webhook_events_other_type_hashtext_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_events_other_type_hashtext_idx ON public.webhook_events_other USING btree (type, hashtext(COALESCE(franchise_id, ''::text)));


--
-- Name: webhook_history_20261229_accepted_at_event_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_accepted_at_event_id_idx ON public.webhook_history_20261229 USING btree (accepted_at, event_id);


--
-- Name: webhook_history_20261229_event_type_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_event_type_idx ON public.webhook_history_20261229 USING btree (event_type);


--
-- Name: webhook_history_20261229_finished_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_finished_at_idx ON public.webhook_history_20261229 USING brin (finished_at) WITH (autosummarize='on');


--
-- Name: webhook_history_20261229_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_id_idx ON public.webhook_history_20261229 USING btree (id);


--
-- Name: webhook_history_20261229_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_state_accepted_at_idx ON public.webhook_history_20261229 USING btree (state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_20261229_subscription_id_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_subscription_id_accepted_at_idx ON public.webhook_history_20261229 USING btree (subscription_id, accepted_at);


--
-- Name: webhook_history_20261229_subscription_id_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261229_subscription_id_state_accepted_at_idx ON public.webhook_history_20261229 USING btree (subscription_id, state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_20261230_accepted_at_event_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_accepted_at_event_id_idx ON public.webhook_history_20261230 USING btree (accepted_at, event_id);


--
-- Name: webhook_history_20261230_event_type_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_event_type_idx ON public.webhook_history_20261230 USING btree (event_type);


--
-- Name: webhook_history_20261230_finished_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_finished_at_idx ON public.webhook_history_20261230 USING brin (finished_at) WITH (autosummarize='on');


--
-- Name: webhook_history_20261230_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_id_idx ON public.webhook_history_20261230 USING btree (id);


--
-- Name: webhook_history_20261230_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_state_accepted_at_idx ON public.webhook_history_20261230 USING btree (state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_20261230_subscription_id_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_subscription_id_accepted_at_idx ON public.webhook_history_20261230 USING btree (subscription_id, accepted_at);


--
-- Name: webhook_history_20261230_subscription_id_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261230_subscription_id_state_accepted_at_idx ON public.webhook_history_20261230 USING btree (subscription_id, state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_20261231_accepted_at_event_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_accepted_at_event_id_idx ON public.webhook_history_20261231 USING btree (accepted_at, event_id);


--
-- Name: webhook_history_20261231_event_type_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_event_type_idx ON public.webhook_history_20261231 USING btree (event_type);


--
-- Name: webhook_history_20261231_finished_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_finished_at_idx ON public.webhook_history_20261231 USING brin (finished_at) WITH (autosummarize='on');


--
-- Name: webhook_history_20261231_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_id_idx ON public.webhook_history_20261231 USING btree (id);


--
-- Name: webhook_history_20261231_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_state_accepted_at_idx ON public.webhook_history_20261231 USING btree (state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_20261231_subscription_id_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_subscription_id_accepted_at_idx ON public.webhook_history_20261231 USING btree (subscription_id, accepted_at);


--
-- Name: webhook_history_20261231_subscription_id_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_20261231_subscription_id_state_accepted_at_idx ON public.webhook_history_20261231 USING btree (subscription_id, state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_other_accepted_at_event_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_accepted_at_event_id_idx ON public.webhook_history_other USING btree (accepted_at, event_id);


--
-- Name: webhook_history_other_event_type_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_event_type_idx ON public.webhook_history_other USING btree (event_type);


--
-- Name: webhook_history_other_finished_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_finished_at_idx ON public.webhook_history_other USING brin (finished_at) WITH (autosummarize='on');


--
-- Name: webhook_history_other_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_id_idx ON public.webhook_history_other USING btree (id);


--
-- Name: webhook_history_other_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_state_accepted_at_idx ON public.webhook_history_other USING btree (state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_history_other_subscription_id_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_subscription_id_accepted_at_idx ON public.webhook_history_other USING btree (subscription_id, accepted_at);


--
-- Name: webhook_history_other_subscription_id_state_accepted_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_history_other_subscription_id_state_accepted_at_idx ON public.webhook_history_other USING btree (subscription_id, state, accepted_at) WHERE (state <> 'delivered'::text);


--
-- Name: webhook_attempts_20261229_delivery_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_attempts_delivery ATTACH PARTITION public.webhook_attempts_20261229_delivery_id_idx;


--
-- Name: webhook_attempts_20261230_delivery_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_attempts_delivery ATTACH PARTITION public.webhook_attempts_20261230_delivery_id_idx;


--
-- Name: webhook_attempts_20261231_delivery_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_attempts_delivery ATTACH PARTITION public.webhook_attempts_20261231_delivery_id_idx;


--
-- Name: webhook_attempts_other_delivery_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_attempts_delivery ATTACH PARTITION public.webhook_attempts_other_delivery_id_idx;


--
-- Name: webhook_events_20261229_hashtext_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_franchise ATTACH PARTITION public.webhook_events_20261229_hashtext_created_at_idx;


--
-- Name: webhook_events_20261229_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_ordering_key ATTACH PARTITION public.webhook_events_20261229_hashtext_idx;


--
-- Name: webhook_events_20261229_hashtext_idx1; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_order ATTACH PARTITION public.webhook_events_20261229_hashtext_idx1;


--
-- Name: webhook_events_20261229_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_id ATTACH PARTITION public.webhook_events_20261229_id_idx;


--
-- Name: webhook_events_20261229_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pk_webhook_events ATTACH PARTITION public.webhook_events_20261229_pkey;


--
-- Name: webhook_events_20261229_target_subscription_id_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_target ATTACH PARTITION public.webhook_events_20261229_target_subscription_id_created_at_idx;


--
-- Name: webhook_events_20261229_type_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_type ATTACH PARTITION public.webhook_events_20261229_type_hashtext_idx;


--
-- Name: webhook_events_20261230_hashtext_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_franchise ATTACH PARTITION public.webhook_events_20261230_hashtext_created_at_idx;


--
-- Name: webhook_events_20261230_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_ordering_key ATTACH PARTITION public.webhook_events_20261230_hashtext_idx;


--
-- Name: webhook_events_20261230_hashtext_idx1; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_order ATTACH PARTITION public.webhook_events_20261230_hashtext_idx1;


--
-- Name: webhook_events_20261230_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_id ATTACH PARTITION public.webhook_events_20261230_id_idx;


--
-- Name: webhook_events_20261230_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pk_webhook_events ATTACH PARTITION public.webhook_events_20261230_pkey;


--
-- Name: webhook_events_20261230_target_subscription_id_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_target ATTACH PARTITION public.webhook_events_20261230_target_subscription_id_created_at_idx;


--
-- Name: webhook_events_20261230_type_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_type ATTACH PARTITION public.webhook_events_20261230_type_hashtext_idx;


--
-- Name: webhook_events_20261231_hashtext_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_franchise ATTACH PARTITION public.webhook_events_20261231_hashtext_created_at_idx;


--
-- Name: webhook_events_20261231_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_ordering_key ATTACH PARTITION public.webhook_events_20261231_hashtext_idx;


--
-- Name: webhook_events_20261231_hashtext_idx1; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_order ATTACH PARTITION public.webhook_events_20261231_hashtext_idx1;


--
-- Name: webhook_events_20261231_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_id ATTACH PARTITION public.webhook_events_20261231_id_idx;


--
-- Name: webhook_events_20261231_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pk_webhook_events ATTACH PARTITION public.webhook_events_20261231_pkey;


--
-- Name: webhook_events_20261231_target_subscription_id_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_target ATTACH PARTITION public.webhook_events_20261231_target_subscription_id_created_at_idx;


--
-- Name: webhook_events_20261231_type_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_type ATTACH PARTITION public.webhook_events_20261231_type_hashtext_idx;


--
-- Name: webhook_events_other_hashtext_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_franchise ATTACH PARTITION public.webhook_events_other_hashtext_created_at_idx;


--
-- Name: webhook_events_other_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_ordering_key ATTACH PARTITION public.webhook_events_other_hashtext_idx;


--
-- Name: webhook_events_other_hashtext_idx1; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_order ATTACH PARTITION public.webhook_events_other_hashtext_idx1;


--
-- Name: webhook_events_other_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_id ATTACH PARTITION public.webhook_events_other_id_idx;


--
-- Name: webhook_events_other_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pk_webhook_events ATTACH PARTITION public.webhook_events_other_pkey;


--
-- Name: webhook_events_other_target_subscription_id_created_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_target ATTACH PARTITION public.webhook_events_other_target_subscription_id_created_at_idx;


--
-- Name: webhook_events_other_type_hashtext_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_events_type ATTACH PARTITION public.webhook_events_other_type_hashtext_idx;


--
-- Name: webhook_history_20261229_accepted_at_event_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_event ATTACH PARTITION public.webhook_history_20261229_accepted_at_event_id_idx;


--
-- Name: webhook_history_20261229_event_type_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_type ATTACH PARTITION public.webhook_history_20261229_event_type_idx;


--
-- Name: webhook_history_20261229_finished_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_finished ATTACH PARTITION public.webhook_history_20261229_finished_at_idx;


--
-- Name: webhook_history_20261229_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_id ATTACH PARTITION public.webhook_history_20261229_id_idx;


--
-- Name: webhook_history_20261229_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_state ATTACH PARTITION public.webhook_history_20261229_state_accepted_at_idx;


--
-- Name: webhook_history_20261229_subscription_id_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_subscription ATTACH PARTITION public.webhook_history_20261229_subscription_id_accepted_at_idx;


--
-- Name: webhook_history_20261229_subscription_id_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_failed ATTACH PARTITION public.webhook_history_20261229_subscription_id_state_accepted_at_idx;


--
-- Name: webhook_history_20261230_accepted_at_event_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_event ATTACH PARTITION public.webhook_history_20261230_accepted_at_event_id_idx;


--
-- Name: webhook_history_20261230_event_type_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_type ATTACH PARTITION public.webhook_history_20261230_event_type_idx;


--
-- Name: webhook_history_20261230_finished_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_finished ATTACH PARTITION public.webhook_history_20261230_finished_at_idx;


--
-- Name: webhook_history_20261230_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_id ATTACH PARTITION public.webhook_history_20261230_id_idx;


--
-- Name: webhook_history_20261230_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_state ATTACH PARTITION public.webhook_history_20261230_state_accepted_at_idx;


--
-- Name: webhook_history_20261230_subscription_id_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_subscription ATTACH PARTITION public.webhook_history_20261230_subscription_id_accepted_at_idx;


--
-- Name: webhook_history_20261230_subscription_id_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_failed ATTACH PARTITION public.webhook_history_20261230_subscription_id_state_accepted_at_idx;


--
-- Name: webhook_history_20261231_accepted_at_event_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_event ATTACH PARTITION public.webhook_history_20261231_accepted_at_event_id_idx;


--
-- Name: webhook_history_20261231_event_type_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_type ATTACH PARTITION public.webhook_history_20261231_event_type_idx;


--
-- Name: webhook_history_20261231_finished_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_finished ATTACH PARTITION public.webhook_history_20261231_finished_at_idx;


--
-- Name: webhook_history_20261231_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_id ATTACH PARTITION public.webhook_history_20261231_id_idx;


--
-- Name: webhook_history_20261231_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_state ATTACH PARTITION public.webhook_history_20261231_state_accepted_at_idx;


--
-- Name: webhook_history_20261231_subscription_id_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_subscription ATTACH PARTITION public.webhook_history_20261231_subscription_id_accepted_at_idx;


--
-- Name: webhook_history_20261231_subscription_id_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_failed ATTACH PARTITION public.webhook_history_20261231_subscription_id_state_accepted_at_idx;


--
-- Name: webhook_history_other_accepted_at_event_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_event ATTACH PARTITION public.webhook_history_other_accepted_at_event_id_idx;


--
-- Name: webhook_history_other_event_type_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_type ATTACH PARTITION public.webhook_history_other_event_type_idx;


--
-- Name: webhook_history_other_finished_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_finished ATTACH PARTITION public.webhook_history_other_finished_at_idx;


--
-- Name: webhook_history_other_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_id ATTACH PARTITION public.webhook_history_other_id_idx;


--
-- Name: webhook_history_other_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_state ATTACH PARTITION public.webhook_history_other_state_accepted_at_idx;


--
-- Name: webhook_history_other_subscription_id_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_subscription ATTACH PARTITION public.webhook_history_other_subscription_id_accepted_at_idx;


--
-- Name: webhook_history_other_subscription_id_state_accepted_at_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.ix_webhook_history_failed ATTACH PARTITION public.webhook_history_other_subscription_id_state_accepted_at_idx;


--
-- Name: webhook_event_types webhook_catalog_change; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_catalog_change AFTER INSERT OR DELETE OR UPDATE ON public.webhook_event_types FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_catalog_change();


--
-- Name: webhook_partners webhook_catalog_change; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_catalog_change AFTER UPDATE ON public.webhook_partners FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_catalog_change();


--
-- Name: webhook_subscriptions webhook_catalog_change; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_catalog_change AFTER INSERT OR UPDATE ON public.webhook_subscriptions FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_catalog_change();


--
-- Name: webhook_events webhook_events_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_events_count_insert AFTER INSERT ON public.webhook_events REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_events_count_insert();


--
-- Name: webhook_history webhook_history_count_delete; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_history_count_delete AFTER DELETE ON public.webhook_history REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_history_count_delete();


--
-- Name: webhook_history webhook_history_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_history_count_insert AFTER INSERT ON public.webhook_history REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_history_count_insert();


--
-- Name: webhook_history webhook_history_count_update; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_history_count_update AFTER UPDATE ON public.webhook_history REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_history_count_update();


--
-- Name: webhook_outbox webhook_outbox_notify; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_outbox_notify AFTER INSERT ON public.webhook_outbox REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_outbox_notify();


--
-- Name: webhook_queue webhook_queue_count_delete; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_queue_count_delete AFTER DELETE ON public.webhook_queue REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_queue_count_delete();


--
-- Name: webhook_queue webhook_queue_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_queue_count_insert AFTER INSERT ON public.webhook_queue REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_queue_count_insert();


--
-- Name: webhook_queue webhook_queue_count_update; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_queue_count_update AFTER UPDATE ON public.webhook_queue REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_queue_count_update();


--
-- Name: webhook_rejected_events webhook_rejected_events_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_rejected_events_count_insert AFTER INSERT ON public.webhook_rejected_events REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_rejected_events_count_insert();


--
-- Name: webhook_lanes fk_webhook_lanes_subscription_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_lanes
    ADD CONSTRAINT fk_webhook_lanes_subscription_id FOREIGN KEY (subscription_id) REFERENCES public.webhook_subscriptions(id) ON DELETE CASCADE;


--
-- Name: webhook_portal_links fk_webhook_portal_links_subscription_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_portal_links
    ADD CONSTRAINT fk_webhook_portal_links_subscription_id FOREIGN KEY (subscription_id) REFERENCES public.webhook_subscriptions(id) ON DELETE CASCADE;


--
-- Name: webhook_replays fk_webhook_replays_subscription_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_replays
    ADD CONSTRAINT fk_webhook_replays_subscription_id FOREIGN KEY (subscription_id) REFERENCES public.webhook_subscriptions(id) ON DELETE CASCADE;


--
-- Name: webhook_subscription_versions fk_webhook_subscription_versions_subscription_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_subscription_versions
    ADD CONSTRAINT fk_webhook_subscription_versions_subscription_id FOREIGN KEY (subscription_id) REFERENCES public.webhook_subscriptions(id) ON DELETE CASCADE;


--
-- Name: webhook_partner_versions webhook_partner_versions_partner_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_partner_versions
    ADD CONSTRAINT webhook_partner_versions_partner_id_fkey FOREIGN KEY (partner_id) REFERENCES public.webhook_partners(id) ON DELETE CASCADE;


--
-- Name: webhook_portal_links webhook_portal_links_partner_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_portal_links
    ADD CONSTRAINT webhook_portal_links_partner_id_fkey FOREIGN KEY (partner_id) REFERENCES public.webhook_partners(id) ON DELETE CASCADE;


--
-- Name: webhook_sessions webhook_sessions_user_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_sessions
    ADD CONSTRAINT webhook_sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.webhook_users(id) ON DELETE CASCADE;


--
-- Name: webhook_subscriptions webhook_subscriptions_partner_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_subscriptions
    ADD CONSTRAINT webhook_subscriptions_partner_id_fkey FOREIGN KEY (partner_id) REFERENCES public.webhook_partners(id);


--
-- Name: FUNCTION webhook_publish(type text, data text, franchise_id text, store_id text, source_event_id text, ordering_key text, occurred_at timestamp with time zone); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.webhook_publish(type text, data text, franchise_id text, store_id text, source_event_id text, ordering_key text, occurred_at timestamp with time zone) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--

\unrestrict wspQjqKKIBmUP1MzXChaf4DJxqRLJdPCYigtM408LO8M9vbEdKHqDaX0qBKIbXc

