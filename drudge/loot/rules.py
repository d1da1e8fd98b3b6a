"""A loot profile's rules, and which of them decides about an item."""

from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import astuple

from drudge.loot.candidate import Candidate, NotAppraised
from drudge.loot.patterns import Pattern
from drudge.loot.requirements import Requirement, Unknown


class RuleAction(IntEnum):
    """Any other number leaves the item."""

    KEEP = 1
    SALVAGE = 2
    SELL = 3
    KEEP_UP_TO = 10


class LootRule(Struct, frozen=True, omit_defaults=True):
    name: str
    action: int
    requirements: tuple[Requirement | Unknown, ...]
    limit: int | None = None  # for KEEP_UP_TO

    @property
    def too_slow(self) -> bool:
        """Whether one of its patterns has been given up, so that it may miss what it is meant to match."""
        values = (value for requirement in self.requirements for value in astuple(requirement))
        return any(isinstance(value, Pattern) and value.too_slow for value in values)

    def matches(self, item: Candidate) -> bool:
        """Raises NotAppraised only if every requirement that needs no appraisal holds."""
        undecided = False
        for requirement in self.requirements:
            try:
                if not requirement.holds(item):
                    return False
            except NotAppraised:
                undecided = True
        if undecided:
            raise NotAppraised
        return True


def first_match(rules: Iterable[LootRule], item: Candidate) -> LootRule | None:
    return next((rule for rule in rules if rule.matches(item)), None)
