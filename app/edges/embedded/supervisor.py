"""Keeps the parts and the embedded servers running, and stops them in order."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.edges.embedded.child import Child, Command, describe_exit
from app.edges.embedded.servers import Server, start_all, stop_all
from app.edges.embedded.terminal import say
from app.errors import SetupError

STOP_SECONDS = 30
READY_SECONDS = 120
FIRST_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 30
# A process that ran this long had started well, so its backoff is reset.
STEADY_SECONDS = 60
# The supervisor gives up on a process that dies this often without ever being ready.
MAX_START_ATTEMPTS = 4

_TICK_SECONDS = 0.1


@dataclass
class _Watched:
    child: Child
    launch: Callable[[], None]
    is_part: bool
    launched_at: float
    restart_at: float | None = None
    deaths: int = 0
    backoff: float = FIRST_BACKOFF_SECONDS


class Supervisor:
    """The supervisor watches from a thread of its own, so that the caller is free to do other work."""

    def __init__(self, logs: Path, *, echo: bool) -> None:
        self._logs = logs
        self._echo = echo
        self._servers: list[Server] = []
        self._parts: list[Child] = []
        self._watched: dict[str, _Watched] = {}
        self._failure: Exception | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="supervisor", daemon=True)
        self._thread.start()

    def start_servers(self, *servers: Server) -> None:
        self._servers += servers
        start_all(*servers)
        for server in servers:
            self._watched[server.name] = _Watched(server.child, server.launch, False, time.monotonic())

    def run_part(self, name: str, command: Command, env: Mapping[str, str]) -> None:
        """Run a part that is meant to finish, and raise unless it succeeds."""
        part = Child(name, self._logs)
        if part.run(command, env=env) != 0:
            raise _failure_of(part)

    def start_part(self, name: str, command: Command, env: Mapping[str, str]) -> None:
        part = Child(name, self._logs)
        self._parts.append(part)
        launch = partial(part.start, command, env=env)
        launch()
        self._watched[name] = _Watched(part, launch, True, time.monotonic())

    def wait_until_ready(self, name: str, is_ready: Callable[[], bool]) -> None:
        watched = self._watched[name]
        log = watched.child.log
        deadline = time.monotonic() + READY_SECONDS
        while not is_ready():
            self.check()
            if watched.deaths >= MAX_START_ATTEMPTS:
                raise SetupError(f"{name} keeps dying at start-up: {log.last_line()} (log: {log.path})")
            if time.monotonic() > deadline:
                raise SetupError(f"{name} was not ready after {READY_SECONDS} s: {log.last_line()} (log: {log.path})")
            time.sleep(_TICK_SECONDS)
        self.check()

    def check(self) -> None:
        """Raise if the stack cannot go on."""
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        with ExitStack() as steps:
            steps.callback(stop_all, *self._servers)
            deadline = time.monotonic() + STOP_SECONDS
            for part in self._parts:
                part.ask_to_stop()
            for part in self._parts:
                part.wait_or_kill(max(0, deadline - time.monotonic()))
                if not self._failure:
                    self._show_output(part)

    def _watch(self) -> None:
        try:
            while not self._stopping.wait(_TICK_SECONDS):
                for watched in list(self._watched.values()):
                    self._check_on(watched)
        except Exception as error:
            self._failure = error

    def _check_on(self, watched: _Watched) -> None:
        child = watched.child
        running = child.running
        started_recently = time.monotonic() - watched.launched_at < STEADY_SECONDS
        if not running and watched.is_part and child.status == os.EX_CONFIG and started_recently and not watched.deaths:
            raise _failure_of(child)
        if watched.is_part:
            self._show_output(child)
        with suppress(OSError):  # A full disk is no reason to stop supervising.
            child.log.rotate_if_large()
        if running:
            return
        if watched.restart_at is None:
            if not started_recently:
                watched.backoff = FIRST_BACKOFF_SECONDS
            self._plan_restart(watched, f"{child.name} {describe_exit(child.status)} (log: {child.log.path})")
        elif time.monotonic() >= watched.restart_at:
            watched.restart_at, watched.launched_at = None, time.monotonic()
            try:
                watched.launch()
            except (SetupError, OSError) as error:
                self._plan_restart(watched, str(error))

    def _plan_restart(self, watched: _Watched, reason: str) -> None:
        say(f"{reason}; restarting it in {watched.backoff:g} s")
        watched.deaths += 1
        watched.restart_at = time.monotonic() + watched.backoff
        watched.backoff = min(watched.backoff * 2, MAX_BACKOFF_SECONDS)

    def _show_output(self, part: Child) -> None:
        if self._echo and (lines := part.log.new_lines()):
            say("\n".join(f"{part.name:<6} | {line}" for line in lines))


def _failure_of(part: Child) -> SetupError:
    message = part.log.last_line()
    if part.status == os.EX_CONFIG:
        return SetupError(message.removeprefix("Error: "))
    return SetupError(f"{part.name} {describe_exit(part.status)}: {message} (log: {part.log.path})")
