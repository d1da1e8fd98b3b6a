"""One landblock's terrain and static objects, in world coordinates and ready for collision."""

import math
from collections.abc import Iterator
from typing import Final

from common.dat.fields import Plane, Sphere
from common.geometry import Frame, add
from common.position import CELL_SIZE, CELLS_PER_SIDE, block_corner
from common.world.indoors import Cell
from common.world.shapes import Placed
from common.world.static_world import LandblockContents
from common.world.terrain import Water
from services.sim.physics.solids import Box, Solid, WorldMesh, solid_model

WALKABLE: Final = 0.66417415  # the least z of a normal that can be walked on

# An outdoor cell: its southern and northern triangle, whether it is cut from south-west to north-east,
# whether it is dry, and its south-west corner.
Square = tuple[Plane, Plane, bool, bool, float, float]


class OutdoorStatic:
    """A solid model outdoors, or a room that opens to the outdoors, with its bounding circle."""

    __slots__ = ("block", "radius", "source", "x", "y", "z")

    def __init__(self, block: "LoadedLandblock", source: Placed | Cell) -> None:
        self.block = block
        self.source = source
        (x, y, self.z), self.radius = source.bounds
        if isinstance(source, Placed) and source.shape.cylinders:
            # A tall trunk's bounding sphere would keep a whole clearing off the fast path.
            circles = [(source.frame.to_outer(base), radius) for base, radius, _ in source.shape.cylinders]
            x, y, _ = source.frame.origin
            self.radius = source.scale * max(math.hypot(bx - x, by - y) + r for (bx, by, _), r in circles)
        self.x, self.y = block.west + x, block.south + y


class LoadedLandblock:
    def __init__(self, contents: LandblockContents) -> None:
        self.contents = contents
        self.west, self.south = west, south = block_corner(contents.id)
        terrain = contents.terrain
        self.passable = terrain is not None and terrain.water is not Water.ALL
        self.squares: list[Square] = []
        if terrain:
            for number, planes in enumerate(terrain.planes):
                lower, upper = ((nx, ny, nz, d - nx * west - ny * south) for nx, ny, nz, d in planes)
                sw_ne, dry = terrain.sw_ne[number], terrain.cell_water[number] is Water.NONE
                i, j = divmod(number, CELLS_PER_SIDE)
                self.squares.append((lower, upper, sw_ne, dry, west + i * CELL_SIZE, south + j * CELL_SIZE))
        self.statics: list[OutdoorStatic] = []
        self.solids: dict[int, Solid] = {}  # by the identity of the model or room; made on demand

    def outdoor_sources(self) -> Iterator[Placed | Cell]:
        contents = self.contents
        for placed in (*contents.buildings, *contents.statics, *contents.scenery):
            if placed.shape.solid:
                yield placed
        if contents.buildings:
            yield from (cell for cell in contents.cells.values() if has_exit(cell))

    def ground(self, x: float, y: float) -> tuple[Plane, float]:
        """The terrain's plane at a point, and how deep a wader sinks there. Only if `passable`."""
        x, y = x - self.west, y - self.south
        i, j = int(x // CELL_SIZE), int(y // CELL_SIZE)
        lower, upper, sw_ne, dry, _, _ = self.squares[8 * i + j]
        dx, dy = x - i * CELL_SIZE, y - j * CELL_SIZE
        plane = upper if (dy > dx if sw_ne else dx + dy > CELL_SIZE) else lower
        terrain = self.contents.terrain
        return plane, 0.0 if dry or terrain is None else terrain.water_depth(x, y)

    def solid(self, source: Placed | Cell) -> Solid:
        solid = self.solids.get(id(source))
        if solid is None:
            frame = Frame(add(source.frame.origin, (self.west, self.south, 0.0)), source.frame.rotation)
            if isinstance(source, Cell):
                structure = source.structure
                solid = Solid(
                    [WorldMesh(structure.physics_bsp, structure.physics_polygons, frame, room=source.id)], []
                )
            else:
                solid = solid_model(source.shape, frame, source.scale)
            self.solids[id(source)] = solid
        return solid

    def reaches(self, bounds: Sphere, box: Box) -> bool:
        (x, y, z), radius = bounds
        apart = max(abs(x + self.west - box.x), abs(y + self.south - box.y))
        return apart <= box.half_width + radius and abs(z - box.z) <= box.half_height + radius

    def overlaps(self, room: Cell, box: Box) -> bool:
        x, y, z = box.x - self.west, box.y - self.south, box.z
        return self.reaches(room.bounds, box) and all(
            nx * x + ny * y + nz * z + d >= -box.depth_along(nx, ny, nz) for nx, ny, nz, d in room.walls
        )


def has_exit(room: Cell) -> bool:
    return any(opening.to is None for opening in room.openings)
