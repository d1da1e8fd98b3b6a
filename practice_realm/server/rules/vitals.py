"""Health, stamina and mana: losing them, and getting them back over time."""

from typing import Final

from common.handlers import on
from common.messages import stats
from common.messages.chat import TransientText
from practice_realm.server.rules.rule import EnteringWorld, Rule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_RECOVERY_PERIOD: Final = 5.0
_RECOVERY: Final = {stats.HEALTH: 1, stats.STAMINA: 3, stats.MANA: 1}


class ExhaustionChanged:
    """The player's stamina has run out, or has begun to come back."""


class VitalsRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.running = False  # which halves the rate of recovery

    def change(self, vital: int, points: int) -> None:
        """Adds to a vital, or takes from it. Nobody dies here: health stops at 1."""
        player, sheet = self.player, self.player.sheet
        before = sheet.vitals[vital]
        after = min(max(before + points, 1 if vital == stats.HEALTH else 0), sheet.maximum(vital))
        if after == before:
            return
        sheet.vitals[vital] = after
        number = player.next_update(stats.UpdateCurrentVital.opcode, vital)
        player.connection.send(stats.UpdateCurrentVital(number, vital + 1, after))
        if vital == stats.STAMINA and after == 0:
            player.send_event(TransientText("You're Exhausted!"))
        if vital == stats.STAMINA and 0 in (before, after):
            player.dispatch(ExhaustionChanged())

    def spend_half(self, vital: int) -> None:
        self.change(vital, -(self.player.sheet.vitals[vital] // 2))

    @on(EnteringWorld)
    def _start_recovery(self, _: EnteringWorld) -> None:
        self.scheduler.every(_RECOVERY_PERIOD, self._recover, as_long_as=lambda: self.player.present)

    def _recover(self) -> None:
        for vital, points in _RECOVERY.items():
            self.change(vital, (points + 1) // 2 if self.running else points)
