"""Convoy's free edition. The path is that of `convoy`."""

import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.bench.orders import encode
from tests.bench.peers.server import free_port, start_server

_FIRST_USER = {"username": "superuser@default.com", "password": "default"}
"""Convoy makes this user in an empty database."""
_KAFKA_READERS = 4
_PROJECT_CONFIG = {
    "ssl": {"enforce_secure_endpoints": False},
    "strategy": {"type": "linear", "duration": 10, "retry_count": 7},
    "signature": {"header": "X-Convoy-Signature", "versions": [{"hash": "SHA256", "encoding": "hex"}]},
}


def _settings_for(site):
    postgres, redis = urlsplit(site.settings["DATABASE_URL"]), urlsplit(site.settings["REDIS_URL"])
    return {
        "CONVOY_ANALYTICS_ENABLED": "false",
        "CONVOY_LOGGER_LEVEL": "error",
        "PORT": str(free_port()),
        "AGENT_PORT": str(free_port()),
        "CONVOY_JWT_SECRET": secrets.token_hex(16),
        "CONVOY_JWT_REFRESH_SECRET": secrets.token_hex(16),
        "CONVOY_DB_HOST": postgres.hostname,
        "CONVOY_DB_PORT": str(postgres.port),
        "CONVOY_DB_USERNAME": postgres.username,
        "CONVOY_DB_PASSWORD": postgres.password,
        "CONVOY_DB_DATABASE": site.database.name,
        "CONVOY_DB_MAX_OPEN_CONN": "20",
        "CONVOY_DB_MAX_IDLE_CONN": "20",
        "CONVOY_REDIS_HOST": redis.hostname,
        "CONVOY_REDIS_PORT": str(redis.port),
        "CONVOY_REDIS_PASSWORD": redis.password,
        "CONVOY_CONSUMER_POOL_SIZE": "100",
        "CONVOY_DISPATCHER_BLOCK_LIST": "::1/128",  # By default it blocks the receivers' addresses too.
        "CONVOY_DISPATCHER_SKIP_PING_VALIDATION": "true",
        "CONVOY_DISPATCHER_INSECURE_SKIP_VERIFY": "true",  # The free edition takes no private CA.
        "GOGC": "400",
    }


def _create(site, path, body):
    return site.post(path, body)["data"]["uid"]


def _create_project(site):
    """Signs the site in, and returns the project's path."""
    token = site.post("/ui/auth/login", _FIRST_USER)["data"]["token"]["access_token"]
    site.http.headers["Authorization"] = f"Bearer {token}"
    organisation = _create(site, "/ui/organisations", {"name": "Bench"})
    projects = f"/ui/organisations/{organisation}/projects"
    created = site.post(projects, {"name": "Bench", "type": "outgoing", "config": _PROJECT_CONFIG})
    return f"{projects}/{created['data']['project']['uid']}"


def _subscribe(site, project, franchise, url):
    """Returns the endpoint's id."""
    name = secrets.token_hex(8)
    endpoint = _create(site, f"{project}/endpoints", {"name": name, "url": url, "owner_id": franchise})
    _create(site, f"{project}/subscriptions", {"name": name, "endpoint_id": endpoint})
    return endpoint


def _add_kafka_source(site, project, topic):
    kafka = {
        "brokers": [site.settings["KAFKA_BOOTSTRAP_SERVERS"]],
        "consumer_group_id": site.settings["KAFKA_GROUP_ID"],
        "topic_name": topic,
    }
    reader = {"type": "kafka", "workers": _KAFKA_READERS, "kafka": kafka}
    source = {"name": "Orders", "type": "pub_sub", "verifier": {"type": "noop"}, "pub_sub": reader}
    _create(site, f"{project}/sources", source)


class Convoy:
    name, source = "Convoy", "kafka"

    def __init__(self, program):
        self._program = program

    @contextmanager
    def subscribed(self, site, topic, franchises):
        self._settings = _settings_for(site)
        port = int(self._settings["PORT"])
        site.complete("migrate", [self._program, "migrate", "up"], **self._settings)
        self._server = start_server(site, "server", [self._program, "server"], port, self._settings)
        site.url = f"http://127.0.0.1:{port}"
        project = _create_project(site)
        self._endpoints = {
            franchise: [_subscribe(site, project, franchise, url) for url in urls]
            for franchise, urls in franchises.items()
        }
        _add_kafka_source(site, project, topic)
        yield

    def record_for(self, order):
        event = {"event_type": "order.paid", "idempotency_key": order["event_id"], "data": order}
        endpoints = self._endpoints[order["franchise_id"]]
        if len(endpoints) == 1:
            return encode(event | {"endpoint_id": endpoints[0]})
        fan_out = {"owner_id": order["franchise_id"], "custom_headers": {"x-convoy-message-type": "fanout"}}
        return encode(event | fan_out)

    def start(self, site):
        agent = site.spawn("agent", [self._program, "agent"], **self._settings)
        return [self._server.pid, agent.pid]
