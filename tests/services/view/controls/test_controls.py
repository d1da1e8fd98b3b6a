import pytest

from common.bus import topics
from common.coordinates import parse_place
from services.view.camera import Camera, Mode
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.controls.controls import Controls
from services.view.scene.world_scene import Pick
from tests.services.view.fake_sim import ACCOUNT, FakeSim, town

DOOR, GROUND = 0.25, 0.75  # where they are across the window


class ControlsHarness:
    def __init__(self, **settings):
        self.sent, self.camera = [], Camera()
        self.client = ClientState("", self.sent.append)
        for message in FakeSim().introduction():
            self.client.apply(message, 0.0)
        self.sent.clear()
        objects = {DOOR: Pick(7), GROUND: Pick(place=town(1, 2))}
        self.controls = Controls(
            ViewConfig(**settings), self.client, self.camera, lambda across, _: objects[across]
        )

    @property
    def keys(self):
        return self.controls.movement.keys(ACCOUNT)

    @property
    def last_line(self):
        return self.client.chat.lines[-1].text

    def press(self, *keys):
        for key in keys:
            self.controls.key_down(key, False, 0.0)

    def tap(self, *keys):
        for key in keys:
            self.press(key)
            self.controls.key_up(key)

    def type(self, text):
        for letter in text:
            self.press({" ": "space", "/": "slash"}.get(letter, letter.lower()))
            self.controls.letter(letter)

    def enter(self, line):
        self.tap("enter")
        self.type(line)
        self.tap("enter")


@pytest.fixture
def harness():
    return ControlsHarness()


def test_held_keys_go_oldest_first_and_taps_are_counted(harness):
    harness.tap("space", "space")
    harness.press("d", "w", "z", "left_shift")
    harness.controls.key_down("w", True, 0.0)
    presses = {"jump": 2, "turn_right": 1, "forward": 1, "step_left": 1}
    assert harness.keys == topics.Keys(ACCOUNT, ("turn_right", "forward", "step_left"), True, presses)


def test_an_action_is_held_until_both_its_keys_are_up(harness):
    harness.press("w")
    harness.tap("up")
    assert (harness.keys.held, harness.keys.presses) == (("forward",), {"forward": 1})


def test_with_run_by_default_shift_walks():
    harness = ControlsHarness(run_by_default=True)
    assert harness.keys.run
    harness.press("right_shift")
    assert not harness.keys.run


def test_auto_run_lasts_through_turns_and_chat_until_forward_or_back(harness):
    harness.tap("q", "a")
    harness.enter("on my way")
    assert (harness.keys.held, harness.keys.run) == (("forward",), True)
    harness.tap("s")
    assert (harness.keys.held, harness.keys.run) == ((), False)


def test_losing_focus_lets_go_of_keys_and_mouse(harness):
    harness.press("q", "a", "m")
    harness.controls.focus(False, 0.0)
    assert harness.keys.held == ()
    assert not harness.controls.wants_mouse


def test_tab_stops_the_character_and_the_keys_then_fly_the_camera(harness):
    harness.press("w", "tab")
    assert (harness.camera.mode, harness.keys.held) == (Mode.FLY, ())
    harness.camera.pitch = 0.0
    harness.press("up", "space", "q")
    harness.controls.fly(1.0)
    assert harness.camera.eye == pytest.approx((0, 15, 15))
    assert (harness.keys.held, harness.keys.presses) == ((), {"forward": 1})
    harness.press("tab")
    assert (harness.camera.mode, harness.keys.held) == (Mode.CHASE, ())


def test_the_mouse_turns_the_character_only_while_captured_behind_it(harness):
    harness.controls.mouse_moved(100, 100)
    assert (harness.keys.mouse_turn, harness.camera.pitch) == (0, 0.35)
    harness.controls.drag(True)
    harness.controls.mouse_moved(100, 100)
    assert harness.keys.mouse_turn == pytest.approx(15)
    assert harness.camera.pitch > 0.6
    harness.tap("o")
    harness.controls.mouse_moved(100, 0)
    assert harness.keys.mouse_turn == pytest.approx(15)


def test_escape_frees_the_mouse_before_it_stops_anything(harness):
    harness.tap("m", "escape")
    assert not harness.controls.wants_mouse
    assert harness.sent == []
    harness.tap("escape")
    assert [type(message) for message in harness.sent] == [topics.Cancel]


def test_a_click_selects_and_a_double_click_or_e_uses(harness):
    for now in (10.0, 11.0):
        harness.controls.click(DOOR, 0.5, now)
    assert (harness.controls.selected, harness.sent) == (7, [])
    for now in (11.2, 11.3):
        harness.controls.click(DOOR, 0.5, now)
    harness.tap("e", "escape", "e")
    uses = [
        (message.target, message.by_person) for message in harness.sent if isinstance(message, topics.Use)
    ]
    assert uses == [(7, True), (7, True), (0, True)]


def test_a_click_on_the_ground_goes_there_unless_it_only_raised_the_window(harness):
    harness.controls.focus(True, 5.0)
    for now in (5.01, 6.0):
        harness.controls.click(GROUND, 0.5, now)
    [goto] = harness.sent
    assert (type(goto), goto.position, goto.by_person) == (topics.GoTo, town(1, 2), True)


def test_typing_never_moves_the_character(harness):
    harness.press("d", "enter")
    harness.type("was a quiz")
    harness.press("tab", "left")
    assert (harness.keys.held, harness.keys.presses, harness.camera.mode) == (
        (),
        {"turn_right": 1},
        Mode.CHASE,
    )
    assert harness.client.chat.draft == "was a quiz"


def test_the_key_that_opens_the_chat_is_not_typed_but_a_slash_is():
    harness = ControlsHarness(keys={"chat": "t"})
    harness.type("that")
    assert harness.client.chat.draft == "hat"
    harness.tap("escape")
    harness.type("/loc")
    assert harness.client.chat.draft == "/loc"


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
def test_what_is_said(harness, line, text, to):
    harness.client.apply(topics.Heard(ACCOUNT, "tell", "psst", "Carol"), 0.0)
    harness.enter(line)
    [say] = harness.sent
    assert (say.text, say.to) == (text, to)


@pytest.mark.parametrize(
    ("line", "advice"),
    [("/tell Bob", "/tell NAME"), ("/r hi", "Nobody"), ("/tlel Bob, a secret", "no /tlel")],
)
def test_a_mistaken_command_is_not_said_aloud(harness, line, advice):
    harness.enter(line)
    assert harness.sent == []
    assert advice in harness.last_line


def test_loc_shows_and_copies_a_place_that_reads_back(harness):
    harness.enter("/loc")
    assert parse_place(harness.last_line).position.distance_to(town(84, 7.1)) < 1e-4
    assert harness.controls.to_copy in harness.last_line


def test_the_oldest_question_is_answered_by_yes_or_no():
    harness = ControlsHarness()
    harness.enter("/yes")
    assert (harness.sent, harness.last_line) == ([], "There is no question to answer.")
    asked = (topics.OpenQuestion(5, "Trade?"), topics.OpenQuestion(6, "Join?"))
    harness.client.apply(topics.OpenQuestions(ACCOUNT, asked), 0.0)
    harness.enter("/yes")
    harness.enter("/NO")
    assert [(each.question, each.yes) for each in harness.sent] == [(5, True), (5, False)]
