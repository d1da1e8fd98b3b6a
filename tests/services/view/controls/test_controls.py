import pytest

from common.bus import topics
from common.coordinates import parse_place
from services.view.camera import Camera, Mode
from services.view.config import Config
from services.view.controls.controls import Controls
from services.view.scene.scene import Pointed
from services.view.watch import Watch
from tests.services.view.stage import ACCOUNT, Stage, town

DOOR, GROUND = 0.25, 0.75  # where they are across the window


class Desk:
    def __init__(self, **settings):
        self.sent, self.camera = [], Camera()
        self.watch = Watch("", self.sent.append)
        for message in Stage().introduction():
            self.watch.apply(message, 0.0)
        self.sent.clear()
        things = {DOOR: Pointed(7), GROUND: Pointed(place=town(1, 2))}
        self.controls = Controls(
            Config(**settings), self.watch, self.camera, lambda across, _: things[across]
        )

    @property
    def keys(self):
        return self.controls.hands.keys(ACCOUNT)

    @property
    def last_line(self):
        return self.watch.chat.lines[-1].text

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
def desk():
    return Desk()


def test_held_keys_go_oldest_first_and_taps_are_counted(desk):
    desk.tap("space", "space")
    desk.press("d", "w", "z", "left_shift")
    desk.controls.key_down("w", True, 0.0)
    presses = {"jump": 2, "turn_right": 1, "forward": 1, "step_left": 1}
    assert desk.keys == topics.Keys(ACCOUNT, ("turn_right", "forward", "step_left"), True, presses)


def test_an_action_is_held_until_both_its_keys_are_up(desk):
    desk.press("w")
    desk.tap("up")
    assert (desk.keys.held, desk.keys.presses) == (("forward",), {"forward": 1})


def test_with_run_by_default_shift_walks():
    desk = Desk(run_by_default=True)
    assert desk.keys.run
    desk.press("right_shift")
    assert not desk.keys.run


def test_auto_run_lasts_through_turns_and_chat_until_forward_or_back(desk):
    desk.tap("q", "a")
    desk.enter("on my way")
    assert (desk.keys.held, desk.keys.run) == (("forward",), True)
    desk.tap("s")
    assert (desk.keys.held, desk.keys.run) == ((), False)


def test_losing_focus_lets_go_of_keys_and_mouse(desk):
    desk.press("q", "a", "m")
    desk.controls.focus(False, 0.0)
    assert desk.keys.held == ()
    assert not desk.controls.wants_mouse


def test_tab_stops_the_character_and_the_keys_then_fly_the_camera(desk):
    desk.press("w", "tab")
    assert (desk.camera.mode, desk.keys.held) == (Mode.FLY, ())
    desk.camera.pitch = 0.0
    desk.press("up", "space", "q")
    desk.controls.fly(1.0)
    assert desk.camera.eye == pytest.approx((0, 15, 15))
    assert (desk.keys.held, desk.keys.presses) == ((), {"forward": 1})
    desk.press("tab")
    assert (desk.camera.mode, desk.keys.held) == (Mode.CHASE, ())


def test_the_mouse_turns_the_character_only_while_captured_behind_it(desk):
    desk.controls.mouse_moved(100, 100)
    assert (desk.keys.mouse_turn, desk.camera.pitch) == (0, 0.35)
    desk.controls.drag(True)
    desk.controls.mouse_moved(100, 100)
    assert desk.keys.mouse_turn == pytest.approx(15)
    assert desk.camera.pitch > 0.6
    desk.tap("o")
    desk.controls.mouse_moved(100, 0)
    assert desk.keys.mouse_turn == pytest.approx(15)


def test_escape_frees_the_mouse_before_it_stops_anything(desk):
    desk.tap("m", "escape")
    assert not desk.controls.wants_mouse
    assert desk.sent == []
    desk.tap("escape")
    assert [type(message) for message in desk.sent] == [topics.Cancel]


def test_a_click_selects_and_a_double_click_or_e_uses(desk):
    for now in (10.0, 11.0):
        desk.controls.click(DOOR, 0.5, now)
    assert (desk.controls.selected, desk.sent) == (7, [])
    for now in (11.2, 11.3):
        desk.controls.click(DOOR, 0.5, now)
    desk.tap("e", "escape", "e")
    uses = [(message.target, message.by_person) for message in desk.sent if isinstance(message, topics.Use)]
    assert uses == [(7, True), (7, True), (0, True)]


def test_a_click_on_the_ground_goes_there_unless_it_only_raised_the_window(desk):
    desk.controls.focus(True, 5.0)
    for now in (5.01, 6.0):
        desk.controls.click(GROUND, 0.5, now)
    [goto] = desk.sent
    assert (type(goto), goto.position, goto.by_person) == (topics.GoTo, town(1, 2), True)


def test_typing_never_moves_the_character(desk):
    desk.press("d", "enter")
    desk.type("was a quiz")
    desk.press("tab", "left")
    assert (desk.keys.held, desk.keys.presses, desk.camera.mode) == ((), {"turn_right": 1}, Mode.CHASE)
    assert desk.watch.chat.draft == "was a quiz"


def test_the_key_that_opens_the_chat_is_not_typed_but_a_slash_is():
    desk = Desk(keys={"chat": "t"})
    desk.type("that")
    assert desk.watch.chat.draft == "hat"
    desk.tap("escape")
    desk.type("/loc")
    assert desk.watch.chat.draft == "/loc"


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
def test_what_is_said(desk, line, text, to):
    desk.watch.apply(topics.Heard(ACCOUNT, "tell", "psst", "Carol"), 0.0)
    desk.enter(line)
    [say] = desk.sent
    assert (say.text, say.to) == (text, to)


@pytest.mark.parametrize(
    ("line", "advice"),
    [("/tell Bob", "/tell NAME"), ("/r hi", "Nobody"), ("/tlel Bob, a secret", "no /tlel")],
)
def test_a_mistaken_command_is_not_said_aloud(desk, line, advice):
    desk.enter(line)
    assert desk.sent == []
    assert advice in desk.last_line


def test_loc_shows_and_copies_a_place_that_reads_back(desk):
    desk.enter("/loc")
    assert parse_place(desk.last_line).position.distance_to(town(84, 7.1)) < 1e-4
    assert desk.controls.to_copy in desk.last_line


def test_the_oldest_question_is_answered_by_yes_or_no():
    desk = Desk()
    desk.enter("/yes")
    assert (desk.sent, desk.last_line) == ([], "There is no question to answer.")
    asked = (topics.OpenQuestion(5, "Trade?"), topics.OpenQuestion(6, "Join?"))
    desk.watch.apply(topics.OpenQuestions(ACCOUNT, asked), 0.0)
    desk.enter("/yes")
    desk.enter("/NO")
    assert [(each.question, each.yes) for each in desk.sent] == [(5, True), (5, False)]
