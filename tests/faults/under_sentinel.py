"""The installation on a Redis that Sentinels watch, and its failovers."""

from tests.faults.kinds import Kind
from tests.faults.rig import Rig
from tests.support.sentinels import WatchedRedis


class RigUnderSentinel(Rig):
    def _start_redis(self):
        self.watched = self.enter_context(WatchedRedis(self._folder))
        return self.watched.url, [node.url for node in self.watched.nodes]


def _mend(rig):
    rig.watched.mend()


SENTINEL_KINDS = {
    "redis-failover-crashed": Kind(lambda rig, _dice: rig.watched.crash_master(), mend=_mend),
    "redis-failover-planned": Kind(lambda rig, _dice: rig.watched.demote_master(), mend=_mend),
}
