from services.sim.process import MOST_TICKS_BEHIND, TickTimer


def ticks_at(timer, now):
    return len(list(iter(lambda: timer.due(now), False)))


def test_a_late_tick_is_made_up():
    timer = TickTimer(0.0, period=1.0)
    assert [ticks_at(timer, now) for now in (0, 0.5, 1, 1 + MOST_TICKS_BEHIND)] == [
        1,
        0,
        1,
        MOST_TICKS_BEHIND,
    ]


def test_waking_from_sleep_brings_no_burst():
    timer = TickTimer(0.0, period=1.0)
    assert [ticks_at(timer, now) for now in (0, 3600, 3600.5, 3601)] == [1, 1, 0, 1]
