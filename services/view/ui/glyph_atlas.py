"""A texture of glyphs, each rasterised when it is first needed. Text has no markup."""

import io
from importlib import resources
from typing import Final, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from vispy import gloo

from common.cache import Cache
from services.view.array_math import Array

ATLAS_SIDE: Final = 1024  # texels a side

_DISC: Final = 64
_CACHED_LETTERS: Final = 50_000


class TextRun(NamedTuple):
    """One line of text, laid out."""

    boxes: Array  # for each letter: left, top, right and bottom in pixels, then the same in the texture
    width: float


class GlyphAtlas:
    def __init__(self, pixels: int) -> None:
        font = resources.files("vispy.util.fonts") / "data" / "OpenSans-Regular.ttf"
        self._font = ImageFont.truetype(io.BytesIO(font.read_bytes()), pixels)
        self.pixels, self.line_height = pixels, sum(self._font.getmetrics())
        texels = np.zeros((ATLAS_SIDE, ATLAS_SIDE), np.uint8)
        radius = np.hypot(*(np.indices((_DISC, _DISC)) - (_DISC - 1) / 2))
        texels[:_DISC, :_DISC] = np.clip(_DISC / 2 - 0.5 - radius, 0, 1) * 255
        self.texture = gloo.Texture2D(texels, interpolation="linear")
        self.disc = (0.0, 0.0, _DISC / ATLAS_SIDE, _DISC / ATLAS_SIDE)
        self.solid = (_DISC / 2 / ATLAS_SIDE,) * 4
        self._free = (0, _DISC + 1)
        self._glyphs: dict[str, tuple[float, ...]] = {}
        self._runs: Cache[str, TextRun] = Cache(_CACHED_LETTERS)
        self._glyph("?")

    def run(self, text: str) -> TextRun:
        run = self._runs.get(text)
        if run is None:
            letters = np.array([self._glyph(letter) for letter in text], np.float32).reshape(-1, 9)
            advances = letters[:, 8]
            letters[:, 0:4:2] += np.round(advances.cumsum() - advances)[:, None]
            run = TextRun(letters[:, :8], float(advances.sum()))
            self._runs.put(text, run, len(text) + 10)
        return run

    def wrap(self, text: str, width: float) -> list[str]:
        """Splits text into lines no wider than `width`, between words where it can."""
        lines, start, space, used = [], 0, 0, 0.0
        for at, letter in enumerate(text):
            used += self._glyph(letter)[8]
            if letter == " ":
                space = at + 1
            elif used > width and at > start:
                end = space if space > start else at
                lines.append(text[start:end].rstrip())
                start, used = end, sum(self._glyph(kept)[8] for kept in text[end : at + 1])
        return [*lines, text[start:]]

    def _glyph(self, letter: str) -> tuple[float, ...]:
        return self._glyphs.get(letter) or self._glyphs.setdefault(letter, self._rasterise(letter))

    def _rasterise(self, letter: str) -> tuple[float, ...]:
        """A glyph's box as in a TextRun, and its advance. Once the atlas is full, new glyphs are `?`."""
        left, top, right, bottom = map(int, self._font.getbbox(letter))
        width, height, row = right - left, bottom - top, self.line_height + 2
        x, y = self._free if self._free[0] + width < ATLAS_SIDE else (0, self._free[1] + row)
        if y + row > ATLAS_SIDE or height >= row:
            return self._glyphs["?"]
        if width and height:
            image = Image.new("L", (width, height))
            ImageDraw.Draw(image).text((-left, -top), letter, 255, self._font)
            self.texture.set_data(np.asarray(image), offset=(y, x))
        self._free = (x + width + 1, y)
        uvs = (edge / ATLAS_SIDE for edge in (x, y, x + width, y + height))
        return (left, top, right, bottom, *uvs, self._font.getlength(letter))
