"""Cheap tests of outdoor terrain, which let the probe skip the physics on open ground."""

import math
from typing import Final

from common.position import CELL_SIZE
from services.sim.physics.body import Body
from services.sim.physics.landblock_manager import LandblockManager, landblock_at
from services.sim.physics.loaded_landblock import WALKABLE, LoadedLandblock
from services.sim.physics.space import Space

PORTAL_CLEARANCE: Final = 0.8  # metres; walking into a portal uses it


def walkable_block(land: LandblockManager, x: float, y: float) -> LoadedLandblock | None:
    """None at sea, and where nothing is loaded."""
    block = land.loaded.get(landblock_at(x, y) or 0)
    return block if block and block.passable else None


def unobstructed(
    space: Space, body: Body, start: tuple[float, float], end: tuple[float, float], outer_radius: float
) -> bool:
    """Whether a line stays `outer_radius` clear of the bounding circles of statics, bodies and portals."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    square = dx * dx + dy * dy
    middle_x, middle_y, reach = x + dx / 2.0, y + dy / 2.0, math.sqrt(square) / 2.0 + outer_radius
    circles = [
        (each.x, each.y, each.radius) for each in space.land.statics.near(middle_x, middle_y, reach) or ()
    ]
    for other in space.body_index.grid.near(middle_x, middle_y, reach + PORTAL_CLEARANCE) or ():
        if other.portal or other.blocks(body):
            circles.append(
                (other.x, other.y, other.bounding_radius + (PORTAL_CLEARANCE if other.portal else 0.0))
            )
    for cx, cy, radius in circles:
        share = min(max(((cx - x) * dx + (cy - y) * dy) / square, 0.0), 1.0) if square else 0.0
        if math.hypot(cx - x - dx * share, cy - y - dy * share) < radius + outer_radius:
            return False
    return True


def all_walkable(land: LandblockManager, x: float, y: float, reach: float) -> bool:
    """Whether all the terrain in a square around a point can be walked on."""
    for i in range(int((x - reach) // CELL_SIZE), int((x + reach) // CELL_SIZE) + 1):
        for j in range(int((y - reach) // CELL_SIZE), int((y + reach) // CELL_SIZE) + 1):
            block = walkable_block(land, (i + 0.5) * CELL_SIZE, (j + 0.5) * CELL_SIZE)
            if block is None:
                return False
            lower, upper, sw_ne, _, corner_x, corner_y = block.squares[8 * (i & 7) + (j & 7)]
            if lower[2] < WALKABLE or upper[2] < WALKABLE:
                west, east = max(x - reach - corner_x, 0.0), min(x + reach - corner_x, CELL_SIZE)
                south, north = max(y - reach - corner_y, 0.0), min(y + reach - corner_y, CELL_SIZE)
                on_lower = south < east if sw_ne else west + south < CELL_SIZE
                on_upper = north > west if sw_ne else east + north > CELL_SIZE
                if (on_lower and lower[2] < WALKABLE) or (on_upper and upper[2] < WALKABLE):
                    return False
    return True


def nothing_to_stand_on(land: LandblockManager, x: float, y: float, reach: float) -> bool:
    """Whether all around a point there is known to be nothing to stand on but cliff or open sea."""
    if land.statics.near(x, y, reach):
        return False
    for px in (x - reach, x, x + reach):
        for py in (y - reach, y, y + reach):
            block = land.loaded.get(landblock_at(px, py) or 0)
            if block is None or (block.passable and block.ground(px, py)[0][2] >= WALKABLE):
                return False
    return True
