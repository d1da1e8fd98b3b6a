from types import SimpleNamespace

import pytest

from common import batching


@pytest.mark.parametrize(
    ("accounts", "work", "until", "slept"),
    [
        (1, 0.0, 9.0, 0.0),
        (6, 0.0, 9.0, 0.001),
        (500, 0.002, 9.0, 0.003),
        (500, 0.006, 9.0, 0.0),
        (500, 0.0, 0.001, 0.001),
    ],
)
def test_a_turn_waits_by_the_size_of_the_fleet(monkeypatch, accounts, work, until, slept):
    now = [0.0]
    clock = SimpleNamespace(
        perf_counter=lambda: now[0], sleep=lambda seconds: now.insert(0, now[0] + seconds)
    )
    monkeypatch.setattr(batching, "time", clock)
    loop = batching.Batching(longest=0.005)
    loop.pause(accounts)
    now[0] += work
    loop.pause(accounts, until)
    assert now[0] == pytest.approx(work + slept)
