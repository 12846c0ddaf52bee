# Hooklane in its production shape. Copy .env.example to .env, fill in the secrets, and run
#   docker compose up --build --detach --wait
# If env-check fails, `docker compose logs env-check` says what to change in .env.
name: hooklane

x-settings: &settings
  DATABASE_URL: postgresql://hooklane:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/hooklane
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  KAFKA_BOOTSTRAP_SERVERS: ${KAFKA_BOOTSTRAP_SERVERS:-kafka:9092}
  WEBHOOK_SECRET_KEY: ${WEBHOOK_SECRET_KEY:?set it in .env}
  SERVICE_TOKEN: ${SERVICE_TOKEN:?set it in .env}
  CONSOLE_PASSWORD: ${CONSOLE_PASSWORD:-}
  PUBLIC_URL: ${PUBLIC_URL:-http://127.0.0.1:${WEB_PORT:-8000}}
  FLOWER_URL: ${FLOWER_URL:-http://127.0.0.1:${FLOWER_PORT:-5555}}

x-part: &part
  build: .
  init: true
  restart: unless-stopped
  # A send may take 60 s, and must then be recorded.
  stop_grace_period: 75s
  # Name these files in the settings as /certs/NAME. User 10001 must be able to read them.
  volumes:
    - ${CERTS_DIR:-./certs}:/certs:ro
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Any other setting in .env reaches every part.
  env_file:
    - path: .env
      required: false
  environment: *settings
  depends_on: &migrated
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-check: &check
  interval: 15s
  timeout: 10s
  retries: 4
  start_period: 60s

x-probe: &probe
  <<: *check
  test: no_proxy=127.0.0.1 python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8001/readyz')"

services:
  # Compose takes a $ in .env for a variable, and drops it with the name that follows, unless the value is in single
  # quotes. This service reads the file as it was typed, and stops the start before a damaged password is used.
  env-check:
    build: .
    network_mode: none
    read_only: true
    cap_drop: [ALL]
    env_file:
      - path: .env
        required: false
        format: raw
    entrypoint:
      - python
      - -c
      - |
        import os, re, sys
        is_kept = re.compile(r"""\s*('.*|"[^$$]*"(\s.*)?|(?!")[^$$]*(\s#.*)?)""").fullmatch
        if names := sorted(name for name, value in os.environ.items() if "$$" in value and not is_kept(value)):
            sys.exit(f"Compose would drop a $$ from {', '.join(names)}. In .env, put each value in single quotes.")

  postgres:
    image: postgres:18
    depends_on: &checked
      env-check:
        condition: service_completed_successfully
    restart: unless-stopped
    command: [postgres, -c, max_connections=300, -c, shared_buffers=256MB, -c, jit=off, -c, autovacuum_naptime=10s]
    shm_size: 256mb
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: hooklane
      POSTGRES_DB: hooklane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *check
      # Over TCP: the temporary server of the first start answers on the socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hooklane]

  redis:
    image: redis:8
    depends_on: *checked
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?set it in .env}", --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - redis:/data
    healthcheck:
      <<: *check
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  kafka:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    stop_grace_period: 60s
    # It has no login, so it stays on loopback whatever BIND_ADDRESS is.
    ports:
      - 127.0.0.1:${KAFKA_HOST_PORT:-9094}:9094
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LISTENERS: INTERNAL://:9092,CONTROLLER://localhost:9093,HOST://:9094
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:9092,HOST://127.0.0.1:${KAFKA_HOST_PORT:-9094}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT,HOST:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 3
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "localhost:9092"]

  migrate:
    <<: *part
    command: [migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *part
    command: [web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:${WEB_PORT:-8000}:8000
    healthcheck:
      <<: *check
      test: no_proxy=127.0.0.1 python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"

  worker:
    <<: *part
    command: [worker, --health-port, "8001"]
    healthcheck: *probe

  beat:
    <<: *part
    command: [beat, --health-port, "8001"]
    healthcheck: *probe

  bridge:
    <<: *part
    command: [bridge, --health-port, "8001"]
    depends_on:
      <<: *migrated
      kafka:
        condition: service_healthy
    healthcheck: *probe

  flower:
    <<: *part
    command: [flower, --host, 0.0.0.0, --port, "5555"]
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:${FLOWER_PORT:-5555}:5555
    healthcheck:
      <<: *check
      test: no_proxy=127.0.0.1 python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:5555/healthcheck')"

volumes:
  postgres:
  redis:
  kafka:
