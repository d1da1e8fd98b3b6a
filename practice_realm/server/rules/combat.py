"""A player's combat mode, and the stance that goes with it."""

from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages.combat import MAGIC_MODE, MELEE_MODE, PEACE_MODE, ChangeCombatMode
from common.messages.flags import PropertyInt
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_STANCES: Final = {
    PEACE_MODE: motion_commands.NON_COMBAT,
    MELEE_MODE: motion_commands.HAND_COMBAT,
    MAGIC_MODE: motion_commands.from_name("Magic"),
}


class CombatRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.mode = PEACE_MODE

    @on(ChangeCombatMode)
    def _change_mode(self, action: ChangeCombatMode) -> None:
        """Unlike ACE, the realm asks for no wand before magic mode."""
        player = self.player
        self.mode = action.mode if action.mode in _STANCES else PEACE_MODE
        player.set_int(PropertyInt.COMBAT_MODE, self.mode)
        table = self.world.dats.motion_table(player.model.motion_table)
        if table and _STANCES[self.mode] in table.style_defaults:
            player.motion = pose(motion_commands.READY, _STANCES[self.mode])
            player.broadcast_motion(player.motion)
