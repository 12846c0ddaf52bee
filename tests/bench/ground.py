"""What every contender stands on: the servers, the receivers, topics of orders, and databases to copy."""

import json
import secrets
import tempfile
import time
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import redis

from app.edges.embedded.servers import Kafka, Postgres, Redis, start_all, stop_all
from tests.bench.receiver import Receivers
from tests.support.site import Site, number, run_sql, unique

SECRET = secrets.token_hex(16)
"""Of every subscription."""
_ITEM = {"sku": "pizza-margherita-30", "name": "Margherita, 30 cm", "quantity": 1, "price": 12.5, "note": "no basil"}

# The API takes minutes over 50,000 subscriptions, so one is made there and the rest are its copies.
_COPY_SUBSCRIPTION = """
    WITH wanted AS (
        SELECT *, nextval('webhook_ids') AS id, nextval('webhook_ids') AS version_id
        FROM json_to_recordset(%(wanted)s) AS w(franchise text, url text, settings jsonb)
    ), subscriptions AS (
        INSERT INTO webhook_subscriptions (
            id, version_id, franchise_id, webhook_url, ordered, subscriber_name, events, secret_encrypted)
        SELECT w.id, w.version_id, franchise, url, settings ? 'ordered', subscriber_name, events, secret_encrypted
        FROM wanted w, webhook_subscriptions s WHERE s.id = %(model)s
    ), lanes AS (INSERT INTO webhook_lanes (subscription_id) SELECT id FROM wanted)
    INSERT INTO webhook_subscription_versions (id, subscription_id, actor, action, changed, franchise_id, settings)
    SELECT w.version_id, w.id, actor, action, changed, franchise, v.settings || w.settings || jsonb_build_object(
        'franchise_id', franchise, 'webhook_url', url, 'operator_origin', substring(url FROM '.*?:[0-9]+(?=/)'))
    FROM wanted w, webhook_subscription_versions v WHERE v.subscription_id = %(model)s"""


def order(position, franchise, sent_at=0):
    """An order event of about 1 KB. The receivers read `number` and `sent_at`."""
    ids = {"event_id": str(uuid.uuid4()), "franchise_id": franchise, "store_id": "s-7", "order_id": unique("order")}
    content = {"number": position, "sent_at": sent_at, **ids, "total": 100.0, "items": [_ITEM] * 8}
    return json.dumps(content, separators=(",", ":")).encode()


class Ground(ExitStack):
    def set_up(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="hooklane-bench-")))
        self.kafka, self.postgres = Kafka(self.folder / "kafka"), Postgres(self.folder / "postgres")
        self.redis = Redis(self.folder / "redis")
        self.callback(stop_all, self.kafka, self.postgres, self.redis)
        start_all(self.kafka, self.postgres, self.redis)
        self.receivers = self.enter_context(closing(Receivers(self.folder)))
        self._settings = {
            "WEBHOOK_SECRET_KEY": secrets.token_hex(32),
            "WEBHOOK_ALLOWED_NETWORKS": "127.0.0.0/8",
            "WEBHOOK_CA_FILE": str(self.receivers.ca_file),
        }
        self._empty = self.copy("template1")
        self._tools = self.enter_context(closing(self._site(self._empty)))
        assert self._tools.run("migrate").returncode == 0
        with closing(self._site(self._empty)) as site:
            site.start("web")
            self._model = number(site.subscribe(self.receivers.url("model"), secret=SECRET, franchise_id="model")["id"])
        self.producer = self._tools.producer

    def _site(self, database, **settings):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        url = self.postgres.url_for(database)
        return Site(folder, url, self.redis.url, self.kafka.url, **self._settings | settings)

    def sql(self, database, statement, parameters=None):
        return run_sql(self.postgres.url_for(database), statement, parameters)

    def copy(self, template):
        name = unique("bench").replace("-", "_")
        # This way of copying ends with a checkpoint, so every run starts alike.
        run_sql(self.postgres.url, f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
        return name

    def drop(self, database):
        run_sql(self.postgres.url, f"DROP DATABASE {database} WITH (FORCE)")

    def database_with(self, franchises, **settings):
        """`franchises` gives each one's URLs."""
        database = self.copy(self._empty)
        wanted = [
            {"franchise": franchise, "url": url, "settings": settings}
            for franchise, urls in franchises.items()
            for url in urls
        ]
        self.sql(database, _COPY_SUBSCRIPTION, {"wanted": json.dumps(wanted), "model": self._model})
        self.sql(database, "ANALYZE webhook_subscriptions, webhook_subscription_versions, webhook_lanes")
        return database

    def topic(self, records=()):
        name = unique("order.bench").replace("-", "_")
        self._tools.create_topics(name, partitions=4)
        self.produce(name, records)
        return name

    def produce(self, topic, records):
        for record in records:
            self.producer.send(topic, record)
        self.producer.flush()

    def produce_steadily(self, topic, franchises, rate, count):
        started_at = time.monotonic()
        for position in range(count):
            time.sleep(max(0, started_at + position / rate - time.monotonic()))
            self.producer.send(topic, order(position, franchises[position % len(franchises)], time.time()))

    @contextmanager
    def site(self, template, topic="order.paid"):
        """An installation on a copy of `template`, with nothing started and the receivers' counts at zero."""
        database = self.copy(template)
        if template != "template1":
            self.sql(database, "INSERT INTO webhook_event_types (code) VALUES (%s) ON CONFLICT DO NOTHING", [topic])
        with redis.Redis.from_url(self.redis.url) as client:
            client.flushall()
        self.receivers.ask("reset")
        try:
            with closing(self._site(database, KAFKA_TOPIC_PATTERN=topic)) as site:
                try:
                    yield site
                except AssertionError as error:
                    error.add_note(f"The end of the logs:\n{site.logs()[-4000:]}")
                    raise
        finally:
            self.drop(database)
