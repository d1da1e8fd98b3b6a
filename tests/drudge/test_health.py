"""The launcher's judgement of its processes, on a fake clock."""

import pytest

from drudge.launch.health import ProcessHealth

ABORTED, KILLED, ACCESS_VIOLATION = -6, -9, 0xC0000005


def frozen_at(heartbeat, share_of_cpu):
    health = ProcessHealth()
    return next(
        (t / 4 for t in range(4000) if health.frozen(t / 4, heartbeat(t / 4), share_of_cpu * t / 4)), None
    )


@pytest.mark.parametrize(
    ("heartbeat", "share_of_cpu", "expected"),
    [
        pytest.param(lambda t: 1, 0.001, 8, id="stuck"),
        pytest.param(lambda t: 0, 0.001, 60, id="stuck at start"),
        pytest.param(lambda t: 1, 1.0, 60, id="in an endless loop"),
        pytest.param(lambda t: 0, 0.125, 480, id="starved at start, in an endless loop"),
        pytest.param(lambda t: 1 + t // 7, 0.0, None, id="paused again and again"),
        pytest.param(lambda t: 1 + t // 300, 0.08, None, id="starved and busy"),
    ],
)
def test_when_a_process_counts_as_frozen(heartbeat, share_of_cpu, expected):
    assert frozen_at(heartbeat, share_of_cpu) == expected


def deaths_until_given_up(status, came_up, lifetime):
    health = ProcessHealth()
    for life in range(20):
        health.started(life * lifetime, life)
        health.died((life + 1) * lifetime, life + came_up, status)
        if health.keeps_crashing:
            return life + 1
    return None


@pytest.mark.parametrize(
    ("status", "came_up", "lifetime", "expected"),
    [
        (ABORTED, True, 1, 5),
        (ACCESS_VIOLATION, True, 1, 5),
        (ABORTED, True, 31, None),
        (KILLED, False, 1, 5),
        (KILLED, False, 61, 5),
        (0, False, 1, 5),
        (KILLED, True, 1, None),
        (1, True, 1, None),
    ],
)
def test_which_deaths_end_the_instance(status, came_up, lifetime, expected):
    assert deaths_until_given_up(status, came_up, lifetime) == expected


def test_restarts_back_off_until_one_lasts():
    health = ProcessHealth()
    assert [health.died(now, 1, KILLED) for now in (1, 2, 3, 4, 5, 6, 40)] == [0, 0.5, 1, 2, 4, 4, 0]
