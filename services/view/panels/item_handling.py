"""What every item shares: being dragged, its menu, and the question of how many."""

from typing import Final

from common.bus import topics
from common.bus.reliable_channel import Joined, Missed
from common.handlers import on
from services.view.ui import colours, imgui, item_choices, item_grid, widgets
from services.view.ui.items import Item
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_MENU: Final = "item menu"
_WIDTH: Final = 220


class ItemHandlingPanel(WindowPanel):
    """Its window asks how many."""

    TITLE = "How many?"
    PLACE = Placement((0.5, 0.45))
    HELP = (
        ("Drag an item", "Move, wield, give, use or drop it"),
        ("Shift and drag", "The same with part of a stack"),
    )

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._menu_of: Item | None = None
        self._asked: object = None
        self._count = ""

    @on(topics.Result)
    def _send_next(self, result: topics.Result) -> None:
        self.ui.items.queue.take_result(result)

    @on(Joined, Missed)
    def _forget_commands(self, _: object) -> None:
        """The result that the queue waits for may never come."""
        self.ui.items.queue.clear()

    def draw_tooltips(self, frame: HudFrame) -> None:
        if item := item_grid.dragged_item(self.ui):
            self._draw_dragged(item)
        if self.ui.items.menu_wanted:
            self._menu_of, self.ui.items.menu_wanted = self.ui.items.menu_wanted, None
            imgui.open_popup(_MENU)
        if not imgui.begin_popup(_MENU):
            self._menu_of = None
            return
        if self._menu_of:
            self._draw_menu(self._menu_of)
        else:
            imgui.close_current_popup()
        imgui.end_popup()

    def _draw_dragged(self, item: Item) -> None:
        ui, flags = self.ui, imgui.HoveredFlags
        (x, y), (width, height) = imgui.get_mouse_pos(), ui.gui.size
        over_a_panel = imgui.is_window_hovered(flags.ANY_WINDOW | flags.ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM)
        if 0 <= x < width and 0 <= y < height and not over_a_panel:
            target = ui.pick(x / width, y / height).guid
            item_grid.offer_drop(ui, item, item_choices.drop_on_world(ui, item, target))
        label, ui.items.drop_label = ui.items.drop_label, ""
        if imgui.begin_tooltip():
            widgets.icon(ui, item.icon)
            imgui.same_line()
            imgui.begin_group()
            imgui.text(item.title)
            imgui.text_colored(colours.GOLD, label)
            imgui.end_group()
            imgui.end_tooltip()

    def _draw_menu(self, item: Item) -> None:
        imgui.text_colored(colours.GOLD, item.title)
        imgui.separator()
        for choice in item_choices.menu_choices(self.ui, item):
            if imgui.menu_item(widgets.label(choice.label))[0]:
                item_choices.choose(self.ui, item, choice)
        if imgui.menu_item("Appraise")[0]:
            self.ui.items.to_appraise = item

    # How many

    @property
    def is_open(self) -> bool:
        return self.ui.items.counting is not None

    def close(self) -> None:
        self.ui.items.counting = None

    def key_down(self, key: str, repeated: bool) -> bool:
        if closes := key == "escape" and bool(self.is_open or self._menu_of):
            self._menu_of = None
            self.close()
        return closes

    def contents(self, frame: HudFrame) -> None:
        if not (counting := self.ui.items.counting):
            return
        (item, choice), width = counting, _WIDTH * self.ui.gui.unit
        widgets.icon(self.ui, item.icon)
        imgui.same_line()
        imgui.text(item.title)
        if counting is not self._asked and imgui.get_drag_drop_payload():
            self.ui.gui.settle()  # ImGui moves no focus until the drag has ended
        elif counting is not self._asked:
            self._asked, self._count = counting, str(item.count // 2)
            self.ui.gui.focus_next_field()
        flags = imgui.InputTextFlags
        imgui.set_next_item_width(width)
        entered, self._count = imgui.input_text(
            "##count", self._count, flags.CHARS_DECIMAL | flags.ENTER_RETURNS_TRUE | flags.AUTO_SELECT_ALL
        )
        count = int(self._count) if self._count.isdecimal() and len(self._count) < 10 else 0
        valid = 0 < count <= item.count
        imgui.set_next_item_width(width)
        moved, count = imgui.slider_int("##slider", count, 1, item.count, "", imgui.SliderFlags.NO_INPUT)
        if moved:
            self._count = str(count)
        if entered and not valid:
            self._asked = None  # to begin again
        imgui.begin_disabled(not valid)
        label = widgets.label(choice.label.removesuffix("…")) if valid else f"Type 1 to {item.count:,}"
        if (imgui.button(label, (width, 0)) or entered) and valid:
            self.close()
            choice.run(count % item.count)
        imgui.end_disabled()
