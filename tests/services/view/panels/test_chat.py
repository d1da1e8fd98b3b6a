import msgspec
import pytest

from common.bus import topics
from services.view.camera import Camera, Mode
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.hud import Hud
from tests.services.view.controls_harness import ControlsHarness
from tests.services.view.fake_sim import ACCOUNT, FakeSim


def test_typing_never_moves_the_character(inputs):
    inputs.press("d", "enter")
    inputs.type("was a quiz")
    inputs.press("tab", "left")
    assert (inputs.keys.held, inputs.keys.presses, inputs.camera.mode) == (
        (),
        {"turn_right": 1},
        Mode.CHASE,
    )
    assert inputs.ui.chat.draft == "was a quiz"


def test_the_key_that_opens_the_chat_is_not_typed_but_a_slash_is():
    inputs = ControlsHarness(keys={"chat": "t"})
    inputs.type("that")
    assert inputs.ui.chat.draft == "hat"
    inputs.tap("escape")
    inputs.type("/loc")
    assert inputs.ui.chat.draft == "/loc"


@pytest.mark.parametrize(
    ("line", "text", "to"),
    [
        ("  Hello, all ", "Hello, all", ""),
        ("/tell Town Crier, any news, friend?", "any news, friend?", "Town Crier"),
        ("/T bob hi there", "hi there", "bob"),
        ("@tell Bob, hi", "hi", "Bob"),
        ("/r thanks", "thanks", "Carol"),
        ("@teleloc 0xA9B40019 [84 7 94]", "@teleloc 0xA9B40019 [84 7 94]", ""),
    ],
)
def test_what_is_said(inputs, line, text, to):
    inputs.hud.receive(topics.Heard(ACCOUNT, "tell", "psst", "Carol"), 0.0)
    inputs.enter(line)
    [say] = inputs.sent
    assert (say.text, say.to) == (text, to)


@pytest.mark.parametrize(
    ("line", "advice"),
    [("/tell Bob", "/tell NAME"), ("/r hi", "Nobody"), ("/tlel Bob, a secret", "no /tlel")],
)
def test_a_mistaken_command_is_not_said_aloud(inputs, line, advice):
    inputs.enter(line)
    assert inputs.sent == []
    assert advice in inputs.last_line


def test_a_new_window_shows_what_was_said_before_it_opened_and_nothing_twice():
    sent = []
    hud = Hud(ViewConfig(), ClientState("", sent.append), Camera())
    lines = [topics.Heard(ACCOUNT, "system", text) for text in ("Rules: be kind.", "Later")]
    for message in [*FakeSim().introduction(), lines[1], *FakeSim().description()]:
        hud.receive(message, 0.0)
    (request,) = [each for each in sent if isinstance(each, topics.ChatHistory)]
    hud.receive(topics.Result(ACCOUNT, request.id, value=msgspec.to_builtins(lines)), 0.0)
    assert [line.text for line in hud.ui.chat.lines] == ["Rules: be kind.", "Later"]
