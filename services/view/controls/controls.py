"""What each key, click and movement of the mouse does."""

import math
from collections.abc import Callable
from typing import Final

from common.bus import topics
from common.coordinates import loc_text
from services.view.camera import FLYING_SPEED, Camera, Mode
from services.view.client_state import ClientState
from services.view.config import ViewConfig, key_bindings
from services.view.controls import chat_commands
from services.view.controls.movement_keys import MovementKeys
from services.view.scene.world_scene import Pick

DOUBLE_CLICK_SECONDS: Final = 0.4

_FOCUSING_CLICK_SECONDS: Final = 0.1  # a click this soon after the window came forward only brought it there
_FLYING_TURN: Final = 100.0  # degrees a second
_FLYING_BOOST: Final = 6.0


class Controls:
    def __init__(
        self, config: ViewConfig, client: ClientState, camera: Camera, pick: Callable[[float, float], Pick]
    ) -> None:
        self._config, self._client, self._camera, self._pick = config, client, camera, pick
        self.bindings = key_bindings(config.keys)
        self.movement = MovementKeys(config.run_by_default)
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
        chat, action = self._client.chat, self.bindings.get(key, "")
        self._opened_chat = False
        if chat.draft is not None:
            if not (repeated and action == "chat") and (line := chat.edit(key)):
                self._obey(line, now)
        elif not repeated:
            self._act(key, action)

    def key_up(self, key: str) -> None:
        self.movement.release(key)

    def letter(self, text: str) -> None:
        chat = self._client.chat
        if chat.draft is None and text == "/" and "slash" not in self.bindings:
            self._open_chat()
        elif self._opened_chat:
            self._opened_chat = False
            return
        chat.insert(text)

    def paste(self, text: str) -> None:
        self._client.chat.insert(text.strip())

    def mouse_moved(self, right: float, down: float) -> None:
        """In pixels."""
        if self.wants_mouse:
            degrees = self._config.mouse_sensitivity
            self._camera.look(right * degrees, down * (-degrees if self._config.invert_mouse else degrees))
            if self._camera.mode is Mode.CHASE:
                self.movement.mouse_turn += right * degrees

    def drag(self, begins: bool) -> None:
        self._dragging = begins

    def wheel(self, notches: float) -> None:
        if self._client.chat.draft is None:
            self._camera.zoom(notches)
        else:
            self._client.chat.scroll(round(notches))

    def click(self, across: float, down: float, now: float) -> None:
        """At those fractions of the window."""
        if self.mouse_look:
            self.mouse_look = False
        elif not self._dragging and now - self._focused_at > _FOCUSING_CLICK_SECONDS:
            guid, place = self._pick(across, down)
            again = guid == self.selected and now - self._clicked_at < DOUBLE_CLICK_SECONDS
            self.selected, self._clicked_at = guid, -math.inf if again else now
            if guid and again:
                self._client.command(topics.Use, target=guid)
            elif place:
                self.movement.auto_run = False
                self._client.command(topics.GoTo, position=place)

    def focus(self, gained: bool, now: float) -> None:
        if gained:
            self._focused_at = now
        else:
            self.movement.release_all()
            self.mouse_look = self._dragging = False

    def teleported(self) -> None:
        self.movement.auto_run = False
        if self._camera.mode is Mode.FLY:
            self._set_mode(Mode.CHASE)

    def fly(self, seconds: float) -> None:
        def axis(more: str, less: str) -> float:
            return (self.movement.holds(more) - self.movement.holds(less)) * seconds

        speed = FLYING_SPEED * (_FLYING_BOOST if self.movement.holds("run") else 1.0)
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
                self.movement.auto_run = self.movement.steering and not self.movement.auto_run
            case "use":
                self._client.command(topics.Use, target=self.selected)
            case "mouse_look":
                self.mouse_look = not self.mouse_look
            case "chat":
                self._open_chat()
                self._opened_chat = True
            case "help" | "panes" | "figures":
                self.showing[action] = not self.showing[action]
            case _:
                self.movement.press(key, action)

    def _escape(self) -> None:
        """One thing at a time, the most pressing first."""
        if self.wants_mouse:
            self.mouse_look = self._dragging = False
        elif self.showing["help"]:
            self.showing["help"] = False
        else:
            self.selected, self.movement.auto_run = 0, False
            self._client.command(topics.Cancel)

    def _set_mode(self, mode: Mode) -> None:
        if Mode.FLY in (mode, self._camera.mode):
            self.movement.release_all()
        self.movement.steering = mode is not Mode.FLY
        self._camera.set_mode(mode)

    def _open_chat(self) -> None:
        self.movement.release_all(keep_auto_run=True)
        self._client.chat.open()

    def _obey(self, line: str, now: float) -> None:
        client = self._client
        match chat_commands.understand(line, client.chat.last_teller):
            case chat_commands.Advice(text):
                client.chat.add("note", text, now)
            case _ if client.position is None:
                client.chat.add("note", "The character is not in the world, so that was not sent.", now)
            case chat_commands.Speak(text, to, literal):
                client.command(topics.Say, text=text, to=to, literal=literal)
            case chat_commands.Reply(yes) if client.question:
                client.command(topics.Answer, question=client.question.id, yes=yes)
            case chat_commands.Reply():
                client.chat.add("note", "There is no question to answer.", now)
            case chat_commands.Gesture(name):
                client.command(topics.Emote, name=name)
            case chat_commands.ShowLocation() if client.position:
                self.to_copy = loc_text(client.position)
                client.chat.add("note", f"Your location is: {self.to_copy}", now)
