"""Loads the landblocks around the characters a slice at a time, and unloads those left behind."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from common.position import BLOCK_SIZE, CELL_SIZE, FIRST_INDOOR_CELL, LAST_BLOCK, blocks_around
from common.world.spatial_hash import SpatialHash
from common.world.static_world import StaticWorld
from services.sim.physics.loaded_landblock import LoadedLandblock, OutdoorStatic

FARTHEST: Final = 1e6  # metres from the corner of the map; anything beyond is a fault in the data
GRACE: Final = 150  # calls of `stream` for which unneeded land is kept, so that borders cost nothing


class LandblockManager:
    """Until `stream` is first called, land is loaded at once when it is asked for, and kept."""

    def __init__(self, static_world: StaticWorld, clock: Callable[[], float] = time.perf_counter) -> None:
        self.static_world = static_world
        self.clock = clock
        self.loaded: dict[int, LoadedLandblock] = {}
        self.statics: SpatialHash[OutdoorStatic] = SpatialHash()
        self.statics_by_cell: SpatialHash[OutdoorStatic] = SpatialHash(CELL_SIZE)
        self.on_change: Callable[[int], None] = lambda landblock: None
        self._loads: dict[int, Iterator[None]] = {}
        self._needed_at: dict[int, int] = {}
        self._round = 0
        self._anchors: set[tuple[int, bool]] = set()
        self._wanted: list[int] = []

    def block(self, landblock: int) -> LoadedLandblock | None:
        """The loaded landblock with this id, or None while it is not loaded."""
        block = self.loaded.get(landblock)
        if block is None and not self._round:
            for _ in self.fetch(landblock):
                pass
            block = self.loaded[landblock]
        return block

    def block_at(self, x: float, y: float) -> LoadedLandblock | None:
        landblock = landblock_at(x, y)
        return None if landblock is None else self.block(landblock)

    def fetch(self, landblock: int) -> Iterator[None]:
        """Load a landblock, one small piece for each item yielded. Several callers share the work."""
        self.keep(landblock)
        while landblock not in self.loaded:
            if landblock not in self._loads:
                self._loads[landblock] = self._load(landblock)
            next(self._loads[landblock], None)
            self.keep(landblock)
            yield

    def keep(self, landblock: int) -> None:
        """Mark a landblock as needed now, which puts off its unloading."""
        self._needed_at[landblock] = self._round

    def stream(self, cells: Iterable[int], budget: float) -> None:
        self._round += 1
        anchors = {(cell >> 16, cell & 0xFFFF >= FIRST_INDOOR_CELL) for cell in cells}
        if anchors != self._anchors:
            self._anchors = anchors
            self._want()
        deadline = self.clock() + budget
        for landblock in self._wanted:
            self._needed_at[landblock] = self._round
        for landblock in self._wanted:
            if landblock not in self.loaded:
                for _ in self.fetch(landblock):
                    if self.clock() >= deadline:
                        return
        self._drop_one()

    def _want(self) -> None:
        """List the landblocks to load: the characters' own, then their neighbours. Dungeons have none."""
        wanted = dict.fromkeys(landblock for landblock, _ in sorted(self._anchors))
        for landblock, indoors in sorted(self._anchors):
            block = self.loaded.get(landblock)
            if not indoors or (block and not block.contents.dungeon):
                wanted.update(dict.fromkeys(blocks_around(landblock, 1)))
        self._wanted = list(wanted)

    def _load(self, landblock: int) -> Iterator[None]:
        pieces = self.static_world.load(landblock)
        contents = next(pieces)
        for _ in pieces:
            yield
        block = LoadedLandblock(contents)
        for source in block.outdoor_sources():
            static = OutdoorStatic(block, source)
            if abs(static.x) + abs(static.y) + abs(static.radius) < FARTHEST:
                block.statics.append(static)
            yield
        for static in block.statics:
            for index in (self.statics, self.statics_by_cell):
                index.add(static, static.x, static.y, static.radius)
        self.loaded[landblock] = block
        del self._loads[landblock]
        if (landblock, True) in self._anchors:
            self._want()
        self.on_change(landblock)

    def _drop_one(self) -> None:
        """Unload at most one landblock, since freeing it takes a while too."""
        for landblock, needed_at in self._needed_at.items():
            if needed_at < self._round - GRACE:
                del self._needed_at[landblock]
                self._loads.pop(landblock, None)
                if block := self.loaded.pop(landblock, None):
                    for static in block.statics:
                        for index in (self.statics, self.statics_by_cell):
                            index.remove(static, static.x, static.y, static.radius)
                    block.statics.clear()  # they point back at it, and would wait for the garbage collector
                    self.on_change(landblock)
                return


def landblock_at(x: float, y: float) -> int | None:
    """The id of the landblock at these world coordinates, or None off the map."""
    i, j = x // BLOCK_SIZE, y // BLOCK_SIZE
    return int(i) << 8 | int(j) if 0 <= i <= LAST_BLOCK and 0 <= j <= LAST_BLOCK else None
