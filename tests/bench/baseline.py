"""The plain Celery design: a bridge that stores each polled batch, and one task for each delivery.

`python -m tests.bench.baseline` is its bridge, and `celery -A tests.bench.baseline worker` its worker.
It shares no code with Hooklane. Its tables are in baseline.sql.
"""

import base64
import hmac
import json
import os
import time

import psycopg2.extensions
import psycopg2.extras
import requests
from celery import Celery, signals
from gevent import monkey
from kafka import KafkaConsumer
from requests.adapters import HTTPAdapter
from sqlalchemy import create_engine, text

_RETRY_SECONDS = 10
_MOST_RETRIES = 6

_STORE_BATCH = text("""
    WITH stored AS (
        INSERT INTO events (source_event_id, type, franchise_id, store_id, data)
        SELECT * FROM unnest(:ids, :types, :franchises, :stores, :contents)
        ON CONFLICT DO NOTHING RETURNING id, type, franchise_id, store_id)
    INSERT INTO deliveries (event_id, subscription_id)
    SELECT e.id, s.id FROM stored e JOIN subscriptions s USING (franchise_id)
    WHERE (s.store_id IS NULL OR s.store_id = e.store_id) AND s.events && ARRAY[e.type, 'order.*']
    ORDER BY e.id RETURNING id""")
_READ_DELIVERY = text("""
    SELECT e.data, s.url, s.secret FROM deliveries d
    JOIN events e ON e.id = d.event_id JOIN subscriptions s ON s.id = d.subscription_id WHERE d.id = :id""")
_RECORD_ATTEMPT = text("""
    WITH changed AS (UPDATE deliveries SET state = :state WHERE id = :id)
    INSERT INTO webhook_delivery_attempts (
        delivery_id, attempt_number, duration_ms, response_status, response_body, error)
    VALUES (:id, :number, :duration_ms, :status, :body, :error)""")

celery = Celery("baseline", broker=os.environ["REDIS_URL"])
celery.conf.update(task_ignore_result=True, task_acks_late=True, task_reject_on_worker_lost=True)
celery.conf.broker_transport_options = {"max_connections": 256}  # Under gevent, every task may acknowledge at once.

# Each step is one statement, so none needs a BEGIN and a COMMIT of its own.
_database_url = os.environ["DATABASE_URL"].replace("postgresql:", "postgresql+psycopg2:")
engine = create_engine(_database_url, pool_size=20, max_overflow=0, isolation_level="AUTOCOMMIT")
if monkey.is_module_patched("socket"):
    psycopg2.extensions.set_wait_callback(psycopg2.extras.wait_select)

http = requests.Session()
http.trust_env = False
http.verify = os.environ["WEBHOOK_CA_FILE"]
for _scheme in ("http://", "https://"):
    http.mount(_scheme, HTTPAdapter(pool_connections=500, pool_maxsize=100))


@signals.worker_ready.connect
def _announce(**_):
    os.write(1, b"The worker is ready\n")


def _signed_headers(delivery_id, secret, body):
    webhook_id, timestamp = f"dlv_{delivery_id}", str(int(time.time()))
    digest = hmac.digest(base64.b64decode(secret), f"{webhook_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": webhook_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": "v1," + base64.b64encode(digest).decode(),
    }


@celery.task(name="deliver", bind=True, max_retries=_MOST_RETRIES)
def deliver(task, delivery_id):
    # The connection goes back before the send, or slow receivers would be limited by the pool.
    with engine.connect() as connection:
        data, url, secret = connection.execute(_READ_DELIVERY, {"id": delivery_id}).one()
    body, started_at = bytes(data), time.monotonic()
    attempt = {"id": delivery_id, "number": task.request.retries + 1, "status": None, "body": None, "error": None}
    try:
        response = http.post(url, body, headers=_signed_headers(delivery_id, secret, body), timeout=5)
        attempt |= {"status": response.status_code, "body": response.content[:4096]}
        response.raise_for_status()
    except requests.RequestException as error:
        attempt["error"] = str(error)
    attempt["duration_ms"] = round((time.monotonic() - started_at) * 1000)
    attempt["state"] = "failed" if attempt["error"] else "delivered"
    with engine.connect() as connection:
        connection.execute(_RECORD_ATTEMPT, attempt)
    if attempt["error"]:
        raise task.retry(countdown=_RETRY_SECONDS)


def _store(records):
    """Returns the ids of the new deliveries."""
    orders = [json.loads(record.value) for record in records]
    columns = {
        "ids": [order["event_id"] for order in orders],
        "types": [record.topic for record in records],
        "franchises": [order["franchise_id"] for order in orders],
        "stores": [order["store_id"] for order in orders],
        "contents": [record.value for record in records],
    }
    with engine.connect() as connection:
        return connection.scalars(_STORE_BATCH, columns).all()


def bridge():
    consumer = KafkaConsumer(
        os.environ["KAFKA_TOPIC_PATTERN"],
        bootstrap_servers=os.environ["KAFKA_BOOTSTRAP_SERVERS"],
        group_id=os.environ["KAFKA_GROUP_ID"],
        enable_auto_commit=False,
        auto_offset_reset="earliest",
    )
    with celery.producer_or_acquire() as producer:
        while True:
            if records := [record for batch in consumer.poll(timeout_ms=500).values() for record in batch]:
                for delivery_id in _store(records):
                    deliver.apply_async((delivery_id,), producer=producer)
                consumer.commit()


if __name__ == "__main__":
    bridge()
