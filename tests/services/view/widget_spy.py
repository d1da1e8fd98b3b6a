"""Notes where ImGui puts each button, menu entry and item, so that a test can click on them by name."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from services.view.panels.shop import ShopPanel
from services.view.ui import imgui, item_grid


@contextmanager
def spying():
    """Gives a dict of the last pass's names, each with the middles of the things so named, in pixels."""
    places, wares = {}, {}

    def note(name, x, y):
        places.setdefault(name, []).append((x, y))

    def widget(real, label, *arguments, **options):
        result = real(label, *arguments, **options)
        (left, top), (right, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        name = wares.get(label) or label.partition("##")[0].replace("\u200b", "").strip() or label
        if imgui.is_item_visible():
            for each in {name, label.partition("###")[2] or name}:  # and by its id, if it has a lasting one
                note(each, (left + right) / 2, (top + bottom) / 2)
        return result

    def slots(real, ui, corners, side, items, hints):
        for number, (x, y) in enumerate(corners):
            item = items[number] if number < len(items) else None
            name = item.name if item else hints[number] if number < len(hints) else "empty slot"
            note(name, x + side / 2, y + side / 2)
        real(ui, corners, side, items, hints)

    def shop_rows(real, shop):
        wares.update({f"##{row.item.guid}": f"{row.item.name} in the shop" for row in shop._rows})
        real(shop)

    def new_frame(real):
        places.clear()
        real()

    def wrap(owner, name, spy):
        real = getattr(owner, name)
        stack.enter_context(patch.object(owner, name, lambda *given, **named: spy(real, *given, **named)))

    with ExitStack() as stack:
        for name in (
            "button",
            "invisible_button",
            "checkbox",
            "menu_item",
            "selectable",
            "begin_tab_item",
            "input_text_with_hint",
            "input_int",
        ):
            wrap(imgui, name, widget)
        wrap(imgui, "new_frame", new_frame)
        wrap(item_grid, "_draw_slots", slots)
        wrap(ShopPanel, "_draw_rows", shop_rows)
        yield places
