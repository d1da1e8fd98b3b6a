"""Modes, attacks, blows and deaths."""

from typing import Literal

from msgspec import Struct

from common.bus.topics.base import Command, State, topic
from common.position import Position

Mode = Literal["peace", "melee", "missile", "magic"]
Height = Literal["high", "middle", "low"]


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


@topic("sim.combat_report")
class CombatReport(Struct, frozen=True):
    """A blow or a spell between the character and another. A killing blow has none.

    The server gives only the other's name, so its guid is 0 where several could be meant.
    """

    account: str
    outcome: str  # damaged, restored, evaded, resisted or enchanted; more words may come
    source: int
    target: int
    name: str  # of the other, or the character's own if it did this to itself
    amount: int = 0
    vital: str = "health"
    damage_type: str = ""  # not known of spells
    critical: bool = False
    spell: str = ""


@topic("client.mode")
class SetMode(Command[None], frozen=True):
    mode: Mode


@topic("client.select")
class Select(Command[float | None], frozen=True):
    """Have the server keep telling this creature's health, in place of the last one's. Gives that health."""

    target: int = 0  # 0 is none


@topic("client.attack")
class Attack(Command[str], frozen=True):
    """Fight until the target is dead. Gives the server's sentence if the last blow was ours, or else ""."""

    target: int
    height: Height = "middle"
    power: float = 0.5
