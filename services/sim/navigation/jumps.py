"""Finds the jumps and drops that lead across gaps, onto ledges and off them. The physics proves each arc."""

import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from common.position import block_corner, is_indoors
from services.sim.motion.formulas import OVERBURDENED, Abilities, jump_height, jump_stamina_cost, launch_speed
from services.sim.navigation.graph import Graph
from services.sim.navigation.path import EXACT, TIGHT, EdgeKind, Jump, Spot, Step
from services.sim.navigation.probe import SURE_STEP, Probe, Work, arrived
from services.sim.physics.shapes import WorldPolygon
from services.sim.physics.space import FALL

WALK_SPEED: Final = 3.12  # metres a second on leaving the ground
RUN_SPEED: Final = 4.0  # at run rate 1
LEAST_HEIGHT: Final = jump_height(0, 0.0)

_HARMLESS_IMPACT: Final = 15.75  # metres a second, as after a fall of 12.7 m. ACE's figure
_DAMAGE_RATE: Final = 7.76  # points of health for each metre a second over that
_IMPACT_DOUBT: Final = 1.0  # ACE works the fall out for itself, in longer steps

_DIRECTIONS: Final = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_WIDEST_GAP: Final = 14  # metres
_WIDEST_CLIFF: Final = 60
_ONE_LEVEL: Final = 0.7
_HEADROOMS: Final = (0.4, 0.1, 1.0, 2.5)  # metres that an arc rises above the higher end; the surest first
_OVERSHOOTS: Final = (0.3, 1.0)
_ADJUSTMENTS: Final = (1.0, 1.15, 0.85, 1.4)
_FROM_THE_BRINK: Final = 0.3  # metres, since a runner cannot take off more exactly
_LONGEST_RUN_UP: Final = 5.0
_SCAN_WORK: Final = 10


class Jumper(NamedTuple):
    """What a character can do, and what it may."""

    abilities: Abilities
    fall_damage: float = 0.0  # points of health that a whole path may cost

    @property
    def highest(self) -> float:
        """Within its stamina. 0 if it cannot jump at all."""
        _, _, burden, stamina = self.abilities
        extents = (tenths / 10.0 for tenths in range(10, 0, -1))
        extent = next((each for each in extents if jump_stamina_cost(each, burden) < stamina), 0.0)
        return self._height(extent) if extent and burden < OVERBURDENED else 0.0

    def extent(self, height: float) -> float:
        return 0.01 if height <= LEAST_HEIGHT else min(height / self._height(1.0), 1.0)

    def stamina(self, height: float) -> int:
        return jump_stamina_cost(self.extent(height), self.abilities.burden)

    def speed(self, run: bool) -> float:
        return (
            RUN_SPEED * self.abilities.run_rate
            if run
            else min(WALK_SPEED, RUN_SPEED * self.abilities.run_rate)
        )

    def _height(self, extent: float) -> float:
        _, skill, burden, stamina = self.abilities
        return jump_height(skill, extent, burden, stamina)


def damage(impact: float) -> float:
    """The most health that a landing at that speed costs."""
    return max(impact + _IMPACT_DOUBT - _HARMLESS_IMPACT, 0.0) * _DAMAGE_RATE


def flight_seconds(height: float, rise: float) -> float:
    """From the take-off until it comes down to that level."""
    return (launch_speed(height) + launch_speed(max(height - rise, 0.0))) / FALL


def height_for(distance: float, rise: float, speed: float) -> float:
    """How high a jump must go to come down that far away and that much higher."""
    seconds = max(distance / speed, math.sqrt(2.0 * abs(rise) / FALL), 0.01)
    upward = rise / seconds + FALL * seconds / 2.0
    return max(upward * upward / (2.0 * FALL), LEAST_HEIGHT)


def across(graph: Graph, spot: Spot, jumper: Jumper) -> Work[tuple[Spot, ...]]:
    """The nodes that face this one over a ledge, a gap or a low wall, whether above it or below."""
    height = math.ceil(jumper.highest)
    reach = math.ceil(jumper.speed(True) * flight_seconds(height, -height) / 2.0) * 2
    reach = _WIDEST_CLIFF if jumper.fall_damage else min(reach, _WIDEST_GAP)
    known, key = graph.part(spot).across, (spot, height, reach)
    if key not in known:
        found: list[Spot] = []
        for dx, dy in _DIRECTIONS:
            found += yield from _scan(graph, spot, dx, dy, height, reach)
        known[key] = tuple(dict.fromkeys(found))
    return known[key]


def jump_between(graph: Graph, start: Spot, end: Spot, jumper: Jumper) -> Work[list[Step] | None]:
    """The walk to the take-off, the jump, and the walk from the landing."""
    rise = end.z - start.z
    if rise > jumper.highest or damage(launch_speed(max(LEAST_HEIGHT - rise, 0.0))) > jumper.fall_damage:
        return None
    brink = yield from graph.walk(start, end.x, end.y, TIGHT)
    ahead = start.distance_to(brink.x, brink.y) - _FROM_THE_BRINK
    gap = start.distance_to(end.x, end.y) - ahead
    for run, back, height in dict.fromkeys(_arcs(gap, end.z - brink.z, jumper)):
        x, y = start.towards(end.x, end.y, ahead - back)
        take_off = yield from graph.walk(start, x, y, TIGHT)
        if take_off.distance_to(x, y) > _FROM_THE_BRINK:
            continue
        flight = yield from graph.fly(take_off, end, round(jumper.speed(run), 1), height)
        if (
            flight
            and damage(flight.impact) <= jumper.fall_damage
            and (yield from graph.joins(flight.landing, end, TIGHT))
        ):
            kind = EdgeKind.DROP if height <= LEAST_HEIGHT and rise < 0.0 else EdgeKind.JUMP
            return [
                Step(EdgeKind.WALK, take_off, TIGHT),
                Step(kind, flight.landing, EXACT, Jump(end, run, height, flight.impact)),
                Step(EdgeKind.WALK, end, TIGHT),
            ]
    return None


def adjusted(probe: Probe, take_off: Spot, step: Step, jumper: Jumper) -> Work[Jump | None]:
    """A planned jump, with the height that makes it work from a take-off that is a little off."""
    assert step.jump
    aim, run, planned, _ = step.jump
    for share in _ADJUSTMENTS if jumper.highest else ():
        height = max(min(planned * share, jumper.highest), LEAST_HEIGHT)
        flight = yield from probe.fly(take_off, aim, jumper.speed(run), height)
        if (
            flight
            and damage(flight.impact) <= jumper.fall_damage
            and arrived((yield from probe.walk(flight.landing, aim.x, aim.y, EXACT)), aim)
        ):
            return Jump(aim, run, height, flight.impact)
    return None


def _arcs(gap: float, rise: float, jumper: Jumper) -> Iterator[tuple[bool, float, float]]:
    """Jumps that may cover the gap: whether at a run, from how much further back, and how high."""
    highest = math.floor(jumper.highest * 20.0) / 20.0  # in steps, so that characters share the proofs
    for run in (False, True):
        speed = round(jumper.speed(run), 1)
        for overshoot in _OVERSHOOTS:
            needed = round(height_for(gap + overshoot, rise, speed), 2)
            if needed > max(highest, LEAST_HEIGHT):
                continue
            if rise < -_ONE_LEVEL:
                yield run, 0.0, max(needed, LEAST_HEIGHT)
            for headroom in _HEADROOMS if rise >= -_ONE_LEVEL else _HEADROOMS[2:3]:
                height = max(min(round(max(rise, 0.0) + headroom, 2), highest), needed, LEAST_HEIGHT)
                back = max(round(speed * flight_seconds(height, rise) - gap - overshoot, 1), 0.0)
                if back <= _LONGEST_RUN_UP:
                    yield run, back if rise >= -_ONE_LEVEL else 0.0, height
    if rise < -_ONE_LEVEL:  # a cliff is slid down
        yield False, 0.0, LEAST_HEIGHT


def _scan(graph: Graph, spot: Spot, dx: int, dy: int, height: int, reach: int) -> Work[list[Spot]]:
    """The first node on each level in one direction, unless the floor simply goes on that way."""
    probe, found, pace = graph.probe, list[Spot](), math.hypot(dx, dy)
    last, _ = yield from graph.square_at(spot.dungeon, spot.x, spot.y)
    x, y, first = math.floor(spot.x) + 0.5, math.floor(spot.y) + 0.5, True
    for metres in range(1, int(reach / pace) + 1):
        graph.store.work += _SCAN_WORK
        square, spots = yield from graph.square_at(spot.dungeon, x + dx * metres, y + dy * metres)
        if square == last:
            continue
        if first:
            step = probe.collider.step_up * SURE_STEP
            if any(_goes_on(spot, other, square.size + last.size, pace, step) for other in spots):
                return []
            yield from probe.load_around(spot.dungeon, spot.x, spot.y)
            if _walled_in(graph, spot, dx / pace, dy / pace, height):
                return []
        last, first = square, False
        for other in spots:
            if all(abs(other.z - each.z) > _ONE_LEVEL for each in found):
                found.append(other)
        if any(abs(other.z - spot.z) <= _ONE_LEVEL or square.size > 1 for other in spots) and (
            square.size == 1 or spot.z - min(other.z for other in spots) <= _ONE_LEVEL or metres > _WIDEST_GAP
        ):
            break
    return found


def _goes_on(spot: Spot, other: Spot, sizes: int, pace: float, step: float) -> bool:
    """Whether the next square's node is on the same floor, and not pushed aside by a wall between."""
    if sizes > 2:
        return spot.on_terrain and other.on_terrain
    nx, ny, nz, _ = spot.ground
    rise = other.z - spot.z + (nx * (other.x - spot.x) + ny * (other.y - spot.y)) / nz
    return abs(rise) <= step and spot.distance_to(other.x, other.y) < pace + 0.35


def _walled_in(graph: Graph, spot: Spot, east: float, north: float, height: float) -> bool:
    """Whether there is a wall just ahead that is higher than can be jumped."""
    probe, top = graph.probe, spot.z + height + 0.1
    room = probe.space.static_world.cell(spot.cell) if is_indoors(spot.cell) else None
    if room and all(abs(opening.plane[2]) < 0.7 for opening in room.openings):
        west, south = block_corner(spot.cell >> 16)
        while top > spot.z + 1.0 and not room.holds(spot.x - west, spot.y - south, top + probe.height):
            top -= 0.5  # the ceiling is the limit
    faces = [shape for shape in probe.shapes_near(spot) if isinstance(shape, WorldPolygon)]
    graph.store.work += _SCAN_WORK * len(faces) // 2
    return all(any(_crosses(face, spot, east, north, z) for face in faces) for z in (spot.z + 0.9, top))


def _crosses(face: WorldPolygon, spot: Spot, east: float, north: float, z: float) -> bool:
    nx, ny, _, _ = face.plane
    closing = nx * east + ny * north
    if abs(closing) < 0.1:
        return False
    distance = -face.height_of(spot.x, spot.y, z) / closing
    return 0.0 < distance < 2.5 and face.touches(spot.x + east * distance, spot.y + north * distance, z, 0.3)
