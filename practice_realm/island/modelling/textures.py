"""Procedural textures. A picture is a square array, top row first, and all noise here tiles."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

ScalarField = NDArray[Any]  # one number a pixel, mostly from 0 to 1
Picture = NDArray[Any]  # red, green, blue and perhaps alpha, from 0 to 1
Colour = int  # 0xRRGGBB


def coordinates(size: int) -> tuple[ScalarField, ScalarField]:
    """For each pixel, how far across and how far down it is."""
    steps = (np.arange(size) + 0.5) / size
    across, down = np.meshgrid(steps, steps)
    return across, down


def noise(size: int, across: int, down: int, seed: int, octaves: int = 3) -> ScalarField:
    """Value noise with so many cells across and down, and finer octaves on top."""
    rng = np.random.RandomState(seed)  # unlike numpy's newer generators, its numbers never change
    total = np.zeros((size, size))
    for octave in range(octaves):
        lattice = rng.random_sample((down << octave, across << octave)) - 0.5
        total += _stretch(_stretch(lattice, size).T, size).T * 0.6**octave
    return np.clip(0.5 + 0.8 * total, 0.0, 1.0)


def _stretch(lattice: ScalarField, size: int) -> ScalarField:
    rows, part = np.divmod(np.arange(size) * len(lattice) / size, 1.0)
    before = rows.astype(int)
    weight = ramp(part, 0.0, 1.0)[:, None]
    stretched: ScalarField = lattice[before] * (1 - weight) + lattice[(before + 1) % len(lattice)] * weight
    return stretched


def ramp(field: ScalarField, low: float, high: float) -> ScalarField:
    """Smoothstep: 0 up to `low`, 1 from `high`, and an eased curve between."""
    t = np.clip((field - low) / (high - low), 0.0, 1.0)
    eased: ScalarField = t * t * (3 - 2 * t)
    return eased


def channels(colour: Colour) -> tuple[int, int, int]:
    return colour >> 16, colour >> 8 & 0xFF, colour & 0xFF


def shades(field: ScalarField, *colours: Colour) -> Picture:
    """Maps the field's values from 0 to 1 onto a gradient through these colours."""
    stops = np.array([channels(colour) for colour in colours]) / 255
    return np.stack([np.interp(field, np.linspace(0, 1, len(stops)), band) for band in stops.T], axis=-1)


def lit(picture: Picture, light: ScalarField) -> Picture:
    product: Picture = picture * light[..., None]
    return product


def over(below: Picture, above: Picture, cover: ScalarField) -> Picture:
    mixed: Picture = lit(below, 1 - cover) + lit(above, cover)
    return mixed


def brick_pattern(
    size: int, columns: int, rows: int, seed: int
) -> tuple[ScalarField, ScalarField, ScalarField]:
    """For each pixel: its brick's random shade, the pixels to that brick's edge, and how far down it."""
    x, y = coordinates(size)
    rng = np.random.RandomState(seed)
    row, down = np.divmod(y * rows, 1.0)
    stagger = (np.arange(rows) % 2 * 0.5 + rng.uniform(-0.15, 0.15, rows))[row.astype(int)]
    column, across = np.divmod((x * columns + stagger) % columns, 1.0)
    edge = np.minimum(np.minimum(across, 1 - across) / columns, np.minimum(down, 1 - down) / rows) * size
    return rng.random_sample((rows, columns))[row.astype(int), column.astype(int)], edge, down


class TextureCanvas:
    """For drawing shapes, in coordinates from 0 to 1. It starts clear, or covered with a picture."""

    def __init__(self, size: int, below: Picture | None = None, wraps: bool = False) -> None:
        self._size = size
        self._shifts = (-1, 0, 1) if wraps else (0,)
        self._image = Image.new("RGBA", (2 * size, 2 * size))  # halved at the end, for smooth edges
        if below is not None:
            self._image.paste(Image.fromarray(to_bytes(below)).resize(self._image.size))
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points: Sequence[tuple[float, float]], colour: Colour, light: float = 1.0) -> None:
        fill = tuple(min(round(band * light), 255) for band in channels(colour))
        xs, ys = zip(*points, strict=True)
        scale = 2 * self._size
        for dx in (shift for shift in self._shifts if min(xs) + shift < 1 and max(xs) + shift > 0):
            for dy in (shift for shift in self._shifts if min(ys) + shift < 1 and max(ys) + shift > 0):
                self._draw.polygon([((x + dx) * scale, (y + dy) * scale) for x, y in points], fill)

    def bar(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def oval(self, x: float, y: float, wide: float, high: float, colour: Colour, light: float = 1.0) -> None:
        self.polygon([(x + wide * cos, y + high * sin) for cos, sin in _CIRCLE], colour, light)

    def leaf(
        self, x: float, y: float, dx: float, dy: float, width: float, colour: Colour, light: float
    ) -> None:
        """Pointed at both ends, from (x, y) along (dx, dy). Its width is a fraction of its length."""
        outline = ((0, 0), (0.3, width), (0.65, 0.8 * width), (1, 0), (0.65, -0.8 * width), (0.3, -width))
        self.polygon([(x + a * dx - b * dy / 2, y + a * dy + b * dx / 2) for a, b in outline], colour, light)

    def picture(self) -> Picture:
        smoothed: Picture = np.asarray(self._image.reduce(2)) / 255
        return smoothed


_CIRCLE = [(float(np.cos(turn)), float(np.sin(turn))) for turn in np.arange(16) * np.pi / 8]


def spot(rng: random.Random) -> tuple[float, float]:
    return rng.random(), rng.random()


def to_bytes(picture: Picture) -> Picture:
    whole: Picture = np.clip(picture * 255 + 0.5, 0, 255).astype(np.uint8)
    return whole
