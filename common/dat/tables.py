"""The records that occur once: the skill table, and each file's iteration (its patch level)."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Reader
from common.dat import fields

SKILL_TABLE_ID: Final = 0x0E000004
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
        """The part of a skill that comes from these attribute values. Halves round up."""
        if self.divisor == 0:
            return 0
        total = (
            self.constant
            + self.first_factor * attributes.get(self.first_attribute, 0)
            + self.second_factor * attributes.get(self.second_attribute, 0)
        )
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


class Iteration(Struct, frozen=True, gc=False):
    """Which patches a file has had."""

    total: int
    runs: tuple[tuple[int, int], ...]  # first iteration, length


def read_skill_table(r: Reader) -> SkillTable:
    id, count, _buckets = r.u32(), r.u16(), r.u16()
    return SkillTable(id, dict(fields.several(r, count, lambda r: (r.u32(), _read_skill(r)))))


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
    return SkillDefinition._make((*head, SkillFormula(*fields.u32s(r, 6)), r.f64(), r.f64(), r.f64()))
