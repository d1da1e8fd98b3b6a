"""Cheap tests of outdoor terrain, which let the probe skip the physics on open ground."""

import math

from common.position import CELL_SIZE
from services.sim.physics.landblock_manager import LandblockManager, landblock_at
from services.sim.physics.loaded_landblock import WALKABLE, LoadedLandblock


def walkable_block(land: LandblockManager, x: float, y: float) -> LoadedLandblock | None:
    """None at sea, and where nothing is loaded."""
    landblock = landblock_at(x, y)
    block = None if landblock is None else land.loaded.get(landblock)
    return block if block and block.passable else None


def unobstructed(land: LandblockManager, x: float, y: float, dx: float, dy: float, radius: float) -> bool:
    """Whether a line from a point stays that far clear of the bounding circles of statics."""
    square = dx * dx + dy * dy
    for static in land.statics.near(x + dx / 2.0, y + dy / 2.0, math.sqrt(square) / 2.0 + radius) or ():
        east, north = static.x - x, static.y - y
        share = min(max((east * dx + north * dy) / square, 0.0), 1.0) if square else 0.0
        if math.hypot(east - dx * share, north - dy * share) < static.radius + radius:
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


def none_walkable(land: LandblockManager, x: float, y: float) -> bool:
    """Whether the outdoor cell at a point is all cliff or open sea."""
    block = walkable_block(land, x, y)
    if block is None:
        return True
    lower, upper = block.squares[8 * (int(x // CELL_SIZE) & 7) + (int(y // CELL_SIZE) & 7)][:2]
    return lower[2] < WALKABLE and upper[2] < WALKABLE
