"""The target: the key for the next one, its name and health at the top, and the marker round it."""

from typing import Final

from common.bus import topics
from common.handlers import on
from services.view.ui import colours, gauges, widgets
from services.view.ui.items import can_be_taken
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.overlay import Overlay, packed
from services.view.ui.panel import DrawnWorld, HudFrame, Panel, UiState
from services.view.ui.targets import is_foe, monsters_by_distance
from services.view.ui.widgets import MARGIN, PADDING, Rect

_FRAME_WIDTH: Final = 210
_HOSTILE: Final = (1.0, 0.36, 0.28, 1.0)
_HEALTH: Final = gauges.VITAL_COLOURS["health"]
_USES: Final = {
    "corpse": "loot",
    "container": "open",
    "vendor": "shop",
    "npc": "talk",
    "portal": "enter",
    "player": "trade",
}


class TargetPanel(Panel):
    HELP = (("{next_target}", "Select the next monster; with Shift, the one before"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._keys = {action: keys.partition(",")[0] for action, keys in key_labels(ui.bindings).items()}
        self._watched = 0  # the selection when the server was last asked for a creature's health
        self._fallen = 0  # a target that has died, whose corpse is to be selected

    @key_action("next_target", "t")
    def _select_next(self) -> None:
        ui, monsters = self.ui, monsters_by_distance(self.ui.client)
        if not monsters:
            ui.note("There is no monster nearby.")
        elif ui.selected in monsters:
            step = -1 if ui.gui.holds("shift") else 1
            ui.selected = monsters[(monsters.index(ui.selected) + step) % len(monsters)]
        else:
            ui.selected = monsters[0]

    @on(topics.CombatReport)
    def _select_attacker(self, report: topics.CombatReport) -> None:
        attacker, selected = map(self.ui.client.objects.get, (report.source, self.ui.selected))
        can_wait = selected is None or selected.dead or selected.role == "corpse"
        if attacker and attacker.kind == "monster" and not attacker.dead and can_wait:
            self.ui.selected = attacker.guid

    @on(topics.CombatState)
    def _select_victim(self, state: topics.CombatState) -> None:
        """A bot's victim, or one that was being fought before this window opened."""
        if state.attacking and not is_foe(self.ui.client.objects.get(self.ui.selected)):
            self.ui.selected = state.attacking

    @on(topics.ObjectSeen)
    def _select_corpse(self, seen: topics.ObjectSeen) -> None:
        info, ui = seen.object, self.ui
        if info.dead and info.guid == ui.selected:
            self._fallen = info.guid
        elif self._fallen and info.corpse_of == self._fallen and ui.selected in (0, self._fallen):
            ui.selected, self._fallen = info.guid, 0

    def update(self, seconds: float) -> None:
        """The server tells the health of only the one creature that was last asked about."""
        ui = self.ui
        if ui.selected != self._watched:
            self._watched, told_of = ui.selected, ui.client.state(topics.CombatState).selected
            if ui.interactive and ui.selected != told_of and is_foe(ui.client.objects.get(ui.selected)):
                ui.client.ask(topics.Select, target=ui.selected)

    def draw(self, frame: HudFrame) -> None:
        if frame.world and (info := frame.world.state.objects.get(self.ui.selected)):
            _draw_marker(frame.overlay, frame.world, info)
            self._draw_frame(frame.overlay, info)

    def _draw_frame(self, overlay: Overlay, info: topics.ObjectInfo) -> None:
        unit, step, middle = overlay.unit, overlay.line_height, overlay.width / 2
        name, hint = widgets.shown_name(info.name), self._hint(info)
        width, top = max(_FRAME_WIDTH * unit, overlay.text_width(name)), (MARGIN + PADDING) * unit
        rows = 1 + (info.health is not None) + bool(hint)
        widgets.backdrop(overlay, Rect(middle - width / 2, top, width, rows * step))
        overlay.text(middle, top - 2 * unit, name, colours.GOLD, 0.5)
        if info.health is not None:
            top += step
            area, text = Rect(middle - width / 2, top, width, step - 2 * unit), f"{info.health:.0%}"
            gauges.gauge(overlay, area, info.health, _HEALTH, "Dead" if info.dead else text)
        if hint:
            overlay.text(middle, top + step + unit, hint, colours.GREY, 0.5, size=0.88)

    def _hint(self, info: topics.ObjectInfo) -> str:
        if info.guid == self.ui.client.state(topics.CombatState).attacking:
            return "Attacking"
        if info.kind == "monster":
            action, does = "attack", "" if info.dead else "attack"
        else:
            action, does = "use", _USES.get(info.role or info.kind, "use" * info.usable)
            does = "pick up" if can_be_taken(info) else does
        shown = does and self.ui.interactive and action in self._keys
        return f"Press {self._keys[action]} to {does}" if shown else ""


def _draw_marker(overlay: Overlay, world: DrawnWorld, info: topics.ObjectInfo) -> None:
    """Four corners round the object, and its health above them."""
    if not (posed := world.scene.dynamic_objects.posed.get(info.guid)):
        return
    model, (x, y, z) = posed
    feet, head = world.view.project_world([(x, y, z), (x, y, z + model.height)])
    if min(feet[3], head[3]) < 0.5:
        return
    (_, bottom), (middle, top), unit = overlay.place_of(feet), overlay.place_of(head), overlay.unit
    bottom = max(bottom + 3 * unit, top + 18 * unit)
    half = max((bottom - top) * 0.36, 14 * unit)
    arm, ink = min(half / 2, 12 * unit), packed(_HOSTILE if info.kind == "monster" else colours.GOLD)
    for across, inward in ((middle - half, arm), (middle + half, -arm)):
        for down, along in ((top, arm), (bottom, -arm)):
            overlay.lines([(across + inward, down), (across, down), (across, down + along)], ink, 2 * unit)
    if info.health is not None:
        gauges.gauge(
            overlay, Rect(middle - 28 * unit, top - 10 * unit, 56 * unit, 6 * unit), info.health, _HEALTH
        )
