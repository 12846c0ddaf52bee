"""A real Redis with a replica, and three Sentinels that watch over them."""

import secrets
from contextlib import ExitStack, suppress

import redis

from app.edges.embedded.ports import LOOPBACK
from app.edges.embedded.servers import Redis, start_all, stop_all
from tests.support.waiting import wait_for

MASTER_NAME = "Hooks-1"
_QUORUM = 2


class _Sentinel(Redis):
    name = "sentinel"

    def __init__(self, folder, password, master):
        super().__init__(folder, password)
        self._master = master

    def _prepare(self):
        program, config = super()._prepare()
        watch = {
            "monitor": f"{LOOPBACK} {self._master.port} {_QUORUM}",
            "auth-pass": self._master.password,
            "down-after-milliseconds": 2000,
            "failover-timeout": 4000,
        }
        with config.open("a") as lines:
            lines.writelines(f"sentinel {name} {MASTER_NAME} {value}\n" for name, value in watch.items())
        return [program, config, "--sentinel"]


class WatchedRedis(ExitStack):
    def __init__(self, folder):
        super().__init__()
        password, self._sentinel_password = secrets.token_hex(8), secrets.token_hex(8)
        settings = {"masterauth": password, "repl-diskless-sync-delay": 0}
        self.nodes = [Redis(folder / f"redis-{number}", password, settings=settings) for number in range(2)]
        self.sentinels = [
            _Sentinel(folder / f"sentinel-{number}", self._sentinel_password, self.nodes[0]) for number in range(3)
        ]
        addresses = ",".join(f"{LOOPBACK}:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"sentinel://:{password}@{addresses}/{MASTER_NAME}?sentinel_password={self._sentinel_password}"

    def __enter__(self):
        try:
            start_all(*self.nodes)
            self._follow(self.nodes[1], self.nodes[0])
            start_all(*self.sentinels)
            self._wait_until_whole()
        except BaseException:
            stop_all(*self.sentinels, *self.nodes)
            raise
        self.callback(stop_all, *self.sentinels, *self.nodes)
        return self

    def _ask(self, question):
        """Each running Sentinel's answer."""
        answers = []
        for sentinel in (sentinel for sentinel in self.sentinels if sentinel.running):
            with redis.Redis.from_url(sentinel.url, decode_responses=True) as client:
                answers.append(client.execute_command(f"SENTINEL {question}", MASTER_NAME))
        return answers

    def master(self):
        """As most Sentinels see it."""
        ports = [answer["port"] for answer in self._ask("MASTER")]
        return max(self.nodes, key=lambda node: ports.count(node.port))

    def _follow(self, replica, master):
        with redis.Redis.from_url(replica.url) as client:
            client.replicaof(LOOPBACK, master.port)
            wait_for(lambda: client.info("replication")["master_link_status"] == "up")

    def _wait_until_whole(self):
        def is_whole():
            masters, replicas = self._ask("MASTER"), self._ask("SLAVES")
            know_each_other = all(master["num-other-sentinels"] == len(self.sentinels) - 1 for master in masters)
            return know_each_other and all(
                [replica.get("master-link-status") for replica in seen if replica["flags"] == "slave"] == ["ok"]
                for seen in replicas
            )

        wait_for(is_whole, 60, "the Sentinels to see a replica and each other")

    def crash_master(self):
        """Returns once the Sentinels have promoted the replica."""
        old = self.master()
        old.kill()
        wait_for(lambda: self.master() is not old, 60, "a failover")

    def demote_master(self):
        """As before maintenance: it stays up, and is made a replica."""
        old = self.master()
        with redis.Redis.from_url(self.sentinels[-1].url) as client:

            def begin():
                with suppress(redis.ResponseError):  # No replica is fit just yet.
                    return client.sentinel_failover(MASTER_NAME)

            wait_for(begin)
        wait_for(lambda: self.master() is not old, 60, "a failover")

    def mend(self):
        master = self.master()
        (other,) = (node for node in self.nodes if node is not master)
        if not other.running:
            other.start()
            self._follow(other, master)
        self._wait_until_whole()
