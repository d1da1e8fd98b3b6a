"""The fixed world around the characters: loaded a slice at a time, and dropped once it is left behind."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from common.position import BLOCK_SIZE, LAST_BLOCK, blocks_around, is_indoors
from common.world.static_world import StaticWorld
from services.sim.physics.plot import Fixture, Plot
from services.sim.physics.tiles import Tiles

FARTHEST: Final = 1e6  # metres from the corner of the map; anything beyond is a fault in the data
GRACE: Final = 150  # calls of `stream` for which land outlives the need for it, so that borders cost nothing


class Land:
    """Until `stream` is first called, land is loaded at once when it is asked for, and kept."""

    def __init__(self, atlas: StaticWorld, clock: Callable[[], float] = time.perf_counter) -> None:
        self.atlas = atlas
        self.clock = clock
        self.plots: dict[int, Plot] = {}
        self.fixtures: Tiles[Fixture] = Tiles()
        self.on_change: Callable[[int], None] = lambda landblock: None
        self._loads: dict[int, Iterator[None]] = {}
        self._needed_at: dict[int, int] = {}
        self._round = 0
        self._anchors: set[tuple[int, bool]] = set()
        self._wanted: list[int] = []

    def plot(self, landblock: int) -> Plot | None:
        """None while it is not loaded."""
        plot = self.plots.get(landblock)
        if plot is None and not self._round:
            for _ in self.fetch(landblock):
                pass
            plot = self.plots[landblock]
        return plot

    def plot_at(self, x: float, y: float) -> Plot | None:
        landblock = landblock_at(x, y)
        return None if landblock is None else self.plot(landblock)

    def fetch(self, landblock: int) -> Iterator[None]:
        """Load a landblock, one small piece for each item taken. Several takers share the work."""
        self.keep(landblock)
        while landblock not in self.plots:
            if landblock not in self._loads:
                self._loads[landblock] = self._load(landblock)
            next(self._loads[landblock], None)
            self.keep(landblock)
            yield

    def keep(self, landblock: int) -> None:
        """Start its time of grace anew."""
        self._needed_at[landblock] = self._round

    def stream(self, cells: Iterable[int], budget: float) -> None:
        self._round += 1
        anchors = {(cell >> 16, is_indoors(cell)) for cell in cells}
        if anchors != self._anchors:
            self._anchors = anchors
            self._want()
        deadline = self.clock() + budget
        for landblock in self._wanted:
            self._needed_at[landblock] = self._round
        for landblock in self._wanted:
            if landblock not in self.plots:
                for _ in self.fetch(landblock):
                    if self.clock() >= deadline:
                        return
        self._drop_one()

    def _want(self) -> None:
        """First what the characters stand in, then what lies around them. Dungeons have no neighbours."""
        wanted = dict.fromkeys(landblock for landblock, _ in sorted(self._anchors))
        for landblock, indoors in sorted(self._anchors):
            plot = self.plots.get(landblock)
            if not indoors or (plot and not plot.block.dungeon):
                wanted.update(dict.fromkeys(blocks_around(landblock, 1)))
        self._wanted = list(wanted)

    def _load(self, landblock: int) -> Iterator[None]:
        pieces = self.atlas.load(landblock)
        block = next(pieces)
        for _ in pieces:
            yield
        plot = Plot(block)
        for thing in plot.outdoor_things():
            fixture = Fixture(plot, thing)
            if abs(fixture.x) + abs(fixture.y) + abs(fixture.radius) < FARTHEST:
                plot.fixtures.append(fixture)
            yield
        for fixture in plot.fixtures:
            self.fixtures.add(fixture, fixture.x, fixture.y, fixture.radius)
        self.plots[landblock] = plot
        del self._loads[landblock]
        if (landblock, True) in self._anchors:
            self._want()
        self.on_change(landblock)

    def _drop_one(self) -> None:
        """One at a time, since freeing a landblock takes a while too."""
        for landblock, needed_at in self._needed_at.items():
            if needed_at < self._round - GRACE:
                del self._needed_at[landblock]
                self._loads.pop(landblock, None)
                if plot := self.plots.pop(landblock, None):
                    for fixture in plot.fixtures:
                        self.fixtures.remove(fixture, fixture.x, fixture.y, fixture.radius)
                    plot.fixtures.clear()  # they point back at it, and would wait for the garbage collector
                    self.on_change(landblock)
                return


def landblock_at(x: float, y: float) -> int | None:
    """None off the map."""
    i, j = x // BLOCK_SIZE, y // BLOCK_SIZE
    return int(i) << 8 | int(j) if 0 <= i <= LAST_BLOCK and 0 <= j <= LAST_BLOCK else None
