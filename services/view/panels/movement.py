"""Moving the character: the movement keys, auto-run, a jump's power bar, and a click on the ground."""

from typing import ClassVar

from common.bus import topics
from common.handlers import on
from common.position import Position
from services.view.ui import gauges
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame, Panel


class MovementPanel(Panel):
    HELD_KEYS: ClassVar = {
        "forward": ("w", "up"),
        "back": ("s", "down"),
        "turn_left": ("a", "left"),
        "turn_right": ("d", "right"),
        "step_left": ("z",),
        "step_right": ("x",),
        "run": ("left_shift", "right_shift"),
        "jump": ("space",),
    }
    HELP = (
        ("{forward}", "Forward"),
        ("{back}", "Back"),
        ("{turn_left}  ·  {turn_right}", "Turn"),
        ("{step_left}  ·  {step_right}", "Sidestep"),
        ("{run}", "Hold to run, or to walk when running"),
        ("{auto_run}", "Keep running"),
        ("{jump}", "Hold and let go to jump"),
    )

    @key_action("auto_run", "q", "num_lock")
    def _toggle_auto_run(self) -> None:
        movement = self.ui.movement
        movement.auto_run = movement.steering and not movement.auto_run

    @on(topics.Teleported)
    def _end_auto_run(self, _: topics.Teleported) -> None:
        self.ui.movement.auto_run = False

    def click_world(self, guid: int, place: Position | None) -> None:
        if place:
            self.ui.movement.auto_run = False
            self.ui.client.command(topics.GoTo, position=place)

    def escape(self) -> bool:
        self.ui.movement.auto_run = False
        self.ui.client.command(topics.Cancel)
        return True

    def draw(self, frame: HudFrame) -> None:
        if extent := self.ui.client.state(topics.JumpCharge).extent:
            gauges.power_bar(frame.overlay, extent, "Jump")
