"""The warning that it is Drudge that cannot keep up."""

import pytest

from common.bus.poses import TICK_SECONDS
from drudge.fleets.overload import OverloadWatch
from services.sim.process import TickTimer


def run_sim(watch, name, cost_of, ticks=900):
    """A sim's loop, in which each tick takes as long as `cost_of` its number."""
    timer, now, lateness = TickTimer(0.0), 0.0, []
    for tick in range(ticks):
        now = max(now, due_at := timer.due_at)
        assert timer.due(now)
        lateness.append(now - due_at)
        now += cost_of(tick)
        if len(lateness) == 30:
            report, lateness = tuple(lateness), []
            for _ in range(10):  # as often as a fleet looks
                watch.record_ticks(name, report)


@pytest.mark.parametrize(
    ("cost_of", "overloaded"),
    [
        (lambda tick: 0.9 * TICK_SECONDS, False),
        (lambda tick: 0.5 if tick == 100 else 0.005, False),
        (lambda tick: 1.1 * TICK_SECONDS, True),
        (lambda tick: 0.2, True),
        (lambda tick: 4.0 if tick == 100 else 0.005, True),
        (lambda tick: 0.06 if tick > 700 else 0.005, True),
    ],
    ids=["busy", "one slow tick", "just too slow", "far too slow", "paused", "at the end of a ramp"],
)
def test_a_sim(cost_of, overloaded):
    run_sim(watch := OverloadWatch(), "sim", cost_of)
    assert watch.lateness.count == 900
    assert ("its sim process" in watch.warning()) == overloaded


def test_one_overloaded_sim_among_several_is_named():
    watch = OverloadWatch()
    for name, cost in (("sim", 0.01), ("sim-2", 0.05), ("sim-3", 0.01)):
        run_sim(watch, name, lambda _, cost=cost: cost)
    assert (list(watch.overloaded), watch.lateness.count) == (["sim-2"], 2700)


def test_a_process_that_uses_a_whole_core():
    watch = OverloadWatch()
    for now in range(21):
        watch.record_cpu("net", 50 + 0.7 * now, now)
        watch.record_cpu("bot", 50 + min(now, 10), now)
    assert watch.overloaded == {"bot": 10}
