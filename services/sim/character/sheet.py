"""A character's attributes, vitals and skills as bots and windows see them."""

from typing import Final, Literal

from common.bus import topics
from common.messages.flags import SkillId, Training
from common.messages.stats import ATTRIBUTE_NAMES, VITAL_NAMES, Attribute, Skill, Vital
from common.rules.experience import cost_of_rank, skill_costs
from common.rules.stats import Stats

SKILL_NAMES: Final = {skill.value: skill.name.replace("_", " ").title() for skill in SkillId}
_TRAINING: Final[dict[int, Literal["trained", "specialized"]]] = {
    Training.TRAINED: "trained",
    Training.SPECIALISED: "specialized",
}


def rank_costs(stats: Stats, kind: topics.StatKind, id: int) -> tuple[int, ...]:
    """The total experience for each rank. Empty if the stat cannot be raised."""
    if not (table := stats.dats.experience_table()):
        return ()
    if kind == "skill":
        return skill_costs(table, stats.skills[id].training)
    return table.attributes if kind == "attribute" else table.vitals


def attribute_stat(stats: Stats, id: int) -> topics.Stat:
    ranks = _ranks(stats.attributes[id], rank_costs(stats, "attribute", id))
    return topics.Stat(id, ATTRIBUTE_NAMES[id].title(), stats.base_attribute(id), stats.attribute(id), *ranks)


def vital_stat(stats: Stats, id: int) -> topics.Stat:
    ranks = _ranks(stats.vitals[id], rank_costs(stats, "vital", id))
    return topics.Stat(id, VITAL_NAMES[id].title(), stats.base_vital(id), stats.max_vital(id), *ranks)


def skill_stat(stats: Stats, id: int) -> topics.SkillStat:
    skill, table = stats.skills[id], stats.dats.skill_table()
    definition = table.skills.get(id) if table else None
    return topics.SkillStat(
        id,
        definition.name if definition else SKILL_NAMES.get(id, f"Skill {id}"),
        stats.base_skill(id),
        stats.skill(id),
        *_ranks(skill, rank_costs(stats, "skill", id)),
        training=_TRAINING.get(skill.training, "untrained"),
        training_cost=definition.trained_cost if definition and skill.training not in _TRAINING else None,
    )


def _ranks(record: Attribute | Vital | Skill, costs: tuple[int, ...]) -> tuple[int, int, int | None]:
    return record.ranks, record.experience, cost_of_rank(costs, record.ranks + 1, record.experience)
