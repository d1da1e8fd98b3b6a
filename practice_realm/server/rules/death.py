"""A player's death and return to life, in ACE's order, and the protection that follows."""

from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages import effects, stats
from common.messages.chat import Speech
from common.messages.combat import PEACE_MODE, PlayerKilled, Suicide, VictimNotice
from common.messages.flags import ChatType, PropertyInt
from common.messages.weenie_errors import TOO_BUSY, WeenieError
from practice_realm.server.rules.chat import ChatRule
from practice_realm.server.rules.combat import CombatRule
from practice_realm.server.rules.corpses import leave_player_corpse
from practice_realm.server.rules.kill_credit import killer_of
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.rule import LeavingWorld, Rule
from practice_realm.server.rules.vitae import VitaeRule
from practice_realm.server.rules.vitals import Heartbeat
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.combatant import HEARTBEAT, Combatant
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import Player, Slain
from practice_realm.server.world.world import World

_LIES_DEAD: Final = 1.0  # seconds after the fall
_REVIVES_AFTER: Final = 3.0  # the teleport
_REVIVED_SHARE: Final = 0.75
_PROTECTION: Final = 60.0
_LAST_WORDS: Final = ("I have had enough.", "It is getting dark.", "I am cold.", "Not long now.", "Farewell.")
_WORD_PERIOD: Final = 3.0
_BY_OWN_HAND, _PROTECTED = 0x004A, 0x0502  # WeenieErrors
_SHIELD_EFFECT: Final = 0x33


class DeathRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.suicidal = False  # it has asked to die, and can no longer attack or recall
        self._death: Steps | None = None

    def wards_off(self) -> bool:
        """Whether the life stone still shields the player from an attack. If it does, that is shown."""
        player = self.player
        if player.sheet.protection:
            player.send_event(WeenieError(_PROTECTED))
            player.broadcast(effects.Effect(player.guid, _SHIELD_EFFECT))
        return bool(player.sheet.protection)

    def forfeit_protection(self) -> None:
        """For a player who attacks or casts."""
        if self.player.sheet.protection:
            self.player.sheet.protection = 0.0
            self.player.inform("You have given up the life stone's protection.", ChatType.MAGIC)

    @on(Heartbeat)
    def _wear_off(self, _: Heartbeat) -> None:
        sheet = self.player.sheet
        if sheet.protection:
            sheet.protection -= HEARTBEAT
            if not sheet.protection:
                self.player.inform("The life stone no longer protects you.", ChatType.MAGIC)

    @on(Suicide)
    def _ask_to_die(self, _: Suicide) -> None:
        if self.player.dead or self.player.in_portal_space:
            self.player.send_event(WeenieError(TOO_BUSY))
        elif not self.suicidal:
            self.suicidal = True
            self.scheduler.run(self._fade())

    def _fade(self) -> Steps:
        player, last_death = self.player, self._death
        for words in _LAST_WORDS:
            player.rule(ChatRule).say_nearby(Speech(words, player.name, player.guid))
            yield _WORD_PERIOD
            if self._death is not last_death or player.leaving:
                return
        player.set_vital(stats.HEALTH, 0)
        self._begin(killer=None, by_own_hand=True)

    @on(Slain)
    def _announce(self, slain: Slain) -> None:
        player, killer = self.player, slain.harm.attacker
        by = f" at the hands of {killer.name}" if killer and killer is not player else ""
        player.send_event(VictimNotice(f"You have died{by}!"))
        player.broadcast(PlayerKilled(f"{player.name} has died{by}!", player.guid, (killer or player).guid))
        self._begin(killer_of(self.world, player, slain.harm), by_own_hand=killer is player)

    @on(LeavingWorld)
    def _finish_dying(self, _: LeavingWorld) -> None:
        """Logging off is no escape: the rest of the death happens at once."""
        for _seconds in self._death or ():
            pass

    def _begin(self, killer: Combatant | None, by_own_hand: bool) -> None:
        self.suicidal = False
        self._death = self._die(killer, by_own_hand)
        self.scheduler.run(self._death)

    def _die(self, killer: Combatant | None, by_own_hand: bool) -> Steps:
        player, sheet = self.player, self.player.sheet
        player.busy = True
        player.broadcast_motion(pose(motion_commands.DEAD))
        player.report_vital(stats.HEALTH)
        player.store_int(PropertyInt.NUM_DEATHS, sheet.deaths + 1)
        if by_own_hand:
            player.send_event(WeenieError(_BY_OWN_HAND))
        player.rule(VitaeRule).penalise()
        sheet.enchantments.purge()
        player.send_event(stats.PurgeEnchantments())
        yield self.world.animation_seconds(player.model, motion_commands.DEAD) + _LIES_DEAD

        leave_player_corpse(self.world, player, killer)
        player.rule(MovementRule).teleport(player.character.lifestone)
        player.rule(CombatRule).set_mode(PEACE_MODE)
        player.busy, sheet.protection = False, _PROTECTION
        yield _REVIVES_AFTER

        for vital in stats.VITALS:
            player.set_vital(vital, round(_REVIVED_SHARE * sheet.max_vital(vital)))
        for vital in stats.VITALS:  # ACE says each a second time
            player.report_vital(vital)
        player.damage_by.clear()
