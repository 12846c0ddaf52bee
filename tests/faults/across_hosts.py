"""The installation spread over hosts, with a synchronous replica, and the faults that only a network has."""

import time
from functools import partial

from app.edges.embedded.programs.java import find_java
from app.edges.embedded.programs.kafka import fetch_kafka
from app.edges.embedded.servers import stop_all
from app.edges.embedded.servers.postgres import DEFAULT_MAJOR, fetch_postgres
from app.edges.embedded.servers.redis import fetch_redis
from tests.bench.peers.namespace import leave_the_network
from tests.faults.kinds import Kind, Missed, busiest_worker
from tests.faults.network import OUR_ADDRESS, Network
from tests.faults.rig import Rig
from tests.support.replicas import Node, url_of_all
from tests.support.waiting import wait_for

_PAST_THE_LEASE_SECONDS = 35
_WITHIN_THE_LEASE_SECONDS = 8
_TO_NOTICE_SECONDS = 3
"""What a cluster manager takes before it promotes."""


def fetch_and_leave_the_network():
    for fetch in (find_java, fetch_kafka, fetch_redis, partial(fetch_postgres, DEFAULT_MAJOR)):
        fetch()
    leave_the_network()


class RigAcrossHosts(Rig):
    """Every process and both PostgreSQL nodes have a host each. Kafka, Redis and the receivers are on ours."""

    address = OUR_ADDRESS

    def set_up(self, rate, seed):
        self.network = self._own(Network())
        self.host_of = {}
        super().set_up(rate, seed)

    def _start_postgres(self):
        nodes = []
        for name in ("postgres", "postgres-2"):
            host = self.network.add_host()
            nodes.append(Node(self._folder / name, host.address, host.enter))
            self.host_of[nodes[-1]] = host
        self.callback(stop_all, *nodes)
        self.postgres, self.replica = nodes
        self.postgres.start()
        self.add_replica()
        return url_of_all(self.postgres.password, *nodes)

    def add_replica(self):
        self.replica.follow(self.postgres)
        self.postgres.set("synchronous_standby_names", "*")
        wait_for(lambda: self.postgres.sql("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"))

    def promote(self):
        self.postgres, self.replica = self.replica, self.postgres
        self.postgres.promote()

    def _start_parts(self, names):
        hosts = [self.network.add_host() for name in names]
        started = self.site.start(*names, hosts=hosts)
        self.host_of |= dict(zip(started, hosts, strict=True))
        return started

    def cut_off_from_postgres(self, process):
        self.network.partition(self.host_of[process], [self.host_of[self.postgres], self.host_of[self.replica]])


def partition_worker(seconds, rig, _dice):
    rig.cut_off_from_postgres(busiest_worker(rig))
    halfway = time.monotonic() + seconds / 2
    time.sleep(seconds)
    stalled = rig.checker.stalled(halfway)
    rig.network.heal()
    if stalled and seconds >= _PAST_THE_LEASE_SECONDS:
        raise Missed(f"the other worker did not take over {stalled}")


def partition(name, rig, dice):
    rig.cut_off_from_postgres(dice.choice(rig.running[name]))
    time.sleep(_WITHIN_THE_LEASE_SECONDS)
    rig.network.heal()


def lose_primary(rig, _dice):
    """Its machine vanishes without a word, and stays away until all have found the new primary."""
    lost = rig.host_of[rig.postgres]
    rig.network.partition(lost, [host for host in rig.network.hosts if host is not lost])
    time.sleep(_TO_NOTICE_SECONDS)
    rig.postgres.kill()
    rig.promote()


def crash_primary(rig, _dice):
    rig.postgres.kill()
    time.sleep(_TO_NOTICE_SECONDS)
    rig.promote()


def demote_primary(rig, _dice):
    """It stays up, read-only, with every connection open."""
    rig.postgres.set("default_transaction_read_only", "on")
    time.sleep(_TO_NOTICE_SECONDS)
    rig.promote()


def _replace_replica(rig):
    rig.network.heal()
    rig.add_replica()


HOST_KINDS = {
    "partition-worker": Kind(partial(partition_worker, _PAST_THE_LEASE_SECONDS), 1),
    "partition-worker-briefly": Kind(partial(partition_worker, _WITHIN_THE_LEASE_SECONDS)),
    "partition-bridge": Kind(partial(partition, "bridge"), 2),
    "partition-web": Kind(partial(partition, "web"), 2, (503,)),
    "failover-lost": Kind(lose_primary, 3, (503,), _replace_replica),
    "failover-crashed": Kind(crash_primary, 3, (503,), _replace_replica),
    "failover-demoted": Kind(demote_primary, 3, (503,), _replace_replica),
}
