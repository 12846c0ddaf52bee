"""Embedded Apache Kafka: one KRaft node that is both broker and controller."""

import base64
import os
import re
import shutil
import uuid
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from app.edges.embedded.child import Command
from app.edges.embedded.ports import LOOPBACK, claim_free_port
from app.edges.embedded.private_files import write_private
from app.edges.embedded.programs.java import find_java
from app.edges.embedded.programs.kafka import fetch_kafka
from app.edges.embedded.servers.base import Server

_PROPERTIES = {
    "process.roles": "broker,controller",
    "node.id": "1",
    "controller.listener.names": "CONTROLLER",
    # Transaction markers use this listener, so a proxy in front of the clients' one does not cut them.
    "inter.broker.listener.name": "INTERNAL",
    "num.partitions": "3",
    "message.max.bytes": str(9 * 2**20),
    "replica.fetch.max.bytes": str(9 * 2**20),
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "1000",
    "offsets.topic.num.partitions": "1",
    "offsets.topic.replication.factor": "1",
    "transaction.state.log.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "share.coordinator.state.topic.num.partitions": "1",
    "share.coordinator.state.topic.replication.factor": "1",
    "share.coordinator.state.topic.min.isr": "1",
    # After a crash the broker cannot register again until its old session has run out.
    "broker.session.timeout.ms": "6000",
    "broker.heartbeat.interval.ms": "500",
    # The default is 128 MB of heap.
    "log.cleaner.dedupe.buffer.size": str(8 * 2**20),
    "num.network.threads": "2",
    "num.io.threads": "4",
}

_JAVA_OPTIONS = (
    "-Xms64m",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djava.awt.headless=true",
    "-Djava.net.preferIPv4Stack=true",
    "-Dlog4j2.configurationFile=log4j2.properties",
)

_LOGGING = """\
appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = [%d] %p %m (%c)%n
rootLogger.level = INFO
rootLogger.appenderRef.out.ref = out
"""


class Kafka(Server):
    """`url` is the `host:port` of a plaintext listener. Attributes take effect at the next start.

    - `advertised_address` is where clients are sent after their first contact: set it to a proxy's.
    - `listeners` adds listeners by name and protocol, as in `{"SECURE": "SASL_SSL"}`. Their keys and
      mechanisms go into `extra_properties`, and `address("SECURE")` says where they are.
    - `scram_users` maps names to passwords, for SCRAM-SHA-256 and -512. Read on the first start only.
    """

    name = "kafka"
    error_markers = ("Exception:", "Error:")

    def __init__(
        self,
        folder: Path,
        extra_properties: Mapping[str, str] | None = None,
        *,
        advertised_address: str | None = None,
        listeners: Mapping[str, str] | None = None,
        scram_users: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(folder)
        self.extra_properties = dict(extra_properties or {})
        self.advertised_address = advertised_address
        self._scram_users = dict(scram_users or {})
        self._protocols = dict.fromkeys(["CLIENT", "INTERNAL", "CONTROLLER"], "PLAINTEXT")
        self._protocols.update(listeners or {})
        self._ports = {name: self._port if name == "CLIENT" else claim_free_port() for name in self._protocols}
        self._ready_pid: int | None = None

    @property
    def url(self) -> str:
        return self.address("CLIENT")

    def address(self, listener: str) -> str:
        return f"{LOOPBACK}:{self._ports[listener].number}"

    @cached_property
    def _java(self) -> Command:
        return [find_java(), *_JAVA_OPTIONS, "-cp", fetch_kafka() / "*"]

    def _prepare(self) -> Command:
        write_private(self.folder / "log4j2.properties", _LOGGING)
        if not (self.folder / "data").exists():
            self._format_storage()
        return [*self._java, "kafka.Kafka", self._write_properties("data")]

    def _environment(self) -> Mapping[str, str]:
        return os.environ

    def _is_ready(self) -> bool:
        # The port opens before the broker serves. The answer is kept, as the line scrolls out of the tail.
        if not self.running:
            return False
        if "Kafka Server started" in self.child.log.tail():
            self._ready_pid = self.pid
        return self._ready_pid == self.pid

    def _format_storage(self) -> None:
        draft = self.folder / "data.new"
        shutil.rmtree(draft, ignore_errors=True)
        cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        options = [f"--cluster-id={cluster_id}", f"--config={self._write_properties(draft.name)}"]
        options += [
            f'--add-scram=SCRAM-SHA-{bits}=[name="{user}",password="{password}"]'
            for user, password in self._scram_users.items()
            for bits in (256, 512)
        ]
        self._run_setup([*self._java, "kafka.tools.StorageTool", "format", *options])
        draft.rename(self.folder / "data")

    def _write_properties(self, data_folder: str) -> str:
        """Paths are relative to the server's folder, whose own path may hold a comma or non-ASCII text."""
        bound = {name: self.address(name) for name in self._protocols}
        advertised = {**bound, "CLIENT": self.advertised_address or self.url}
        properties = {
            **_PROPERTIES,
            "log.dirs": data_folder,
            "controller.quorum.voters": f"1@{bound['CONTROLLER']}",
            "listeners": _join(bound, "://"),
            "advertised.listeners": _join(advertised, "://"),
            "listener.security.protocol.map": _join(self._protocols, ":"),
            **self.extra_properties,
        }
        path = self.folder / "server.properties"
        write_private(path, "".join(f"{key}={_escape(value)}\n" for key, value in properties.items()))
        return path.name


def _join(by_listener: Mapping[str, str], separator: str) -> str:
    return ",".join(f"{name}{separator}{value}" for name, value in by_listener.items())


def _escape(value: str) -> str:
    """A properties file is Latin-1 with one value a line; anything else is written as UTF-16 escapes."""

    def code_units(found: re.Match[str]) -> str:
        return "".join(f"\\u{unit}" for unit in found[0].encode("utf-16-be").hex(" ", 2).split())

    return re.sub(r"[^ -~]|\\", code_units, value)
