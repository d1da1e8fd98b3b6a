"""Text and shapes over the world and behind the panels' windows. Units are pixels from the top left."""

from __future__ import annotations

from typing import Final

from services.view.ui import imgui
from services.view.ui.colours import Colour
from services.view.ui.gui import Gui

IN_FRONT: Final = -1.0  # the depth of all but what walls can hide
LABEL_PADDING: Final = 3

_PLATE_OPACITY: Final = 0.5

DepthRange = tuple[int, int, float]  # the first vertex, the one after the last, and their depth


class Overlay:
    """ImGui's background draw list for one pass. It takes no clicks."""

    def __init__(self, gui: Gui) -> None:
        self.width, self.height = gui.size
        self.unit = gui.unit
        self.line_height = imgui.get_text_line_height()
        self.draw_list = imgui.get_background_draw_list()
        self.depths: list[DepthRange] = []  # this list is drawn first, so its vertices are the frame's first
        self._font, self._shadow_offset = imgui.get_font(), max(round(gui.unit), 1)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour, round: float = 0) -> None:
        self.draw_list.add_rect_filled((x, y), (x + width, y + height), packed(colour), round)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.draw_list.add_circle_filled((x, y), radius, packed(colour))

    def lines(self, points: list[tuple[float, float]], ink: int, thickness: float) -> None:
        self.draw_list.add_polyline(points, ink, imgui.DrawFlags.NONE, thickness)

    def place_of(self, clip: list[float]) -> tuple[float, float]:
        """Of a point in clip coordinates that lies in front of the camera."""
        x, y, _, distance = clip
        return (1 + x / distance) * self.width / 2, (1 - y / distance) * self.height / 2

    def text_width(self, text: str) -> float:
        return imgui.calc_text_size(text)[0]

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour,
        align: float = 0.0,
        size: float = 1.0,
    ) -> None:
        """Shadowed text. `align` is the fraction of it that lies left of x, and `size` enlarges it."""
        draw_list, offset, ink = self.draw_list, self._shadow_offset, packed(colour)
        x -= imgui.calc_text_size(text)[0] * size * align if align else 0.0
        height = round(self.line_height * size)  # ImGui would blur a fractional size
        draw_list.add_text(self._font, height, (x + offset, y + offset), ink & 0xFF000000, text)
        draw_list.add_text(self._font, height, (x, y), ink, text)

    def label(self, left: float, right: float, top: float, text: str, colour: Colour, depth: float) -> None:
        """Text on a dark plate, both at a depth in the scene, so that walls hide them."""
        draw_list, first = self.draw_list, self.draw_list.vtx_buffer_size
        plate = round(_PLATE_OPACITY * colour[3] * 255) << 24
        draw_list.add_rect_filled((left, top + 1), (right, top + self.line_height), plate)
        draw_list.add_text((left + LABEL_PADDING * self.unit, top), packed(colour), text)
        self.depths.append((first, draw_list.vtx_buffer_size, depth))


def packed(colour: Colour) -> int:
    """The colour as draw lists take it."""
    return imgui.color_convert_float4_to_u32(colour)
