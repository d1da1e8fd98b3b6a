"""The base of every rule, and the events that any rule may handle."""

from typing import NamedTuple

from common.messages.layout import Action
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World


class Rule:
    """One feature's state and handlers for one player, made anew each time that the player enters the world.

    Methods marked `@on` are given the client's actions, and the events that other rules pass to
    `player.dispatch`. A rule calls another through `player.rule(OtherRule)`. Where the two would then
    import each other, one of them dispatches an event instead.
    """

    def __init__(self, world: World, player: Player) -> None:
        self.world = world
        self.scheduler = world.scheduler
        self.player = player


class ActionReceived(NamedTuple):
    """Dispatched just before the action itself, for a rule that needs to know how it arrived."""

    action: Action
    prompt: bool  # its packet was neither resent nor held up behind a lost one


class EnteringWorld:
    """The client has been sent its character's description, and is about to be sent its body."""


class LeavingWorld:
    """The player is logging off. This is the last moment at which it can be sent a game event."""
