"""A creature's attributes, skills and maximum vitals, with and without its enchantments."""

from collections.abc import Callable
from typing import Final

from common.dat.library import Dats
from common.dat.tables import SkillFormula
from common.messages.flags import EnchantmentType, PropertyInt, SkillId, Training
from common.messages.stats import (
    COORDINATION,
    ENDURANCE,
    HEALTH,
    MANA,
    QUICKNESS,
    SELF,
    STAMINA,
    STRENGTH,
    Attribute,
    Skill,
    Vital,
)
from common.rules.enchantments import EnchantmentRegistry
from common.rules.float32 import float32, round_half_up

# For a world whose portal DAT lacks the tables.
_PLAIN_SKILLS: Final[dict[int, SkillFormula]] = {
    SkillId.RUN: SkillFormula(0, 1, 0, 1, QUICKNESS, 0),
    SkillId.JUMP: SkillFormula(0, 1, 1, 2, STRENGTH, COORDINATION),
}
_PLAIN_VITALS: Final = {
    HEALTH: SkillFormula(0, 1, 0, 2, ENDURANCE, 0),
    STAMINA: SkillFormula(0, 1, 0, 1, ENDURANCE, 0),
    MANA: SkillFormula(0, 1, 0, 1, SELF, 0),
}


def _skills(names: str) -> list[int]:
    return [SkillId[name] for name in names.upper().split()]


_MELEE_SKILLS: Final = _skills(
    "heavy_weapons light_weapons finesse_weapons two_handed_combat dual_wield "
    "axe dagger mace spear staff sword unarmed_combat"
)
_MISSILE_SKILLS: Final = _skills("missile_weapons bow crossbow sling thrown_weapon")
_ATTACK_SKILLS: Final = _MELEE_SKILLS + _MISSILE_SKILLS + _skills("life_magic war_magic void_magic")
_MAGIC_SKILLS: Final = _skills("creature_enchantment item_enchantment life_magic war_magic void_magic")
_DEFENSE_SKILLS: Final = _skills("melee_defense missile_defense magic_defense shield")
_AUGMENTATION_OF_SKILL: Final = {  # the integer property that adds 10 to it
    **dict.fromkeys(_MELEE_SKILLS, PropertyInt.AUGMENTATION_SKILLED_MELEE),
    **dict.fromkeys(_MISSILE_SKILLS, PropertyInt.AUGMENTATION_SKILLED_MISSILE),
    **dict.fromkeys(_MAGIC_SKILLS, PropertyInt.AUGMENTATION_SKILLED_MAGIC),
}
_GROUP_OF_SKILL: Final = {  # the flag of the enchantments that change all attacks, or all defences
    **dict.fromkeys(_ATTACK_SKILLS, EnchantmentType.ATTACK_SKILLS.value),
    **dict.fromkeys(_DEFENSE_SKILLS, EnchantmentType.DEFENSE_SKILLS.value),
}
# The integer properties on which any figure depends.
AUGMENTATIONS: Final = frozenset(
    {
        *_AUGMENTATION_OF_SKILL.values(),
        PropertyInt.ALL_SKILLS_BONUS,
        PropertyInt.CARRYING_AUGMENTATIONS,
        PropertyInt.ENLIGHTENMENT,
        PropertyInt.GEAR_MAX_HEALTH,
        PropertyInt.JACK_OF_ALL_TRADES,
        PropertyInt.SPECIALISED_SKILLS_BONUS,
    }
)
_ADDS_TO_SKILLS: Final = (EnchantmentType.SKILL | EnchantmentType.ADDITIVE).value
_UNTRAINED: Final = Skill()
_NO_ATTRIBUTE: Final = Attribute()


class Stats:
    """The numbers that the server keeps, which anyone may change, and what follows from them.

    A `base` figure leaves out enchantments and vitae.
    """

    def __init__(
        self,
        dats: Dats,
        attributes: dict[int, Attribute],
        vitals: dict[int, Vital],
        skills: dict[int, Skill],
        ints: dict[int, int],
    ) -> None:
        """`ints` are the integer properties, among which are the augmentations."""
        self.dats = dats
        self.attributes, self.vitals, self.skills, self.ints = attributes, vitals, skills, ints
        self.enchantments = EnchantmentRegistry(self._in_a_set)

    def base_attribute(self, id: int) -> int:
        attribute = self.attributes.get(id, _NO_ATTRIBUTE)
        return attribute.start + attribute.ranks

    def attribute(self, id: int) -> int:
        base = self.base_attribute(id)
        factor, additions = self.enchantments.modifiers(EnchantmentType.ATTRIBUTE, id)
        total = float32(base * factor) + sum(map(int, additions))
        return max(round_half_up(total), 10 if base >= 10 else 1)

    def base_skill(self, id: int) -> int:
        return self._skill_from(self.base_attribute, id)

    def skill(self, id: int) -> int:
        factor, additions = self.enchantments.modifiers(EnchantmentType.SKILL, id)
        addition = sum(map(int, additions))
        if group := _GROUP_OF_SKILL.get(id):
            addition += round(sum(self.enchantments.values(_ADDS_TO_SKILLS | group, 0)))
        bonus = 5 * self._int(PropertyInt.JACK_OF_ALL_TRADES)
        if self.skills.get(id, _UNTRAINED).training == Training.SPECIALISED:
            bonus += 2 * self._int(PropertyInt.SPECIALISED_SKILLS_BONUS)
        scaled = self._scaled(self._skill_from(self.attribute, id), factor)
        return max(round_half_up(float32(scaled + bonus) + addition), 0)

    def base_vital(self, id: int) -> int:
        return self._vital_from(self.base_attribute, id)

    def max_vital(self, id: int) -> int:
        total = self._vital_from(self.attribute, id)
        factor, additions = self.enchantments.modifiers(EnchantmentType.VITAL, id)
        return max(round_half_up(self._scaled(total, factor) + sum(additions)), 5 if total >= 5 else 1)

    def capacity(self) -> int:
        """The burden that counts as 100 %."""
        augmented = min(max(30 * self._int(PropertyInt.CARRYING_AUGMENTATIONS), 0), 150)
        return self.attribute(STRENGTH) * (150 + augmented)

    def _scaled(self, total: int, factor: float) -> float:
        return float32(float32(total * factor) * self.enchantments.vitae)

    def _skill_from(self, attribute: Callable[[int], int], id: int) -> int:
        skill = self.skills.get(id, _UNTRAINED)
        total = skill.initial + skill.ranks + self._int(PropertyInt.ALL_SKILLS_BONUS)
        if augmentation := _AUGMENTATION_OF_SKILL.get(id):
            total += 10 * self._int(augmentation)
        if skill.training >= Training.TRAINED:
            total += self._int(PropertyInt.ENLIGHTENMENT)
        return total + _attribute_part(self._skill_formula(id, skill.training), attribute)

    def _skill_formula(self, id: int, training: int) -> SkillFormula | None:
        """None for a skill that cannot be used with so little training."""
        table = self.dats.skill_table()
        if not (definition := table.skills.get(id) if table else None):
            return _PLAIN_SKILLS.get(id)
        usable = training >= Training.TRAINED or training == definition.least_training == Training.UNTRAINED
        return definition.formula if usable else None

    def _vital_from(self, attribute: Callable[[int], int], id: int) -> int:
        vital, table = self.vitals[id], self.dats.vital_table()
        formulas = (
            {HEALTH: table.health, STAMINA: table.stamina, MANA: table.mana} if table else _PLAIN_VITALS
        )
        total = vital.start + vital.ranks + _attribute_part(formulas[id], attribute)
        if id == HEALTH:
            total += 2 * self._int(PropertyInt.ENLIGHTENMENT) + self._int(PropertyInt.GEAR_MAX_HEALTH)
        return total

    def _int(self, key: int) -> int:
        return self.ints.get(key, 0)

    def _in_a_set(self, spell: int) -> bool:
        table = self.dats.spell_table()
        return table is not None and spell in table.set_spells


def _attribute_part(formula: SkillFormula | None, attribute: Callable[[int], int]) -> int:
    if formula is None:
        return 0
    used = (formula.first_attribute, formula.second_attribute)
    return formula.apply({id: attribute(id) for id in used if id})
