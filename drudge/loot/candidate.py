"""An item that a loot profile is to judge, with all that its rules may ask about."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo
from common.messages.objects import Weenie
from drudge.loot.colours import Colour
from drudge.loot.patterns import Pattern

_MAGICAL = 0x1  # of a weenie's interface effects


class NotAppraised(Exception):
    """A requirement has asked for something that only an appraisal tells."""


class TooSlow(Exception):
    """The patterns have used up the time that one item may take."""


class Dye(NamedTuple):
    """One palette slot of an item's model."""

    palette: int
    colour: Colour | None  # None if the DAT files lack the palette


class Looter(NamedTuple):
    level: int
    free_main_slots: int
    base_skills: Mapping[int, int]
    buffed_skills: Mapping[int, int]


@dataclass(frozen=True, slots=True)
class Candidate:
    weenie: Weenie
    looter: Looter
    slot: int = 0  # in its container
    dyes: tuple[Dye, ...] = ()
    appraisal: AppraisalInfo | None = None
    names_of_spells: Mapping[int, str] = field(default_factory=dict)
    deadline: float = math.inf  # for searching patterns, in the thread's CPU seconds

    @property
    def magical(self) -> bool:
        return bool((self.weenie.ui_effects or 0) & _MAGICAL)

    def appraised(self) -> AppraisalInfo:
        if self.appraisal is None:
            raise NotAppraised
        return self.appraisal

    def spell_ids(self) -> list[int]:
        """Its own spells, without those that somebody has cast on it."""
        return [spell for spell in self.appraised().spells if not spell & ENCHANTED_WITH]

    def spell_names(self) -> list[str]:
        return [self.names_of_spells.get(spell, "") for spell in self.spell_ids()]

    def search(self, pattern: Pattern, text: str) -> bool:
        if time.thread_time() > self.deadline:
            raise TooSlow
        return pattern.found_in(text)
