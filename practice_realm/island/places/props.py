"""The models of furniture and fittings, and of the objects that the server spawns."""

import math
from collections.abc import Callable
from typing import NamedTuple

from common.dat.models import Cylinder, Light, MotionData, MotionTable, Segment, motion_key
from common.geometry import ZERO, Frame, facing
from common.motion_commands import NON_COMBAT, OFF, ON
from practice_realm.island import ids
from practice_realm.island.ids import SetupId
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.icons import draw_icon
from practice_realm.island.modelling.primitives import (
    FaceMaterial,
    MeshFace,
    Ring,
    ball,
    beam,
    both_sides,
    box,
    euler,
    flat,
    lathe,
    lumpy,
    moved,
    panel,
    prism,
)
from practice_realm.island.places import materials
from practice_realm.island.places.materials import BRASS, IRON, LINEN, PLANKS, ROCK, STONE, TIMBER


class Props(NamedTuple):
    """The Setup id of each prop. One that hangs on a wall has the wall on its -y side."""

    table: int
    bed: int
    hearth: int
    barrel: int
    crate: int
    rug: int
    window: int
    torch: int
    pillar: int
    lamp_post: int
    fence: int
    well: int
    stall: int
    menhir: int
    campfire: int
    tent: int


def _post(radius: float, height: float) -> tuple[Cylinder]:
    return (Cylinder(ZERO, radius, height),)


def _firelight(x: float, y: float, z: float, reach: float) -> dict[int, Light]:
    return {0: Light(Frame((x, y, z)), 0xFFC27A, 100.0, reach, 0.0)}


def _flame(x: float, y: float, z: float, size: float) -> list[MeshFace]:
    card = both_sides([panel((-size / 2, 0.0, 0.0), (size / 2, 0.0, 0.0), 1.5 * size, materials.FLAME)])
    return moved(card, (x, y, z), facing(45.0)) + moved(card, (x, y, z), facing(135.0))


def _legs(x: float, y: float, height: float, thickness: float) -> list[MeshFace]:
    corners = ((x, y), (-x, y), (x, -y), (-x, -y))
    return [face for a, b in corners for face in beam((a, b, 0.0), (a, b, height), thickness, TIMBER)]


def _table(catalog: AssetCatalog) -> int:
    faces = box((-0.5, -0.9, 0.74), (0.5, 0.9, 0.82), PLANKS) + _legs(0.4, 0.78, 0.74, 0.1)
    faces += beam((0.0, 0.0, 0.82), (0.0, 0.0, 1.0), 0.05, LINEN) + _flame(0.0, 0.0, 0.99, 0.09)
    faces += moved(lathe([Ring(0.82, 0.08), Ring(0.92, 0.17), Ring(0.921, 0.0)], BRASS), (0.1, 0.5, 0.0))
    mesh = catalog.mesh(faces, box((-0.5, -0.9, 0.0), (0.5, 0.9, 0.95), PLANKS))
    return catalog.setup([mesh], lights=_firelight(0.0, 0.0, 1.5, 4.0))


def _bed(catalog: AssetCatalog) -> int:
    solid = box((-0.55, -1.05, 0.0), (0.55, 1.05, 0.35), TIMBER)
    faces = solid + box((-0.5, -1.0, 0.35), (0.5, 0.45, 0.52), materials.WOOL)
    faces += box((-0.48, 0.45, 0.35), (0.48, 1.0, 0.5), LINEN) + ball(
        (0.0, 0.75, 0.53), (0.36, 0.2, 0.1), LINEN
    )
    faces += box((-0.55, 1.0, 0.35), (0.55, 1.08, 0.95), PLANKS)
    return catalog.mesh(faces, box((-0.55, -1.05, 0.0), (0.55, 1.05, 0.45), TIMBER))


def _hearth(catalog: AssetCatalog) -> int:
    faces = box((-0.95, 0.0, 1.1), (0.95, 0.7, 1.25), TIMBER) + box(
        (-0.7, 0.0, 1.25), (0.7, 0.45, 3.3), STONE
    )
    for left in (-0.85, 0.55):
        faces += box((left, 0.0, 0.0), (left + 0.3, 0.6, 1.1), STONE)
    faces += box((-0.55, 0.0, 0.0), (0.55, 0.05, 1.1), IRON) + _flame(0.0, 0.32, 0.1, 0.5)
    faces += beam((-0.35, 0.3, 0.08), (0.35, 0.36, 0.08), 0.15, TIMBER)
    mesh = catalog.mesh(faces, box((-0.85, 0.0, 0.0), (0.85, 0.6, 3.3), STONE))
    return catalog.setup([mesh], lights=_firelight(0.0, 1.0, 0.8, 6.0))


def _barrel(catalog: AssetCatalog) -> int:
    staves = [Ring(0.0, 0.34), Ring(0.3, 0.42), Ring(0.7, 0.42), Ring(1.0, 0.34), Ring(1.001, 0.0)]
    faces = lathe(staves, PLANKS._replace(metres=1.2), 10)
    for z in (0.27, 0.67):
        faces += lathe([Ring(z, 0.43), Ring(z + 0.06, 0.43)], IRON, 10)
    return catalog.setup([catalog.mesh(faces)], cylinders=_post(0.42, 1.0))


def _crate(catalog: AssetCatalog) -> int:
    solid = box((-0.5, -0.5, 0.0), (0.5, 0.5, 1.0), PLANKS)
    return catalog.mesh(solid + _legs(0.47, 0.47, 1.02, 0.12), solid)


def _torch(catalog: AssetCatalog) -> int:
    faces = beam((0.0, 0.0, -0.45), (0.0, 0.26, 0.0), 0.06, TIMBER) + _flame(0.0, 0.26, 0.02, 0.34)
    faces += moved(lathe([Ring(-0.08, 0.04), Ring(0.06, 0.1), Ring(0.061, 0.0)], IRON, 6), (0.0, 0.26, 0.0))
    return catalog.setup([catalog.mesh(faces)], lights=_firelight(0.0, 0.7, 0.2, 9.0))


def _pillar(catalog: AssetCatalog) -> int:
    rings = [
        Ring(0.0, 0.62),
        Ring(0.4, 0.6),
        Ring(0.55, 0.42),
        Ring(4.3, 0.38),
        Ring(4.6, 0.6),
        Ring(5.0, 0.62),
    ]
    return catalog.setup([catalog.mesh(lathe(rings, STONE, 10))], cylinders=_post(0.5, 5.0))


def _lamp_post(catalog: AssetCatalog) -> int:
    faces = beam((0.0, 0.0, -0.3), (0.0, 0.0, 3.2), 0.16, TIMBER)
    faces += beam((0.0, -0.15, 3.0), (0.0, 0.8, 3.0), 0.1, TIMBER)
    faces += beam((0.0, 0.0, 2.5), (0.0, 0.45, 3.0), 0.07, TIMBER)
    lantern = lathe([Ring(2.38, 0.0), Ring(2.4, 0.12), Ring(2.74, 0.18)], materials.LAMPLIGHT, 4)
    faces += moved(lantern + lathe([Ring(2.72, 0.24), Ring(2.96, 0.0)], IRON, 4), (0.0, 0.66, 0.0))
    return catalog.setup([catalog.mesh(faces)], cylinders=_post(0.12, 3.2))


def _fence(catalog: AssetCatalog) -> int:
    """A four-metre length of fence, along y."""
    faces = [face for y in (-1.9, 0.0, 1.9) for face in beam((0.0, y, -0.3), (0.0, y, 1.15), 0.14, PLANKS)]
    faces += [face for z in (0.45, 0.9) for face in beam((0.0, -2.0, z), (0.0, 2.0, z), 0.09, PLANKS)]
    return catalog.mesh(faces, box((-0.07, -2.0, -0.3), (0.07, 2.0, 1.15), PLANKS))


def gable_roof(
    half_width: float, half_depth: float, eaves: float, ridge: float, material: FaceMaterial
) -> list[MeshFace]:
    """Two thick slopes that meet along y."""
    thickness = 0.05 * half_width + 0.05
    base = [(0.0, -half_depth, ridge), (half_width, -half_depth, eaves)]
    base += [(half_width, half_depth, eaves), (0.0, half_depth, ridge)]
    slope = prism(base, (0.0, 0.0, thickness), TIMBER, top=material)
    return slope + moved(slope, rotation=facing(180.0))


def _well(catalog: AssetCatalog) -> int:
    faces = lathe(
        [Ring(-0.2, 1.1), Ring(0.95, 1.1), Ring(1.0, 1.0), Ring(0.99, 0.8), Ring(0.6, 0.8)], STONE, 12
    )
    faces += lathe([Ring(0.7, 0.85), Ring(0.701, 0.0)], materials.WELL_WATER, 12)
    for y in (-0.95, 0.95):
        faces += beam((0.0, y, 0.9), (0.0, y, 2.9), 0.14, TIMBER)
    faces += beam((0.0, -1.1, 1.8), (0.0, 1.1, 1.8), 0.12, PLANKS) + gable_roof(
        1.1, 1.3, 2.2, 2.95, materials.RED_TILES
    )
    return catalog.setup([catalog.mesh(faces)], cylinders=_post(1.1, 2.9))


def _stall(catalog: AssetCatalog) -> int:
    cloth = [(-1.7, -1.0, 2.7), (1.7, -1.0, 2.7), (1.7, 1.2, 2.2), (-1.7, 1.2, 2.2)]
    faces = prism(cloth, (0.0, 0.0, 0.04), materials.AWNING) + box(
        (-1.7, 1.2, 2.0), (1.7, 1.22, 2.24), materials.AWNING
    )
    faces += _legs(1.5, 0.8, 2.3, 0.1) + box((-1.5, -0.2, 0.0), (1.5, 0.8, 0.9), PLANKS)
    for x, colour in ((-0.95, 0xD83A2A), (0.0, 0xF0A830), (0.95, 0x86B840)):
        for dx, dy in ((-0.2, 0.15), (0.2, 0.15), (0.0, 0.45), (-0.28, 0.52), (0.28, 0.52)):
            faces += ball((x + dx, dy, 1.01), (0.13, 0.13, 0.12), FaceMaterial(colour), 6)
    return catalog.mesh(faces, box((-1.55, -0.85, 0.0), (1.55, 0.85, 2.2), PLANKS))


def _menhir(catalog: AssetCatalog) -> int:
    rings = [
        Ring(-0.5, 0.6, 0.42),
        Ring(1.0, 0.66, 0.42),
        Ring(2.4, 0.52, 0.34),
        Ring(3.0, 0.3, 0.2),
        Ring(3.1, 0.0),
    ]
    return catalog.setup([catalog.mesh(lumpy(lathe(rings, ROCK, 6), 0.07))], cylinders=_post(0.55, 3.0))


def _campfire(catalog: AssetCatalog) -> int:
    faces = _flame(0.0, 0.0, 0.1, 0.8)
    for k in range(9):
        faces += moved(
            lumpy(ball((0.0, 0.75, 0.05), (0.22, 0.18, 0.17), ROCK, 6), 0.03), ZERO, facing(40.0 * k)
        )
        faces += moved(beam((0.0, 0.5, 0.0), (0.0, 0.05, 0.4), 0.09, TIMBER), ZERO, facing(40.0 * k + 20))
    return catalog.setup([catalog.mesh(faces)], lights=_firelight(0.0, 0.0, 1.0, 9.0))


def _tent(catalog: AssetCatalog) -> int:
    faces = lathe([Ring(-0.2, 1.9), Ring(1.2, 1.35), Ring(2.8, 0.0)], materials.THATCH, 9)
    faces.append(flat([(0.55, 1.86, 0.0), (-0.55, 1.86, 0.0), (0.0, 1.36, 1.3)], IRON))
    return catalog.setup([catalog.mesh(faces)], cylinders=_post(1.7, 2.4))


def make_props(catalog: AssetCatalog) -> Props:
    rug = flat([(-1.1, -1.6, 0.02), (1.1, -1.6, 0.02), (1.1, 1.6, 0.02), (-1.1, 1.6, 0.02)], materials.RUG)
    window = [panel((0.5, 0.03, 1.15), (-0.5, 0.03, 1.15), 1.15, materials.DAYLIGHT)]
    return Props(
        table=_table(catalog),
        bed=_bed(catalog),
        hearth=_hearth(catalog),
        barrel=_barrel(catalog),
        crate=_crate(catalog),
        rug=catalog.mesh([rug]),
        window=catalog.mesh(window + box((-0.62, 0.0, 1.07), (0.62, 0.14, 1.15), TIMBER)),
        torch=_torch(catalog),
        pillar=_pillar(catalog),
        lamp_post=_lamp_post(catalog),
        fence=_fence(catalog),
        well=_well(catalog),
        stall=_stall(catalog),
        menhir=_menhir(catalog),
        campfire=_campfire(catalog),
        tent=_tent(catalog),
    )


def make_objects(catalog: AssetCatalog) -> None:
    """The door, the chest, the portal and the lifestone."""
    _door(catalog)
    _chest(catalog)
    _portal(catalog)
    _lifestone(catalog)


def _hinged(catalog: AssetCatalog, id: int, pose_at: Callable[[float], list[Frame]]) -> None:
    """Adds the motion table of something that opens. `pose_at` takes how far open it is, from 0 to 1."""
    swing = catalog.animation([pose_at((1 - math.cos(math.pi * frame / 15)) / 2) for frame in range(16)])
    shut, opened = motion_key(NON_COMBAT, OFF), motion_key(NON_COMBAT, ON)
    cycles = {
        shut: MotionData((Segment(swing, 0, 0, 0.0),)),
        opened: MotionData((Segment(swing, 15, 15, 0.0),)),
    }
    links = {
        shut: {ON: MotionData((Segment(swing),))},
        opened: {OFF: MotionData((Segment(swing, frame_rate=-30.0),))},
    }
    catalog.add(MotionTable(id, NON_COMBAT, {NON_COMBAT: OFF}, cycles, {}, links))


def _door(catalog: AssetCatalog) -> None:
    def pose_at(opened: float) -> list[Frame]:
        return [Frame((-1.0, 0.0, 0.0), euler(yaw=90.0 * opened))]

    leaf = box((0.0, -0.05, 0.0), (2.0, 0.05, 2.6), PLANKS)
    fittings = [face for z in (0.5, 2.0) for face in box((0.0, -0.065, z), (1.5, 0.065, z + 0.12), IRON)]
    fittings += ball((1.75, 0.0, 1.2), (0.06, 0.14, 0.06), BRASS, 6)
    _hinged(catalog, ids.DOOR_MOTIONS, pose_at)
    catalog.setup([catalog.mesh(leaf + fittings, leaf)], pose_at(0.0), SetupId.DOOR)


def _chest(catalog: AssetCatalog) -> None:
    def pose_at(opened: float) -> list[Frame]:
        return [Frame(), Frame((0.0, -0.3, 0.45), euler(100.0 * opened))]

    def vault(left: float, right: float, radius: float, material: FaceMaterial) -> list[MeshFace]:
        arch = [math.pi * k / 5 for k in range(6)]
        end = [(left, 0.3 + radius * math.cos(a), (radius - 0.1) * math.sin(a)) for a in arch]
        return prism(end, (right - left, 0.0, 0.0), material)

    planks = PLANKS._replace(metres=1.2)
    body = box((-0.5, -0.3, 0.0), (0.5, 0.3, 0.45), planks) + box(
        (-0.44, -0.24, 0.4), (0.44, 0.24, 0.455), IRON
    )
    body += box((-0.07, 0.3, 0.28), (0.07, 0.33, 0.44), BRASS) + box(
        (-0.012, 0.3, 0.32), (0.012, 0.335, 0.39), IRON
    )
    body += lumpy(ball((0.0, 0.0, 0.44), (0.3, 0.19, 0.07), BRASS), 0.012)
    lid = vault(-0.5, 0.5, 0.3, planks)
    for left in (-0.48, 0.4):
        body += box((left, -0.312, 0.0), (left + 0.08, 0.312, 0.448), IRON)
    for left in (-0.48, -0.04, 0.4):
        lid += moved(vault(left, left + 0.08, 0.314, IRON), (0.0, 0.0, 0.002))
    _hinged(catalog, ids.CHEST_MOTIONS, pose_at)
    catalog.setup(
        [catalog.mesh(body), catalog.mesh(lid)], pose_at(0.0), SetupId.CHEST, cylinders=_post(0.5, 0.65)
    )
    shut = body + moved(lid, *pose_at(0.0)[1])
    catalog.icon(SetupId.CHEST.icon, draw_icon(moved(shut, rotation=euler(20.0, yaw=205.0))))


def _portal(catalog: AssetCatalog) -> None:
    def disc(radius: float, y: float, material: FaceMaterial) -> list[MeshFace]:
        return both_sides([panel((-radius, y, -radius), (radius, y, -radius), 2 * radius, material)])

    glow = disc(1.2, 0.12, materials.VORTEX_GLOW) + disc(1.2, -0.12, materials.VORTEX_GLOW)
    parts = [catalog.mesh(disc(1.6, 0.0, materials.VORTEX)), catalog.mesh(glow)]
    # The picture has three arms, so a third of a turn brings it round.
    poses = [
        [Frame((0.0, 0.0, 1.5), euler(roll=speed * frame)) for speed in (3.0, 6.0)] for frame in range(40)
    ]
    spin = catalog.animation(poses)
    catalog.setup(
        parts, poses[0], SetupId.PORTAL, cylinders=_post(0.8, 2.8), radius=0.8, default_animation=spin
    )


def _lifestone(catalog: AssetCatalog) -> None:
    base = lathe([Ring(-0.2, 0.95), Ring(0.25, 0.9), Ring(0.4, 0.6), Ring(0.401, 0.0)], ROCK)
    claw = lumpy(lathe([Ring(0.0, 0.2), Ring(0.9, 0.16, forward=0.2), Ring(1.5, 0.0)], ROCK, 5), 0.02)
    for heading in (0.0, 120.0, 240.0):
        base += moved(moved(claw, (0.0, 0.62, 0.1)), ZERO, facing(heading))
    smooth = lathe([Ring(-0.85, 0.0), Ring(0.1, 0.42), Ring(1.0, 0.0)], materials.CRYSTAL, 6)
    parts = [catalog.mesh(base), catalog.mesh([flat(face.points, face.material) for face in smooth])]
    poses = [
        [Frame(), Frame((0.0, 0.0, 1.5 + 0.06 * math.sin(math.tau * frame / 120)), euler(yaw=3.0 * frame))]
        for frame in range(120)
    ]
    spin = catalog.animation(poses)
    catalog.setup(parts, poses[0], SetupId.LIFESTONE, cylinders=_post(0.9, 2.4), default_animation=spin)
