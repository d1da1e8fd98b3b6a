import pytest

from common.liveness import FreezeDetector


def frozen_at(cpu_share, progress=lambda now: 0, times=None):
    detector = FreezeDetector(idle_limit=8, busy_limit=60)
    times = times or [step / 10 for step in range(10_000)]
    return next((now for now in times if detector.frozen(now, progress(now), now * cpu_share)), None)


@pytest.mark.parametrize(
    ("cpu_share", "seconds"),
    [(0, 8), (0.005, 8), (0.08, 750), (1, 60)],
    ids=["stopped", "idle threads", "starved", "looping"],
)
def test_without_progress(cpu_share, seconds):
    assert frozen_at(cpu_share) == pytest.approx(seconds, abs=0.11)


@pytest.mark.parametrize("cpu_share", [0, 1])
def test_progress_is_never_frozen(cpu_share):
    assert frozen_at(cpu_share, progress=lambda now: now // 7) is None


def test_the_judges_own_pause_does_not_count():
    assert frozen_at(0, times=[0, 1000, *(1000 + step / 10 for step in range(100))]) == pytest.approx(1007.5)
