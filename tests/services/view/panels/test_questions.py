from common.bus import topics
from tests.services.view.controls_harness import ControlsHarness
from tests.services.view.fake_sim import ACCOUNT


def test_the_oldest_question_is_answered_by_yes_or_no():
    inputs = ControlsHarness()
    inputs.enter("/yes")
    assert (inputs.sent, inputs.last_line) == ([], "There is no question to answer.")
    asked = (topics.OpenQuestion(5, "Trade?"), topics.OpenQuestion(6, "Join?"))
    inputs.hud.receive(topics.OpenQuestions(ACCOUNT, asked), 0.0)
    inputs.enter("/yes")
    inputs.enter("/NO")
    assert [(each.question, each.yes) for each in inputs.sent] == [(5, True), (5, False)]


def test_a_question_that_comes_in_the_middle_of_a_line_leaves_the_keyboard_with_the_chat(inputs):
    inputs.tap("enter")
    inputs.hud.receive(topics.OpenQuestions(ACCOUNT, (topics.OpenQuestion(5, "Trade?"),)), 0.0)
    inputs.type("wait")
    inputs.tap("enter")
    assert ([say.text for say in inputs.sent], inputs.keys.presses) == (["wait"], {})
