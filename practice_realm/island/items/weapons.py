"""Weapons, the shield, and what they send through the air."""

import math
from typing import Final

from practice_realm.island.ids import SetupId
from practice_realm.island.items.item_model import FACE_ON, ON_ITS_BACK, ItemModel, diagonal
from practice_realm.island.items.materials import (
    BLUE,
    BRONZE,
    DARK_LEATHER,
    DARK_WOOD,
    DULL_STEEL,
    GOLD,
    IVORY,
    RED,
    STEEL,
    WOOD,
)
from practice_realm.island.modelling.primitives import (
    FaceMaterial,
    MeshFace,
    Ring,
    ball,
    both_sides,
    box,
    cord,
    euler,
    faceted,
    flat,
    lathe,
    lumpy,
    moved,
    prism,
)

_ON_ITS_SIDE: Final = euler(roll=90.0)
_FLAT_ON: Final = diagonal(euler(yaw=80.0))
_ALONG_Y: Final = euler(-90.0)


def _hand_weapon(faces: list[MeshFace], fattened: float) -> ItemModel:
    """Its length is along z, and its edge is towards +y."""
    return ItemModel(faces, _ON_ITS_SIDE, _FLAT_ON, (fattened, fattened, 1.0))


def _sword(
    length: float, width: float, hilt: FaceMaterial, jewel: FaceMaterial | None = None
) -> list[MeshFace]:
    blade = [Ring(0.08, 0.009, width), Ring(length - 4 * width, 0.007, 0.8 * width), Ring(length, 0.0)]
    guard = [(0.0, width * y, 0.07 + 0.0025 * y * y) for y in (-3.2, -1.5, 1.5, 3.2)]
    faces = faceted(lathe(blade, STEEL, 4)) + cord(guard, 0.028, hilt)
    faces += lathe([Ring(-0.08, 0.015), Ring(0.06, 0.018)], DARK_LEATHER, 6)
    faces += ball((0.0, 0.0, -0.095), (0.026, 0.026, 0.026), hilt, 6)
    return faces + (ball((0.0, 0.0, 0.078), (0.026, 0.022, 0.026), jewel, 6) if jewel else [])


def _axe() -> list[MeshFace]:
    haft = lathe(
        [Ring(-0.15, 0.0), Ring(-0.14, 0.022), Ring(0.0, 0.016), Ring(0.62, 0.019), Ring(0.63, 0.0)], WOOD, 6
    )
    cheek = [(-0.009, y, z) for y, z in ((0.0, 0.49), (0.16, 0.4), (0.16, 0.65), (0.0, 0.58))]
    edge = [
        (-0.005, y, z) for y, z in ((0.16, 0.4), (0.19, 0.39), (0.215, 0.525), (0.19, 0.66), (0.16, 0.65))
    ]
    head = prism(cheek, (0.018, 0.0, 0.0), DULL_STEEL) + prism(edge, (0.01, 0.0, 0.0), STEEL)
    return haft + head + box((-0.023, -0.05, 0.49), (0.023, 0.025, 0.58), DULL_STEEL)


def _club() -> list[MeshFace]:
    rings = [
        Ring(-0.11, 0.0),
        Ring(-0.1, 0.025),
        Ring(0.15, 0.026),
        Ring(0.42, 0.062),
        Ring(0.52, 0.055),
        Ring(0.56, 0.0),
    ]
    faces = lumpy(lathe(rings, WOOD), 0.004)
    spike = moved(lathe([Ring(0.04, 0.016), Ring(0.1, 0.0)], IVORY, 4), rotation=_ALONG_Y)
    for k in range(6):
        faces += moved(spike, (0.0, 0.0, 0.38 + 0.09 * (k % 2)), euler(yaw=60.0 * k))
    return faces


def _bow(half: float, wood: FaceMaterial, tips: FaceMaterial) -> ItemModel:
    rings = [
        Ring(half * k / 6, 0.019 - 0.0016 * abs(k), forward=-0.17 * math.sin(abs(k) / 6 * 1.75) ** 2.2)
        for k in range(-6, 7)
    ]
    back = rings[0].forward
    faces = lathe(rings, wood, 6) + lathe([Ring(-0.06, 0.023), Ring(0.06, 0.023)], tips, 6)
    faces += cord([(0.0, back, -half), (0.0, back, half)], 0.007, IVORY)
    for end in (-half, half):
        faces += ball((0.0, back, end), (0.014, 0.014, 0.028), tips, 4)
    return ItemModel(faces, _ON_ITS_SIDE, _FLAT_ON, (1.7, 1.7, 1.0))


def _arrow() -> ItemModel:
    """It is held by its nock."""
    faces = lathe([Ring(0.0, 0.008), Ring(0.74, 0.008)], WOOD, 4)
    faces += faceted(lathe([Ring(0.72, 0.0), Ring(0.74, 0.024, 0.01), Ring(0.83, 0.0)], STEEL, 4))
    vane = both_sides(
        [flat([(0.0, 0.0, 0.04), (0.036, 0.0, 0.01), (0.03, 0.0, 0.12), (0.0, 0.0, 0.18)], RED)]
    )
    for k in range(4):
        faces += moved(vane, rotation=euler(yaw=90.0 * k))
    return ItemModel(
        moved(faces, rotation=_ALONG_Y), shown=diagonal(ON_ITS_BACK), fattened=(2.6, 1.0, 2.6), flies=True
    )


def _wand() -> list[MeshFace]:
    faces = lathe([Ring(-0.1, 0.0), Ring(-0.09, 0.018), Ring(0.08, 0.015), Ring(0.34, 0.011)], DARK_WOOD, 6)
    faces += lathe([Ring(0.06, 0.019), Ring(0.08, 0.019)], GOLD, 6)
    faces += lathe([Ring(0.3, 0.012), Ring(0.36, 0.032)], GOLD, 6)
    crystal = FaceMaterial(0x70D8FF, luminosity=0.6)
    return faces + faceted(lathe([Ring(0.33, 0.0), Ring(0.39, 0.04), Ring(0.48, 0.0)], crystal, 6))


def _flame_bolt() -> ItemModel:
    def tongue(radius: float, length: float, colour: int) -> list[MeshFace]:
        rings = [Ring(-length, 0.0), Ring(-0.4 * length, 0.6 * radius), Ring(0.0, radius)]
        rings += [Ring(0.7 * radius, 0.7 * radius), Ring(radius, 0.0)]
        return lathe(rings, FaceMaterial(colour, luminosity=1.0))

    faces = tongue(0.15, 0.75, 0xFF9420) + moved(tongue(0.125, 0.3, 0xFFEC90), (0.0, 0.0, 0.06))
    for k in range(5):
        lick = moved(tongue(0.06, 0.45 + 0.1 * (k % 3), 0xF04810), (0.0, 0.1, -0.14), euler(4.0))
        faces += moved(lick, rotation=euler(yaw=72.0 * k))
    return ItemModel(moved(faces, rotation=_ALONG_Y), shown=diagonal(ON_ITS_BACK), flies=True)


def _shield() -> ItemModel:
    """It faces +y."""
    boards = lathe([Ring(0.02, 0.3), Ring(0.05, 0.16), Ring(0.06, 0.0)], BLUE, 16)
    faces = [face._replace(material=IVORY) if k // 2 % 2 else face for k, face in enumerate(boards)]
    faces += lathe([Ring(0.0, 0.0), Ring(0.001, 0.3)], WOOD, 16)
    faces += lathe([Ring(0.0, 0.3), Ring(0.015, 0.325), Ring(0.035, 0.31), Ring(0.025, 0.28)], DULL_STEEL, 16)
    faces += ball((0.0, 0.0, 0.055), (0.08, 0.08, 0.055), BRONZE)
    return ItemModel(moved(faces, rotation=_ALONG_Y), ON_ITS_BACK, FACE_ON)


def weapons() -> dict[SetupId, ItemModel]:
    return {
        SetupId.SWORD: _hand_weapon(_sword(0.8, 0.03, BRONZE), 1.6),
        SetupId.BROADSWORD: _hand_weapon(_sword(0.92, 0.044, GOLD, RED), 1.6),
        SetupId.DAGGER: _hand_weapon(_sword(0.34, 0.022, DULL_STEEL), 1.3),
        SetupId.AXE: _hand_weapon(_axe(), 1.4),
        SetupId.CLUB: _hand_weapon(_club(), 1.3),
        SetupId.BOW: _bow(0.58, WOOD, DARK_LEATHER),
        SetupId.LONGBOW: _bow(0.76, FaceMaterial(0x9A3C28), GOLD),
        SetupId.ARROW: _arrow(),
        SetupId.WAND: _hand_weapon(_wand(), 1.5),
        SetupId.FLAME_BOLT: _flame_bolt(),
        SetupId.SHIELD: _shield(),
    }
