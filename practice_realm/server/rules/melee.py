"""A player's melee: getting into reach by a turn, a walk or a charge, and then the swings."""

from typing import Final, NamedTuple

from msgspec.structs import replace

from common.geometry import add, scale
from common.messages.combat import MELEE_MODE, AttackCommenced
from common.messages.movement import MoveToObject
from common.messages.options import CharacterOption
from common.messages.weenie_errors import ACTION_CANCELLED, CHARGED_TOO_FAR
from common.position import Position
from common.world.rays import cast
from practice_realm.server.rules.attack_series import AttackSeries
from practice_realm.server.rules.blows import strike
from practice_realm.server.rules.swings import swing_at
from practice_realm.server.rules.use import UseRule
from practice_realm.server.rules.weapons import melee_weapon
from practice_realm.server.scheduler import Steps

CHARGE_FLAGS: Final = 0x1EFFF
ARMS_LENGTH: Final = 0.6  # metres between the two cylinders

_STICKING_RANGE: Final = 4.0
_LONGEST_CHARGE: Final = 15.0
_CHARGE_SPEED: Final = 1.5
_RUN: Final = 4.0  # metres a second at run rate 1
_CHECK_PERIOD: Final = 0.1
_PULLING_UP: Final = 0.3  # seconds from the end of a charge to the swing
_FACING: Final = 0.01  # degrees


class Pulled(NamedTuple):
    """The server has ordered a charge or a sticky swing, which moves the player faster than it can run."""

    metres: float  # the ground that it gains so


class MeleeSeries(AttackSeries):
    _charging = False

    def cancel(self) -> None:
        super().cancel()
        if self._charging and not self._silent:
            self._give_up(ACTION_CANCELLED)
            self._silent = True

    def _close_in(self) -> Steps:
        yield from self._await_power_bar()
        if not self._can_attack():
            return
        if self._in_reach():
            if self._angle_off > _FACING:
                yield from self._turn()
        elif self.player.sheet.option(CharacterOption.CHARGE):
            self._charging = True
            yield from self._charge()
            self._charging = False
        else:
            yield from self._walk()

    def _attack(self, repeated: bool) -> Steps:
        """Once it has begun, a swing lands however far away the target has gone."""
        player, target, height, power = self.player, self.target, self.height, self._power_now
        weapon = melee_weapon(player)
        swing = swing_at(self.world, player, target.guid, player.style, weapon, height, power)
        player.broadcast_motion(swing.movement)
        player.dispatch(Pulled(min(max(player.gap_to(target), 0.0), _LONGEST_CHARGE)))
        if repeated:
            player.send_event(AttackCommenced())
        self._spend_stamina(power)
        yield swing.lands_after
        if player.dead:
            self._end()
        elif not player.leaving:
            strike(self.world, player, target, weapon, height, power)
        yield swing.seconds - swing.lands_after

    def _can_attack(self) -> bool:
        return super()._can_attack() and self.player.mode == MELEE_MODE

    def _can_repeat(self) -> bool:
        return self._in_reach()

    def _in_reach(self) -> bool:
        gap = self.player.gap_to(self.target)
        return gap <= ARMS_LENGTH or (gap <= _STICKING_RANGE and self._in_plain_sight())

    def _in_plain_sight(self) -> bool:
        player, target = self.player, self.target
        eye = replace(player.position, z=player.position.z + player.height)
        aim = replace(target.position, z=target.position.z + target.height)
        return cast(self.world.static_world, eye, eye.offset_to(aim)) is None

    def _walk(self) -> Steps:
        arrived: list[bool] = []
        self.player.rule(UseRule).approach(self.target, arrived.append)
        while not arrived:
            yield _CHECK_PERIOD
        self.over |= not arrived[0]

    def _charge(self) -> Steps:
        """ACE runs a copy of the player, which each report puts back, and swings when that copy arrives.

        It finds no way round a wall, and the charge then lasts until it is cancelled.
        """
        player, target = self.player, self.target
        place, run_rate = Position(target.position.cell, *target.position.origin), player.run_rate
        numbers = (CHARGE_FLAGS, ARMS_LENGTH, 0.0, _LONGEST_CHARGE, _CHARGE_SPEED, 1.0, 0.0, run_rate)
        player.broadcast_motion(MoveToObject(player.stance, place, *numbers, target=target.guid))
        player.dispatch(Pulled(_LONGEST_CHARGE * (1 - 1 / _CHARGE_SPEED)))
        start = reported = copy = player.position
        stride, reach = (
            _RUN * run_rate * _CHARGE_SPEED * _CHECK_PERIOD,
            player.radius + target.radius + ARMS_LENGTH,
        )
        yield min(self.world.seconds_to_face(player, target) / _CHARGE_SPEED, 1.0)
        while self._can_attack():
            if player.position is not reported:
                reported = copy = player.position
            apart = copy.distance_to(target.position)
            if apart <= reach:
                yield _PULLING_UP
                return
            step = scale(copy.offset_to(target.position), min(stride / apart, 1.0))
            if not cast(
                self.world.static_world, replace(copy, z=copy.z + player.height / 2), step, terrain=False
            ):
                copy = Position.in_cell(copy.cell, add(copy.world, step))
            if start.distance_to(copy) > _LONGEST_CHARGE and copy.distance_to(target.position) > reach:
                self._give_up(CHARGED_TOO_FAR)
                return
            yield _CHECK_PERIOD
