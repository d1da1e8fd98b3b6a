"""Blows and deaths, as lines of chat."""

from typing import Final

from common.handlers import on
from common.messages import combat, weenie_errors
from services.sim.character.feature import Feature

_DAMAGE_TYPES: Final = {
    0x001: "slashing",
    0x002: "piercing",
    0x004: "bludgeoning",
    0x008: "cold",
    0x010: "fire",
    0x020: "acid",
    0x040: "lightning",
    0x400: "nether",
}


class CombatFeature(Feature):
    @on(combat.Hit)
    def _hit(self, blow: combat.Hit) -> None:
        self.character.inform(f"You hit {blow.defender} for {_damage(blow)}.")

    @on(combat.Wounded)
    def _wounded(self, blow: combat.Wounded) -> None:
        self.character.inform(f"{blow.attacker} hits you for {_damage(blow)}.")

    @on(combat.AttackMissed)
    def _missed(self, blow: combat.AttackMissed) -> None:
        self.character.inform(f"You miss {blow.defender}.")

    @on(combat.Evaded)
    def _evaded(self, blow: combat.Evaded) -> None:
        self.character.inform(f"{blow.attacker} misses you.")

    @on(combat.AttackDone)
    def _attack_done(self, done: combat.AttackDone) -> None:
        if done.error not in (0, weenie_errors.ACTION_CANCELLED):  # every series of blows ends with that
            self.character.inform(weenie_errors.describe(done.error), done.error)

    @on(combat.VictimNotice, combat.KillerNotice)
    def _death(self, notice: combat.VictimNotice | combat.KillerNotice) -> None:
        self.character.inform(notice.text)

    @on(combat.PlayerKilled)
    def _death_nearby(self, notice: combat.PlayerKilled) -> None:
        if self.character.guid not in (notice.victim, notice.killer):  # those two get notices of their own
            self.character.inform(notice.text)


def _damage(blow: combat.Hit | combat.Wounded) -> str:
    kind = f"{_DAMAGE_TYPES[blow.damage_type]} " if blow.damage_type in _DAMAGE_TYPES else ""
    return f"{blow.damage} {kind}damage{', a critical hit' if blow.critical else ''}"
