"""The camera's keys and wheel, and the hint that says how to leave its mode."""

from typing import ClassVar, Final

from common.bus import topics
from common.handlers import on
from services.view.camera import FLYING_SPEED, Mode
from services.view.ui import colours, gauges
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame, Panel, UiState

_FLYING_TURN: Final = 100.0  # degrees a second
_FLYING_BOOST: Final = 6.0
_HINTS: Final = {
    Mode.ORBIT: "Orbit camera  ·  {orbit}: back",
    Mode.FLY: "Fly camera  ·  {fly}: back to the character",
}


class CameraPanel(Panel):
    HELD_KEYS: ClassVar = {"sink": ("c",)}
    HELP = (
        ("Right button", "Hold to turn and look with the mouse"),
        ("{mouse_look}", "The same with no button"),
        ("Wheel", "Zoom"),
        ("Esc", "Free the mouse, close a panel, or stop"),
        ("{orbit}", "Orbit camera"),
        ("{fly}", "Fly camera: {jump} rises, {sink} sinks"),
    )

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._hints = {mode: hint.format_map(key_labels(ui.bindings)) for mode, hint in _HINTS.items()}

    @key_action("fly", "tab")
    def _toggle_fly(self) -> None:
        self._set_mode(Mode.CHASE if self.ui.camera.mode is Mode.FLY else Mode.FLY)

    @key_action("orbit", "o")
    def _toggle_orbit(self) -> None:
        self._set_mode(Mode.CHASE if self.ui.camera.mode is Mode.ORBIT else Mode.ORBIT)

    @key_action("mouse_look", "m")
    def _toggle_mouse_look(self) -> None:
        self.ui.mouse_look = not self.ui.mouse_look

    @on(topics.Teleported)
    def _return_to_character(self, _: topics.Teleported) -> None:
        if self.ui.camera.mode is Mode.FLY:
            self._set_mode(Mode.CHASE)

    def wheel(self, notches: float) -> bool:
        self.ui.camera.zoom(notches)
        return True

    def update(self, seconds: float) -> None:
        camera, holds = self.ui.camera, self.ui.movement.holds
        if camera.mode is not Mode.FLY:
            return

        def axis(more: str, less: str) -> float:
            return (holds(more) - holds(less)) * seconds

        speed = FLYING_SPEED * (_FLYING_BOOST if holds("run") else 1.0)
        camera.look(axis("turn_right", "turn_left") * _FLYING_TURN, 0.0)
        camera.fly(
            axis("step_right", "step_left") * speed,
            axis("forward", "back") * speed,
            axis("jump", "sink") * speed,
        )

    @property
    def visible(self) -> bool:
        return self.ui.mouse_look or (self.ui.panels_shown and self.ui.camera.mode in _HINTS)

    def draw(self, frame: HudFrame) -> None:
        hint = "Esc frees the mouse" if self.ui.mouse_look else self._hints[self.ui.camera.mode]
        overlay = frame.overlay
        top = gauges.power_bar_top(overlay) + 1.5 * overlay.line_height
        overlay.text(overlay.width / 2, top, hint, colours.GREY, 0.5)

    def _set_mode(self, mode: Mode) -> None:
        if Mode.FLY in (mode, self.ui.camera.mode):
            self.ui.movement.release_all()
        self.ui.movement.steering = mode is not Mode.FLY
        self.ui.camera.set_mode(mode)
