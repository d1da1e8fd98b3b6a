"""Routes keyboard and mouse events to ImGui and the panels, and tracks mouse capture and window focus."""

import math
from collections.abc import Callable
from typing import Final

from common.handlers import marked
from services.view.camera import Mode
from services.view.config import ViewConfig
from services.view.hud import Hud
from services.view.scene.world_scene import Pick

_FOCUSING_CLICK_SECONDS: Final = 0.1  # a click this soon after the window came forward only brought it there


class Controls:
    def __init__(self, config: ViewConfig, hud: Hud, pick: Callable[[float, float], Pick]) -> None:
        self._config, self._hud, self.ui = config, hud, hud.ui
        self.ui.pick = pick
        self._top_down = hud.ui.panels[::-1]
        self._actions = {
            name: method for panel in hud.ui.panels for (name, _), method in marked(panel, "key_action")
        }
        self._gui = hud.ui.gui
        self._held: dict[str, str] = {}  # the action of each key that is down
        self._opened_a_field = False  # the last key did, so its letter is not to be typed
        self._dragging = self._pointer_moved = False
        self._focused_at = -math.inf

    @property
    def wants_mouse(self) -> bool:
        return self.ui.mouse_look or self._dragging

    # The keyboard

    def key_down(self, key: str, repeated: bool, now: float) -> None:
        self.ui.now, was_typing = now, self._gui.typing
        self._gui.modifier(key, True)
        if (
            self._pointer_moved
        ):  # the key may act on what is under the mouse, and no frame may have come since
            self._lay_out()
        if any(panel.key_down(key, repeated) for panel in self._top_down):
            self._lay_out()
        elif repeated:  # a text field repeats keys by itself
            return
        elif was_typing:
            self._gui.key(key, True)
            self._lay_out()
        else:
            self._act(key)
        self._opened_a_field = self._gui.typing and not was_typing

    def key_up(self, key: str) -> None:
        self._opened_a_field = False
        self._gui.modifier(key, False)
        self._gui.key(key, False)
        self.ui.movement.release(key)
        if action := self._held.pop(key, None):
            for panel in self._top_down:
                panel.action_ended(action)
        if self._gui.typing:
            self._lay_out()

    def letter(self, text: str) -> None:
        if self._gui.typing and not self._opened_a_field:
            self._gui.letter(text)
            self._lay_out()
        elif not self._gui.typing and any(panel.letter(text) for panel in self._top_down):
            self._lay_out()

    def paste(self, text: str) -> None:
        if self._gui.typing:
            self._gui.paste(text)
            self._lay_out()

    def _act(self, key: str) -> None:
        if action := self.ui.bindings.get(key):
            self._held[key] = action
        if action in self._actions:
            self._actions[action]()
            self._lay_out()
        elif action:
            self.ui.movement.press(key, action)
        elif key == "escape" and self.wants_mouse:
            self._free_mouse()
        elif key == "escape" and not self._hud.close_top_window():
            any(panel.escape() for panel in self._top_down)

    # The mouse

    def point(self, at: tuple[float, float] | None) -> None:
        """The mouse is at those fractions of the window, or outside it."""
        self._gui.point(None if self.wants_mouse else at)
        self._pointer_moved = True

    def wheel(self, notches: float) -> None:
        self._lay_out()
        if self._gui.wants_mouse:
            self._gui.wheel(notches)
        else:
            any(panel.wheel(notches) for panel in self._top_down)

    def mouse_moved(self, right: float, down: float) -> None:
        """By that many pixels. While the mouse is captured, it turns the camera or the character."""
        if self.wants_mouse:
            camera, degrees = self.ui.camera, self._config.mouse_sensitivity
            camera.look(right * degrees, down * (-degrees if self._config.invert_mouse else degrees))
            if camera.mode is Mode.CHASE:
                self.ui.movement.mouse_turn += right * degrees

    def drag(self, begins: bool) -> None:
        """The right button, which over a panel is the panel's."""
        self._gui.button(right=True, down=begins)
        self._lay_out()
        self._dragging = begins and not self._gui.wants_mouse

    def click(self, across: float, down: float, now: float) -> None:
        """The left button goes down at those fractions of the window, on a panel or else on the world."""
        self.ui.now = now
        if self.ui.mouse_look:
            self.ui.mouse_look = False
            return
        if self._dragging:
            return
        self._gui.point((across, down))
        self._lay_out()  # ImGui must know what is under the mouse before the button goes down
        self._gui.button(right=False, down=True)
        self._lay_out()
        if not self._gui.wants_mouse and now - self._focused_at > _FOCUSING_CLICK_SECONDS:
            guid, place = self.ui.pick(across, down)
            for panel in self._top_down:
                panel.click_world(guid, place)

    def release(self, across: float, down: float, now: float) -> None:
        """The left button comes up."""
        self.ui.now = now
        self.point((across, down))
        self._lay_out()
        self._gui.button(right=False, down=False)
        self._lay_out()

    def focus(self, gained: bool, now: float) -> None:
        if gained:
            self._focused_at = now
        else:
            for key in list(self._held):
                self.key_up(key)
            self.ui.movement.release_all()
            self._gui.release_all()
            self.ui.items.dragged = None  # or it would be dropped where it is
            self._free_mouse()

    def _lay_out(self) -> None:
        was_typing, self._pointer_moved = self._gui.typing, False
        self._gui.settle()
        self._hud.lay_out(self.ui.now)
        if self._gui.typing and not was_typing:
            self.ui.movement.release_all(keep_auto_run=True)
        if self._gui.copied:
            self.ui.to_copy, self._gui.copied = self._gui.copied, ""

    def _free_mouse(self) -> None:
        self.ui.mouse_look = self._dragging = False
