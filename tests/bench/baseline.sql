-- The plain Celery design's tables. Each index serves a query of baseline.py.

CREATE TABLE subscriptions (
    id bigserial PRIMARY KEY,
    franchise_id text NOT NULL,
    store_id text,
    events text[] NOT NULL,
    url text NOT NULL,
    secret text NOT NULL
);
CREATE INDEX ON subscriptions (franchise_id);

CREATE TABLE events (
    id bigserial PRIMARY KEY,
    source_event_id text NOT NULL UNIQUE,  -- Kafka can hand over a record twice.
    type text NOT NULL,
    franchise_id text NOT NULL,
    store_id text,
    data bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE deliveries (
    id bigserial PRIMARY KEY,
    event_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    state text NOT NULL DEFAULT 'pending'
);

-- Named as Hooklane's, so that one query counts the attempts of both.
CREATE TABLE webhook_delivery_attempts (
    delivery_id bigint NOT NULL,
    attempt_number int NOT NULL,
    duration_ms int NOT NULL,
    response_status int,
    response_body bytea,
    error text,
    created_at timestamptz NOT NULL DEFAULT now()
);
