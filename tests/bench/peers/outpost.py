"""Hookdeck's Outpost. The path is that of `outpost`, with `outpost-server` beside it.

It queues in RabbitMQ, so `rabbitmq-server` and Erlang's `epmd` must be on the PATH.
"""

import secrets
from urllib.parse import urlsplit

from tests.bench.peers.server import free_port, start_server
from tests.bench.publisher import Api


def _start_rabbitmq(site):
    """Returns its URL."""
    port, epmd_port = free_port(), free_port()
    settings = {
        "HOME": str(site.folder),
        "ERL_EPMD_PORT": str(epmd_port),
        "RABBITMQ_NODENAME": "bench@localhost",
        "RABBITMQ_NODE_IP_ADDRESS": "127.0.0.1",
        "RABBITMQ_NODE_PORT": str(port),
        "RABBITMQ_DIST_PORT": str(free_port()),
        "RABBITMQ_MNESIA_BASE": str(site.folder / "rabbitmq-data"),
        "RABBITMQ_LOG_BASE": str(site.folder / "rabbitmq-logs"),
    }
    # Left to itself, RabbitMQ starts this as a daemon, which would outlive the run.
    start_server(site, "epmd", ["epmd"], epmd_port, settings)
    start_server(site, "rabbitmq", ["rabbitmq-server"], port, settings)
    return f"amqp://guest:guest@127.0.0.1:{port}"


def _request_for(order):
    event = {"id": order["event_id"], "tenant_id": order["franchise_id"], "topic": "order.paid"}
    return "/api/v1/publish", event | {"eligible_for_retry": True, "data": order}


class Outpost:
    name, source = "Outpost", "http"

    def __init__(self, program):
        self._tool, self._server = program.with_name("outpost"), program.with_name("outpost-server")

    def database_with(self, ground, _franchises):
        return ground.blank

    def serve(self, site, franchises):
        port, key, redis = free_port(), secrets.token_hex(16), urlsplit(site.settings["REDIS_URL"])
        settings = {
            "DISABLE_TELEMETRY": "true",
            "LOG_LEVEL": "error",
            "API_PORT": str(port),
            "API_KEY": key,
            "API_JWT_SECRET": secrets.token_hex(16),
            "AES_ENCRYPTION_SECRET": secrets.token_hex(16),
            "TOPICS": "order.paid",
            "POSTGRES_URL": site.settings["DATABASE_URL"] + "?sslmode=disable",
            "REDIS_HOST": redis.hostname,
            "REDIS_PORT": str(redis.port),
            "REDIS_PASSWORD": redis.password,
            "RABBITMQ_SERVER_URL": _start_rabbitmq(site),
            # By default it sends and logs one at a time.
            "DELIVERY_MAX_CONCURRENCY": "100",
            "LOG_MAX_CONCURRENCY": "1000",
            "LOG_BATCH_THRESHOLD_SECONDS": "1",
        }
        site.complete("migrate", [self._tool, "migrate", "apply", "--yes"], **settings)
        start_server(site, "outpost", [self._server], port, settings)
        site.url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {key}"}
        for franchise, urls in franchises.items():
            tenant = f"/api/v1/tenants/{franchise}"
            site.call("PUT", tenant, {}, headers=headers)
            for url in urls:
                destination = {"type": "webhook", "topics": ["order.paid"], "config": {"url": url}}
                site.post(f"{tenant}/destinations", destination, headers=headers)
        return Api(site.url, headers, _request_for)
