"""Keeps what has been worked out about each landblock for all characters, in bounded memory."""

from dataclasses import dataclass, field, fields
from typing import Final, NamedTuple

from services.sim.navigation.path import Spot

CAPACITY: Final = 160_000  # entries, of 200 to 400 bytes each

_EMPTY_GRAPH: Final = 10  # what a landblock's tables weigh by themselves, in entries


class Square(NamedTuple):
    """A square of the ground plan, from its south-west corner in world coordinates."""

    west: int
    south: int
    size: int


class Gate(NamedTuple):
    """A way from one cell into the next: a doorway, or the border between two squares of terrain."""

    source: int
    to: int
    # The ends of the stretch at which a body's middle can cross: the left one first, on the way through.
    ax: float
    ay: float
    bx: float
    by: float
    upright: bool = True  # not a hole in the floor or the ceiling


class Flight(NamedTuple):
    landing: Spot
    impact: float  # the greatest speed downwards, in metres a second


class Works(NamedTuple):
    """What the buildings and the placed statics of a landblock change about its terrain."""

    covered: set[int]  # outdoor cells that they reach into, and might bridge
    entrances: dict[int, list[Gate]]  # by outdoor cell


@dataclass(eq=False)
class LandblockGraph:
    """One landblock's part of the graph, for one size of body. It tells only of what the DAT files hold."""

    squares: dict[Square, tuple[Spot, ...] | None] = field(default_factory=dict)  # None if it is split
    neighbours: dict[Spot, tuple[Spot, ...]] = field(default_factory=dict)
    walks: dict[tuple[Spot, Spot, float], bool] = field(default_factory=dict)  # by margin
    ends: dict[tuple[Spot, float, float, float], Spot] = field(default_factory=dict)  # by aim and margin
    floors: dict[tuple[int, float, float, float], Spot | None] = field(default_factory=dict)
    across: dict[tuple[Spot, int, int], tuple[Spot, ...]] = field(default_factory=dict)
    flights: dict[tuple[Spot, Spot, float, float], Flight | None] = field(default_factory=dict)
    gates: dict[int, tuple[Gate, ...]] = field(default_factory=dict)  # by cell
    works: dict[int, Works] = field(default_factory=dict)

    @property
    def weight(self) -> int:
        return _EMPTY_GRAPH + sum(len(getattr(self, table.name)) for table in fields(self))


class GraphStore:
    """Also counts the `work` of the plan whose turn it is, in units of about half a microsecond."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self.capacity = capacity
        self.work = 0
        self.weight = 0  # as of the last `trim`
        self._weighed: dict[int, tuple[LandblockGraph, int]] = {}  # the one used longest ago first
        self._in_use: dict[int, LandblockGraph] = {}  # since then

    def graph(self, landblock: int, size: int = 0) -> LandblockGraph:
        """`size` numbers a size of body. 0 is for what holds for all."""
        key = size << 16 | landblock
        graph = self._in_use.get(key)
        if graph is None:
            known, weight = self._weighed.pop(key) if key in self._weighed else (LandblockGraph(), 0)
            self.weight -= weight
            graph = self._in_use[key] = known
        return graph

    def trim(self) -> None:
        """Drop whole landblocks until the rest fit. Plans under way work out again what they miss."""
        for key, graph in self._in_use.items():
            self._weighed[key] = (graph, weight := graph.weight)
            self.weight += weight
        self._in_use.clear()
        while self.weight > self.capacity:
            self.weight -= self._weighed.pop(next(iter(self._weighed)))[1]
