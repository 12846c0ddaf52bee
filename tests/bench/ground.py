"""What every contender stands on: the servers, the receivers, topics of orders, and databases to copy."""

import json
import secrets
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

import redis

from app.edges.embedded.servers import Kafka, Postgres, Redis, start_all, stop_all
from tests.bench.installation import OUR_PROGRAM, Database, Installation
from tests.bench.orders import new_record
from tests.bench.receiver import Receivers
from tests.support.site import number, run_sql, unique

SECRET = secrets.token_hex(16)
"""Of every subscription."""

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
        'franchise_id', franchise, 'webhook_url', url, 'operator_url', url,
        'operator_origin', substring(url FROM '.*?:[0-9]+(?=/)'))
    FROM wanted w, webhook_subscription_versions v WHERE v.subscription_id = %(model)s"""


class Ground(ExitStack):
    def set_up(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="hooklane-bench-")))
        self.kafka, self.postgres = Kafka(self.folder / "kafka"), Postgres(self.folder / "postgres")
        self.redis = Redis(self.folder / "redis")
        self.callback(stop_all, self.kafka, self.postgres, self.redis)
        start_all(self.postgres, self.redis)
        self.receivers = self.enter_context(closing(Receivers(self.folder)))
        self.blank = Database("template1", self.postgres.url_for("template1"))
        self._models = {}
        self._settings = {
            "WEBHOOK_SECRET_KEY": secrets.token_hex(32),
            "WEBHOOK_ALLOWED_NETWORKS": "127.0.0.0/8",
            "WEBHOOK_CA_FILE": str(self.receivers.ca_file),
        }

    # Databases

    def copy(self, template):
        name = unique("bench").replace("-", "_")
        # This way of copying ends with a checkpoint, so every run starts alike.
        run_sql(self.postgres.url, f"CREATE DATABASE {name} TEMPLATE {template.name} STRATEGY file_copy")
        return Database(name, self.postgres.url_for(name), template.program)

    def drop(self, database):
        run_sql(self.postgres.url, f"DROP DATABASE {database.name} WITH (FORCE)")

    def _model_of(self, program):
        """A database that `program` migrated, and the number of the one subscription that its API made there."""
        if program not in self._models:
            database = self.copy(self.blank)._replace(program=program)
            with closing(self._install(database)) as site:
                site.complete("migrate", [*program, "migrate"])
                site.start("web")
                model = site.subscribe(self.receivers.url("model"), secret=SECRET, franchise_id="model")
            self._models[program] = database, number(model["id"])
        return self._models[program]

    def database_with(self, franchises, program=OUR_PROGRAM, **settings):
        """`franchises` gives each one's URLs."""
        template, model = self._model_of(program)
        database = self.copy(template)
        wanted = [
            {"franchise": franchise, "url": url, "settings": settings}
            for franchise, urls in franchises.items()
            for url in urls
        ]
        run_sql(database.url, _COPY_SUBSCRIPTION, {"wanted": json.dumps(wanted), "model": model})
        run_sql(database.url, "ANALYZE webhook_subscriptions, webhook_subscription_versions, webhook_lanes")
        return database

    def database_with_file(self, document):
        """With what `hooklane apply` makes of `document`."""
        database = self.database_with({})
        with closing(self._install(database)) as site:
            site.apply(site.write_file(document))
        run_sql(database.url, "ANALYZE")
        return database

    # Kafka

    @cached_property
    def _kafka_client(self):
        """Kafka starts only now, so that the parts which need none have the machine without it."""
        self.kafka.start()
        return self.enter_context(closing(self._install(self.blank)))

    @property
    def producer(self):
        return self._kafka_client.producer

    def topic(self, records=(), partitions=4):
        name = unique("order.bench").replace("-", "_")
        self._kafka_client.create_topics(name, partitions=partitions)
        self.produce(name, records)
        return name

    def produce(self, topic, records, partition=None):
        for record in records:
            self.producer.send(topic, record, partition=partition)
        self.producer.flush()

    def produce_steadily(self, topic, franchises, rate, count):
        started_at = time.monotonic()
        for position in range(count):
            time.sleep(max(0, started_at + position / rate - time.monotonic()))
            self.producer.send(topic, new_record(position, franchises[position % len(franchises)], time.time()))

    # Installations

    def _install(self, database, **settings):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return Installation(folder, database, self.redis.url, self.kafka.url, **self._settings | settings)

    @contextmanager
    def site(self, template, topic="order.paid"):
        """An installation on a copy of `template`, with nothing started and the receivers' counts at zero."""
        database = self.copy(template)
        if database.program:
            run_sql(database.url, "INSERT INTO webhook_event_types (code) VALUES (%s) ON CONFLICT DO NOTHING", [topic])
        with redis.Redis.from_url(self.redis.url) as client:
            client.flushall()
        self.receivers.ask("reset")
        try:
            with closing(self._install(database, KAFKA_TOPIC_PATTERN=topic)) as site:
                try:
                    yield site
                except Exception as error:
                    error.add_note(f"The end of the logs:\n{site.logs()[-4000:]}")
                    raise
        finally:
            self.drop(database)
