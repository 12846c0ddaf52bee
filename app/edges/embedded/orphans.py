"""Records of the processes we start, so that the next run can end them if this one is killed."""

import json
import signal
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from app.edges.embedded.private_files import write_private
from app.errors import SetupError

RECORD_SUFFIX = ".process"


def record_process(record: Path, pid: int, stop_signal: signal.Signals) -> None:
    with suppress(psutil.NoSuchProcess):
        started = _started_after_boot(psutil.Process(pid))
        fields = {"pid": pid, "started": started, "boot": psutil.boot_time(), "signal": int(stop_signal)}
        # The folder tells a copy of a data folder from the original, whose processes are not orphans.
        write_private(record, json.dumps({**fields, "folder": record.parent.stat().st_ino}))


def end_orphans(records: Iterable[Path], grace: float) -> int:
    """End the recorded processes that still run, with their descendants. Returns how many there were."""
    records = list(records)
    orphans = [found for record in records if (found := _find(record))]
    families = [member for process, _ in orphans for member in family_of(process.pid)]
    try:
        for process, stop_signal in orphans:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(stop_signal)
                process.resume()
        _wait_until_gone([process for process, _ in orphans], grace)
        kill_all(families)
    except psutil.AccessDenied as error:
        raise SetupError(f"Process {error.pid} of an earlier run belongs to another user: end it.") from None
    for record in records:
        record.unlink(missing_ok=True)
    return len(orphans)


def family_of(pid: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    _wait_until_gone(processes, 10)


def is_alive(process: psutil.Process) -> bool:
    """A zombie counts as gone: in a container, process 1 may never collect it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _find(record: Path) -> tuple[psutil.Process, int] | None:
    """Return the recorded process and its stop signal, unless it has ended or its id now belongs to another."""
    try:
        fields = json.loads(record.read_text())
        process = psutil.Process(fields["pid"])
        same = (
            abs(_started_after_boot(process) - fields["started"]) < 0.005
            and abs(psutil.boot_time() - fields["boot"]) < 60
            and record.parent.stat().st_ino == fields["folder"]
        )
        return (process, fields["signal"]) if same and is_alive(process) else None
    except (OSError, ValueError, KeyError, TypeError, psutil.Error):
        return None


def _started_after_boot(process: psutil.Process) -> float:
    # Unlike the time of day, this does not move when the clock is corrected.
    return process.create_time() - psutil.boot_time()


def _wait_until_gone(processes: list[psutil.Process], timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
