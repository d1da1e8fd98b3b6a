"""Whether a body can walk a straight line, found out by walking it with the real physics."""

import math
from collections.abc import Collection, Generator, Iterator
from typing import Final, NamedTuple

from common.dat.fields import Plane, Sphere
from common.position import Position, is_indoors, outdoor_cell
from common.world.terrain import Water
from services.sim.navigation.country import PORTAL_BERTH, gentle, unobstructed, walkable_plot
from services.sim.physics.body import EDGE_SLIDE, GRAVITY, Body
from services.sim.physics.crowd import shapes_of
from services.sim.physics.figure import Figure
from services.sim.physics.land import landblock_at
from services.sim.physics.solids import Box
from services.sim.physics.space import Space
from services.sim.physics.sweep import Sweep

ROOMY: Final = 0.15  # metres to spare on each side: a body never stops exactly where it meant to
TIGHT: Final = 0.03
EXACT: Final = 0.0

# What things cost, in units of about a microsecond. Searches are limited by these, never by the clock.
_PIECE_WORK: Final = 70
_HOP_WORK: Final = 30
_LOAD_WORK: Final = 40
_TERRAIN_WORK: Final = 1000
_GLANCE_WORK: Final = 5000

_HOPS = (12.0, 2.0)  # metres of open terrain that are passed in one go
_PIECES_IN_A_ROW: Final = 4
_POINT: Final = Figure(Sphere((0.0, 0.0, 0.1), 0.1), None, 0.0, 0.0)  # for a body that has no figure
_SURE_STEP: Final = 0.72  # of the step-up height; whether a higher step is climbed depends on the stride


class Spot(NamedTuple):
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


class Walk(NamedTuple):
    end: Spot  # the last place that it reached unhindered
    complete: bool
    door: Body | None  # the first shut door that it passed through
    door_distance: float


class Probe:
    """Walks in the place of a body, but a little stouter. Shut doors let it pass, unless `locked`."""

    def __init__(self, space: Space, body: Body, locked: Collection[Body] = ()) -> None:
        figure = body.figure or _POINT
        self.space = space
        self.goal = (math.inf, math.inf)  # a portal there is not shunned
        self.work = 0
        self.heeds_creatures = True
        self.met_creature = False
        self._body = body
        self._locked = locked
        self._sea: set[int] = set()
        self._figures = {margin: _stouter(figure, margin) for margin in (ROOMY, TIGHT, EXACT)}
        self.girth = figure.girth
        self._double = Body(None, state=GRAVITY | EDGE_SLIDE)
        self._double.contact = self._double.on_walkable = True

    def here(self) -> Spot:
        body = self._body
        return self._spot(body.cell, body.x, body.y, body.z, body.ground, body.in_water)

    def walk(self, start: Spot, x: float, y: float, margin: float) -> Generator[None, None, Walk]:
        """Head for a point until there, or until anything turns it aside. Yields between bits of work."""
        figure = self._figures[margin]
        at, sweep, door, door_distance = start, None, None, 0.0
        # Short enough that a piece up the steepest slope is within the radius, and takes one stair at a time.
        stride = figure.lower.radius * (0.62 if margin == ROOMY else 0.5)
        pieces_to_next_hop = 0
        for _ in range(int(3.0 * start.distance_to(x, y) / stride) + 2):
            left = at.distance_to(x, y)
            if left < 0.01:
                return Walk(at, True, door, door_distance)
            east, north = (x - at.x) / left, (y - at.y) / left
            if not is_indoors(at.cell) and not pieces_to_next_hop:
                yield from self._load_around(at.x, at.y, _HOPS[0] + self.girth + 1.0)
                if at.on_terrain and (landed := self._hop(at, east, north, left, figure.girth)):
                    at, sweep = landed, None
                    continue
                pieces_to_next_hop = _PIECES_IN_A_ROW
                wary = at.on_terrain and margin == ROOMY
                if wary and not gentle(self.space.land, at.x, at.y, figure.girth + _PIECES_IN_A_ROW * stride):
                    break
                yield
            sweep = sweep or self._sweep_from(at, figure)
            step = min(left, stride)
            nx, ny, nz, _ = at.ground
            dx, dy = east * step, north * step
            self.work += _PIECE_WORK
            if not sweep.advance(dx, dy, -(nx * dx + ny * dy) / nz) or sweep.hit or not sweep.walking:
                break
            if door is None and (door := sweep.door_touched()):
                door_distance = start.distance_to(at.x, at.y)
            after = self._spot(sweep.cell, *sweep.origin, sweep.trial.ground or at.ground, sweep.trial.water)
            if self._nears_portal(at, after, margin):
                break
            at = after
            pieces_to_next_hop = max(pieces_to_next_hop - 1, 0)
            if is_indoors(at.cell):
                yield
        return Walk(at, False, door, door_distance)

    def glance(self, x: float, y: float) -> Walk | None:
        """A walk from where the body stands, at its true size and all at once. None if that takes long."""
        walking, limit = self.walk(self.here(), x, y, EXACT), self.work + _GLANCE_WORK
        try:
            while self.work < limit:
                next(walking)
        except StopIteration as stop:
            walk: Walk = stop.value
            return walk
        return None

    def in_the_open(self, at: Spot, reach: float) -> bool:
        """Whether there is nothing but walkable terrain around a spot."""
        self.work += _HOP_WORK
        space, here = self.space, (at.x, at.y)
        return (
            at.on_terrain
            and unobstructed(space, self._body, here, here, reach)
            and gentle(space.land, *here, reach)
        )

    def drop(self, cell: int, x: float, y: float, z: float) -> Spot | None:
        """Where the body would stand if it were put down here, if there is ground within a step."""
        sweep = self._sweep_from(Spot(cell, x, y, z, (0.0, 0.0, 1.0, -z), False, False), self._figures[EXACT])
        sweep.settle()
        self.work += _PIECE_WORK
        ground = sweep.trial.ground
        return self._spot(sweep.cell, *sweep.origin, ground, sweep.trial.water) if ground else None

    def heeds(self, body: Body) -> bool:
        if not body.blocks(self._body) or (body.door and body not in self._locked):
            return False
        self.met_creature = self.met_creature or body.creature
        return self.heeds_creatures or not body.creature

    def _sweep_from(self, at: Spot, figure: Figure) -> "_ProbeSweep":
        double, body = self._double, self._body
        double.cell, double.x, double.y, double.z = at.cell, at.x, at.y, at.z
        double.ground, double.in_water = at.ground, at.wet
        double.player, double.impenetrable = body.player, body.impenetrable
        double.player_killer, double.player_killer_lite = body.player_killer, body.player_killer_lite
        return _ProbeSweep(self, double, figure)

    def _spot(self, cell: int, x: float, y: float, z: float, ground: Plane, wet: bool) -> Spot:
        plot = None if is_indoors(cell) else walkable_plot(self.space.land, x, y)
        return Spot(cell, x, y, z, ground, wet, plot is not None and plot.ground(x, y)[0] == ground)

    def _hop(self, at: Spot, east: float, north: float, left: float, girth: float) -> Spot | None:
        """A long or a short way along a heading, if there is nothing on it but walkable terrain."""
        land = self.space.land
        for hop in dict.fromkeys(min(left, longest) for longest in _HOPS):
            self.work += _HOP_WORK
            x, y = at.x + east * hop, at.y + north * hop
            reach = max(abs(east), abs(north)) * hop / 2.0 + girth
            if (
                unobstructed(self.space, self._body, (at.x, at.y), (x, y), girth)
                and gentle(land, (at.x + x) / 2.0, (at.y + y) / 2.0, reach)
                and (plot := walkable_plot(land, x, y))
            ):
                ground, depth = plot.ground(x, y)
                nx, ny, nz, d = ground
                z = self._figures[EXACT].sole - (nx * x + ny * y + d + depth) / nz
                return Spot(outdoor_cell(x, y), x, y, z, ground, depth > 0.0, True)
        return None

    def _nears_portal(self, before: Spot, after: Spot, margin: float) -> bool:
        """Whether a step leads towards a portal, too close for comfort. One at the goal is meant."""
        berth = self.girth + (PORTAL_BERTH if margin == ROOMY else 2.0 * margin)
        for body in self.space.crowd.tiles.near(after.x, after.y, berth) or ():
            if body.portal and abs(body.z - after.z) < self._body.height + body.bulk:
                gap = after.distance_to(body.x, body.y)
                meant = math.dist(self.goal, (body.x, body.y)) < body.bulk + self.girth
                if gap < min(body.bulk + berth, before.distance_to(body.x, body.y)) and not meant:
                    return True
        return False

    def _load_around(self, x: float, y: float, reach: float) -> Iterator[None]:
        land = self.space.land
        corners = {landblock_at(x + dx, y + dy) for dx in (-reach, reach) for dy in (-reach, reach)}
        for landblock in corners:
            if landblock is None:
                continue
            if landblock not in land.plots:
                # The sea is never entered, and under it lie whole dungeons that would be loaded with it.
                if landblock in self._sea:
                    continue
                terrain = land.atlas.terrain(landblock)
                self.work += _TERRAIN_WORK
                if terrain is None or terrain.water is Water.ALL:
                    self._sea.add(landblock)
                    continue
            for _ in land.fetch(landblock):
                self.work += _LOAD_WORK
                yield


class _ProbeSweep(Sweep):
    def __init__(self, probe: Probe, double: Body, figure: Figure) -> None:
        space = probe.space
        super().__init__(space.land, space.vicinities, space.crowd, double, figure)
        self._probe = probe
        self._doors: list[Body] = []

    def heeds(self, body: Body) -> bool:
        heeded = self._probe.heeds(body)
        if body.door and not heeded:
            self._doors.append(body)
        return heeded

    def door_touched(self) -> Body | None:
        """Of the shut doors that the last piece passed through."""
        doors, self._doors, radius = self._doors, [], self.trial.radius
        box = Box(self.x, self.y, self.z, radius, radius)
        for door in doors:
            if any(shape.touches(self.x, self.y, self.z, radius) for shape in shapes_of(door, box)):
                return door
        return None


def _stouter(figure: Figure, margin: float) -> Figure:
    """The same from sole to crown, but wider, and wary of steps and edges."""
    radius = figure.girth + margin
    height = radius - figure.sole
    upper = None
    if figure.upper:
        crown = figure.upper.centre[2] + figure.upper.radius
        upper = Sphere((0.0, 0.0, max(crown - radius, height)), radius)
    step_up = figure.step_up * _SURE_STEP if margin else figure.step_up
    stouter = Figure(Sphere((0.0, 0.0, height), radius), upper, step_up, figure.step_down)
    stouter.overhang = max(figure.overhang - 2.0 * margin, 0.0)
    return stouter
