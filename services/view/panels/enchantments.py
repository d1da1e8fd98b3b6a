"""The enchantments on the character, each with the time that it has left."""

import math
from typing import Final, NamedTuple

from common.bus import topics
from common.bus.poses import TICK_SECONDS
from services.view.ui import colours, imgui, spells, widgets
from services.view.ui.colours import Colour
from services.view.ui.key_actions import key_action
from services.view.ui.long_list import rows_in_view
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_ICON_SIDE: Final = 18
_ENDING_SECONDS: Final = 60


class _Row(NamedTuple):
    enchantment: topics.EnchantmentInfo
    name: str
    colour: Colour
    icon: tuple[int, ...]
    ends_at: float  # by the sim's clock


class EnchantmentsPanel(WindowPanel):
    TITLE = "Buffs"
    PLACE = Placement((0, 0), (216, 6), (270, 112))
    BUTTON = "enchantments"
    HELP = (("{enchantments}", "Enchantments, and the time that they have left"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._active: tuple[topics.EnchantmentInfo, ...] = ()
        self.rows: list[_Row] = []

    @key_action("enchantments", "n")
    def _toggle(self) -> None:
        self.toggle()

    @property
    def title(self) -> str:
        return "Enchantments"

    def time_left(self, row: _Row) -> float:
        return row.ends_at - self.ui.client.replica.snapshot.tick * TICK_SECONDS

    def contents(self, frame: HudFrame) -> None:
        ui = self.ui
        if (active := ui.client.state(topics.ActiveEnchantments).enchantments) is not self._active:
            self._active, self.rows = active, sorted(map(self._row, active), key=_order)
        if not self.rows:
            imgui.text_disabled("There are none on you.")
        right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail()[0]
        for _, row in rows_in_view(self.rows, imgui.get_text_line_height_with_spacing()):
            widgets.icon(ui, row.icon, _ICON_SIDE)
            imgui.same_line()
            imgui.text_colored(row.colour, row.name)
            hint = "" if row.enchantment.in_force else "A stronger spell takes its place for now."
            spells.spell_tooltip(ui, row.enchantment.spell, row.name, hint)
            if (left := self.time_left(row)) < math.inf:
                text = spells.time_text(left)
                imgui.same_line(right - imgui.calc_text_size(text)[0])
                imgui.text_colored(colours.BAD if left < _ENDING_SECONDS else colours.MUTED, text)

    def _row(self, each: topics.EnchantmentInfo) -> _Row:
        colour = colours.MUTED if not each.in_force else colours.PARCHMENT if each.beneficial else colours.BAD
        ends_at = math.inf if each.duration is None else each.started_at + each.duration
        return _Row(each, widgets.shown_name(each.name), colour, spells.icon_of(self.ui, each.spell), ends_at)


def _order(row: _Row) -> tuple[bool, bool, float]:
    """Harmful ones first, and then those that end soonest."""
    return not row.enchantment.in_force, row.enchantment.beneficial, row.ends_at
