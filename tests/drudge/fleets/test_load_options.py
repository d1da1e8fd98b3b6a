"""The options of a load test, as flags and in a fleet file."""

from pathlib import Path

import pytest

from common.errors import DrudgeError
from drudge.fleets.config import load_fleet
from drudge.fleets.options import LoadOptions, parse_duration

pytestmark = pytest.mark.usefixtures("home")


def fleet_of(folder, text, bot=None, **flags):
    (folder / "fleet.toml").write_text(f"count = 1\n{text}", encoding="utf-8")
    return load_fleet(folder / "fleet.toml", None, bot, False, None, flags)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("90", 90),
        (2.5, 2.5),
        ("90s", 90),
        (" 10 min", 600),
        ("1h30m", 5400),
        ("1,5H", 5400),
        ("1m 5s", 65),
        (0.125, 0.125),
        (".5m", 30),
        (str(10 / 3), 10 / 3),
    ],
)
def test_a_duration(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    ("name", "value"),
    [("duration", text) for text in ("", "0", "-5", "nan", "1,000", "5ms", "soon", "9" * 400)]
    + [(name, value) for name in ("ramp", "spread") for value in (-1.0, float("nan"), float("inf"))]
    + [("ramp", 0.0)],
)
def test_a_bad_value_is_refused(name, value):
    with pytest.raises(DrudgeError, match=name):
        load_fleet(None, 1, None, False, None, {name: value})


def test_a_flag_wins_over_the_file(tmp_path):
    text = "duration = 90\nramp = 0,5\nspread = 40\nlabel = true"
    assert fleet_of(tmp_path, text).load == LoadOptions(90, 0.5, 40, True)
    assert fleet_of(tmp_path, text, duration="2m", spread=0.0, ramp=None).load == LoadOptions(
        120, 0.5, 0, True
    )


def test_a_fault_in_the_file_is_given_with_its_line(tmp_path):
    with pytest.raises(DrudgeError, match="line 2: 'soon' is not a duration"):
        fleet_of(tmp_path, 'duration = "soon"')


def test_a_file_of_the_users_wins_over_a_built_in_bot(tmp_path, monkeypatch):
    def bot_of(*given):
        return Path(fleet_of(tmp_path, *given).members[0].spec.bot)

    monkeypatch.chdir(tmp_path)
    assert bot_of('bot = "Hunt"').parts[-3:] == ("fleets", "bots", "hunt.py")
    assert bot_of("", Path("wander")).parts[-3:] == ("fleets", "bots", "wander.py")
    with pytest.raises(DrudgeError, match="There is no bot file"):
        bot_of('bot = "elsewhere/hunt"')
    (tmp_path / "wander").touch()
    assert bot_of('bot = "wander"') == bot_of("", Path("wander")) == tmp_path / "wander"
