"""Publishes the character sheet. Each message has only the part that it can change worked out again."""

from typing import Final

from msgspec.structs import replace

from common.bus import topics
from common.handlers import on
from common.messages import properties, stats
from common.messages.flags import PropertyInt, PropertyInt64
from common.rules.experience import cost_of_rank
from common.rules.stats import AUGMENTATIONS
from services.sim.character.feature import Feature
from services.sim.character.sheet import attribute_stat, skill_stat, vital_stat
from services.sim.character.stats import ENCHANTMENT_CHANGES

_PROGRESS_INTS: Final = (PropertyInt.LEVEL, PropertyInt.AVAILABLE_SKILL_CREDITS)


class SheetFeature(Feature):
    @on(stats.PlayerDescription, stats.UpdateAttribute, *ENCHANTMENT_CHANGES)
    def _publish_all(self, message: object) -> None:
        self._publish_attributes(message)
        self._publish_skills()
        self._publish_progress(message)

    @on(stats.UpdateInt, properties.PublicUpdateInt)
    def _take_int(self, update: stats.UpdateInt | properties.PublicUpdateInt) -> None:
        if update.key in AUGMENTATIONS:
            self._publish_all(update)
        elif update.key in _PROGRESS_INTS:
            self._publish_progress(update)

    @on(stats.UpdateSkill)
    def _take_skill(self, update: stats.UpdateSkill) -> None:
        before = self.character.states.get(topics.Skills).skills
        self._publish_skills(*[skill for skill in before if skill.id != update.key])

    def _publish_skills(self, *unchanged: topics.SkillStat) -> None:
        if known := self.character.stats:
            kept = {skill.id: skill for skill in unchanged}
            skills = tuple([kept.get(id) or skill_stat(known, id) for id in sorted(known.skills)])
            self.character.states.set(topics.Skills(self.character.account, skills))

    @on(stats.UpdateVital)
    def _publish_attributes(self, _: object) -> None:
        if known := self.character.stats:
            attributes = tuple([attribute_stat(known, id) for id in stats.ATTRIBUTES])
            vitals = tuple([vital_stat(known, id) for id in stats.VITALS])
            self.character.states.set(topics.Attributes(self.character.account, attributes, vitals))

    @on(properties.UpdateInt64, properties.PublicUpdateInt64)
    def _publish_progress(self, _: object) -> None:
        if not (known := self.character.stats):
            return
        progress = topics.Progress(
            self.character.account,
            level=known.ints.get(PropertyInt.LEVEL, 1),
            total_xp=known.int64s.get(PropertyInt64.TOTAL_EXPERIENCE, 0),
            unspent_xp=known.int64s.get(PropertyInt64.AVAILABLE_EXPERIENCE, 0),
            skill_credits=known.ints.get(PropertyInt.AVAILABLE_SKILL_CREDITS, 0),
            vitae=round(known.enchantments.vitae, 6),  # 0.95, and not what 32 bits make of it
        )
        if table := known.dats.experience_table():
            lacking = cost_of_rank(table.levels, max(progress.level, 0) + 1, progress.total_xp)
            progress = replace(progress, next_level_xp=lacking)
        self.character.states.set(progress)
