"""Embedded Redis."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from app.edges.embedded.child import Command
from app.edges.embedded.ports import LOOPBACK
from app.edges.embedded.private_files import write_private
from app.edges.embedded.programs.conda import fetch_conda
from app.edges.embedded.servers.base import Server


def fetch_redis() -> Path:
    return fetch_conda("redis-8", "Redis 8", "redis-server 8.*") / "bin/redis-server"


class Redis(Server):
    """The password is random unless one is given; an empty one turns it off.

    Keys survive `stop()`. After `kill()` the recent keys are gone, and the sweep sends their tasks again.
    """

    name = "redis"

    def __init__(
        self, folder: Path, password: str | None = None, *, settings: Mapping[str, object] | None = None
    ) -> None:
        super().__init__(folder)
        self.settings = dict(settings or {})
        self.password = secrets.token_hex(24) if password is None else password

    @property
    def url(self) -> str:
        login = f":{quote(self.password, safe='')}@" if self.password else ""
        return f"redis://{login}{LOOPBACK}:{self.port}/0"

    def _prepare(self) -> Command:
        escaped_password = "".join(f"\\x{byte:02x}" for byte in self.password.encode())
        lines = [
            f"bind {LOOPBACK}",
            f"port {self.port}",
            f'requirepass "{escaped_password}"',
            "save 3600 1",
            "stop-writes-on-bgsave-error no",
            "maxmemory-policy noeviction",
            *(f'{name} "{value}"' for name, value in self.settings.items()),
        ]
        # The password goes in a file, because any user can read a command line.
        config = self.folder / "redis.conf"
        write_private(config, "\n".join(lines) + "\n")
        return [fetch_redis(), config]

    def _environment(self) -> Mapping[str, str]:
        return {"PATH": os.defpath, "LC_ALL": "C"}

    def _is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=5, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
