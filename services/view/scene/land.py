"""The landblocks around the camera: loaded a slice at a time, nearest first, and dropped behind."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from common.geometry import ZERO, Vec3, subtract
from common.position import BLOCK_SIZE, Position, block_corner, blocks_apart, blocks_around, outdoor_cell
from common.world.indoors import Cell
from common.world.static_world import LandblockContents, StaticWorld
from services.view.art import ground, meshes
from services.view.art.fixtures import Fixture, bake
from services.view.art.meshes import Mesh
from services.view.art.models import Models
from services.view.camera import Viewpoint
from services.view.gpu import Gpu
from services.view.scene.batch import Batch
from services.view.scene.rooms import Rooms, is_seen_outside

DUNGEON_SIGHT: Final = 102.0  # metres at which a dungeon's darkness hides everything

_FIRST_RINGS: Final = 2
_LONGEST_STEP: Final = 30.0  # metres in a frame; any further is a teleport
_SWAY: Final = 10.0  # metres added to a landblock's bounds, for meshes that turn toward the camera


@dataclass(slots=True, eq=False)
class Plot:
    """A landblock as it is drawn."""

    block: LandblockContents
    corner: Vec3
    bounds: tuple[float, ...]  # a sphere in world coordinates
    ground: Mesh
    fixtures: Batch
    rooms: Rooms | None = None
    ring: float = math.inf  # how many landblocks away its fixtures were made to be seen from; at least 1


@dataclass(slots=True)
class Sight:
    """What can be seen from a viewpoint."""

    outdoors: list[Plot] = field(default_factory=list)  # nearest first
    indoors: list[Plot] = field(default_factory=list)  # those whose rooms show
    cells: set[int] = field(default_factory=set)
    dungeon: bool = False
    sky: bool = True


class Land:
    def __init__(self, gpu: Gpu, atlas: StaticWorld, models: Models, reach: int) -> None:
        """`reach` is in landblocks."""
        self._gpu, self._atlas, self._models, self._reach = gpu, atlas, models, reach
        self.plots: dict[int, Plot] = {}
        self.version = 0  # goes up whenever a plot comes or goes
        self.arriving = False  # at the start or after a teleport, until the nearest landblocks are there
        self._centre: tuple[int, bool] | None = None  # a landblock, and whether the camera is indoors
        self._focus = ZERO
        self._work: Iterator[None] | None = None
        self._work_is_near = False
        self._ground: tuple[int, Batch] = (0, Batch(gpu, {}))

    @property
    def loading(self) -> bool:
        return self._work is not None

    @property
    def loading_nearby(self) -> bool:
        """Whether what is still missing is near enough to be noticed."""
        return self.loading and (self.arriving or self._work_is_near)

    def centre_on(self, place: Position) -> None:
        centre = place.landblock, place.indoors
        # The rooms at the far end of a portal within one landblock may not have been built yet.
        jumped = place.indoors and math.dist(place.world, self._focus) > _LONGEST_STEP
        self._focus = place.world
        if centre != self._centre or (jumped and place.landblock in self.plots):
            self._centre = centre
            self.arriving |= jumped or place.landblock not in self.plots
            self._work_is_near = False
            # One more ring is kept than is wanted, so that pacing along an edge loads nothing.
            kept = {
                id: plot for id, plot in self.plots.items() if blocks_apart(id, centre[0]) <= self._reach + 1
            }
            self.version += len(kept) != len(self.plots)
            self.plots = kept
            self._work = self._load_around(*centre)

    def load_a_little(self) -> None:
        if self._work and next(self._work, self) is self:
            self._work = None

    def block(self, landblock: int) -> LandblockContents | None:
        """If it is here. The atlas may have forgotten it, since one large dungeon fills its cache."""
        plot = self.plots.get(landblock)
        return plot.block if plot else None

    def is_dungeon(self, place: Position) -> bool:
        plot = self.plots.get(place.landblock)
        return place.indoors and (plot is None or plot.block.dungeon)

    def cell_at(self, point: Vec3, near: Position) -> Cell | None:
        """The indoor cell that holds a point in the world. A cell may lie outside its landblock's square."""
        for landblock in (near.landblock, outdoor_cell(point[0], point[1]) >> 16):
            plot = self.plots.get(landblock)
            if plot and plot.rooms and (cell := plot.block.cell_holding(*subtract(point, plot.corner))):
                return cell
        return None

    def sight(self, view: Viewpoint, near: Position, cell: Cell | None) -> Sight:
        """From a viewpoint that is in `cell`, or in none. The rooms' batches are set to show just that."""
        dungeon = self.is_dungeon(near)
        sight = Sight(dungeon=dungeon, sky=not dungeon)
        home = self.plots.get(cell.id >> 16 if cell else near.landblock)
        if home and home.rooms and cell:
            sight.cells, sees_out = home.rooms.portals.seen_from(
                cell, view, DUNGEON_SIGHT if dungeon else math.inf
            )
            sight.sky &= sees_out
        elif home and home.rooms and (dungeon or self._is_buried(view.eye)):
            sight.cells = set(home.rooms.seen_from_outside(view, every=True))
        if sight.sky:
            sight.outdoors = self._in_view(view)
            for plot in sight.outdoors:
                if plot.rooms and blocks_apart(plot.block.id, near.landblock) <= 1:
                    sight.cells.update(plot.rooms.seen_from_outside(view))
        for landblock in {id >> 16 for id in sight.cells}:
            if rooms := self.plots[landblock].rooms:
                rooms.show(id for id in sight.cells if id >> 16 == landblock)
                sight.indoors.append(self.plots[landblock])
        return sight

    def ground(self, sight: Sight) -> Batch:
        """The terrain in sight, as one batch."""
        if self._ground[0] != self.version:
            pieces = {id: plot.ground for id, plot in self.plots.items()}
            self._ground = self.version, Batch(self._gpu, pieces, ground.LAYOUT)
        self._ground[1].show([plot.block.id for plot in sight.outdoors])
        return self._ground[1]

    def _is_buried(self, point: Vec3) -> bool:
        return point[2] < (self._atlas.height_at(point[0], point[1]) or -math.inf)

    def _in_view(self, view: Viewpoint) -> list[Plot]:
        plots = list(self.plots.values())
        bounds = np.reshape([plot.bounds for plot in plots], (-1, 4))
        centres, radii = bounds[:, :3] - view.eye, bounds[:, 3]
        ranges = np.linalg.norm(centres, axis=1)
        seen = view.sees(centres, radii) & (ranges - radii < self._reach * BLOCK_SIZE)
        return [plots[index] for index in np.argsort(ranges) if seen[index]]

    def _load_around(self, centre: int, indoors: bool) -> Iterator[None]:
        for landblock in blocks_around(centre, self._reach):
            ring, entered = max(blocks_apart(landblock, centre), 1), indoors and landblock == centre
            self.arriving &= ring <= _FIRST_RINGS
            plot = self.plots.get(landblock)
            self._work_is_near = landblock == centre or (ring == 1 and not (plot and plot.ring < math.inf))
            plot = plot or (yield from self._lay_ground(landblock))
            block = plot.block
            if ring < plot.ring:
                mesh = yield from bake(self._models, self._fixtures(block), (ring - 1) * BLOCK_SIZE)
                plot.fixtures = Batch.whole(self._gpu, mesh)
                plot.ring, plot.bounds = ring, _bounds(block, mesh)
                yield
            # A town may stand on a large dungeon, which can wait until someone goes in.
            if entered:
                yield from self._build_rooms(plot, every=True, reach=DUNGEON_SIGHT)
            if entered and block.dungeon:
                break
            if ring == 1:
                yield from self._build_rooms(plot, every=False)
        self.arriving = False
        if indoors and centre in self.plots:
            yield from self._build_rooms(self.plots[centre], every=True)

    def _build_rooms(self, plot: Plot, every: bool, reach: float = math.inf) -> Iterator[None]:
        """Always those nearest the camera next, wherever it has gone meanwhile."""
        if plot.rooms is None and any(every or is_seen_outside(cell) for cell in plot.block.cells.values()):
            plot.rooms = Rooms(self._gpu, self._models, plot.block)
        while plot.rooms:
            distance, section = plot.rooms.nearest_missing(self._focus, every)
            if not section or distance > reach:
                break
            self._work_is_near = distance <= DUNGEON_SIGHT
            yield from plot.rooms.build(section)

    def _lay_ground(self, landblock: int) -> Generator[None, None, Plot]:
        for block in self._atlas.load(landblock):  # noqa: B007 (it is whole at the end)
            yield
        terrain = Mesh()
        if block.terrain:
            cells = () if block.dungeon else block.cells.values()
            terrain = yield from ground.ground_mesh(self._atlas, self._models.materials, block.terrain, cells)
        corner = (*block_corner(landblock), 0.0)
        self.plots[landblock] = Plot(block, corner, _bounds(block, Mesh()), terrain, Batch(self._gpu, {}))
        self.version += 1
        return self.plots[landblock]

    def _fixtures(self, block: LandblockContents) -> list[Fixture]:
        # From the record, since the block leaves out what has no model, and that is to get a placeholder.
        info = self._atlas.dats.landblock_info(block.id)
        return [
            *(Fixture(building.model, building.frame) for building in (info.buildings if info else ())),
            *(Fixture(*static) for static in (info.statics if info else ())),
            *(Fixture(plant.model, plant.frame, plant.scale) for plant in block.scenery),
        ]


def _bounds(block: LandblockContents, fixtures: Mesh) -> tuple[float, ...]:
    heights = block.terrain.heights if block.terrain else (0.0,)
    square = [(0.0, 0.0, min(heights)), (BLOCK_SIZE, BLOCK_SIZE, max(heights))]
    points = np.concatenate([square, fixtures.vertices[:, meshes.POSITION]]).T.copy()
    low, high = points.min(axis=1), points.max(axis=1)
    return (
        *((low + high) / 2 + (*block_corner(block.id), 0.0)),
        float(np.linalg.norm(high - low)) / 2 + _SWAY,
    )
