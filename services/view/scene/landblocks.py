"""Streams the landblocks around the camera in and out, nearest first, and culls them for each frame."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from common.geometry import ZERO, Vec3, subtract
from common.position import BLOCK_SIZE, Position, block_corner, blocks_apart, blocks_around, outdoor_cell
from common.world.indoors import Cell
from common.world.static_world import LandblockContents, StaticWorld
from services.view.assets import meshes, terrain_mesh
from services.view.assets.mesh_loader import MeshLoader
from services.view.assets.meshes import RenderMesh
from services.view.assets.static_meshes import StaticInstance, bake
from services.view.gpu import Gpu
from services.view.scene.batch import Batch
from services.view.scene.interiors import Interior, is_seen_outside
from services.view.viewpoint import Viewpoint

DUNGEON_DRAW_DISTANCE: Final = 102.0  # metres at which a dungeon's darkness hides everything

_FIRST_RINGS: Final = 2
_LONGEST_STEP: Final = 30.0  # metres in a frame; any further is a teleport
_BILLBOARD_MARGIN: Final = (
    10.0  # metres added to a landblock's bounds, for meshes that turn toward the camera
)


@dataclass(slots=True, eq=False)
class RenderLandblock:
    """A loaded landblock's meshes and batches."""

    block: LandblockContents
    corner: Vec3
    bounds: tuple[float, ...]  # a sphere in world coordinates
    terrain: RenderMesh
    statics: Batch
    interior: Interior | None = None
    ring: float = math.inf  # the distance in landblocks for which `statics` was baked; at least 1


@dataclass(slots=True)
class VisibleSet:
    """The landblocks and indoor cells that can be seen from a viewpoint."""

    outdoors: list[RenderLandblock] = field(default_factory=list)  # nearest first
    indoors: list[RenderLandblock] = field(default_factory=list)  # those whose rooms show
    cells: set[int] = field(default_factory=set)
    dungeon: bool = False
    sky: bool = True


class LandblockStreamer:
    def __init__(self, gpu: Gpu, world: StaticWorld, loader: MeshLoader, reach: int) -> None:
        """`reach` is in landblocks."""
        self._gpu, self._world, self._loader, self._reach = gpu, world, loader, reach
        self.loaded: dict[int, RenderLandblock] = {}
        self.version = 0  # goes up whenever a landblock comes or goes
        self.arriving = False  # at the start or after a teleport, until the nearest landblocks are there
        self._centre: tuple[int, bool] | None = None  # a landblock, and whether the camera is indoors
        self._focus = ZERO
        self._work: Iterator[None] | None = None
        self._work_is_near = False
        self._terrain: tuple[int, Batch] = (0, Batch(gpu, {}))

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
        if centre != self._centre or (jumped and place.landblock in self.loaded):
            self._centre = centre
            self.arriving |= jumped or place.landblock not in self.loaded
            self._work_is_near = False
            # One more ring is kept than is wanted, so that pacing along an edge loads nothing.
            kept = {
                id: entry
                for id, entry in self.loaded.items()
                if blocks_apart(id, centre[0]) <= self._reach + 1
            }
            self.version += len(kept) != len(self.loaded)
            self.loaded = kept
            self._work = self._load_around(*centre)

    def load_step(self) -> None:
        if self._work and next(self._work, self) is self:
            self._work = None

    def block(self, landblock: int) -> LandblockContents | None:
        """A loaded block. The StaticWorld may have dropped it, since one large dungeon fills its cache."""
        entry = self.loaded.get(landblock)
        return entry.block if entry else None

    def is_dungeon(self, place: Position) -> bool:
        entry = self.loaded.get(place.landblock)
        return place.indoors and (entry is None or entry.block.dungeon)

    def cell_at(self, point: Vec3, near: Position) -> Cell | None:
        """The indoor cell that holds a point in the world. A cell may lie outside its landblock's square."""
        for landblock in (near.landblock, outdoor_cell(point[0], point[1]) >> 16):
            entry = self.loaded.get(landblock)
            if (
                entry
                and entry.interior
                and (cell := entry.block.cell_holding(*subtract(point, entry.corner)))
            ):
                return cell
        return None

    def cull(self, view: Viewpoint, near: Position, cell: Cell | None) -> VisibleSet:
        """What shows from a viewpoint in `cell`, or outdoors. Sets the interiors' batches to match."""
        dungeon = self.is_dungeon(near)
        visible = VisibleSet(dungeon=dungeon, sky=not dungeon)
        home = self.loaded.get(cell.id >> 16 if cell else near.landblock)
        if home and home.interior and cell:
            visible.cells, sees_out = home.interior.portals.seen_from(
                cell, view, DUNGEON_DRAW_DISTANCE if dungeon else math.inf
            )
            visible.sky &= sees_out
        elif home and home.interior and (dungeon or self._is_buried(view.eye)):
            visible.cells = set(home.interior.seen_from_outside(view, every=True))
        if visible.sky:
            visible.outdoors = self._in_view(view)
            for entry in visible.outdoors:
                if entry.interior and blocks_apart(entry.block.id, near.landblock) <= 1:
                    visible.cells.update(entry.interior.seen_from_outside(view))
        for landblock in {id >> 16 for id in visible.cells}:
            if interior := self.loaded[landblock].interior:
                interior.show(id for id in visible.cells if id >> 16 == landblock)
                visible.indoors.append(self.loaded[landblock])
        return visible

    def terrain(self, visible: VisibleSet) -> Batch:
        """The terrain in sight, as one batch."""
        if self._terrain[0] != self.version:
            pieces = {id: entry.terrain for id, entry in self.loaded.items()}
            self._terrain = self.version, Batch(self._gpu, pieces, terrain_mesh.LAYOUT)
        self._terrain[1].show([entry.block.id for entry in visible.outdoors])
        return self._terrain[1]

    def _is_buried(self, point: Vec3) -> bool:
        return point[2] < (self._world.height_at(point[0], point[1]) or -math.inf)

    def _in_view(self, view: Viewpoint) -> list[RenderLandblock]:
        loaded = list(self.loaded.values())
        bounds = np.reshape([entry.bounds for entry in loaded], (-1, 4))
        centres, radii = bounds[:, :3] - view.eye, bounds[:, 3]
        ranges = np.linalg.norm(centres, axis=1)
        seen = view.sees(centres, radii) & (ranges - radii < self._reach * BLOCK_SIZE)
        return [loaded[index] for index in np.argsort(ranges) if seen[index]]

    def _load_around(self, centre: int, indoors: bool) -> Iterator[None]:
        for landblock in blocks_around(centre, self._reach):
            ring, entered = max(blocks_apart(landblock, centre), 1), indoors and landblock == centre
            self.arriving &= ring <= _FIRST_RINGS
            entry = self.loaded.get(landblock)
            self._work_is_near = landblock == centre or (ring == 1 and not (entry and entry.ring < math.inf))
            entry = entry or (yield from self._load_terrain(landblock))
            block = entry.block
            if ring < entry.ring:
                mesh = yield from bake(self._loader, self._statics(block), (ring - 1) * BLOCK_SIZE)
                entry.statics = Batch.whole(self._gpu, mesh)
                entry.ring, entry.bounds = ring, _bounds(block, mesh)
                yield
            # A town may stand on a large dungeon, which can wait until someone goes in.
            if entered:
                yield from self._build_interior(entry, every=True, reach=DUNGEON_DRAW_DISTANCE)
            if entered and block.dungeon:
                break
            if ring == 1:
                yield from self._build_interior(entry, every=False)
        self.arriving = False
        if indoors and centre in self.loaded:
            yield from self._build_interior(self.loaded[centre], every=True)

    def _build_interior(self, entry: RenderLandblock, every: bool, reach: float = math.inf) -> Iterator[None]:
        """Builds indoor cells a section at a time, always the one then nearest to the camera."""
        if entry.interior is None and any(
            every or is_seen_outside(cell) for cell in entry.block.cells.values()
        ):
            entry.interior = Interior(self._gpu, self._loader, entry.block)
        while entry.interior:
            distance, section = entry.interior.nearest_missing(self._focus, every)
            if not section or distance > reach:
                break
            self._work_is_near = distance <= DUNGEON_DRAW_DISTANCE
            yield from entry.interior.build(section)

    def _load_terrain(self, landblock: int) -> Generator[None, None, RenderLandblock]:
        for block in self._world.load(landblock):  # noqa: B007 (it is whole at the end)
            yield
        terrain = RenderMesh()
        if block.terrain:
            cells = () if block.dungeon else block.cells.values()
            terrain = yield from terrain_mesh.build(self._world, self._loader.materials, block.terrain, cells)
        corner = (*block_corner(landblock), 0.0)
        self.loaded[landblock] = RenderLandblock(
            block, corner, _bounds(block, RenderMesh()), terrain, Batch(self._gpu, {})
        )
        self.version += 1
        return self.loaded[landblock]

    def _statics(self, block: LandblockContents) -> list[StaticInstance]:
        # From the record, since the block leaves out what has no model, and that is to get a placeholder.
        info = self._world.dats.landblock_info(block.id)
        return [
            *(
                StaticInstance(building.model, building.frame)
                for building in (info.buildings if info else ())
            ),
            *(StaticInstance(*static) for static in (info.statics if info else ())),
            *(StaticInstance(plant.model, plant.frame, plant.scale) for plant in block.scenery),
        ]


def _bounds(block: LandblockContents, statics: RenderMesh) -> tuple[float, ...]:
    heights = block.terrain.heights if block.terrain else (0.0,)
    square = [(0.0, 0.0, min(heights)), (BLOCK_SIZE, BLOCK_SIZE, max(heights))]
    points = np.concatenate([square, statics.vertices[:, meshes.POSITION]]).T.copy()
    low, high = points.min(axis=1), points.max(axis=1)
    return (
        *((low + high) / 2 + (*block_corner(block.id), 0.0)),
        float(np.linalg.norm(high - low)) / 2 + _BILLBOARD_MARGIN,
    )
