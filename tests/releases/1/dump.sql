--
-- PostgreSQL database dump
--

\restrict 8X054BVCxYERUs8g9sC2eRtr5lvbTy3fyPkoX8guDuTj0gnwoAKkygS8s6aWaMf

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
-- Name: webhook_advance_ids(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_advance_ids() RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
        clock bigint := extract(epoch FROM clock_timestamp()) * 1000000;
    BEGIN
        IF pg_try_advisory_xact_lock(hashtext('webhook_ids')) THEN
            IF (SELECT last_value FROM webhook_ids) < clock - 60000000 THEN
                PERFORM setval('webhook_ids', clock);
            END IF;
        END IF;
    END $$;


--
-- Name: webhook_deliveries_count_delete(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_deliveries_count_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    WITH changed AS (
        INSERT INTO webhook_delivery_count_changes
        SELECT subscription_id, (accepted_at AT TIME ZONE 'UTC')::date, event_type,
            sum(sign * (state = 'pending')::int), sum(sign * (state = 'delivered')::int),
            sum(sign * (state = 'retrying')::int), sum(sign * (state = 'dead')::int),
            sum(sign * (state = 'ended')::int), sum(sign * attempt_number),
            coalesce(sum(sign * date_part('epoch', delivered_at - accepted_at)), 0)
        FROM (SELECT -1 AS sign, * FROM old_rows) d GROUP BY 1, 2, 3
        RETURNING pending + retrying AS unfinished)
    INSERT INTO webhook_tally_changes
    SELECT now(), 'backlog', '', sum(unfinished), 0 FROM changed HAVING sum(unfinished) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_deliveries_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_deliveries_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    WITH changed AS (
        INSERT INTO webhook_delivery_count_changes
        SELECT subscription_id, (accepted_at AT TIME ZONE 'UTC')::date, event_type,
            sum(sign * (state = 'pending')::int), sum(sign * (state = 'delivered')::int),
            sum(sign * (state = 'retrying')::int), sum(sign * (state = 'dead')::int),
            sum(sign * (state = 'ended')::int), sum(sign * attempt_number),
            coalesce(sum(sign * date_part('epoch', delivered_at - accepted_at)), 0)
        FROM (SELECT 1 AS sign, * FROM new_rows) d GROUP BY 1, 2, 3
        RETURNING pending + retrying AS unfinished)
    INSERT INTO webhook_tally_changes
    SELECT now(), 'backlog', '', sum(unfinished), 0 FROM changed HAVING sum(unfinished) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_deliveries_count_update(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_deliveries_count_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    WITH changed AS (
        INSERT INTO webhook_delivery_count_changes
        SELECT subscription_id, (accepted_at AT TIME ZONE 'UTC')::date, event_type,
            sum(sign * (state = 'pending')::int), sum(sign * (state = 'delivered')::int),
            sum(sign * (state = 'retrying')::int), sum(sign * (state = 'dead')::int),
            sum(sign * (state = 'ended')::int), sum(sign * attempt_number),
            coalesce(sum(sign * date_part('epoch', delivered_at - accepted_at)), 0)
        FROM (SELECT 1 AS sign, * FROM new_rows UNION ALL SELECT -1 AS sign, * FROM old_rows) d GROUP BY 1, 2, 3
        RETURNING pending + retrying AS unfinished)
    INSERT INTO webhook_tally_changes
    SELECT now(), 'backlog', '', sum(unfinished), 0 FROM changed HAVING sum(unfinished) <> 0; RETURN NULL; END $$;


--
-- Name: webhook_delivery_attempts_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_delivery_attempts_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_tally_changes
    SELECT date_trunc('minute', created_at), 'attempts', coalesce(error_kind, 'delivered'), count(*),
        sum(duration_ms) / 1000.0
    FROM new_rows GROUP BY 1, 3
    UNION ALL
    SELECT date_trunc('minute', created_at), 'delivered',
        ('{0.05,0.1,0.25,0.5,1,2.5,5,10,30,60,300,1800,3600,21600,86400,+Inf}'::text[])[1 + width_bucket(
            event_age_seconds, '{0.05,0.1,0.25,0.5,1,2.5,5,10,30,60,300,1800,3600,21600,86400}'::float8[])],
        count(*), sum(event_age_seconds)
    FROM new_rows WHERE delivered_at IS NOT NULL GROUP BY 1, 3; RETURN NULL; END $$;


--
-- Name: webhook_events_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_events_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_tally_changes
    SELECT date_trunc('minute', created_at), 'accepted', source, count(*), 0 FROM new_rows GROUP BY 1, 3; RETURN NULL; END $$;


--
-- Name: webhook_outbox_notify(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_outbox_notify() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN NOTIFY webhook_outbox; RETURN NULL; END $$;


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
-- Name: webhook_rejected_events_count_insert(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.webhook_rejected_events_count_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            BEGIN 
    INSERT INTO webhook_tally_changes
    SELECT date_trunc('minute', created_at), 'rejected', reason, count(*), 0 FROM new_rows GROUP BY 1, 3; RETURN NULL; END $$;


--
-- Name: webhook_ids; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.webhook_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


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
-- Name: webhook_deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_deliveries (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    event_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    version_id bigint NOT NULL,
    accepted_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    next_attempt_at timestamp with time zone,
    delivered_at timestamp with time zone,
    finished_at timestamp with time zone,
    retry_requested_at timestamp with time zone,
    attempt_number integer DEFAULT 0 NOT NULL,
    attempts_before_replay integer DEFAULT 0 NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    last_attempt_token bigint,
    state text DEFAULT 'pending'::text NOT NULL,
    event_type text NOT NULL,
    error text,
    error_kind text,
    is_replay boolean DEFAULT false NOT NULL,
    is_parked boolean DEFAULT false NOT NULL,
    order_key text,
    order_stream text,
    order_at timestamp with time zone,
    CONSTRAINT ck_webhook_deliveries_delivered CHECK (((state = 'delivered'::text) = (delivered_at IS NOT NULL))),
    CONSTRAINT ck_webhook_deliveries_due CHECK (((state = ANY (ARRAY['pending'::text, 'retrying'::text])) = (next_attempt_at IS NOT NULL))),
    CONSTRAINT ck_webhook_deliveries_finished CHECK (((finished_at IS NULL) = (next_attempt_at IS NOT NULL))),
    CONSTRAINT ck_webhook_deliveries_state CHECK ((state = ANY (ARRAY['pending'::text, 'delivered'::text, 'retrying'::text, 'dead'::text, 'ended'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.02');


--
-- Name: webhook_delivery_actions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_delivery_actions (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    delivery_id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL
);


--
-- Name: webhook_delivery_attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_delivery_attempts (
    delivery_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    version_id bigint NOT NULL,
    keys_version_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    next_attempt_at timestamp with time zone,
    delivered_at timestamp with time zone,
    event_age_seconds double precision NOT NULL,
    attempt_number integer NOT NULL,
    duration_ms integer NOT NULL,
    response_status integer,
    error text,
    error_kind text,
    request_url text NOT NULL,
    request_headers json,
    response_headers json,
    response_body bytea
);


--
-- Name: webhook_delivery_count_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_delivery_count_changes (
    subscription_id bigint NOT NULL,
    day date NOT NULL,
    event_type text NOT NULL,
    pending bigint NOT NULL,
    delivered bigint NOT NULL,
    retrying bigint NOT NULL,
    dead bigint NOT NULL,
    ended bigint NOT NULL,
    attempts bigint NOT NULL,
    seconds_to_deliver double precision NOT NULL
);


--
-- Name: webhook_delivery_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_delivery_counts (
    subscription_id bigint NOT NULL,
    day date NOT NULL,
    event_type text NOT NULL,
    pending bigint NOT NULL,
    delivered bigint NOT NULL,
    retrying bigint NOT NULL,
    dead bigint NOT NULL,
    ended bigint NOT NULL,
    attempts bigint NOT NULL,
    seconds_to_deliver double precision NOT NULL
);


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
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL
);


--
-- Name: webhook_events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_events (
    occurred_at timestamp with time zone NOT NULL,
    format text NOT NULL,
    repeat_scope bigint NOT NULL,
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
    data bytea NOT NULL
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
    retarget_version_id bigint,
    is_unparking boolean DEFAULT false NOT NULL
)
WITH (fillfactor='50');


--
-- Name: webhook_outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_outbox (
    occurred_at timestamp with time zone,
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
    data bytea NOT NULL
);


--
-- Name: webhook_portal_links; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_portal_links (
    id bigint DEFAULT nextval('public.webhook_ids'::regclass) NOT NULL,
    subscription_id bigint NOT NULL,
    token_hash bytea NOT NULL,
    actor text NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone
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
    data bytea NOT NULL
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
    finished_at timestamp with time zone
);


--
-- Name: webhook_schema_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_schema_version (
    version_num character varying(32) NOT NULL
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
    credentials_encrypted text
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
    is_on boolean GENERATED ALWAYS AS ((is_active AND (NOT is_suspended) AND (deleted_at IS NULL))) STORED NOT NULL,
    switched_off_at timestamp with time zone,
    secret_encrypted text NOT NULL,
    previous_secret_expires_at timestamp with time zone,
    public_key text,
    version_id bigint NOT NULL,
    rotated_version_id bigint,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    deleted_at timestamp with time zone
);


--
-- Name: webhook_tallies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_tallies (
    grain text NOT NULL,
    at timestamp with time zone NOT NULL,
    name text NOT NULL,
    label text NOT NULL,
    count bigint NOT NULL,
    total double precision NOT NULL
);


--
-- Name: webhook_tally_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_tally_changes (
    at timestamp with time zone NOT NULL,
    name text NOT NULL,
    label text NOT NULL,
    count bigint NOT NULL,
    total double precision NOT NULL
);


--
-- Data for Name: webhook_alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_alerts (id, kind, subject, subscription_id, subscriber_name, webhook_url, last_error, count, created_at, updated_at, announced_at, acknowledged_at, acknowledged_by) FROM stdin;
1798281824828891	delivery_dead	1798281824828887	1798281824828887	dead	http://127.0.0.77:18077/hooks/dead	HTTP 500	2	2026-12-26 10:44:19.271766+00	2026-12-26 10:44:19.670122+00	2026-12-26 10:44:19.883888+00	\N	\N
1798281824828900	delivery_dead	1798281824828895	1798281824828895	timeout	http://127.0.0.77:18077/hooks/timeout	Timed out after 100 ms while waiting for the reply	1	2026-12-26 10:44:20.496078+00	2026-12-26 10:44:20.496078+00	2026-12-26 10:44:20.9022+00	\N	\N
1798281824828906	delivery_dead	1798281824828901	1798281824828901	bad-transform	http://127.0.0.77:18077/hooks/bad-transform	The transform failed: abs() needs number, not string	1	2026-12-26 10:44:20.96256+00	2026-12-26 10:44:20.96256+00	2026-12-26 10:44:21.827885+00	\N	\N
1798281824828922	delivery_dead	1798281824828918	1798281824828918	gone	http://127.0.0.77:18077/hooks/gone	HTTP 410	1	2026-12-26 10:44:22.391427+00	2026-12-26 10:44:22.391427+00	2026-12-26 10:44:22.876842+00	\N	\N
1798281824828924	subscription_disabled	1798281824828918	1798281824828918	gone	http://127.0.0.77:18077/hooks/gone	The receiver answered 410 Gone.	1	2026-12-26 10:44:22.620903+00	2026-12-26 10:44:22.620903+00	2026-12-26 10:44:22.876842+00	2026-12-26 10:44:22.688718+00	api
1798281824828931	delivery_dead	1798281824828925	1798281824828925	revived	http://127.0.0.77:18077/hooks/revived	HTTP 500	1	2026-12-26 10:44:23.20291+00	2026-12-26 10:44:23.20291+00	2026-12-26 10:44:23.985846+00	\N	\N
1798281824828937	event_rejected	id_conflict	\N	\N	\N	order.paid: The event evt_663871d5ffdba has the same source_event_id, with other content.	1	2026-12-26 10:44:24.17188+00	2026-12-26 10:44:24.17188+00	2026-12-26 10:44:25.095321+00	\N	\N
1798281824828939	event_rejected	schema_mismatch	\N	\N	\N	stock.counted: It does not fit the schema of stock.counted, at /: 1 is not of type "object"	1	2026-12-26 10:44:24.188856+00	2026-12-26 10:44:24.188856+00	2026-12-26 10:44:25.095321+00	\N	\N
1798281824828941	event_rejected	unregistered_type	\N	\N	\N	menu.changed: The event type menu.changed is not registered. The nearest registered code is order.cancelled.	1	2026-12-26 10:44:24.241882+00	2026-12-26 10:44:24.241882+00	2026-12-26 10:44:25.095321+00	\N	\N
1798281824828944	event_rejected	not_json	\N	\N	\N	stock.counted: It is not JSON in UTF-8: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte.	1	2026-12-26 10:44:24.419238+00	2026-12-26 10:44:24.419238+00	2026-12-26 10:44:25.095321+00	\N	\N
\.


--
-- Data for Name: webhook_deliveries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_deliveries (id, event_id, subscription_id, version_id, accepted_at, created_at, next_attempt_at, delivered_at, finished_at, retry_requested_at, attempt_number, attempts_before_replay, revision, last_attempt_token, state, event_type, error, error_kind, is_replay, is_parked, order_key, order_stream, order_at) FROM stdin;
1798281824828859	1798281824828858	1798281824828856	1798281824828857	2026-12-26 10:44:16.408664+00	2026-12-26 10:44:16.409405+00	\N	2026-12-26 10:44:16.46989+00	2026-12-26 10:44:16.46989+00	\N	1	0	1	7268962615349519929	delivered	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828861	1798281824828860	1798281824828856	1798281824828857	2026-12-26 10:44:16.863269+00	2026-12-26 10:44:16.877285+00	\N	2026-12-26 10:44:17.016581+00	2026-12-26 10:44:17.016581+00	\N	1	0	1	545833954430131979	delivered	stock.counted	\N	\N	f	f	\N	\N	\N
1798281824828863	1798281824828862	1798281824828856	1798281824828857	2026-12-26 10:44:17.079112+00	2026-12-26 10:44:17.07982+00	\N	2026-12-26 10:44:17.114082+00	2026-12-26 10:44:17.114082+00	\N	1	0	1	7891961952203857042	delivered	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828865	1798281824828864	1798281824828856	1798281824828857	2026-12-26 10:44:17.212178+00	2026-12-26 10:44:17.212774+00	\N	2026-12-26 10:44:17.241694+00	2026-12-26 10:44:17.241694+00	\N	1	0	1	6815926320547444452	delivered	order.cancelled	\N	\N	f	f	\N	\N	\N
1798281824828875	1798281824828874	1798281824828872	1798281824828873	2026-12-26 10:44:18.020365+00	2026-12-26 10:44:18.021109+00	\N	2026-12-26 10:44:18.106123+00	2026-12-26 10:44:18.106123+00	\N	1	0	1	6781898323879267144	delivered	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828879	1798281824828878	1798281824828876	1798281824828877	2026-12-26 10:44:18.254943+00	2026-12-26 10:44:18.256414+00	\N	2026-12-26 10:44:18.312878+00	2026-12-26 10:44:18.312878+00	\N	1	0	1	8565197376063721448	delivered	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828884	1798281824828883	1798281824828881	1798281824828882	2026-12-26 10:44:18.587174+00	2026-12-26 10:44:18.58836+00	\N	2026-12-26 10:44:18.640219+00	2026-12-26 10:44:18.640219+00	\N	1	0	1	6567516368216583402	delivered	org:add	\N	\N	f	f	\N	\N	\N
1798281824828886	1798281824828885	1798281824828881	1798281824828882	2026-12-26 10:44:18.836317+00	2026-12-26 10:44:18.837041+00	\N	2026-12-26 10:44:18.882308+00	2026-12-26 10:44:18.882308+00	\N	1	0	1	8332663200460189226	delivered	report.ready	\N	\N	f	f	\N	\N	\N
1798281824828890	1798281824828889	1798281824828887	1798281824828888	2026-12-26 10:44:18.993616+00	2026-12-26 10:44:18.994577+00	\N	\N	2026-12-26 10:44:19.241174+00	\N	2	0	2	3906497790114526617	dead	order.paid	HTTP 500	http_status	f	f	\N	\N	\N
1798281824828899	1798281824828898	1798281824828895	1798281824828896	2026-12-26 10:44:20.26848+00	2026-12-26 10:44:20.269752+00	\N	\N	2026-12-26 10:44:20.460216+00	\N	1	0	1	3508996173592919590	dead	order.paid	Timed out after 100 ms while waiting for the reply	timeout	f	f	\N	\N	\N
1798281824828904	1798281824828903	1798281824828901	1798281824828902	2026-12-26 10:44:20.745829+00	2026-12-26 10:44:20.752024+00	\N	\N	2026-12-26 10:44:20.89339+00	\N	1	0	1	348332016609131745	dead	order.paid	The transform failed: abs() needs number, not string	transform	f	f	\N	\N	\N
1798281824828910	1798281824828909	1798281824828907	1798281824828908	2026-12-26 10:44:21.260469+00	2026-12-26 10:44:21.264638+00	\N	\N	2026-12-26 10:44:21.489303+00	\N	1	0	2	2205632064213330850	ended	order.paid	Ended by hand, from the API.	\N	f	f	\N	\N	\N
1798281824828915	1798281824828914	1798281824828912	1798281824828913	2026-12-26 10:44:21.724863+00	2026-12-26 10:44:21.726114+00	\N	\N	2026-12-26 10:44:22.051043+00	\N	1	0	2	6994449640264035969	ended	order.paid	The subscription was deleted.	\N	f	f	\N	\N	\N
1798281824828921	1798281824828920	1798281824828918	1798281824828919	2026-12-26 10:44:22.260045+00	2026-12-26 10:44:22.261213+00	\N	\N	2026-12-26 10:44:22.356622+00	\N	1	0	1	5350985640494408001	dead	order.paid	HTTP 410	http_status	f	f	\N	\N	\N
1798281824828928	1798281824828927	1798281824828925	1798281824828926	2026-12-26 10:44:22.946444+00	2026-12-26 10:44:22.952075+00	\N	2026-12-26 10:44:23.948902+00	2026-12-26 10:44:23.948902+00	\N	2	1	3	134772088462289138	delivered	order.paid	\N	\N	t	f	\N	\N	\N
1798281824828948	1798281824828947	1798281824828945	1798281824828946	2026-12-26 10:44:24.62671+00	2026-12-26 10:44:24.634244+00	2026-12-26 10:44:27.701331+00	\N	\N	\N	1	0	1	3887505031236866101	retrying	order.paid	HTTP 500	http_status	f	f	a		2026-12-26 10:44:24.62671+00
1798281824828950	1798281824828949	1798281824828945	1798281824828946	2026-12-26 10:44:24.689178+00	2026-12-26 10:44:24.699167+00	2026-12-26 10:44:27.787706+00	\N	\N	\N	1	0	1	3452398886185994049	retrying	order.paid	HTTP 500	http_status	f	f	b		2026-12-26 10:44:24.689178+00
1798281824828952	1798281824828951	1798281824828945	1798281824828946	2026-12-26 10:44:24.798608+00	2026-12-26 10:44:24.802865+00	2026-12-26 10:44:24.798608+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	t	a		2026-12-26 10:44:24.798608+00
1798281824828954	1798281824828953	1798281824828945	1798281824828946	2026-12-26 10:44:24.866589+00	2026-12-26 10:44:24.869813+00	2026-12-26 10:44:24.866589+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	t	b		2026-12-26 10:44:24.866589+00
1798281824828956	1798281824828955	1798281824828945	1798281824828946	2026-12-26 10:44:24.908608+00	2026-12-26 10:44:24.914663+00	2026-12-26 10:44:24.908608+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	t	a		2026-12-26 10:44:24.908608+00
1798281824828958	1798281824828957	1798281824828945	1798281824828946	2026-12-26 10:44:24.978066+00	2026-12-26 10:44:24.982486+00	2026-12-26 10:44:24.978066+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	t	b		2026-12-26 10:44:24.978066+00
1798281824828960	1798281824828959	1798281824828945	1798281824828946	2026-12-26 10:44:25.015885+00	2026-12-26 10:44:25.022531+00	2026-12-26 10:44:25.015885+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	t	a		2026-12-26 10:44:25.015885+00
1798281824828962	1798281824828961	1798281824828945	1798281824828946	2026-12-26 10:44:25.064567+00	2026-12-26 10:44:25.069027+00	2026-12-26 10:44:25.064567+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	t	b		2026-12-26 10:44:25.064567+00
1798281824828970	1798281824828969	1798281824828967	1798281824828968	2026-12-26 10:44:25.202414+00	2026-12-26 10:44:25.203576+00	2026-12-26 10:44:28.299134+00	\N	\N	\N	1	0	1	8308571448423002357	retrying	order.paid	HTTP 500	http_status	f	f	\N	\N	\N
1798281824828974	1798281824828973	1798281824828971	1798281824828972	2026-12-26 10:44:25.463664+00	2026-12-26 10:44:25.464514+00	2026-12-26 10:44:28.51559+00	\N	\N	\N	1	0	1	253171993196394473	retrying	order.paid	HTTP 500	http_status	f	f	\N	\N	\N
1798281824828601	1798281824828599	1798281824828597	1798281824828598	2026-12-26 10:44:06.505449+00	2026-12-26 10:44:06.509183+00	2026-12-26 10:44:29.26997+00	\N	\N	\N	7	0	7	1482888156508890025	retrying	order.paid	HTTP 503	http_status	f	f	\N	\N	\N
1798281824828980	1798281824828602	1798281824828854	1798281824828855	2026-12-26 10:44:16.28396+00	2026-12-26 10:44:26.215929+00	\N	2026-12-26 10:44:26.342682+00	2026-12-26 10:44:26.342682+00	\N	1	0	1	2432651565565098936	delivered	order.paid	\N	\N	t	f	\N	\N	\N
1798281824828981	1798281824828603	1798281824828854	1798281824828855	2026-12-26 10:44:16.28396+00	2026-12-26 10:44:26.215929+00	\N	2026-12-26 10:44:26.342302+00	2026-12-26 10:44:26.342302+00	\N	1	0	1	4793383310078948253	delivered	order.paid	\N	\N	t	f	\N	\N	\N
1798281824828978	1798281824828977	1798281824828975	1798281824828987	2026-12-26 10:44:25.68097+00	2026-12-26 10:44:25.681646+00	2026-12-26 10:44:27.303142+00	\N	\N	\N	1	0	2	1110203140952898766	retrying	order.paid	HTTP 500	http_status	f	f	\N	\N	\N
1798281824828893	1798281824828892	1798281824828887	1798281824828888	2026-12-26 10:44:19.37015+00	2026-12-26 10:44:19.392046+00	\N	\N	2026-12-26 10:44:19.639113+00	2026-12-26 10:44:27.579461+00	2	0	2	7454086568322330781	dead	order.paid	HTTP 500	http_status	f	f	\N	\N	\N
1798281824828871	1798281824828870	1798281824828868	1798281824828869	2026-12-26 10:44:17.630795+00	2026-12-26 10:44:17.63157+00	\N	2026-12-26 10:44:17.706333+00	2026-12-26 10:44:17.706333+00	2026-12-26 10:44:27.668576+00	1	0	1	3958345343690242188	delivered	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828991	1798281824828990	1798281824828856	1798281824828866	2026-12-26 10:44:27.724702+00	2026-12-26 10:44:27.728785+00	2026-12-26 10:44:27.724702+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828993	1798281824828992	1798281824828868	1798281824828869	2026-12-26 10:44:27.762016+00	2026-12-26 10:44:27.762967+00	2026-12-26 10:44:27.762016+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828995	1798281824828994	1798281824828876	1798281824828877	2026-12-26 10:44:27.804427+00	2026-12-26 10:44:27.805608+00	2026-12-26 10:44:27.804427+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	f	\N	\N	\N
1798281824828997	1798281824828996	1798281824828881	1798281824828882	2026-12-26 10:44:27.864771+00	2026-12-26 10:44:27.866575+00	2026-12-26 10:44:27.864771+00	\N	\N	\N	0	0	0	\N	pending	org:edit	\N	\N	f	f	\N	\N	\N
1798281824829001	1798281824829000	1798281824828998	1798281824828999	2026-12-26 10:44:28.037611+00	2026-12-26 10:44:28.038914+00	2026-12-26 10:44:28.037611+00	\N	\N	\N	0	0	0	\N	pending	order.paid	\N	\N	f	f	\N	\N	\N
\.


--
-- Data for Name: webhook_delivery_actions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_delivery_actions (id, delivery_id, created_at, actor, action) FROM stdin;
1798281824828911	1798281824828910	2026-12-26 10:44:21.552711+00	api	ended
1798281824828934	1798281824828928	2026-12-26 10:44:23.722366+00	api	replayed
1798281824828982	1798281824828980	2026-12-26 10:44:26.215929+00	api	replayed
1798281824828983	1798281824828981	2026-12-26 10:44:26.215929+00	api	replayed
1798281824828988	1798281824828893	2026-12-26 10:44:27.590931+00	api	retried
1798281824828989	1798281824828871	2026-12-26 10:44:27.670927+00	api	retried
\.


--
-- Data for Name: webhook_delivery_attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_delivery_attempts (delivery_id, subscription_id, version_id, keys_version_id, created_at, next_attempt_at, delivered_at, event_age_seconds, attempt_number, duration_ms, response_status, error, error_kind, request_url, request_headers, response_headers, response_body) FROM stdin;
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:07.414494+00	2026-12-26 10:44:10.425494+00	\N	0.8706243700003142	1	11	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281847","webhook-signature":"v1,7rBqtLpueglLU7pu5bjA6esvSSbMFTAsiReJYl1bytM=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:10.482197+00	2026-12-26 10:44:13.507197+00	\N	3.990614012000151	2	25	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"2","webhook-timestamp":"1798281850","webhook-signature":"v1,myIjLkk/5wXA/ZL2mqIVRDYBzD/BQxKreSeNmmR9OaY=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:13.544119+00	2026-12-26 10:44:16.548119+00	\N	7.041231717999835	3	4	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"3","webhook-timestamp":"1798281853","webhook-signature":"v1,Vwjw7c9fK2Ew/zzkJ2/FCQ2fYFinCeDflva30zrNHtY=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828859	1798281824828856	1798281824828857	1798281824828857	2026-12-26 10:44:16.46489+00	\N	2026-12-26 10:44:16.46989+00	0.048261943999932555	1	5	200	\N	\N	http://127.0.0.77:18077/hooks/standard	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdbb","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281856","webhook-signature":"v1,BZ4SguZoltaBkEl8sNVZYkaFbZUleLW42J2bnD1Hjt0=","User-Agent":"Hooklane","Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:16.602989+00	2026-12-26 10:44:19.614989+00	\N	10.099928425000144	4	12	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"4","webhook-timestamp":"1798281856","webhook-signature":"v1,NGBKOA/oBZtHWvfu1yfA6e+MD0gt0rWBUVeJBo9DtdA=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828861	1798281824828856	1798281824828857	1798281824828857	2026-12-26 10:44:17.008581+00	\N	2026-12-26 10:44:17.016581+00	0.1523884990001534	1	8	200	\N	\N	http://127.0.0.77:18077/hooks/standard	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdbd","webhook-event-type":"stock.counted","webhook-attempt":"1","webhook-timestamp":"1798281857","webhook-signature":"v1,iI/zcZ9awpGpbTNGHmhaW4PuEQF99TDDLVwiBbJU4dc=","User-Agent":"Hooklane","Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828863	1798281824828856	1798281824828857	1798281824828857	2026-12-26 10:44:17.110082+00	\N	2026-12-26 10:44:17.114082+00	0.02991271900054926	1	4	200	\N	\N	http://127.0.0.77:18077/hooks/standard	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdbf","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281857","webhook-signature":"v1,IKGbR5iFtAMaC99+161l5wmeXavuXBXGAj32WUB/ma8=","User-Agent":"Hooklane","Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828865	1798281824828856	1798281824828857	1798281824828857	2026-12-26 10:44:17.229694+00	\N	2026-12-26 10:44:17.241694+00	0.028443452999908914	1	12	200	\N	\N	http://127.0.0.77:18077/hooks/standard	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdc1","webhook-event-type":"order.cancelled","webhook-attempt":"1","webhook-timestamp":"1798281857","webhook-signature":"v1,GWMrQH4WNYgFVkOO6qEUFEdkoVAdzOzzk9orIkWLxtg=","User-Agent":"Hooklane","Authorization":"********"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828871	1798281824828868	1798281824828869	1798281824828869	2026-12-26 10:44:17.689333+00	\N	2026-12-26 10:44:17.706333+00	0.060031237000202964	1	17	200	\N	\N	http://127.0.0.77:18077/hooks/hmac	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdc7","webhook-event-type":"order.paid","webhook-attempt":"1","X-Webhook-Signature":"sha256=8771ebd6ca4d96189a13a64736802ed7f41addb605fa555dc3aa73f670c0e43c","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828875	1798281824828872	1798281824828873	1798281824828873	2026-12-26 10:44:18.092123+00	\N	2026-12-26 10:44:18.106123+00	0.08454778000032093	1	14	200	\N	\N	http://127.0.0.77:18077/hooks/ed25519	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdcb","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281858","webhook-signature":"v1a,1LbHWXUJiiT8lyBn6esyFXlW9hBnfUoXF0JfTwR2AjOwxYoGd0tUQz/bScuitY8CY5jx2HJigsQ6yX5tW2R8AQ==","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828879	1798281824828876	1798281824828877	1798281824828877	2026-12-26 10:44:18.296878+00	\N	2026-12-26 10:44:18.312878+00	0.050436482000350225	1	16	200	\N	\N	http://127.0.0.77:18077/hooks/transform	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdcf","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281858","webhook-signature":"v1,W+C1B2BvosAHjPpjY7svLIIQlmaD0hCcTWqZTD0VDRg=","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828884	1798281824828881	1798281824828882	1798281824828882	2026-12-26 10:44:18.626219+00	\N	2026-12-26 10:44:18.640219+00	0.044140594999589666	1	14	200	\N	\N	http://127.0.0.77:18077/hooks/mdp?signature=d647bb0b4eb495cfb6b4db92d8775a36b6b991d7&timestamp=1798281858&nonce=8Pc20w01oSeXl0Mt&msgSignature=232a72b30a6d1cbe938a2d165bd89b6e79a54c8e&encryptType=aes	{"Content-Type":"application/json;charset=UTF-8","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828886	1798281824828881	1798281824828882	1798281824828882	2026-12-26 10:44:18.869308+00	\N	2026-12-26 10:44:18.882308+00	0.04041748800000278	1	13	200	\N	\N	http://127.0.0.77:18077/hooks/mdp?notified=1&signature=9bb5319322652eabc7dbce6f5629c5d2b6715610&timestamp=1798281858&nonce=0HCoLfLOF8s3hYIf&msgSignature=1207c03d11c4893e48f3d052c536e69ffb9ef4f6&encryptType=aes	{"Content-Type":"application/json;charset=UTF-8","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828890	1798281824828887	1798281824828888	1798281824828888	2026-12-26 10:44:19.056126+00	2026-12-26 10:44:19.167126+00	\N	0.0699939739997717	1	11	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/dead	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdda","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281859","webhook-signature":"v1,AWCUxe1HA/spYCdLQ3IwjGcfK/Dk/FHCW+MX9eOdx9Q=","User-Agent":"Hooklane"}	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798281824828890	1798281824828887	1798281824828888	1798281824828888	2026-12-26 10:44:19.233174+00	\N	\N	0.23949736399981703	2	8	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/dead	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdda","webhook-event-type":"order.paid","webhook-attempt":"2","webhook-timestamp":"1798281859","webhook-signature":"v1,AWCUxe1HA/spYCdLQ3IwjGcfK/Dk/FHCW+MX9eOdx9Q=","User-Agent":"Hooklane"}	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798281824828893	1798281824828887	1798281824828888	1798281824828888	2026-12-26 10:44:19.44404+00	2026-12-26 10:44:19.55304+00	\N	0.06697186300016256	1	9	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/dead	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffddd","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281859","webhook-signature":"v1,84kZWU0d0VpzjgMqjigmlpXMkv1HYusPJpvyhtM2YFs=","User-Agent":"Hooklane"}	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798281824828893	1798281824828887	1798281824828888	1798281824828888	2026-12-26 10:44:19.628113+00	\N	\N	0.2521024959996794	2	11	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/dead	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffddd","webhook-event-type":"order.paid","webhook-attempt":"2","webhook-timestamp":"1798281859","webhook-signature":"v1,84kZWU0d0VpzjgMqjigmlpXMkv1HYusPJpvyhtM2YFs=","User-Agent":"Hooklane"}	{"Content-Length":"14"}	\\x4f7574206f66206f7264657220ff
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:19.892982+00	2026-12-26 10:44:22.918982+00	\N	13.399482798999543	5	26	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"5","webhook-timestamp":"1798281859","webhook-signature":"v1,gqD6q+cc071hh74oLm47PDiB6U+BhnfDWBomj5i+3mU=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828899	1798281824828895	1798281824828896	1798281824828896	2026-12-26 10:44:20.357216+00	\N	\N	0.18003051899995626	1	103	\N	Timed out after 100 ms while waiting for the reply	timeout	http://127.0.0.77:18077/hooks/timeout	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffde3","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281860","webhook-signature":"v1,efp1J94FIq83LjnyqJALcw6HDAOa4KChLwJ2/FggHUc=","User-Agent":"Hooklane"}	\N	\N
1798281824828904	1798281824828901	1798281824828902	1798281824828902	2026-12-26 10:44:20.88839+00	\N	\N	0.120643650999682	1	5	\N	The transform failed: abs() needs number, not string	transform	http://127.0.0.77:18077/hooks/bad-transform	\N	\N	\N
1798281824828910	1798281824828907	1798281824828908	1798281824828908	2026-12-26 10:44:21.331984+00	2026-12-26 11:44:21.340984+00	\N	0.07659647599984964	1	9	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/ended	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdee","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281861","webhook-signature":"v1,G2OMlVlIf+L8gSufliQOq8qISvuFNW16abwI89BTpzs=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828915	1798281824828912	1798281824828913	1798281824828913	2026-12-26 10:44:21.776058+00	2026-12-26 11:44:21.790058+00	\N	0.055336324000109016	1	14	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/deleted	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdf3","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281861","webhook-signature":"v1,Rm1Fe4/LpE9y8KTGgi8DSWBAsEGAoKdMayCckEYAWfg=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828921	1798281824828918	1798281824828919	1798281824828919	2026-12-26 10:44:22.337622+00	\N	\N	0.08909447399992132	1	19	410	HTTP 410	http_status	http://127.0.0.77:18077/hooks/gone	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffdf9","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281862","webhook-signature":"v1,p6R8ZH/LiSfzReSnyvPJqCMVXlQIaQiM8LpTf+c1PjI=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:23.037032+00	2026-12-26 10:44:26.106032+00	\N	16.56958484000006	6	69	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"6","webhook-timestamp":"1798281863","webhook-signature":"v1,jWUjYp9yu+Jf4E52+F8Zsf4Rz9BjCV4OedbfiSZBLMs=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828928	1798281824828925	1798281824828926	1798281824828926	2026-12-26 10:44:23.141093+00	\N	\N	0.191650868999659	1	9	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/revived	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe00","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281863","webhook-signature":"v1,82fsF3ccqKdnPBT2cNFGztpMy0vDhvQSuivaaNF97aA=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828928	1798281824828925	1798281824828926	1798281824828926	2026-12-26 10:44:23.933902+00	\N	2026-12-26 10:44:23.948902+00	0.9838115699999435	2	15	200	\N	\N	http://127.0.0.77:18077/hooks/revived	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe00","webhook-event-type":"order.paid","webhook-attempt":"2","webhook-timestamp":"1798281863","webhook-signature":"v1,82fsF3ccqKdnPBT2cNFGztpMy0vDhvQSuivaaNF97aA=","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828948	1798281824828945	1798281824828946	1798281824828946	2026-12-26 10:44:24.684331+00	2026-12-26 10:44:27.701331+00	\N	0.0672364470001412	1	17	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/ordered	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe14","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281864","webhook-signature":"v1,O6XLpGscX3YBgHg87JDUUi8ooiAdZRUmCAHsAYdhINk=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828950	1798281824828945	1798281824828946	1798281824828946	2026-12-26 10:44:24.760706+00	2026-12-26 10:44:27.787706+00	\N	0.08367029800001546	1	27	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/ordered	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe16","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281864","webhook-signature":"v1,zjVHXJyY+CsgtEqblmQWvs7+oSypmZhZfa4fRP8/gYU=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828970	1798281824828967	1798281824828968	1798281824828968	2026-12-26 10:44:25.286134+00	2026-12-26 10:44:28.299134+00	\N	0.08587408900029914	1	13	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/rotated	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe2a","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281865","webhook-signature":"v1,JuHLrIGXmNjpTnKIu0+abw00nDJfezYwTffW5j4TO08=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828974	1798281824828971	1798281824828972	1798281824828972	2026-12-26 10:44:25.50859+00	2026-12-26 10:44:28.51559+00	\N	0.03891353299968614	1	7	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/moved	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe2e","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281865","webhook-signature":"v1,s/5I8J+wbOQbzMS8Wu5GEO6jwhM2GnBZ16Ir8lYvYvQ=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828978	1798281824828975	1798281824828976	1798281824828976	2026-12-26 10:44:25.715028+00	2026-12-26 11:44:25.724028+00	\N	0.033755705999737984	1	9	500	HTTP 500	http_status	http://127.0.0.77:18077/hooks/retargeted	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe32","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281865","webhook-signature":"v1,kdHJzSEdCD0VezUGGHBj0VbnJkoujL561eH1fcs1wts=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828601	1798281824828597	1798281824828598	1798281824828598	2026-12-26 10:44:26.25197+00	2026-12-26 10:44:29.26997+00	\N	19.754433151000285	7	18	503	HTTP 503	http_status	http://127.0.0.77:18077/hooks/keeper	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffcb9","webhook-event-type":"order.paid","webhook-attempt":"7","webhook-timestamp":"1798281866","webhook-signature":"v1,CiIKxwTtpl9IiCzcc9GhcLE3txDrph1p+itSkCWWkJQ=","User-Agent":"Hooklane"}	{"Content-Length":"0"}	\N
1798281824828980	1798281824828854	1798281824828855	1798281824828855	2026-12-26 10:44:26.327682+00	\N	2026-12-26 10:44:26.342682+00	10.057279189999917	1	15	200	\N	\N	http://127.0.0.77:18077/hooks/replayed	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe34","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281866","webhook-signature":"v1,iUlnZ/LDzpDA3D9NaX9cFpyUcr8yKWBtfpfwPdDOQWw=","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
1798281824828981	1798281824828854	1798281824828855	1798281824828855	2026-12-26 10:44:26.327302+00	\N	2026-12-26 10:44:26.342302+00	10.056906122999862	1	15	200	\N	\N	http://127.0.0.77:18077/hooks/replayed	{"Content-Type":"application/json","webhook-id":"dlv_663871d5ffe35","webhook-event-type":"order.paid","webhook-attempt":"1","webhook-timestamp":"1798281866","webhook-signature":"v1,vLZXK225YDhj8UBpZ6hsqkamUfIgR66b/TwCswKI3+k=","User-Agent":"Hooklane"}	{"Content-Length":"10","X-Receiver":"test"}	\\x7b22636f6465223a307d
\.


--
-- Data for Name: webhook_delivery_count_changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_delivery_count_changes (subscription_id, day, event_type, pending, delivered, retrying, dead, ended, attempts, seconds_to_deliver) FROM stdin;
1798281824828975	2026-12-26	order.paid	0	0	0	0	0	0	0
1798281824828887	2026-12-26	order.paid	0	0	0	0	0	0	0
1798281824828868	2026-12-26	order.paid	0	0	0	0	0	0	0
1798281824828856	2026-12-26	order.paid	1	0	0	0	0	0	0
1798281824828868	2026-12-26	order.paid	1	0	0	0	0	0	0
1798281824828876	2026-12-26	order.paid	1	0	0	0	0	0	0
1798281824828881	2026-12-26	org:edit	1	0	0	0	0	0	0
1798281824828998	2026-12-26	order.paid	1	0	0	0	0	0	0
1798281824828854	2026-12-26	order.paid	2	0	0	0	0	0	0
1798281824828597	2026-12-26	order.paid	0	0	0	0	0	1	0
1798281824828854	2026-12-26	order.paid	-2	2	0	0	0	2	20.117064
\.


--
-- Data for Name: webhook_delivery_counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_delivery_counts (subscription_id, day, event_type, pending, delivered, retrying, dead, ended, attempts, seconds_to_deliver) FROM stdin;
1798281824828595	2026-12-26	order.paid	0	0	0	0	0	0	0
1798281824828856	2026-12-26	order.cancelled	0	1	0	0	0	1	0.029516
1798281824828856	2026-12-26	order.paid	0	2	0	0	0	2	0.096196
1798281824828868	2026-12-26	order.paid	0	1	0	0	0	1	0.075538
1798281824828856	2026-12-26	stock.counted	0	1	0	0	0	1	0.153312
1798281824828876	2026-12-26	order.paid	0	1	0	0	0	1	0.057935
1798281824828881	2026-12-26	org:add	0	1	0	0	0	1	0.053045
1798281824828872	2026-12-26	order.paid	0	1	0	0	0	1	0.085758
1798281824828887	2026-12-26	order.paid	0	0	0	2	0	4	0
1798281824828881	2026-12-26	report.ready	0	1	0	0	0	1	0.045991
1798281824828901	2026-12-26	order.paid	0	0	0	1	0	1	0
1798281824828895	2026-12-26	order.paid	0	0	0	1	0	1	0
1798281824828907	2026-12-26	order.paid	0	0	0	0	1	1	0
1798281824828918	2026-12-26	order.paid	0	0	0	1	0	1	0
1798281824828912	2026-12-26	order.paid	0	0	0	0	1	1	0
1798281824828925	2026-12-26	order.paid	0	1	0	0	0	2	1.002458
1798281824828597	2026-12-26	order.paid	0	0	1	0	0	6	0
1798281824828945	2026-12-26	order.paid	6	0	2	0	0	2	0
1798281824828967	2026-12-26	order.paid	0	0	1	0	0	1	0
1798281824828971	2026-12-26	order.paid	0	0	1	0	0	1	0
1798281824828975	2026-12-26	order.paid	0	0	1	0	0	1	0
\.


--
-- Data for Name: webhook_emails; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_emails (id, recipient, subject, body, created_at, next_attempt_at, failures, error) FROM stdin;
\.


--
-- Data for Name: webhook_event_types; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_event_types (code, description, schema, example, max_content_length, is_system, created_at, updated_at) FROM stdin;
order.created	An order was placed.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.cooking_started	The kitchen began an order.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.ready	An order is ready.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.paid	An order was paid.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.closed	An order was closed.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.handed_over	An order was handed over.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.in_delivery	An order is on its way.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.delivered	An order reached its customer.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.cancelled	An order was cancelled.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
order.refunded	An order was refunded.	\N	{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}	\N	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
org:add	An organisation was added.	\N	{"id":"1001"}	255	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
org:edit	An organisation was changed.	\N	{"id":"1001"}	255	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
org:delete	An organisation was deleted.	\N	{"id":"1001"}	255	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
user:add	A user was added.	\N	{"id":"1001"}	255	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
user:edit	A user was changed.	\N	{"id":"1001"}	255	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
user:delete	A user was deleted.	\N	{"id":"1001"}	255	f	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
webhook.delivery.dead	Deliveries ran out of attempts.	\N	{"kind": "delivery_dead", "subscriber_name": "Example", "webhook_url": "https://partner.example/hooks", "last_error": "HTTP 500", "count": 1}	\N	t	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
webhook.subscription.disabled	Hooklane switched a subscription off.	\N	{"kind": "subscription_disabled", "subscriber_name": "Example", "webhook_url": "https://partner.example/hooks", "last_error": "HTTP 500", "count": 1}	\N	t	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
webhook.event.rejected	Events could not be used.	\N	{"kind": "event_rejected", "subscriber_name": "Example", "webhook_url": "https://partner.example/hooks", "last_error": "HTTP 500", "count": 1}	\N	t	2026-12-26 10:43:44.819828+00	2026-12-26 10:43:44.819828+00
stock.counted		{"type": "object"}	{"left": 3}	\N	f	2026-12-26 10:44:05.69203+00	2026-12-26 10:44:05.69203+00
menu.changed		\N	\N	\N	f	2026-12-26 10:44:24.266048+00	2026-12-26 10:44:24.266048+00
\.


--
-- Data for Name: webhook_events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_events (occurred_at, format, repeat_scope, id, created_at, type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, produced_at, target_subscription_id, callback_version, notify_url, data) FROM stdin;
2026-12-26 10:44:06.505449+00	json	-5023742527391350845	1798281824828599	2026-12-26 10:44:06.505449+00	order.paid	http	\N	\N	f-cleaned	\N	\N	\N	\N	\N	\N	\\x7b226b657074223a20747275657d
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828604	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x32
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828605	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x33
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828606	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x34
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828607	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x35
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828608	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x36
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828609	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x37
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828610	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x38
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828611	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x39
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828612	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3130
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828613	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3131
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828614	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3132
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828615	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3133
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828616	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3134
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828617	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3135
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828618	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3136
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828619	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3137
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828620	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3138
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828621	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3139
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828622	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3230
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828623	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3231
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828624	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3232
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828625	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3233
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828626	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3234
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828627	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3235
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828628	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3236
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828629	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3237
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828630	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3238
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828631	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3239
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828632	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3330
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828633	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3331
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828634	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3332
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828635	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3333
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828636	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3334
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828637	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3335
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828638	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3336
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828639	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3337
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828640	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3338
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828641	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3339
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828642	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3430
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828643	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3431
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828644	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3432
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828645	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3433
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828646	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3434
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828647	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3435
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828648	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3436
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828649	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3437
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828650	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3438
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828651	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3439
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828652	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3530
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828653	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3531
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828654	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3532
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828655	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3533
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828656	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3534
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828657	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3535
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828658	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3536
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828659	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3537
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828660	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3538
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828661	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3539
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828662	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3630
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828663	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3631
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828664	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3632
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828665	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3633
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828666	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3634
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828667	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3635
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828668	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3636
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828669	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3637
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828670	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3638
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828671	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3639
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828672	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3730
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828673	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3731
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828674	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3732
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828675	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3733
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828676	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3734
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828677	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3735
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828678	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3736
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828679	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3737
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828680	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3738
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828681	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3739
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828682	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3830
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828683	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3831
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828684	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3832
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828685	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3833
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828686	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3834
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828687	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3835
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828688	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3836
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828689	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3837
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828690	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3838
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828691	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3839
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828692	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3930
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828693	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3931
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828694	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3932
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828695	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3933
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828696	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3934
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828697	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3935
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828698	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3936
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828699	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3937
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828700	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3938
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828701	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x3939
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828702	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313030
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828703	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313031
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828704	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313032
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828705	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313033
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828706	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313034
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828707	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313035
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828708	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313036
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828709	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313037
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828710	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313038
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828711	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313039
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828712	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313130
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828713	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313131
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828714	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313132
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828715	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313133
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828716	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313134
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828717	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313135
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828718	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313136
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828719	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313137
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828720	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313138
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828721	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313139
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828722	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313230
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828723	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313231
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828724	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313232
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828725	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313233
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828726	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313234
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828727	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313235
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828728	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313236
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828729	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313237
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828730	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313238
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828731	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313239
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828732	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313330
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828733	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313331
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828734	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313332
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828735	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313333
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828736	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313334
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828737	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313335
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828738	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313336
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828739	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313337
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828740	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313338
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828741	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313339
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828742	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313430
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828743	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313431
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828744	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313432
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828745	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313433
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828746	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313434
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828747	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313435
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828748	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313436
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828749	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313437
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828750	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313438
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828751	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313439
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828752	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313530
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828753	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313531
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828754	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313532
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828755	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313533
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828756	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313534
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828757	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313535
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828758	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313536
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828759	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313537
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828760	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313538
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828761	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313539
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828762	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313630
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828763	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313631
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828764	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313632
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828765	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313633
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828766	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313634
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828767	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313635
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828768	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313636
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828769	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313637
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828770	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313638
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828771	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313639
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828772	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313730
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828773	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313731
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828774	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313732
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828775	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313733
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828776	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313734
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828777	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313735
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828778	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313736
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828779	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313737
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828780	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313738
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828781	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313739
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828782	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313830
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828783	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313831
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828784	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313832
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828785	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313833
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828786	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313834
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828787	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313835
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828788	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313836
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828789	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313837
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828790	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313838
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828791	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313839
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828792	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313930
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828793	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313931
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828794	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313932
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828795	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313933
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828796	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313934
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828797	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313935
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828798	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313936
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828799	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313937
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828800	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313938
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828801	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x313939
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828802	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323030
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828803	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323031
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828804	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323032
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828805	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323033
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828806	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323034
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828807	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323035
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828808	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323036
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828809	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323037
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828810	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323038
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828811	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323039
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828812	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323130
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828813	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323131
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828814	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323132
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828815	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323133
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828816	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323134
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828817	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323135
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828818	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323136
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828819	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323137
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828820	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323138
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828821	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323139
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828822	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323230
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828823	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323231
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828824	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323232
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828825	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323233
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828826	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323234
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828827	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323235
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828828	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323236
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828829	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323237
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828830	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323238
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828831	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323239
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828832	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323330
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828833	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323331
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828834	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323332
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828835	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323333
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828836	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323334
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828837	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323335
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828838	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323336
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828839	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323337
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828840	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323338
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828841	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323339
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828842	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323430
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828843	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323431
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828844	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323432
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828845	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323433
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828846	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323434
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828847	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323435
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828848	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323436
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828849	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323437
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828850	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323438
2026-12-26 10:44:16.28396+00	json	-4457983380577816902	1798281824828851	2026-12-26 10:44:16.28396+00	order.closed	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323439
2026-12-26 10:44:16.28396+00	json	-4054501614953852910	1798281824828602	2026-12-26 10:44:16.28396+00	order.paid	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x30
2026-12-26 10:44:16.28396+00	json	-4054501614953852910	1798281824828603	2026-12-26 10:44:16.28396+00	order.paid	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:16.28396+00	json	-4054501614953852910	1798281824828852	2026-12-26 10:44:16.28396+00	order.paid	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323530
2026-12-26 10:44:16.28396+00	json	-4054501614953852910	1798281824828853	2026-12-26 10:44:16.28396+00	order.paid	http	\N	\N	f-replayed	\N	\N	\N	\N	\N	\N	\\x323531
2026-12-26 10:44:16.408664+00	json	-8250284128476077837	1798281824828858	2026-12-26 10:44:16.408664+00	order.paid	http	\N	h-1	f-standard	\N	\N	\N	\N	\N	\N	\\x7b2273686f70223a20225c75303431665c75303433355c75303433615c75303433305c75303434305c75303433645c7530343466205c75643833655c7564643530227d
2026-12-26 10:44:16.781+00	json	-4802950752604726691	1798281824828860	2026-12-26 10:44:16.863269+00	stock.counted	kafka	stock.counted:0:0:1798281856781	k-1	f-standard	s-7	o-1	2026-12-26 10:44:16.781+00	\N	\N	\N	\\x7b226576656e745f6964223a226b2d31222c226672616e63686973655f6964223a22662d7374616e64617264222c2273746f72655f6964223a22732d37222c226f726465725f6964223a226f2d31222c227a223a312e31302c2261223a225c7530303030227d
2026-01-01 00:00:00+00	string	-8250284128476077837	1798281824828862	2026-12-26 10:44:17.079112+00	order.paid	http	\N	\N	f-standard	\N	o-2	\N	\N	\N	\N	\\x226120737472696e6722
2026-12-26 10:44:17.212178+00	json	-5082574658581496577	1798281824828864	2026-12-26 10:44:17.212178+00	order.cancelled	test	\N	\N	f-standard	\N	\N	\N	1798281824828856	\N	\N	\\x7b226576656e745f6964223a226578616d706c65222c226672616e63686973655f6964223a22662d31222c2273746f72655f6964223a22732d37222c226f726465725f6964223a226f2d31303031222c22746f74616c223a313239302e35307d
2026-12-26 10:44:17.630795+00	json	7025523032946645100	1798281824828870	2026-12-26 10:44:17.630795+00	order.paid	http	\N	\N	f-hmac	\N	\N	\N	\N	\N	\N	\\x7b22746f74616c223a2031322e357d
2026-12-26 10:44:18.020365+00	json	967626207170625296	1798281824828874	2026-12-26 10:44:18.020365+00	order.paid	http	\N	\N	f-ed25519	\N	\N	\N	\N	\N	\N	\\x5b312c20325d
2026-12-26 10:44:18.254943+00	json	3343743501098442780	1798281824828878	2026-12-26 10:44:18.254943+00	order.paid	http	\N	\N	f-transform	\N	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20327d
2026-12-26 10:44:18.441337+00	json	3343743501098442780	1798281824828880	2026-12-26 10:44:18.441337+00	order.paid	http	\N	\N	f-transform	\N	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20307d
2026-12-26 10:44:18.587174+00	text	7990451983922775937	1798281824828883	2026-12-26 10:44:18.587174+00	org:add	mdp	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x706c61696e20746578742c20e4b88de698af204a534f4e
2026-12-26 10:44:18.836317+00	json	7543242485616871436	1798281824828885	2026-12-26 10:44:18.836317+00	report.ready	http	\N	\N	\N	\N	\N	\N	1798281824828881	2.0	http://127.0.0.77:18077/hooks/mdp?notified=1	\\x7b22726f7773223a20337d
2026-12-26 10:44:18.993616+00	string	-3899371652907179882	1798281824828889	2026-12-26 10:44:18.993616+00	order.paid	http	\N	\N	f-dead	\N	\N	\N	\N	\N	\N	\\x227374617973206465616422
2026-12-26 10:44:19.37015+00	string	-3899371652907179882	1798281824828892	2026-12-26 10:44:19.37015+00	order.paid	http	\N	\N	f-dead	\N	\N	\N	\N	\N	\N	\\x22726574726965642062792068616e6422
2026-12-26 10:44:20.069527+00	json	3226242696640960716	1798281824828897	2026-12-26 10:44:20.069527+00	webhook.delivery.dead	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666646462222c226b696e64223a2264656c69766572795f64656164222c2273756d6d617279223a22322064656164206c65747465727320666f722064656164222c22737562736372697074696f6e5f6964223a227375625f36363338373164356666646437222c22737562736372696265725f6e616d65223a2264656164222c22776562686f6f6b5f75726c223a22687474703a2f2f3132372e302e302e37373a31383037372f686f6f6b732f64656164222c22726561736f6e223a6e756c6c2c226c6173745f6572726f72223a224854545020353030222c22636f756e74223a322c22637265617465645f6174223a22323032362d31322d32365431303a34343a31392e3237313736365a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a31392e3637303132325a227d
2026-12-26 10:44:20.26848+00	json	-3995259523247503335	1798281824828898	2026-12-26 10:44:20.26848+00	order.paid	http	\N	\N	f-timeout	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:20.745829+00	string	-2066514379835285076	1798281824828903	2026-12-26 10:44:20.745829+00	order.paid	http	\N	\N	f-bad-transform	\N	\N	\N	\N	\N	\N	\\x226e6f742061206e756d62657222
2026-12-26 10:44:20.961582+00	json	3226242696640960716	1798281824828905	2026-12-26 10:44:20.961582+00	webhook.delivery.dead	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666646534222c226b696e64223a2264656c69766572795f64656164222c2273756d6d617279223a22312064656164206c657474657220666f722074696d656f7574222c22737562736372697074696f6e5f6964223a227375625f36363338373164356666646466222c22737562736372696265725f6e616d65223a2274696d656f7574222c22776562686f6f6b5f75726c223a22687474703a2f2f3132372e302e302e37373a31383037372f686f6f6b732f74696d656f7574222c22726561736f6e223a6e756c6c2c226c6173745f6572726f72223a2254696d6564206f757420616674657220313030206d73207768696c652077616974696e6720666f7220746865207265706c79222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32302e3439363037385a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32302e3439363037385a227d
2026-12-26 10:44:21.260469+00	json	5598463477838096118	1798281824828909	2026-12-26 10:44:21.260469+00	order.paid	http	\N	\N	f-ended	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:21.724863+00	json	406906643716008867	1798281824828914	2026-12-26 10:44:21.724863+00	order.paid	http	\N	\N	f-deleted	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:21.848932+00	json	3226242696640960716	1798281824828916	2026-12-26 10:44:21.848932+00	webhook.delivery.dead	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666646561222c226b696e64223a2264656c69766572795f64656164222c2273756d6d617279223a22312064656164206c657474657220666f72206261642d7472616e73666f726d222c22737562736372697074696f6e5f6964223a227375625f36363338373164356666646535222c22737562736372696265725f6e616d65223a226261642d7472616e73666f726d222c22776562686f6f6b5f75726c223a22687474703a2f2f3132372e302e302e37373a31383037372f686f6f6b732f6261642d7472616e73666f726d222c22726561736f6e223a6e756c6c2c226c6173745f6572726f72223a22546865207472616e73666f726d206661696c65643a206162732829206e65656473206e756d6265722c206e6f7420737472696e67222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32302e3936323536305a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32302e3936323536305a227d
2026-12-26 10:44:22.260045+00	json	7768338713758445224	1798281824828920	2026-12-26 10:44:22.260045+00	order.paid	http	\N	\N	f-gone	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:22.946444+00	json	5369584767494722412	1798281824828927	2026-12-26 10:44:22.946444+00	order.paid	http	\N	\N	f-revived	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:24.229042+00	json	-4863903675365589410	1798281824828940	2026-12-26 10:44:24.331357+00	menu.changed	http	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b7d
2026-12-26 10:44:22.955198+00	json	-7776036359193790177	1798281824828930	2026-12-26 10:44:22.955198+00	webhook.subscription.disabled	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666646663222c226b696e64223a22737562736372697074696f6e5f64697361626c6564222c2273756d6d617279223a2254686520737562736372697074696f6e206f6620676f6e65207761732064697361626c6564222c22737562736372697074696f6e5f6964223a227375625f36363338373164356666646636222c22737562736372696265725f6e616d65223a22676f6e65222c22776562686f6f6b5f75726c223a22687474703a2f2f3132372e302e302e37373a31383037372f686f6f6b732f676f6e65222c22726561736f6e223a6e756c6c2c226c6173745f6572726f72223a2254686520726563656976657220616e7377657265642034313020476f6e652e222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32322e3632303930335a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32322e3632303930335a227d
2026-12-26 10:44:22.955198+00	json	3226242696640960716	1798281824828929	2026-12-26 10:44:22.955198+00	webhook.delivery.dead	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666646661222c226b696e64223a2264656c69766572795f64656164222c2273756d6d617279223a22312064656164206c657474657220666f7220676f6e65222c22737562736372697074696f6e5f6964223a227375625f36363338373164356666646636222c22737562736372696265725f6e616d65223a22676f6e65222c22776562686f6f6b5f75726c223a22687474703a2f2f3132372e302e302e37373a31383037372f686f6f6b732f676f6e65222c22726561736f6e223a6e756c6c2c226c6173745f6572726f72223a224854545020343130222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32322e3339313432375a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32322e3339313432375a227d
2026-12-26 10:44:24.03517+00	json	3226242696640960716	1798281824828935	2026-12-26 10:44:24.03517+00	webhook.delivery.dead	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666653033222c226b696e64223a2264656c69766572795f64656164222c2273756d6d617279223a22312064656164206c657474657220666f722072657669766564222c22737562736372697074696f6e5f6964223a227375625f36363338373164356666646664222c22737562736372696265725f6e616d65223a2272657669766564222c22776562686f6f6b5f75726c223a22687474703a2f2f3132372e302e302e37373a31383037372f686f6f6b732f72657669766564222c22726561736f6e223a6e756c6c2c226c6173745f6572726f72223a224854545020353030222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32332e3230323931305a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32332e3230323931305a227d
2026-12-26 10:44:25.132532+00	json	5640587004746638033	1798281824828963	2026-12-26 10:44:25.132532+00	webhook.event.rejected	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666653039222c226b696e64223a226576656e745f72656a6563746564222c2273756d6d617279223a2231206576656e742072656a65637465642061732069645f636f6e666c696374222c22737562736372697074696f6e5f6964223a6e756c6c2c22737562736372696265725f6e616d65223a6e756c6c2c22776562686f6f6b5f75726c223a6e756c6c2c22726561736f6e223a2269645f636f6e666c696374222c226c6173745f6572726f72223a226f726465722e706169643a20546865206576656e74206576745f3636333837316435666664626120686173207468652073616d6520736f757263655f6576656e745f69642c2077697468206f7468657220636f6e74656e742e222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32342e3137313838305a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32342e3137313838305a227d
2026-12-26 10:44:25.132532+00	json	5640587004746638033	1798281824828964	2026-12-26 10:44:25.132532+00	webhook.event.rejected	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666653062222c226b696e64223a226576656e745f72656a6563746564222c2273756d6d617279223a2231206576656e742072656a656374656420617320736368656d615f6d69736d61746368222c22737562736372697074696f6e5f6964223a6e756c6c2c22737562736372696265725f6e616d65223a6e756c6c2c22776562686f6f6b5f75726c223a6e756c6c2c22726561736f6e223a22736368656d615f6d69736d61746368222c226c6173745f6572726f72223a2273746f636b2e636f756e7465643a20497420646f6573206e6f74206669742074686520736368656d61206f662073746f636b2e636f756e7465642c206174202f3a2031206973206e6f74206f662074797065205c226f626a6563745c22222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32342e3138383835365a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32342e3138383835365a227d
2026-12-26 10:44:25.132532+00	json	5640587004746638033	1798281824828965	2026-12-26 10:44:25.132532+00	webhook.event.rejected	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666653064222c226b696e64223a226576656e745f72656a6563746564222c2273756d6d617279223a2231206576656e742072656a656374656420617320756e726567697374657265645f74797065222c22737562736372697074696f6e5f6964223a6e756c6c2c22737562736372696265725f6e616d65223a6e756c6c2c22776562686f6f6b5f75726c223a6e756c6c2c22726561736f6e223a22756e726567697374657265645f74797065222c226c6173745f6572726f72223a226d656e752e6368616e6765643a20546865206576656e742074797065206d656e752e6368616e676564206973206e6f7420726567697374657265642e20546865206e656172657374207265676973746572656420636f6465206973206f726465722e63616e63656c6c65642e222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32342e3234313838325a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32342e3234313838325a227d
2026-12-26 10:44:25.132532+00	json	5640587004746638033	1798281824828966	2026-12-26 10:44:25.132532+00	webhook.event.rejected	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b226964223a22616c725f36363338373164356666653130222c226b696e64223a226576656e745f72656a6563746564222c2273756d6d617279223a2231206576656e742072656a6563746564206173206e6f745f6a736f6e222c22737562736372697074696f6e5f6964223a6e756c6c2c22737562736372696265725f6e616d65223a6e756c6c2c22776562686f6f6b5f75726c223a6e756c6c2c22726561736f6e223a226e6f745f6a736f6e222c226c6173745f6572726f72223a2273746f636b2e636f756e7465643a204974206973206e6f74204a534f4e20696e205554462d383a20277574662d382720636f6465632063616e2774206465636f64652062797465203078666620696e20706f736974696f6e20303a20696e76616c696420737461727420627974652e222c22636f756e74223a312c22637265617465645f6174223a22323032362d31322d32365431303a34343a32342e3431393233385a222c22757064617465645f6174223a22323032362d31322d32365431303a34343a32342e3431393233385a227d
2026-12-26 10:44:24.62671+00	json	3699743549131744767	1798281824828947	2026-12-26 10:44:24.62671+00	order.paid	http	\N	\N	f-ordered	\N	a	\N	\N	\N	\N	\\x30
2026-12-26 10:44:24.689178+00	json	3699743549131744767	1798281824828949	2026-12-26 10:44:24.689178+00	order.paid	http	\N	\N	f-ordered	\N	b	\N	\N	\N	\N	\\x30
2026-12-26 10:44:24.798608+00	json	3699743549131744767	1798281824828951	2026-12-26 10:44:24.798608+00	order.paid	http	\N	\N	f-ordered	\N	a	\N	\N	\N	\N	\\x31
2026-12-26 10:44:24.866589+00	json	3699743549131744767	1798281824828953	2026-12-26 10:44:24.866589+00	order.paid	http	\N	\N	f-ordered	\N	b	\N	\N	\N	\N	\\x31
2026-12-26 10:44:24.908608+00	json	3699743549131744767	1798281824828955	2026-12-26 10:44:24.908608+00	order.paid	http	\N	\N	f-ordered	\N	a	\N	\N	\N	\N	\\x32
2026-12-26 10:44:24.978066+00	json	3699743549131744767	1798281824828957	2026-12-26 10:44:24.978066+00	order.paid	http	\N	\N	f-ordered	\N	b	\N	\N	\N	\N	\\x32
2026-12-26 10:44:25.015885+00	json	3699743549131744767	1798281824828959	2026-12-26 10:44:25.015885+00	order.paid	http	\N	\N	f-ordered	\N	a	\N	\N	\N	\N	\\x33
2026-12-26 10:44:25.064567+00	json	3699743549131744767	1798281824828961	2026-12-26 10:44:25.064567+00	order.paid	http	\N	\N	f-ordered	\N	b	\N	\N	\N	\N	\\x33
2026-12-26 10:44:25.202414+00	json	-4475383387805926119	1798281824828969	2026-12-26 10:44:25.202414+00	order.paid	http	\N	\N	f-rotated	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:25.463664+00	json	-1083562209192693184	1798281824828973	2026-12-26 10:44:25.463664+00	order.paid	http	\N	\N	f-moved	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:25.68097+00	json	-4423690918801543988	1798281824828977	2026-12-26 10:44:25.68097+00	order.paid	http	\N	\N	f-retargeted	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:27.724702+00	json	-8250284128476077837	1798281824828990	2026-12-26 10:44:27.724702+00	order.paid	http	\N	\N	f-standard	\N	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20377d
2026-12-26 10:44:27.762016+00	json	7025523032946645100	1798281824828992	2026-12-26 10:44:27.762016+00	order.paid	http	\N	\N	f-hmac	\N	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20377d
2026-12-26 10:44:27.804427+00	json	3343743501098442780	1798281824828994	2026-12-26 10:44:27.804427+00	order.paid	http	\N	\N	f-transform	\N	\N	\N	\N	\N	\N	\\x7b22746f74616c223a20377d
2026-12-26 10:44:27.864771+00	text	4660321164396019144	1798281824828996	2026-12-26 10:44:27.864771+00	org:edit	mdp	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x77616974696e672074657874
2026-12-26 10:44:28.037611+00	json	4801794822217854698	1798281824829000	2026-12-26 10:44:28.037611+00	order.paid	http	\N	\N	f-paused	\N	\N	\N	\N	\N	\N	\\x31
\.


--
-- Data for Name: webhook_lanes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_lanes (subscription_id, lease_owner, lease_epoch, lease_expires_at, held_until, failure_streak, failing_since, last_failure_at, last_error, is_slow, recent_sends, woken_at, armed_for, retarget_version_id, is_unparking) FROM stdin;
1798281824828595	\N	2	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828597	\N	8	\N	\N	7	2026-12-26 10:44:07.425644+00	2026-12-26 10:44:26.305802+00	HTTP 503	f	\N	\N	2026-12-26 10:44:29.26997+00	\N	f
1798281824828854	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828856	\N	5	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828868	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828872	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828876	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828975	\N	1	\N	\N	0	\N	2026-12-26 10:44:25.756298+00	HTTP 500	f	\N	\N	2026-12-26 10:54:25.775806+00	\N	f
1798281824828918	\N	1	\N	\N	1	2026-12-26 10:44:22.391427+00	2026-12-26 10:44:22.391427+00	HTTP 410	f	\N	\N	\N	\N	f
1798281824828881	\N	2	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828998	\N	0	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824829003	\N	0	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828925	\N	2	\N	\N	0	\N	2026-12-26 10:44:23.20291+00	HTTP 500	f	\N	\N	\N	\N	f
1798281824828887	\N	4	\N	\N	4	2026-12-26 10:44:19.098093+00	2026-12-26 10:44:19.670122+00	HTTP 500	f	\N	\N	2026-12-26 10:44:19.55304+00	\N	f
1798281824828895	\N	1	\N	\N	1	2026-12-26 10:44:20.496078+00	2026-12-26 10:44:20.496078+00	Timed out after 100 ms while waiting for the reply	t	\N	\N	\N	\N	f
1798281824828945	\N	3	\N	\N	2	2026-12-26 10:44:24.701435+00	2026-12-26 10:44:24.794243+00	HTTP 500	f	\N	\N	2026-12-26 10:44:27.701331+00	\N	f
1798281824828901	\N	1	\N	\N	0	\N	\N	\N	f	\N	\N	\N	\N	f
1798281824828967	\N	1	\N	\N	1	2026-12-26 10:44:25.329559+00	2026-12-26 10:44:25.329559+00	HTTP 500	f	\N	\N	2026-12-26 10:44:28.299134+00	\N	f
1798281824828907	\N	2	\N	\N	1	2026-12-26 10:44:21.378705+00	2026-12-26 10:44:21.378705+00	HTTP 500	f	\N	\N	2026-12-26 10:54:21.391718+00	\N	f
1798281824828912	\N	1	\N	\N	1	2026-12-26 10:44:21.831666+00	2026-12-26 10:44:21.831666+00	HTTP 500	f	\N	\N	2026-12-26 10:54:21.85521+00	\N	f
1798281824828971	\N	1	\N	\N	0	\N	2026-12-26 10:44:25.546009+00	HTTP 500	f	\N	\N	2026-12-26 10:44:28.51559+00	\N	f
\.


--
-- Data for Name: webhook_outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_outbox (occurred_at, id, created_at, type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, produced_at, target_subscription_id, callback_version, notify_url, data) FROM stdin;
2026-12-26 10:44:28.293223+00	1798281824829005	2026-12-26 10:44:28.293223+00	order.paid	sql	\N	\N	f-outbox	\N	\N	\N	\N	\N	\N	\\x7b226e223a317d
2026-12-26 10:44:28.353767+00	1798281824829006	2026-12-26 10:44:28.353767+00	order.paid	sql	\N	\N	f-outbox	\N	\N	\N	\N	\N	\N	\\x6e6f74204a534f4e
\.


--
-- Data for Name: webhook_portal_links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_portal_links (id, subscription_id, token_hash, actor, created_at, expires_at, revoked_at) FROM stdin;
1798281824828867	1798281824828856	\\x7d5393820e6ebb9326f7187b4f0f6b659fdd01d6ebdb761395597d91ca84f233	api	2026-12-26 10:44:17.529069+00	2027-01-25 10:44:17.506471+00	\N
\.


--
-- Data for Name: webhook_rejected_events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_rejected_events (occurred_at, reason, detail, reprocessed_at, event_id, id, created_at, type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, produced_at, target_subscription_id, callback_version, notify_url, data) FROM stdin;
2026-12-26 10:44:24.155144+00	id_conflict	The event evt_663871d5ffdba has the same source_event_id, with other content.	\N	\N	1798281824828936	2026-12-26 10:44:24.166276+00	order.paid	http	\N	h-1	f-standard	\N	\N	\N	\N	\N	\N	\\x226f7468657222
2026-12-26 10:44:24.18557+00	schema_mismatch	It does not fit the schema of stock.counted, at /: 1 is not of type "object"	\N	\N	1798281824828938	2026-12-26 10:44:24.187784+00	stock.counted	http	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x31
2026-12-26 10:44:24.229042+00	unregistered_type	The event type menu.changed is not registered. The nearest registered code is order.cancelled.	2026-12-26 10:44:24.307411+00	1798281824828940	1798281824828940	2026-12-26 10:44:24.240604+00	menu.changed	http	\N	\N	\N	\N	\N	\N	\N	\N	\N	\\x7b7d
2026-12-26 10:44:24.356+00	not_json	It is not JSON in UTF-8: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte.	\N	\N	1798281824828943	2026-12-26 10:44:24.399437+00	stock.counted	kafka	stock.counted:0:1:1798281864356	stock.counted:0:1:1798281864356	\N	\N	\N	2026-12-26 10:44:24.356+00	\N	\N	\N	\\xff206e6f74204a534f4e
\.


--
-- Data for Name: webhook_replays; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_replays (id, subscription_id, actor, include, since, until, state, cursor_at, cursor_id, total, scanned, reopened, created, created_at, updated_at, finished_at) FROM stdin;
1798281824828932	1798281824828925	api	["dead", "missing"]	\N	2026-12-26 10:44:23.378667+00	done	\N	0	1	1	1	0	2026-12-26 10:44:23.378667+00	2026-12-26 10:44:23.489443+00	2026-12-26 10:44:23.489443+00
1798281824828979	1798281824828854	api	["dead", "missing"]	\N	2026-12-26 10:44:25.945575+00	running	2026-12-26 10:44:16.28396+00	1798281824828851	252	250	0	2	2026-12-26 10:44:25.945575+00	2026-12-26 10:44:25.978374+00	\N
\.


--
-- Data for Name: webhook_schema_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_schema_version (version_num) FROM stdin;
0004
\.


--
-- Data for Name: webhook_subscription_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_subscription_versions (id, subscription_id, created_at, actor, action, changed, franchise_id, settings, credentials_encrypted) FROM stdin;
1798281824828596	1798281824828595	2026-12-26 10:44:06.009319+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-cleaned	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/cleaned", "franchise_id": "f-cleaned", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "cleaned", "protocol_options": {"signing": "hmac"}}	\N
1798281824828598	1798281824828597	2026-12-26 10:44:06.32345+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-cleaned	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/keeper", "franchise_id": "f-cleaned", "max_attempts": 100, "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "keeper", "protocol_options": {"signing": "hmac"}}	\N
1798281824828855	1798281824828854	2026-12-26 10:44:16.349+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-replayed	{"events": ["order.paid"], "webhook_url": "http://127.0.0.77:18077/hooks/replayed", "franchise_id": "f-replayed", "allowed_events": ["order.paid"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "replayed", "protocol_options": {"signing": "hmac"}}	\N
1798281824828857	1798281824828856	2026-12-26 10:44:16.383733+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "headers"]	f-standard	{"events": ["order.*", "stock.counted"], "webhook_url": "http://127.0.0.77:18077/hooks/standard", "franchise_id": "f-standard", "header_names": ["Authorization"], "allowed_events": ["order.*", "stock.counted"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "standard", "protocol_options": {"signing": "hmac"}}	54daa251:a6bcjSrGQAxGsx+6kW8CiUQu0O7dLvYiDFgRIAlfBS1XxwKyAs6zsxMsHKLTPLnxLR6pzST2GcK6GJCNBKsBxejqcm2L9e6Sx5ftEU8DM3eWg/1HLDXUiD97+SYsV1C9XYMvhnuefFCtP6Af88jDoYzjXFyxR3oZO8TSycyXf84y
1798281824828866	1798281824828856	2026-12-26 10:44:17.44934+00	api	changed	["subscriber_name", "contact_email"]	f-standard	{"events": ["order.*", "stock.counted"], "webhook_url": "http://127.0.0.77:18077/hooks/standard", "franchise_id": "f-standard", "header_names": ["Authorization"], "contact_email": "partner@example.com", "allowed_events": ["order.*", "stock.counted"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "北京店", "protocol_options": {"signing": "hmac"}}	54daa251:56qLJAql12+oTCoMJBbUkecJrvnEsfOvcllcFpCrW6PGQ0j7ZSYJRxUTMD+enud3nuRUOcON5y1MKxoovbqdG6b/OUdsSWtwCnoOhJkeGRvwljeuYmA15ADm3cNOXX0akx3RdJuk4qZSEqrkE1qRg2D4AyX5/H27/15VGOXBvtDy
1798281824828869	1798281824828868	2026-12-26 10:44:17.59639+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol", "protocol_options", "payload_format"]	f-hmac	{"events": ["order.*"], "protocol": "hmac", "webhook_url": "http://127.0.0.77:18077/hooks/hmac", "franchise_id": "f-hmac", "allowed_events": ["order.*"], "payload_format": "raw", "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "hmac", "protocol_options": {"header": "X-Webhook-Signature", "prefix": "sha256=", "encoding": "hex"}}	\N
1798281824828873	1798281824828872	2026-12-26 10:44:17.952502+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-ed25519	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/ed25519", "franchise_id": "f-ed25519", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "ed25519", "protocol_options": {"signing": "ed25519"}}	\N
1798281824828877	1798281824828876	2026-12-26 10:44:18.232292+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "filter", "transform"]	f-transform	{"events": ["order.*"], "filter": "data.total > `1`", "transform": "{sum: data.total}", "webhook_url": "http://127.0.0.77:18077/hooks/transform", "franchise_id": "f-transform", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "transform", "protocol_options": {"signing": "hmac"}}	\N
1798281824828882	1798281824828881	2026-12-26 10:44:18.529286+00	api	created	["subscriber_name", "webhook_url", "events", "allowed_events", "protocol", "protocol_options"]	\N	{"events": ["org:*"], "protocol": "mdp", "webhook_url": "http://127.0.0.77:18077/hooks/mdp", "franchise_id": null, "allowed_events": ["org:*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "mdp", "protocol_options": {"app_key": "a", "encryption": 2}}	54daa251:oEgSyBrD+O+2z2uiihWcwT3Fv5mOF/s4mxR+NB6i9jBon/oKFpDxzmz6oZ0KAQ81y6H64k+F0N2q4wzVmnOxEAj2Qbk1i4x1Saxb6nalB/Ynnp8xIh2WD1rro57h5+ezoDC9c+/X5M3eveFAH+kvI6FmQlbBhVyrg7yF+TpYCO+DRfV6KRguRGwSImWfHY0GmOKQgVVodFwC4lhIqswI
1798281824828888	1798281824828887	2026-12-26 10:44:18.972487+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-dead	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/dead", "franchise_id": "f-dead", "max_attempts": 2, "retry_backoff": [0.1], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "dead", "protocol_options": {"signing": "hmac"}}	\N
1798281824828896	1798281824828895	2026-12-26 10:44:20.079434+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts", "timeout_ms"]	f-timeout	{"events": ["order.*"], "timeout_ms": 100, "webhook_url": "http://127.0.0.77:18077/hooks/timeout", "franchise_id": "f-timeout", "max_attempts": 1, "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "timeout", "protocol_options": {"signing": "hmac"}}	\N
1798281824828902	1798281824828901	2026-12-26 10:44:20.679201+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "transform"]	f-bad-transform	{"events": ["order.*"], "transform": "abs(data)", "webhook_url": "http://127.0.0.77:18077/hooks/bad-transform", "franchise_id": "f-bad-transform", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "bad-transform", "protocol_options": {"signing": "hmac"}}	\N
1798281824828908	1798281824828907	2026-12-26 10:44:21.12792+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff"]	f-ended	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/ended", "franchise_id": "f-ended", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "ended", "protocol_options": {"signing": "hmac"}}	\N
1798281824828913	1798281824828912	2026-12-26 10:44:21.667051+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff"]	f-deleted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/deleted", "franchise_id": "f-deleted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "deleted", "protocol_options": {"signing": "hmac"}}	\N
1798281824828917	1798281824828912	2026-12-26 10:44:22.038201+00	api	deleted	[]	f-deleted	{"events": ["order.*"], "is_deleted": true, "webhook_url": "http://127.0.0.77:18077/hooks/deleted", "franchise_id": "f-deleted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "deleted", "protocol_options": {"signing": "hmac"}}	\N
1798281824828919	1798281824828918	2026-12-26 10:44:22.181989+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts"]	f-gone	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/gone", "franchise_id": "f-gone", "max_attempts": 1, "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "gone", "protocol_options": {"signing": "hmac"}}	\N
1798281824828923	1798281824828918	2026-12-26 10:44:22.603264+00	system	disabled	["is_active", "disabled_reason"]	f-gone	{"events": ["order.*"], "is_active": false, "webhook_url": "http://127.0.0.77:18077/hooks/gone", "franchise_id": "f-gone", "max_attempts": 1, "allowed_events": ["order.*"], "disabled_reason": "The receiver answered 410 Gone.", "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "gone", "protocol_options": {"signing": "hmac"}}	\N
1798281824828926	1798281824828925	2026-12-26 10:44:22.845397+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "max_attempts"]	f-revived	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/revived", "franchise_id": "f-revived", "max_attempts": 1, "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "revived", "protocol_options": {"signing": "hmac"}}	\N
1798281824828946	1798281824828945	2026-12-26 10:44:24.565222+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts", "ordered"]	f-ordered	{"events": ["order.*"], "ordered": true, "webhook_url": "http://127.0.0.77:18077/hooks/ordered", "franchise_id": "f-ordered", "max_attempts": 100, "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "ordered", "protocol_options": {"signing": "hmac"}}	\N
1798281824828968	1798281824828967	2026-12-26 10:44:25.167121+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-rotated	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/rotated", "franchise_id": "f-rotated", "max_attempts": 100, "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "rotated", "protocol_options": {"signing": "hmac"}}	\N
1798281824828972	1798281824828971	2026-12-26 10:44:25.427631+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff", "max_attempts"]	f-moved	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/moved", "franchise_id": "f-moved", "max_attempts": 100, "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "moved", "protocol_options": {"signing": "hmac"}}	\N
1798281824828976	1798281824828975	2026-12-26 10:44:25.646332+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options", "retry_backoff"]	f-retargeted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/retargeted", "franchise_id": "f-retargeted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "retargeted", "protocol_options": {"signing": "hmac"}}	\N
1798281824828984	1798281824828967	2026-12-26 10:44:26.881819+00	api	rotated	["secret"]	f-rotated	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/rotated", "franchise_id": "f-rotated", "max_attempts": 100, "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "rotated", "protocol_options": {"signing": "hmac"}}	\N
1798281824828985	1798281824828971	2026-12-26 10:44:26.97196+00	api	changed	["webhook_url"]	f-moved	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/moved?new=1", "franchise_id": "f-moved", "max_attempts": 100, "retry_backoff": [3], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "moved", "protocol_options": {"signing": "hmac"}}	\N
1798281824828986	1798281824828975	2026-12-26 10:44:27.14681+00	api	changed	["webhook_url"]	f-retargeted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/retargeted?new=1", "franchise_id": "f-retargeted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "retargeted", "protocol_options": {"signing": "hmac"}}	\N
1798281824828987	1798281824828975	2026-12-26 10:44:27.258788+00	api	retargeted	[]	f-retargeted	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/retargeted?new=1", "franchise_id": "f-retargeted", "retry_backoff": [3600], "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "retargeted", "protocol_options": {"signing": "hmac"}}	\N
1798281824828999	1798281824828998	2026-12-26 10:44:27.95466+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-paused	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/paused", "franchise_id": "f-paused", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "paused", "protocol_options": {"signing": "hmac"}}	\N
1798281824829002	1798281824828998	2026-12-26 10:44:28.121237+00	api	changed	["is_active"]	f-paused	{"events": ["order.*"], "is_active": false, "webhook_url": "http://127.0.0.77:18077/hooks/paused", "franchise_id": "f-paused", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "paused", "protocol_options": {"signing": "hmac"}}	\N
1798281824829004	1798281824829003	2026-12-26 10:44:28.210535+00	api	created	["franchise_id", "subscriber_name", "webhook_url", "events", "allowed_events", "protocol_options"]	f-outbox	{"events": ["order.*"], "webhook_url": "http://127.0.0.77:18077/hooks/outbox", "franchise_id": "f-outbox", "allowed_events": ["order.*"], "operator_origin": "http://127.0.0.77:18077", "subscriber_name": "outbox", "protocol_options": {"signing": "hmac"}}	\N
\.


--
-- Data for Name: webhook_subscriptions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_subscriptions (id, franchise_id, store_id, subscriber_name, webhook_url, events, filter, ordered, is_active, is_suspended, switched_off_at, secret_encrypted, previous_secret_expires_at, public_key, version_id, rotated_version_id, created_at, updated_at, deleted_at) FROM stdin;
1798281824828595	f-cleaned	\N	cleaned	http://127.0.0.77:18077/hooks/cleaned	["order.*"]	\N	f	t	f	\N	54daa251:LE9ZGTdTO52odiDzh6Fu0FZ3hFUWAxU5XPTvYKQvDyuKjE14rLfs2plYGV8Xtvri/Gnr51nyztu8Z6yLaQf4cr5mpfOf+Ap1CjAauQpPZyT9VV9LqN9JS4zgA3ol3+a/CqhZ/+udDhiajto+e0ZVNSpv9CmaIP9zi+ccO6eImE3E	\N	\N	1798281824828596	\N	2026-12-26 10:44:05.861276+00	2026-12-26 10:44:05.861276+00	\N
1798281824828597	f-cleaned	\N	keeper	http://127.0.0.77:18077/hooks/keeper	["order.*"]	\N	f	t	f	\N	54daa251:6U4VZRT+TTJK879L/qrS2fM7oHjLw0OH3hkeOfaTD1Bivg/hKtmqkifFcVbesxQBrjELgaoaqxNQozGNbefodzQrKtlvafvhfT4Uw/B4/TCCbWvAUk2hmOlPYGbiiOjVZGnOldo71teqfS9YUC35Ab24n8XmMaYuX0dh6QXMsdwV	\N	\N	1798281824828598	\N	2026-12-26 10:44:06.291912+00	2026-12-26 10:44:06.291912+00	\N
1798281824828854	f-replayed	\N	replayed	http://127.0.0.77:18077/hooks/replayed	["order.paid"]	\N	f	t	f	\N	54daa251:9gVQk3ksYq3ZSULT0Ik9BJFyt0y6z4Kk9EjRP0J8JivqytSVJDk1rZjdb/1MOJrufNaZ3Jwpvdw/mtFDI3qEyTLCNjB0pDg4VkS4GFi7d0TDbi+Q2r1+rYEsq1bqSncZLOWutZNT7JQm5Gdyt4kcgM5gzQb9spN0ZDRJp2h8PE6l	\N	\N	1798281824828855	\N	2026-12-26 10:44:16.342675+00	2026-12-26 10:44:16.342675+00	\N
1798281824828856	f-standard	\N	北京店	http://127.0.0.77:18077/hooks/standard	["order.*", "stock.counted"]	\N	f	t	f	\N	54daa251:yAkfxHDi4ckeDAN9EMSE4HAHGW7kyoFPtfJfMOkAfGInYVj40j5vap5N9TSCB/KZHZ8OfwpjOSgtRe3Gxit5uXOND2wdpSuHn31iXNQzjwj85IRUmHs9O7B+keWD/YZSEbveHWWSKo/NOO5m6cZ/dl5PcexrFm7ZCUuwyacIlEkA	\N	\N	1798281824828866	\N	2026-12-26 10:44:16.379828+00	2026-12-26 10:44:17.448191+00	\N
1798281824828868	f-hmac	\N	hmac	http://127.0.0.77:18077/hooks/hmac	["order.*"]	\N	f	t	f	\N	54daa251:bfvhJnpJP9OPH2PpdhQulCj53S/Pd/uoEnv7Ctr4lTTe78G5CA1lmVhE/C31TolfA+8xzyQwBBu0DmLw+npiJrs+WkRcrs/xBLrjwuWUarfC0n8hU4D+S7xtAduxbMBWiNXSjzBEvAcMRr7khX1MLrjdA3BN7OMKzJEeGOfjeSZ/	\N	\N	1798281824828869	\N	2026-12-26 10:44:17.581175+00	2026-12-26 10:44:17.581175+00	\N
1798281824828872	f-ed25519	\N	ed25519	http://127.0.0.77:18077/hooks/ed25519	["order.*"]	\N	f	t	f	\N	54daa251:n84WEIhPeWh1TA++N0gKqX/dwbHkdTs6c9UMMMIbDP7gsg99RGrmt5zYPq8IFjeNVmtHd1qsww5yCamIFoO4UV2wIn4TXY4gblBI99EyDi3Yh/r7NSJ/rQAX1zkvVAmeV62KIhlHszzLE0iYbQ5DlejeL3di1dCJ+rrL5pKOdfTg	\N	whpk_y1ZHdKVXA42VOo25nz946362MIGX0QOO8veQmHtHdu8=	1798281824828873	\N	2026-12-26 10:44:17.931661+00	2026-12-26 10:44:17.931661+00	\N
1798281824828876	f-transform	\N	transform	http://127.0.0.77:18077/hooks/transform	["order.*"]	data.total > `1`	f	t	f	\N	54daa251:h/TMfKWgsQfD5c1O8zZ3bZi/UKrmx03jdl7W6LbRfjH9rceYz4iZg8UX7nzA/djwO+clnfFzruotgOQVqAMEjVZxg0MyOL0gnc6hYXQADOmtl1tN7NFpeaoz/v8XrdU1FdOF4W+rc57AVh/+Lq8JxDzwBqbQAoH6pdrjbFxXQLVw	\N	\N	1798281824828877	\N	2026-12-26 10:44:18.22891+00	2026-12-26 10:44:18.22891+00	\N
1798281824828881	\N	\N	mdp	http://127.0.0.77:18077/hooks/mdp	["org:*"]	\N	f	t	f	\N	54daa251:Zd5PLYaB1vZmmCSzbHCtjJMJyv983XcmAT6wdDkbWEFXBT79Um9XS2LU1/Ao/iSi8kY4OR0Pk0/oHE9QOiTLPu0c88EQ6ztLyp+zJgnK+kK8mOYU5N30KMIwyqZIAbzAq490m2S15clrYc8Lq8z1XzxNMfkPtCh68YAI3LY8XPDG	\N	\N	1798281824828882	\N	2026-12-26 10:44:18.519734+00	2026-12-26 10:44:18.519734+00	\N
1798281824828887	f-dead	\N	dead	http://127.0.0.77:18077/hooks/dead	["order.*"]	\N	f	t	f	\N	54daa251:2Dyo6gUWZ5Vz7b2nxPKLTegYbhy0otr2Z18AoTpIVHxhbC4sxAmv/AfvHZLPKkJuXgPsJQd5yPl4tfDBB956Db4XDt/hTsl6xmNQQZ/1v8vmN17ogC8TSebYXVOCgiE05KXdf2ws4hFGhuu9qIdhqYWmdA491g2pPmrE1270A4Xc	\N	\N	1798281824828888	\N	2026-12-26 10:44:18.967272+00	2026-12-26 10:44:18.967272+00	\N
1798281824828895	f-timeout	\N	timeout	http://127.0.0.77:18077/hooks/timeout	["order.*"]	\N	f	t	f	\N	54daa251:3nNhJd+eel/Bx6IwUhmdqe+IQsa33OZ0PoBL8wK0NaazcdMQKW16mPCwy37zSMbja5tua/M8001mKBu+iv1Ztu611FJ5mbGZ20TuhdTZk7GifpOH8nwLpVzBHlu0jh51PflVdLTQ3SYjXCUwXX42Wn0yowneQnxZ0LdOTVPHbmrY	\N	\N	1798281824828896	\N	2026-12-26 10:44:20.06716+00	2026-12-26 10:44:20.06716+00	\N
1798281824828901	f-bad-transform	\N	bad-transform	http://127.0.0.77:18077/hooks/bad-transform	["order.*"]	\N	f	t	f	\N	54daa251:ilH1CmYLQ5K7/+R/nKFXpg0dwP7fbmegGEmzCGo9eyxp68HS5qfMZ0WWiLLnPULfuuwwHhOJorgSvD/TnobxZ7GLrsTM0SRVa2aygYPc+L1rgUHTxftVCc06Vos1uQk860R/NfgQ10HtIG5+/ymRFEeTUguzbd+nwtS/ZesXMoYO	\N	\N	1798281824828902	\N	2026-12-26 10:44:20.646588+00	2026-12-26 10:44:20.646588+00	\N
1798281824828907	f-ended	\N	ended	http://127.0.0.77:18077/hooks/ended	["order.*"]	\N	f	t	f	\N	54daa251:L1NcRm7nQFp27Z6YkgzDOCDM8N2Ts9jwUB7oHfB8gCI0JzyDjE+5Mk/atEN8RGoxT2k1zC3PepX7b/1PPgyrOnY9X1LvwCeh8+rX15XE14nKP/rgJF+ySBNPobQtEWTU18fusLo0mv4fdD8b3rqbF7OrhxYj0T9JObMG/jyhR4AV	\N	\N	1798281824828908	\N	2026-12-26 10:44:21.083368+00	2026-12-26 10:44:21.083368+00	\N
1798281824828912	f-deleted	\N	deleted	http://127.0.0.77:18077/hooks/deleted	["order.*"]	\N	f	t	f	2026-12-26 10:44:22.006646+00	54daa251:7YdOEMpcAPLcSEHfh9Q5sRQZbdOSwdLKfXepHWFeCjSpT6tKrfHntNOXh3AhDZzmrUOjx9FN5g3jiYXX3bkWLci4ZDGNmBnhDQQD6lMVVrbCGYX5sZcbfXGCqTOm3XNR0wDM+MIK5nCH880CmeK+JJj0JQ/5DkmRpH/x2g0FaROv	\N	\N	1798281824828917	\N	2026-12-26 10:44:21.649105+00	2026-12-26 10:44:22.024587+00	2026-12-26 10:44:22.006646+00
1798281824828918	f-gone	\N	gone	http://127.0.0.77:18077/hooks/gone	["order.*"]	\N	f	f	f	2026-12-26 10:44:22.431458+00	54daa251:DpPrK/89gRROE89WhE+PTT1DTr/RjeslqxObI4J8w4rP+6VztRAswow2IQ4FG0sDMJHtegwJ/32ftbOVvbuCEf2Qq4lWZz6L1A5nfGTgpqm93Kk6Ck7KPeHEu8oFywAwyVtEmO5xzrpT2/XJ4RtZZUZskW9xlnTMlMTNsnbGldz1	\N	\N	1798281824828923	\N	2026-12-26 10:44:22.163393+00	2026-12-26 10:44:22.562051+00	\N
1798281824828925	f-revived	\N	revived	http://127.0.0.77:18077/hooks/revived	["order.*"]	\N	f	t	f	\N	54daa251:eZCqc3dw/Tk8wcY3Z53LXmT+AxXa9BU+SBUpLNdIsrKj4h0RVeLf7ndAuVPZmO3V+JgvNdLXmTetfDoc4kb7WdkakQ3RcpSZJrkHK0iKcGHallkkzBHUJueriT8e8jTm1FynJ22pyBO/RthvSZEMp+9iaKC3mlxRZfu4+02x25im	\N	\N	1798281824828926	\N	2026-12-26 10:44:22.81831+00	2026-12-26 10:44:22.81831+00	\N
1798281824828945	f-ordered	\N	ordered	http://127.0.0.77:18077/hooks/ordered	["order.*"]	\N	t	t	f	\N	54daa251:OpwV7cD2pHI8gVIHsqAP29NQa553CVn4xvwVlwwg9rkgTaB712F7kXmcNsNCEADby41wPHNJD4nTE4qSXxxnt8gMKAuUplY1DJCLE5FR+/+M7eZznUxOfMBolre7Pb4TUcG3wZbFktTNQGbtzg1jHVxLOIJyizyJI20bnfVoNIyl	\N	\N	1798281824828946	\N	2026-12-26 10:44:24.5453+00	2026-12-26 10:44:24.5453+00	\N
1798281824828971	f-moved	\N	moved	http://127.0.0.77:18077/hooks/moved?new=1	["order.*"]	\N	f	t	f	\N	54daa251:IT/UOLHAyZiZNGYex6lgZBa5q82Nw5NaJwLhok09Y9ef21OWqYwblMZwHfyIoM174SFiCSUuNsUbH1DljVslG+JIbuMqUdZNwgtnkGebWabi3Om90UjxsFJInP5IFsssOn3o9AHubMpA+309YZa297B0DRs+qXa4VzKjUTvi+X+e	\N	\N	1798281824828985	\N	2026-12-26 10:44:25.420378+00	2026-12-26 10:44:26.964493+00	\N
1798281824828967	f-rotated	\N	rotated	http://127.0.0.77:18077/hooks/rotated	["order.*"]	\N	f	t	f	\N	54daa251:2gaLAnJsKCmtHJThtmHtIcyYIHiqrj5eTBJYqBykeSown97mwIB0gBLFTs0fc4fdWZkl1qgvWSwyeWDjy5IAofzrXQiXMzoEB6Qim3ved2adixQ4u1fKomDwFXj9W7W8CmZHAL7LCEJ9AZ17WuNobIajvOZTtyDulV4oTjS2ClrVfBIPHf4dISSgP25GjxTm/R/seRoCjqQNDQG+ghpaAiOBYxq0FFUg978b0YMKzGvTEvBo/KhbAD+5A5k6WqGgWOZ48Dprp9WzRZx/34pjz8u7oc3r16IhMDM73Vy5bP9Em8TfOg==	2027-01-25 10:44:26.876739+00	\N	1798281824828984	1798281824828984	2026-12-26 10:44:25.161681+00	2026-12-26 10:44:26.880996+00	\N
1798281824828975	f-retargeted	\N	retargeted	http://127.0.0.77:18077/hooks/retargeted?new=1	["order.*"]	\N	f	t	f	\N	54daa251:bJTs2+B4r3HjgU/H9JMTx1JM5tEnPKaElrqtknv4bql2s09Wg/qbbZynBtUSBLfLie42VfMjmG4TE+BODMm0v2Fr05G1/QdAdYMTbFuYTFdf5BtW1P/177nI0JNCAn/dkOYm1GPRxhuWbd0FOQhGrTnPt7FLdMtOpKZrMlE5DCe8	\N	\N	1798281824828987	\N	2026-12-26 10:44:25.641122+00	2026-12-26 10:44:27.25418+00	\N
1798281824829003	f-outbox	\N	outbox	http://127.0.0.77:18077/hooks/outbox	["order.*"]	\N	f	t	f	\N	54daa251:wVkl7dxOKpntqDTfnO/ItW/Mk2kX2iOptfwnSEb1F3RldoP0efO3Nd9PeXKDTBshQWJytcVLzkICArcMM9PHeYHGAMC0J3DpnJfs4hRpS7T9+NsPnYS3aI5tqjJeFWaWrDvpl6BNlF+WUX8HR+HurJ6kJV8AsS20gd4WmyLV0EPr	\N	\N	1798281824829004	\N	2026-12-26 10:44:28.201374+00	2026-12-26 10:44:28.201374+00	\N
1798281824828998	f-paused	\N	paused	http://127.0.0.77:18077/hooks/paused	["order.*"]	\N	f	f	f	2026-12-26 10:44:28.08555+00	54daa251:0ZFkUYXgmuwSwLEEwNnLuXh2eegI1bcdloADahgTiUzHrdiTjU9DeLK9E/eW6Vm7qsM9COSG3k3LIM9e8NaKLBFQpiT14wD2tOpDyuJCFiw/V1KgURIPsn4tJrYKO2Yc25G+S8C27x+uAKtkyLmAAOMMF9Aj6QatTX92FupM1USy	\N	\N	1798281824829002	\N	2026-12-26 10:44:27.93292+00	2026-12-26 10:44:28.115033+00	\N
\.


--
-- Data for Name: webhook_tallies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_tallies (grain, at, name, label, count, total) FROM stdin;
day	2026-12-26 00:00:00+00	delivered	0.1	3	0.19501549900087412
all	1970-01-01 00:00:00+00	attempts	timeout	1	0.103
all	1970-01-01 00:00:00+00	accepted	alert	10	0
minute	2026-12-26 10:44:00+00	attempts	timeout	1	0.103
day	2026-12-26 00:00:00+00	attempts	timeout	1	0.103
all	1970-01-01 00:00:00+00	attempts	transform	1	0.005
all	1970-01-01 00:00:00+00	backlog		12	0
hour	2026-12-26 10:00:00+00	delivered	0.1	3	0.19501549900087412
day	2026-12-26 00:00:00+00	attempts	http_status	19	0.30999999999999994
minute	2026-12-26 10:44:00+00	delivered	0.1	3	0.19501549900087412
hour	2026-12-26 10:00:00+00	accepted	http	280	0
day	2026-12-26 00:00:00+00	backlog		12	0
day	2026-12-26 00:00:00+00	attempts	transform	1	0.005
hour	2026-12-26 10:00:00+00	attempts	http_status	19	0.30999999999999994
all	1970-01-01 00:00:00+00	attempts	http_status	19	0.30999999999999994
minute	2026-12-26 10:44:00+00	attempts	http_status	19	0.30999999999999994
day	2026-12-26 00:00:00+00	delivered	1	2	1.8277025320003304
day	2026-12-26 00:00:00+00	delivered	0.05	5	0.19117619899998317
day	2026-12-26 00:00:00+00	accepted	http	280	0
all	1970-01-01 00:00:00+00	delivered	0.05	5	0.19117619899998317
minute	2026-12-26 10:44:00+00	accepted	http	280	0
hour	2026-12-26 10:00:00+00	accepted	alert	10	0
minute	2026-12-26 10:44:00+00	rejected	id_conflict	1	0
all	1970-01-01 00:00:00+00	rejected	unregistered_type	1	0
minute	2026-12-26 10:44:00+00	accepted	test	1	0
hour	2026-12-26 10:00:00+00	accepted	test	1	0
hour	2026-12-26 10:00:00+00	rejected	unregistered_type	1	0
day	2026-12-26 00:00:00+00	accepted	test	1	0
day	2026-12-26 00:00:00+00	accepted	kafka	1	0
minute	2026-12-26 10:44:00+00	rejected	schema_mismatch	1	0
all	1970-01-01 00:00:00+00	delivered	0.25	1	0.1523884990001534
minute	2026-12-26 10:44:00+00	accepted	kafka	1	0
all	1970-01-01 00:00:00+00	accepted	test	1	0
day	2026-12-26 00:00:00+00	delivered	0.25	1	0.1523884990001534
all	1970-01-01 00:00:00+00	accepted	kafka	1	0
day	2026-12-26 00:00:00+00	accepted	alert	10	0
hour	2026-12-26 10:00:00+00	rejected	id_conflict	1	0
minute	2026-12-26 10:44:00+00	accepted	alert	10	0
hour	2026-12-26 10:00:00+00	accepted	kafka	1	0
hour	2026-12-26 10:00:00+00	rejected	not_json	1	0
hour	2026-12-26 10:00:00+00	delivered	0.25	1	0.1523884990001534
hour	2026-12-26 10:00:00+00	rejected	schema_mismatch	1	0
minute	2026-12-26 10:44:00+00	delivered	0.25	1	0.1523884990001534
day	2026-12-26 00:00:00+00	rejected	schema_mismatch	1	0
minute	2026-12-26 10:44:00+00	accepted	mdp	1	0
all	1970-01-01 00:00:00+00	rejected	schema_mismatch	1	0
all	1970-01-01 00:00:00+00	accepted	mdp	1	0
day	2026-12-26 00:00:00+00	accepted	mdp	1	0
all	1970-01-01 00:00:00+00	delivered	0.1	3	0.19501549900087412
all	1970-01-01 00:00:00+00	rejected	not_json	1	0
hour	2026-12-26 10:00:00+00	accepted	mdp	1	0
hour	2026-12-26 10:00:00+00	delivered	1	2	1.8277025320003304
minute	2026-12-26 10:44:00+00	delivered	0.05	5	0.19117619899998317
day	2026-12-26 00:00:00+00	rejected	id_conflict	1	0
all	1970-01-01 00:00:00+00	rejected	id_conflict	1	0
day	2026-12-26 00:00:00+00	rejected	not_json	1	0
all	1970-01-01 00:00:00+00	delivered	1	2	1.8277025320003304
minute	2026-12-26 10:44:00+00	rejected	unregistered_type	1	0
hour	2026-12-26 10:00:00+00	delivered	0.05	5	0.19117619899998317
hour	2026-12-26 10:00:00+00	attempts	timeout	1	0.103
all	1970-01-01 00:00:00+00	attempts	delivered	11	0.14600000000000002
hour	2026-12-26 10:00:00+00	attempts	transform	1	0.005
day	2026-12-26 00:00:00+00	attempts	delivered	11	0.14600000000000002
minute	2026-12-26 10:44:00+00	attempts	delivered	11	0.14600000000000002
minute	2026-12-26 10:44:00+00	attempts	transform	1	0.005
minute	2026-12-26 10:44:00+00	backlog		12	0
all	1970-01-01 00:00:00+00	accepted	http	280	0
hour	2026-12-26 10:00:00+00	attempts	delivered	11	0.14600000000000002
minute	2026-12-26 10:44:00+00	delivered	1	2	1.8277025320003304
minute	2026-12-26 10:44:00+00	rejected	not_json	1	0
day	2026-12-26 00:00:00+00	rejected	unregistered_type	1	0
hour	2026-12-26 10:00:00+00	backlog		12	0
\.


--
-- Data for Name: webhook_tally_changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_tally_changes (at, name, label, count, total) FROM stdin;
2026-12-26 10:44:00+00	accepted	http	1	0
2026-12-26 10:44:27.723283+00	backlog		1	0
2026-12-26 10:44:00+00	accepted	http	1	0
2026-12-26 10:44:27.761913+00	backlog		1	0
2026-12-26 10:44:00+00	accepted	http	1	0
2026-12-26 10:44:27.803818+00	backlog		1	0
2026-12-26 10:44:00+00	accepted	mdp	1	0
2026-12-26 10:44:27.860458+00	backlog		1	0
2026-12-26 10:44:00+00	accepted	http	1	0
2026-12-26 10:44:28.037367+00	backlog		1	0
2026-12-26 10:44:00+00	attempts	http_status	1	0.018
2026-12-26 10:44:26.383103+00	backlog		-2	0
2026-12-26 10:44:00+00	attempts	delivered	2	0.03
2026-12-26 10:44:00+00	delivered	30	2	20.11418531299978
2026-12-26 10:44:25.978374+00	backlog		2	0
\.


--
-- Name: webhook_ids; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.webhook_ids', 1798281824829006, true);


--
-- Name: webhook_alerts pk_webhook_alerts; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_alerts
    ADD CONSTRAINT pk_webhook_alerts PRIMARY KEY (id);


--
-- Name: webhook_deliveries pk_webhook_deliveries; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT pk_webhook_deliveries PRIMARY KEY (id);


--
-- Name: webhook_delivery_actions pk_webhook_delivery_actions; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_delivery_actions
    ADD CONSTRAINT pk_webhook_delivery_actions PRIMARY KEY (id);


--
-- Name: webhook_delivery_attempts pk_webhook_delivery_attempts; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_delivery_attempts
    ADD CONSTRAINT pk_webhook_delivery_attempts PRIMARY KEY (delivery_id, attempt_number);


--
-- Name: webhook_delivery_counts pk_webhook_delivery_counts; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_delivery_counts
    ADD CONSTRAINT pk_webhook_delivery_counts PRIMARY KEY (subscription_id, day, event_type);


--
-- Name: webhook_emails pk_webhook_emails; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_emails
    ADD CONSTRAINT pk_webhook_emails PRIMARY KEY (id);


--
-- Name: webhook_event_types pk_webhook_event_types; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_event_types
    ADD CONSTRAINT pk_webhook_event_types PRIMARY KEY (code);


--
-- Name: webhook_events pk_webhook_events; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_events
    ADD CONSTRAINT pk_webhook_events PRIMARY KEY (id);


--
-- Name: webhook_heartbeats pk_webhook_heartbeats; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_heartbeats
    ADD CONSTRAINT pk_webhook_heartbeats PRIMARY KEY (part, instance);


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
-- Name: webhook_portal_links pk_webhook_portal_links; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_portal_links
    ADD CONSTRAINT pk_webhook_portal_links PRIMARY KEY (id);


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
-- Name: webhook_tallies pk_webhook_tallies; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_tallies
    ADD CONSTRAINT pk_webhook_tallies PRIMARY KEY (grain, at, name, label);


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
-- Name: ix_webhook_attempts_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_attempts_subscription ON public.webhook_delivery_attempts USING btree (subscription_id, created_at DESC);


--
-- Name: ix_webhook_deliveries_accepted; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_accepted ON public.webhook_deliveries USING btree (accepted_at, id);


--
-- Name: ix_webhook_deliveries_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_due ON public.webhook_deliveries USING btree (subscription_id, is_parked, is_replay, next_attempt_at, id) WHERE (next_attempt_at IS NOT NULL);


--
-- Name: ix_webhook_deliveries_failed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_failed ON public.webhook_deliveries USING btree (subscription_id, state, accepted_at, id) WHERE (state = ANY (ARRAY['retrying'::text, 'dead'::text, 'ended'::text]));


--
-- Name: ix_webhook_deliveries_requested; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_requested ON public.webhook_deliveries USING btree (subscription_id, retry_requested_at) WHERE (retry_requested_at IS NOT NULL);


--
-- Name: ix_webhook_deliveries_state; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_state ON public.webhook_deliveries USING btree (state, accepted_at, id) WHERE (state <> 'delivered'::text);


--
-- Name: ix_webhook_deliveries_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_subscription ON public.webhook_deliveries USING btree (subscription_id, accepted_at, id);


--
-- Name: ix_webhook_deliveries_turn; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_turn ON public.webhook_deliveries USING btree (subscription_id, order_key, order_at, id) WHERE ((next_attempt_at IS NOT NULL) AND (order_key IS NOT NULL));


--
-- Name: ix_webhook_deliveries_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_deliveries_type ON public.webhook_deliveries USING btree (event_type, accepted_at, id);


--
-- Name: ix_webhook_delivery_actions_delivery; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_delivery_actions_delivery ON public.webhook_delivery_actions USING btree (delivery_id);


--
-- Name: ix_webhook_events_created; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_created ON public.webhook_events USING btree (created_at, id);


--
-- Name: ix_webhook_events_franchise; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_franchise ON public.webhook_events USING btree (franchise_id, created_at, id);


--
-- Name: ix_webhook_events_franchise_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_franchise_type ON public.webhook_events USING btree (franchise_id, type, created_at, id);


--
-- Name: ix_webhook_events_ordering_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_ordering_key ON public.webhook_events USING btree (ordering_key) WHERE (ordering_key IS NOT NULL);


--
-- Name: ix_webhook_events_target_subscription_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_target_subscription_id ON public.webhook_events USING btree (target_subscription_id, created_at, id) WHERE (target_subscription_id IS NOT NULL);


--
-- Name: ix_webhook_events_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_events_type ON public.webhook_events USING btree (type, created_at, id);


--
-- Name: ix_webhook_portal_links_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_webhook_portal_links_subscription ON public.webhook_portal_links USING btree (subscription_id);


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

CREATE INDEX ix_webhook_subs_matching ON public.webhook_subscriptions USING btree (COALESCE(franchise_id, ''::text), COALESCE(store_id, ''::text)) WHERE is_on;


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
-- Name: uq_webhook_deliveries_pair; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_deliveries_pair ON public.webhook_deliveries USING btree (event_id, subscription_id);


--
-- Name: uq_webhook_event_types_code; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_event_types_code ON public.webhook_event_types USING btree (lower(code));


--
-- Name: uq_webhook_events_source_event_id; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_events_source_event_id ON public.webhook_events USING btree (source_event_id, repeat_scope) WHERE (source_event_id IS NOT NULL);


--
-- Name: uq_webhook_portal_links_token; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_portal_links_token ON public.webhook_portal_links USING btree (token_hash);


--
-- Name: uq_webhook_rejected_events_source_position; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_rejected_events_source_position ON public.webhook_rejected_events USING btree (source_position) WHERE (source_position IS NOT NULL);


--
-- Name: uq_webhook_subs; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX uq_webhook_subs ON public.webhook_subscriptions USING btree (franchise_id, store_id, webhook_url) NULLS NOT DISTINCT WHERE (is_active AND (deleted_at IS NULL));


--
-- Name: webhook_deliveries webhook_deliveries_count_delete; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_deliveries_count_delete AFTER DELETE ON public.webhook_deliveries REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_deliveries_count_delete();


--
-- Name: webhook_deliveries webhook_deliveries_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_deliveries_count_insert AFTER INSERT ON public.webhook_deliveries REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_deliveries_count_insert();


--
-- Name: webhook_deliveries webhook_deliveries_count_update; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_deliveries_count_update AFTER UPDATE ON public.webhook_deliveries REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_deliveries_count_update();


--
-- Name: webhook_delivery_attempts webhook_delivery_attempts_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_delivery_attempts_count_insert AFTER INSERT ON public.webhook_delivery_attempts REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_delivery_attempts_count_insert();


--
-- Name: webhook_events webhook_events_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_events_count_insert AFTER INSERT ON public.webhook_events REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_events_count_insert();


--
-- Name: webhook_outbox webhook_outbox_notify; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_outbox_notify AFTER INSERT ON public.webhook_outbox FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_outbox_notify();


--
-- Name: webhook_rejected_events webhook_rejected_events_count_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER webhook_rejected_events_count_insert AFTER INSERT ON public.webhook_rejected_events REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.webhook_rejected_events_count_insert();


--
-- Name: webhook_deliveries fk_webhook_deliveries_event_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT fk_webhook_deliveries_event_id FOREIGN KEY (event_id) REFERENCES public.webhook_events(id);


--
-- Name: webhook_delivery_actions fk_webhook_delivery_actions_delivery_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_delivery_actions
    ADD CONSTRAINT fk_webhook_delivery_actions_delivery_id FOREIGN KEY (delivery_id) REFERENCES public.webhook_deliveries(id) ON DELETE CASCADE;


--
-- Name: webhook_delivery_attempts fk_webhook_delivery_attempts_delivery_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_delivery_attempts
    ADD CONSTRAINT fk_webhook_delivery_attempts_delivery_id FOREIGN KEY (delivery_id) REFERENCES public.webhook_deliveries(id) ON DELETE CASCADE;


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
-- Name: FUNCTION webhook_publish(type text, data text, franchise_id text, store_id text, source_event_id text, ordering_key text, occurred_at timestamp with time zone); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.webhook_publish(type text, data text, franchise_id text, store_id text, source_event_id text, ordering_key text, occurred_at timestamp with time zone) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--

\unrestrict 8X054BVCxYERUs8g9sC2eRtr5lvbTy3fyPkoX8guDuTj0gnwoAKkygS8s6aWaMf

