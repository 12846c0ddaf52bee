"""The scheduler, in simulation. The world itself fails a test at any start that breaks a lane's own limits."""

import bisect
import re
from functools import partial
from pathlib import Path

import pytest

from app.workflows.lanes.scheduling.fairness import FAILING_STARTS_A_SECOND
from app.workflows.lanes.scheduling.states import SERVING, TRANSITIONS, State
from app.workflows.lanes.scheduling.values import Limits, Tier
from tests.workflows.scheduling.world import Subscriber, World

HOURS = 3600
MEGABYTE = 2**20
seeded = pytest.mark.parametrize("seed", range(3))


def any_subscriber(dice):
    limits = Limits(
        concurrency=dice.choice([1, 2, 16]),
        rate=dice.choice([None, None, 0.5, 20]),
        is_ordered=dice.random() < 0.3,
        probe_wait=dice.choice([None, 1]),
    )
    return Subscriber(
        limits,
        seconds=dice.choice([0.001, 0.05, 3]),
        failures=dice.choice([0, 0, 0.3]),
        retry_after=dice.choice([0, 0, 2]),
        origin=dice.choice([None, "shared"]),
        size=dice.choice([1000, 1000, 300_000]),
        uses_tls=dice.random() < 0.5,
        retry_seconds=dice.choice([0, 1, 700]),
    )


def add_backlogs(world, lane_ids, rows, **manner):
    for lane_id in lane_ids:
        world.subscribers[lane_id] = Subscriber(**manner)
        world.publish(lane_id, rows)


def trickle(world, lane_id, start, count):
    world.subscribers[lane_id] = Subscriber()
    for n in range(count):
        world.after(start + n / 10, partial(world.publish, lane_id))


def most_in_a_second(times):
    times = sorted(times)
    return max(bisect.bisect_left(times, time + 1) - place for place, time in enumerate(times))


def assert_all_delivered_once(world):
    assert (world.waiting(), len(world.scheduler)) == (0, 0)
    assert set(world.delivered.values()) == {1}


@pytest.mark.parametrize("seed", range(12))
def test_whatever_overtakes_what_every_delivery_is_made_once_in_order_and_within_its_rate(seed):
    world = World(seed, lanes=12, sockets=20, size=2 * MEGABYTE)
    dice = world.dice
    world.subscribers = {lane_id: any_subscriber(dice) for lane_id in range(1, 21)}
    for _ in range(120):
        lane_id, at = dice.randint(1, 20), dice.uniform(0, 60)
        for _ in range(dice.randint(1, 8)):
            key = dice.choice("ab") if world.subscribers[lane_id].limits.is_ordered else None
            tier = dice.choice([Tier.LIVE, Tier.LIVE, Tier.REPLAYED])
            world.after(at + dice.random() / 50, partial(world.publish, lane_id, dice.choice([1, 1, 7]), key, tier))
        if dice.random() < 0.2:
            world.after(at + dice.random() / 50, partial(world.change, lane_id))
    world.run(48 * HOURS)

    assert_all_delivered_once(world)
    assert (world.peaks["lanes"], world.peaks["sockets"] <= 20) == (12, True)
    for lane_id, starts in world.starts.items():
        if rate := world.subscribers[lane_id].limits.rate:
            assert most_in_a_second(at for at, _ in starts) <= max(rate, 1)


@seeded
def test_an_event_that_comes_just_as_its_lane_is_let_go_is_not_forgotten(seed):
    world = World(seed)
    for lane_id in range(1, 501):
        world.subscribers[lane_id] = Subscriber()
        world.after(lane_id, partial(world.publish, lane_id))
        world.after(lane_id + 5 + world.dice.uniform(0, 0.05), partial(world.publish, lane_id))
    world.run(HOURS)
    assert_all_delivered_once(world)
    assert max(wait for lane_id in world.starts for wait in world.waits(lane_id)) < 0.2


def test_thousands_of_lanes_all_get_their_turn_in_a_worker_with_room_for_few():
    world = World(0, lanes=100)
    add_backlogs(world, range(1, 101), 30, limits=Limits(rate=0.1))
    world.run(1)
    add_backlogs(world, range(101, 3001), 2)
    world.run(HOURS)
    assert_all_delivered_once(world)
    assert world.peaks["lanes"] == 100
    assert max(max(world.waits(lane_id)) for lane_id in range(101, 3001)) < 15


@seeded
@pytest.mark.parametrize("neighbours", [{"failures": 1, "seconds": 0.001}, {"seconds": 0.001}, {"seconds": 9}])
def test_a_light_lane_does_not_wait_for_lanes_that_fail_drain_or_hang_and_they_all_go_on(seed, neighbours):
    world = World(seed)
    add_backlogs(world, range(1, 201), 150, **neighbours)
    trickle(world, 999, start=2, count=30)
    world.run(2)
    before = {lane_id: len(starts) for lane_id, starts in world.starts.items() if world.queue[lane_id]}
    world.run(3.2)
    waits = sorted(world.waits(999))
    assert len(waits) == 30
    assert waits[15] < 0.02
    assert world.waiting() > 5000
    world.run(12 if neighbours["seconds"] > 5 else 0)
    assert all(len(world.starts[lane_id]) > count for lane_id, count in before.items())
    assert len(before) > 150


def test_failing_lanes_share_a_capped_number_of_starts():
    world = World(0)
    add_backlogs(world, range(1, 51), 100, failures=1, seconds=0.001, retry_seconds=HOURS)
    world.run(20)
    times = [at for starts in world.starts.values() for at, _ in starts[25:]]
    assert len(times) == 50 * 75
    assert 0.9 * FAILING_STARTS_A_SECOND < most_in_a_second(times) < 1.05 * FAILING_STARTS_A_SECOND


@seeded
def test_one_origin_takes_three_tenths_of_the_sockets_and_each_of_its_lanes_gets_some(seed):
    world = World(seed, sockets=100)
    add_backlogs(world, range(1, 61), 50, seconds=1, origin="shared")
    world.run(10)
    assert world.peaks["origin", "shared"] == 30
    assert min(len(world.starts[lane_id]) for lane_id in range(1, 61)) >= 2
    world.run(HOURS)
    assert_all_delivered_once(world)


@seeded
def test_slow_lanes_take_half_of_the_sockets_and_leave_the_rest_to_others(seed):
    world = World(seed, sockets=100)
    add_backlogs(world, range(1, 81), 50, seconds=9)
    trickle(world, 999, start=20, count=100)
    world.run(40)
    assert (world.peaks["slow sockets"], world.peaks["sockets"] <= 100) == (50, True)
    assert (len(world.waits(999)), max(world.waits(999)) < 0.1) == (100, True)


@seeded
def test_large_bodies_pass_the_budget_for_bytes_by_one_at_most(seed):
    world = World(seed, size=8 * MEGABYTE)
    add_backlogs(world, range(1, 41), 10, size=MEGABYTE - 1, seconds=0.2)
    world.run(HOURS)
    assert 7 * MEGABYTE < world.peaks["bytes"] < 9 * MEGABYTE
    assert_all_delivered_once(world)


def test_a_backlog_uses_nearly_all_of_its_rate_across_time_slices():
    world = World(0)
    add_backlogs(world, [1], 700, limits=Limits(concurrency=16, rate=10))
    world.run(HOURS)
    times = [at for at, _ in world.starts[1]]
    assert most_in_a_second(times) == 10
    assert times[-1] - times[0] < 700 / 10 / 0.94


def test_live_deliveries_go_before_replayed_ones():
    world = World(0)
    world.subscribers[1] = Subscriber(Limits(rate=10))
    world.publish(1, 200, tier=Tier.REPLAYED)
    world.after(5, partial(world.publish, 1, 3))
    world.run(HOURS)
    assert max(at - row.created_at for at, row in world.starts[1] if row.tier == Tier.LIVE) < 0.5


def test_on_a_stop_nothing_more_starts_and_every_lane_is_let_go_or_passed_on():
    world = World(0, lanes=5)
    add_backlogs(world, range(1, 11), 100, seconds=1)
    world.run(0.5)
    started = sum(map(len, world.starts.values()))
    world.scheduler.stop(world.now)
    world.run(10)
    assert sum(map(len, world.starts.values())) == started == len(world.delivered)
    assert (len(world.scheduler), set(world.scheduler.to_pass_on)) == (0, set(range(1, 11)))


def test_the_docs_show_the_table_of_transitions():
    page = (Path(__file__).parents[3] / "docs/architecture.md").read_text()
    rows = dict(re.findall(r"^\| `([A-Z]+)` \|.*\| (.*) \|$", page, re.MULTILINE))

    def states_in(cell):
        return {State[name] for name in re.findall(r"`([A-Z]+)`", cell)} | (SERVING if "serving" in cell else set())

    assert {State[name]: states_in(cell) for name, cell in rows.items()} == TRANSITIONS
