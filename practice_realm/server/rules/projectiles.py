"""Arrows and bolts in flight. Clients are told only of the launch, and follow the flight for themselves."""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.geometry import Vec3, add, bearing, facing, scale, subtract
from common.messages.effects import Effect
from common.messages.flags import PhysicsState
from common.messages.objects import CreateObject, Weenie
from common.position import Position
from common.world.rays import cast
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.objects import ServerModel, ServerObject
from practice_realm.server.world.world import World

GRAVITY: Final = 9.8
ARROW_STATE: Final = 0x20748  # a missile that falls, points along its path, and reports what it hits

_STEP: Final = 0.05  # seconds
_LONGEST_FLIGHT: Final = 10.0
_RADIUS: Final = 0.1
_SHOULDER: Final = 0.8454  # of the shooter's height
_LAUNCH_EFFECT: Final = 0x04


class Trajectory(NamedTuple):
    start: Position
    velocity: Vec3
    gravity: float

    @property
    def elevation(self) -> float:
        """In degrees above the level."""
        east, north, up = self.velocity
        return math.degrees(math.atan2(up, math.hypot(east, north)))

    def point(self, seconds: float) -> Vec3:
        x, y, z = add(self.start.world, scale(self.velocity, seconds))
        return x, y, z - self.gravity * seconds**2 / 2


def aim(
    shooter: ServerObject,
    target: Combatant,
    speed: float,
    gravity: float = GRAVITY,
    height: float = 0.5,
    hand: float = _SHOULDER,
) -> Trajectory | None:
    """The flattest flight to where the target will be, at that share of its height. None if it is too far.

    It starts at the share `hand` of the shooter's height.
    """
    origin = shooter.position
    lead = scale(target.velocity, origin.distance_to(target.position) / speed)
    east, north, rise = add(origin.offset_to(target.position), lead)
    heading, apart = bearing(east, north), math.hypot(east, north)
    ahead = min(2 * (shooter.radius + _RADIUS), apart / 2)
    along = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    point = add(origin.world, (along[0] * ahead, along[1] * ahead, hand * shooter.height))
    run, rise = apart - ahead, rise + height * target.height - hand * shooter.height
    spare = speed**4 - gravity * (gravity * run**2 + 2 * rise * speed**2)
    if spare < 0:
        return None
    angle = math.atan2(speed**2 - math.sqrt(spare), gravity * run) if gravity * run else math.atan2(rise, run)
    level = speed * math.cos(angle)
    start = (
        Position.in_cell(origin.cell, point, facing(heading))
        if origin.indoors
        else Position.outdoors(*point, facing(heading))
    )
    return Trajectory(start, (along[0] * level, along[1] * level, speed * math.sin(angle)), gravity)


def straight_ahead(shooter: ServerObject, speed: float, hand: float) -> Trajectory:
    """The level flight of a bolt that is cast at nothing."""
    angle = math.radians(shooter.position.heading)
    start = replace(shooter.position, z=shooter.position.z + hand * shooter.height)
    return Trajectory(start, (math.sin(angle) * speed, math.cos(angle) * speed, 0.0), 0.0)


class Projectile(ServerObject):
    """It passes through every creature but its target, as on ACE."""

    def __init__(
        self,
        world: World,
        weenie: Weenie,
        model: ServerModel,
        trajectory: Trajectory,
        state: int = ARROW_STATE,
    ) -> None:
        state = state & ~PhysicsState.GRAVITY.value | (
            PhysicsState.GRAVITY.value if trajectory.gravity else 0
        )
        super().__init__(world.dats, world.new_guid(), weenie, model, trajectory.start, state)
        self._world = world
        self._trajectory = trajectory

    def description(self) -> CreateObject:
        plain = super().description()
        flying = replace(plain.physics, placement=None, velocity=self._trajectory.velocity)
        return replace(plain, physics=replace(flying, friction=1.0, elasticity=0.0))

    def launch(self, target: Combatant | None, landed: Callable[[bool], None]) -> None:
        """`landed` is told whether the target was struck, and must see to removing the projectile."""
        self._world.add(self)
        self.broadcast(Effect(self.guid, _LAUNCH_EFFECT, 0.0))
        self._world.scheduler.run(self._fly(target, landed))

    def _fly(self, target: Combatant | None, landed: Callable[[bool], None]) -> Steps:
        struck = False
        for step in range(round(_LONGEST_FLIGHT / _STEP)):
            yield _STEP
            start, end = self._trajectory.point(step * _STEP), self._trajectory.point((step + 1) * _STEP)
            here = Position.in_cell(self.position.cell, start)
            wall = cast(self._world.static_world, here, subtract(end, start))
            struck = target is not None and _passes_through(start, wall.world if wall else end, target)
            if struck or wall:
                break
        if self.present:
            landed(struck)


def _passes_through(start: Vec3, end: Vec3, target: ServerObject) -> bool:
    """Whether a stretch of the flight touches the target's cylinder."""
    (x, y, z), (dx, dy, dz) = subtract(start, target.position.world), subtract(end, start)
    nearest = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0) if dx or dy else 1.0
    beside = math.hypot(x + nearest * dx, y + nearest * dy) <= target.radius + _RADIUS
    return target.present and beside and -_RADIUS <= z + nearest * dz <= target.height + 2 * _RADIUS
