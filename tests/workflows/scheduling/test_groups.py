"""Batches and other groups, in the simulated world. The world itself checks every send's size and order."""

from itertools import pairwise

import pytest

from app.workflows.lanes.scheduling.values import Grouping, Limits
from tests.workflows.scheduling.world import Subscriber, World


def world_with(seed=0, *, size=10, wait=1, max_bytes=2**20, is_batch=True, limits=None, **traits):
    world = World(seed)
    limits = Limits(**{"concurrency": 4, "group_size": size} | (limits or {}))
    world.subscribers[1] = Subscriber(limits, grouping=Grouping(size, max_bytes, wait, is_batch), **traits)
    return world


def sizes(world):
    return [len(ids) for _, ids in world.sends[1]]


def test_a_backlog_goes_in_full_batches_without_waiting():
    world = world_with(size=100, wait=60)
    world.publish(1, 1000)
    world.run(5)
    assert sizes(world) == [100] * 10


def test_a_late_backlog_still_goes_in_full_batches():
    world = world_with(size=100, wait=0, limits={"concurrency": 16})
    world.publish(1, 1050)
    world.run(5)
    assert sizes(world) == [100] * 10 + [50]


@pytest.mark.parametrize("key", [None, "order-1"])
def test_a_batch_gathers_until_its_first_member_has_waited_long_enough(key):
    world = world_with(wait=2)
    for _ in range(4):
        world.publish(1, key=key)
        world.run(0.3)
    world.run(10)
    assert sizes(world) == [4]
    assert 2 <= max(world.waits(1)) < 2.1


def test_a_batch_that_is_full_of_bytes_does_not_wait():
    world = world_with(wait=60, max_bytes=4000)
    world.publish(1, 7)
    world.run(5)
    assert sizes(world) == [3, 3]


def test_a_rate_limit_counts_batches():
    world = world_with(limits={"rate": 2})
    world.publish(1, 60)
    world.run(60)
    assert sizes(world) == [10] * 6
    assert all(later - earlier >= 0.45 for (earlier, _), (later, _) in pairwise(world.sends[1]))


def test_a_refused_batch_is_halved_until_its_bad_member_is_alone():
    world = world_with(size=64, retry_seconds=100)
    world.publish(1, 64)
    world.run(0)
    world.subscribers[1].refused_ids = {20}
    world.run(50)
    assert [row.id for row in world.queue[1].values()] == [20]
    assert len(world.sends[1]) <= 1 + 2 * 6


def test_a_slow_split_outlasts_the_lanes_time_slice():
    world = world_with(size=64, limits={"rate": 0.1}, retry_seconds=10_000)
    world.publish(1, 640)
    world.subscribers[1].refused_ids = {1}
    world.run(2000)
    assert world.waiting() == 1


@pytest.mark.parametrize("is_batch", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_everything_arrives_once_and_in_order_through_failures_splits_and_changes(seed, is_batch):
    world = world_with(seed, wait=0.2 * is_batch, is_batch=is_batch, failures=0.2, retry_seconds=0.3)
    world.subscribers[1].refused_ids = set(world.dice.sample(range(1, 2000), 200))
    published = 0
    for _ in range(80):
        number = world.dice.randint(1, 6)
        world.publish(1, number, key=world.dice.choice([None, "a", "b", "c"]))
        published += number
        if world.dice.random() < 0.1:
            world.change(1)
        world.run(world.dice.expovariate(30))
    world.run(3600)
    assert world.waiting() == 0
    assert list(world.delivered.values()) == [1] * published
    assert max(sizes(world)) > 1
