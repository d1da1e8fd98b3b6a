from common.bus import topics
from tests.services.view.controls_harness import GROUND, ControlsHarness
from tests.services.view.fake_sim import ACCOUNT, town


def test_held_keys_go_oldest_first_and_taps_are_counted(inputs):
    inputs.tap("space", "space")
    inputs.press("d", "w", "z", "left_shift")
    inputs.controls.key_down("w", True, 0.0)
    presses = {"jump": 2, "turn_right": 1, "forward": 1, "step_left": 1}
    assert inputs.keys == topics.Keys(ACCOUNT, ("turn_right", "forward", "step_left"), True, presses)


def test_an_action_is_held_until_both_its_keys_are_up(inputs):
    inputs.press("w")
    inputs.tap("up")
    assert (inputs.keys.held, inputs.keys.presses) == (("forward",), {"forward": 1})


def test_with_run_by_default_shift_walks():
    inputs = ControlsHarness(run_by_default=True)
    assert inputs.keys.run
    inputs.press("right_shift")
    assert not inputs.keys.run


def test_auto_run_lasts_through_turns_and_chat_until_forward_or_back(inputs):
    inputs.tap("q", "a")
    inputs.enter("on my way")
    assert (inputs.keys.held, inputs.keys.run) == (("forward",), True)
    inputs.tap("s")
    assert (inputs.keys.held, inputs.keys.run) == ((), False)


def test_a_click_on_the_ground_goes_there_unless_it_only_raised_the_window(inputs):
    inputs.controls.focus(True, 5.0)
    for now in (5.01, 6.0):
        inputs.controls.click(GROUND, 0.5, now)
    [goto] = inputs.sent
    assert (type(goto), goto.position, goto.by_person) == (topics.GoTo, town(1, 2), True)
