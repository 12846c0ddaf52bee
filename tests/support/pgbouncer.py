"""A real PgBouncer in transaction mode, before one of our PostgreSQL servers."""

import os
from urllib.parse import urlsplit

from app.edges.embedded.ports import LOOPBACK
from app.edges.embedded.servers import unprivileged
from app.edges.embedded.servers.base import Server
from tests.support.debian import provide_program
from tests.support.waiting import is_listening

SESSIONS = 4
"""Far fewer than our processes' connections, so that they all pass through each other's sessions."""
_SETTINGS = """
[databases]
* = host={host} port={postgres_port}
[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = {sessions}
server_round_robin = 1
max_client_conn = 500
"""


class PgBouncer(Server):
    name = "pgbouncer"

    def __init__(self, folder, postgres):
        super().__init__(folder)
        self._postgres = postgres

    @property
    def url(self):
        return self.in_front_of(self._postgres.url)

    def in_front_of(self, database_url):
        return database_url.replace(f":{self._postgres.port}/", f":{self.port}/")

    def _prepare(self):
        settings = _SETTINGS.format(host=LOOPBACK, postgres_port=self._postgres.port, port=self.port, sessions=SESSIONS)
        (self.folder / "pgbouncer.ini").write_text(settings)
        (self.folder / "users.txt").write_text(f'"{urlsplit(self.url).username}" "{self._postgres.password}"\n')
        unprivileged.hand_over(self.folder)
        user = ["--user=nobody"] if unprivileged.is_root() else []  # PgBouncer refuses to stay root.
        return [*provide_program("pgbouncer", "pgbouncer"), *user, "pgbouncer.ini"]

    def _environment(self):
        return {"PATH": os.defpath}

    def _is_ready(self):
        return is_listening(self.port)
