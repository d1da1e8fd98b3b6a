"""Food, potions, healing kits and spell components."""

from typing import Final

from practice_realm.island.ids import SetupId
from practice_realm.island.items.item_model import FACE_ON, ON_ITS_BACK, ItemModel, diagonal
from practice_realm.island.items.materials import (
    DARK_LEATHER,
    DARK_WOOD,
    GOLD,
    GREEN,
    IVORY,
    LEATHER,
    RED,
    SACKING,
    WOOD,
)
from practice_realm.island.modelling.primitives import (
    FaceMaterial,
    MeshFace,
    Ring,
    ball,
    box,
    cord,
    euler,
    hoop,
    lathe,
    moved,
    prism,
)

_GLASS: Final = FaceMaterial(0xC8E4EC)


def _bread() -> list[MeshFace]:
    faces = ball((0.0, 0.0, 0.05), (0.17, 0.09, 0.07), FaceMaterial(0xCC8A3C), 10)
    for x in (-0.07, 0.0, 0.07):
        faces += ball((x, 0.0, 0.085 - 0.1 * abs(x)), (0.016, 0.07, 0.038), FaceMaterial(0xF8E0A8), 6)
    return faces


def _apple() -> list[MeshFace]:
    rings = [
        Ring(0.005, 0.0),
        Ring(0.006, 0.035),
        Ring(0.04, 0.062),
        Ring(0.085, 0.07),
        Ring(0.118, 0.048),
        Ring(0.112, 0.0),
    ]
    stalk = cord([(0.0, 0.0, 0.11), (0.008, 0.0, 0.155)], 0.009, DARK_WOOD)
    return lathe(rings, RED, 10) + stalk + ball((-0.03, 0.0, 0.145), (0.032, 0.016, 0.012), GREEN, 6)


def _cheese() -> ItemModel:
    wedge = [(-0.12, -0.03, 0.0), (0.1, -0.06, 0.0), (0.11, 0.03, 0.0), (0.07, 0.11, 0.0)]
    faces = prism(wedge, (0.0, 0.0, 0.09), FaceMaterial(0xF8CC48), FaceMaterial(0xFFE070))
    for x, z, radius in ((-0.05, 0.04, 0.016), (0.02, 0.06, 0.013), (0.06, 0.03, 0.018)):
        faces += ball((x, -0.046 - 0.136 * x, z), (radius, 0.006, radius), FaceMaterial(0xC08C24), 6)
    return ItemModel(faces, shown=euler(30.0, yaw=8.0))


def _flask(colour: int, radius: float = 0.075) -> ItemModel:
    rings = [
        Ring(0.0, 0.0),
        Ring(0.001, 0.55 * radius),
        Ring(0.035, 0.95 * radius),
        Ring(0.075, radius),
        Ring(0.115, 0.75 * radius),
    ]
    faces = lathe(rings, FaceMaterial(colour, luminosity=0.25), 10)
    faces += lathe(
        [rings[-1], Ring(0.14, 0.022), Ring(0.18, 0.022), Ring(0.19, 0.032), Ring(0.191, 0.0)], _GLASS, 10
    )
    return ItemModel(
        faces + lathe([Ring(0.19, 0.018), Ring(0.22, 0.022), Ring(0.221, 0.0)], WOOD, 6), shown=FACE_ON
    )


def _kit(case: FaceMaterial, emblem: FaceMaterial) -> ItemModel:
    faces = box((-0.14, -0.05, 0.0), (0.14, 0.05, 0.19), case)
    faces += cord(
        [(-0.06, 0.0, 0.19), (-0.04, 0.0, 0.24), (0.04, 0.0, 0.24), (0.06, 0.0, 0.19)], 0.018, DARK_LEATHER
    )
    faces += box((-0.065, -0.055, 0.073), (0.065, 0.055, 0.117), emblem) + box(
        (-0.022, -0.055, 0.03), (0.022, 0.055, 0.16), emblem
    )
    return ItemModel(faces, shown=euler(14.0, yaw=200.0))


def _scarab(colour: int) -> ItemModel:
    shell = FaceMaterial(colour)
    faces = ball((0.0, 0.0, 0.045), (0.04, 0.022, 0.028), shell) + ball(
        (0.0, 0.0, 0.078), (0.02, 0.014, 0.018), shell, 6
    )
    for side in (-1, 1):
        faces += ball((0.021 * side, 0.0, -0.015), (0.028, 0.026, 0.056), shell)
        for z, bend in ((0.05, 0.04), (0.01, -0.005), (-0.03, -0.04)):
            faces += cord(
                [
                    (0.03 * side, -0.01, z),
                    (0.062 * side, -0.01, z + 0.3 * bend),
                    (0.072 * side, -0.01, z + bend),
                ],
                0.008,
                shell,
            )
    return ItemModel(faces, ON_ITS_BACK, FACE_ON)


def _herb() -> ItemModel:
    faces = cord([(0.0, 0.0, 0.0), (0.0, 0.0, 0.22)], 0.009, FaceMaterial(0x7C9440))
    leaf = ball((0.0, 0.0, 0.045), (0.019, 0.006, 0.045), GREEN, 6)
    for z, angle in ((0.06, 55), (0.06, -55), (0.125, 45), (0.125, -45)):
        faces += moved(leaf, (0.0, 0.0, z), euler(roll=angle))
    faces += ball((0.0, 0.0, 0.225), (0.022, 0.018, 0.042), FaceMaterial(0xB088E8), 6)
    return ItemModel(faces, ON_ITS_BACK, diagonal(FACE_ON))


def _powder() -> list[MeshFace]:
    dish = lathe([Ring(0.0, 0.0), Ring(0.001, 0.05), Ring(0.04, 0.1), Ring(0.035, 0.08)], WOOD, 10)
    return dish + lathe([Ring(0.03, 0.085), Ring(0.085, 0.03), Ring(0.1, 0.0)], FaceMaterial(0xF0B8D0), 10)


def _talisman(wood: FaceMaterial, bead: FaceMaterial) -> ItemModel:
    faces = lathe([Ring(0.0, 0.0), Ring(0.04, 0.016), Ring(0.15, 0.02)], wood, 6)
    faces += moved(hoop(0.042, 0.015, wood), (0.0, 0.0, 0.19)) + ball(
        (0.0, 0.0, 0.19), (0.026, 0.02, 0.026), bead, 6
    )
    return ItemModel(
        faces + cord([(-0.05, 0.0, 0.125), (0.05, 0.0, 0.125)], 0.02, wood), ON_ITS_BACK, diagonal(FACE_ON)
    )


def supplies() -> dict[SetupId, ItemModel]:
    return {
        SetupId.BREAD: ItemModel(_bread(), shown=euler(42.0, yaw=28.0)),
        SetupId.APPLE: ItemModel(_apple(), shown=FACE_ON),
        SetupId.CHEESE: _cheese(),
        SetupId.HEALTH_POTION: _flask(0xE83038),
        SetupId.STAMINA_POTION: _flask(0xF4C428),
        SetupId.MANA_POTION: _flask(0x3878F4),
        SetupId.HEALING_KIT: _kit(IVORY, GREEN),
        SetupId.FINE_HEALING_KIT: _kit(LEATHER, GOLD),
        SetupId.LEAD_SCARAB: _scarab(0x7C88A4),
        SetupId.IRON_SCARAB: _scarab(0xB86C48),
        SetupId.HERB: _herb(),
        SetupId.POWDER: ItemModel(_powder()),
        SetupId.OIL: _flask(0x58B860, 0.04),
        SetupId.WILLOW_TALISMAN: _talisman(SACKING, GREEN),
        SetupId.ROWAN_TALISMAN: _talisman(LEATHER, RED),
    }
