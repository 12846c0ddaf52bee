"""Commands that run one process."""

import gc
import importlib
from typing import Any

import click

from app.edges.cli.options import PORT, host_option


def _run_celery(*arguments: str) -> None:
    # By name, as everywhere: `app` does not depend on `tasks`.
    celery = importlib.import_module("tasks").celery
    celery.start(["--quiet", *arguments])


@click.command()
@host_option
@click.option("--port", type=PORT, default=8000)
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes. Each uses one core at most.")
@click.option("--portal-only", is_flag=True, help="Serve nothing but the portal, for the public side.")
def web(host: str, port: int, workers: int, portal_only: bool) -> None:
    """Serve the API, the console and the portal."""
    from gunicorn.app.base import BaseApplication

    from app.edges.web import create_app
    from app.foundation.database import db

    app = create_app(portal_only=portal_only)
    with app.app_context():
        db.engine.dispose()  # No connection may be shared across the fork.
    options = {
        "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
        "workers": workers,
        "worker_class": "gevent",
        "worker_connections": 4000,
        "keepalive": 75,
        "graceful_timeout": 10,
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "loglevel": "warning",
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Any:
            return app

    gc.freeze()  # A full collection would otherwise walk every imported module, and stall all requests.
    click.echo(f"Serving on http://{options['bind']}", err=True)
    Server().run()


@click.command()
def worker() -> None:
    """Send deliveries and do the maintenance. Run one for each core that you want to use."""
    import os

    name = f"hooklane-{os.getpid()}@%h"
    _run_celery("worker", "--pool=gevent", "--without-gossip", "--without-mingle", f"--hostname={name}")


@click.command()
def beat() -> None:
    """Ask for the sweep and the daily cleanup."""
    _run_celery("beat")


@click.command()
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
    _run_celery("flower", f"--address={host}", f"--port={port}")
