"""The tables of skills, vitals, experience and combat manoeuvres, and a file's iteration."""

import struct
from collections.abc import Mapping
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Reader
from common.dat import fields

VITAL_TABLE_ID: Final = 0x0E000003
SKILL_TABLE_ID: Final = 0x0E000004
EXPERIENCE_TABLE_ID: Final = 0x0E000018
ITERATION_ID: Final = 0xFFFF0001


class SkillFormula(NamedTuple):
    """Attributes 1 to 6 are strength, endurance, quickness, coordination, focus and self."""

    constant: int
    first_factor: int
    second_factor: int
    divisor: int
    first_attribute: int
    second_attribute: int

    def apply(self, attributes: Mapping[int, int]) -> int:
        """The part of a skill that comes from these attribute values. Halves round up.

        ACE ignores the constant and the factors, except that a first factor of 0 means no such part.
        """
        if self.first_factor == 0 or self.divisor == 0:
            return 0
        total = attributes.get(self.first_attribute, 0) + attributes.get(self.second_attribute, 0)
        return (2 * total + self.divisor) // (2 * self.divisor)


class SkillDefinition(NamedTuple):
    description: str
    name: str
    icon: int
    trained_cost: int
    specialized_cost: int
    category: int
    use: int
    least_training: int
    formula: SkillFormula
    upper_bound: float
    lower_bound: float
    learning: float


class SkillTable(Struct, frozen=True, gc=False):
    id: int
    skills: dict[int, SkillDefinition]


class VitalTable(Struct, frozen=True, gc=False):
    id: int
    health: SkillFormula
    stamina: SkillFormula
    mana: SkillFormula


class ExperienceTable(Struct, frozen=True, gc=False):
    """The total experience that each rank or level takes, from rank or level 0."""

    id: int
    attributes: tuple[int, ...]
    vitals: tuple[int, ...]
    trained_skills: tuple[int, ...]
    specialized_skills: tuple[int, ...]
    levels: tuple[int, ...]
    skill_credits: tuple[int, ...]  # what reaching each level gives


class Manoeuvre(NamedTuple):
    stance: int
    height: int  # 1 high, 2 middle, 3 low
    attack_type: int
    least_skill: int
    motion: int


class CombatTable(Struct, frozen=True, gc=False):
    """The motion with which a creature makes each kind of blow."""

    id: int
    manoeuvres: tuple[Manoeuvre, ...]


class Iteration(Struct, frozen=True, gc=False):
    """Which patches a file has had."""

    total: int
    runs: tuple[tuple[int, int], ...]  # first iteration, length


def read_skill_table(r: Reader) -> SkillTable:
    return SkillTable(r.u32(), fields.hash_table(r, _read_skill))


def read_vital_table(r: Reader) -> VitalTable:
    return VitalTable(r.u32(), _read_formula(r), _read_formula(r), _read_formula(r))


def read_experience_table(r: Reader) -> ExperienceTable:
    id, *top_ranks, top_level = fields.u32s(r, 6)
    attributes, vitals, trained, specialized = (fields.u32s(r, top + 1) for top in top_ranks)
    levels = tuple([total for (total,) in struct.iter_unpack("<Q", r.take(8 * (top_level + 1)))])
    return ExperienceTable(id, attributes, vitals, trained, specialized, levels, fields.u32s(r, len(levels)))


def read_combat_table(r: Reader) -> CombatTable:
    return CombatTable(r.u32(), fields.listed(r, lambda r: Manoeuvre(*fields.u32s(r, 5))))


def read_iteration(r: Reader) -> Iteration:
    total = left = r.i32()
    runs = []
    while left > 0:
        item = r.i32()
        runs.append((r.i32(), -item) if item < 0 else (item, 1))
        left -= runs[-1][1]
    return Iteration(total, tuple(runs))


def _read_skill(r: Reader) -> SkillDefinition:
    head = (fields.string(r), fields.string(r), *fields.u32s(r, 6))
    return SkillDefinition._make((*head, _read_formula(r), r.f64(), r.f64(), r.f64()))


def _read_formula(r: Reader) -> SkillFormula:
    return SkillFormula(*fields.u32s(r, 6))
