"""Letters, drawn into one texture as they are first needed. Text is never anything but letters."""

import io
from importlib import resources
from typing import Final, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from vispy import gloo

from common.cache import Cache
from services.view.arrays import Array

SHEET: Final = 1024  # texels a side

_DISC: Final = 64
_CACHED_LETTERS: Final = 50_000


class Line(NamedTuple):
    boxes: Array  # for each letter: left, top, right and bottom in pixels, then the same in the texture
    width: float


class Glyphs:
    def __init__(self, pixels: int) -> None:
        font = resources.files("vispy.util.fonts") / "data" / "OpenSans-Regular.ttf"
        self._font = ImageFont.truetype(io.BytesIO(font.read_bytes()), pixels)
        self.pixels, self.line_height = pixels, sum(self._font.getmetrics())
        sheet = np.zeros((SHEET, SHEET), np.uint8)
        radius = np.hypot(*(np.indices((_DISC, _DISC)) - (_DISC - 1) / 2))
        sheet[:_DISC, :_DISC] = np.clip(_DISC / 2 - 0.5 - radius, 0, 1) * 255
        self.texture = gloo.Texture2D(sheet, interpolation="linear")
        self.disc = (0.0, 0.0, _DISC / SHEET, _DISC / SHEET)
        self.solid = (_DISC / 2 / SHEET,) * 4
        self._free = (0, _DISC + 1)
        self._letters: dict[str, tuple[float, ...]] = {}
        self._lines: Cache[str, Line] = Cache(_CACHED_LETTERS)
        self._letter("?")

    def line(self, text: str) -> Line:
        line = self._lines.get(text)
        if line is None:
            letters = np.array([self._letter(letter) for letter in text], np.float32).reshape(-1, 9)
            advances = letters[:, 8]
            letters[:, 0:4:2] += np.round(advances.cumsum() - advances)[:, None]
            line = Line(letters[:, :8], float(advances.sum()))
            self._lines.put(text, line, len(text) + 10)
        return line

    def wrap(self, text: str, width: float) -> list[str]:
        """Broken between words where it can be."""
        lines, start, space, used = [], 0, 0, 0.0
        for at, letter in enumerate(text):
            used += self._letter(letter)[8]
            if letter == " ":
                space = at + 1
            elif used > width and at > start:
                end = space if space > start else at
                lines.append(text[start:end].rstrip())
                start, used = end, sum(self._letter(kept)[8] for kept in text[end : at + 1])
        return [*lines, text[start:]]

    def _letter(self, letter: str) -> tuple[float, ...]:
        return self._letters.get(letter) or self._letters.setdefault(letter, self._draw(letter))

    def _draw(self, letter: str) -> tuple[float, ...]:
        """Its box as in a Line, and its advance. Once the sheet is full, new letters are question marks."""
        left, top, right, bottom = map(int, self._font.getbbox(letter))
        width, height, row = right - left, bottom - top, self.line_height + 2
        x, y = self._free if self._free[0] + width < SHEET else (0, self._free[1] + row)
        if y + row > SHEET or height >= row:
            return self._letters["?"]
        if width and height:
            image = Image.new("L", (width, height))
            ImageDraw.Draw(image).text((-left, -top), letter, 255, self._font)
            self.texture.set_data(np.asarray(image), offset=(y, x))
        self._free = (x + width + 1, y)
        in_sheet = (edge / SHEET for edge in (x, y, x + width, y + height))
        return (left, top, right, bottom, *in_sheet, self._font.getlength(letter))
