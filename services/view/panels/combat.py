"""Combat mode and attacks: their keys, the power bar, and the buttons above the hot bar."""

import math
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages.flags import EquipLocation
from services.view.ui import gauges, imgui
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.targets import select_foe
from services.view.ui.window_panel import Placement, WindowPanel

TAP_SECONDS: Final = 0.3  # a key that is held for longer charges the blow
CHARGE_SECONDS: Final = 1.0

_MELEE_METRES: Final = 4.0
_MELEE_LINGERS: Final = 1.0  # seconds, in which the foe is seen to fall
_GRAB: Final = (0.85, 0.5, 0.12, 0.5)
_MELEE_WEAPONS: Final = EquipLocation.MELEE_WEAPON | EquipLocation.TWO_HANDED
_POWER_STEP: Final = 0.25
_HEIGHTS: Final[tuple[topics.Height, ...]] = ("low", "middle", "high")


class CombatPanel(WindowPanel):
    TITLE = "Combat"
    PLACE = Placement((0.5, 1), (0, -62))
    NARROW_PLACE = Placement((1, 1), (-6, -96))
    CLOSABLE = False
    HELP = (
        ("{attack}", "Attack the target, or the nearest monster. Hold to set the power"),
        ("{attack_low}  ·  {attack_middle}  ·  {attack_high}", "The same: low, middle, high"),
        ("{attack_height}", "Change the height of attacks"),
        ("{less_power}  ·  {more_power}", "Less or more power"),
        ("{combat_mode}", "Combat mode, or peace"),
    )

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self.height: topics.Height = "middle"
        self.power = 0.5
        self._keys = key_labels(ui.bindings)
        self._held_since: float | None = None
        self._melee_at = -math.inf
        self._told_of_weapons = False
        self._asked: tuple[int, topics.Height, float] | None = None  # in the last Attack

    @key_action("combat_mode", "r", "grave_accent")
    def _toggle_mode(self) -> None:
        at_peace = self._state.mode == "peace"
        self.ui.client.command(topics.SetMode, mode=self._mode_of_weapon() if at_peace else "peace")

    @key_action("attack", "f")
    def _begin_charge(self) -> None:
        self._held_since = self.ui.now

    @key_action("attack_low", "delete")
    def _begin_low(self) -> None:
        self.height, self._held_since = "low", self.ui.now

    @key_action("attack_middle", "end")
    def _begin_middle(self) -> None:
        self.height, self._held_since = "middle", self.ui.now

    @key_action("attack_high", "page_down")
    def _begin_high(self) -> None:
        self.height, self._held_since = "high", self.ui.now

    @key_action("attack_height", "g")
    def _next_height(self) -> None:
        self.height = _HEIGHTS[(_HEIGHTS.index(self.height) + 1) % len(_HEIGHTS)]
        self._revise_attack()

    @key_action("less_power", "minus", "insert")
    def _lower_power(self) -> None:
        self.power = max(self.power - _POWER_STEP, 0.0)
        self._revise_attack()

    @key_action("more_power", "equal", "page_up")
    def _raise_power(self) -> None:
        self.power = min(self.power + _POWER_STEP, 1.0)
        self._revise_attack()

    def update(self, seconds: float) -> None:
        client, state = self.ui.client, self._state
        foe = client.replica.position_of(state.attacking) if state.mode == "melee" else None
        if foe and (here := client.position) and here.distance_to(foe) < _MELEE_METRES:
            self._melee_at = self.ui.now
        self.ui.camera.in_melee = self.ui.now - self._melee_at < _MELEE_LINGERS

    @on(topics.CombatReport)
    def _point_out_bare_hands(self, report: topics.CombatReport) -> None:
        """At the first blow, since the sim takes up again a weapon that it put away for a spell."""
        ui, state = self.ui, self._state
        if self._told_of_weapons or not (self._asked and report.target == state.attacking):
            return
        if state.mode == "melee" and not self._wielded_locations() & _MELEE_WEAPONS:
            self._told_of_weapons = True
            ui.note("You are fighting bare-handed. To wield a weapon, double-click on it in the packs.")

    def double_click(self, guid: int) -> bool:
        info = self.ui.client.objects.get(guid)
        if info is None or info.kind != "monster" or info.dead or self._state.mode == "peace":
            return False
        self._attack(guid)
        return True

    def action_ended(self, action: str) -> None:
        if (
            action in ("attack", "attack_low", "attack_middle", "attack_high")
            and self._held_since is not None
        ):
            if (charge := self._charge) is not None:
                self.power = round(charge, 2)
            self._held_since = None
            self._attack(select_foe(self.ui))

    @property
    def _state(self) -> topics.CombatState:
        return self.ui.client.state(topics.CombatState)

    @property
    def _charge(self) -> float | None:
        if self._held_since is None or (held := self.ui.now - self._held_since) < TAP_SECONDS:
            return None
        return min((held - TAP_SECONDS) / CHARGE_SECONDS, 1.0)

    def _attack(self, target: int) -> None:
        """Asking again for the attack that is under way would only break off its series of blows."""
        asked = target, self.height, self.power
        if target and (asked != self._asked or self._state.attacking != target):
            self._asked = asked
            self.ui.client.command(topics.Attack, target=target, height=self.height, power=self.power)

    def _revise_attack(self) -> None:
        if self._asked and self._asked[0] == self._state.attacking:
            self._attack(self._asked[0])

    def _wielded_locations(self) -> int:
        client, locations = self.ui.client, 0
        for guid in client.state(topics.Possessions).wielded:
            if (info := client.objects.get(guid)) and info.item:
                locations |= info.item.location
        return locations

    def _mode_of_weapon(self) -> topics.Mode:
        locations = self._wielded_locations()
        if locations & EquipLocation.CASTER:
            return "magic"
        return "missile" if locations & EquipLocation.MISSILE_WEAPON else "melee"

    # Drawing

    @property
    def visible(self) -> bool:
        ui = self.ui
        target = ui.client.objects.get(ui.selected)
        wanted = self._state.mode != "peace" or (target is not None and target.kind == "monster")
        return (wanted and ui.panels_shown and ui.interactive) or self._held_since is not None

    def flags(self) -> "imgui.WindowFlags":
        return imgui.WindowFlags.NO_TITLE_BAR | imgui.WindowFlags.NO_FOCUS_ON_APPEARING

    def contents(self, frame: HudFrame) -> None:
        state, keys, unit = self._state, self._keys, self.ui.gui.unit
        measure = "Accuracy" if state.mode == "missile" else "Power"
        if (charge := self._charge) is not None:
            gauges.power_bar(frame.overlay, charge, measure)
        if imgui.button(f"{state.mode.title()}###mode", (70 * unit, 0)):
            self._toggle_mode()
        imgui.set_item_tooltip(f"Change between combat mode and peace. Key: {keys['combat_mode']}")
        imgui.same_line()
        if imgui.button(f"{self.height.title()}###height", (66 * unit, 0)):
            self._next_height()
        imgui.set_item_tooltip(f"The height of attacks. Key: {keys['attack_height']}")
        imgui.same_line()
        imgui.set_next_item_width(140 * unit)
        flags = imgui.SliderFlags.NO_INPUT
        imgui.push_style_color(imgui.Col.SLIDER_GRAB, _GRAB)  # the text must show through it
        moved, percent = imgui.slider_int(
            "##power", round(self.power * 100), 0, 100, f"{measure} %d%%", flags
        )
        imgui.pop_style_color()
        if moved:
            self.power = percent / 100
        if imgui.is_item_deactivated_after_edit():
            self._revise_attack()
        imgui.set_item_tooltip(f"More is slower. Keys: {keys['less_power']} and {keys['more_power']}")
        imgui.same_line()
        if imgui.button("Stop###attack" if state.attacking else "Attack###attack", (66 * unit, 0)):
            if state.attacking:
                self.ui.client.command(topics.Cancel)
            else:
                self._attack(select_foe(self.ui))
        imgui.set_item_tooltip("Key: Esc" if state.attacking else f"Key: {keys['attack']}")
