"""Embedded PostgreSQL servers that stream to one another."""

import shutil
import subprocess

from app.edges.embedded.ports import LOOPBACK
from app.edges.embedded.servers import Postgres
from app.edges.embedded.servers.postgres import DATABASE, USER
from tests.support.site import run_sql
from tests.support.waiting import wait_for


class Node(Postgres):
    """`enter` is the command that leads into its network namespace, where it has the address `host`."""

    def __init__(self, folder, host=LOOPBACK, enter=()):
        super().__init__(folder, settings={"listen_addresses": host, "wal_keep_size": "256MB"})
        self.host, self._enter = host, enter

    def _prepare(self):
        return [*self._enter, *super()._prepare()]

    def _initialise(self):
        super()._initialise()
        with (self._data / "pg_hba.conf").open("a") as rules:
            rules.write("host all,replication all samenet scram-sha-256\n")

    def sql(self, statement):
        return run_sql(self.url, statement)

    def set(self, name, value):
        """For the sessions that are open, too."""
        self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")
        wait_for(lambda: self.sql(f"SHOW {name}")[0][name] == value)

    def follow(self, primary):
        """Become a replica of `primary`, whatever it was before."""
        self.stop()
        shutil.rmtree(self._data, ignore_errors=True)
        self.password = primary.password
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", f"--pgdata={self._data}"]
        subprocess.run([self.bin_dir / "pg_basebackup", *options, f"--dbname={primary.url}"], check=True)
        self.start()
        wait_for(lambda: primary.sql("SELECT 1 FROM pg_stat_replication WHERE state = 'streaming'"), 60)

    def fall_behind(self, primary):
        """Take in what `primary` has written so far, and nothing after it."""
        (written,) = primary.sql("SELECT pg_current_wal_lsn() AS lsn")
        wait_for(lambda: self.sql(f"SELECT 1 WHERE pg_last_wal_replay_lsn() >= '{written['lsn']}'"))
        self.set("primary_conninfo", "")
        wait_for(lambda: not self.sql("SELECT 1 FROM pg_stat_wal_receiver"))

    def promote(self):
        assert self.sql("SELECT pg_promote() AS is_done")[0]["is_done"]


def url_of_all(password, *servers):
    """In libpq's form."""
    addresses = ",".join(f"{server.host}:{server.port}" for server in servers)
    return f"postgresql://{USER}:{password}@{addresses}/{DATABASE}"
