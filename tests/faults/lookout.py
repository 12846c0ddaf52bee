"""Seeing from the servers' side that each process is at work, since its twin would hide a stall."""

import re
import threading
import time
from contextlib import suppress

import redis
from kafka import KafkaAdminClient
from kafka.errors import KafkaError


class Lookout:
    def __init__(self, redis_urls, kafka_address, group):
        self._group = group
        self.admin = KafkaAdminClient(bootstrap_servers=kafka_address, request_timeout_ms=10_000)
        self._polled_at, self._swept_at = {}, {}
        self._closing = threading.Event()
        for url in redis_urls:
            threading.Thread(target=self._watch_redis, args=(url,), daemon=True).start()

    def close(self):
        self._closing.set()
        self.admin.close()

    def _watch_redis(self, url):
        while not self._closing.wait(0.1):
            with suppress(redis.RedisError, OSError), redis.Redis.from_url(url).monitor() as monitor:
                for seen in monitor.listen():
                    command = seen["command"]
                    if command.startswith("BRPOP"):
                        self._polled_at[seen["client_port"]] = time.monotonic()
                    elif "hooklane.sweep" in command and (origin := re.search(r"gen(\d+)@", command)):
                        self._swept_at[int(origin[1])] = time.monotonic()

    def workers_asking(self, since):
        """A worker asks for tasks on one connection, at least once a second."""
        since = max(since, time.monotonic() - 1.5)
        return sum(at > since for at in list(self._polled_at.values()))

    def has_swept(self, pid, since):
        return self._swept_at.get(pid, 0) > since

    def bridges_reading(self):
        with suppress(KafkaError):
            group = self.admin.describe_groups([self._group])[self._group]
            return len(group["members"]) if group["group_state"] == "Stable" else 0
        return 0

    def committed(self):
        """The sum of the bridges' committed offsets."""
        return sum(at.offset for at in self.admin.list_group_offsets(self._group)[self._group].values())
