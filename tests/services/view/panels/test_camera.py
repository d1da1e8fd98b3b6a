import pytest

from services.view.camera import Mode


def test_tab_stops_the_character_and_the_keys_then_fly_the_camera(inputs):
    inputs.press("w", "tab")
    assert (inputs.camera.mode, inputs.keys.held) == (Mode.FLY, ())
    inputs.camera.pitch = 0.0
    inputs.press("up", "space", "q")
    inputs.hud.update(1.0)
    assert inputs.camera.eye == pytest.approx((0, 15, 15))
    assert (inputs.keys.held, inputs.keys.presses) == ((), {"forward": 1})
    inputs.press("tab")
    assert (inputs.camera.mode, inputs.keys.held) == (Mode.CHASE, ())
