"""Finding a place where a character can stand, in any world's DAT files."""

import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import Final

from msgspec.structs import replace

from common.coordinates import loc_text
from common.dat.library import Dats
from common.errors import DrudgeError
from common.geometry import Frame
from common.position import BLOCK_SIZE, CELL_SIZE, LAST_BLOCK, Position, block_corner, blocks_around
from common.world.static_world import StaticWorld
from common.world.terrain import Water

STANDING: Final = 0.005  # a body at rest is this far above the ground

_HOLTBURG: Final = Position(0xA9B40019, 84.0, 7.1, 0.0)  # where ACE puts those who have no other place
_WALKABLE: Final = 0.9  # the upward part of a normal, with room to spare
_OPEN_RADIUS: Final = 40.0  # metres of open ground wanted each way from a spawn of our choosing
_MAX_RISE: Final = 10.0  # metres, across that room
_MAX_ROOMY_TRIES: Final = 4096  # candidates; after so many, any open ground will do


def standing_place(static_world: StaticWorld, position: Position, on_ground: bool = False) -> Position:
    """The position in the cell that really holds it, lifted to the terrain if it is below.

    Raises DrudgeError if nobody could stand there.
    """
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
    if position.indoors and not is_inside(static_world, position):
        raise DrudgeError(f"{loc_text(position)} is outside every room. Choose another place.")
    return position


def on_this_ground(static_world: StaticWorld, position: Position) -> Position | None:
    """The position at this world's ground level, or None if the world has no such place."""
    if position.indoors:
        return position if is_inside(static_world, position) else None
    x, y, _ = position.world
    ground = static_world.height_at(x, y)
    return None if ground is None else Position.outdoors(x, y, ground + STANDING, position.rotation)


def place_ahead(static_world: StaticWorld, position: Position, distance: float) -> Position:
    """The ground so far in front of someone who stands here, or their own place if that is blocked."""
    point = Frame(position.world, position.rotation).to_outer((0.0, distance, 0.0))
    ahead = static_world.locate(Position.in_cell(position.cell, point, position.rotation), lift=0.5)
    if position.indoors:
        return ahead if ahead.cell == position.cell and is_inside(static_world, ahead) else position
    ground = None if ahead.indoors else on_this_ground(static_world, ahead)
    return ground if ground and abs(ground.z - position.z) < distance else position


def find_spawn(static_world: StaticWorld) -> Position:
    """Holtburg, or else the nearest ground with room to run: the nearest dry ground is often a beach."""
    roomy = (
        position
        for position in islice(_candidates(static_world), _MAX_ROOMY_TRIES)
        if _has_room_to_run(static_world, position)
    )
    for position in chain([_HOLTBURG], roomy, _candidates(static_world)):
        if is_open_ground(static_world, position):
            return standing_place(static_world, position, on_ground=True)
    raise DrudgeError(
        f"The DAT files in {static_world.dats.folder} have no dry, level ground to start on. "
        "Name a place with --spawn."
    )


def is_inside(static_world: StaticWorld, position: Position) -> bool:
    cell = static_world.cell(position.cell) if _has_cell(static_world.dats, position.cell) else None
    return cell is not None and cell.holds(position.x, position.y, position.z + 0.5)


def is_open_ground(static_world: StaticWorld, position: Position) -> bool:
    """Whether the terrain there is dry, nearly level and clear of anything solid."""
    x, y = position.x, position.y
    terrain = static_world.terrain(position.landblock)
    if terrain is None or terrain.water_depth(x, y) > 0.1 or terrain.plane_at(x, y)[2] < _WALKABLE:
        return False
    block, point = static_world.block(position.landblock), (x, y, terrain.height_at(x, y) + 1.0)
    near = [solid.bounds for solid in block.solids.within(x - 1.0, y - 1.0, x + 1.0, y + 1.0)]
    return not block.dungeon and all(math.dist(point, centre) > radius + 1.0 for centre, radius in near)


def _has_cell(dats: Dats, id: int) -> bool:
    info = dats.landblock_info(id >> 16)
    return info is not None and (id & 0xFFFF) - 0x100 < info.cell_count


def _candidates(static_world: StaticWorld) -> Iterator[Position]:
    """The middle of each outdoor cell, working outward from Holtburg."""
    middles = [CELL_SIZE * (i + 0.5) for i in range(round(BLOCK_SIZE / CELL_SIZE))]
    spots = sorted(((x, y) for x in middles for y in middles), key=lambda at: math.dist(at, (96.0, 96.0)))
    for landblock in blocks_around(_HOLTBURG.landblock, LAST_BLOCK):
        terrain = static_world.terrain(landblock)
        if terrain and terrain.water is not Water.ALL:
            west, south = block_corner(landblock)
            yield from (Position.outdoors(west + x, south + y, 0.0) for x, y in spots)


def _has_room_to_run(static_world: StaticWorld, position: Position) -> bool:
    x, y, _ = position.world
    steps = (-_OPEN_RADIUS, 0.0, _OPEN_RADIUS)
    spots = [(x + dx, y + dy) for dx in steps for dy in steps]
    heights = [height for spot in spots if (height := static_world.height_at(*spot)) is not None]
    level = max(heights) - min(heights) < _MAX_RISE
    return level and all(is_open_ground(static_world, Position.outdoors(*spot, 0.0)) for spot in spots)
