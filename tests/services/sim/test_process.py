from services.sim.process import MOST_TICKS_BEHIND, Metronome


def ticks_at(metronome, now):
    return len(list(iter(lambda: metronome.due(now), False)))


def test_a_late_tick_is_made_up():
    metronome = Metronome(0.0, period=1.0)
    assert [ticks_at(metronome, now) for now in (0, 0.5, 1, 1 + MOST_TICKS_BEHIND)] == [
        1,
        0,
        1,
        MOST_TICKS_BEHIND,
    ]


def test_waking_from_sleep_brings_no_burst():
    metronome = Metronome(0.0, period=1.0)
    assert [ticks_at(metronome, now) for now in (0, 3600, 3600.5, 3601)] == [1, 1, 0, 1]
