"""Life stones, and the spells and the command that take a player back to one or to the last portal."""

from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages import effects, stats
from common.messages.chat import SystemChat
from common.messages.combat import MAGIC_MODE
from common.messages.flags import ChatType, DescriptionFlag, ItemType, PhysicsState
from common.messages.magic import CastTargetedSpell, CastUntargetedSpell, RecallToLifestone
from common.messages.use import UseDone
from common.messages.weenie_errors import TOO_BUSY, WeenieError
from common.position import Position
from practice_realm.server.rules.chat import ChatRule
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.use import UsableObject, usable_weenie
from practice_realm.server.world.objects import ServerModel, pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

LIFESTONE_SPELLS: Final = (1635, 1636)  # Lifestone Recall and Sending
PORTAL_SPELLS: Final = (2645, 48, 2647)  # Portal Recall, and those to the primary and secondary ties

_LIFESTONE_FLAGS: Final = DescriptionFlag.LIFE_STONE | DescriptionFlag.ATTACKABLE | DescriptionFlag.STUCK
_LIFESTONE_STATE: Final = PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY
_CASTING: Final = 1.0  # seconds
_FADING: Final = 2.0
_FADE_EFFECT: Final = 0x74
_RECALL_MOTION: Final = motion_commands.from_name("LifestoneRecall")
_MAX_DRIFT: Final = 8.0  # metres that a player may move during a recall to the life stone
_UNKNOWN_SPELL, _MOVED_TOO_FAR, _NO_PORTAL_LINKED = 0x03FE, 0x0498, 0x04A3


class Lifestone(UsableObject):
    def __init__(self, world: World, model: ServerModel, position: Position) -> None:
        weenie = usable_weenie("Life Stone", 900004, ItemType.LIFE_STONE, _LIFESTONE_FLAGS, 4.0)
        super().__init__(world, weenie, model, position, _LIFESTONE_STATE)

    def used_by(self, player: Player) -> None:
        player.character.lifestone = player.position
        player.inform("This is now the place that you recall to.", ChatType.MAGIC)
        player.set_vital(stats.STAMINA, round(player.sheet.current(stats.STAMINA) / 2))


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

    @on(RecallToLifestone)
    def _recall_to_lifestone(self, _: RecallToLifestone) -> None:
        """This is the client's /lifestone, which needs no spell."""
        player = self.player
        if player.busy:
            player.send_event(WeenieError(TOO_BUSY))
            return
        player.busy = True
        start = player.position
        player.set_vital(stats.MANA, player.sheet.current(stats.MANA) // 2)
        player.rule(ChatRule).say_nearby(
            SystemChat(f"{player.name} begins a lifestone recall.", ChatType.RECALL)
        )
        player.broadcast_motion(pose(motion_commands.READY, actions=(player.action(_RECALL_MOTION),)))

        def finish() -> None:
            player.busy = False
            if start.distance_to(player.position) <= _MAX_DRIFT:
                player.rule(MovementRule).teleport(player.character.lifestone)
            else:
                player.send_event(WeenieError(_MOVED_TOO_FAR))

        self.scheduler.after(self.world.animation_seconds(player.model, _RECALL_MOTION), finish)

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
