"""Checks on a single reported position: whether it is in the right cell, and what is under its feet."""

import math
from typing import Final

from common.geometry import Vec3
from common.position import Position, outdoor_cell
from common.world.rays import cast
from common.world.static_world import StaticWorld

BODY_RADIUS: Final = 0.48  # the radius of a human's lower sphere, whose centre decides the cell

_EDGE: Final = 0.05  # on a cell's border, either side is right
_NUDGES: Final = (
    (_EDGE, 0, 0),
    (-_EDGE, 0, 0),
    (0, _EDGE, 0),
    (0, -_EDGE, 0),
    (0, 0, _EDGE),
    (0, 0, -BODY_RADIUS),
)
_CLEARANCE: Final = 0.35  # between feet and ground that still counts as standing
_DOWN: Final = (0.0, 0.0, -BODY_RADIUS - _CLEARANCE)
_RIM: Final = 0.65
_FOOTPRINT: Final = tuple(
    (i / 10, j / 10) for i in range(-6, 7) for j in range(-6, 7) if math.hypot(i, j) <= 10 * _RIM
)
_AROUND: Final = tuple((math.sin(k * math.pi / 4), math.cos(k * math.pi / 4)) for k in range(8))


def right_cell(static_world: StaticWorld, position: Position) -> int | None:
    """The cell that holds the position: the claimed one if it may be, and None if there is none."""
    found = _containing_cell(static_world, position)
    if found != position.cell:
        for dx, dy, dz in _NUDGES:
            nudged = Position(position.cell, position.x + dx, position.y + dy, position.z + dz)
            if _containing_cell(static_world, nudged) == position.cell:
                return position.cell
    return found


def depth_underground(static_world: StaticWorld, position: Position) -> float:
    """How far the position is under the terrain, after allowing for wading."""
    terrain = None if position.indoors else static_world.terrain(position.landblock)
    if terrain is None:
        return 0.0
    x, y, z = position.origin
    wading = terrain.water_depth(x, y) / terrain.plane_at(x, y)[2]
    return max(terrain.height_at(x, y) - wading - _CLEARANCE - z, 0.0)


def is_supported(static_world: StaticWorld, position: Position) -> bool:
    """Whether something fixed is right under it to stand or slide on."""
    x, y, z = position.origin
    terrain = None if position.indoors else static_world.terrain(position.landblock)
    if (
        terrain
        and (z + BODY_RADIUS - terrain.height_at(x, y)) * terrain.plane_at(x, y)[2]
        <= BODY_RADIUS + _CLEARANCE
    ):
        return True
    return _ray_hits(static_world, position, (x, y, z + BODY_RADIUS), _DOWN)


def is_perched(static_world: StaticWorld, position: Position) -> bool:
    """Whether the edge of the body rests on a corner, a rail or a steep face. This casts many rays."""
    x, y, z = position.origin
    return any(
        _ray_hits(static_world, position, (x, y, z - 0.1), (east * _RIM, north * _RIM, 0.0))
        or _ray_hits(
            static_world, position, (x, y, z + BODY_RADIUS), (east * _RIM, north * _RIM, -BODY_RADIUS)
        )
        for east, north in _AROUND
    ) or any(
        _ray_hits(static_world, position, (x + dx, y + dy, z + BODY_RADIUS), _DOWN) for dx, dy in _FOOTPRINT
    )


def _ray_hits(static_world: StaticWorld, near: Position, start: Vec3, offset: Vec3) -> bool:
    return cast(static_world, Position(near.cell, *start), offset) is not None


def _containing_cell(static_world: StaticWorld, position: Position) -> int | None:
    centre = (position.x, position.y, position.z + BODY_RADIUS)
    block = static_world.block(position.landblock)
    claimed = block.cells.get(position.cell)
    if cell := claimed if claimed and claimed.holds(*centre) else block.cell_holding(*centre):
        return cell.id
    return None if block.dungeon else outdoor_cell(*position.world[:2])
