"""The spells that take a player back to a life stone or to the last portal."""

from typing import Final

from common.handlers import on
from common.messages import effects
from common.messages.combat import MAGIC_MODE
from common.messages.magic import CastTargetedSpell, CastUntargetedSpell
from common.messages.use import UseDone
from common.messages.weenie_errors import TOO_BUSY, WeenieError
from common.position import Position
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.rule import Rule

LIFESTONE_SPELLS: Final = (1635, 1636)  # Lifestone Recall and Sending
PORTAL_SPELLS: Final = (2645, 48, 2647)  # Portal Recall, and those to the primary and secondary ties

_CASTING: Final = 1.0  # seconds
_FADING: Final = 2.0
_FADE_EFFECT: Final = 0x74
_UNKNOWN_SPELL, _NO_PORTAL_LINKED = 0x03FE, 0x04A3


class RecallRule(Rule):
    @on(CastUntargetedSpell, CastTargetedSpell)
    def _cast(self, action: CastUntargetedSpell | CastTargetedSpell) -> None:
        player = self.player
        if player.mode != MAGIC_MODE:
            player.send_event(UseDone())
        elif player.busy:
            player.send_event(UseDone(TOO_BUSY))
        elif action.spell in LIFESTONE_SPELLS:
            self._cast_recall(player.character.lifestone)
        elif action.spell in PORTAL_SPELLS:
            self._cast_recall(player.character.last_portal)
        else:
            player.send_event(UseDone(_UNKNOWN_SPELL))

    def _cast_recall(self, destination: Position | None) -> None:
        player = self.player

        def finish() -> None:
            player.busy = False
            if destination is None:
                player.send_event(WeenieError(_NO_PORTAL_LINKED))
            else:
                player.broadcast(effects.Effect(player.guid, _FADE_EFFECT))
                self.scheduler.after(_FADING, lambda: player.rule(MovementRule).teleport(destination))
            player.send_event(UseDone())

        player.busy = True
        self.scheduler.after(_CASTING, finish)
