"""From the server's raw numbers about a character to the run rate, the jump skill and the vitals."""

import math
from typing import Final

import msgspec

from common.bus import topics
from common.dat.tables import SkillFormula, SkillTable
from common.messages import stats
from common.messages.flags import EnchantmentType, PropertyInt, SkillId, Training
from common.messages.stats import COORDINATION, ENDURANCE, HEALTH, MANA, QUICKNESS, SELF, STAMINA, STRENGTH
from services.sim.motion import formulas

_FORMULAS_WITHOUT_A_TABLE: Final[dict[int, SkillFormula]] = {
    SkillId.RUN: SkillFormula(0, 1, 0, 1, QUICKNESS, 0),
    SkillId.JUMP: SkillFormula(0, 1, 1, 2, STRENGTH, COORDINATION),
}
_VITAL_FORMULAS: Final = {
    HEALTH: SkillFormula(0, 1, 0, 2, ENDURANCE, 0),
    STAMINA: SkillFormula(0, 1, 0, 1, ENDURANCE, 0),
    MANA: SkillFormula(0, 1, 0, 1, SELF, 0),
}
_VITAE_SPELL: Final = 666

CHANGES: Final = (
    stats.UpdateInt,
    stats.UpdateSkill,
    stats.UpdateAttribute,
    stats.UpdateVital,
    stats.UpdateCurrentVital,
    stats.AddEnchantment,
    stats.AddEnchantments,
    stats.RemoveEnchantment,
    stats.RemoveEnchantments,
    stats.PurgeEnchantments,
    stats.PurgeBadEnchantments,
)


class CharacterStats:
    def __init__(
        self, description: stats.PlayerDescription, skill_table: SkillTable | None, now: float
    ) -> None:
        self._ints = dict(description.properties.ints)
        self._attributes = dict(description.attributes)
        self._vitals = dict(description.vitals)
        self._skills = dict(description.skills)
        self._formulas = dict(_FORMULAS_WITHOUT_A_TABLE)
        if skill_table:
            self._formulas |= {id: skill.formula for id, skill in skill_table.skills.items()}
        self._enchantments: dict[tuple[int, int], stats.Enchantment] = {}
        self._enchant(description.enchantments.all, now)

    def apply(self, change: object, now: float) -> None:
        """Takes in one of the CHANGES."""
        match change:
            case stats.UpdateInt():
                self._ints[change.key] = change.value
            case stats.UpdateSkill():
                self._skills[change.key] = change.skill
            case stats.UpdateAttribute():
                self._attributes[change.key] = change.attribute
            case stats.UpdateVital():
                self._vitals[change.key] = change.vital
            case stats.UpdateCurrentVital():
                if vital := self._vitals.get(change.key - 1):
                    self._vitals[change.key - 1] = msgspec.structs.replace(vital, current=change.current)
            case stats.AddEnchantment():
                self._enchant((change.enchantment,), now)
            case stats.AddEnchantments():
                self._enchant(change.enchantments, now)
            case stats.RemoveEnchantment():
                self._disenchant(((change.spell, change.layer),))
            case stats.RemoveEnchantments():
                self._disenchant(change.spells)
            case stats.PurgeEnchantments() | stats.PurgeBadEnchantments():
                spared = EnchantmentType.VITAE | EnchantmentType.COOLDOWN
                if isinstance(change, stats.PurgeBadEnchantments):
                    spared |= EnchantmentType.BENEFICIAL
                self._enchantments = {
                    key: e for key, e in self._enchantments.items() if e.duration < 0 or e.type & spared
                }

    def abilities(self) -> formulas.Abilities:
        burden, stamina = self.burden(), self._vitals[STAMINA].current
        return formulas.Abilities(
            formulas.run_rate(self.skill(SkillId.RUN), burden, stamina),
            self.skill(SkillId.JUMP),
            burden,
            stamina,
        )

    def attribute(self, id: int) -> int:
        base = self._attributes[id].start + self._attributes[id].ranks
        factor, addition = self._modifiers(EnchantmentType.ATTRIBUTE, id)
        return max(_round(base * factor + addition), 10 if base >= 10 else 1)

    def skill(self, id: int) -> int:
        skill = self._skills.get(id, stats.Skill())
        base = (
            self._from_attributes(self._formulas[id])
            + skill.initial
            + skill.ranks
            + self._int(PropertyInt.ALL_SKILLS_BONUS)
        )
        base += self._int(PropertyInt.ENLIGHTENMENT) * (skill.training >= Training.TRAINED)
        bonus = 5 * self._int(PropertyInt.JACK_OF_ALL_TRADES)
        bonus += (
            2 * self._int(PropertyInt.SPECIALISED_SKILLS_BONUS) * (skill.training == Training.SPECIALISED)
        )
        factor, addition = self._modifiers(EnchantmentType.SKILL, id)
        return max(_round(base * factor * self._vitae() + bonus + addition), 0)

    def vital(self, id: int) -> topics.Vital:
        vital = self._vitals[id]
        base = self._from_attributes(_VITAL_FORMULAS[id]) + vital.start + vital.ranks
        base += (2 * self._int(PropertyInt.ENLIGHTENMENT) + self._int(PropertyInt.GEAR_MAX_HEALTH)) * (
            id == HEALTH
        )
        factor, addition = self._modifiers(EnchantmentType.VITAL, id)
        # A server may have its own formulas, and nothing is ever above its maximum.
        return topics.Vital(
            vital.current, max(_round(base * factor * self._vitae() + addition), vital.current)
        )

    def burden(self) -> float:
        """1.0 is 100 %."""
        per_strength = 150 + min(max(30 * self._int(PropertyInt.CARRYING_AUGMENTATIONS), 0), 150)
        return max(self._int(PropertyInt.BURDEN), 0) / (self.attribute(STRENGTH) * per_strength)

    def _int(self, key: int) -> int:
        return self._ints.get(key, 0)

    def _from_attributes(self, formula: SkillFormula) -> int:
        used = {formula.first_attribute, formula.second_attribute} & self._attributes.keys()
        return formula.apply({id: self.attribute(id) for id in used})

    def _enchant(self, enchantments: tuple[stats.Enchantment, ...], now: float) -> None:
        for each in enchantments:
            if abs(each.value) < 1e6:  # and so no NaN
                self._enchantments[each.spell, each.layer] = msgspec.structs.replace(
                    each, start=now + each.start
                )

    def _disenchant(self, spells: tuple[tuple[int, int], ...]) -> None:
        # There is only ever one vitae, and its removal may name another layer.
        doomed = {
            key for key in self._enchantments for s in spells if key == s or key[0] == s[0] == _VITAE_SPELL
        }
        self._enchantments = {key: each for key, each in self._enchantments.items() if key not in doomed}

    def _vitae(self) -> float:
        return next((each.value for each in self._enchantments.values() if each.spell == _VITAE_SPELL), 1.0)

    def _modifiers(self, kind: int, key: int) -> tuple[float, float]:
        """The factor and the addition. In each category only the strongest spell counts, then the latest."""
        relevant = [
            each
            for each in self._enchantments.values()
            if each.type & kind and each.spell != _VITAE_SPELL
            if each.key == key or (each.key == 0 and each.type & EnchantmentType.MULTIPLE_STAT)
        ]
        relevant.sort(key=lambda each: (each.power, each.start))
        factors = {
            each.category: each.value for each in relevant if each.type & EnchantmentType.MULTIPLICATIVE
        }
        additions = {each.category: each.value for each in relevant if each.type & EnchantmentType.ADDITIVE}
        return min(max(math.prod(factors.values()), 0.0), 1e6), sum(additions.values())


def _round(value: float) -> int:
    return math.floor(value + 0.5 + 1e-4)  # ACE's 32-bit product can land on a half that ours falls short of
