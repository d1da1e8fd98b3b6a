"""Asks the physics what a body can do, by walking or throwing a stand-in for it.

The stand-in meets only what the DAT files hold, so every answer is true for good and for everyone.
"""

import math
from collections.abc import Generator, Iterator
from typing import Final, TypeVar

from common.bus.poses import TICK_SECONDS
from common.dat.fields import Plane, Sphere
from common.position import BLOCK_SIZE, LAST_BLOCK, is_indoors, outdoor_cell
from common.world.terrain import Water
from services.sim.motion.formulas import launch_speed
from services.sim.navigation.path import EXACT, ROOMY, TIGHT, Spot
from services.sim.navigation.store import Flight, GraphStore
from services.sim.navigation.terrain_checks import all_walkable, unobstructed, walkable_block
from services.sim.physics.body import Body
from services.sim.physics.collider import Collider
from services.sim.physics.landblock_manager import FARTHEST
from services.sim.physics.shapes import WorldPolygon, WorldShape
from services.sim.physics.space import Space
from services.sim.physics.sweep import Sweep

T = TypeVar("T")
Work = Generator[None, None, T]  # yields wherever it may be put aside until a later tick

SURE_STEP: Final = 0.72  # of the step-up height; whether a higher step is climbed depends on the stride

_PIECE_WORK: Final = 70
_HOP_WORK: Final = 30
_LOAD_WORK: Final = 60
_GATHER_WORK: Final = 300  # of the shapes near a place where no body has been

_HOPS: Final = (12.0, 2.0)  # metres of open terrain that are passed in one go
_PIECES_IN_A_ROW: Final = 5
_SPILL: Final = 48.0  # metres from which a neighbouring landblock's statics are allowed for
_LONGEST_FLIGHT: Final = 300  # ticks
_KERB: Final = 0.2  # metres; a step that is no higher is taken at any angle
_SQUARELY: Final = 0.7  # the cosine of the widest angle at which a higher one is
_SAME_FLOOR: Final = 0.55


def at_once(work: Work[T]) -> T:
    """For a piece of work that is known to be short."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result


def arrived(end: Spot, wanted: Spot) -> bool:
    """Whether a walk got there. On stairs the same place is stood on at either of two heights."""
    return end.distance_to(wanted.x, wanted.y) < 0.02 and abs(end.z - wanted.z) < _SAME_FLOOR


class Probe:
    """Stands in for bodies of one size. With a margin it is that much wider than they are."""

    def __init__(self, space: Space, store: GraphStore, collider: Collider) -> None:
        self.space = space
        self.store = store
        self.collider = collider
        self.radius = collider.outer_radius
        self._colliders = {margin: _inflated(collider, margin) for margin in (ROOMY, TIGHT, EXACT)}
        self.height = max(z + size for (_, _, z), size in filter(None, (collider.lower, collider.upper)))
        self._sea: set[int] = set()

    def load_around(self, dungeon: int, x: float, y: float) -> Iterator[None]:
        """Call it after every yield, since land that nobody is near is dropped."""
        land = self.space.land
        for landblock in self.landblocks_near(dungeon, x, y):
            if landblock in land.loaded:
                land.keep(landblock)
            elif dungeon or not self._is_sea(landblock):
                for _ in land.fetch(landblock):
                    self.store.work += _LOAD_WORK
                    yield

    def landblocks_near(self, dungeon: int, x: float, y: float) -> list[int]:
        if dungeon:
            return [dungeon]
        columns, rows = _blocks_along(x), _blocks_along(y)
        return [column << 8 | row for column in columns for row in rows]

    def spot_of(self, body: Body) -> Spot:
        return self._spot(body.cell, body.x, body.y, body.z, body.ground, body.in_water)

    def stand(self, cell: int, x: float, y: float, z: float) -> Spot | None:
        """Where the body would stand if it were put down here, if there is ground within a step."""
        sweep = self._sweep(Spot(cell, x, y, z, (0.0, 0.0, 1.0, -z)), EXACT)
        gathered = self.space.shape_cache.gathered
        sweep.settle()
        self.store.work += _PIECE_WORK + _GATHER_WORK * (self.space.shape_cache.gathered - gathered)
        ground = sweep.test.ground
        return self._spot(sweep.cell, *sweep.origin, ground, sweep.test.water) if ground else None

    def on_terrain(self, x: float, y: float) -> Spot | None:
        """Where the body stands on the terrain at a point, if nothing else is there."""
        block = walkable_block(self.space.land, x, y)
        if block is None:
            return None
        ground, depth = block.ground(x, y)
        nx, ny, nz, d = ground
        z = self.collider.sole - (nx * x + ny * y + d + depth) / nz
        return Spot(outdoor_cell(x, y), x, y, z, ground, depth > 0.0, True)

    def shapes_near(self, spot: Spot) -> list[WorldShape]:
        collider = self._colliders[ROOMY]
        z = spot.z + collider.lower.centre[2]
        return self.space.shape_cache.around(spot.cell, spot.x, spot.y, z, collider).all_shapes

    def walk(self, start: Spot, x: float, y: float, margin: float) -> Work[Spot]:
        """Head for a point until there, or until anything turns it aside. Gives the last place reached."""
        land, cache = self.space.land, self.space.shape_cache
        # Short enough that a piece up the steepest slope is within the radius, and takes one stair at a time.
        stride = self.collider.lower.radius * (0.75 if margin == ROOMY else 0.5)
        at = start
        for _ in range(int(3.0 * start.distance_to(x, y) / stride) + 2):
            if at.distance_to(x, y) < 0.01:
                break
            yield from self.load_around(at.dungeon, at.x, at.y)
            if at.on_terrain and (landed := self._hop(at, x, y, margin)):
                at = landed
                continue
            sweep, gathered = self._sweep(at, margin), cache.gathered
            hindered = False
            for _ in range(_PIECES_IN_A_ROW):
                left = at.distance_to(x, y)
                if left < 0.01:
                    break
                share = min(stride / left, 1.0)
                dx, dy = (x - at.x) * share, (y - at.y) * share
                nx, ny, nz, _ = at.ground
                self.store.work += _PIECE_WORK
                # A walker who so much as touches a cliff stops dead.
                hindered = (
                    not sweep.advance(dx, dy, -(nx * dx + ny * dy) / nz)
                    or sweep.hit is not None
                    or not sweep.walking
                    or (margin != EXACT and not self._climbs_surely(at, sweep, dx, dy))
                    or (at.on_terrain and margin == ROOMY and not all_walkable(land, sweep.x, sweep.y, ROOMY))
                )
                if hindered:
                    break
                at = self._spot(sweep.cell, *sweep.origin, sweep.test.ground or at.ground, sweep.test.water)
            self.store.work += _GATHER_WORK * (cache.gathered - gathered)
            if hindered:
                break
            yield
        return at

    def fly(self, start: Spot, aim: Spot, speed: float, height: float) -> Work[Flight | None]:
        """Jump towards a spot. None if it falls past that level, or strikes something on the way up there."""
        body = self._stand_in(start)
        body.collider = self.collider
        east, north = start.towards(aim.x, aim.y, speed)
        body.launch((east - start.x, north - start.y, launch_speed(height)))
        impact = 0.0
        for tick in range(_LONGEST_FLIGHT):
            if tick % _PIECES_IN_A_ROW == 0:
                yield
                yield from self.load_around(start.dungeon, body.x, body.y)
            impact = max(impact, -body.velocity[2])
            self.space.step(body, 0.0, 0.0, 0.0, TICK_SECONDS)
            self.store.work += _PIECE_WORK
            if body.on_walkable and body.at_rest:
                return Flight(self.spot_of(body), impact)
            struck = body.wall is not None and not body.contact
            if body.wedged > 1 or body.z < aim.z - self.height or (struck and aim.z > start.z - _SAME_FLOOR):
                break
        return None

    def _climbs_surely(self, start: Spot, sweep: Sweep, dx: float, dy: float) -> bool:
        """Whether the real body would too. A wider one mounts higher steps, and any that it brushes."""
        ground, x, y = sweep.test.ground, sweep.x, sweep.y
        if ground is None or ground == start.ground:
            return True
        treads = (
            each for each in sweep.test.shapes if isinstance(each, WorldPolygon) and each.plane == ground
        )
        points = (tread.nearest(x, y, sweep.z) for tread in treads)
        px, py, pz = min(points, key=lambda point: math.dist(point[:2], (x, y)), default=(x, y, -math.inf))
        nx, ny, nz, d = start.ground
        rise, gap = pz + (nx * px + ny * py + d) / nz, math.hypot(px - x, py - y)
        squarely = gap < 0.01 or (px - x) * dx + (py - y) * dy >= _SQUARELY * gap * math.hypot(dx, dy)
        return rise <= _KERB or (squarely and rise <= self.collider.step_up + 0.01)

    def _is_sea(self, landblock: int) -> bool:
        """The sea is never entered, and under it lie whole dungeons that would be loaded with it."""
        if landblock not in self._sea:
            terrain = self.space.static_world.terrain(landblock)
            if terrain and terrain.water is not Water.ALL:
                return False
            self._sea.add(landblock)
        return True

    def _stand_in(self, at: Spot) -> Body:
        body = Body(None)
        body.phantom = body.contact = body.on_walkable = True
        body.cell, body.x, body.y, body.z = at.cell, at.x, at.y, at.z
        body.ground, body.in_water = at.ground, at.wet
        return body

    def _sweep(self, at: Spot, margin: float) -> Sweep:
        space, body, collider = self.space, self._stand_in(at), self._colliders[margin]
        nx, ny, nz, d = at.ground
        if not (at.on_terrain or at.wet) and nz > 0.0:
            # On a ramp a wider foot stands higher. Sunk into it, it could not walk clear of a wall.
            (_, _, centre), radius = collider.lower
            body.z = (radius - nx * at.x - ny * at.y - d) / nz - centre
        return Sweep(space.land, space.shape_cache, space.body_index, body, collider)

    def _spot(self, cell: int, x: float, y: float, z: float, ground: Plane, wet: bool) -> Spot:
        land = self.space.land
        if is_indoors(cell):
            home = land.loaded.get(cell >> 16)
            return Spot(
                cell, x, y, z, ground, wet, False, cell >> 16 if home and home.contents.dungeon else 0
            )
        block = walkable_block(land, x, y)
        return Spot(cell, x, y, z, ground, wet, block is not None and block.ground(x, y)[0] == ground)

    def _hop(self, at: Spot, x: float, y: float, margin: float) -> Spot | None:
        """Skip a long or a short way towards a point, if there is nothing on it but walkable terrain."""
        land, left = self.space.land, at.distance_to(x, y)
        for share in dict.fromkeys(min(longest / left, 1.0) for longest in _HOPS):
            self.store.work += _HOP_WORK
            dx, dy = (x - at.x) * share, (y - at.y) * share
            reach = max(abs(dx), abs(dy)) / 2.0 + margin
            if unobstructed(land, at.x, at.y, dx, dy, self.radius + margin) and all_walkable(
                land, at.x + dx / 2.0, at.y + dy / 2.0, reach
            ):
                return self.on_terrain(at.x + dx, at.y + dy)
        return None


def _blocks_along(place: float) -> range:
    """The columns or rows of the landblocks whose statics may reach that place."""
    if not abs(place) < FARTHEST:
        return range(0)
    first, last = int((place - _SPILL) // BLOCK_SIZE), int((place + _SPILL) // BLOCK_SIZE)
    return range(max(first, 0), min(last, LAST_BLOCK) + 1)


def _inflated(collider: Collider, margin: float) -> Collider:
    """A collider of the same height, but wider by the margin, and more cautious at steps and edges."""
    radius = collider.outer_radius + margin
    height = radius - collider.sole
    upper = None
    if collider.upper:
        crown = collider.upper.centre[2] + collider.upper.radius
        upper = Sphere((0.0, 0.0, max(crown - radius, height)), radius)
    step_up = collider.step_up * SURE_STEP if margin else collider.step_up
    inflated = Collider(Sphere((0.0, 0.0, height), radius), upper, step_up, collider.step_down)
    inflated.overhang = max(collider.overhang - 2.0 * margin, 0.0)
    return inflated
