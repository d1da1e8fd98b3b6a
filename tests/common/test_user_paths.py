"""Paths are expanded as a shell would expand them."""

import pytest

from common.errors import DrudgeError
from common.user_paths import drudge_home, user_path
from drudge.launch.configs import load_settings

pytestmark = pytest.mark.per_platform


@pytest.fixture
def games(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE", "GAMES"):
        monkeypatch.setenv(variable, str(tmp_path / "games"))
    monkeypatch.setenv("WHICH", "ac")
    monkeypatch.delenv("UNSET", raising=False)
    return tmp_path / "games"


@pytest.mark.parametrize(
    "typed",
    [
        "~/Asheron's Call/ac",
        "$GAMES/Asheron's Call/$WHICH",
        '"${GAMES}/Asheron\'s Call/${WHICH}"',
        pytest.param(r"%GAMES%\Asheron's Call\%which%", marks=pytest.mark.windows),
    ],
)
def test_in_a_file_in_the_environment_and_in_an_argument(games, home, monkeypatch, typed):
    meant = games / "Asheron's Call" / "ac"
    (home / "settings.toml").write_text(f"dats = '''{typed}'''")
    monkeypatch.setenv("DRUDGE_PASSWORD_FILE", typed)
    settings = load_settings(None, {})
    assert (settings.dats, settings.password_file) == (meant, meant)
    assert load_settings(None, {"dats": typed}).dats == meant
    monkeypatch.setenv("DRUDGE_HOME", typed)
    assert drudge_home("usual") == meant


@pytest.mark.parametrize("name", ["$WHICH", "${WHICH}", "%WHICH%", "~"])
def test_a_path_that_exists_as_written_is_left_alone(games, tmp_path, name):
    (tmp_path / name).mkdir()
    assert user_path(name, tmp_path) == tmp_path / name
    assert user_path(f"{name}/new.pcap", tmp_path) == tmp_path / name / "new.pcap"


@pytest.mark.parametrize("typed", ["$UNSET/ac", "c$/ac", "100%/a$$b", "a~/b"])
def test_what_names_no_variable_stays(games, tmp_path, typed):
    assert user_path(typed, tmp_path) == tmp_path / typed


def test_a_path_with_a_nul_is_refused(home):
    with pytest.raises(DrudgeError, match="NUL"):
        load_settings(None, {"password_file": "a\0"})
