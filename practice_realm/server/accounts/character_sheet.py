"""The numbers of a character or a creature: attributes, vitals, skills, experience, options and spells."""

from typing import Final, Self

from msgspec.structs import replace

from common.dat.creation import Heritage
from common.dat.library import Dats
from common.messages import stats
from common.messages.flags import (
    PropertyInt,
    PropertyInt64,
    PropertyPosition,
    PropertyString,
    SkillId,
    Training,
)
from common.messages.login import CharacterCreate
from common.messages.options import CharacterOption, is_on
from common.messages.stats import PlayerDescription
from common.position import Position
from common.rules.stats import Stats
from practice_realm.content.weenies import WeenieTemplate

_ATTRIBUTE_CREDITS: Final = 330  # in a world without a character-creation table
_NEW_OPTIONS: Final = stats.Options(first=0x50C4A54A, second=0x02948700)
_NEW_SKILLS: Final[dict[int, stats.Skill]] = {
    Training.TRAINED: stats.Skill(ranks=5, training=Training.TRAINED, experience=526),
    Training.SPECIALISED: stats.Skill(training=Training.SPECIALISED, initial=10),
}


class CharacterSheet(Stats):
    """Changing a sheet tells no client. `Combatant` and the rules make the changes that must be told."""

    def __init__(
        self,
        dats: Dats,
        attributes: dict[int, int],
        vitals: dict[int, int],
        skills: dict[int, stats.Skill],
        ints: dict[int, int],
    ) -> None:
        """Attributes and vitals are given by their starting values. The vitals start full."""
        super().__init__(
            dats,
            {id: stats.Attribute(start=attributes.get(id, 0)) for id in stats.ATTRIBUTES},
            {id: stats.Vital(start=vitals.get(id, 0)) for id in stats.VITALS},
            skills,
            ints,
        )
        self.total_xp = self.unspent_xp = 0
        self.options = _NEW_OPTIONS
        self.spells: set[int] = set()
        self.carried = 0  # units of burden
        self.last_outside_death: Position | None = None
        self.protection = 0.0  # seconds for which the life stone still shields it
        for vital in stats.VITALS:
            self.set_current(vital, self.max_vital(vital))

    @classmethod
    def of_request(cls, dats: Dats, request: CharacterCreate) -> Self | None:
        """A new character's sheet, or None if it asks for more than the world's tables allow."""
        body = (request.strength, request.endurance, request.quickness, request.coordination)
        attributes = dict(zip(stats.ATTRIBUTES, (*body, request.focus, request.willpower), strict=True))
        asked = {id: level for id, level in enumerate(request.training) if level}
        budget, credits = _ATTRIBUTE_CREDITS, 0
        if creation := dats.creation_table():
            heritage = creation.heritages.get(request.heritage)
            if heritage is None or request.gender not in heritage.sexes:
                return None
            budget, credits = heritage.attribute_credits, _credits_left(dats, heritage, asked)
        in_range = all(10 <= value <= 100 for value in attributes.values())
        if not in_range or sum(attributes.values()) > budget or credits < 0 or max(request.training) > 3:
            return None
        table = dats.skill_table()
        known = (SkillId.JUMP.value, SkillId.RUN.value, *(table.skills if table else ()), *asked)
        skills = {id: _NEW_SKILLS.get(asked.get(id, 0), stats.Skill()) for id in known}
        ints: dict[int, int] = {
            PropertyInt.LEVEL: 1,
            PropertyInt.JACK_OF_ALL_TRADES: 1,
            PropertyInt.AVAILABLE_SKILL_CREDITS: credits,
        }
        return cls(dats, attributes, {}, skills, ints)

    @classmethod
    def of_template(cls, dats: Dats, template: WeenieTemplate) -> Self:
        skills = {
            id: stats.Skill(training=skill.training, initial=skill.initial)
            for id, skill in template.skills.items()
        }
        return cls(dats, template.attributes, template.vitals, skills, dict(template.ints))

    @property
    def level(self) -> int:
        return self.ints.get(PropertyInt.LEVEL, 1)

    @property
    def credits(self) -> int:
        return self.ints.get(PropertyInt.AVAILABLE_SKILL_CREDITS, 0)

    @property
    def deaths(self) -> int:
        return self.ints.get(PropertyInt.NUM_DEATHS, 0)

    @property
    def burden(self) -> float:
        """1.0 is 100 %."""
        return self.carried / self.capacity()

    def current(self, vital: int) -> int:
        return self.vitals[vital].current

    def set_current(self, vital: int, value: int) -> None:
        self.vitals[vital] = replace(self.vitals[vital], current=value)

    def is_trained(self, skill: int) -> bool:
        return skill in self.skills and self.skills[skill].training >= Training.TRAINED

    def option(self, option: CharacterOption) -> bool:
        return is_on(self.options, option)

    def description(self, name: str) -> PlayerDescription:
        death = self.last_outside_death
        properties = stats.Properties(
            ints={**self.ints, PropertyInt.BURDEN: self.carried},
            int64s={
                PropertyInt64.TOTAL_EXPERIENCE: self.total_xp,
                PropertyInt64.AVAILABLE_EXPERIENCE: self.unspent_xp,
            },
            strings={PropertyString.NAME: name},
            positions={PropertyPosition.LAST_OUTSIDE_DEATH: death} if death else {},
        )
        spells = dict.fromkeys(sorted(self.spells), 2.0)
        enchantments = self.enchantments.described(0.0)
        return PlayerDescription(
            properties, self.attributes, self.vitals, self.skills, spells, enchantments, self.options
        )


def _credits_left(dats: Dats, heritage: Heritage, asked: dict[int, int]) -> int:
    """Negative if the skills cost too much, or one of them does not exist."""
    table = dats.skill_table()
    costs = {
        id: (skill.trained_cost, skill.specialized_cost - skill.trained_cost)
        for id, skill in (table.skills if table else {}).items()
    }
    costs |= {cost.skill: (cost.trained, cost.specialized) for cost in heritage.skill_costs}
    if asked.keys() - costs.keys():
        return -1
    return heritage.skill_credits - sum(sum(costs[id][: level - 1]) for id, level in asked.items())
