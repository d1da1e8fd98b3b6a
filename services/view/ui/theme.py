"""The look of the panels: dark leather, brass edges and parchment text."""

from functools import cache
from importlib import resources
from typing import Final

from services.view.ui import colours, imgui

TEXT_PIXELS: Final = 18  # the height of a line

_LEATHER: Final = (0.085, 0.07, 0.06, 0.97)
_WELL: Final = (0.0, 0.0, 0.0, 0.42)
_BRASS: Final = (0.62, 0.49, 0.26, 0.75)
_RESTING: Final = (0.27, 0.2, 0.12, 0.95)
_HOVERED: Final = (0.43, 0.32, 0.17, 1.0)
_PRESSED: Final = (0.56, 0.42, 0.2, 1.0)
_COLOURS: Final = {
    colours.PARCHMENT: "TEXT INPUT_TEXT_CURSOR",
    colours.MUTED: "TEXT_DISABLED",
    colours.GOLD: "CHECK_MARK DRAG_DROP_TARGET TAB_SELECTED_OVERLINE SLIDER_GRAB_ACTIVE TEXT_LINK",
    _LEATHER: "WINDOW_BG",
    (0.06, 0.05, 0.045, 0.98): "POPUP_BG",
    _WELL: "FRAME_BG CHECKBOX_SELECTED_BG",
    _BRASS: "BORDER SLIDER_GRAB PLOT_HISTOGRAM SEPARATOR_HOVERED SEPARATOR_ACTIVE TABLE_BORDER_STRONG",
    (0.62, 0.49, 0.26, 0.3): "SEPARATOR TABLE_BORDER_LIGHT RESIZE_GRIP DRAG_DROP_TARGET_BG",
    (0.17, 0.125, 0.08, 0.97): "TITLE_BG TITLE_BG_COLLAPSED TAB TAB_DIMMED TABLE_HEADER_BG",
    _RESTING: "TITLE_BG_ACTIVE BUTTON HEADER FRAME_BG_HOVERED FRAME_BG_ACTIVE",
    _HOVERED: "BUTTON_HOVERED HEADER_HOVERED TAB_SELECTED TAB_DIMMED_SELECTED SCROLLBAR_GRAB",
    _PRESSED: "BUTTON_ACTIVE HEADER_ACTIVE TAB_HOVERED SCROLLBAR_GRAB_HOVERED SCROLLBAR_GRAB_ACTIVE",
    (0.62, 0.49, 0.26, 0.55): "TEXT_SELECTED_BG RESIZE_GRIP_HOVERED RESIZE_GRIP_ACTIVE",
    (1.0, 0.9, 0.7, 0.04): "TABLE_ROW_BG_ALT",
    (0.0, 0.0, 0.0, 0.0): "SCROLLBAR_BG NAV_CURSOR",
}
_LENGTHS: Final = {
    "window_rounding": 5,
    "child_rounding": 3,
    "popup_rounding": 4,
    "frame_rounding": 3,
    "grab_rounding": 3,
    "tab_rounding": 3,
    "scrollbar_rounding": 4,
    "scrollbar_size": 11,
    "grab_min_size": 12,
    "indent_spacing": 16,
    "window_border_size": 1,
    "popup_border_size": 1,
    "separator_text_border_size": 1,
}
_SIZES: Final = {
    "window_padding": (8, 8),
    "frame_padding": (8, 3),
    "item_spacing": (6, 4),
    "item_inner_spacing": (4, 4),
    "cell_padding": (5, 1),
    "separator_text_padding": (10, 2),
}


def apply_theme() -> None:
    style = imgui.get_style()
    imgui.get_io().fonts.add_font_from_memory_ttf(_font(), TEXT_PIXELS)
    for colour, parts in _COLOURS.items():
        for part in parts.split():
            style.colors[imgui.Col[part]] = colour
    style.window_title_align = (0.5, 0.5)
    style.window_menu_button_position = imgui.Dir.NONE


def scale_theme(unit: float) -> None:
    style = imgui.get_style()
    style.font_scale_main = unit
    for name, length in _LENGTHS.items():
        setattr(style, name, max(round(length * unit), 1))
    for name, (width, height) in _SIZES.items():
        setattr(style, name, (round(width * unit), round(height * unit)))


@cache
def _font() -> bytes:
    return (resources.files("vispy") / "util" / "fonts" / "data" / "OpenSans-Regular.ttf").read_bytes()
