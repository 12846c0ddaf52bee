"""The pauses by which the API keeps publishers from outrunning delivery, on a simulated clock."""

import pytest

from app.workflows.intake import push_back as module
from app.workflows.intake.push_back import SlowStart, push_back


class Clock:
    now = 1000.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(module, "time", Clock())
    return module.time


def pause(clock, deliveries, behind_seconds):
    began_at = clock.now
    push_back(deliveries, behind_seconds)
    return clock.now - began_at


def test_a_pause_grows_with_the_lateness_and_the_deliveries_up_to_half_a_second(clock):
    assert pause(clock, 100_000, 0) == 0
    assert 0 < pause(clock, 100, 0.05) < pause(clock, 100, 0.1) < pause(clock, 300, 0.1)
    assert pause(clock, 100_000, 9) == pytest.approx(0.5)
    assert pause(clock, 1, 0.2) < 0.001


def test_a_pause_ends_before_the_workers_have_caught_up(clock):
    assert pause(clock, 640, 0.16) < 0.16


def test_only_the_beginning_of_a_burst_is_presumed_late(clock):
    slow_start = SlowStart()

    def commit(events, deliveries):
        clock.sleep(0.02)
        return pause(clock, deliveries, slow_start.presume_behind_seconds(events, deliveries))

    assert (commit(1, 1000), commit(16, 16)) == (0, 0)
    pauses = [commit(16, 5000) for _ in range(100)]
    assert 0 < pauses[0] <= sum(pauses) < 0.25
    assert not any(pauses[10:])
    clock.sleep(2)
    assert commit(16, 320) > 0
