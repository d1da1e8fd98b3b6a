"""A 2D batch of text, boxes and discs, drawn with one call a frame. Units are pixels from the top left."""

from typing import Final

import numpy as np
from vispy import gloo

from services.view.array_math import Array
from services.view.gpu import Gpu, assign
from services.view.shader_programs import Program
from services.view.ui.colours import Colour
from services.view.ui.glyph_atlas import GlyphAtlas

TEXT_PIXELS: Final = 14
IN_FRONT: Final = -1.0  # the depth of all but the names, which walls can hide

_FULL_SIZE: Final = (560, 420)  # the room that the panels need; in a smaller window they shrink
_LEAST_UNIT: Final = 0.65
_MOST_UNIT: Final = 6.0
_LAYOUT: Final = np.dtype([("a_position", "f4", 3), ("a_uv", "f4", 2), ("a_colour", "f4", 4)])
# A box is 13 numbers: its four edges, those of its image, its depth and its colour. These make six vertices.
_CORNERS: Final = [
    [x, y, 8, 4 + x, 4 + y, 9, 10, 11, 12] for x, y in ((0, 1), (0, 3), (2, 3), (0, 1), (2, 3), (2, 1))
]


class HudCanvas:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._program = gpu, gpu.program(Program.FLAT)
        self._buffer = gloo.VertexBuffer(np.zeros(0, _LAYOUT))
        self.glyphs = GlyphAtlas(TEXT_PIXELS)
        self.width = self.height = 0
        self.unit = 1.0  # the scale of everything drawn: 2 on a high-DPI screen
        self._layers: list[Array] = []
        self._shapes: list[tuple[float, ...]] = []
        self._runs: list[Array] = []
        self._run_styles: list[tuple[float, ...]] = []

    def begin(self, size: tuple[int, int], unit: float) -> None:
        self.width, self.height = size
        fitting = min(size[0] / _FULL_SIZE[0], size[1] / _FULL_SIZE[1])
        self.unit = min(unit, max(fitting, _LEAST_UNIT), _MOST_UNIT)
        if self.glyphs.pixels != round(TEXT_PIXELS * self.unit):
            self.glyphs = GlyphAtlas(round(TEXT_PIXELS * self.unit))
        self._layers, self._shapes, self._runs, self._run_styles = [], [], [], []

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self._shapes.append((x, y, x + width, y + height, *self.glyphs.solid, IN_FRONT, *colour))

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        edges = x - radius, y - radius, x + radius, y + radius
        self._shapes.append((*edges, *self.glyphs.disc, IN_FRONT, *colour))

    def text(
        self, x: float, y: float, text: str, colour: Colour, align: float = 0.0, depth: float = IN_FRONT
    ) -> None:
        """`align` is the fraction of the text that lies left of x. It lies over all its layer's shapes."""
        run = self.glyphs.run(text)
        x, y = round(x - run.width * align), round(y)
        self._runs.append(run.boxes)
        self._run_styles.append((x, y, x, y, 0, 0, 0, 0, depth, *colour))

    def end_layer(self) -> None:
        """Starts a new layer, which covers all that has been drawn so far, text included."""
        boxes = np.array(self._shapes, np.float32).reshape(-1, 13)
        if self._runs:
            letters = np.repeat(np.array(self._run_styles, np.float32), [len(run) for run in self._runs], 0)
            letters[:, :8] += np.concatenate(self._runs)
            shadows = letters.copy()
            shadows[:, :4] += max(round(self.unit), 1)
            shadows[:, 9:12] = 0
            boxes = np.concatenate([boxes, shadows, letters])
        self._layers.append(boxes)
        self._shapes, self._runs, self._run_styles = [], [], []

    def finish(self) -> None:
        self.end_layer()
        boxes = np.concatenate(self._layers)
        if len(boxes):
            self._buffer.set_data(boxes.take(_CORNERS, axis=1).view(_LAYOUT).ravel())
            self._program.bind(self._buffer)
            assign(self._program, u_sheet=self.glyphs.texture, u_screen=(self.width, self.height))
            self._gpu.set_mode(blend=True, write_depth=False, cull=False)
            self._gpu.draw(self._program)
