"""The plain Celery design, on our tables: a bridge that inserts through the ORM, and one task for each delivery.

`python -m tests.bench.baseline` is its bridge, and `celery -A tests.bench.baseline worker` its worker.
"""

import json
import os
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import requests
from celery import Celery, signals
from gevent import monkey
from kafka import KafkaConsumer
from sqlalchemy import create_engine, select
from sqlalchemy.orm import sessionmaker

from app.domain.deliveries.models import Attempt, Delivery
from app.domain.events.models import Event
from app.domain.subscriptions.credentials import unseal_secrets
from app.domain.subscriptions.models import Subscription
from app.foundation.database import limit_database_waits
from app.foundation.settings import get_settings
from app.wire.protocols.standard import sign

settings = get_settings()
celery = Celery("baseline", broker=settings.redis_url)
celery.conf.update(task_ignore_result=True, task_acks_late=True, task_reject_on_worker_lost=True)
celery.conf.broker_transport_options = {"max_connections": 256}  # Under gevent, every task may acknowledge at once.
engine = create_engine(settings.database_url, pool_size=20, max_overflow=0)
Session = sessionmaker(engine, expire_on_commit=False)
if monkey.is_module_patched("socket"):
    limit_database_waits(None)


@signals.worker_ready.connect
def _announce(**_):
    os.write(1, b"The worker is ready\n")


@celery.task(name="deliver")
def deliver(delivery_id):
    # The connection goes back before the send, or slow receivers would be limited by the pool.
    with Session() as session:
        delivery, body, url, sealed = session.execute(
            select(Delivery, Event.data, Subscription.webhook_url, Subscription.secret_encrypted)
            .join(Event)
            .join(Subscription, Subscription.id == Delivery.subscription_id)
            .where(Delivery.id == delivery_id)
        ).one()
    webhook_id, timestamp = f"dlv_{delivery_id:x}", int(time.time())
    headers = {
        "Content-Type": "application/json",
        "webhook-id": webhook_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": sign(unseal_secrets(sealed)[0], f"{webhook_id}.{timestamp}.".encode() + body),
    }
    attempt = Attempt(created_at=datetime.now(UTC), request_url=url, request_headers=headers)
    try:
        response = requests.post(url, body, headers=headers, timeout=5, verify=str(settings.webhook_ca_file))
        attempt.response_status, attempt.response_body = response.status_code, response.content[:4096]
        attempt.response_headers = dict(response.headers)
        response.raise_for_status()
    except requests.RequestException as error:
        attempt.error = str(error)
    _record(delivery, attempt)
    if attempt.error:
        deliver.apply_async((delivery_id,), countdown=10)


def _record(delivery, attempt):
    now = datetime.now(UTC)
    delivery.attempt_number += 1
    if attempt.error:
        delivery.state, delivery.next_attempt_at = "retrying", now + timedelta(seconds=10)
    else:
        delivery.state, delivery.next_attempt_at = "delivered", None
        delivery.delivered_at = delivery.finished_at = attempt.delivered_at = now
    attempt.delivery_id, attempt.subscription_id = delivery.id, delivery.subscription_id
    attempt.version_id = attempt.keys_version_id = delivery.version_id
    attempt.attempt_number, attempt.next_attempt_at = delivery.attempt_number, delivery.next_attempt_at
    attempt.duration_ms = (now - attempt.created_at).total_seconds() * 1000
    attempt.event_age_seconds = (now - delivery.accepted_at).total_seconds()
    with Session.begin() as session:
        session.add_all([delivery, attempt])


def _as_event(record, now):
    order = json.loads(record.value)
    ids = {name: order[name] for name in ("franchise_id", "store_id")}
    ids |= {"source_event_id": order["event_id"], "ordering_key": order["order_id"], "repeat_scope": 0}
    return Event(type=record.topic, source="kafka", data=record.value, format="json", occurred_at=now, **ids)


def _store(records):
    now = datetime.now(UTC)
    events = [_as_event(record, now) for record in records]
    table, subscribers = Subscription, defaultdict(list)
    wanted = select(table.id, table.version_id, table.franchise_id, table.store_id, table.events).where(
        table.is_active, table.franchise_id.in_({event.franchise_id for event in events})
    )
    with Session.begin() as session:
        for row in session.execute(wanted):
            subscribers[row.franchise_id].append(row)
        session.add_all(events)
        session.flush()
        deliveries = [
            Delivery(
                event_id=event.id,
                subscription_id=row.id,
                version_id=row.version_id,
                event_type=event.type,
                accepted_at=now,
                next_attempt_at=now,
            )
            for event in events
            for row in subscribers[event.franchise_id]
            if row.store_id in (None, event.store_id) and {event.type, "order.*"} & set(row.events)
        ]
        session.add_all(deliveries)
    return deliveries


def bridge():
    consumer = KafkaConsumer(
        bootstrap_servers=settings.kafka_bootstrap_servers,
        group_id=settings.kafka_group_id,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
    )
    consumer.subscribe(pattern=settings.kafka_topic_pattern.pattern + r"\Z")
    while True:
        if records := [record for batch in consumer.poll(timeout_ms=500).values() for record in batch]:
            for delivery in _store(records):
                deliver.delay(delivery.id)
            consumer.commit()


if __name__ == "__main__":
    bridge()
