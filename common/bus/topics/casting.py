"""Casting spells, and recalling."""

from typing import Final, Literal

from msgspec import Struct

from common.bus.topics.base import Command, topic

MAX_RETRIES: Final = 100
MAX_BUFFS: Final = 200

RecallPlace = Literal["lifestone", "marketplace", "house", "mansion", "hometown"]


class CastResult(Struct, frozen=True):
    """How a spell that was cast has ended. It is true only if the spell took effect."""

    spell: str  # its whole name
    outcome: str  # landed, resisted or missed

    @property
    def resisted(self) -> bool:
        return self.outcome == "resisted"

    def __bool__(self) -> bool:
        return self.outcome == "landed"


@topic("client.cast")
class Cast(Command[CastResult], frozen=True):
    spell: int | str  # an id, a name, or a name without its level for the best level
    target: int = 0  # 0 is the character itself, or no one for a projectile
    retries: int = 3  # after a fizzle
    approach: bool = False  # walk into range, and to where a projectile has a clear way


@topic("client.buff")
class Buff(Command[list[str]], frozen=True):
    """Cast the best level of each that would not last so many seconds more. Gives the names of those cast."""

    spells: tuple[int | str, ...]
    target: int = 0
    within: float = 300.0


@topic("client.recall")
class Recall(Command[None], frozen=True):
    place: RecallPlace = "lifestone"
