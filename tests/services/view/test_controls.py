import pytest

from common.bus import topics


def test_losing_focus_lets_go_of_keys_and_mouse(inputs):
    inputs.press("q", "a", "m")
    inputs.controls.focus(False, 0.0)
    assert inputs.keys.held == ()
    assert not inputs.controls.wants_mouse


def test_the_mouse_turns_the_character_only_while_captured_behind_it(inputs):
    inputs.controls.mouse_moved(100, 100)
    assert (inputs.keys.mouse_turn, inputs.camera.pitch) == (0, 0.35)
    inputs.controls.drag(True)
    inputs.controls.mouse_moved(100, 100)
    assert inputs.keys.mouse_turn == pytest.approx(15)
    assert inputs.camera.pitch > 0.6
    inputs.tap("o")
    inputs.controls.mouse_moved(100, 0)
    assert inputs.keys.mouse_turn == pytest.approx(15)


def test_escape_frees_the_mouse_before_it_stops_anything(inputs):
    inputs.tap("m", "escape")
    assert not inputs.controls.wants_mouse
    assert inputs.sent == []
    inputs.tap("escape")
    assert [type(message) for message in inputs.sent] == [topics.Cancel]
