"""The graph that all characters of one size share. It is built, and proved, only where a search asks.

The ground plan is a quadtree. Open terrain is one node for each 24 m cell. Near anything solid the squares
get smaller, down to a metre, which has a node on each of its floors. Nodes in touching squares are joined.
"""

from typing import Final

from common.cache import Cache
from common.position import CELL_SIZE, is_indoors
from common.world.indoors import Cell
from common.world.shapes import Placed
from services.sim.navigation.footing import spots_at
from services.sim.navigation.path import Spot
from services.sim.navigation.probe import Probe, Work, arrived
from services.sim.navigation.store import Flight, LandblockGraph, Square
from services.sim.navigation.terrain_checks import all_walkable, none_walkable
from services.sim.physics.landblock_manager import landblock_at
from services.sim.physics.loaded_landblock import LoadedLandblock
from services.sim.physics.shapes import WorldShape
from services.sim.physics.solids import Box

_LARGEST: Final = int(CELL_SIZE)
_PATCH: Final = 3  # the size at which shapes are looked up, and at which a dungeon's squares begin
_SPLITS: Final = {_LARGEST: 12, 12: 6, 6: _PATCH, _PATCH: 1}
_BESIDE_CLIFFS: Final = 6  # the size of the squares there
_STEEPEST: Final = 1.2  # the rise for each metre of a slope that can be walked
_HIGHEST_STEP: Final = 0.8  # up or down
_SKY: Final = 1e6

_LOOKUP_WORK: Final = 2
_SQUARE_WORK: Final = 60
_SOURCE_WORK: Final = 150
_WORTH_KEEPING: Final = 200  # work; a walk over open ground costs less, and is seldom asked for twice


class Graph:
    def __init__(self, probe: Probe, size: int) -> None:
        self.probe = probe
        self.store = probe.store
        self._size = size
        self._patches: Cache[tuple[int, int, int], list[WorldShape]] = Cache(64)

    def part(self, spot: Spot) -> LandblockGraph:
        self.store.work += _LOOKUP_WORK
        return self.store.graph(spot.cell >> 16, self._size)

    # Nodes

    def neighbours(self, spot: Spot) -> Work[tuple[Spot, ...]]:
        """The nodes to which an edge may lead from any spot, which need not be a node itself."""
        known = self.part(spot).neighbours
        found = known.get(spot)
        if found is None:
            near = yield from self.around(spot.dungeon, spot.x, spot.y)
            found = known[spot] = tuple(
                other
                for other in near
                if other != spot
                and abs(other.z - spot.z) <= _HIGHEST_STEP + _STEEPEST * other.distance_to(spot.x, spot.y)
            )
        return found

    def around(self, dungeon: int, x: float, y: float) -> Work[list[Spot]]:
        """The nodes of the square at a point and of those that touch it, on all floors."""
        (west, south, size), _ = yield from self.square_at(dungeon, x, y)
        return (
            yield from self.within(dungeon, west - 0.5, south - 0.5, west + size + 0.5, south + size + 0.5)
        )

    def square_at(self, dungeon: int, x: float, y: float) -> Work[tuple[Square, tuple[Spot, ...]]]:
        size = _PATCH if dungeon else _LARGEST
        while True:
            square = Square(int(x // size) * size, int(y // size) * size, size)
            if (spots := (yield from self._spots(dungeon, square))) is not None:
                return square, spots
            size = _SPLITS[size]

    def within(self, dungeon: int, west: float, south: float, east: float, north: float) -> Work[list[Spot]]:
        """The nodes of all squares that reach into a rectangle."""
        found: list[Spot] = []
        pending = [(west, south, east, north, _PATCH if dungeon else _LARGEST)]
        while pending:
            w, s, e, n, size = pending.pop()
            for x in range(int(w // size) * size, int(e // size) * size + 1, size):
                for y in range(int(s // size) * size, int(n // size) * size + 1, size):
                    spots = yield from self._spots(dungeon, Square(x, y, size))
                    if spots is None:
                        inner = (max(w, x), max(s, y), min(e, x + size - 0.5), min(n, y + size - 0.5))
                        pending.append((*inner, _SPLITS[size]))
                    else:
                        found += spots
        return found

    # Proofs

    def joins(self, start: Spot, end: Spot, margin: float) -> Work[bool]:
        """Whether a straight walk with that margin leads from one to the other."""
        known, key = self.part(start).walks, (start, end, margin)
        joined = known.get(key)
        if joined is None:
            joined = known[key] = arrived((yield from self.probe.walk(start, end.x, end.y, margin)), end)
        return joined

    def walk(self, start: Spot, x: float, y: float, margin: float) -> Work[Spot]:
        """How far a straight walk towards a point gets."""
        known, key = self.part(start).ends, (start, x, y, margin)
        end = known.get(key)
        if end is None:
            before = self.store.work
            end = yield from self.probe.walk(start, x, y, margin)
            if self.store.work - before > _WORTH_KEEPING:
                known[key] = end
        return end

    def fly(self, start: Spot, aim: Spot, speed: float, height: float) -> Work[Flight | None]:
        known, key = self.part(start).flights, (start, aim, speed, height)
        if key not in known:
            known[key] = yield from self.probe.fly(start, aim, speed, height)
        return known[key]

    def stand(self, cell: int, x: float, y: float, z: float) -> Spot | None:
        """As `Probe.stand`. The land there must be loaded."""
        known, key = self.store.graph(cell >> 16, self._size).floors, (cell, x, y, z)
        if key not in known:
            known[key] = self.probe.stand(cell, x, y, z)
        return known[key]

    # The quadtree

    def _spots(self, dungeon: int, square: Square) -> Work[tuple[Spot, ...] | None]:
        """None if the square is split."""
        landblock = dungeon or landblock_at(square.west, square.south)
        if landblock is None:
            return ()
        if dungeon and square.size == _PATCH:
            return None
        self.store.work += _LOOKUP_WORK
        known = self.store.graph(landblock, self._size).squares
        if square not in known:
            known[square] = yield from self._survey(dungeon, square)
            yield
        return known[square]

    def _survey(self, dungeon: int, square: Square) -> Work[tuple[Spot, ...] | None]:
        probe, land = self.probe, self.probe.space.land
        west, south, size = square
        x, y = west + size / 2.0, south + size / 2.0
        yield from probe.load_around(dungeon, x, y)
        self.store.work += _SQUARE_WORK
        if size == 1:
            return tuple((yield from spots_at(probe, dungeon, x, y, self._shapes(dungeon, west, south))))
        # The berth grows with the square, so that no node is much nearer to an obstacle than to the next.
        reach = size / 2.0 + max(size / 4.0, 2.0 * probe.radius)
        if self._shapes(dungeon, west, south) if size == _PATCH else self._sources(dungeon, x, y, reach):
            return None
        if none_walkable(land, x, y):
            return ()
        if size > _BESIDE_CLIFFS and not all_walkable(land, x, y, reach):
            return None
        quarter = size / 4.0
        for dx, dy in ((0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)):
            px, py = x + dx * quarter, y + dy * quarter
            if all_walkable(land, px, py, probe.radius) and (spot := probe.on_terrain(px, py)):
                return (spot,)
        return ()

    def _shapes(self, dungeon: int, west: int, south: int) -> list[WorldShape]:
        """All that is solid in and beside the patch that holds a square, at any height."""
        key = (dungeon, west // _PATCH, south // _PATCH)
        shapes = self._patches.get(key)
        if shapes is None:
            x, y = (key[1] + 0.5) * _PATCH, (key[2] + 0.5) * _PATCH
            reach, shapes = _PATCH / 2.0 + 2.0 * self.probe.radius, []
            for block, source in self._sources(dungeon, x, y, reach):
                (_, _, z), radius = source.bounds
                shapes += block.solid(source).shapes_in(Box(x, y, z, reach, radius))
                self.store.work += _SOURCE_WORK
            self._patches.put(key, shapes)
        return shapes

    def _sources(
        self, dungeon: int, x: float, y: float, reach: float
    ) -> list[tuple[LoadedLandblock, Placed | Cell]]:
        """The models and the rooms whose bounds reach into a square around a point."""
        land, box = self.probe.space.land, Box(x, y, 0.0, reach, _SKY)
        found: list[tuple[LoadedLandblock, Placed | Cell]] = [
            (static.block, static.source)
            for static in (not dungeon and land.statics.near(x, y, reach)) or ()
            if isinstance(static.source, Placed)
            and max(abs(static.x - x), abs(static.y - y)) <= reach + static.radius
        ]
        found.sort(key=lambda each: each[0].contents.id)  # or the order in which land was loaded would show
        for landblock in self.probe.landblocks_near(dungeon, x, y):
            block = land.loaded.get(landblock)
            if block and block.contents.cells and block.contents.dungeon == bool(dungeon):
                east, north, contents = x - block.west, y - block.south, block.contents
                area = (east - reach, north - reach, east + reach, north + reach)
                furniture = [each for each in contents.solids.within(*area) if is_indoors(each.cell)]
                near: list[Placed | Cell] = [*contents.cell_grid.within(*area), *furniture]
                found += [(block, each) for each in near if block.reaches(each.bounds, box)]
        return found
