"""A child process that can be started again, and that leaves nothing behind when it ends."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from app.edges.embedded.logfile import LogFile
from app.edges.embedded.orphans import RECORD_SUFFIX, family_of, kill_all, record_process
from app.errors import SetupError

Command = Sequence[str | Path]


class Child:
    """The child's output goes to `folder/name.log`. While the child runs, `folder/name.process` identifies it."""

    def __init__(self, name: str, folder: Path, stop_signal: signal.Signals = signal.SIGTERM) -> None:
        self.name = name
        self.log = LogFile(folder / f"{name}.log")
        self._record = folder / f"{name}{RECORD_SUFFIX}"
        self._stop_signal = stop_signal
        self._process: subprocess.Popen[bytes] | None = None
        self._status: int | None = None

    @property
    def pid(self) -> int:
        if self._process is None:
            raise RuntimeError(f"{self.name} is not running")
        return self._process.pid

    @property
    def running(self) -> bool:
        self._reap()
        return self._process is not None

    @property
    def status(self) -> int | None:
        """The latest run's exit status. It is negative after a signal, and None while the child runs."""
        self._reap()
        return self._status

    def start(self, command: Command, *, env: Mapping[str, str], cwd: Path | None = None) -> None:
        # Ctrl-C interrupts the main thread, where it could come after the fork but before the child is recorded.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(self._spawn, command, env, cwd).result()

    def run(self, command: Command, *, env: Mapping[str, str], cwd: Path | None = None) -> int | None:
        """Run to the end, and return the exit status."""
        try:
            self.start(command, env=env, cwd=cwd)
            self._wait(None)
        finally:
            self.kill()
        return self.status

    def ask_to_stop(self) -> None:
        if self._process is not None:
            self._process.send_signal(self._stop_signal)
            self._process.send_signal(signal.SIGCONT)

    def wait_or_kill(self, grace: float) -> None:
        try:
            self._wait(grace)
        finally:
            self.kill()

    def kill(self) -> None:
        if self.running:
            # Killing the process group is not enough, because each PostgreSQL backend leads a group of its own.
            kill_all(family_of(self.pid))
            self._wait(None)

    def _spawn(self, command: Command, env: Mapping[str, str], cwd: Path | None) -> None:
        try:
            with self.log.open_for_run() as log:
                # A new session keeps the terminal's Ctrl-C from the child, so the launcher chooses the order of stops.
                self._process = subprocess.Popen(
                    command,
                    env=env,
                    cwd=cwd,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            self._status = None
            record_process(self._record, self._process.pid, self._stop_signal)
        except OSError as error:
            raise SetupError(f"Cannot start {self.name}: {error}") from None

    def _wait(self, timeout: float | None) -> None:
        if self._process is not None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(timeout)
            self._reap()

    def _reap(self) -> None:
        process = self._process
        if process is None or process.poll() is None:
            return
        self._process, self._status = None, process.returncode
        # The child's own children would go on holding its port.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        self._record.unlink(missing_ok=True)


def describe_exit(status: int | None) -> str:
    if status is not None and status < 0:
        return f"was ended by signal {-status}"
    return f"exited with status {status}"
