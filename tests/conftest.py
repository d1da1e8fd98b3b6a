import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skipped test fails, unless it lacks a live ACE or the public data."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        reason = str(report.longrepr)
        if not (item.get_closest_marker("live") or "../shared/public is absent" in reason):
            report.outcome, report.longrepr = "failed", f"skipped in CI: {reason}"
    return report
