"""A player's requests to attack and to stop, and the reasons for which they are refused."""

from common.handlers import on
from common.messages.chat import TransientText
from common.messages.combat import (
    MELEE_MODE,
    MISSILE_MODE,
    AttackDone,
    CancelAttack,
    MeleeAttack,
    MissileAttack,
)
from common.messages.flags import DescriptionFlag, ItemType
from common.messages.weenie_errors import ACTION_CANCELLED, IN_THE_AIR, TOO_BUSY, WeenieError
from common.position import blocks_apart
from practice_realm.server.rules.attack_series import AttackSeries
from practice_realm.server.rules.combat import CombatRule, ModeChanging
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.melee import MeleeSeries
from practice_realm.server.rules.missiles import MissileSeries
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.weapons import missile_weapon
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World


class AttackRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self._series: AttackSeries | None = None  # the latest, which may be over
        self._steps: Steps | None = None

    @on(MeleeAttack, MissileAttack)
    def _attack(self, action: MeleeAttack | MissileAttack) -> None:
        series = self._series
        if not self._is_ready_for(MELEE_MODE if isinstance(action, MeleeAttack) else MISSILE_MODE):
            self._refuse()
        elif series and series.holds_on:
            _set_bar(series, action)
        elif (target := self._target(action.target)) is None:
            self._refuse()
        else:
            kind = MeleeSeries if isinstance(action, MeleeAttack) else MissileSeries
            self._series = kind(self.world, self.player, target, series.ready_at if series else 0.0)
            _set_bar(self._series, action)
            if self._steps:
                self._steps.close()
            self._steps = self._series.steps()
            self.scheduler.run(self._steps)

    @on(CancelAttack, ModeChanging)
    def _cancel(self, _: CancelAttack | ModeChanging) -> None:
        if self._series:
            self._series.cancel()

    def _refuse(self) -> None:
        """This ends a series that is under way too."""
        self.player.send_event(AttackDone(ACTION_CANCELLED))
        if self._series:
            self._series.over = True

    def _is_ready_for(self, mode: int) -> bool:
        player = self.player
        if player.rule(CombatRule).asked_mode == mode:
            player.mode = mode  # ACE goes by what was asked for last, even if it has said otherwise since
        if player.mode != mode:
            return False
        if player.busy or player.in_portal_space or player.rule(DeathRule).suicidal:
            player.send_event(WeenieError(TOO_BUSY))
            return False
        if player.rule(JumpRule).arc:
            player.send_event(WeenieError(IN_THE_AIR))
            return False
        return mode == MELEE_MODE or missile_weapon(player) is not None

    def _target(self, guid: int) -> Combatant | None:
        target = self.world.objects.get(guid)
        if target is None or blocks_apart(self.player.position.landblock, target.position.landblock) > 1:
            return None
        if isinstance(target, Combatant) and target.weenie.description_flags & DescriptionFlag.ATTACKABLE:
            return None if target.dead else target
        if target.weenie.item_type & ItemType.CREATURE:
            self.player.send_event(TransientText(f"You cannot attack {target.name}"))
        return None


def _set_bar(series: AttackSeries, action: MeleeAttack | MissileAttack) -> None:
    power = action.power if isinstance(action, MeleeAttack) else action.accuracy
    series.height = min(max(action.height, 1), 3)
    series.power = min(power, 1.0) if power > 0.0 else 0.0  # which also does for a NaN
