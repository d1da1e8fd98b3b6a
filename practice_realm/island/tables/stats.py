"""The tables of vitals, skills and experience."""

from typing import Final

from common.dat import tables
from common.dat.tables import ExperienceTable, SkillDefinition, SkillFormula, SkillTable, VitalTable
from common.messages.flags import SkillId, Training
from common.messages.stats import COORDINATION, ENDURANCE, FOCUS, QUICKNESS, SELF, STRENGTH
from practice_realm.island.ids import SetupId

_COMBAT, _OTHER, _MAGIC = 1, 2, 3  # the categories of skill
_SPECIALIZING: Final = 4  # credits, on top of training
_TOP_RANK: Final = 150
_TOP_LEVEL: Final = 100
_FIFTH_TRAINED_RANK: Final = 526  # ACE gives a skill that is trained at creation 5 ranks and this experience


def _formula(divisor: int, first: int, second: int = 0) -> SkillFormula:
    return SkillFormula(0, 1, 1 if second else 0, divisor, first, second)


_BY_PRACTICE_ALONE: Final = SkillFormula(0, 0, 0, 1, 0, 0)
_SPELLCASTING: Final = _formula(2, FOCUS, SELF)  # twice retail's, so that a beginner seldom fizzles

# Each skill's category, the credits that training it costs, its formula, and what its icon shows.
_SKILLS: Final = {
    SkillId.MELEE_DEFENSE: (_COMBAT, 4, _formula(3, QUICKNESS, COORDINATION), SetupId.HELM),
    SkillId.MISSILE_DEFENSE: (_COMBAT, 4, _formula(5, QUICKNESS, COORDINATION), SetupId.ARROW),
    SkillId.LIGHT_WEAPONS: (_COMBAT, 4, _formula(3, STRENGTH, COORDINATION), SetupId.SWORD),
    SkillId.HEAVY_WEAPONS: (_COMBAT, 4, _formula(3, STRENGTH, COORDINATION), SetupId.AXE),
    SkillId.FINESSE_WEAPONS: (_COMBAT, 4, _formula(3, QUICKNESS, COORDINATION), SetupId.DAGGER),
    SkillId.MISSILE_WEAPONS: (_COMBAT, 4, _formula(2, COORDINATION), SetupId.BOW),
    SkillId.SHIELD: (_COMBAT, 2, _formula(2, STRENGTH, COORDINATION), SetupId.SHIELD),
    SkillId.CREATURE_ENCHANTMENT: (_MAGIC, 4, _SPELLCASTING, SetupId.WILLOW_TALISMAN),
    SkillId.ITEM_ENCHANTMENT: (_MAGIC, 4, _SPELLCASTING, SetupId.RING),
    SkillId.LIFE_MAGIC: (_MAGIC, 4, _SPELLCASTING, SetupId.HERB),
    SkillId.WAR_MAGIC: (_MAGIC, 4, _SPELLCASTING, SetupId.FLAME_BOLT),
    SkillId.MANA_CONVERSION: (_MAGIC, 4, _formula(6, FOCUS, SELF), SetupId.MANA_POTION),
    SkillId.MAGIC_DEFENSE: (_MAGIC, 0, _formula(7, FOCUS, SELF), SetupId.AMULET),
    SkillId.ARCANE_LORE: (_MAGIC, 0, _formula(3, FOCUS), SetupId.WAND),
    SkillId.HEALING: (_OTHER, 2, _formula(3, FOCUS, COORDINATION), SetupId.HEALING_KIT),
    SkillId.JUMP: (_OTHER, 0, _formula(2, STRENGTH, COORDINATION), SetupId.LEGGINGS),
    SkillId.RUN: (_OTHER, 0, _formula(1, QUICKNESS), SetupId.SHOES),
    SkillId.ASSESS_CREATURE: (_OTHER, 2, _BY_PRACTICE_ALONE, SetupId.DRUDGE),
    SkillId.ASSESS_PERSON: (_OTHER, 2, _BY_PRACTICE_ALONE, SetupId.HUMAN),
    SkillId.LOYALTY: (_OTHER, 0, _BY_PRACTICE_ALONE, SetupId.TOKEN),
    SkillId.SALVAGING: (_OTHER, 0, _BY_PRACTICE_ALONE, SetupId.SALVAGE_TOOL),
}
# The island has no use for the rest, but a request for a new character names every skill that is not retired.
_UNUSED: Final = dict.fromkeys(
    map(SkillId, (18, 20, 23, 28, 29, 30, 35, 37, 38, 39, 41, 43, 49, 50, 51, 52, 54)),
    (_OTHER, 2, _BY_PRACTICE_ALONE, SetupId.BAG),
)


def _skill(id: SkillId, category: int, cost: int, formula: SkillFormula, shown: SetupId) -> SkillDefinition:
    words = id.name.replace("_", " ")
    least = Training.TRAINED if id is SkillId.HEALING else Training.UNTRAINED
    costs = (cost, cost + _SPECIALIZING)
    about = f"How good you are at {words.lower()}."
    return SkillDefinition(
        about, words.title(), shown.icon, *costs, category, 1, least, formula, 0.0, 0.0, 1.0
    )


def _ranks(fifth: int) -> tuple[int, ...]:
    """The total cost of each rank, on a curve through this cost of the fifth."""
    return tuple(round(fifth * (rank / 5) ** 1.5 * 1.04 ** (rank - 5)) for rank in range(_TOP_RANK + 1))


def stat_tables() -> tuple[VitalTable, SkillTable, ExperienceTable]:
    levels = range(_TOP_LEVEL + 1)
    return (
        VitalTable(tables.VITAL_TABLE_ID, _formula(2, ENDURANCE), _formula(1, ENDURANCE), _formula(1, SELF)),
        SkillTable(
            tables.SKILL_TABLE_ID, {id: _skill(id, *row) for id, row in sorted((_SKILLS | _UNUSED).items())}
        ),
        ExperienceTable(
            tables.EXPERIENCE_TABLE_ID,
            attributes=_ranks(900),
            vitals=_ranks(600),
            trained_skills=_ranks(_FIFTH_TRAINED_RANK),
            specialized_skills=_ranks(260),
            levels=tuple(round(50 * max(level - 1, 0) ** 2.4) * 10 for level in levels),
            skill_credits=tuple(int(level > 1 and (level <= 10 or level % 5 == 0)) for level in levels),
        ),
    )
