"""A character's numbers: attributes, skills, vitals and enchantments."""

from dataclasses import dataclass, field
from typing import Final, Self

from msgspec.structs import replace

from common.dat.tables import SkillFormula, SkillTable
from common.messages import stats
from common.messages.flags import PropertyInt, SkillId, Training
from common.messages.login import CharacterCreate
from common.messages.stats import Enchantment, PlayerDescription

_CARRIED: Final = 880  # the burden of the starting kit
_HERITAGE_BONUS: Final = 5  # what Jack of All Trades adds to every skill
_PLAIN_FORMULAS: Final[dict[int, SkillFormula]] = {  # for a world without a skill table
    SkillId.RUN: SkillFormula(0, 1, 0, 1, stats.QUICKNESS, 0),
    SkillId.JUMP: SkillFormula(0, 1, 1, 2, stats.STRENGTH, stats.COORDINATION),
}
_SKILLS: Final[dict[int, stats.Skill]] = {
    Training.TRAINED: stats.Skill(ranks=5, training=Training.TRAINED, experience=526),
    Training.SPECIALISED: stats.Skill(training=Training.SPECIALISED, initial=10),
}


@dataclass(slots=True)
class CharacterSheet:
    attributes: dict[int, int]
    skills: dict[int, stats.Skill]
    vitals: dict[int, int] = field(default_factory=dict)  # as they are now
    buffs: dict[int, tuple[float, Enchantment]] = field(default_factory=dict)  # by skill: when cast, and what

    @classmethod
    def of(cls, request: CharacterCreate) -> Self:
        body = (request.strength, request.endurance, request.quickness, request.coordination)
        sheet = cls(
            dict(zip(stats.ATTRIBUTES, (*body, request.focus, request.willpower), strict=True)),
            {id: _SKILLS.get(level, stats.Skill()) for id, level in enumerate(request.training) if level},
        )
        sheet.vitals = {vital: sheet.maximum(vital) for vital in stats.VITALS}
        return sheet

    @property
    def burden(self) -> float:
        return _CARRIED / (150 * self.attributes[stats.STRENGTH])

    def maximum(self, vital: int) -> int:
        value = self.attributes[stats.SELF if vital == stats.MANA else stats.ENDURANCE]
        return (value + 1) // 2 if vital == stats.HEALTH else value

    def skill(self, id: int, table: SkillTable | None) -> int:
        """Run or Jump, with everything that adds to it."""
        formula = table.skills[id].formula if table and id in table.skills else _PLAIN_FORMULAS[id]
        learned = self.skills.get(id, stats.Skill())
        buff = round(self.buffs[id][1].value) if id in self.buffs else 0
        return max(
            formula.apply(self.attributes) + learned.initial + learned.ranks + _HERITAGE_BONUS + buff, 0
        )

    def description(self, name: str, now: float) -> PlayerDescription:
        buffs = tuple(replace(buff, start=cast - now) for cast, buff in self.buffs.values())
        return PlayerDescription(
            stats.Properties(
                ints={PropertyInt.BURDEN: _CARRIED, PropertyInt.LEVEL: 1, PropertyInt.JACK_OF_ALL_TRADES: 1},
                strings={1: name},
            ),
            {key: stats.Attribute(start=value) for key, value in self.attributes.items()},
            {key: stats.Vital(current=value) for key, value in self.vitals.items()},
            {SkillId.JUMP: stats.Skill(), SkillId.RUN: stats.Skill(), **self.skills},
            enchantments=stats.Enchantments(additive=buffs),
        )
