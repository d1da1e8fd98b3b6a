"""The spell book: finding a spell, casting it, and putting it on the hot bar."""

from typing import Final, NamedTuple

from common.bus import topics
from services.view.ui import imgui, spells, widgets
from services.view.ui.key_actions import key_action
from services.view.ui.long_list import rows_in_view
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_ALL: Final = "All schools"
_ICON_SIDE: Final = 24
_HINT: Final = "Double-click to cast it. Drag it to the hot bar, or point at it and press a number key."


class _Row(NamedTuple):
    spell: topics.Spell
    label: str
    icon: tuple[int, ...]


class SpellBookPanel(WindowPanel):
    TITLE = "Spells"
    PLACE = Placement((0, 0), (318, 124), (280, 380))
    BUTTON = "spells"
    HELP = (("{spells}", "Spell book"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._search, self._school = "", _ALL
        self._book: tuple[topics.Spell, ...] = ()
        self._schools, self._filter = [_ALL], (self._search, self._school)
        self.rows: list[_Row] = []
        self._hovered: topics.Spell | None = None

    @key_action("spells", "b")
    def _toggle(self) -> None:
        self.toggle()

    def key_down(self, key: str, repeated: bool) -> bool:
        slot, _, number = self.ui.bindings.get(key, "").partition("_")
        if not (slot == "slot" and self._hovered and self.visible) or self.ui.gui.typing:
            return False
        self.ui.hot_bar.put(int(number) - 1, spells.shortcut_to(self.ui, self._hovered))
        return True

    def contents(self, frame: HudFrame) -> None:
        unit = self.ui.gui.unit
        imgui.set_next_item_width(-126 * unit)
        _, self._search = imgui.input_text_with_hint("##search", "Search", self._search)
        imgui.same_line()
        imgui.set_next_item_width(-1)
        _, chosen = imgui.combo("##school", self._schools.index(self._school), self._schools)
        self._school, self._hovered = self._schools[chosen], None
        self._update_rows()
        imgui.begin_child("spells", (0, -imgui.get_text_line_height_with_spacing()))
        if not self.rows:
            imgui.text_disabled("No spell matches." if self._book else "The spell book is empty.")
        imgui.push_style_var(imgui.StyleVar.SELECTABLE_TEXT_ALIGN, (0, 0.5))
        for _, row in rows_in_view(self.rows, (_ICON_SIDE + 4) * unit):
            self._draw_row(row)
        imgui.pop_style_var()
        imgui.end_child()
        imgui.text_disabled("Double-click casts. Drag to the hot bar.")

    def _draw_row(self, row: _Row) -> None:
        ui, side = self.ui, _ICON_SIDE * self.ui.gui.unit
        imgui.selectable(row.label, size=(0, side))
        if imgui.is_item_hovered() or imgui.is_item_active():
            self._handle_mouse(row)
        imgui.same_line(1)
        widgets.icon(ui, row.icon, _ICON_SIDE)

    def _handle_mouse(self, row: _Row) -> None:
        ui, self._hovered = self.ui, row.spell
        if imgui.begin_drag_drop_source():
            imgui.set_drag_drop_payload(spells.SPELL_PAYLOAD, b"%d" % row.spell.id)
            widgets.icon(ui, row.icon)
            imgui.end_drag_drop_source()
        elif imgui.is_mouse_double_clicked(imgui.MouseButton.LEFT):
            spells.cast(ui, row.spell)
        else:
            spells.spell_tooltip(ui, row.spell.id, row.spell.name, _HINT)

    def _update_rows(self) -> None:
        book = self.ui.client.state(topics.KnownSpells).spells
        if book is self._book and (self._search, self._school) == self._filter:
            return
        self._schools = [_ALL, *sorted({spell.school.title() for spell in book if spell.school})]
        self._school = self._school if self._school in self._schools else _ALL
        self._book, self._filter = book, (self._search, self._school)
        words = self._search.casefold().split()
        found = (
            spell
            for spell in book
            if self._school in (_ALL, spell.school.title())
            and all(word in spell.name.casefold() for word in words)
        )
        self.rows = [
            _Row(
                spell, f"{' ' * 9}{widgets.label(spell.name)}##{spell.id}", spells.icon_of(self.ui, spell.id)
            )
            for spell in sorted(found, key=lambda spell: (spell.name.rstrip("IV "), spell.power))
        ]
