"""The character sheet: attributes, skills, experience and options."""

from typing import ClassVar, Literal

from msgspec import Struct, field

from common.bus.topics.base import Command, State, topic

StatKind = Literal["attribute", "vital", "skill"]


class Stat(Struct, frozen=True, gc=False):
    """An attribute, a skill, or the maximum of a vital."""

    id: int
    name: str
    base: int  # without enchantments and vitae
    current: int
    ranks: int = 0  # how often it has been raised
    xp: int = 0  # spent on it
    next_rank_xp: int | None = None  # what one more rank costs; None if it cannot be raised


class SkillStat(Stat, frozen=True, gc=False):
    training: Literal["untrained", "trained", "specialized"] = "untrained"
    training_cost: int | None = None  # in skill credits; None if it cannot be trained, or is already


@topic("sim.attributes")
class Attributes(State, frozen=True):
    bulky: ClassVar[bool] = True
    attributes: tuple[Stat, ...] = ()
    vitals: tuple[Stat, ...] = ()


@topic("sim.skills")
class Skills(State, frozen=True):
    bulky: ClassVar[bool] = True
    skills: tuple[SkillStat, ...] = ()


@topic("sim.progress")
class Progress(State, frozen=True):
    level: int = 0
    total_xp: int = 0
    unspent_xp: int = 0
    next_level_xp: int | None = None  # what the next level still takes; None if there is none
    skill_credits: int = 0
    vitae: float = 1.0


@topic("sim.options")
class CharacterOptions(State, frozen=True):
    bulky: ClassVar[bool] = True
    options: dict[str, bool] = field(default_factory=dict)


@topic("client.spend_xp")
class SpendExperience(Command[None], frozen=True):
    kind: StatKind
    stat: int
    ranks: int = 1


@topic("client.train")
class Train(Command[None], frozen=True):
    skill: int


@topic("client.set_option")
class SetOption(Command[None], frozen=True):
    name: str
    on: bool
