"""Coins, gems and other loot, the key and the token, and what salvaging needs."""

from practice_realm.island.ids import SetupId
from practice_realm.island.items.item_model import FACE_ON, ON_ITS_BACK, ItemModel, diagonal
from practice_realm.island.items.materials import (
    BRONZE,
    DARK_LEATHER,
    DULL_STEEL,
    GOLD,
    IVORY,
    RED,
    SACKING,
    STEEL,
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
    faceted,
    hoop,
    lathe,
    lumpy,
    moved,
)


def _disc(radius: float, thickness: float, material: FaceMaterial, sides: int = 10) -> list[MeshFace]:
    rings = [Ring(0.0, 0.0), Ring(0.001, radius), Ring(thickness, radius), Ring(thickness + 0.001, 0.0)]
    return faceted(lathe(rings, material, sides))


def _coins() -> list[MeshFace]:
    coins = _disc(0.045, 0.016, GOLD, 8), _disc(0.045, 0.016, FaceMaterial(0xD89C28), 8)
    piles = ((0.0, -0.04, 5), (0.07, 0.02, 3), (-0.06, 0.05, 1))
    return [
        face
        for x, y, count in piles
        for k in range(count)
        for face in moved(coins[k % 2], (x + 0.005 * (k % 3), y, 0.018 * k))
    ]


def _key() -> ItemModel:
    faces = moved(hoop(0.038, 0.012, BRONZE), (0.0, 0.0, 0.2)) + lathe(
        [Ring(-0.001, 0.0), Ring(0.0, 0.012), Ring(0.165, 0.012)], BRONZE, 6
    )
    for z in (0.005, 0.05):
        faces += box((-0.055, -0.008, z), (0.0, 0.008, z + 0.022), BRONZE)
    return ItemModel(faces, ON_ITS_BACK, diagonal(FACE_ON))


def _token() -> ItemModel:
    faces = _disc(0.09, 0.016, BRONZE, 12) + _disc(0.068, 0.02, FaceMaterial(0x2C8878), 12)
    for angle in (0.0, 90.0):
        faces += moved(
            faceted(ball((0.0, 0.0, 0.02), (0.06, 0.016, 0.014), GOLD, 4)), rotation=euler(yaw=angle)
        )
    return ItemModel(faces, shown=euler(72.0))


def _gem(colour: int, sides: int, deep: float = 1.0) -> ItemModel:
    rings = [
        Ring(z, radius, radius * deep) for z, radius in ((0.0, 0.0), (0.07, 0.07), (0.1, 0.042), (0.101, 0.0))
    ]
    return ItemModel(
        faceted(lathe(rings, FaceMaterial(colour, luminosity=0.2), sides)), euler(45.0), euler(22.0, yaw=12.0)
    )


def _goblet() -> list[MeshFace]:
    outline = ((0.0, 0.0), (0.001, 0.055), (0.025, 0.014), (0.09, 0.012), (0.12, 0.052), (0.2, 0.068))
    faces = lathe([Ring(*ring) for ring in outline], STEEL, 10) + lathe(
        [Ring(0.2, 0.068), Ring(0.14, 0.045), Ring(0.139, 0.0)], DULL_STEEL, 10
    )
    return faces + lathe([Ring(0.165, 0.064), Ring(0.185, 0.068)], GOLD, 10)


def _charm() -> list[MeshFace]:
    """Teeth on a thong."""
    tooth = lathe([Ring(-0.17, 0.0), Ring(-0.11, 0.02), Ring(-0.07, 0.014)], IVORY, 6)
    faces = hoop(0.075, 0.008, DARK_LEATHER)
    for angle in (-40.0, 0.0, 40.0):
        faces += moved(
            tooth + ball((0.0, 0.0, -0.072), (0.017, 0.017, 0.017), RED, 4), rotation=euler(roll=angle)
        )
    return faces


def _sack(cloth: FaceMaterial, mouth: float) -> list[MeshFace]:
    outline = (
        (0.0, 0.0),
        (0.005, 0.1),
        (0.07, 0.14),
        (0.15, 0.12),
        (0.21, mouth),
        (0.27, mouth + 0.035),
        (0.25, 0.0),
    )
    faces = lumpy(lathe([Ring(*ring) for ring in outline], cloth, 10), 0.005)
    return faces + lathe([Ring(0.195, mouth + 0.022), Ring(0.22, mouth + 0.012)], DARK_LEATHER, 10)


def _salvage() -> list[MeshFace]:
    faces = _sack(FaceMaterial(0x74808C), 0.085)
    for x, lean, material in ((-0.04, -0.05, STEEL), (0.0, 0.01, WOOD), (0.05, 0.05, BRONZE)):
        faces += cord([(x, 0.0, 0.22), (x + lean, 0.02, 0.34)], 0.04, material)
    return faces


def _salvage_tool() -> ItemModel:
    """A hammer with a claw."""
    faces = lathe([Ring(-0.001, 0.0), Ring(0.0, 0.02), Ring(0.3, 0.015)], WOOD, 6) + box(
        (-0.03, -0.03, 0.26), (0.08, 0.03, 0.33), DULL_STEEL
    )
    return ItemModel(
        faces + cord([(-0.02, 0.0, 0.3), (-0.08, 0.0, 0.295), (-0.12, 0.0, 0.25)], 0.03, STEEL),
        ON_ITS_BACK,
        diagonal(FACE_ON),
    )


def valuables() -> dict[SetupId, ItemModel]:
    return {
        SetupId.COINS: ItemModel(_coins()),
        SetupId.KEY: _key(),
        SetupId.TOKEN: _token(),
        SetupId.GARNET: _gem(0xD82848, 6),
        SetupId.JADE: _gem(0x38C078, 4, 0.7),
        SetupId.SAPPHIRE: _gem(0x4070F8, 8),
        SetupId.GOBLET: ItemModel(_goblet()),
        SetupId.CHARM: ItemModel(_charm(), ON_ITS_BACK, FACE_ON),
        SetupId.BAG: ItemModel(_sack(SACKING, 0.04), shown=FACE_ON),
        SetupId.SALVAGE_TOOL: _salvage_tool(),
        SetupId.SALVAGE: ItemModel(_salvage(), shown=FACE_ON),
    }
