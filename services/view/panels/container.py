"""The open corpse or chest."""

from typing import Final

from common.bus import topics
from services.view.ui import imgui, item_choices, widgets
from services.view.ui.item_grid import item_grid
from services.view.ui.items import Choice, Item, Origin, items_of
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_LEAST_SLOTS: Final = 14


class ContainerPanel(WindowPanel):
    TITLE = "Container"
    PLACE = Placement((1, 1), (-306, -180), (294, 152))
    HELP = (("{take_all}", "Take all from the open corpse or chest"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._hint = f"Key: {key_labels(ui.bindings)['take_all']}"
        self._made_for: object = None
        self._items: dict[int, list[Item]] = {}  # in each pack

    @key_action("take_all", "l")
    def _take_all(self) -> None:
        """A pack comes with what is in it."""
        if not self.is_open:
            self.ui.note("No corpse or chest is open. Double-click on one.")
            return
        for item in self._items_in(self._packs[0]):
            item_choices.take(self.ui, item).run(0)

    @property
    def is_open(self) -> bool:
        return bool(self._packs) and self.ui.interactive

    @property
    def title(self) -> str:
        return self._name_of(self._packs[0])

    def close(self) -> None:
        self.ui.items.queue.clear()
        self.ui.client.command(topics.Close, target=self._packs[0].guid)

    def contents(self, frame: HudFrame) -> None:
        outermost, *inner = self._packs
        imgui.begin_child("items", (0, -imgui.get_frame_height_with_spacing()))
        self._draw_pack(outermost, _LEAST_SLOTS)
        for pack in inner:
            imgui.text_disabled(f"In {self._name_of(pack)}")
            self._draw_pack(pack, 0)
        imgui.end_child()
        empty = not (outermost.items or outermost.packs)
        imgui.begin_disabled(self.ui.items.queue.busy)
        if imgui.button("Empty. Close it" if empty else "Take all", (-1, 0)):
            self.close() if empty else self._take_all()
        imgui.end_disabled()
        if not empty:
            imgui.set_item_tooltip(self._hint)

    def _draw_pack(self, pack: topics.PackInfo, least_slots: int) -> None:
        def on_drop(item: Item, _: int) -> Choice | None:
            return item_choices.store(self.ui, item, pack.guid) if item.origin is Origin.CARRIED else None

        items = self._items_in(pack)
        item_grid(self.ui, str(pack.guid), items, on_drop, slots=max(least_slots, len(items) + 1))

    @property
    def _packs(self) -> tuple[topics.PackInfo, ...]:
        return self.ui.client.state(topics.ContainerView).packs

    def _items_in(self, pack: topics.PackInfo) -> list[Item]:
        if self._made_for != (state := (self._packs, self.ui.client.objects_version)):
            self._made_for = state
            self._items = {
                each.guid: items_of(self.ui.client, (*each.packs, *each.items), Origin.CONTAINER)
                for each in self._packs
            }
        return self._items[pack.guid]

    def _name_of(self, pack: topics.PackInfo) -> str:
        info = self.ui.client.objects.get(pack.guid)
        return widgets.shown_name(info.name) if info else self.TITLE
