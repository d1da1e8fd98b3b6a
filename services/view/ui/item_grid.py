"""A grid of slots with items in them, which can be hovered, clicked, dragged and dropped on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from services.view.ui import imgui, item_choices, widgets
from services.view.ui.gui import ICON_TEXTURE
from services.view.ui.items import Choice, Item, Origin
from services.view.ui.panel import UiState

PAYLOAD: Final = "item"

_GAP: Final = 2
_HINT: Final = 0xD0859BA8  # as draw lists take it

OnDrop = Callable[[Item, int], Choice | None]  # given the dragged item and the number of a slot


def item_grid(
    ui: UiState,
    id: str,
    items: Sequence[Item | None],
    on_drop: OnDrop | None = None,
    *,
    slots: int = 0,
    hints: Sequence[str] = (),
    lit: int | None = None,
    columns: int = 0,
) -> int | None:
    """Gives the slot that was clicked, if any. `hints` are written in the empty ones.

    The grid is one widget, and only its rows in view are drawn, so that full packs cost little.
    """
    unit, count = ui.gui.unit, max(slots, len(items), 1)
    side, gap = round(widgets.SLOT_SIDE * unit), round(_GAP * unit)
    step = side + gap
    columns = columns or max(int((imgui.get_content_region_avail()[0] + gap) // step), 1)
    left, top = imgui.get_cursor_screen_pos()
    clicked = imgui.invisible_button(
        id, (min(columns, count) * step - gap, -(-count // columns) * step - gap)
    )
    draw_list = imgui.get_window_draw_list()
    first = max(int((draw_list.get_clip_rect_min()[1] - top) // step), 0) * columns
    end = min((int((draw_list.get_clip_rect_max()[1] - top) // step) + 1) * columns, count)
    corners = [(left + n % columns * step, top + n // columns * step) for n in range(first, end)]
    _draw_slots(ui, corners, side, items[first:end], hints[first:end])

    slot = None
    if imgui.is_item_hovered(imgui.HoveredFlags.ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM):
        x, y = imgui.get_mouse_pos()
        slot = int((y - top) // step) * columns + int((x - left) // step)
        slot = slot if slot < count else None
    for number, colour in ((slot, widgets.SLOT_HOVERED), (lit, widgets.SLOT_LIT)):
        if number is not None and first <= number < end:
            x, y = corners[number - first]
            draw_list.add_rect((x, y), (x + side, y + side), colour | 0xFF000000, thickness=unit)
    if slot is not None or imgui.is_item_active():
        follow_mouse(ui, items[slot] if slot is not None and slot < len(items) else None)
    if slot is not None and on_drop:
        accept_drop(ui, lambda item: on_drop(item, slot))
    return slot if clicked and imgui.get_drag_drop_payload() is None else None


def follow_mouse(ui: UiState, item: Item | None) -> None:
    """For a widget that has just been laid out, and that shows this item under the mouse."""
    state, button = ui.items, imgui.MouseButton
    if imgui.is_item_activated():
        state.dragged = item if item and item.origin is not Origin.ON_SHOW else None
    if state.dragged and imgui.begin_drag_drop_source(imgui.DragDropFlags.SOURCE_NO_PREVIEW_TOOLTIP):
        imgui.set_drag_drop_payload(PAYLOAD, b"%d" % state.dragged.guid)
        imgui.end_drag_drop_source()
    elif item and imgui.is_item_hovered():
        state.hovered = item
        if imgui.is_mouse_released(button.RIGHT):
            state.menu_wanted = item
        elif imgui.is_mouse_double_clicked(button.LEFT) and (choice := item_choices.usual_choice(ui, item)):
            item_choices.choose(ui, item, choice)


def dragged_item(ui: UiState) -> Item | None:
    payload = imgui.get_drag_drop_payload()
    return ui.items.dragged if payload and payload.is_data_type(PAYLOAD) else None


def accept_drop(ui: UiState, on_drop: Callable[[Item], Choice | None]) -> None:
    """Lets an item be dropped on the widget that has just been laid out.

    ImGui's own targets refuse what was dragged from the same widget, as from one slot of a grid to another.
    """
    item = dragged_item(ui)
    if item and imgui.is_item_hovered(imgui.HoveredFlags.RECT_ONLY) and _window_is_under_mouse():
        offer_drop(ui, item, on_drop(item))


def offer_drop(ui: UiState, item: Item, choice: Choice | None) -> None:
    """Names the choice beside the mouse, and makes it when the button comes up."""
    if choice:
        ui.items.drop_label = choice.label
        if imgui.is_mouse_released(imgui.MouseButton.LEFT):
            ui.items.dragged = None
            item_choices.choose(ui, item, choice)


def _window_is_under_mouse() -> bool:
    flags = imgui.HoveredFlags
    return imgui.is_window_hovered(flags.CHILD_WINDOWS | flags.ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM)


def _draw_slots(
    ui: UiState,
    corners: Sequence[tuple[float, float]],
    side: int,
    items: Sequence[Item | None],
    hints: Sequence[str],
) -> None:
    """In three sweeps, since each change of texture begins a new draw command."""
    draw_list, unit = imgui.get_window_draw_list(), ui.gui.unit
    for x, y in corners:
        draw_list.add_rect_filled((x, y), (x + side, y + side), widgets.SLOT)
    near, far = round(2 * unit), side - round(2 * unit)
    filled = [(corner, item) for corner, item in zip(corners, items, strict=False) if item]
    draw_list.push_texture(ICON_TEXTURE)
    for (x, y), item in filled:
        draw_list.add_image(
            ICON_TEXTURE, (x + near, y + near), (x + far, y + far), *ui.icons.corners(item.icon)
        )
    draw_list.pop_texture()
    stacks = ((x + far, y + side, _short(item.count)) for (x, y), item in filled if item.count > 1)
    widgets.captions(draw_list, stacks, unit)
    font, height = imgui.get_font(), round(13 * unit)
    scale = height / imgui.get_font_size()
    for (x, y), there, hint in zip(corners, items, hints, strict=False):
        if there is None:
            margin = (side - imgui.calc_text_size(hint)[0] * scale) / 2
            draw_list.add_text(font, height, (x + margin, y + (side - height) / 2), _HINT, hint)


def _short(count: int) -> str:
    return f"{count // 1000}k" if count >= 10_000 else str(count)
