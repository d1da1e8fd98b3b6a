"""Trees, bushes, flowers and rocks, and the scenes that scatter them over the land."""

import math
import random
from enum import IntEnum
from functools import partial
from typing import Final, NamedTuple

from common.dat.fields import Sphere
from common.dat.models import Cylinder
from common.dat.region import Scene, SceneGroup, SceneObject
from common.dat.surfaces import CLIP_MAP
from common.geometry import Frame, Vec3, add, facing, multiply, rotate
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.primitives import (
    UP,
    FaceMaterial,
    MeshFace,
    Ring,
    ball,
    beam,
    both_sides,
    euler,
    lathe,
    lumpy,
    moved,
    panel,
    with_shared_normals,
)
from practice_realm.island.modelling.textures import Picture, TextureCanvas, noise, shades, spot
from practice_realm.island.places.materials import ROCK

Tints = tuple[int, int, int]  # dark, middle, light

_GREEN: Final = (0x2C5424, 0x4C8434, 0x7FB048)
_LIME: Final = (0x4C7428, 0x7CA83C, 0xB4CE58)
_PINK: Final = (0xB8648A, 0xEE9FBC, 0xFFDDE8)
_BLUE_GREEN: Final = (0x1A3E2C, 0x2C5E3C, 0x4C8650)


class Vegetation(IntEnum):
    """What grows at a terrain vertex. The value is the number of its scene group."""

    NOTHING = 0
    FLOWERS = 1  # nothing solid
    MEADOW = 2
    BROADLEAF = 3
    PINES = 4
    BOULDERS = 5


class Plants(NamedTuple):
    oak: int
    birch: int
    cherry: int
    pine: int
    bush: int
    rock: int
    grass: int
    daisies: int
    poppies: int
    lupins: int


def _leaves(tints: Tints, spray: bool) -> Picture:
    """A texture of dense leaves, or of one round spray of them on a clear background."""
    rng = random.Random(21)
    canvas = TextureCanvas(128, None if spray else shades(noise(128, 6, 6, 22), *tints[:2]), wraps=not spray)
    count = 260 if spray else 700
    for number in range(count):
        angle, reach = rng.uniform(0, math.tau), 0.38 * math.sqrt(rng.random())
        x, y = (0.5 + reach * math.cos(angle), 0.5 + reach * math.sin(angle)) if spray else spot(rng)
        angle += rng.uniform(-0.9, 0.9)
        tint = tints[min(int(2.6 * number / count + rng.random()), 2)]
        canvas.leaf(x, y, 0.1 * math.cos(angle), 0.1 * math.sin(angle), 0.55, tint, rng.uniform(0.85, 1.1))
    return canvas.picture()


def _needles() -> Picture:
    """A texture of pine boughs with a ragged lower edge."""
    rng, canvas = random.Random(23), TextureCanvas(256, wraps=False)
    canvas.bar(0, 0, 1, 0.72, _BLUE_GREEN[0])
    for _ in range(1500):
        x, y = rng.random(), rng.uniform(-0.1, 0.7)
        y += 0.07 * math.sin(x * math.tau * 8)
        tint = _BLUE_GREEN[min(int(1.9 * max(y, 0) + 1.3 * rng.random()), 2)]
        canvas.leaf(x, y, rng.uniform(-0.02, 0.02), 0.23, 0.07, tint, rng.uniform(0.9, 1.2))
    return canvas.picture()


def _tuft(petals: int = 0, spikes: bool = False) -> Picture:
    rng, canvas = random.Random(24 + petals), TextureCanvas(128)
    for _ in range(46):
        x = rng.uniform(0.25, 0.75)
        lean, height = (x - 0.5) * 0.8 + rng.uniform(-0.1, 0.1), rng.uniform(0.3, 0.68)
        canvas.leaf(x, 1.05, lean, -height, 0.06, rng.choice((0x5E9438, 0x74A842, 0x8CBA50)), 1.0)
    for k in range(7 if petals else 0):
        x, y = 0.14 + 0.12 * k, rng.uniform(0.1, 0.42)
        canvas.polygon([(x - 0.008, y), (x + 0.008, y), (0.26 + x / 2, 1), (0.24 + x / 2, 1)], 0x4E8234)
        for petal in range(9 if spikes else 6):
            dx, dy = 0.036 * math.cos(petal * math.tau / 6), 0.03 * math.sin(petal * math.tau / 6)
            if spikes:
                dx, dy = (-1) ** petal * 0.0035 * petal, 0.028 * petal - 0.06
            canvas.oval(x + dx, y + dy, 0.026, 0.024, petals, rng.uniform(0.85, 1.1))
        if not spikes:
            canvas.oval(x, y, 0.018, 0.016, 0xF2C230)
    return canvas.picture()


_BARK: Final = FaceMaterial(lambda: shades(noise(64, 14, 2, 25), 0x40301F, 0x7C6244), 1.5)
_WHITE_BARK: Final = FaceMaterial(
    lambda: shades(noise(64, 3, 14, 26), 0x30302C, 0xD8D4C8, 0xE8E4DA, 0xF4F0E6), 1.5
)
_NEEDLES: Final = FaceMaterial(_needles, 0.0, CLIP_MAP)


def _crown(clumps: list[tuple[Vec3, float]], tints: Tints) -> tuple[list[MeshFace], list[MeshFace]]:
    """A tree's crown: clumps with sprays of leaves for close up, and the bare clumps for far away."""
    leafy = FaceMaterial(partial(_leaves, tints, False), 3.0)
    spray = FaceMaterial(partial(_leaves, tints, True), 0.0, CLIP_MAP)
    rng = random.Random(len(clumps))
    near, far = [], []
    for centre, radius in clumps:
        near += ball(centre, (0.85 * radius, 0.85 * radius, 0.72 * radius), leafy, 6)
        far += ball(centre, (1.12 * radius, 1.12 * radius, 0.95 * radius), leafy, 6)
        size = 0.7 * radius
        card = [panel((-size, 0.0, -size), (size, 0.0, -size), 2 * size, spray)]
        for k in range(7):
            outward = multiply(facing(137.5 * k + rng.uniform(0, 30)), euler(pitch=-25 + 17 * k))
            middle = add(centre, rotate(outward, (0.0, 0.68 * radius, 0.0)))
            tilt = multiply(
                outward, euler(rng.uniform(-35, 35), rng.uniform(0, 360), 180 + rng.uniform(-35, 35))
            )
            near += moved(both_sides(card), middle, tilt)
    heart = (0.0, 0.0, sum(centre[2] - 0.3 * radius for centre, radius in clumps) / len(clumps))
    return with_shared_normals(near, heart), with_shared_normals(far, heart)


def _trunk(girth: float, height: float, bark: FaceMaterial, sides: int) -> list[MeshFace]:
    return lathe([Ring(-0.6, 1.7 * girth), Ring(0.6, girth), Ring(height, 0.6 * girth)], bark, sides)


def _broadleaf(
    catalog: AssetCatalog, clumps: list[tuple[Vec3, float]], girth: float, tints: Tints, bark: FaceMaterial
) -> int:
    near, far = _crown(clumps, tints)
    height = clumps[0][0][2]
    for centre, _ in clumps[1:]:
        near += beam((0.0, 0.0, 0.3 * height), centre, 0.55 * girth, bark)[1:5]
    mesh = catalog.lod_mesh(
        near + _trunk(girth, height, bark, 7), 110.0, far + _trunk(girth, height, bark, 3)
    )
    return catalog.setup([mesh], cylinders=(Cylinder((0.0, 0.0, -0.5), girth + 0.05, height),))


def _pine(catalog: AssetCatalog) -> int:
    def skirts(count: int, sides: int) -> list[MeshFace]:
        faces = []
        for k in range(count):
            part = k / count
            hem, radius = 1.8 + 10.0 * part, 3.4 * (1 - part) + 0.35
            rings = [
                Ring(hem, radius),
                Ring(min(hem + 2.4 + 10.0 / count, 14.0), 0.0 if k == count - 1 else 0.1),
            ]
            faces += moved(lathe(rings, _NEEDLES, sides), rotation=facing(23.0 * k))
        return faces

    near = both_sides(skirts(6, 8)) + _trunk(0.3, 9.0, _BARK, 6)
    mesh = catalog.lod_mesh(near, 110.0, skirts(3, 6) + _trunk(0.3, 4.0, _BARK, 3))
    return catalog.setup([mesh], cylinders=(Cylinder((0.0, 0.0, -0.5), 0.35, 10.0),))


def _patch(catalog: AssetCatalog, material: FaceMaterial, size: float) -> int:
    rng, faces = random.Random(27), []
    for k in range(10):
        half = size * rng.uniform(0.4, 0.6)
        card = panel((-half, 0.0, -0.04), (half, 0.0, -0.04), 2 * half, material)._replace(normals=(UP,) * 4)
        place = rotate(facing(137.5 * k), (0.0, 0.3 * math.sqrt(k), 0.0))
        faces += moved(both_sides([card]), place, facing(67.0 * k))
    return catalog.setup([catalog.lod_mesh(faces, 30.0)])


def make_plants(catalog: AssetCatalog) -> Plants:
    oak = [((0.0, 0.0, 7.6), 2.9), ((2.4, 0.6, 5.6), 2.4), ((-1.7, 1.9, 5.8), 2.3), ((-0.9, -2.3, 5.4), 2.4)]
    birch = [((0.0, 0.0, 8.0), 1.7), ((0.8, 0.3, 6.1), 1.8), ((-0.8, -0.3, 5.0), 1.7)]
    cherry = [
        ((0.0, 0.0, 4.9), 1.9),
        ((1.7, 0.3, 3.9), 1.6),
        ((-1.1, 1.3, 4.0), 1.5),
        ((-0.8, -1.5, 3.8), 1.5),
    ]
    bush, _ = _crown([((0.0, 0.0, 0.5), 0.9), ((0.8, 0.3, 0.35), 0.65)], _GREEN)
    rock = lumpy(ball((0.0, 0.0, 0.35), (1.25, 1.1, 1.05), ROCK, 8), 0.13)
    return Plants(
        oak=_broadleaf(catalog, oak, 0.45, _GREEN, _BARK),
        birch=_broadleaf(catalog, birch, 0.2, _LIME, _WHITE_BARK),
        cherry=_broadleaf(catalog, cherry, 0.24, _PINK, _BARK),
        pine=_pine(catalog),
        bush=catalog.setup([catalog.lod_mesh(bush, 110.0)]),
        rock=catalog.setup([catalog.mesh(rock)], spheres=(Sphere((0.0, 0.0, 0.35), 1.1),)),
        grass=_patch(catalog, FaceMaterial(_tuft, 0.0, CLIP_MAP), 0.65),
        daisies=_patch(catalog, FaceMaterial(partial(_tuft, 0xFFFFF4), 0.0, CLIP_MAP), 0.5),
        poppies=_patch(catalog, FaceMaterial(partial(_tuft, 0xE8402C), 0.0, CLIP_MAP), 0.58),
        lupins=_patch(catalog, FaceMaterial(partial(_tuft, 0x8C6CE0, True), 0.0, CLIP_MAP), 0.7),
    )


def make_scenes(catalog: AssetCatalog, plants: Plants) -> tuple[SceneGroup, ...]:
    """One group for each kind of vegetation."""
    flowers = [(plants.grass, 0.9)] * 2 + [(plants.daisies, 0.6), (plants.poppies, 0.4), (plants.lupins, 0.3)]
    mixtures = {
        Vegetation.NOTHING: [],
        Vegetation.FLOWERS: flowers,
        Vegetation.MEADOW: [
            (plants.oak, 0.1),
            (plants.birch, 0.08),
            (plants.bush, 0.3),
            (plants.rock, 0.07),
            *flowers,
        ],
        Vegetation.BROADLEAF: [(plants.oak, 0.8), (plants.oak, 0.7), (plants.birch, 0.7), (plants.bush, 0.7)],
        Vegetation.PINES: [(plants.pine, 0.9), (plants.pine, 0.9), (plants.pine, 0.8), (plants.pine, 0.6)],
        Vegetation.BOULDERS: [(plants.rock, 0.45), (plants.rock, 0.25), (plants.pine, 0.12)],
    }
    groups = []
    for vegetation in Vegetation:
        objects = tuple(
            _scattered(k, model, chance) for k, (model, chance) in enumerate(mixtures[vegetation])
        )
        scenes = (catalog.add(Scene(catalog.new_id(0x12), objects)),) if objects else ()
        groups.append(SceneGroup(0xFFFFFFFF, scenes))
    return tuple(groups)


def _scattered(number: int, model: int, chance: float) -> SceneObject:
    """Places a plant in its own quarter of the ground around a vertex, so that trunks keep apart."""
    corner = Frame((-11.0 + 12.0 * (number & 1), -11.0 + 6.0 * (number & 2), 0.0))
    return SceneObject(model, corner, chance, 10.0, 10.0, 0.85, 1.45, 360.0, 0.8, 1.0, 0, 0, 0)
