"""Whether a body can walk a straight line, found out by walking it with the real physics."""

import math
from collections.abc import Collection, Generator, Iterator
from typing import Final, NamedTuple

from common.dat.fields import Plane, Sphere
from common.position import CELL_SIZE, Position, is_indoors, outdoor_cell
from common.world.terrain import Water
from services.sim.physics.body import EDGE_SLIDE, GRAVITY, Body
from services.sim.physics.crowd import shapes_of
from services.sim.physics.figure import Figure
from services.sim.physics.land import landblock_at
from services.sim.physics.plot import WALKABLE, Plot
from services.sim.physics.solids import Box
from services.sim.physics.space import Space
from services.sim.physics.sweep import Sweep

ROOMY: Final = 0.15  # metres to spare on each side: a body never stops exactly where it meant to
TIGHT: Final = 0.03

# What things cost, in units of about a microsecond. Searches are limited by these, never by the clock.
_PIECE_WORK: Final = 70
_HOP_WORK: Final = 30
_LOAD_WORK: Final = 40
_TERRAIN_WORK: Final = 1000
_GLANCE_WORK: Final = 5000

_HOPS: Final = (12.0, 2.0)  # metres of open terrain that are passed in one go
_PORTAL_BERTH: Final = 0.8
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
        self.goal = (math.inf, math.inf)
        self.work = 0
        self._body = body
        self._locked = locked
        self._sea: set[int] = set()
        self._figures = {margin: _stouter(figure, margin) for margin in (ROOMY, TIGHT, 0.0)}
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
                pieces_to_next_hop = 4
                if (
                    at.on_terrain
                    and margin == ROOMY
                    and not self._gentle(at.x, at.y, figure.girth + 4 * stride)
                ):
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
        walking, limit = self.walk(self.here(), x, y, 0.0), self.work + _GLANCE_WORK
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
        return (
            at.on_terrain and self._unobstructed(at, 0.0, 0.0, 0.0, reach) and self._gentle(at.x, at.y, reach)
        )

    def hopeless(self, cell: int, x: float, y: float, reach: float) -> bool:
        """Whether all around a point on loaded land there is nothing to stand on but cliff or open sea."""
        land = self.space.land
        if is_indoors(cell) or land.fixtures.near(x, y, reach):
            return False
        corners = [(x + dx, y + dy) for dx in (-reach, 0.0, reach) for dy in (-reach, 0.0, reach)]
        for px, py in corners:
            plot = land.plots.get(landblock_at(px, py) or 0)
            if plot is None or (plot.passable and plot.ground(px, py)[0][2] >= WALKABLE):
                return False
        return True

    def drop(self, cell: int, x: float, y: float, z: float) -> Spot | None:
        """Where the body would stand if it were put down here, if there is ground within a step."""
        sweep = self._sweep_from(Spot(cell, x, y, z, (0.0, 0.0, 1.0, -z), False, False), self._figures[0.0])
        sweep.settle()
        self.work += _PIECE_WORK
        ground = sweep.trial.ground
        return self._spot(sweep.cell, *sweep.origin, ground, sweep.trial.water) if ground else None

    def heeds(self, body: Body) -> bool:
        return body.blocks(self._body) and (not body.door or body in self._locked)

    def _sweep_from(self, at: Spot, figure: Figure) -> "_ProbeSweep":
        double, body = self._double, self._body
        double.cell, double.x, double.y, double.z = at.cell, at.x, at.y, at.z
        double.ground, double.in_water = at.ground, at.wet
        double.player, double.impenetrable = body.player, body.impenetrable
        double.player_killer, double.player_killer_lite = body.player_killer, body.player_killer_lite
        return _ProbeSweep(self, double, figure)

    def _spot(self, cell: int, x: float, y: float, z: float, ground: Plane, wet: bool) -> Spot:
        plot = None if is_indoors(cell) else self._plot_at(x, y)
        return Spot(cell, x, y, z, ground, wet, plot is not None and plot.ground(x, y)[0] == ground)

    def _hop(self, at: Spot, east: float, north: float, left: float, girth: float) -> Spot | None:
        for longest in _HOPS:
            hop = min(left, longest)
            self.work += _HOP_WORK
            x, y = at.x + east * hop, at.y + north * hop
            reach = max(abs(east), abs(north)) * hop / 2.0 + girth
            if self._unobstructed(at, east, north, hop, girth) and self._gentle(
                (at.x + x) / 2, (at.y + y) / 2, reach
            ):
                plot = self._plot_at(x, y)
                if plot:
                    ground, depth = plot.ground(x, y)
                    nx, ny, nz, d = ground
                    z = self._figures[0.0].sole - (nx * x + ny * y + d + depth) / nz
                    return Spot(outdoor_cell(x, y), x, y, z, ground, depth > 0.0, True)
            if left <= _HOPS[-1]:
                break
        return None

    def _unobstructed(self, at: Spot, east: float, north: float, hop: float, girth: float) -> bool:
        """Whether a line keeps `girth` from the circles around all fixtures, bodies and portals."""
        x, y, reach = at.x + east * hop / 2.0, at.y + north * hop / 2.0, hop / 2.0 + girth
        circles = [(each.x, each.y, each.radius) for each in self.space.land.fixtures.near(x, y, reach) or ()]
        for body in self.space.crowd.tiles.near(x, y, reach + _PORTAL_BERTH) or ():
            if body.portal or body.blocks(self._body):
                circles.append((body.x, body.y, body.bulk + (_PORTAL_BERTH if body.portal else 0.0)))
        for cx, cy, radius in circles:
            along = min(max((cx - at.x) * east + (cy - at.y) * north, 0.0), hop)
            if math.hypot(cx - at.x - east * along, cy - at.y - north * along) < radius + girth:
                return False
        return True

    def _nears_portal(self, before: Spot, after: Spot, margin: float) -> bool:
        """Whether a step leads towards a portal, too close for comfort. One at the goal is meant."""
        berth = self.girth + (_PORTAL_BERTH if margin == ROOMY else 2.0 * margin)
        for body in self.space.crowd.tiles.near(after.x, after.y, berth) or ():
            if body.portal and abs(body.z - after.z) < self._body.height + body.bulk:
                gap = after.distance_to(body.x, body.y)
                meant = math.dist(self.goal, (body.x, body.y)) < body.bulk + self.girth
                if gap < min(body.bulk + berth, before.distance_to(body.x, body.y)) and not meant:
                    return True
        return False

    def _gentle(self, x: float, y: float, reach: float) -> bool:
        """Whether all the terrain in a square around a point can be walked on."""
        for i in range(int((x - reach) // CELL_SIZE), int((x + reach) // CELL_SIZE) + 1):
            for j in range(int((y - reach) // CELL_SIZE), int((y + reach) // CELL_SIZE) + 1):
                plot = self._plot_at((i + 0.5) * CELL_SIZE, (j + 0.5) * CELL_SIZE)
                if plot is None:
                    return False
                lower, upper, sw_ne, _, corner_x, corner_y = plot.squares[8 * (i & 7) + (j & 7)]
                if lower[2] < WALKABLE or upper[2] < WALKABLE:
                    west, east = max(x - reach - corner_x, 0.0), min(x + reach - corner_x, CELL_SIZE)
                    south, north = max(y - reach - corner_y, 0.0), min(y + reach - corner_y, CELL_SIZE)
                    on_lower = south < east if sw_ne else west + south < CELL_SIZE
                    on_upper = north > west if sw_ne else east + north > CELL_SIZE
                    if (on_lower and lower[2] < WALKABLE) or (on_upper and upper[2] < WALKABLE):
                        return False
        return True

    def _plot_at(self, x: float, y: float) -> Plot | None:
        """Only if it is loaded and can be walked in."""
        plot = self.space.land.plots.get(landblock_at(x, y) or 0)
        return plot if plot and plot.passable else None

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
