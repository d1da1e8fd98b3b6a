"""Modes, attacks, blows and deaths."""

from typing import Literal

from msgspec import Struct

from common.bus.topics.base import State, topic
from common.position import Position

Mode = Literal["peace", "melee", "missile", "magic"]


@topic("sim.combat")
class CombatState(State, frozen=True):
    mode: Mode = "peace"
    selected: int = 0  # the one creature whose health the server keeps telling
    attacking: int = 0  # the target of the Attack under way
    casting: int = 0  # the spell that is being cast
    dead: bool = False  # from the killing blow until the vitals are restored at the life stone


@topic("sim.died")
class CharacterDied(Struct, frozen=True):
    account: str
    position: Position  # where it fell, and so where its corpse will lie
    text: str = ""  # the server's sentence; there is none for a suicide
    killer: int = 0


@topic("sim.killed")
class CreatureKilled(Struct, frozen=True):
    """The character has struck a killing blow."""

    account: str
    guid: int
    name: str
    text: str
