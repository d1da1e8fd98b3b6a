import msgspec
import pytest

from common.bus import topics
from services.view.camera import Camera, Mode
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.hud import Hud
from services.view.panels.chat import MAX_DRAFT_LENGTH, ChatPanel
from services.view.ui.saved import Saved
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
    assert inputs.panel(ChatPanel).draft == "was a quiz"


def test_editing_and_recalling_a_line(inputs):
    inputs.tap("enter")
    inputs.type("helo!")
    inputs.tap("left", "delete", "left")
    inputs.type("lx")
    inputs.tap("backspace", "enter", "enter", "up")
    inputs.type(" you")
    inputs.tap("enter", "enter", "up", "up", "escape", "enter", "enter")
    assert [say.text for say in inputs.sent] == ["hello", "hello you"]


def test_a_selection_is_cut_to_the_clipboard(inputs):
    inputs.tap("enter")
    inputs.type("one two")
    inputs.press("left_shift")
    inputs.tap("left", "left", "left", "left_shift")
    inputs.press("left_control")
    inputs.tap("x")
    assert (inputs.panel(ChatPanel).draft, inputs.ui.to_copy) == ("one ", "two")


def test_a_paste_stays_one_short_line(inputs):
    inputs.tap("enter")
    inputs.press("left_control")
    inputs.controls.paste("a\nb" + "c" * 10_000)
    assert inputs.panel(ChatPanel).draft == "a b" + "c" * (MAX_DRAFT_LENGTH - 3)


def test_a_line_goes_to_whoever_its_tab_is_for(inputs):
    inputs.hud.receive(topics.Heard(ACCOUNT, "tell", "psst", "Carol"), 0.0)
    inputs.hud.receive(topics.Heard(ACCOUNT, "speech", "wts", "Bob", channel="Trade"), 0.0)
    for text in ("aloud", "secret", "wtb"):
        inputs.tap("enter", "tab")
        inputs.type(text)
        inputs.tap("enter")
    aloud, secret, offer = inputs.sent
    assert (aloud.text, aloud.to, secret.to, offer.channel) == ("aloud", "", "Carol", "Trade")


def test_the_key_that_opens_the_chat_is_not_typed_but_a_slash_is():
    inputs = ControlsHarness(keys={"chat": "t"})
    inputs.type("that")
    assert inputs.panel(ChatPanel).draft == "hat"
    inputs.tap("escape")
    inputs.type("/loc")
    assert inputs.panel(ChatPanel).draft == "/loc"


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


def test_one_can_chat_while_the_panels_are_hidden(inputs):
    inputs.tap("f2")
    inputs.enter("hello")
    assert [say.text for say in inputs.sent] == ["hello"]
    assert not inputs.panel(ChatPanel).visible


def test_a_new_window_shows_the_last_pop_up_unless_it_has_been_closed():
    saved, history = Saved(), [topics.Heard(ACCOUNT, "system", text, popup=True) for text in ("Old", "Rules")]

    def new_window():
        inputs = ControlsHarness(saved)
        for message in FakeSim().description():
            inputs.hud.receive(message, 0.0)
        answer = topics.Result(ACCOUNT, inputs.sent[-1].id, value=msgspec.to_builtins(history))
        inputs.hud.receive(answer, 0.0)
        return inputs

    first = new_window()
    assert list(first.ui.chat.popups) == ["Rules"]
    first.tap("escape")
    assert not new_window().ui.chat.popups
