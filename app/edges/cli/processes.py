"""Commands that run one process."""

import importlib
import os
import socket
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from app.edges.cli.options import PORT, host_option


def _celery() -> Any:
    """Import the Celery app by its name, because `app` must not depend on `tasks`.

    Workers and beat are started without Celery's command line, which would add 16 MB to each.
    """
    return importlib.import_module("tasks").celery


def _with_probes(*, needs_redis: bool) -> Callable[[Callable[[], None]], Callable[..., None]]:
    def add_options(command: Callable[[], None]) -> Callable[..., None]:
        @click.option("--health-port", type=PORT, help="Serve /healthz and /readyz on this port.")
        @click.option("--health-host", "--host", default="127.0.0.1", help="The address to serve them on.")
        @wraps(command)
        def run(health_port: int | None, health_host: str) -> None:
            if health_port is not None:
                from app.edges.probes import serve_probes

                serve_probes(health_host, health_port, needs_redis=needs_redis)
            command()

        return run

    return add_options


@click.command()
@host_option
@click.option("--port", type=PORT, default=8000)
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes. Each uses one core at most.")
@click.option("--portal-only", is_flag=True, help="Serve nothing but the portal, for the public side.")
def web(host: str, port: int, workers: int, portal_only: bool) -> None:
    """Serve the API, the console and the portal."""
    from app.edges.server import Server
    from app.edges.web import create_app
    from app.foundation.database import db

    app = create_app(portal_only=portal_only)
    with app.app_context():
        db.engine.dispose()  # No connection may be shared across the fork.
    bind = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    click.echo(f"Serving on http://{bind}", err=True)
    Server(app, bind, workers).run()


@click.command()
@_with_probes(needs_redis=True)
def worker() -> None:
    """Send deliveries and do the maintenance. Run one for each core that you want to use."""
    name = f"hooklane-{os.getpid()}@{socket.gethostname()}"
    running = _celery().Worker(hostname=name, pool_cls="gevent", without_gossip=True, without_mingle=True, quiet=True)
    running.start()
    raise SystemExit(running.exitcode)


@click.command()
@_with_probes(needs_redis=True)
def beat() -> None:
    """Ask for the sweep and the daily cleanup."""
    _celery().Beat(quiet=True).run()


@click.command()
@_with_probes(needs_redis=False)
def bridge() -> None:
    """Read events from Kafka."""
    from app.edges.bridge.consumer import Bridge
    from app.foundation.settings import get_settings
    from app.workflows.startup import start_process

    get_settings().require("kafka_bootstrap_servers", "the bridge")
    start_process()
    Bridge().run()


@click.command()
@host_option
@click.option("--port", type=PORT, default=5555)
def flower(host: str, port: int) -> None:
    """Show workers and tasks. Sign in as admin, with CONSOLE_PASSWORD."""
    _celery().start(["--quiet", "flower", f"--address={host}", f"--port={port}"])
