"""A player's shooting: turning, aiming, the shot, and reloading. ACE never checks the line of fire."""

from typing import Final

from common.messages import effects
from common.messages.combat import PEACE_MODE, AttackCommenced
from common.messages.flags import EquipLocation, PropertyFloat, PropertyInt
from common.messages.properties import PublicUpdateInt
from common.messages.weenie_errors import OUT_OF_RANGE
from common.motion_commands import from_name
from practice_realm.server.items.description import item_weenie
from practice_realm.server.items.item import Item
from practice_realm.server.rules import weapons
from practice_realm.server.rules.attack_series import AttackSeries
from practice_realm.server.rules.blows import strike
from practice_realm.server.rules.combat import CombatRule
from practice_realm.server.rules.combat_formulas import missile_range
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.projectiles import Projectile, Trajectory, aim
from practice_realm.server.rules.swings import gesture
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.objects import model_of

_USUAL_SPEED: Final = 20.0  # metres a second
_FACING: Final = 5.0  # degrees
_AIM_STEP: Final = 15
_AIM_LEVEL: Final = from_name("AimLevel")
_BOWSTRING_SOUND, _IMPACT_SOUND = 0x2C, 0x2F
_NO_KILLER: Final = 2


class MissileSeries(AttackSeries):
    def _close_in(self) -> Steps:
        yield from self._turn()
        yield from self._await_power_bar()

    def _attack(self, repeated: bool) -> Steps:
        player, combat = self.player, self.player.rule(CombatRule)
        if (trajectory := self._aim()) is None:
            self._give_up(OUT_OF_RANGE)
            return
        if repeated:
            player.send_event(AttackCommenced())
            if self._angle_off > _FACING:
                yield from self._turn()
        motion = self._aiming_motion(trajectory)
        player.broadcast_motion(gesture(player.style, motion))
        yield self.world.animation_seconds(player.model, motion, style=player.style)
        weapon, arrow = weapons.missile_weapon(player), weapons.ammunition(player)
        if not (weapon and arrow and player.vulnerable):
            return
        self._shoot(weapon, arrow, self._aim() or trajectory)
        if weapons.ammunition(player):
            yield from combat.reload()
        else:
            combat.run_out_of_ammunition()

    def _can_attack(self) -> bool:
        armed = self.player.mode != PEACE_MODE and weapons.missile_weapon(self.player) is not None
        return armed and super()._can_attack()

    def _can_repeat(self) -> bool:
        return weapons.ammunition(self.player) is not None

    def _aim(self) -> Trajectory | None:
        """None if the target is out of range."""
        player, launcher = self.player, self.player.wielded_at(EquipLocation.MISSILE_WEAPON)
        speed = (launcher and launcher.template.floats.get(PropertyFloat.MAXIMUM_VELOCITY)) or _USUAL_SPEED
        if player.position.distance_to(self.target.position) > missile_range(speed):
            return None
        return aim(player, self.target, speed, height=1 / self.height)

    def _aiming_motion(self, trajectory: Trajectory) -> int:
        degrees = _AIM_STEP * round(trajectory.elevation / _AIM_STEP)
        motion = from_name(f"Aim{'High' if degrees > 0 else 'Low'}{abs(degrees)}")
        stance = self.player.style
        return motion if self.world.animation_seconds(self.player.model, motion, style=stance) else _AIM_LEVEL

    def _shoot(self, weapon: weapons.Weapon, arrow: Item, trajectory: Trajectory) -> None:
        world, player, target, height, accuracy = (
            self.world,
            self.player,
            self.target,
            self.height,
            self._power_now,
        )
        projectile = Projectile(
            world, item_weenie(Item(0, arrow.template)), model_of(arrow.template), trajectory
        )

        def land(struck: bool) -> None:
            if not struck:
                player.inform("Your missile attack hit the environment.")
            elif strike(world, player, target, weapon, height, accuracy):
                projectile.broadcast(effects.Sound(projectile.guid, _IMPACT_SOUND))
            world.remove(projectile)

        player.broadcast(effects.Sound(player.guid, _BOWSTRING_SOUND))
        self._spend_stamina(accuracy)
        projectile.launch(target, land)
        projectile.broadcast(
            PublicUpdateInt(0, projectile.guid, PropertyInt.PLAYER_KILLER_STATUS, _NO_KILLER)
        )
        player.rule(CombatRule).hide_ammunition()
        player.rule(InventoryRule).consume(arrow, 1)
