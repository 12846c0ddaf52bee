"""The bridge's membership of its consumer group."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from kafka import KafkaAdminClient

from app.wire.broker.consumers import GroupMember
from tests.support.site import unique
from tests.support.waiting import wait_for


def shares(*members):
    """After a poll by each, all at once."""
    with ThreadPoolExecutor(len(members)) as pool:
        list(pool.map(lambda member: member.poll(timeout_ms=500), members))
    return sorted(len(member.assignment()) for member in members)


@pytest.mark.parametrize("grown", ["partitions", "topics"])
def test_a_rebalance_that_is_answered_between_two_polls_is_finished(servers, grown):
    name = unique("growing")
    options = {"bootstrap_servers": servers.kafka.url, "group_id": name, "enable_auto_commit": False}
    options |= {"metadata_max_age_ms": 300, "heartbeat_interval_ms": 200}
    two_partitions = {"num_partitions": 2, "replication_factor": 1}
    with (
        KafkaAdminClient(bootstrap_servers=servers.kafka.url) as admin,
        GroupMember(**options) as leader,
        GroupMember(**options) as other,
    ):

        def state():
            return admin.describe_groups([name])[name]["group_state"]

        admin.create_topics({f"{name}.a": two_partitions}, wait_for_metadata=True)
        leader.subscribe(pattern=name)
        wait_for(lambda: shares(leader) == [2])
        other.subscribe(pattern=name)
        wait_for(lambda: shares(leader, other) == [1, 1] and state() == "Stable")

        if grown == "partitions":
            admin.create_partitions({f"{name}.a": 4})
        else:
            admin.create_topics({f"{name}.b": two_partitions}, wait_for_metadata=True)
        # The leader asks to rejoin. The answer waits for the other, and comes while the leader is not polling.
        wait_for(lambda: shares(leader) and state() == "PreparingRebalance")
        wait_for(lambda: shares(other) == [2])

        wait_for(lambda: shares(leader, other) == [2, 2], 8, "the new partitions to be shared")
        assert not leader.assignment() & other.assignment()
