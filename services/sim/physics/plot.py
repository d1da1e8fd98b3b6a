"""One loaded landblock, moved into world coordinates."""

import math
from collections.abc import Iterator
from typing import Final

from common.dat.fields import Plane, Sphere
from common.geometry import Frame, add
from common.position import CELL_SIZE, CELLS_PER_SIDE, block_corner
from common.world.indoors import Cell
from common.world.shapes import Placed
from common.world.static_world import Block
from common.world.terrain import Water
from services.sim.physics.solids import Box, Mesh, Solid, solid_model

WALKABLE: Final = 0.66417415  # the least z of a normal that can be walked on

# An outdoor cell: its southern and northern triangle, whether it is cut from south-west to north-east,
# whether it is dry, and its south-west corner.
Square = tuple[Plane, Plane, bool, bool, float, float]


class Fixture:
    """A solid outdoors, or a room that opens to the outdoors, with a ball around it."""

    __slots__ = ("plot", "radius", "thing", "x", "y", "z")

    def __init__(self, plot: "Plot", thing: Placed | Cell) -> None:
        self.plot = plot
        self.thing = thing
        (x, y, self.z), self.radius = thing.bounds
        if isinstance(thing, Placed) and thing.shape.cylinders:
            # The ball around a tall trunk would take a whole clearing off the open ground.
            circles = [(thing.frame.to_outer(base), radius) for base, radius, _ in thing.shape.cylinders]
            x, y, _ = thing.frame.origin
            self.radius = thing.scale * max(math.hypot(bx - x, by - y) + r for (bx, by, _), r in circles)
        self.x, self.y = plot.west + x, plot.south + y


class Plot:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.west, self.south = west, south = block_corner(block.id)
        terrain = block.terrain
        self.passable = terrain is not None and terrain.water is not Water.ALL
        self.squares: list[Square] = []
        if terrain:
            for number, planes in enumerate(terrain.planes):
                lower, upper = ((nx, ny, nz, d - nx * west - ny * south) for nx, ny, nz, d in planes)
                sw_ne, dry = terrain.sw_ne[number], terrain.cell_water[number] is Water.NONE
                i, j = divmod(number, CELLS_PER_SIDE)
                self.squares.append((lower, upper, sw_ne, dry, west + i * CELL_SIZE, south + j * CELL_SIZE))
        self.fixtures: list[Fixture] = []
        self.solids: dict[int, Solid] = {}  # by the identity of the model or room; made on demand

    def outdoor_things(self) -> Iterator[Placed | Cell]:
        block = self.block
        for placed in (*block.buildings, *block.statics, *block.scenery):
            if placed.shape.solid:
                yield placed
        if block.buildings:
            yield from (cell for cell in block.cells.values() if has_exit(cell))

    def ground(self, x: float, y: float) -> tuple[Plane, float]:
        """The triangle at a spot within a passable plot, and how deep a wader sinks into it."""
        x, y = x - self.west, y - self.south
        i, j = int(x // CELL_SIZE), int(y // CELL_SIZE)
        lower, upper, sw_ne, dry, _, _ = self.squares[8 * i + j]
        dx, dy = x - i * CELL_SIZE, y - j * CELL_SIZE
        plane = upper if (dy > dx if sw_ne else dx + dy > CELL_SIZE) else lower
        terrain = self.block.terrain
        return plane, 0.0 if dry or terrain is None else terrain.water_depth(x, y)

    def solid(self, thing: Placed | Cell) -> Solid:
        solid = self.solids.get(id(thing))
        if solid is None:
            frame = Frame(add(thing.frame.origin, (self.west, self.south, 0.0)), thing.frame.rotation)
            if isinstance(thing, Cell):
                structure = thing.structure
                solid = Solid(
                    [Mesh(structure.physics_bsp, structure.physics_polygons, frame, room=thing.id)], []
                )
            else:
                solid = solid_model(thing.shape, frame, thing.scale)
            self.solids[id(thing)] = solid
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
