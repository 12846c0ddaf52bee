"""The life cycle that all embedded servers share."""

import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import ClassVar, Self

from app.edges.embedded.child import Child, Command, describe_exit
from app.edges.embedded.ports import claim_free_port
from app.edges.embedded.private_files import make_private_folder
from app.errors import SetupError

START_SECONDS = 120
STOP_SECONDS = 30


class Server(ABC):
    """A server keeps its address for the life of this object, and its data for the life of its folder."""

    name: ClassVar[str]
    stop_signal: ClassVar[signal.Signals] = signal.SIGTERM
    error_markers: ClassVar[tuple[str, ...]] = ()

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        make_private_folder(self.folder)
        self.child = Child(self.name, self.folder, self.stop_signal)
        self._port = claim_free_port()

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _prepare(self) -> Command:
        """Fetch the program, set up the folder, and return the command that runs the server."""

    @abstractmethod
    def _environment(self) -> Mapping[str, str]: ...

    @abstractmethod
    def _is_ready(self) -> bool: ...

    @property
    def port(self) -> int:
        return self._port.number

    @property
    def pid(self) -> int:
        return self.child.pid

    @property
    def running(self) -> bool:
        return self.child.running

    @property
    def log_path(self) -> Path:
        return self.child.log.path

    def start(self) -> None:
        """Return once the server answers. Does nothing if it already runs."""
        start_all(self)

    def stop(self) -> None:
        stop_all(self)

    def kill(self) -> None:
        """Crash the server with SIGKILL."""
        self.child.kill()

    def launch(self) -> None:
        """Start the server without waiting for it to answer."""
        if not self.running:
            self.child.start(self._prepare(), env=self._environment(), cwd=self.folder)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self._is_ready():
            if not self.running:
                raise self._failure(self.child, describe_exit(self.child.status))
            if time.monotonic() > deadline:
                raise self._failure(self.child, f"was not ready after {START_SECONDS} s")
            time.sleep(0.05)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _run_setup(self, command: Command) -> None:
        setup = Child(f"{self.name}-setup", self.folder)
        if setup.run(command, env=self._environment(), cwd=self.folder) != 0:
            raise self._failure(setup, describe_exit(setup.status))

    def _failure(self, child: Child, what: str) -> SetupError:
        reason = child.log.last_line(*self.error_markers)
        return SetupError(f"Embedded {child.name} {what}: {reason} (log: {child.log.path})")


def start_all(*servers: Server) -> None:
    """Start the servers side by side. If one fails, those started here are stopped again."""
    stopped = [server for server in servers if not server.running]
    try:
        for server in stopped:
            server.launch()
        for server in servers:
            server.wait_until_ready()
    except BaseException:
        stop_all(*stopped)
        raise


def stop_all(*servers: Server) -> None:
    with ExitStack() as waits:
        for server in servers:
            server.child.ask_to_stop()
            waits.callback(server.child.wait_or_kill, STOP_SECONDS)
