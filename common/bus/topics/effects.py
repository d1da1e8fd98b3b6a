"""The particle effects of spells, for a window to draw."""

from msgspec import Struct

from common.bus.topics.base import topic


@topic("sim.effect")
class EffectPlayed(Struct, frozen=True):
    account: str
    guid: int  # the object that it plays on
    script: int  # the game's number for it, a PlayScript
