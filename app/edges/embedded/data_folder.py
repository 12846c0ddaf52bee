"""The folder of one stack, which only one launcher uses at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from app.edges.embedded.orphans import RECORD_SUFFIX, end_orphans
from app.edges.embedded.private_files import make_private_folder
from app.edges.embedded.servers import Kafka, Postgres, Redis
from app.edges.embedded.terminal import say
from app.errors import SetupError

_ORPHAN_GRACE_SECONDS = 15


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def env_file(self) -> Path:
        return self.path / "env"

    @property
    def secrets_file(self) -> Path:
        return self.path / "secrets"

    @property
    def logs(self) -> Path:
        return self.path / "logs"


@contextmanager
def claim_data_folder(path: Path) -> Iterator[DataFolder]:
    """Lock the folder, and clear away whatever a killed launcher left running in it."""
    folder = DataFolder(path.absolute())
    lock = FileLock(folder.path / "lock")
    try:
        make_private_folder(folder.path)
        make_private_folder(folder.logs)
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(
            f"{folder.path} is in use by another Hooklane: stop that one, or choose another --data-dir."
        ) from None
    except OSError as error:
        raise SetupError(f"Cannot use {folder.path} as the data folder: {error.strerror or error}.") from None
    try:
        folder.env_file.unlink(missing_ok=True)
        _end_leftovers(folder)
        yield folder
    finally:
        lock.release()


def _end_leftovers(folder: DataFolder) -> None:
    # Hooklane's processes end before the servers, so that they can still record the sends that are in flight.
    homes = [folder.logs, *(folder.path / server.name for server in (Kafka, Redis, Postgres))]
    ended = sum(end_orphans(home.glob(f"*{RECORD_SUFFIX}"), _ORPHAN_GRACE_SECONDS) for home in homes)
    if ended:
        say(f"Ended the processes that an earlier run left behind ({ended})")
