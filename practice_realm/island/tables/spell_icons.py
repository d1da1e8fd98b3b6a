"""Spell icons: an emblem on a coloured tile, a dot for each level, and a blue corner if it helps another."""

import math
from typing import Final

import numpy as np

from common.dat.spells import SpellFlag
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.icons import ICON_SIZE
from practice_realm.island.modelling.textures import Picture, TextureCanvas, coordinates, lit, ramp, shades
from practice_realm.island.tables.spells import SPELLS, IslandSpell, icon_of

_Outline = list[tuple[float, float]]  # from the emblem's middle, in tenths of its radius; y is down
_RADIUS: Final = 0.34  # of an emblem, as a part of the icon


def _traced(*numbers: float) -> _Outline:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _mirrored(*numbers: float) -> _Outline:
    """The right half, and its reflection."""
    half = _traced(*numbers)
    return half + [(-x, y) for x, y in reversed(half)]


def _star(points: int, outer: float, inner: float) -> _Outline:
    corners = ((math.pi * k / points, inner if k % 2 else outer) for k in range(2 * points))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in corners]


def _ring(outer: float, inner: float) -> _Outline:
    rim, hole = _star(10, outer, outer), _star(10, inner, inner)
    return [*rim, rim[0], hole[0], *hole[::-1]]


def _spiral() -> _Outline:
    def edge(out: float) -> _Outline:
        return [((k / 4 + out) * math.cos(k / 3), (k / 4 + out) * math.sin(k / 3)) for k in range(38)]

    return edge(2.2) + edge(0.0)[::-1]


def _chevron(x: float) -> _Outline:
    return _traced(x, -8, x + 4, -8, x + 10, 0, x + 4, 8, x, 8, x + 6, 0)


# The tile's colour, and the shapes on it.
_EMBLEMS: Final[dict[str, tuple[int, list[_Outline]]]] = {
    "Strength": (
        0xD04838,
        [_mirrored(4, -1.5, 4, -7, 8, -7, 8, -3, 10, -3, 10, 3, 8, 3, 8, 7, 4, 7, 4, 1.5)],
    ),
    "Endurance": (0xB08828, [_traced(-11, 8, -3, -9, 2, 0, 5, -4, 11, 8)]),
    "Quickness": (0x40A048, [_chevron(-9), _chevron(-1)]),
    "Coordination": (0xE07828, [_ring(10, 6.5), _star(6, 3.5, 3.5)]),
    "Focus": (
        0x2898B0,
        [
            _mirrored(0, -7, 6, -5, 11, 0, 7, 0, 4, -3.5, 0, -4.5),
            _mirrored(0, 7, 6, 5, 11, 0, 7, 0, 4, 3.5, 0, 4.5),
            _star(6, 3, 3),
        ],
    ),
    "Willpower": (0x8858C8, [_star(5, 11, 4.5)]),
    "Armor": (0x6C7C94, [_mirrored(0, -10, 8, -7, 8, 1, 5, 7, 0, 10)]),
    "Heal": (0xD84060, [_mirrored(0, -4, 2, -8, 6, -9, 9.5, -6, 9.5, -1, 5, 5, 0, 10)]),
    "Revitalize": (0xD0A818, [_traced(4, -11, -7, 2, -1, 2, -4, 11, 7, -3, 1, -3)]),
    "Stamina to Mana": (0x3868E0, [_mirrored(0, -11, 6, 0, 7, 4, 6, 7.5, 3, 10)]),
    "Flame": (
        0xE85810,
        [_traced(1, -11, 3, -4, 6, -7, 8, 2, 6, 8, 0, 10, -6, 8, -8, 2, -5, -4, -3, 0, -3, -6)],
    ),
    "Weakness": (0x786038, [_mirrored(3.5, -10, 3.5, 0, 9, 0, 0, 10)]),
    "Lifestone": (0x2888E8, [_mirrored(0, -11, 6, -2, 0, 6), _mirrored(4, 6.5, 8, 10)]),
    "Portal": (0x9030D8, [_spiral()]),
    "Vitae": (0x684858, [_mirrored(8, -10, 8, -7, 1.5, 0, 8, 7, 8, 10)]),
}


def _icon(spell: IslandSpell) -> Picture:
    colour, outlines = _EMBLEMS[spell.emblem]
    x, y = coordinates(ICON_SIZE)
    rim = np.hypot(*(np.maximum(abs(axis - 0.5) - 0.36, 0) for axis in (x, y)))  # its corners are rounded
    glow = (1.25 - 1.3 * np.hypot(x - 0.42, y - 0.38)) * (1 - 0.6 * ramp(rim, 0.085, 0.125))
    canvas = TextureCanvas(ICON_SIZE, lit(shades(x, colour, colour), glow))
    for shift, ink, light in ((0.035, colour, 0.3), (0.0, 0xFFF8E4, 1.0)):
        for outline in outlines:
            canvas.polygon(
                [(0.49 + shift + a * _RADIUS / 10, 0.45 + shift + b * _RADIUS / 10) for a, b in outline],
                ink,
                light,
            )
    for dot in range(spell.level + 1):
        canvas.oval(0.84 - 0.15 * dot, 0.85, 0.075, 0.075, 0x201810)
        canvas.oval(0.84 - 0.15 * dot, 0.85, 0.05, 0.05, 0xFFE050)
    if spell.flags & SpellFlag.BENEFICIAL and not spell.flags & SpellFlag.SELF_TARGETED:
        canvas.polygon([(0.04, 0.66), (0.32, 0.94), (0.04, 0.94)], 0xA0E8FF)
    return np.dstack([canvas.picture()[..., :3], 1 - ramp(rim, 0.125, 0.155)])


def make_spell_icons(catalog: AssetCatalog) -> None:
    for spell in SPELLS:
        catalog.icon(icon_of(spell), _icon(spell))
