"""What a plan is made of: spots where a body can stand, and the steps between them."""

import math
from enum import StrEnum
from typing import Final, NamedTuple

from msgspec import Struct

from common.dat.fields import Plane
from common.position import Position

# The margins with which a walk is proved: metres to spare on each side of the body.
ROOMY: Final = 0.25
TIGHT: Final = 0.03
EXACT: Final = 0.0


class Spot(Struct, frozen=True, gc=False, cache_hash=True):
    """Where a body stands, in world coordinates. The nodes of the graph are spots."""

    cell: int
    x: float
    y: float
    z: float
    ground: Plane
    wet: bool = False
    on_terrain: bool = False
    dungeon: int = 0  # its landblock, or 0 on the surface: their coordinates overlap
    cramped: bool = False  # a wall is nearer than the roomy margin

    @property
    def position(self) -> Position:
        return Position.in_cell(self.cell, (self.x, self.y, self.z))

    def distance_to(self, x: float, y: float) -> float:
        """On the ground plan."""
        return math.hypot(x - self.x, y - self.y)

    def length_to(self, other: "Spot") -> float:
        return math.hypot(other.x - self.x, other.y - self.y, other.z - self.z)

    def towards(self, x: float, y: float, metres: float) -> tuple[float, float]:
        """The point that far along the line to another. It may lie beyond that, or behind."""
        share = metres / (self.distance_to(x, y) or 1.0)
        return self.x + (x - self.x) * share, self.y + (y - self.y) * share


class EdgeKind(StrEnum):
    """A portal is no edge within a plan. It joins two plans, since only using it shows where it leads."""

    WALK = "walk"
    DOOR = "door"  # a walk through a door that is shut
    DROP = "drop"  # the least jump, off an edge that holds a walker back
    JUMP = "jump"


class Jump(NamedTuple):
    aim: Spot  # which it faces, and which can be walked to from the landing
    run: bool
    height: float  # metres that it rises
    impact: float  # the greatest speed downwards, in metres a second


class Step(NamedTuple):
    """One straight edge of a path, from where the step before it ends."""

    kind: EdgeKind
    end: Spot
    margin: float = EXACT
    jump: Jump | None = None  # of a jump or a drop


class Path(NamedTuple):
    start: Spot
    steps: list[Step]

    @property
    def end(self) -> Spot:
        return self.steps[-1].end if self.steps else self.start

    @property
    def spots(self) -> list[Spot]:
        return [self.start, *(step.end for step in self.steps)]

    @property
    def length(self) -> float:
        spots = self.spots
        return sum(map(Spot.length_to, spots, spots[1:]))
