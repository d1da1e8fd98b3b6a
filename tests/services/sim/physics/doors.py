"""Doors of several builds in a copy of the reference world, and runs into them."""

import shutil

import msgspec
from msgspec.structs import replace

from common.dat.library import Dats
from common.dat.models import AnimationFrame, MotionData, MotionTable, Segment, motion_key
from common.geometry import Frame
from common.messages.movement import MotionState, StateMovement
from common.motion_commands import NON_COMBAT, OFF, ON
from practice_realm.island.dat_writer.container import write_dat
from practice_realm.island.dat_writer.records import encode
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.primitives import FaceMaterial, box, euler
from scripts.trace import Door, Trace, play
from services.sim.physics.body import ETHEREAL

# Each is a setup and a motion table.
BUILDS = {
    "reference": (0x02000020, 0x09000020),
    "ajar": (0x02003F00, 0x09003F00),  # two leaves that rest ajar; each state is one frame, held still
    "gate": (0x02003F01, 0x09003F01),  # thick, and rests raised; shut is the last frame of its animation
    "framed": (0x02003F02, 0x09003F02),  # a scaled leaf that slides, and rests half open, beside a post
    "still": (0x02003F00, 0),  # with nothing to play, it stays ajar
}
LIFT = (0x02003F03, 0x09003F03)  # the gate's slab, down for one second and up for the next
RAISED = 3  # a placement of that setup
FRAMES = 11
HAS_SCALES, HAS_MESHES = 0x2, 0x8  # flags of a setup


def add_doors(catalog):
    def solid(low, high):
        faces = box(low, high, FaceMaterial(0x604020))
        return catalog.mesh(faces, faces)

    def add(build, parts, rest, pose, shut, open, **details):
        setup, table = BUILDS[build]
        catalog.setup(parts, rest, setup, **details)
        swing = catalog.animation([pose(abs(frame - shut) / (FRAMES - 1)) for frame in range(FRAMES)])
        off, on, rate = motion_key(NON_COMBAT, OFF), motion_key(NON_COMBAT, ON), 2.0 * (open - shut)
        cycles = {
            key: MotionData((Segment(swing, frame, frame, 0.0),)) for key, frame in ((off, shut), (on, open))
        }
        links = {
            off: {ON: MotionData((Segment(swing, 0, FRAMES - 1, rate),))},
            on: {OFF: MotionData((Segment(swing, 0, FRAMES - 1, -rate),))},
        }
        catalog.add(MotionTable(table, NON_COMBAT, {NON_COMBAT: OFF}, cycles, {}, links))

    def leaves(share):
        return [
            Frame((1.7, 0.0, 0.0), euler(yaw=180 + 90 * share)),
            Frame((-1.7, 0.0, 0.0), euler(yaw=-90 * share)),
        ]

    def raised(share):
        return [Frame((0.0, 0.0, 3.0 * share))]

    def slid(share):
        return [Frame((-1.0 - 2.5 * share, 0.0, 0.0)), Frame((1.3, 0.0, 0.0))]

    leaf = solid((0.0, -0.05, 0.0), (1.7, 0.05, 2.7))
    add("ajar", [leaf, leaf], leaves(1 / 3), leaves, 0, FRAMES - 1)
    slab = solid((-2.0, -0.3, 0.0), (2.0, 0.3, 3.0))
    add("gate", [slab], raised(1.0), raised, FRAMES - 1, 0)
    post = solid((-0.2, -0.2, 0.0), (0.2, 0.2, 3.0))
    scaled = {"flags": HAS_SCALES | HAS_MESHES, "scales": ((1.2, 1.2, 1.2), (1.0, 1.0, 1.0))}
    add("framed", [leaf, post], slid(0.5), slid, 0, FRAMES - 1, **scaled)

    catalog.setup(
        [slab],
        id=LIFT[0],
        placements={0: AnimationFrame((*raised(0.0),)), RAISED: AnimationFrame((*raised(1.0),))},
    )
    loop = MotionData((Segment(catalog.animation([raised(0.0), raised(1.0)]), frame_rate=1.0),))
    catalog.add(
        MotionTable(LIFT[1], NON_COMBAT, {NON_COMBAT: ON}, {motion_key(NON_COMBAT, ON): loop}, {}, {})
    )


def write_world(source, folder):
    """Copy a world into the folder, with the doors added."""
    catalog = AssetCatalog()
    catalog._next = dict.fromkeys(range(0x20), 0x3000)  # clear of the world's own ids
    add_doors(catalog)
    portal = Dats(source).files["portal"]
    records = {entry.id: portal.contents(entry) for entry in portal.entries()}
    write_dat(
        folder, "portal", (records | {id: encode(each) for id, each in catalog.records.items()}).items()
    )
    shutil.copyfile(source / "client_cell_1.dat", folder / "client_cell_1.dat")
    return folder


def showing(command):
    return StateMovement(state=MotionState(forward=command & 0xFFFF))


def run_into_door(dats, trace):
    """Like `play`, for a trace whose door may have a `scale`. Yields the player at each tick."""
    door, scale = msgspec.convert(trace["door"], Door), trace["door"].get("scale", 1.0)
    for tick, player in enumerate(play(dats, replace(msgspec.convert(trace, Trace), door=None))):
        if tick == 0:
            player.world.spawn(
                2,
                door.position,
                door.setup,
                door.motion_table,
                scale=scale,
                state=ETHEREAL if door.ethereal else 0,
                creature=False,
                movement=showing(ON if door.open else OFF),
            ).body.door = True
        yield player
