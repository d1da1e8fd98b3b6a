"""Entering the world and leaving it, and in between the character's age and the answer to a ping."""

from functools import partial
from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages import social
from common.messages.flags import PropertyInt
from common.messages.objects import PlayerCreate
from common.messages.ping import Ping, Pong
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.rule import EnteringWorld, LeavingWorld, Rule
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_AGE_PERIOD: Final = 7.0
_LOG_OUT: Final = motion_commands.from_name("LogOut")


class PresenceRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.entered_at = self.scheduler.now

    def enter(self) -> None:
        """Describes the character to its client, in ACE's order, and puts it in the world."""
        player, inventory = self.player, self.player.rule(InventoryRule)
        player.send_event(inventory.listed_in(player.sheet.description(player.name)))
        player.send_event(social.Titles())
        player.send_event(social.Friends())
        for pack in player.possessions.main_pack.side_packs():
            inventory.list_contents(pack)
        player.dispatch(EnteringWorld())
        self._report_age()
        player.connection.send(PlayerCreate(player.guid))
        player.connection.send(player.description())
        for item in player.possessions.all():
            inventory.describe(item)
        self.world.add(player)
        self.scheduler.every(_AGE_PERIOD, self._report_age, as_long_as=lambda: player.present)

    def leave(self) -> None:
        """Plays the log-out animation, and takes the player out of the world when it ends."""
        player = self.player
        player.dispatch(LeavingWorld())
        player.leaving = True
        player.character.position = player.position
        player.broadcast_state(player.state)
        player.broadcast_motion(pose(motion_commands.READY, actions=(player.action(_LOG_OUT),)))
        seconds = self.world.animation_seconds(player.model, _LOG_OUT)
        self.scheduler.after(seconds, partial(self.world.remove, player))

    @on(Ping)
    def _answer_ping(self, _: Ping) -> None:
        self.player.send_event(Pong())

    def _report_age(self) -> None:
        self.player.set_int(PropertyInt.AGE, 1 + int(self.scheduler.now - self.entered_at))
