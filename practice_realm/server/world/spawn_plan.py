"""What a world is given: a body for players, a place to start, and things to meet.

Worlds are told apart by what is in their DAT files, wherever those lie.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.coordinates import loc_text
from common.dat.library import Dats
from common.dat.models import motion_key
from common.errors import DrudgeError
from common.geometry import facing
from common.motion_commands import NON_COMBAT, ON, RUN_FORWARD
from common.position import BLOCK_SIZE, CELL_SIZE, LAST_BLOCK, Position, block_corner, blocks_around
from common.world.static_world import StaticWorld
from common.world.terrain import Water
from practice_realm.island import layout
from practice_realm.server.rules.movement import STANDING
from practice_realm.server.world.objects import ObjectModel


class PortalSpawn(NamedTuple):
    name: str
    position: Position
    destination: Position


class SpawnPlan(NamedTuple):
    """A model that is 0 is one that the world lacks. Whatever needs it is then left out."""

    spawn: Position
    human: ObjectModel
    item: int = 0
    door: ObjectModel = ObjectModel(0)
    doors: tuple[Position, ...] = ()
    portal: ObjectModel = ObjectModel(0)
    portals: tuple[PortalSpawn, ...] = ()
    lifestone: ObjectModel = ObjectModel(0)
    lifestones: tuple[Position, ...] = ()
    greeter: ObjectModel = ObjectModel(0)
    greeters: tuple[Position, ...] = ()
    creature: ObjectModel = ObjectModel(0)
    creature_name: str = "Practice Beast"
    creature_homes: tuple[Position, ...] = ()


GREETINGS: Final = (
    "Welcome! Try the door of the house over there: it opens when you use it.",
    "The portal leads down to a dungeon, and another there brings you back.",
    "Keep clear of the beasts to the south-east, unless you like being chased.",
)

_HUMAN: Final = ObjectModel(0x02000001, 0x09000001)  # in the retail files too
_HOLTBURG: Final = Position(0xA9B40019, 84.0, 7.1, 0.0)  # where ACE puts those who have no other place
_WALKABLE: Final = 0.9  # the upward part of a normal, with room to spare
_OPEN_RADIUS: Final = 40.0  # metres of open ground wanted each way from a spawn of our choosing
_MAX_RISE: Final = 10.0  # metres, across that room
_MAX_ROOMY_TRIES: Final = 4096  # candidates; after so many, any open ground will do

_ISLAND: Final = SpawnPlan(
    layout.SPAWN,
    ObjectModel(layout.HUMAN, layout.HUMAN_MOTIONS),
    item=layout.SWORD,
    door=ObjectModel(layout.DOOR, layout.DOOR_MOTIONS),
    doors=(layout.COTTAGE_DOOR,),
    portal=ObjectModel(layout.PORTAL),
    portals=(
        PortalSpawn("Dungeon Portal", layout.DUNGEON_PORTAL, layout.DUNGEON_ARRIVAL),
        PortalSpawn("Surface Portal", layout.SURFACE_PORTAL, layout.SURFACE_ARRIVAL),
    ),
    lifestone=ObjectModel(layout.LIFESTONE),
    lifestones=(layout.LIFESTONE_SPOT,),
    greeter=ObjectModel(layout.VILLAGER, layout.HUMAN_MOTIONS),
    greeters=(layout.GREETER,),
    creature=ObjectModel(layout.DRUDGE, layout.DRUDGE_MOTIONS),
    creature_name="Drudge",
    creature_homes=layout.DRUDGE_HOMES,
)

# The small world on which ACE's answers were recorded: a town with one hut, and a dungeon of nine cells.
_TEST_WORLD: Final = SpawnPlan(
    Position(0xA9B40019, 84.0, 7.1, 94.005),
    _HUMAN,
    item=0x02000030,
    door=ObjectModel(0x02000020, 0x09000020),
    doors=(Position(0xA9B40100, 105.15, 55.064, 94.1, facing(30.0)),),
    portal=ObjectModel(0x02000030, scale=8.0),  # it has no portal, so a giant apple stands in
    portals=(
        PortalSpawn(
            "Dungeon Portal", Position(0xA9B4001C, 73.0, 91.0, 94.005), Position(0x01D90102, 20.0, -44.0, 0.0)
        ),
        PortalSpawn(
            "Surface Portal",
            Position(0x01D90102, 22.8, -46.8, 0.005),
            Position(0xA9B4001C, 76.0, 86.0, 94.0, facing(150.0)),
        ),
    ),
    greeter=_HUMAN,
    greeters=(Position(0xA9B40023, 97.0, 67.0, 94.005, facing(200.0)),),
    creature=ObjectModel(0x02000010, 0x09000010),
    creature_homes=(Position(0xAAB30014, 58.0, 86.0, 0.0), Position(0xAAB30014, 66.0, 78.0, 0.0)),
)


def spawn_plan_for(
    static_world: StaticWorld, spawn: Position | None = None, on_ground: bool = False
) -> SpawnPlan:
    """Raises DrudgeError if nobody could stand in this world, or at that spawn."""
    if not _can_run(static_world.dats, _HUMAN):
        raise DrudgeError(
            f"The DAT files in {static_world.dats.folder} have no human (Setup 0x{_HUMAN.setup:08X} with "
            f"MotionTable 0x{_HUMAN.motion_table:08X}). Give --dats a folder with the game's files, "
            "or leave it out for the practice island."
        )
    known = next((plan for plan in (_ISLAND, _TEST_WORLD) if _fits(static_world, plan)), None)
    if spawn:
        spawn = standing_place(static_world, spawn, on_ground)
    elif known and _open_ground(static_world, known.spawn):
        spawn = standing_place(static_world, known.spawn, on_ground=True)
    else:
        spawn = _find_spawn(static_world)
    return _fitted_to_world(static_world, known)._replace(spawn=spawn) if known else SpawnPlan(spawn, _HUMAN)


def standing_place(static_world: StaticWorld, position: Position, on_ground: bool = False) -> Position:
    """The place under its right cell, and never under the terrain. Raises DrudgeError if it is nowhere."""
    if not position.indoors:
        ground = static_world.height_at(*position.world[:2])
        if ground is None:
            raise DrudgeError(
                f"There is no land at {loc_text(position)} in this world. Choose another place."
            )
        indoors = static_world.locate(position, lift=0.5).indoors
        terrain = static_world.terrain(Position.outdoors(*position.world).landblock)
        if terrain and terrain.water is Water.ALL and not indoors:
            raise DrudgeError(f"{loc_text(position)} is in deep sea, where nobody can move. Choose dry land.")
        if on_ground or (position.z < ground and not indoors):
            position = replace(position, z=ground + STANDING)
    elif not _has_cell(static_world.dats, position.cell):
        raise DrudgeError(f"There is no cell 0x{position.cell:08X} in this world. Choose another place.")
    position = static_world.locate(position, lift=0.5)
    if position.indoors and not _is_inside(static_world, position):
        raise DrudgeError(f"{loc_text(position)} is outside every room. Choose another place.")
    return position


def _has(dats: Dats, id: int) -> bool:
    """Unlike reading the record, this logs no warning."""
    return bool(dats.files["portal"].read(id))


def _has_cell(dats: Dats, id: int) -> bool:
    info = dats.landblock_info(id >> 16)
    return info is not None and (id & 0xFFFF) - 0x100 < info.cell_count


def _is_inside(static_world: StaticWorld, position: Position) -> bool:
    cell = static_world.cell(position.cell) if _has_cell(static_world.dats, position.cell) else None
    return cell is not None and cell.holds(position.x, position.y, position.z + 0.5)


def _can_run(dats: Dats, model: ObjectModel) -> bool:
    if not (_has(dats, model.setup) and _has(dats, model.motion_table) and dats.setup(model.setup)):
        return False
    table = dats.motion_table(model.motion_table)
    return table is not None and motion_key(NON_COMBAT, RUN_FORWARD) in table.cycles


def _fits(static_world: StaticWorld, plan: SpawnPlan) -> bool:
    """Whether the plan's door is a door, with a doorway to hang in. In the retail files it is neither."""
    dats = static_world.dats
    if not (_has(dats, plan.door.setup) and _has(dats, plan.door.motion_table)):
        return False
    table = dats.motion_table(plan.door.motion_table)
    swings = table is not None and motion_key(NON_COMBAT, ON) in table.cycles
    return swings and all(_is_inside(static_world, door) for door in plan.doors)


def _fitted_to_world(static_world: StaticWorld, plan: SpawnPlan) -> SpawnPlan:
    """The plan on this world's own ground, less whatever has no model or no place here."""

    def placed(model: ObjectModel, positions: tuple[Position, ...]) -> tuple[Position, ...]:
        if not (model.setup and _has(static_world.dats, model.setup)):
            return ()
        return tuple(filter(None, (_on_this_ground(static_world, position) for position in positions)))

    ends = [(name, placed(plan.portal, (start, end))) for name, start, end in plan.portals]
    return plan._replace(
        item=plan.item if _has(static_world.dats, plan.item) else 0,
        portals=tuple(PortalSpawn(name, *pair) for name, pair in ends if len(pair) == 2),
        lifestones=placed(plan.lifestone, plan.lifestones),
        greeters=placed(plan.greeter, plan.greeters),
        creature_homes=placed(plan.creature, plan.creature_homes),
    )


def _on_this_ground(static_world: StaticWorld, position: Position) -> Position | None:
    if position.indoors:
        return position if _is_inside(static_world, position) else None
    x, y, _ = position.world
    ground = static_world.height_at(x, y)
    return None if ground is None else Position.outdoors(x, y, ground + STANDING, position.rotation)


def _find_spawn(static_world: StaticWorld) -> Position:
    """Holtburg, or else room to run about: the nearest dry ground is often a strip of beach."""
    roomy = (
        position
        for position in islice(_candidates(static_world), _MAX_ROOMY_TRIES)
        if _roomy(static_world, position)
    )
    for position in chain([_HOLTBURG], roomy, _candidates(static_world)):
        if _open_ground(static_world, position):
            return standing_place(static_world, position, on_ground=True)
    raise DrudgeError(
        f"The DAT files in {static_world.dats.folder} have no dry, level ground to start on. "
        "Name a place with --spawn."
    )


def _candidates(static_world: StaticWorld) -> Iterator[Position]:
    """The middle of each outdoor cell, working outward from Holtburg."""
    middles = [CELL_SIZE * (i + 0.5) for i in range(round(BLOCK_SIZE / CELL_SIZE))]
    spots = sorted(((x, y) for x in middles for y in middles), key=lambda at: math.dist(at, (96.0, 96.0)))
    for landblock in blocks_around(_HOLTBURG.landblock, LAST_BLOCK):
        terrain = static_world.terrain(landblock)
        if terrain and terrain.water is not Water.ALL:
            west, south = block_corner(landblock)
            yield from (Position.outdoors(west + x, south + y, 0.0) for x, y in spots)


def _roomy(static_world: StaticWorld, position: Position) -> bool:
    x, y, _ = position.world
    steps = (-_OPEN_RADIUS, 0.0, _OPEN_RADIUS)
    spots = [(x + dx, y + dy) for dx in steps for dy in steps]
    heights = [height for spot in spots if (height := static_world.height_at(*spot)) is not None]
    level = max(heights) - min(heights) < _MAX_RISE
    return level and all(_open_ground(static_world, Position.outdoors(*spot, 0.0)) for spot in spots)


def _open_ground(static_world: StaticWorld, position: Position) -> bool:
    x, y = position.x, position.y
    terrain = static_world.terrain(position.landblock)
    if terrain is None or terrain.water_depth(x, y) > 0.1 or terrain.plane_at(x, y)[2] < _WALKABLE:
        return False
    block, point = static_world.block(position.landblock), (x, y, terrain.height_at(x, y) + 1.0)
    near = [solid.bounds for solid in block.solids.within(x - 1.0, y - 1.0, x + 1.0, y + 1.0)]
    return not block.dungeon and all(math.dist(point, centre) > radius + 1.0 for centre, radius in near)
