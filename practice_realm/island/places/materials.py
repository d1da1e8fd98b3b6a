"""The textures and materials of the buildings and props."""

import random
from functools import partial
from typing import Final

import numpy as np

from common.dat.surfaces import ADDITIVE, ALPHA, IMAGE
from practice_realm.island.modelling.primitives import FaceMaterial
from practice_realm.island.modelling.textures import (
    Picture,
    TextureCanvas,
    brick_pattern,
    coordinates,
    lit,
    noise,
    over,
    ramp,
    shades,
    spot,
)


def _plaster(dark: int, light: int) -> Picture:
    return shades(0.7 * noise(256, 3, 3, 1, 4) + 0.3 * noise(256, 32, 32, 2, 2), dark, light)


def _masonry(columns: int, rows: int, mortar: int, *colours: int) -> Picture:
    shade, edge, down = brick_pattern(256, columns, rows, 3)
    grain = noise(256, 12, 12, 4, 4)
    stones = lit(shades(0.6 * shade + 0.4 * grain, *colours), 1.08 - 0.16 * down)
    worn = edge + 4 * (grain - 0.5)
    return over(
        shades(grain, mortar, mortar), lit(stones, 0.82 + 0.18 * ramp(worn, 1, 6)), ramp(worn, 0.6, 2.2)
    )


def _boards(count: int, *colours: int) -> Picture:
    shade, edge, _ = brick_pattern(256, 1, count, 5)
    wood = shades(0.45 * shade + 0.55 * noise(256, 3, 48, 6), *colours)
    return lit(wood, 0.55 + 0.45 * ramp(edge, 0.3, 2.0)).swapaxes(0, 1)


def _panelling() -> Picture:
    """One storey of an inside wall: boards below, and plaster between posts above."""
    canvas = TextureCanvas(
        256, over(_plaster(0xC4B494, 0xE2D4B4), _boards(12, 0x6A4628, 0x96683C), coordinates(256)[1] > 0.7)
    )
    for bar in (
        (0.22, 0.0, 0.27, 0.7),
        (0.73, 0.0, 0.78, 0.7),
        (0.0, 0.0, 1.0, 0.06),
        (0.0, 0.68, 1.0, 0.71),
    ):
        canvas.bar(*bar, 0x54381F)
    return canvas.picture()


def _roof_tiles(*colours: int) -> Picture:
    shade, edge, down = brick_pattern(256, 10, 8, 7)
    tiles = shades(0.55 * shade + 0.45 * noise(256, 4, 4, 8, 4), *colours)
    return lit(tiles, (0.62 + 0.45 * ramp(down, 0.0, 0.5)) * (0.75 + 0.25 * ramp(edge, 0.3, 1.8)))


def _thatch() -> Picture:
    layer = (coordinates(256)[1] * 4 + 0.25 * noise(256, 32, 1, 9)) % 1.0
    straw = shades(0.7 * noise(256, 64, 4, 10) + 0.3 * noise(256, 3, 3, 11), 0x8A6A34, 0xCFA85A, 0xEBCF86)
    return lit(straw, 0.74 + 0.3 * ramp(layer, 0.0, 0.45))


def _rock() -> Picture:
    stone = shades(noise(128, 4, 6, 12, 5), 0x6B6A68, 0x9A9791, 0xBDB9B0)
    return over(
        stone, shades(noise(128, 16, 16, 13), 0x5E7240, 0x8A9A58), 0.6 * ramp(noise(128, 4, 4, 14), 0.6, 0.8)
    )


def _window(dark: int, light: int) -> Picture:
    x, y = coordinates(64)
    canvas = TextureCanvas(64, shades(np.clip(1.1 - 0.7 * y - 0.4 * x, 0, 1), dark, light))
    for low, high in ((0.0, 0.08), (0.47, 0.53), (0.92, 1.0)):
        canvas.bar(low, 0, high, 1, 0xEDE4D0)
        canvas.bar(0, low, 1, high, 0xEDE4D0)
    return canvas.picture()


def _blossom() -> Picture:
    rng, canvas = (
        random.Random(15),
        TextureCanvas(64, shades(noise(64, 12, 12, 16), 0x2E5A26, 0x5E9440), wraps=True),
    )
    for _ in range(34):
        canvas.oval(*spot(rng), 0.05, 0.05, rng.choice((0xE8485C, 0xF58AA6, 0xFFF4E0)))
    return canvas.picture()


def _rug() -> Picture:
    x, y = (abs(axis - 0.5) for axis in coordinates(128))
    rim = np.maximum(x, y)
    pattern = np.where(rim > 0.38, np.sin(rim * 110), np.sin((x + y) * 40)) > 0.55
    return lit(shades(pattern * 1.0, 0x8E2F2A, 0xD9B36A), 0.85 + 0.25 * noise(128, 32, 32, 17))


def _awning() -> Picture:
    return shades((coordinates(64)[0] > 0.5) * 1.0, 0xC2443A, 0xF4EAD5)


def _flame() -> Picture:
    x, y = coordinates(64)
    heat = np.clip(
        1 - np.hypot((x - 0.5) / (0.05 + 0.42 * y), (y - 0.72) / np.where(y > 0.72, 0.27, 0.7)), 0, 1
    )
    return np.dstack([shades(heat, 0xE0400A, 0xFFB030, 0xFFF6C8), ramp(heat, 0.0, 0.35)])


def _vortex() -> Picture:
    x, y = (2 * axis - 1 for axis in coordinates(256))
    radius = np.hypot(x, y)
    arms = 0.5 + 0.5 * np.sin(3 * np.arctan2(y, x) + 11 * radius + 3 * noise(256, 6, 6, 18))
    glow = np.clip(0.5 * arms + 0.85 * (1 - radius) ** 2, 0, 1)
    return np.dstack([shades(glow, 0x4A14A8, 0xB060FF, 0xFFFFFF), ramp(radius - 0.22 * arms, 0.78, 0.5)])


def _crystal() -> Picture:
    return shades(noise(64, 6, 2, 19), 0x1450D8, 0x48A8FF, 0xC8F0FF)


WHITEWASH: Final = FaceMaterial(partial(_plaster, 0xDDD2BA, 0xFBF5E6), 4.0)
OCHRE: Final = FaceMaterial(partial(_plaster, 0xD8B57C, 0xF5DDAA), 4.0)
STONE: Final = FaceMaterial(partial(_masonry, 5, 8, 0x6E685E, 0x8A857C, 0xB3AC9E, 0xCFC6B2), 3.0)
PAVING: Final = FaceMaterial(partial(_masonry, 4, 4, 0x5C574E, 0x8E897E, 0xB9B2A2), 3.0)
CRYPT_WALL: Final = FaceMaterial(partial(_masonry, 4, 8, 0x3A3836, 0x6A6C70, 0x95938C, 0xB0A793), 4.0)
CRYPT_FLOOR: Final = FaceMaterial(partial(_masonry, 4, 4, 0x35312C, 0x6F675C, 0xA39886), 4.0)
CRYPT_STEPS: Final = FaceMaterial(partial(_masonry, 2, 10, 0x2A2724, 0x6F675C, 0xA39886), 4.0)
PLANKS: Final = FaceMaterial(partial(_boards, 8, 0x7A5230, 0xA87A4A, 0xC69A64), 2.0)
PANELLING: Final = FaceMaterial(_panelling, 3.4)
TIMBER: Final = FaceMaterial(partial(_boards, 2, 0x3F2A1A, 0x6A482C), 2.0)
SHUTTER: Final = FaceMaterial(partial(_boards, 8, 0x2C5F66, 0x4A8C8E), 1.2)
RED_TILES: Final = FaceMaterial(partial(_roof_tiles, 0x96402A, 0xC4623C, 0xDC8A58), 3.5)
SLATE: Final = FaceMaterial(partial(_roof_tiles, 0x46566C, 0x6A7E98, 0x8E9FB2), 3.5)
THATCH: Final = FaceMaterial(_thatch, 3.5)
ROCK: Final = FaceMaterial(_rock, 2.5)
WINDOW: Final = FaceMaterial(partial(_window, 0x243A52, 0x9CC4E0), 0.0)
DAYLIGHT: Final = FaceMaterial(partial(_window, 0xB8DCB0, 0xD8ECFF), 0.0, luminosity=0.7)
BLOSSOM: Final = FaceMaterial(_blossom, 0.7)
RUG: Final = FaceMaterial(_rug, 0.0)
AWNING: Final = FaceMaterial(_awning, 0.9)
FLAME: Final = FaceMaterial(_flame, 0.0, IMAGE | ALPHA, 1.0)
VORTEX: Final = FaceMaterial(_vortex, 0.0, IMAGE | ALPHA, 1.0)
VORTEX_GLOW: Final = FaceMaterial(_vortex, 0.0, IMAGE | ALPHA | ADDITIVE, 0.3)
CRYSTAL: Final = FaceMaterial(_crystal, 2.0, luminosity=0.35)
IRON: Final = FaceMaterial(0x34343A)
STEEL: Final = FaceMaterial(0xD4DAE2)
BRASS: Final = FaceMaterial(0xD2A440)
LINEN: Final = FaceMaterial(0xF0E8D4)
WOOL: Final = FaceMaterial(0x3E6A8E)
LAMPLIGHT: Final = FaceMaterial(0xFFDC8C, luminosity=1.0)
WELL_WATER: Final = FaceMaterial(0x2A5C78)
