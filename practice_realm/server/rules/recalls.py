"""Combat modes, and the spells and the command that take a player somewhere else."""

from typing import Final

from common import motion_commands
from common.messages import combat, effects, stats
from common.messages.chat import SystemChat
from common.messages.use import UseDone
from common.messages.weenie_errors import WeenieError
from common.position import Position
from practice_realm.server.rules.chat import say_nearby
from practice_realm.server.rules.movement import teleport
from practice_realm.server.rules.use import TOO_BUSY
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import RECALL, Player

LIFESTONE_SPELLS: Final = (1635, 1636)  # Lifestone Recall and Sending
PORTAL_SPELLS: Final = (2645, 48, 2647)  # Portal Recall, and those to the primary and secondary ties

_STANCES: Final = {
    combat.PEACE_MODE: motion_commands.NON_COMBAT,
    combat.MELEE_MODE: motion_commands.HAND_COMBAT,
    combat.MAGIC_MODE: motion_commands.from_name("Magic"),
}
_COMBAT_MODE_KEY: Final = 40
_CASTING: Final = 1.0  # seconds
_FADING: Final = 2.0
_FADE_EFFECT: Final = 0x74
_RECALL_MOTION: Final = motion_commands.from_name("LifestoneRecall")
_STRAYING: Final = 8.0  # metres that spoil a recall to the lifestone
_UNKNOWN_SPELL, _MOVED_TOO_FAR, _NO_PORTAL_LINKED = 0x03FE, 0x0498, 0x04A3


def change_mode(player: Player, mode: int) -> None:
    """Unlike ACE, it asks for no wand."""
    player.combat_mode = mode if mode in _STANCES else combat.PEACE_MODE
    player.set_int(_COMBAT_MODE_KEY, player.combat_mode)
    table = player.world.dats.motion_table(player.model.motion_table)
    if table and _STANCES[player.combat_mode] in table.style_defaults:
        player.motion = pose(motion_commands.READY, _STANCES[player.combat_mode])
        player.broadcast_motion(player.motion)


def cast_spell(player: Player, spell: int) -> None:
    if player.combat_mode != combat.MAGIC_MODE:
        player.send_event(UseDone())
    elif player.recalling:
        player.send_event(UseDone(TOO_BUSY))
    elif spell in LIFESTONE_SPELLS:
        _cast_recall(player, player.character.lifestone)
    elif spell in PORTAL_SPELLS:
        _cast_recall(player, player.character.last_portal)
    else:
        player.send_event(UseDone(_UNKNOWN_SPELL))


def recall_to_lifestone(player: Player) -> None:
    """What /lifestone does. It needs no spell."""
    if player.recalling:
        player.send_event(WeenieError(TOO_BUSY))
        return
    player.recalling = True
    start = player.position
    player.change_vital(stats.MANA, -(player.sheet.vitals[stats.MANA] // 2))
    say_nearby(player, SystemChat(f"{player.name} begins a lifestone recall.", RECALL))
    player.broadcast_motion(pose(motion_commands.READY, actions=(player.action(_RECALL_MOTION),)))

    def go() -> None:
        player.recalling = False
        if start.distance_to(player.position) <= _STRAYING:
            teleport(player, player.character.lifestone)
        else:
            player.send_event(WeenieError(_MOVED_TOO_FAR))

    player.world.scheduler.after(player.world.animation_seconds(player.model, _RECALL_MOTION), go)


def _cast_recall(player: Player, destination: Position | None) -> None:
    def release() -> None:
        player.recalling = False
        if destination is None:
            player.send_event(WeenieError(_NO_PORTAL_LINKED))
        else:
            player.broadcast(effects.Effect(player.guid, _FADE_EFFECT))
            player.world.scheduler.after(_FADING, lambda: teleport(player, destination))
        player.send_event(UseDone())

    player.recalling = True
    player.world.scheduler.after(_CASTING, release)
