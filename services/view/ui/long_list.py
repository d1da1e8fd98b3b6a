"""A list of rows of one height, of which only those in view are laid out."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from services.view.ui import imgui

Row = TypeVar("Row")


def rows_in_view(rows: Sequence[Row], height: float) -> Iterator[tuple[float, Row]]:
    """Each with its top in the current window, where the cursor then is. It makes room for all of them."""
    top, scroll = imgui.get_cursor_pos_y(), imgui.get_scroll_y()
    first = max(math.floor((scroll - top) / height), 0)
    last = min(math.ceil((scroll + imgui.get_window_height() - top) / height), len(rows))
    for number in range(first, last):
        imgui.set_cursor_pos_y(y := top + number * height)
        yield y, rows[number]
    imgui.set_cursor_pos_y(top + len(rows) * height)
    imgui.dummy((0, 0))
