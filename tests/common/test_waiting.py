from types import SimpleNamespace

from common import waiting


def test_a_pause_does_not_use_up_the_time(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    def sleep(seconds):
        clock.now += seconds + (70 if clock.now == 0.5 else 0)

    monkeypatch.setattr(waiting, "time", SimpleNamespace(sleep=sleep, perf_counter=lambda: clock.now))
    assert [clock.now for _ in waiting.polls(1.5, 0.25)] == [0, 0.25, 0.5, 70.75, 71, 71.25]
