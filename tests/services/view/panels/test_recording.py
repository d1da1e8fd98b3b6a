import pytest

from common.bus import topics
from drudge import Route
from services.view.panels.recording import RecordingPanel
from services.view.ui.chat_commands import ChatCommandError, find_command
from tests.services.view.fake_sim import ACCOUNT, town


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def talk_to_ilse(inputs, account=ACCOUNT):
    step = topics.RouteStep(account, "npc", town(90, 9), 50, 50, name="Ilse", object_position=town(91, 9))
    inputs.hud.receive(step, 0.0)


def test_a_route_is_recorded_and_not_overwritten_unasked(inputs, tmp_path):
    inputs.enter("/record circular my walk")
    talk_to_ilse(inputs)
    talk_to_ilse(inputs, "another")
    inputs.enter("/record other")
    assert "is being recorded" in inputs.last_line
    inputs.enter("/record stop")
    assert inputs.last_line == f"Saved 3 waypoints in {tmp_path / 'my walk.nav'}."
    for line, answer, count in [("my walk", "exists already", 3), ("append my walk.nav", "Recording", 4)]:
        inputs.enter(f"/record {line}")
        assert answer in inputs.last_line
        route = Route.load("my walk.nav")
        assert (route.kind, len(route)) == ("circular", count)


def test_closing_the_window_saves_the_last_of_it(inputs):
    inputs.enter("/record a")
    for _ in range(2):
        talk_to_ilse(inputs)
    inputs.panel(RecordingPanel).window_closed()
    assert [each.kind for each in Route.load("a.nav")] == ["point", "point", "npc", "npc"]


@pytest.mark.parametrize(
    ("words", "answer"),
    [("", "/record FILE"), ("stop", "Nothing is being"), ("no/a", "Check the path")],
    ids=range(3),
)
def test_mistakes_are_answered_in_the_chat(inputs, tmp_path, words, answer):
    inputs.enter(f"/record {words}")
    assert answer in inputs.last_line
    assert not list(tmp_path.glob("*.nav"))


@pytest.mark.parametrize("length", [248, 300])
def test_a_name_that_is_too_long_leaves_no_file(inputs, tmp_path, length):
    with pytest.raises(ChatCommandError, match="Cannot"):
        find_command(inputs.ui.panels, "/record")("a" * length)
    assert not list(tmp_path.glob("*.nav"))
