"""Tests whether a body can walk a straight line, by walking a stand-in along it with the real physics."""

import math
from collections.abc import Collection, Generator, Iterator
from typing import Final, NamedTuple

from common.dat.fields import Plane, Sphere
from common.position import Position, is_indoors, outdoor_cell
from common.world.terrain import Water
from services.sim.navigation.terrain_checks import (
    PORTAL_CLEARANCE,
    all_walkable,
    unobstructed,
    walkable_block,
)
from services.sim.physics.body import EDGE_SLIDE, GRAVITY, Body
from services.sim.physics.body_index import shapes_of
from services.sim.physics.collider import Collider
from services.sim.physics.landblock_manager import landblock_at
from services.sim.physics.solids import Box
from services.sim.physics.space import Space
from services.sim.physics.sweep import Sweep

ROOMY: Final = 0.15  # metres to spare on each side: a body never stops exactly where it meant to
TIGHT: Final = 0.03
EXACT: Final = 0.0

# What things cost, in units of about half a microsecond. Planning is limited by these, never by the clock.
_PIECE_WORK: Final = 70
_HOP_WORK: Final = 30
_LOAD_WORK: Final = 40
_TERRAIN_WORK: Final = 1000
_QUICK_WALK_WORK: Final = 5000

_HOPS = (12.0, 2.0)  # metres of open terrain that are passed in one go
_PIECES_IN_A_ROW: Final = 4
_POINT: Final = Collider(Sphere((0.0, 0.0, 0.1), 0.1), None, 0.0, 0.0)  # for a body that has no collider
_SURE_STEP: Final = 0.72  # of the step-up height; whether a higher step is climbed depends on the stride


class GroundPoint(NamedTuple):
    """Where a body stands, in world coordinates."""

    cell: int
    x: float
    y: float
    z: float
    ground: Plane
    wet: bool
    on_terrain: bool

    @property
    def position(self) -> Position:
        return Position.in_cell(self.cell, (self.x, self.y, self.z))

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(x - self.x, y - self.y)


class WalkResult(NamedTuple):
    end: GroundPoint  # the last place that it reached unhindered
    complete: bool
    door: Body | None  # the first shut door that it passed through
    door_distance: float


class Probe:
    """The stand-in is a little wider than the body. It passes through shut doors that are not `locked`."""

    def __init__(self, space: Space, body: Body, locked: Collection[Body] = ()) -> None:
        collider = body.collider or _POINT
        self.space = space
        self.goal = (math.inf, math.inf)  # a portal there is not avoided
        self.work = 0
        self.avoids_creatures = True
        self.met_creature = False
        self._body = body
        self._locked = locked
        self._sea: set[int] = set()
        self._colliders = {margin: _inflated(collider, margin) for margin in (ROOMY, TIGHT, EXACT)}
        self.outer_radius = collider.outer_radius
        self._stand_in = Body(None, state=GRAVITY | EDGE_SLIDE)
        self._stand_in.contact = self._stand_in.on_walkable = True

    def here(self) -> GroundPoint:
        body = self._body
        return self._point(body.cell, body.x, body.y, body.z, body.ground, body.in_water)

    def walk(
        self, start: GroundPoint, x: float, y: float, margin: float
    ) -> Generator[None, None, WalkResult]:
        """Head for a point until there, or until anything turns it aside. Yields between bits of work."""
        collider = self._colliders[margin]
        at, sweep, door, door_distance = start, None, None, 0.0
        # Short enough that a piece up the steepest slope is within the radius, and takes one stair at a time.
        stride = collider.lower.radius * (0.62 if margin == ROOMY else 0.5)
        pieces_to_next_hop = 0
        for _ in range(int(3.0 * start.distance_to(x, y) / stride) + 2):
            left = at.distance_to(x, y)
            if left < 0.01:
                return WalkResult(at, True, door, door_distance)
            east, north = (x - at.x) / left, (y - at.y) / left
            if not is_indoors(at.cell) and not pieces_to_next_hop:
                yield from self._load_around(at.x, at.y, _HOPS[0] + self.outer_radius + 1.0)
                if at.on_terrain and (landed := self._hop(at, east, north, left, collider.outer_radius)):
                    at, sweep = landed, None
                    continue
                pieces_to_next_hop = _PIECES_IN_A_ROW
                cautious = at.on_terrain and margin == ROOMY
                if cautious and not all_walkable(
                    self.space.land, at.x, at.y, collider.outer_radius + _PIECES_IN_A_ROW * stride
                ):
                    break
                yield
            sweep = sweep or self._sweep_from(at, collider)
            step = min(left, stride)
            nx, ny, nz, _ = at.ground
            dx, dy = east * step, north * step
            self.work += _PIECE_WORK
            if not sweep.advance(dx, dy, -(nx * dx + ny * dy) / nz) or sweep.hit or not sweep.walking:
                break
            if door is None and (door := sweep.door_touched()):
                door_distance = start.distance_to(at.x, at.y)
            after = self._point(sweep.cell, *sweep.origin, sweep.test.ground or at.ground, sweep.test.water)
            if self._nears_portal(at, after, margin):
                break
            at = after
            pieces_to_next_hop = max(pieces_to_next_hop - 1, 0)
            if is_indoors(at.cell):
                yield
        return WalkResult(at, False, door, door_distance)

    def quick_walk(self, x: float, y: float) -> WalkResult | None:
        """Walk from where the body stands, at its true size and without yielding. None if that takes long."""
        walking, limit = self.walk(self.here(), x, y, EXACT), self.work + _QUICK_WALK_WORK
        try:
            while self.work < limit:
                next(walking)
        except StopIteration as stop:
            walk: WalkResult = stop.value
            return walk
        return None

    def in_the_open(self, at: GroundPoint, reach: float) -> bool:
        """Whether there is nothing but walkable terrain around a spot."""
        self.work += _HOP_WORK
        space, here = self.space, (at.x, at.y)
        return (
            at.on_terrain
            and unobstructed(space, self._body, here, here, reach)
            and all_walkable(space.land, *here, reach)
        )

    def drop(self, cell: int, x: float, y: float, z: float) -> GroundPoint | None:
        """Where the body would stand if it were put down here, if there is ground within a step."""
        sweep = self._sweep_from(
            GroundPoint(cell, x, y, z, (0.0, 0.0, 1.0, -z), False, False), self._colliders[EXACT]
        )
        sweep.settle()
        self.work += _PIECE_WORK
        ground = sweep.test.ground
        return self._point(sweep.cell, *sweep.origin, ground, sweep.test.water) if ground else None

    def collides_with(self, body: Body) -> bool:
        if not body.blocks(self._body) or (body.door and body not in self._locked):
            return False
        self.met_creature = self.met_creature or body.creature
        return self.avoids_creatures or not body.creature

    def _sweep_from(self, at: GroundPoint, collider: Collider) -> "_ProbeSweep":
        stand_in, body = self._stand_in, self._body
        stand_in.cell, stand_in.x, stand_in.y, stand_in.z = at.cell, at.x, at.y, at.z
        stand_in.ground, stand_in.in_water = at.ground, at.wet
        stand_in.player, stand_in.impenetrable = body.player, body.impenetrable
        stand_in.player_killer, stand_in.player_killer_lite = body.player_killer, body.player_killer_lite
        return _ProbeSweep(self, stand_in, collider)

    def _point(self, cell: int, x: float, y: float, z: float, ground: Plane, wet: bool) -> GroundPoint:
        block = None if is_indoors(cell) else walkable_block(self.space.land, x, y)
        return GroundPoint(cell, x, y, z, ground, wet, block is not None and block.ground(x, y)[0] == ground)

    def _hop(
        self, at: GroundPoint, east: float, north: float, left: float, outer_radius: float
    ) -> GroundPoint | None:
        """Skip a long or a short way along a heading, if there is nothing on it but walkable terrain."""
        land = self.space.land
        for hop in dict.fromkeys(min(left, longest) for longest in _HOPS):
            self.work += _HOP_WORK
            x, y = at.x + east * hop, at.y + north * hop
            reach = max(abs(east), abs(north)) * hop / 2.0 + outer_radius
            if (
                unobstructed(self.space, self._body, (at.x, at.y), (x, y), outer_radius)
                and all_walkable(land, (at.x + x) / 2.0, (at.y + y) / 2.0, reach)
                and (block := walkable_block(land, x, y))
            ):
                ground, depth = block.ground(x, y)
                nx, ny, nz, d = ground
                z = self._colliders[EXACT].sole - (nx * x + ny * y + d + depth) / nz
                return GroundPoint(outdoor_cell(x, y), x, y, z, ground, depth > 0.0, True)
        return None

    def _nears_portal(self, before: GroundPoint, after: GroundPoint, margin: float) -> bool:
        """Whether a step leads towards a portal and too close to it. A portal at the goal does not count."""
        clearance = self.outer_radius + (PORTAL_CLEARANCE if margin == ROOMY else 2.0 * margin)
        for body in self.space.body_index.grid.near(after.x, after.y, clearance) or ():
            if body.portal and abs(body.z - after.z) < self._body.height + body.bounding_radius:
                gap = after.distance_to(body.x, body.y)
                meant = math.dist(self.goal, (body.x, body.y)) < body.bounding_radius + self.outer_radius
                if (
                    gap < min(body.bounding_radius + clearance, before.distance_to(body.x, body.y))
                    and not meant
                ):
                    return True
        return False

    def _load_around(self, x: float, y: float, reach: float) -> Iterator[None]:
        land = self.space.land
        corners = {landblock_at(x + dx, y + dy) for dx in (-reach, reach) for dy in (-reach, reach)}
        for landblock in corners:
            if landblock is None:
                continue
            if landblock not in land.loaded:
                # The sea is never entered, and under it lie whole dungeons that would be loaded with it.
                if landblock in self._sea:
                    continue
                terrain = land.static_world.terrain(landblock)
                self.work += _TERRAIN_WORK
                if terrain is None or terrain.water is Water.ALL:
                    self._sea.add(landblock)
                    continue
            for _ in land.fetch(landblock):
                self.work += _LOAD_WORK
                yield


class _ProbeSweep(Sweep):
    def __init__(self, probe: Probe, stand_in: Body, collider: Collider) -> None:
        space = probe.space
        super().__init__(space.land, space.shape_cache, space.body_index, stand_in, collider)
        self._probe = probe
        self._doors: list[Body] = []

    def collides_with(self, body: Body) -> bool:
        collides = self._probe.collides_with(body)
        if body.door and not collides:
            self._doors.append(body)
        return collides

    def door_touched(self) -> Body | None:
        """Of the shut doors that the last piece passed through."""
        doors, self._doors, radius = self._doors, [], self.test.radius
        box = Box(self.x, self.y, self.z, radius, radius)
        for door in doors:
            if any(shape.touches(self.x, self.y, self.z, radius) for shape in shapes_of(door, box)):
                return door
        return None


def _inflated(collider: Collider, margin: float) -> Collider:
    """A collider of the same height, but wider by the margin, and more cautious at steps and edges."""
    radius = collider.outer_radius + margin
    height = radius - collider.sole
    upper = None
    if collider.upper:
        crown = collider.upper.centre[2] + collider.upper.radius
        upper = Sphere((0.0, 0.0, max(crown - radius, height)), radius)
    step_up = collider.step_up * _SURE_STEP if margin else collider.step_up
    inflated = Collider(Sphere((0.0, 0.0, height), radius), upper, step_up, collider.step_down)
    inflated.overhang = max(collider.overhang - 2.0 * margin, 0.0)
    return inflated
