"""Embedded PostgreSQL."""

import os
import secrets
import shutil
import signal
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg2

from app.edges.embedded.child import Command
from app.edges.embedded.orphans import is_alive
from app.edges.embedded.ports import LOOPBACK
from app.edges.embedded.private_files import write_private
from app.edges.embedded.programs.conda import fetch_conda
from app.edges.embedded.servers.base import Server
from app.edges.embedded.servers.unprivileged import command_prefix, hand_over, inner_path, is_root
from app.errors import SetupError

DEFAULT_MAJOR = 18
USER = DATABASE = "hooklane"

_SETTINGS = {
    "listen_addresses": LOOPBACK,
    # A socket's path is limited to about 100 bytes, which a data folder easily exceeds.
    "unix_socket_directories": "",
    "max_connections": "300",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    "fsync": "on",
    "synchronous_commit": "on",
    "random_page_cost": "1.1",
    # Queue queries are short: compiling one costs more than running it.
    "jit": "off",
    # Queue rows are soon deleted, and dead rows slow the search for due work.
    "autovacuum_naptime": "10s",
    "autovacuum_vacuum_scale_factor": "0.05",
    "autovacuum_vacuum_cost_limit": "1000",
    "timezone": "UTC",
    "log_timezone": "UTC",
    "log_checkpoints": "off",
}


def fetch_postgres(major: int) -> Path:
    """Return the folder of PostgreSQL's programs. Root runs them as another user, who must be able to read them."""
    prefix = fetch_conda(f"postgresql-{major}", f"PostgreSQL {major}", f"postgresql {major}.*", is_public=is_root())
    return prefix / "bin"


class Postgres(Server):
    """`url` names the database `hooklane`, as a superuser whose password is kept in the folder.

    Without `major`, existing data keeps its version and new data gets `DEFAULT_MAJOR`.
    """

    name = "postgres"
    host = LOOPBACK
    stop_signal = signal.SIGINT  # On SIGTERM, PostgreSQL would wait for every client to leave.
    error_markers = ("FATAL", "PANIC", "error:")

    def __init__(self, folder: Path, major: int | None = None, *, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(folder)
        self.settings = {**_SETTINGS, **(settings or {})}
        self._data = self.folder / "data"
        self._password_file = self.folder / "password"
        recorded = self._recorded_major()
        if major and recorded and major != recorded:
            raise SetupError(
                f"{self._data} holds PostgreSQL {recorded} data, which version {major} cannot open: "
                "move it with pg_dump, or use another folder."
            )
        self.major = major or recorded or DEFAULT_MAJOR
        if not self._password_file.exists():
            if recorded:
                raise SetupError(f"{self._password_file} is missing: restore it, or use another folder.")
            write_private(self._password_file, secrets.token_hex(24))
        self.password = self._password_file.read_text().strip()

    @property
    def url(self) -> str:
        return self.url_for(DATABASE)

    def url_for(self, database: str) -> str:
        return f"postgresql://{USER}:{self.password}@{self.host}:{self.port}/{database}"

    @property
    def bin_dir(self) -> Path:
        """The folder that holds `pg_dump`, `psql` and PostgreSQL's other programs."""
        return fetch_postgres(self.major)

    def _prepare(self) -> Command:
        if not self._data.exists():
            self._initialise()
        hand_over(self._data)
        self._remove_stale_lock()
        options = [f"--{key}={value}" for key, value in {**self.settings, "port": self.port}.items()]
        return [*command_prefix(self._data), self.bin_dir / "postgres", "-D", inner_path(self._data), *options]

    def _environment(self) -> Mapping[str, str]:
        return {"PATH": os.defpath, "LC_ALL": "C"}

    def _is_ready(self) -> bool:
        try:
            connection = psycopg2.connect(self.url_for("postgres"), connect_timeout=5, sslmode="disable")
        except psycopg2.OperationalError:
            return False
        with closing(connection):
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE])
            if not cursor.rowcount:
                cursor.execute(f"CREATE DATABASE {DATABASE}")
        return True

    def _recorded_major(self) -> int | None:
        try:
            return int((self._data / "PG_VERSION").read_text())
        except FileNotFoundError:
            return None

    def _initialise(self) -> None:
        draft = self.folder / "data.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        shutil.copy(self._password_file, draft / "password")
        hand_over(draft)
        # The built-in provider knows the case of every script, whatever locales the machine has.
        unicode = ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"] if self.major >= 17 else []
        login = [f"--username={USER}", f"--pwfile={inner_path(draft)}/password", "--auth=scram-sha-256"]
        initdb = [*command_prefix(draft), str(self.bin_dir / "initdb"), f"--pgdata={inner_path(draft)}/data"]
        self._run_setup([*initdb, *login, "--encoding=UTF8", "--locale=C", *unicode])
        (draft / "data").rename(self._data)
        shutil.rmtree(draft)

    def _remove_stale_lock(self) -> None:
        """PostgreSQL removes a stale lock itself, unless its process id is now a zombie's or another program's."""
        lock = self._data / "postmaster.pid"
        with suppress(OSError, ValueError, psutil.Error):
            holder = psutil.Process(abs(int(lock.read_text().partition("\n")[0])))
            if not is_alive(holder) or not self._data.samefile(holder.cwd()):
                lock.unlink()
