"""Routes keyboard and mouse events to the panels, and keeps track of mouse capture and window focus."""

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
        self._config, self._hud, self._pick, self.ui = config, hud, pick, hud.ui
        self._top_down = hud.ui.panels[::-1]
        self._actions = {
            name: method for panel in hud.ui.panels for (name, _), method in marked(panel, "key_action")
        }
        self._dragging = False
        self._focused_at = -math.inf

    @property
    def wants_mouse(self) -> bool:
        return self.ui.mouse_look or self._dragging

    def key_down(self, key: str, repeated: bool, now: float) -> None:
        self.ui.now = now
        if any(panel.key_down(key, repeated) for panel in self._top_down) or repeated:
            return
        action = self.ui.bindings.get(key)
        if action in self._actions:
            self._actions[action]()
        elif action:
            self.ui.movement.press(key, action)
        elif key == "escape" and self.wants_mouse:
            self._free_mouse()
        elif key == "escape":
            any(panel.escape() for panel in self._top_down)

    def key_up(self, key: str) -> None:
        self.ui.movement.release(key)

    def letter(self, text: str) -> None:
        any(panel.letter(text) for panel in self._top_down)

    def paste(self, text: str) -> None:
        any(panel.paste(text) for panel in self._top_down)

    def wheel(self, notches: float) -> None:
        any(panel.wheel(notches) for panel in self._top_down)

    def mouse_moved(self, right: float, down: float) -> None:
        """By that many pixels. While the mouse is captured, it turns the camera or the character."""
        if self.wants_mouse:
            camera, degrees = self.ui.camera, self._config.mouse_sensitivity
            camera.look(right * degrees, down * (-degrees if self._config.invert_mouse else degrees))
            if camera.mode is Mode.CHASE:
                self.ui.movement.mouse_turn += right * degrees

    def drag(self, begins: bool) -> None:
        self._dragging = begins

    def click(self, across: float, down: float, now: float) -> None:
        """At those fractions of the window. It reaches the world only if no panel takes it."""
        self.ui.now = now
        if self.ui.mouse_look:
            self.ui.mouse_look = False
            return
        if self._dragging or now - self._focused_at <= _FOCUSING_CLICK_SECONDS:
            return
        if not self._hud.click(across, down):
            guid, place = self._pick(across, down)
            for panel in self._top_down:
                panel.click_world(guid, place)

    def focus(self, gained: bool, now: float) -> None:
        if gained:
            self._focused_at = now
        else:
            self.ui.movement.release_all()
            self._free_mouse()

    def _free_mouse(self) -> None:
        self.ui.mouse_look = self._dragging = False
