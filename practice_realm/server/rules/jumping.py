"""Jumps: their cost, the arc that ACE works out for them, and the damage of a hard landing."""

import math
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.geometry import ZERO, Vec3, normalized, rotate
from common.handlers import on
from common.messages import effects, stats
from common.messages.flags import ChatType
from common.messages.movement import MotionState, StateMovement, VectorUpdate
from common.messages.position_reports import Jump
from common.position import Position
from common.world.rays import cast
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World
from services.sim.motion.formulas import jump_stamina_cost

_GRAVITY: Final = 9.8
_MAX_SPEED: Final = 1e6  # a jump that claims more is nonsense, and is ignored
_MAX_DROP: Final = 500.0  # metres searched for a floor
_SAFE_LANDING: Final = 15.75  # metres a second
_ONE_STEP_MORE: Final = _GRAVITY / 30  # ACE takes the speed at the end of the step that lands
_DAMAGE_PER_SPEED: Final = 7.76
_SEVERITIES: Final = ((0.5, "massive"), (0.25, "crushing"), (0.1, "heavy"), (0.0, "minor"))
_WOUND_SOUND: Final = 0x0E


class Jumped:
    """The server has accepted a jump."""


class JumpArc(NamedTuple):
    """When and how fast a jump began. The server follows it from there without the client's help."""

    start: float
    velocity: Vec3  # in world axes


class JumpRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.arc: JumpArc | None = None  # while the player is in the air

    @property
    def velocity(self) -> Vec3 | None:
        if self.arc is None:
            return None
        start, (east, north, up) = self.arc
        return east, north, up - _GRAVITY * (self.scheduler.now - start)

    def schedule_landing(self, position: Position) -> None:
        """Works out anew when a player in the air will land, from where it was last said to be."""
        if self.arc is None or (velocity := self.velocity) is None:
            return
        floor = cast(self.world.static_world, replace(position, z=position.z + 0.5), (0.0, 0.0, -_MAX_DROP))
        height = max(position.z - floor.world[2], 0.0) if floor else 0.0
        impact = math.sqrt(velocity[2] ** 2 + 2.0 * _GRAVITY * height)
        arc = self.arc = JumpArc(*self.arc)  # a new object, which cancels the landing scheduled so far

        def land() -> None:
            if self.arc is arc and self.player.present:
                self.arc = None
                self._hurt(round((impact + _ONE_STEP_MORE - _SAFE_LANDING) * _DAMAGE_PER_SPEED))

        self.scheduler.after((velocity[2] + impact) / _GRAVITY, land)

    @on(Jump)
    def _jump(self, jump: Jump) -> None:
        if not (math.hypot(*jump.velocity) < _MAX_SPEED and math.isfinite(jump.extent)):
            return
        player = self.player
        player.dispatch(Jumped())
        velocity = rotate(normalized(player.position.rotation), jump.velocity)
        self.arc = JumpArc(self.scheduler.now, velocity)
        cost = jump_stamina_cost(min(max(jump.extent, 0.0), 1.0), player.sheet.burden)
        player.change_vital(stats.STAMINA, -cost)
        player.broadcast_motion(StateMovement(0, MotionState()), autonomous=True)
        numbers = player.sequences.instance, player.next_sequence("vector")
        player.broadcast(VectorUpdate(player.guid, velocity, ZERO, *numbers))
        self.schedule_landing(player.position)

    def _hurt(self, damage: int) -> None:
        if damage <= 0:
            return
        player = self.player
        share = damage / player.sheet.max_vital(stats.HEALTH)
        severity = next(word for least, word in _SEVERITIES if share > least)
        player.hurt(damage)
        player.inform(f"You suffer {damage:,} points of {severity} impact damage.", ChatType.COMBAT)
        player.broadcast(effects.Sound(player.guid, _WOUND_SOUND))
