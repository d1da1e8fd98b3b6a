"""The coarse graph: which cells open onto which. It is optimistic, so what it leaves out cannot be walked."""

import math
from typing import Final

from common.position import CELL_SIZE, block_corner, is_indoors, outdoor_cell
from common.world.indoors import Cell, Opening
from common.world.terrain import Water
from services.sim.navigation.probe import Work
from services.sim.navigation.store import Gate, GraphStore, Works
from services.sim.physics.landblock_manager import landblock_at
from services.sim.physics.loaded_landblock import WALKABLE
from services.sim.physics.space import Space

_JAMB: Final = 0.6  # metres by which a body's middle keeps clear of the sides of a doorway
_UPRIGHT: Final = 0.7  # the greatest z in the normal of an opening that is walked through
_SIDES: Final = ((0, -1), (1, 0), (0, 1), (-1, 0))  # south, east, north, west
_SPILL: Final = 48.0  # metres from which a neighbouring landblock's works are allowed for

_CELL_WORK: Final = 100
_TERRAIN_WORK: Final = 600
_LOAD_WORK: Final = 60


def opposite(gate: Gate) -> Gate:
    return Gate(gate.to, gate.source, gate.bx, gate.by, gate.ax, gate.ay, gate.upright)


def middle_of(cell: int) -> tuple[float, float]:
    """Of an outdoor cell, in world coordinates."""
    west, south = block_corner(cell >> 16)
    i, j = divmod((cell & 0xFFFF) - 1, 8)
    return west + (i + 0.5) * CELL_SIZE, south + (j + 0.5) * CELL_SIZE


def borders(cell: int) -> list[Gate]:
    """The four sides of an outdoor cell, whatever lies beyond them."""
    (x, y), half = middle_of(cell), CELL_SIZE / 2.0
    return [
        Gate(
            cell,
            outdoor_cell(x + dx * CELL_SIZE, y + dy * CELL_SIZE),
            *(x + (dx - dy) * half, y + (dy + dx) * half),
            *(x + (dx + dy) * half, y + (dy - dx) * half),
        )
        for dx, dy in _SIDES
    ]


class Gates:
    """Terrain is judged by its slopes alone. Only land with buildings or statics on it has to be loaded."""

    def __init__(self, space: Space, store: GraphStore) -> None:
        self._land = space.land
        self._static_world = space.static_world
        self._store = store

    def out_of(self, cell: int) -> Work[tuple[Gate, ...]]:
        known = self._store.graph(cell >> 16).gates
        gates = known.get(cell)
        if gates is None:
            self._store.work += _CELL_WORK
            gates = known[cell] = yield from self._of_room(cell) if is_indoors(cell) else self._of_land(cell)
        return gates

    def is_land(self, cell: int) -> bool:
        terrain = self._static_world.terrain(cell >> 16)
        return terrain is not None and terrain.water is not Water.ALL

    def _of_room(self, cell: int) -> Work[tuple[Gate, ...]]:
        yield from self._load(cell >> 16)
        contents = self._land.loaded[cell >> 16].contents
        room = contents.cells.get(cell)
        return tuple(
            _doorway(room, opening)
            for opening in (room.openings if room else ())
            if room and (not contents.dungeon if opening.to is None else opening.to in contents.cells)
        )

    def _of_land(self, cell: int) -> Work[tuple[Gate, ...]]:
        gates = [
            gate for works in (yield from self._works_near(cell)) for gate in works.entrances.get(cell, ())
        ]
        for side, gate in enumerate(borders(cell)):
            if (yield from self._open(cell, side)) and (yield from self._open(gate.to, side ^ 2)):
                gates.append(gate)
        return tuple(gates)

    def _open(self, cell: int, side: int) -> Work[bool]:
        """Whether there may be a footing along that side of an outdoor cell."""
        terrain = self._static_world.terrain(cell >> 16)
        if terrain is None or terrain.water is Water.ALL:
            return False
        number = (cell & 0xFFFF) - 1
        northern = side == 2 or side == (3 if terrain.sw_ne[number] else 1)
        if terrain.planes[number][northern][2] >= WALKABLE:
            return True
        return any(cell in works.covered for works in (yield from self._works_near(cell)))

    def _works_near(self, cell: int) -> Work[list[Works]]:
        x, y = middle_of(cell)
        corners = {landblock_at(x + dx, y + dy) for dx in (-_SPILL, _SPILL) for dy in (-_SPILL, _SPILL)}
        found = []
        for landblock in sorted(each for each in corners if each is not None):
            known = self._store.graph(landblock).works
            if landblock not in known:
                known[landblock] = yield from self._works(landblock)
            found.append(known[landblock])
        return found

    def _works(self, landblock: int) -> Work[Works]:
        works, info = Works(set(), {}), self._static_world.dats.landblock_info(landblock)
        self._store.work += _TERRAIN_WORK
        if not (info and (info.buildings or info.statics)):
            return works
        yield from self._load(landblock)
        block = self._land.loaded[landblock]
        if block.contents.dungeon:
            return works
        for placed in (*block.contents.buildings, *block.contents.statics):
            (x, y, _), radius = placed.bounds
            if placed.shape.solid and math.isfinite(x + y + radius):
                columns, rows = (_cells_across(at, radius) for at in (block.west + x, block.south + y))
                works.covered.update(outdoor_cell(column, row) for column in columns for row in rows)
        for room in block.contents.cells.values():
            for opening in room.openings:
                if opening.to is None:
                    entrance = opposite(_doorway(room, opening))
                    works.entrances.setdefault(entrance.source, []).append(entrance)
        return works

    def _load(self, landblock: int) -> Work[None]:
        for _ in self._land.fetch(landblock):
            self._store.work += _LOAD_WORK
            yield


def _cells_across(middle: float, radius: float) -> list[float]:
    radius = min(radius, 4.0 * _SPILL)
    first, last = int((middle - radius) // CELL_SIZE), int((middle + radius) // CELL_SIZE)
    return [(index + 0.5) * CELL_SIZE for index in range(first, last + 1)]


def _doorway(room: Cell, opening: Opening) -> Gate:
    west, south = block_corner(room.id >> 16)
    corners = [room.frame.to_outer(point) for point in opening.polygon.points]
    x = west + sum(corner[0] for corner in corners) / len(corners)
    y = south + sum(corner[1] for corner in corners) / len(corners)
    to = outdoor_cell(x, y) if opening.to is None else opening.to
    nx, ny, nz, _ = opening.plane
    if not abs(nz) < _UPRIGHT:
        return Gate(room.id, to, x, y, x, y, upright=False)
    east, north = -ny / math.hypot(nx, ny), nx / math.hypot(nx, ny)  # to the left
    offsets = [(west + cx - x) * east + (south + cy - y) * north for cx, cy, _ in corners]
    left, right = max(max(offsets) - _JAMB, 0.01), min(min(offsets) + _JAMB, -0.01)
    return Gate(room.id, to, x + east * left, y + north * left, x + east * right, y + north * right)
