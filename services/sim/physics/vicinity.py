"""All of the fixed world that a body could meet from within one small cube, gathered once and remembered."""

from typing import Final

from common.geometry import EPSILON
from common.position import blocks_around, is_indoors
from common.world.indoors import Cell
from services.sim.physics.figure import Figure
from services.sim.physics.land import Land
from services.sim.physics.plot import Plot, has_exit
from services.sim.physics.shapes import Shape
from services.sim.physics.solids import Box

CUBE: Final = 2.0
_REMEMBERED: Final = 1500  # for each landblock
_MOST_ROOMS: Final = 64


class Vicinity:
    def __init__(self) -> None:
        self.rooms: list[tuple[Plot, Cell]] = []  # the body's own comes first
        self.exits: list[tuple[Plot, Cell]] = []  # those of them that open to the outdoors
        self.indoor_shapes: list[Shape] = []
        self.all_shapes: list[Shape] = []

    def room_holding(self, x: float, y: float, z: float) -> Cell | None:
        for plot, room in self.rooms:
            if room.holds(x - plot.west, y - plot.south, z):
                return room
        return None

    def in_exit(self, x: float, y: float, z: float, radius: float) -> bool:
        """Whether a sphere reaches out of doors. Until then, terrain and outer walls are not felt."""
        for plot, room in self.exits:
            px, py = x - plot.west, y - plot.south
            for to, (nx, ny, nz, d), _ in room.openings:
                near = to is None and abs(nx * px + ny * py + nz * z + d) < radius + EPSILON
                if near and room.touches(px, py, z, radius):
                    return True
        return False


class Vicinities:
    def __init__(self, land: Land) -> None:
        self._land = land
        self._known: dict[int, dict[tuple[int, float, float, float, float, float], Vicinity]] = {}
        self.nothing = Vicinity()
        land.on_change = self._forget

    def around(self, cell: int, x: float, y: float, z: float, figure: Figure) -> Vicinity:
        """For a figure in that cell, with the centre of its lower sphere there."""
        if not is_indoors(cell) and not self._land.fixtures.near(x, y, figure.reach):
            return self.nothing
        known = self._known.get(cell >> 16)
        if known is None:
            known = self._known[cell >> 16] = {}
        i, j, k = x // CUBE, y // CUBE, z // CUBE
        key = (cell if is_indoors(cell) else 0, i, j, k, figure.reach, figure.span)
        vicinity = known.get(key)
        if vicinity is None:
            if len(known) >= _REMEMBERED:
                self._forget(cell >> 16)
            box = Box(
                (i + 0.5) * CUBE,
                (j + 0.5) * CUBE,
                (k + 0.5) * CUBE,
                figure.reach + CUBE / 2,
                figure.span + CUBE / 2,
            )
            vicinity = known[key] = self._gather(cell, box)
        return vicinity

    def _forget(self, landblock: int) -> None:
        for neighbour in blocks_around(landblock, 1):
            self._known.pop(neighbour, None)
        if plot := self._land.plots.get(landblock):
            plot.solids.clear()

    def _gather(self, cell: int, box: Box) -> Vicinity:
        vicinity = Vicinity()
        plot = self._land.plot(cell >> 16)
        room = plot.block.cells.get(cell) if plot else None
        if plot and room:
            _spread(vicinity, plot, room, box)
        outdoor_shapes: list[Shape] = []
        if not is_indoors(cell) or vicinity.exits:
            for fixture in self._land.fixtures.near(box.x, box.y, box.half_width) or ():
                thing = fixture.thing
                if max(abs(fixture.x - box.x), abs(fixture.y - box.y)) > box.half_width + fixture.radius:
                    continue
                if not isinstance(thing, Cell):
                    outdoor_shapes += fixture.plot.solid(thing).shapes_in(box)
                elif fixture.plot.overlaps(thing, box):
                    _spread(vicinity, fixture.plot, thing, box)
        for plot, room in vicinity.rooms:
            vicinity.indoor_shapes += plot.solid(room).shapes_in(box)
        vicinity.indoor_shapes += _furniture(vicinity, box)
        ordered = (
            (vicinity.indoor_shapes, outdoor_shapes)
            if is_indoors(cell)
            else (outdoor_shapes, vicinity.indoor_shapes)
        )
        vicinity.all_shapes = ordered[0] + ordered[1]
        return vicinity


def _spread(vicinity: Vicinity, plot: Plot, first: Cell, box: Box) -> None:
    """Add a room and those that its portals lead to within the box. Mere neighbours in space do not count."""
    rooms = vicinity.rooms
    seen = {room.id for _, room in rooms}
    queue = [] if first.id in seen else [first]
    seen.add(first.id)
    for room in queue:
        if len(rooms) >= _MOST_ROOMS:
            return
        rooms.append((plot, room))
        if not plot.block.dungeon and has_exit(room):
            vicinity.exits.append((plot, room))
        for opening in room.openings:
            if opening.to is not None and opening.to not in seen:
                seen.add(opening.to)
                other = plot.block.cells.get(opening.to)
                if other and plot.overlaps(other, box):
                    queue.append(other)


def _furniture(vicinity: Vicinity, box: Box) -> list[Shape]:
    """Statics reach beyond the room that lists them, so take those of every room in sight."""
    shapes: list[Shape] = []
    for plot in dict.fromkeys(plot for plot, _ in vicinity.rooms):
        x, y, wide = box.x - plot.west, box.y - plot.south, box.half_width
        rooms = [room for owner, room in vicinity.rooms if owner is plot]
        for placed in plot.block.solids.within(x - wide, y - wide, x + wide, y + wide):
            if (
                is_indoors(placed.cell)
                and plot.reaches(placed.bounds, box)
                and any(
                    placed.cell == room.id or placed.cell & 0xFFFF in room.record.visible_cells
                    for room in rooms
                )
            ):
                shapes += plot.solid(placed).shapes_in(box)
    return shapes
