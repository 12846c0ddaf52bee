"""The file that a child process writes its output to."""

import os
import shutil
from pathlib import Path
from typing import BinaryIO

MAX_BYTES = 20 * 2**20
_TAIL_BYTES = 256 * 2**10


class LogFile:
    """Unlike a pipe, a file neither blocks the child nor breaks when the launcher is killed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._run_start = 0
        self._followed = 0

    def open_for_run(self) -> BinaryIO:
        self.rotate_if_large()
        file = open(self.path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600))  # noqa: SIM115
        self._run_start = self._followed = file.tell()
        return file

    def tail(self) -> str:
        """Return the end of what the latest run wrote."""
        return self._read(max(self._run_start, self._size() - _TAIL_BYTES)).decode(errors="replace")

    def last_line(self, *markers: str) -> str:
        """Return the latest run's last line that has one of `markers`, or else its very last line."""
        lines = [line.strip() for line in self.tail().splitlines() if line.strip()]
        marked = [line for line in lines if any(marker in line for marker in markers)]
        return (marked or lines or ["it printed nothing"])[-1]

    def new_lines(self) -> list[str]:
        """Return the whole lines that were written since the last call."""
        whole, newline, _ = self._read(self._followed).rpartition(b"\n")
        self._followed += len(whole) + len(newline)
        return whole.decode(errors="replace").splitlines()

    def rotate_if_large(self) -> None:
        if self._size() > MAX_BYTES:
            # The file is copied and not renamed, because the child keeps appending to the file that it has open.
            shutil.copy(self.path, f"{self.path}.1")
            os.truncate(self.path, 0)
            self._run_start = self._followed = 0

    def _size(self) -> int:
        try:
            return self.path.stat().st_size
        except FileNotFoundError:
            return 0

    def _read(self, offset: int) -> bytes:
        try:
            with self.path.open("rb") as file:
                file.seek(offset)
                return file.read()
        except FileNotFoundError:
            return b""
