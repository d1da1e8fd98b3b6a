"""The hot bar: ten spells or items on the number keys."""

from collections.abc import Callable
from typing import Final

from common.bus import topics
from services.view.ui import colours, imgui, item_choices, item_grid, spells, widgets
from services.view.ui.gauges import power_bar_top
from services.view.ui.hot_bar import SLOTS, Shortcut
from services.view.ui.items import Choice, Item, Origin, items_of
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_SLOT_PAYLOAD: Final = "hot bar slot"
_KEY_BACKDROP: Final = 0xB0000000  # as draw lists take colours: opacity, blue, green and red
_KEY_INK: Final = 0xFFCCE6F0
_HINT: Final = "Drag it to move it. Right-click to remove it."


def _slot_key(number: int) -> Callable[["HotBarPanel"], None]:
    @key_action(f"slot_{number + 1}", str((number + 1) % SLOTS))
    def press(panel: "HotBarPanel") -> None:
        panel.press(number)

    return press


class HotBarPanel(WindowPanel):
    TITLE = "Hot bar"
    PLACE = Placement((0.5, 1), (0, -6))
    NARROW_PLACE = Placement((1, 1), (-6, -40))
    CLOSABLE = False
    HELP = (
        (" ".join(f"{{slot_{number + 1}}}" for number in range(SLOTS)), "Cast or use what is on the hot bar"),
    )

    _1, _2, _3, _4, _5, _6, _7, _8, _9, _10 = map(_slot_key, range(SLOTS))

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        keys = key_labels(ui.bindings)
        self._captions = [
            keys.get(f"slot_{number + 1}", "").partition(",")[0][-3:] for number in range(SLOTS)
        ]
        self._empty_hint = f"Drag a spell or an item onto it. {keys['spells']} opens the spell book."
        self._counted_for: object = None
        self._counts: list[str] = []

    def press(self, number: int) -> None:
        ui, shortcut = self.ui, self.ui.hot_bar.slots[number]
        if shortcut is None:
            ui.note(f"That slot of the hot bar is empty. {self._empty_hint}")
        elif shortcut.item:
            self._use(shortcut)
        elif spell := self._known(shortcut.spell):
            spells.cast(ui, spell)
        else:
            ui.note(f"{widgets.shown_name(shortcut.name)} is not in the spell book.")

    def _use(self, shortcut: Shortcut) -> None:
        if not (stock := self._stock(shortcut)):
            self.ui.note(f"You carry no {widgets.shown_name(shortcut.name)}.")
        elif choice := item_choices.usual_choice(self.ui, stock[0]):
            choice.run(0)

    def _stock(self, shortcut: Shortcut) -> list[Item]:
        """The item itself if it is still carried, and then the others of its kind."""
        client = self.ui.client
        possessions = client.state(topics.Possessions)
        guids = [*possessions.wielded, *(guid for pack in possessions.packs for guid in pack.items)]
        alike = (
            item
            for item in items_of(client, guids, Origin.CARRIED)
            if (item.weenie.weenie_class, item.name) == (shortcut.weenie_class, shortcut.name)
        )
        return sorted(alike, key=lambda item: item.guid != shortcut.item)

    def _count_items(self) -> list[str]:
        """For each slot, how many are left. It is blank for a spell, and for a single item."""
        client, slots = self.ui.client, self.ui.hot_bar.slots
        if (
            sources := (client.objects_version, client.state(topics.Possessions), *slots)
        ) != self._counted_for:
            counts = (
                sum(item.count for item in self._stock(each)) if each and each.item else 1 for each in slots
            )
            self._counted_for, self._counts = sources, ["" if n == 1 else str(min(n, 9999)) for n in counts]
        return self._counts

    def _known(self, id: int) -> topics.Spell | None:
        return next((each for each in self.ui.client.state(topics.KnownSpells).spells if each.id == id), None)

    @property
    def visible(self) -> bool:
        return self.ui.panels_shown and self.ui.interactive and self.ui.client.in_world

    def flags(self) -> "imgui.WindowFlags":
        return imgui.WindowFlags.NO_TITLE_BAR | imgui.WindowFlags.NO_FOCUS_ON_APPEARING

    def contents(self, frame: HudFrame) -> None:
        ui, casting = self.ui, self.ui.client.state(topics.CombatState).casting
        for number, (shortcut, count) in enumerate(zip(ui.hot_bar.slots, self._count_items(), strict=True)):
            if number:
                imgui.same_line(spacing=2 * ui.gui.unit)
            lit = bool(shortcut and casting and shortcut.spell == casting)
            if widgets.slot(ui, f"slot {number + 1}", shortcut.icon if shortcut else (), count, lit):
                self.press(number)
            _draw_key(self._captions[number], ui.gui.unit)
            if (
                imgui.is_item_hovered(imgui.HoveredFlags.ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM)
                or imgui.is_item_active()
            ):
                self._handle_mouse(number, shortcut)
        if casting and (spell := spells.definition_of(ui, casting)):
            text = f"Casting {widgets.shown_name(spell.name)}…"
            widgets.banner(frame.overlay, text, power_bar_top(frame.overlay), colours.PARCHMENT)

    def _handle_mouse(self, number: int, shortcut: Shortcut | None) -> None:
        ui = self.ui
        if item_grid.dragged_item(ui):
            item_grid.accept_drop(ui, lambda item: self._offer_slot(number, item))
        elif imgui.begin_drag_drop_target():
            if dropped := self._dropped():
                ui.hot_bar.put(number, dropped)
            imgui.end_drag_drop_target()
        elif shortcut is None:
            imgui.set_item_tooltip(self._empty_hint)
        elif imgui.begin_drag_drop_source():
            imgui.set_drag_drop_payload(_SLOT_PAYLOAD, b"%d" % number)
            widgets.icon(ui, shortcut.icon)
            imgui.end_drag_drop_source()
        elif imgui.is_item_clicked(imgui.MouseButton.RIGHT):
            ui.hot_bar.put(number, None)
        else:
            spells.spell_tooltip(ui, shortcut.spell, shortcut.name, _HINT)

    def _offer_slot(self, number: int, item: Item) -> Choice | None:
        if item.origin is not Origin.CARRIED or not item_choices.usual_choice(self.ui, item):
            return None
        shortcut = Shortcut(item.name, item=item.guid, weenie_class=item.weenie.weenie_class, icon=item.icon)
        return Choice("Put on the hot bar", lambda _: self.ui.hot_bar.put(number, shortcut))

    def _dropped(self) -> Shortcut | None:
        if payload := imgui.accept_drag_drop_payload(_SLOT_PAYLOAD):
            return self.ui.hot_bar.slots[int(payload.data())]
        if (payload := imgui.accept_drag_drop_payload(spells.SPELL_PAYLOAD)) and (
            spell := self._known(int(payload.data()))
        ):
            return spells.shortcut_to(self.ui, spell)
        return None


def _draw_key(name: str, unit: float) -> None:
    """At the top left of the slot that was drawn last, since icons have their level at the bottom right."""
    draw_list, font, (x, y) = imgui.get_window_draw_list(), imgui.get_font(), imgui.get_item_rect_min()
    draw_list.add_rect_filled((x, y), (x + (4 + 6 * len(name)) * unit, y + 13 * unit), _KEY_BACKDROP)
    draw_list.add_text(font, 14 * unit, (x + 2 * unit, y - unit), _KEY_INK, name)
