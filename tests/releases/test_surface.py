"""No name, signature, flag or bus field that was released has gone or changed."""

from pathlib import Path

import pytest

from tests.releases.surface import broken_promises, facts

CALL = {"f()", "f() takes a=", "f() requires a"}


@pytest.mark.parametrize("release", ["v0_1_0", "v0_2_0"])
def test_the_released_surface_is_still_there(release):
    file = Path(__file__).parent / release / "surface.txt"
    assert broken_promises(set(file.read_text(encoding="utf-8").splitlines()), facts()) == []


@pytest.mark.parametrize(
    ("current", "broken"),
    [
        (CALL | {"f() takes b=", "g()", "g() requires c"}, []),
        (CALL - {"f() requires a"}, []),
        (CALL - {"f() takes a="}, ["no longer: f() takes a="]),
        (CALL | {"f() requires b"}, ["now: f() requires b"]),
    ],
)
def test_additions_pass_and_removals_and_new_demands_fail(current, broken):
    assert broken_promises(CALL, current) == broken
