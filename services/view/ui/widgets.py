"""The pieces that several panels draw.

Text from a player or the server goes through `printable` before it is drawn, and through `label` if ImGui
is to take it as the name of a button, tab or window.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from common.text import printable
from services.view.ui import colours, imgui
from services.view.ui.colours import BACKDROP, WHITE, Colour
from services.view.ui.gui import ICON_TEXTURE
from services.view.ui.icons import ICON_SIDE
from services.view.ui.overlay import Overlay, packed
from services.view.ui.panel import UiState

MARGIN: Final = 12  # between a backdrop and the window's edge
PADDING: Final = 7  # between a backdrop's edge and its contents
LONGEST_NAME: Final = 48
SLOT_SIDE: Final = ICON_SIDE + 4

_LONGEST_ROW: Final = 400  # letters
SLOT: Final = 0x1890C0E0  # colours as draw lists take them: opacity, blue, green and red
SLOT_LIT: Final = 0xFF66D9FF
SLOT_HOVERED: Final = 0x60428FB0


class Rect(NamedTuple):
    """In pixels from the top left."""

    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0


def shown_name(name: str) -> str:
    return printable(name[:LONGEST_NAME])


def label(text: str) -> str:
    """The text as a widget's name. ImGui would hide what follows ##, so a space of no width parts them."""
    return printable(text).replace("#", "#\u200b")


def wrap(text: str, width: float) -> list[str]:
    """Splits text into rows no wider than `width`, between words where it can."""
    rows = []
    while len(text) > _LONGEST_ROW or (len(text) > 1 and imgui.calc_text_size(text)[0] > width):
        lengths = range(2, min(len(text), _LONGEST_ROW))
        fits = 1 + bisect_right(lengths, width, key=lambda length: imgui.calc_text_size(text[:length])[0])
        end = text.rfind(" ", 0, fits + 1) + 1 or fits
        rows.append(text[:end].rstrip())
        text = text[end:].lstrip(" ")
    return [*rows, text] if text or not rows else rows


# Over the world


def backdrop(overlay: Overlay, contents: Rect) -> None:
    """Draws a dark box behind the contents."""
    pad = PADDING * overlay.unit
    left, top, width, height = contents
    overlay.box(left - pad, top - pad, width + 2 * pad, height + 2 * pad, BACKDROP, 5 * overlay.unit)


def banner(overlay: Overlay, text: str, top: float, colour: Colour = WHITE) -> None:
    """Draws centred text on a backdrop."""
    rows = wrap(text, overlay.width * 0.7)
    width, step = max(map(overlay.text_width, rows)), overlay.line_height
    backdrop(overlay, Rect((overlay.width - width) / 2, top, width, step * len(rows)))
    for number, row in enumerate(rows):
        overlay.text(overlay.width / 2, top + step * number, row, colour, 0.5)


# In a window


def table(rows: Sequence[tuple[str, str]]) -> None:
    """Two columns of one line each. They are two pieces of text, so a long table costs no more."""
    if rows:
        names, values = zip(*rows, strict=True)
        imgui.text_colored(colours.GOLD, "\n".join(names))
        imgui.same_line(spacing=imgui.get_font_size())
        imgui.text("\n".join(values))


def bar(fraction: float, text: str, colour: Colour, width: float = -1.0) -> None:
    """A bar filled to that fraction, with text in its middle. It is as wide as there is room, or `width`."""
    imgui.push_style_color(imgui.Col.PLOT_HISTOGRAM, colour)
    imgui.progress_bar(fraction, (width, imgui.get_text_line_height()), "")
    imgui.pop_style_color()
    (left, top), (right, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    across, down = imgui.calc_text_size(text)
    left, top = (left + right - across) / 2, (top + bottom - down) / 2
    imgui.get_window_draw_list().add_text((left, top), packed(WHITE), text)


def icon(ui: UiState, layers: tuple[int, ...], side: float = ICON_SIDE) -> None:
    """The DATs' textures with these ids, over one another."""
    imgui.image(ICON_TEXTURE, (side * ui.gui.unit, side * ui.gui.unit), *ui.icons.corners(layers))


def slot(ui: UiState, id: str, layers: tuple[int, ...] = (), note: str = "", lit: bool = False) -> bool:
    """A square button with an icon, or none, and a caption in its corner. True if it was clicked."""
    unit = ui.gui.unit
    side, inset = round(SLOT_SIDE * unit), round(2 * unit)
    clicked = imgui.invisible_button(id, (side, side))
    if imgui.is_item_visible():
        draw_list, (x, y) = imgui.get_window_draw_list(), imgui.get_item_rect_min()
        right, bottom = x + side, y + side
        draw_list.add_rect_filled((x, y), (right, bottom), SLOT_HOVERED if imgui.is_item_hovered() else SLOT)
        if layers:
            near, far = (x + inset, y + inset), (right - inset, bottom - inset)
            draw_list.add_image(ICON_TEXTURE, near, far, *ui.icons.corners(layers))
        if note:
            captions(draw_list, [(right - inset, bottom, note)], unit)
        if lit:
            draw_list.add_rect((x, y), (right, bottom), SLOT_LIT, thickness=unit)
    return clicked


def captions(draw_list: imgui.DrawList, texts: Iterable[tuple[float, float, str]], unit: float) -> None:
    """Small shadowed texts, each given with the right and bottom at which it ends."""
    font, height, add_text = imgui.get_font(), round(15 * unit), draw_list.add_text
    scale = height / imgui.get_font_size()
    for right, bottom, text in texts:
        left, top = right - imgui.calc_text_size(text)[0] * scale, bottom - height
        add_text(font, height, (left + unit, top + unit), 0xFF000000, text)
        add_text(font, height, (left, top), 0xFFFFFFFF, text)
