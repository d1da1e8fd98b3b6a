"""Whether one reported position can be true: its cell, and what is under its feet."""

import math
from typing import Final

from common.geometry import Vec3
from common.position import Position, outdoor_cell
from common.world.atlas import Atlas
from common.world.rays import cast

GIRTH: Final = 0.48  # the radius of a human's lower sphere, whose centre decides the cell

_EDGE: Final = 0.05  # on a cell's border, either side is right
_NUDGES: Final = ((_EDGE, 0, 0), (-_EDGE, 0, 0), (0, _EDGE, 0), (0, -_EDGE, 0), (0, 0, _EDGE), (0, 0, -GIRTH))
_CLEARANCE: Final = 0.35  # between feet and ground that still counts as standing
_AROUND: Final = tuple((math.sin(k * math.pi / 4), math.cos(k * math.pi / 4)) for k in range(8))


def right_cell(atlas: Atlas, position: Position) -> int | None:
    """The cell that holds the position: the claimed one if it may be, and None if there is none."""
    found = _holder(atlas, position)
    if found != position.cell:
        for dx, dy, dz in _NUDGES:
            nudged = Position(position.cell, position.x + dx, position.y + dy, position.z + dz)
            if _holder(atlas, nudged) == position.cell:
                return position.cell
    return found


def depth_underground(atlas: Atlas, position: Position) -> float:
    """How much further under the terrain it is than a wader would be."""
    terrain = None if position.indoors else atlas.terrain(position.landblock)
    if terrain is None:
        return 0.0
    x, y, z = position.origin
    wading = terrain.water_depth(x, y) / terrain.plane_at(x, y)[2]
    return max(terrain.height_at(x, y) - wading - _CLEARANCE - z, 0.0)


def is_supported(atlas: Atlas, position: Position) -> bool:
    """Whether something fixed is close enough under it to stand or slide on."""
    x, y, z = position.origin
    terrain = None if position.indoors else atlas.terrain(position.landblock)
    if terrain and (z + GIRTH - terrain.height_at(x, y)) * terrain.plane_at(x, y)[2] <= GIRTH + _CLEARANCE:
        return True

    def meets(start: Vec3, offset: Vec3) -> bool:
        return cast(atlas, Position(position.cell, *start), offset) is not None

    # A body holds on an edge while any of its sphere is over it. Sideways rays find rails and steep faces.
    down, reach = (0.0, 0.0, -GIRTH - _CLEARANCE), GIRTH + 0.1
    return meets((x, y, z + GIRTH), down) or any(
        meets((x + east * GIRTH, y + north * GIRTH, z + GIRTH), down)
        or meets((x, y, z - 0.1), (east * reach, north * reach, 0.0))
        or meets((x, y, z + GIRTH), (east * reach, north * reach, -GIRTH))
        for east, north in _AROUND
    )


def _holder(atlas: Atlas, position: Position) -> int | None:
    centre = (position.x, position.y, position.z + GIRTH)
    block = atlas.block(position.landblock)
    claimed = block.cells.get(position.cell)
    if cell := claimed if claimed and claimed.holds(*centre) else block.cell_holding(*centre):
        return cell.id
    return None if block.dungeon else outdoor_cell(*position.world[:2])
