"""What each key, click and movement of the mouse does."""

import math
from collections.abc import Callable
from typing import Final

from common.bus import topics
from common.coordinates import loc_text
from services.view.camera import FLYING_SPEED, Camera, Mode
from services.view.config import Config, key_bindings
from services.view.controls import typed
from services.view.controls.hands import Hands
from services.view.scene.scene import Pointed
from services.view.watch import Watch

DOUBLE_CLICK_SECONDS: Final = 0.4

_FOCUSING_CLICK_SECONDS: Final = 0.1  # a click this soon after the window came forward only brought it there
_FLYING_TURN: Final = 100.0  # degrees a second
_FLYING_BOOST: Final = 6.0


class Controls:
    def __init__(
        self, config: Config, watch: Watch, camera: Camera, point_at: Callable[[float, float], Pointed]
    ) -> None:
        self._config, self._watch, self._camera, self._point_at = config, watch, camera, point_at
        self.bindings = key_bindings(config.keys)
        self.hands = Hands(config.run_by_default)
        self.selected = 0
        self.showing = {"help": False, "panes": True, "figures": False}
        self.mouse_look = False  # the mouse turns the camera with no button held
        self.to_copy = ""  # for the window to put on the clipboard
        self._dragging = False
        self._opened_chat = False  # the last key did, so its letter is not to be typed
        self._clicked_at = self._focused_at = -math.inf

    @property
    def wants_mouse(self) -> bool:
        return self.mouse_look or self._dragging

    def key_down(self, key: str, repeated: bool, now: float) -> None:
        chat, action = self._watch.chat, self.bindings.get(key, "")
        self._opened_chat = False
        if chat.draft is not None:
            if not (repeated and action == "chat") and (line := chat.edit(key)):
                self._obey(line, now)
        elif not repeated:
            self._act(key, action)

    def key_up(self, key: str) -> None:
        self.hands.release(key)

    def letter(self, text: str) -> None:
        chat = self._watch.chat
        if chat.draft is None and text == "/" and "slash" not in self.bindings:
            self._open_chat()
        elif self._opened_chat:
            self._opened_chat = False
            return
        chat.insert(text)

    def paste(self, text: str) -> None:
        self._watch.chat.insert(text.strip())

    def mouse_moved(self, right: float, down: float) -> None:
        """In pixels."""
        if self.wants_mouse:
            degrees = self._config.mouse_sensitivity
            self._camera.look(right * degrees, down * (-degrees if self._config.invert_mouse else degrees))
            if self._camera.mode is Mode.CHASE:
                self.hands.mouse_turn += right * degrees

    def drag(self, begins: bool) -> None:
        self._dragging = begins

    def wheel(self, notches: float) -> None:
        if self._watch.chat.draft is None:
            self._camera.zoom(notches)
        else:
            self._watch.chat.scroll(round(notches))

    def click(self, across: float, down: float, now: float) -> None:
        """At those fractions of the window."""
        if self.mouse_look:
            self.mouse_look = False
        elif not self._dragging and now - self._focused_at > _FOCUSING_CLICK_SECONDS:
            guid, place = self._point_at(across, down)
            again = guid == self.selected and now - self._clicked_at < DOUBLE_CLICK_SECONDS
            self.selected, self._clicked_at = guid, -math.inf if again else now
            if guid and again:
                self._watch.command(topics.Use, target=guid)
            elif place:
                self.hands.auto_run = False
                self._watch.command(topics.GoTo, position=place)

    def focus(self, gained: bool, now: float) -> None:
        if gained:
            self._focused_at = now
        else:
            self.hands.release_all()
            self.mouse_look = self._dragging = False

    def teleported(self) -> None:
        self.hands.auto_run = False
        if self._camera.mode is Mode.FLY:
            self._set_mode(Mode.CHASE)

    def fly(self, seconds: float) -> None:
        def axis(more: str, less: str) -> float:
            return (self.hands.holds(more) - self.hands.holds(less)) * seconds

        speed = FLYING_SPEED * (_FLYING_BOOST if self.hands.holds("run") else 1.0)
        self._camera.look(axis("turn_right", "turn_left") * _FLYING_TURN, 0.0)
        self._camera.fly(
            axis("step_right", "step_left") * speed,
            axis("forward", "back") * speed,
            axis("jump", "sink") * speed,
        )

    def _act(self, key: str, action: str) -> None:
        mode = self._camera.mode
        match action:
            case "":
                if key == "escape":
                    self._escape()
            case "fly":
                self._set_mode(Mode.CHASE if mode is Mode.FLY else Mode.FLY)
            case "orbit":
                self._set_mode(Mode.CHASE if mode is Mode.ORBIT else Mode.ORBIT)
            case "auto_run":
                self.hands.auto_run = self.hands.steering and not self.hands.auto_run
            case "use":
                self._watch.command(topics.Use, target=self.selected)
            case "mouse_look":
                self.mouse_look = not self.mouse_look
            case "chat":
                self._open_chat()
                self._opened_chat = True
            case "help" | "panes" | "figures":
                self.showing[action] = not self.showing[action]
            case _:
                self.hands.press(key, action)

    def _escape(self) -> None:
        """One thing at a time, the most pressing first."""
        if self.wants_mouse:
            self.mouse_look = self._dragging = False
        elif self.showing["help"]:
            self.showing["help"] = False
        else:
            self.selected, self.hands.auto_run = 0, False
            self._watch.command(topics.Cancel)

    def _set_mode(self, mode: Mode) -> None:
        if Mode.FLY in (mode, self._camera.mode):
            self.hands.release_all()
        self.hands.steering = mode is not Mode.FLY
        self._camera.set_mode(mode)

    def _open_chat(self) -> None:
        self.hands.release_all(keep_auto_run=True)
        self._watch.chat.open()

    def _obey(self, line: str, now: float) -> None:
        watch = self._watch
        match typed.understand(line, watch.chat.last_teller):
            case typed.Advice(text):
                watch.chat.add("note", text, now)
            case _ if watch.position is None:
                watch.chat.add("note", "The character is not in the world, so that was not sent.", now)
            case typed.Speak(text, to, literal):
                watch.command(topics.Say, text=text, to=to, literal=literal)
            case typed.Answer(yes) if watch.question:
                watch.command(topics.Answer, question=watch.question.id, yes=yes)
            case typed.Answer():
                watch.chat.add("note", "There is no question to answer.", now)
            case typed.Gesture(name):
                watch.command(topics.Emote, name=name)
            case typed.ShowLocation() if watch.position:
                self.to_copy = loc_text(watch.position)
                watch.chat.add("note", f"Your location is: {self.to_copy}", now)
