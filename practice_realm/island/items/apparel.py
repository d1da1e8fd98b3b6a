"""Clothes, armour, jewellery and the side pack. Each faces +y."""

from common.geometry import ZERO
from practice_realm.island.ids import SetupId
from practice_realm.island.items.item_model import FACE_ON, ON_ITS_BACK, ItemModel
from practice_realm.island.items.materials import (
    BLUE,
    BRONZE,
    DARK_LEATHER,
    DULL_STEEL,
    GOLD,
    GREEN,
    IVORY,
    LEATHER,
    RED,
    STEEL,
)
from practice_realm.island.modelling.primitives import (
    FaceMaterial,
    MeshFace,
    Ring,
    ball,
    box,
    cord,
    euler,
    faceted,
    hoop,
    lathe,
    moved,
)


def _laid_flat(faces: list[MeshFace]) -> ItemModel:
    return ItemModel(faces, ON_ITS_BACK, FACE_ON)


def _top(body: FaceMaterial, trim: FaceMaterial, depth: float, sleeve: float) -> list[MeshFace]:
    rings = [
        Ring(-0.001, 0.0),
        Ring(0.0, 0.19, 0.8 * depth),
        Ring(0.14, 0.155, 0.75 * depth),
        Ring(0.34, 0.19, depth),
    ]
    faces = lathe([*rings, Ring(0.46, 0.2, 0.7 * depth), Ring(0.52, 0.07, 0.4 * depth)], body, 10)
    faces += lathe([Ring(0.09, 0.176, 0.85 * depth), Ring(0.14, 0.164, 0.85 * depth)], trim, 10)
    faces += lathe([Ring(0.5, 0.1, 0.55 * depth), Ring(0.54, 0.075, 0.45 * depth), Ring(0.541, 0.0)], trim)
    arm = lathe(
        [
            Ring(-sleeve - 0.001, 0.0),
            Ring(-sleeve, 0.06, 0.6 * depth),
            Ring(0.0, 0.07, 0.6 * depth),
            Ring(0.05, 0.0),
        ],
        body,
    )
    for side in (-1, 1):
        faces += moved(arm, (0.18 * side, 0.0, 0.43), euler(roll=-38.0 * side))
    for z in (0.24, 0.32, 0.4):
        faces += ball((0.0, 0.92 * depth, z), (0.016, 0.016, 0.016), trim, 4)
    return faces


def _legs(cloth: FaceMaterial, knees: FaceMaterial | None = None) -> list[MeshFace]:
    faces = lathe([Ring(0.48, 0.19, 0.06), Ring(0.64, 0.165, 0.055)], cloth)
    faces += lathe([Ring(0.62, 0.175, 0.062), Ring(0.68, 0.17, 0.062), Ring(0.681, 0.0)], DARK_LEATHER)
    faces += box((-0.03, 0.05, 0.62), (0.03, 0.07, 0.68), GOLD)
    leg = lathe([Ring(-0.561, 0.0), Ring(-0.56, 0.065, 0.04), Ring(0.0, 0.095, 0.055)], cloth)
    leg += ball((0.0, 0.03, -0.28), (0.07, 0.04, 0.08), knees, 6) if knees else []
    return faces + [
        face for side in (-1, 1) for face in moved(leg, (0.085 * side, 0.0, 0.55), euler(roll=-8.0 * side))
    ]


def _shoes() -> ItemModel:
    shoe = lathe(
        [
            Ring(0.0, 0.0),
            Ring(0.001, 0.055, 0.13, 0.05),
            Ring(0.05, 0.052, 0.12, 0.045),
            Ring(0.1, 0.045, 0.055),
            Ring(0.18, 0.05),
        ],
        LEATHER,
    )
    shoe += lathe([Ring(0.16, 0.058), Ring(0.21, 0.064), Ring(0.2, 0.0)], DARK_LEATHER)
    return ItemModel(
        moved(shoe, (-0.07, 0.05, 0.0)) + moved(shoe, (0.07, -0.03, 0.0)), shown=euler(20.0, yaw=240.0)
    )


def _helm() -> list[MeshFace]:
    faces = lathe(
        [Ring(0.08, 0.0), Ring(0.081, 0.125), Ring(0.17, 0.115), Ring(0.24, 0.07), Ring(0.29, 0.0)], STEEL, 10
    )
    faces += lathe([Ring(0.08, 0.133), Ring(0.115, 0.13)], BRONZE, 10)
    faces += box((-0.015, 0.122, 0.0), (0.015, 0.138, 0.13), BRONZE)
    for x in (-0.11, 0.11):
        faces += ball((x, 0.02, 0.055), (0.02, 0.07, 0.065), DULL_STEEL, 6)
    return faces


def _gauntlets() -> list[MeshFace]:
    glove = lathe([Ring(-0.001, 0.0), Ring(0.0, 0.06, 0.035), Ring(0.09, 0.04, 0.025)], DARK_LEATHER)
    glove += ball((0.0, 0.0, 0.13), (0.052, 0.028, 0.065), LEATHER)
    for x in (-0.033, -0.011, 0.011, 0.033):
        glove += cord([(x, 0.0, 0.15), (1.3 * x, 0.0, 0.25 - 0.5 * abs(x))], 0.02, LEATHER)
    thumbs = [cord([(0.03 * side, 0.0, 0.11), (0.08 * side, 0.0, 0.17)], 0.022, LEATHER) for side in (1, -1)]
    return moved(glove + thumbs[1], (-0.06, 0.0, 0.0), euler(roll=-8.0)) + moved(
        glove + thumbs[0], (0.06, 0.0, 0.0), euler(roll=8.0)
    )


def _jewel(z: float, radius: float, material: FaceMaterial) -> list[MeshFace]:
    return faceted(ball((0.0, 0.005, z), (radius, 0.8 * radius, radius), material, 6))


def _amulet() -> list[MeshFace]:
    pendant = ball(ZERO, (0.055, 0.014, 0.06), GOLD) + _jewel(0.0, 0.032, GREEN)
    return pendant + moved(hoop(0.08, 0.007, GOLD), (0.0, 0.0, 0.125))


def _pack() -> list[MeshFace]:
    faces = lathe(
        [Ring(0.0, 0.0), Ring(0.01, 0.15, 0.09), Ring(0.12, 0.18, 0.115), Ring(0.3, 0.16, 0.1)], LEATHER, 10
    )
    faces += lathe([Ring(0.22, 0.178, 0.12), Ring(0.33, 0.165, 0.105), Ring(0.38, 0.0)], DARK_LEATHER, 10)
    faces += box((-0.09, 0.09, 0.04), (0.09, 0.135, 0.15), DARK_LEATHER) + box(
        (-0.025, 0.11, 0.18), (0.025, 0.135, 0.26), GOLD
    )
    roll = lathe([Ring(-0.2, 0.0), Ring(-0.19, 0.05), Ring(0.19, 0.05), Ring(0.2, 0.0)], RED)
    return faces + moved(roll, (0.0, 0.0, 0.4), euler(roll=90.0))


def apparel() -> dict[SetupId, ItemModel]:
    return {
        SetupId.SHIRT: _laid_flat(_top(BLUE, IVORY, 0.04, 0.24)),
        SetupId.TROUSERS: _laid_flat(_legs(FaceMaterial(0x857862))),
        SetupId.SHOES: _shoes(),
        SetupId.JERKIN: _laid_flat(_top(LEATHER, DARK_LEATHER, 0.08, 0.1)),
        SetupId.LEGGINGS: _laid_flat(_legs(LEATHER, DULL_STEEL)),
        SetupId.BREASTPLATE: _laid_flat(_top(STEEL, BRONZE, 0.12, 0.07)),
        SetupId.HELM: ItemModel(_helm(), shown=FACE_ON),
        SetupId.GAUNTLETS: _laid_flat(_gauntlets()),
        SetupId.RING: _laid_flat(hoop(0.045, 0.01, GOLD) + _jewel(0.06, 0.026, RED)),
        SetupId.AMULET: _laid_flat(_amulet()),
        SetupId.PACK: ItemModel(_pack(), shown=euler(12.0, yaw=205.0)),
    }
