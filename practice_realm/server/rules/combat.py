"""A player's combat mode, and the stance that goes with it."""

from collections.abc import Callable
from typing import Final, NamedTuple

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


class ModeChanging:
    """The player has asked for a mode, which cancels an attack and fizzles a cast."""


class ModeChanged(NamedTuple):
    mode: int


class CombatRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)

    def change_mode(self, mode: int, unarmed: bool = False, then: Callable[[], None] | None = None) -> None:
        """As when the client asks. `then` is called when the new stance has been taken."""
        self.player.dispatch(ModeChanging())
        seconds = self.set_mode(mode if mode in _STANCES else PEACE_MODE)
        if then:
            self.scheduler.after(seconds, then)

    def set_mode(self, mode: int) -> float:
        """Changes the mode at once, and gives the seconds that the change of stance takes."""
        player = self.player
        player.mode = mode
        player.set_int(PropertyInt.COMBAT_MODE, mode)
        table = self.world.dats.motion_table(player.model.motion_table)
        if table and _STANCES[mode] in table.style_defaults:
            player.motion = pose(motion_commands.READY, _STANCES[mode])
            player.broadcast_motion(player.motion)
        player.dispatch(ModeChanged(mode))
        return self.world.animation_seconds(player.model, _STANCES[mode])

    @on(ChangeCombatMode)
    def _change_mode(self, action: ChangeCombatMode) -> None:
        self.change_mode(action.mode)
