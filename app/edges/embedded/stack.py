"""The whole of Hooklane from one command: `hooklane up` and `hooklane services`."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from app.edges.embedded.data_folder import DataFolder, claim_data_folder
from app.edges.embedded.environment import child_environment, missing_secrets, read_user_settings, write_env_file
from app.edges.embedded.interrupts import Interrupts
from app.edges.embedded.ports import LOOPBACK, Port, claim_free_port
from app.edges.embedded.servers import Kafka, Postgres, Redis, Server
from app.edges.embedded.supervisor import Supervisor
from app.edges.embedded.terminal import say

WEB_PORT = 8000
FLOWER_PORT = 5555

# -P keeps the current folder, which may have an `app` of its own, off the import path.
PART_COMMAND = [sys.executable, "-P", "-m", "app"]

_KAFKA = "KAFKA_BOOTSTRAP_SERVERS"
# The slowest server comes first, so that the others start while Java does.
_EMBEDDED: dict[str, type[Server]] = {_KAFKA: Kafka, "DATABASE_URL": Postgres, "REDIS_URL": Redis}


@dataclass
class Stack:
    env: dict[str, str]
    """The settings that are written to the folder's `env` file once the stack is ready."""
    folder: DataFolder
    supervisor: Supervisor

    def check(self) -> None:
        """Raise SetupError if a part has refused its settings."""
        self.supervisor.check()

    def wait(self) -> None:
        """Return on Ctrl-C or SIGTERM. Raises as `check` does."""
        with suppress(KeyboardInterrupt):
            while True:
                self.check()
                time.sleep(0.2)


def run_services(data_dir: Path) -> None:
    settings = {name: value for name, value in read_user_settings().items() if name not in _EMBEDDED}
    with suppress(KeyboardInterrupt), _empty_stack(data_dir, settings, echo=False) as stack:
        _start_servers(stack, kafka=True)
        write_env_file(stack.folder.env_file, stack.env)
        say(f"The servers are ready. Their addresses and the secrets are in {stack.folder.env_file}")
        say("Ctrl-C stops them.")
        stack.wait()


def run_up(data_dir: Path, *, host: str, port: int | None, kafka: bool) -> None:
    with (
        suppress(KeyboardInterrupt),
        running_stack(data_dir, host=host, port=port, kafka=kafka, echo=True) as stack,
    ):
        url = stack.env["HOOKLANE_URL"]
        say(
            "Hooklane is ready. Ctrl-C stops it.\n"
            f"  Console   {url}/console\n"
            f"  API docs  {url}/docs\n"
            f"  Flower    {stack.env['FLOWER_URL']}\n"
            f"  SERVICE_TOKEN, CONSOLE_PASSWORD and the other settings are in {stack.folder.env_file}"
        )
        stack.wait()


@contextmanager
def running_stack(
    data_dir: Path,
    *,
    host: str = LOOPBACK,
    port: int | None = None,
    kafka: bool = True,
    settings: Mapping[str, str] | None = None,
    isolated: bool = False,
    echo: bool = False,
) -> Iterator[Stack]:
    """Run every part, and an embedded server for each address that is not set.

    `settings` win over the user's, which `isolated` ignores altogether. The parts' output is kept in
    the folder's `logs`, and `echo` shows it too. During start-up and inside the block, SIGTERM raises
    KeyboardInterrupt as Ctrl-C does.
    """
    chosen = {**({} if isolated else read_user_settings()), **(settings or {})}
    chosen = {name: value for name, value in chosen.items() if value and (kafka or name != _KAFKA)}
    with ExitStack() as claims, _empty_stack(data_dir, chosen, echo=echo) as stack:
        web = Port(port, host) if port else claim_free_port(host, preferred=WEB_PORT if port is None else None)
        claims.callback(web.release)
        flower = claim_free_port(host, preferred=FLOWER_PORT if port != 0 else None)
        claims.callback(flower.release)

        _start_servers(stack, kafka=kafka)
        _start_parts(stack, host, web.number, flower.number)
        write_env_file(stack.folder.env_file, stack.env)
        yield stack


@contextmanager
def _empty_stack(data_dir: Path, settings: Mapping[str, str], *, echo: bool) -> Iterator[Stack]:
    with Interrupts() as interrupts, claim_data_folder(data_dir) as folder:
        env = {**settings, **missing_secrets(folder.secrets_file, settings)}
        supervisor = Supervisor(folder.logs, echo=echo)
        try:
            yield Stack(env, folder, supervisor)
        finally:
            interrupts.disarm()
            if folder.env_file.exists():
                say("Stopping")
            folder.env_file.unlink(missing_ok=True)
            supervisor.stop()


def _start_servers(stack: Stack, *, kafka: bool) -> None:
    servers = {
        setting: kind(stack.folder.path / kind.name)
        for setting, kind in _EMBEDDED.items()
        if setting not in stack.env and (kafka or setting != _KAFKA)
    }
    if _KAFKA in servers and "KAFKA_SECURITY_PROTOCOL" in stack.env:
        stack.env["KAFKA_SECURITY_PROTOCOL"] = "PLAINTEXT"  # The user's value is for their own cluster.
    if servers:
        say(f"Starting embedded {', '.join(server.name for server in servers.values())}")
    stack.supervisor.start_servers(*servers.values())
    stack.env.update({setting: server.url for setting, server in servers.items()})


def _start_parts(stack: Stack, host: str, web_port: int, flower_port: int) -> None:
    reachable = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    origin = f"http://[{reachable}]" if ":" in reachable else f"http://{reachable}"
    stack.env["HOOKLANE_URL"] = f"{origin}:{web_port}"
    stack.env.setdefault("FLOWER_URL", f"{origin}:{flower_port}")
    stack.env.setdefault("PUBLIC_URL", stack.env["HOOKLANE_URL"])

    parts: dict[str, list[str]] = {
        "web": ["--host", host, "--port", str(web_port)],
        "worker": [],
        "beat": [],
        "flower": ["--host", host, "--port", str(flower_port)],
    }
    if _KAFKA in stack.env:
        parts["bridge"] = []

    supervisor, env = stack.supervisor, child_environment(stack.env)
    say(f"Migrating, then starting {', '.join(parts)}")
    supervisor.run_part("migrate", [*PART_COMMAND, "migrate"], env)
    for name, arguments in parts.items():
        supervisor.start_part(name, [*PART_COMMAND, name, *arguments], env)
    supervisor.wait_until_ready("web", lambda: _status(reachable, web_port, "/readyz") == 200)
    supervisor.wait_until_ready("flower", lambda: bool(_status(reachable, flower_port, "/healthcheck")))


def _status(host: str, port: int, path: str) -> int | None:
    # The requests library would send this through any proxy that the environment names.
    with closing(HTTPConnection(host, port, timeout=5)) as connection:
        try:
            connection.request("GET", path)
            return connection.getresponse().status
        except (OSError, HTTPException):
            return None
