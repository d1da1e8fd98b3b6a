import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from practice_realm.island import ensure_island
from tests import gameplay

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """The other platform's tests are deselected, which pytest counts in its last line."""
    other = "posix" if sys.platform == "win32" else "windows"
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(other)])
    items[:] = [item for item in items if not item.get_closest_marker(other)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skipped test fails, unless it lacks a live ACE or the public data."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        reason = str(report.longrepr)
        if not (item.get_closest_marker("live") or "../shared/public is absent" in reason):
            report.outcome, report.longrepr = "failed", f"skipped in CI: {reason}"
    return report


@pytest.fixture
def home(monkeypatch):
    """A private DRUDGE_HOME, short enough for Unix socket paths, with none of the user's settings."""
    with tempfile.TemporaryDirectory(prefix="drudge") as folder:
        for name in [name for name in os.environ if name.startswith("DRUDGE_") and "LIVE" not in name]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("DRUDGE_HOME", folder)
        yield Path(folder)


@pytest.fixture(scope="session")
def gameplay_dats(tmp_path_factory):
    """A folder with the DAT files on which ACE ran when the gameplay was recorded."""
    return gameplay.copy_dats(tmp_path_factory.mktemp("gameplay_dats"))


@pytest.fixture(scope="session")
def island_dats(tmp_path_factory):
    """A folder with the practice island's DAT files, which take seconds to generate."""
    return ensure_island(tmp_path_factory.mktemp("island_cache"))
