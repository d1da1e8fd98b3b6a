"""Which panes are drawn, and what they say."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Final

from common.coordinates import map_text
from common.text import printable
from services.view.camera import Camera, Mode
from services.view.client_state import ClientState
from services.view.controls.controls import Controls
from services.view.hud import panes
from services.view.hud.canvas import HudCanvas
from services.view.scene.world_scene import FrameState, WorldScene

_LONGEST_QUESTION: Final = 600
_HELP: Final = (
    ("{forward}", "Forward"),
    ("{back}", "Back"),
    ("{turn_left}  ·  {turn_right}", "Turn"),
    ("{step_left}  ·  {step_right}", "Sidestep"),
    ("{run}", "Hold to run, or to walk when running"),
    ("{auto_run}", "Keep running"),
    ("{jump}", "Hold and let go to jump"),
    ("{use}", "Use what is selected, or the nearest thing"),
    ("Click", "Select an object, or go to a place"),
    ("Double-click", "Use an object"),
    ("Right button", "Hold to turn and look with the mouse"),
    ("{mouse_look}", "The same with no button"),
    ("Wheel", "Zoom"),
    ("Esc", "Free the mouse, or stop"),
    ("{orbit}", "Orbit camera"),
    ("{fly}", "Fly camera: {jump} rises, {sink} sinks"),
    ("{chat}", "Chat: /tell, /reply, /emote, /yes, /no, /loc, @commands"),
    ("{panes}", "Hide the panes"),
    ("{figures}", "Frame time, tick time and ping"),
    ("{help}", "These keys"),
)
_MODE_HINTS: Final = {
    Mode.CHASE: "{help}: keys",
    Mode.ORBIT: "Orbit camera  ·  {orbit}: back",
    Mode.FLY: "Fly camera  ·  {fly}: back to the character",
}


class Overlay:
    def __init__(self, canvas: HudCanvas, client: ClientState, controls: Controls, camera: Camera) -> None:
        self._canvas, self._client, self._controls, self._camera = canvas, client, controls, camera
        self._keys = _key_labels(controls.bindings)

    def draw_surroundings(self, scene: WorldScene, state: FrameState) -> None:
        """Names, the selection, the radar, and whether something near is still to come."""
        canvas, selected = self._canvas, self._controls.selected
        if scene.loading_nearby:
            panes.banner(canvas, "Loading…", 58 * canvas.unit)
        if not (self._controls.showing["panes"] and scene.view):
            return
        bodies, player, objects = state.bodies, state.player, state.objects
        own = 0 if self._camera.mode is Mode.FLY else int(bodies.guids[player])
        panes.names(
            canvas,
            scene.view,
            (pair for guid, pair in scene.dynamic_objects.posed.items() if guid != own),
            selected,
        )
        canvas.end_layer()
        place = map_text(bodies.position(player)) or "Indoors"
        panes.radar(canvas, state, scene.view.heading, selected, place)
        if selected in objects:
            panes.banner(canvas, panes.shown_name(objects[selected].name), 19 * canvas.unit, panes.GOLD)

    def draw_panes(
        self, now: float, status_message: str, figures: list[tuple[str, str]], hints: bool
    ) -> None:
        canvas, controls, character = self._canvas, self._controls, self._client.character
        top = 0.0
        if controls.showing["panes"] and character and character.name:
            top = panes.vitals(canvas, character)
        if controls.showing["panes"] or self._client.chat.draft is not None:
            panes.chat(canvas, self._client.chat, now)
        if controls.mouse_look:
            panes.hint(canvas, "Esc frees the mouse")
        elif controls.showing["panes"] and hints:
            panes.hint(canvas, _MODE_HINTS[self._camera.mode].format_map(self._keys))
        if figures:
            panes.table(canvas, figures, top)
        if controls.showing["help"]:
            canvas.end_layer()
            panes.table(
                canvas, [(keys.format_map(self._keys), does.format_map(self._keys)) for keys, does in _HELP]
            )
        elif question := self._client.question:
            asked = printable(" ".join(question.text.split())[:_LONGEST_QUESTION])
            panes.banner(canvas, f"{asked}  Type /yes or /no.", canvas.height * 0.2, panes.GOLD)
        elif status_message:
            panes.banner(canvas, status_message, canvas.height * 0.3)


def _key_labels(bindings: Mapping[str, str]) -> Mapping[str, str]:
    """The keys of each action, as a person would name them."""
    labels: dict[str, list[str]] = defaultdict(list)
    for key, action in bindings.items():
        side, _, modifier = key.partition("_")
        either = side in ("left", "right") and bindings.get(f"left_{modifier}") == bindings.get(
            f"right_{modifier}"
        )
        label = (modifier if either and modifier else key).replace("kp_", "keypad ").replace("_", " ").title()
        if label not in labels[action]:
            labels[action].append(label)
    return defaultdict(lambda: "(no key)", {action: ", ".join(keys) for action, keys in labels.items()})
