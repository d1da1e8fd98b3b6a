"""Whether one reported position can be true: its cell, and what is under its feet."""

import math
from typing import Final

from common.geometry import Vec3
from common.position import Position, outdoor_cell
from common.world.rays import cast
from common.world.static_world import StaticWorld

GIRTH: Final = 0.48  # the radius of a human's lower sphere, whose centre decides the cell

_EDGE: Final = 0.05  # on a cell's border, either side is right
_NUDGES: Final = ((_EDGE, 0, 0), (-_EDGE, 0, 0), (0, _EDGE, 0), (0, -_EDGE, 0), (0, 0, _EDGE), (0, 0, -GIRTH))
_CLEARANCE: Final = 0.35  # between feet and ground that still counts as standing
_DOWN: Final = (0.0, 0.0, -GIRTH - _CLEARANCE)
_RIM: Final = 0.65
_FOOTPRINT: Final = tuple(
    (i / 10, j / 10) for i in range(-6, 7) for j in range(-6, 7) if math.hypot(i, j) <= 10 * _RIM
)
_AROUND: Final = tuple((math.sin(k * math.pi / 4), math.cos(k * math.pi / 4)) for k in range(8))


def right_cell(atlas: StaticWorld, position: Position) -> int | None:
    """The cell that holds the position: the claimed one if it may be, and None if there is none."""
    found = _holder(atlas, position)
    if found != position.cell:
        for dx, dy, dz in _NUDGES:
            nudged = Position(position.cell, position.x + dx, position.y + dy, position.z + dz)
            if _holder(atlas, nudged) == position.cell:
                return position.cell
    return found


def depth_underground(atlas: StaticWorld, position: Position) -> float:
    """How much further under the terrain it is than a wader would be."""
    terrain = None if position.indoors else atlas.terrain(position.landblock)
    if terrain is None:
        return 0.0
    x, y, z = position.origin
    wading = terrain.water_depth(x, y) / terrain.plane_at(x, y)[2]
    return max(terrain.height_at(x, y) - wading - _CLEARANCE - z, 0.0)


def is_supported(atlas: StaticWorld, position: Position) -> bool:
    """Whether something fixed is right under it to stand or slide on."""
    x, y, z = position.origin
    terrain = None if position.indoors else atlas.terrain(position.landblock)
    if terrain and (z + GIRTH - terrain.height_at(x, y)) * terrain.plane_at(x, y)[2] <= GIRTH + _CLEARANCE:
        return True
    return _meets(atlas, position, (x, y, z + GIRTH), _DOWN)


def is_perched(atlas: StaticWorld, position: Position) -> bool:
    """Whether the rim of its sphere is on a corner, a rail or a steep face. This takes many rays."""
    x, y, z = position.origin
    return any(
        _meets(atlas, position, (x, y, z - 0.1), (east * _RIM, north * _RIM, 0.0))
        or _meets(atlas, position, (x, y, z + GIRTH), (east * _RIM, north * _RIM, -GIRTH))
        for east, north in _AROUND
    ) or any(_meets(atlas, position, (x + dx, y + dy, z + GIRTH), _DOWN) for dx, dy in _FOOTPRINT)


def _meets(atlas: StaticWorld, near: Position, start: Vec3, offset: Vec3) -> bool:
    return cast(atlas, Position(near.cell, *start), offset) is not None


def _holder(atlas: StaticWorld, position: Position) -> int | None:
    centre = (position.x, position.y, position.z + GIRTH)
    block = atlas.block(position.landblock)
    claimed = block.cells.get(position.cell)
    if cell := claimed if claimed and claimed.holds(*centre) else block.cell_holding(*centre):
        return cell.id
    return None if block.dungeon else outdoor_cell(*position.world[:2])
