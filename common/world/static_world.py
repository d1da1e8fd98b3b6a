"""The fixed world, landblock by landblock: terrain, statics, scenery, buildings and indoor cells."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, TypeVar

from common.cache import Cache
from common.dat.cells import Static
from common.dat.library import Dats
from common.dat.models import Setup
from common.geometry import Frame, Vec3, normalized
from common.position import (
    BLOCK_SIZE,
    FIRST_INDOOR_CELL,
    LAST_BLOCK,
    Position,
    block_corner,
    is_indoors,
    outdoor_cell,
)
from common.world.indoors import Cell, place_cell
from common.world.scenery import scenery_at
from common.world.shapes import CollisionModel, Placed, shape_of
from common.world.spatial_hash import SpatialHash
from common.world.terrain import Terrain

MAX_CELLS: Final = 0xFFFE - FIRST_INDOOR_CELL  # all the ids that a landblock has
CACHED_THINGS: Final = 20_000  # cells and placed models, over all landblocks

_BARE_BLOCK: Final = 100  # a landblock's terrain weighs about as much as this many things
_BUCKET_SIZE: Final = 12.0  # metres; most dungeon cells are 10 across

_Bounded = TypeVar("_Bounded", Placed, Cell)


@dataclass(slots=True, eq=False)
class LandblockContents:
    """All that the DAT files put in one landblock, in its own coordinates."""

    id: int
    terrain: Terrain | None  # None beyond the edge of the world
    dungeon: bool = False  # then the terrain is only a placeholder
    buildings: list[Placed] = field(default_factory=list)
    statics: list[Placed] = field(default_factory=list)  # outdoors; each cell has its own
    scenery: list[Placed] = field(default_factory=list)
    cells: dict[int, Cell] = field(default_factory=dict)
    # All of the above that collides, indoors too, and the cells again, by their bounding spheres.
    solids: SpatialHash[Placed] = field(default_factory=lambda: SpatialHash(_BUCKET_SIZE, margin=0.0))
    cell_grid: SpatialHash[Cell] = field(default_factory=lambda: SpatialHash(_BUCKET_SIZE, margin=0.0))

    def cell_holding(self, x: float, y: float, z: float) -> Cell | None:
        return next((cell for cell in self.cell_grid.within(x, y, x, y) if cell.holds(x, y, z)), None)

    def cells_touching(self, x: float, y: float, z: float, radius: float) -> list[Cell]:
        near = self.cell_grid.within(x - radius, y - radius, x + radius, y + radius)
        return [cell for cell in near if cell.touches(x, y, z, radius)]


class StaticWorld:
    """Builds landblocks on demand, and caches those used last. Threads may share one.

    Terrain and single cells are quick to get. A whole landblock is not: where time is short, step through
    `load`.
    """

    def __init__(self, dats: Dats, cached_things: int = CACHED_THINGS) -> None:
        self.dats = dats
        self._heights = dats.region().heights
        self._blocks: Cache[int, LandblockContents] = Cache(cached_things)
        self._terrain: Cache[int, Terrain] = Cache(max(cached_things // _BARE_BLOCK, 16))
        self._cells: Cache[int, Cell] = Cache(512)
        self._shapes: Cache[int, CollisionModel] = Cache(512)

    def terrain(self, landblock: int) -> Terrain | None:
        terrain = self._terrain.get(landblock)
        if terrain is None and (record := self.dats.landblock(landblock)):
            terrain = Terrain(landblock, record, self._heights)
            self._terrain.put(landblock, terrain)
        return terrain

    def height_at(self, world_x: float, world_y: float) -> float | None:
        """The terrain's height, or None where there is no land."""
        i, j = world_x // BLOCK_SIZE, world_y // BLOCK_SIZE
        terrain = (
            self.terrain(int(i) << 8 | int(j)) if 0 <= i <= LAST_BLOCK and 0 <= j <= LAST_BLOCK else None
        )
        return terrain.height_at(world_x - i * BLOCK_SIZE, world_y - j * BLOCK_SIZE) if terrain else None

    def is_dungeon(self, landblock: int) -> bool:
        info, ground = self.dats.landblock_info(landblock), self.dats.landblock(landblock)
        flat = not (ground and any(ground.heights))
        return bool(info and flat and info.cell_count > 0 and not info.buildings)

    def shape(self, setup: Setup) -> CollisionModel:
        shape = self._shapes.get(setup.id)
        if shape is None:
            shape = shape_of(self.dats, setup)
            self._shapes.put(setup.id, shape)
        return shape

    def cell(self, id: int) -> Cell | None:
        """One indoor cell, without the rest of its landblock."""
        block = self._blocks.get(id >> 16)
        cell = (block and block.cells.get(id)) or self._cells.get(id)
        if cell is None and is_indoors(id) and (cell := self._read_cell(id)):
            self._cells.put(id, cell)
        return cell

    def visible_cells(self, id: int) -> set[int]:
        """An indoor cell and those that can be seen from it; empty if there is no such cell."""
        record = self.dats.env_cell(id)
        return {id, *(id & 0xFFFF0000 | number for number in record.visible_cells)} if record else set()

    def loaded(self, landblock: int) -> LandblockContents | None:
        return self._blocks.get(landblock)

    def block(self, landblock: int) -> LandblockContents:
        block = self.loaded(landblock)
        if block is None:
            *_, block = self.load(landblock)
        return block

    def load(self, landblock: int) -> Iterator[LandblockContents]:
        """Yields the same object repeatedly, each time with a small piece more, until it is complete."""
        block = self._blocks.get(landblock)
        if block is None:
            block = LandblockContents(landblock, self.terrain(landblock))
            yield block
            for _ in self._fill(block):
                yield block
            things = len(block.buildings) + len(block.statics) + len(block.scenery)
            things += sum(4 + len(cell.statics) for cell in block.cells.values())
            self._blocks.put(landblock, block, _BARE_BLOCK + things)
        yield block

    def locate(self, position: Position, lift: float = 0.0) -> Position:
        """The same place under the right cell id, judged at `lift` above it. Indoors wins over outdoors.

        In a dungeon, a place that no cell holds keeps the id that it came with.
        """
        if not position.finite:
            return position
        world = position.world
        outside = outdoor_cell(world[0], world[1])
        if position.indoors:
            point = (position.x, position.y, position.z + lift)
            claimed = self.cell(position.cell)
            if claimed and claimed.holds(*point):
                return position
            block = self.block(position.landblock)
            if cell := block.cell_holding(*point):
                return Position.in_cell(cell.id, world, position.rotation)
            if block.dungeon:
                return position
        position = Position.in_cell(outside, world, position.rotation)
        cell = self.block(outside >> 16).cell_holding(position.x, position.y, position.z + lift)
        return Position.in_cell(cell.id, world, position.rotation) if cell else position

    def _fill(self, block: LandblockContents) -> Iterator[None]:
        info = self.dats.landblock_info(block.id)
        if info:
            block.dungeon = self.is_dungeon(block.id)
            for building in info.buildings:
                _add(block, block.buildings, self._outdoors(block, Static(building.model, building.frame)))
                yield
            for static in info.statics:
                _add(block, block.statics, self._outdoors(block, static))
                yield
            yield from self._fill_cells(block, info.cell_count)
        if block.terrain and not block.dungeon:
            yield from self._fill_scenery(block, block.terrain)

    def _fill_cells(self, block: LandblockContents, count: int) -> Iterator[None]:
        if count > MAX_CELLS:
            self.dats.warn(
                f"Landblock 0x{block.id:04X} claims {count:,} cells, over the limit of {MAX_CELLS:,}"
            )
            return
        first = block.id << 16 | FIRST_INDOOR_CELL
        for id in range(first, first + count):
            if cell := self._cells.get(id) or self._read_cell(id):
                block.cells[id] = cell
                _index(block.cell_grid, cell)
                for static in cell.statics:
                    if static.shape.solid:
                        _index(block.solids, static)
            yield

    def _fill_scenery(self, block: LandblockContents, terrain: Terrain) -> Iterator[None]:
        built_on = {building.cell for building in block.buildings}
        for i in range(9):
            for j in range(9):
                for setup, cell, frame, scale in scenery_at(self.dats, terrain, i, j, built_on):
                    _add(block, block.scenery, Placed(setup.id, cell, frame, scale, self.shape(setup)))
                    yield
            yield

    def _read_cell(self, id: int) -> Cell | None:
        record = self.dats.env_cell(id)
        environment = self.dats.environment(record.environment) if record else None
        if record is None or environment is None or not _is_finite(record.frame.origin):
            return None
        structure = environment.structures.get(record.structure)
        if structure is None:
            self.dats.warn(f"Environment 0x{record.environment:08X} has no structure {record.structure}")
            return None
        statics = [placed for static in record.statics if (placed := self._placed(static, id))]
        return place_cell(id, record, structure, tuple(statics))

    def _outdoors(self, block: LandblockContents, static: Static) -> Placed | None:
        if not _is_finite(static.frame.origin):
            return None
        west, south = block_corner(block.id)
        x, y, _ = static.frame.origin
        return self._placed(static, outdoor_cell(west + x, south + y))

    def _placed(self, static: Static, cell: int) -> Placed | None:
        setup = self.dats.setup(static.model)
        if setup is None or not _is_finite(static.frame.origin):
            return None
        frame = Frame(static.frame.origin, normalized(static.frame.rotation))
        return Placed(static.model, cell, frame, 1.0, self.shape(setup))


def _add(block: LandblockContents, group: list[Placed], placed: Placed | None) -> None:
    if placed:
        group.append(placed)
        if placed.shape.solid:
            _index(block.solids, placed)


def _index(grid: SpatialHash[_Bounded], item: _Bounded) -> None:
    (x, y, _), radius = item.bounds
    grid.add(item, x, y, radius)


def _is_finite(point: Vec3) -> bool:
    return math.isfinite(sum(point))
