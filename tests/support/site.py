"""One installation of Hooklane, with a database of its own, run as users run it: as processes."""

import json
import os
import secrets
import signal
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from tempfile import TemporaryFile
from types import SimpleNamespace

import psycopg2
import psycopg2.extras
import requests
from celery import Celery
from kafka import KafkaAdminClient, KafkaProducer

from app.domain.events.content import unpack
from app.edges.embedded.environment import child_environment
from app.edges.embedded.orphans import family_of, kill_all
from app.edges.embedded.ports import claim_free_port
from app.foundation import queue
from tests.support.forking import Forked, can_fork
from tests.support.receivers import Receiver
from tests.support.waiting import wait_for

SUBSCRIPTIONS = "/internal/webhook-subscriptions"
PARTNERS = "/internal/partners"
DELIVERIES = "/internal/webhook-deliveries"
PARTNERS_HOST = "127.0.0.9"
"""Where a partner may choose a URL."""
HOOKLANE = [sys.executable, "-P", "-m", "app"]
_READY = {"worker": "The worker is ready", "beat": "Beat is ready", "bridge": "Reading topics"}


def unique(prefix):
    return f"{prefix}-{secrets.token_hex(4)}"


def run_sql(url, statement, parameters=None):
    """Committed at once. Rows come back as dicts."""
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor(cursor_factory=psycopg2.extras.RealDictCursor)
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description is not None else None


def number(public_id):
    """The database's number for one of our ids."""
    return int(public_id.partition("_")[2], 16)


def path_of(item):
    """Of a subscription or a partner."""
    return f"{PARTNERS if item['id'].startswith('ptn_') else SUBSCRIPTIONS}/{item['id']}"


class Process:
    def __init__(self, popen, log_path):
        self.popen, self.pid, self.log_path = popen, popen.pid, log_path

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def wait_until(self, is_ready):
        wait_for(lambda: self.popen.poll() is not None or is_ready(), 90, f"{self.log_path.name} to start")
        assert self.popen.poll() is None, self.log
        return self

    def stop(self, seconds=30):
        self.popen.send_signal(signal.SIGCONT)
        self.popen.terminate()
        try:
            return self.popen.wait(seconds)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Site:
    forks = False
    is_shared = False
    start_kafka = None
    """A function that starts Kafka and returns its address, for a site that was made without one."""

    def __init__(self, folder, database_url, redis_url, kafka=None, **settings):
        self.folder, self.processes, self.url = folder, [], None
        self.settings = {
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            "KAFKA_BOOTSTRAP_SERVERS": kafka or "",
            "KAFKA_GROUP_ID": unique("group"),
            "WEBHOOK_SECRET_KEY": secrets.token_hex(32),
            "SERVICE_TOKEN": unique("service"),
            "CONSOLE_PASSWORD": unique("password"),
            "WEBHOOK_ALLOWED_NETWORKS": "127.0.0.1/32",
            "PORTAL_ALLOWED_NETWORKS": f"{PARTNERS_HOST}/32",
            **settings,
        }
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers["X-Service-Token"] = self.settings["SERVICE_TOKEN"].split(",")[0]

    # Processes

    def env(self, **settings):
        return child_environment(self.settings | settings)

    def _launch(self, command, env, cwd, files):
        """`files` are its input, output and errors."""
        if self.forks and command[: len(HOOKLANE)] == HOOKLANE and can_fork(env):
            return Forked(command[len(HOOKLANE) :], env, cwd, files)
        return subprocess.Popen(command, env=env, cwd=cwd, stdin=files[0], stdout=files[1], stderr=files[2])

    def spawn(self, name, command, cwd=None, **settings):
        log_path = self.folder / f"{name}-{len(self.processes)}.log"
        with open(os.devnull) as nothing, log_path.open("wb") as log:
            process = Process(self._launch(command, self.env(**settings), cwd, (nothing, log, log)), log_path)
        self.processes.append(process)
        return process

    def start(self, *parts, hosts=None, **settings):
        """Start these parts side by side, and return their processes once all are ready.

        A part may carry options, as in "web --portal-only". The first web server is the one at `url`.
        `hosts` gives each a network namespace.
        """
        if any(part.startswith("bridge") for part in parts):
            self.use_kafka()
        started = []
        for part, host in zip(parts, hosts or [None] * len(parts), strict=True):
            name, *options = part.split()
            port = claim_free_port("127.0.0.1") if name in ("web", "flower") else None
            enter, address = (host.enter, host.address) if host else ((), "127.0.0.1")
            if port:
                options += ["--port", str(port.number), *(("--host", address) if host else ())]
            process = self.spawn(name, [*enter, *HOOKLANE, name, *options], **settings)
            process.url = port and f"http://{address}:{port.number}"
            started.append((name, process, port))
        for name, process, port in started:
            process.wait_until(lambda: self.answers(process.url) if port else _READY[name] in process.log)  # noqa: B023
            if port:
                port.release()
            if name == "web":
                self.url = self.url or process.url
        return [process for _, process, _ in started]

    def answers(self, url):
        with suppress(requests.RequestException):
            return self.http.get(f"{url}/healthz", timeout=5) is not None

    def run(self, *arguments, input=None, **settings):
        """Run a `hooklane` command to its end."""
        command = [*HOOKLANE, *arguments]
        with TemporaryFile("w+") as given, TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
            given.write(input or "")
            given.seek(0)
            popen = self._launch(command, self.env(**settings), self.folder, (given, output, errors))
            try:
                status = popen.wait(120)
            finally:
                popen.kill()
            output.seek(0)
            errors.seek(0)
            return subprocess.CompletedProcess(command, status, output.read(), errors.read())

    def logs(self):
        return "".join(process.log for process in self.processes)

    def close(self):
        if "producer" in vars(self):
            self.producer.close(timeout=1)
        self.http.close()
        running = [process for process in self.processes if process.popen.poll() is None]
        kill_all([member for process in running for member in family_of(process.pid)])
        for process in running:
            process.popen.wait()

    # The API and the database

    def request(self, method, path, body=None, **options):
        return self.http.request(method, self.url + path, json=body, timeout=60, **options)

    def call(self, method, path, body=None, *, expect=None, **options):
        """The answer's JSON. Its status must be `expect`, or else a success."""
        response = self.request(method, path, body, **options)
        assert response.status_code == expect if expect else response.ok, (
            response.status_code,
            response.text,
        )
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.call("GET", path, params=query)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def sql(self, statement, parameters=None):
        return run_sql(self.settings["DATABASE_URL"], statement, parameters)

    @contextmanager
    def holding(self, lock):
        """Run the statement `lock` in a transaction that lasts as long as the block."""
        with closing(psycopg2.connect(self.settings["DATABASE_URL"])) as connection:
            connection.cursor().execute(lock)
            yield

    def subscribe(self, receiver, **fields):
        """Unless told otherwise, to every order event of a franchise that nobody else has."""
        url = getattr(receiver, "url", receiver)
        defaults = {"franchise_id": unique("f"), "subscriber_name": "Partner", "events": ["order.*"]}
        return self.post(SUBSCRIPTIONS, defaults | {"webhook_url": url} | fields, expect=201)

    def add_partner(self, **fields):
        """Unless told otherwise, granted every order event of two franchises that nobody else has."""
        defaults = {"name": "Partner", "franchise_ids": [unique("f"), unique("f")], "allowed_events": ["order.*"]}
        return self.post(PARTNERS, defaults | fields, expect=201)

    def add_key(self, role, **fields):
        """Its `headers` are for `request`, in place of the service token."""
        made = self.post("/internal/api-keys", {"name": unique(role), "role": role} | fields, expect=201)
        return made | {"headers": {"X-Service-Token": made["key"]}}

    def tables_holding(self, text):
        """Every column of every table is searched, and events' content after decompressing it."""
        names = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        search = "SELECT 1 FROM {} t WHERE strpos(t::text, %s) > 0 OR strpos(t::text, %s) > 0 LIMIT 1"
        spellings = [text, text.encode().hex()]
        found = {row["tablename"] for row in self.sql(names) if self.sql(search.format(row["tablename"]), spellings)}
        events = (SimpleNamespace(**row) for row in self.sql("SELECT * FROM webhook_events"))
        if any(text.encode() in unpack(event.content, event.size, event) for event in events):
            found.add("webhook_events")
        return found

    def change(self, subscription, **fields):
        return self.call("PATCH", path_of(subscription), fields)

    def act(self, subscription, action, body=None, **options):
        return self.post(f"{path_of(subscription)}/{action}", body, **options)

    def event_for(self, subscription, data=None, **fields):
        scope = {"franchise_id": subscription["franchise_id"], "store_id": subscription.get("store_id")}
        return {"type": "order.paid", "data": {} if data is None else data, **scope, **fields}

    def publish(self, subscription, data=None, **fields):
        """Publish an event of the subscription's franchise by HTTP, and return its id."""
        return self.post("/internal/events", self.event_for(subscription, data, **fields), expect=202)["id"]

    def publish_many(self, events):
        events = list(events)
        batches = (events[start : start + 500] for start in range(0, len(events), 500))
        return [
            row["id"] for batch in batches for row in self.post("/internal/events/batch", {"events": batch})["data"]
        ]

    def deliveries(self, subscription, **filters):
        return self.get(f"{SUBSCRIPTIONS}/{subscription['id']}/deliveries", limit=500, **filters)["data"]

    def delivery(self, delivery, seconds=30, **wanted):
        """Read a delivery, or an event's only one, with its attempts, once it has the `wanted` values."""
        public_id = delivery["id"] if isinstance(delivery, dict) else delivery
        if public_id.startswith("evt_"):
            (found,) = wait_for(lambda: self.get(DELIVERIES, event_id=public_id)["data"], seconds, "a delivery")
            public_id = found["id"]
        last = {}

        def has_values():
            last.update(self.get(f"{DELIVERIES}/{public_id}"))
            return wanted.items() <= last.items()

        wait_for(has_values, seconds, {"wanted": wanted, "last seen": last})
        return last

    def counts(self, subscription):
        """How many of the subscription's deliveries are in each state."""
        query = "SELECT state, count(*) FROM webhook_deliveries WHERE subscription_id = %s GROUP BY 1"
        return {row["state"]: row["count"] for row in self.sql(query, [number(subscription["id"])])}

    def wait_for_counts(self, subscription, seconds=60, **wanted):
        last = [None]
        wait_for(
            lambda: last.__setitem__(0, self.counts(subscription)) or last[0] == wanted,
            seconds,
            (wanted, last),
        )

    def celery(self):
        """For sending tasks by name, as any other program could."""
        return Celery(broker=self.settings["REDIS_URL"], set_as_current=False)

    def wait_for_folded_sums(self):
        """Folding the changes of the running sums is the last step of a sweep, so this shows that sweeps work."""
        self.sql("INSERT INTO webhook_sum_changes VALUES (now(), 0, 0, 0, 0, 'marker', '', '')")
        wait_for(lambda: not self.sql("SELECT 1 FROM webhook_sum_changes WHERE name = 'marker'"))

    def sweep(self):
        """Have a worker run the sweep now, and return once it reports that this very task has succeeded."""
        finished = set()
        with self.celery() as celery, celery.connection() as connection:
            reports = celery.events.Receiver(connection, {"task-succeeded": lambda task: finished.add(task["uuid"])})
            with reports.consumer_context(wakeup=False) as (listening, _, _):

                def read_reports():
                    with suppress(TimeoutError):
                        while True:
                            listening.drain_events(timeout=0.01)
                    return finished

                read_reports()  # The first read subscribes.
                task_id = celery.send_task(queue.SWEEP, queue=queue.MAINTENANCE_QUEUE).id
                wait_for(lambda: task_id in read_reports(), what="the sweep")

    def let_workers_catch_up(self):
        """For showing that nothing is sent: the sweep has woken whatever is due, and a later event has arrived."""
        self.sweep()
        with closing(Receiver()) as receiver:
            later = self.subscribe(receiver)
            self.publish(later)
            self.wait_for_counts(later, delivered=1)

    # Kafka

    def use_kafka(self):
        """Kafka's address, which the processes that start from now on are given."""
        if not self.settings["KAFKA_BOOTSTRAP_SERVERS"]:
            assert not self.is_shared, "Mark this test's module with `pytestmark = pytest.mark.kafka`."
            self.settings["KAFKA_BOOTSTRAP_SERVERS"] = self.start_kafka()
        return self.settings["KAFKA_BOOTSTRAP_SERVERS"]

    @cached_property
    def producer(self):
        return KafkaProducer(bootstrap_servers=self.use_kafka(), max_request_size=8_000_000)

    def create_topics(self, *topics, partitions=1):
        with KafkaAdminClient(bootstrap_servers=self.use_kafka()) as admin:
            new = {
                topic: {"num_partitions": partitions, "replication_factor": 1}
                for topic in set(topics) - set(admin.list_topics())
            }
            if new:
                admin.create_topics(new, wait_for_metadata=True)

    def produce(self, topic, value, **options):
        """`value` is a dict, bytes, or None for a tombstone."""
        content = json.dumps(value).encode() if isinstance(value, dict) else value
        key = options.pop("key", b"key" if value is None else None)
        return self.producer.send(topic, content, key=key, **options).get(timeout=30)


def order(subscription, **fields):
    """A Kafka record's value, for the subscription's franchise."""
    scope = {"franchise_id": subscription["franchise_id"], "store_id": subscription.get("store_id") or "s-7"}
    return {"event_id": str(uuid.uuid4()), **scope, "order_id": unique("o"), **fields}


class QuickSite(Site):
    forks = True
