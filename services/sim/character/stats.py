"""A character's numbers, kept up to date from the server's messages."""

from typing import Final

from msgspec.structs import replace

from common.bus import topics
from common.dat.library import Dats
from common.messages import magic, properties, stats
from common.messages.flags import PropertyInt, SkillId
from common.rules.stats import Stats
from services.sim.motion import formulas

# What an NPC or an admin changes, such as a luminance augmentation, comes in the form that any object has.
PUBLIC_CHANGES: Final = (properties.PublicUpdateInt, properties.PublicUpdateInt64)
ENCHANTMENT_CHANGES: Final = (
    stats.AddEnchantment,
    stats.AddEnchantments,
    stats.RemoveEnchantment,
    stats.RemoveEnchantments,
    stats.PurgeEnchantments,
    stats.PurgeBadEnchantments,
)
CHANGES: Final = (
    stats.UpdateInt,
    properties.UpdateInt64,
    stats.UpdateSkill,
    stats.UpdateAttribute,
    stats.UpdateVital,
    stats.UpdateCurrentVital,
    magic.SpellLearned,
    magic.SpellForgotten,
    *PUBLIC_CHANGES,
    *ENCHANTMENT_CHANGES,
)


class CharacterStats(Stats):
    def __init__(self, description: stats.PlayerDescription, dats: Dats, now: float) -> None:
        numbers = dict(description.attributes), dict(description.vitals), dict(description.skills)
        super().__init__(dats, *numbers, dict(description.properties.ints))
        self.int64s = dict(description.properties.int64s)
        self.spells = set(description.spells)
        self.options = description.options
        self.apply(stats.AddEnchantments(description.enchantments.all), now)

    def apply(self, change: object, now: float) -> None:
        """Takes in one of the CHANGES."""
        match change:
            case stats.UpdateInt() | properties.PublicUpdateInt():
                self.ints[change.key] = change.value
            case properties.UpdateInt64() | properties.PublicUpdateInt64():
                self.int64s[change.key] = change.value
            case magic.SpellLearned():
                self.spells.add(change.spell)
            case magic.SpellForgotten():
                self.spells.discard(change.spell)
            case stats.UpdateSkill():
                self.skills[change.key] = change.skill
            case stats.UpdateAttribute() if change.key in self.attributes:
                self.attributes[change.key] = change.attribute
            case stats.UpdateVital() if change.key in self.vitals:
                self.vitals[change.key] = change.vital
            case stats.UpdateCurrentVital() if change.key - 1 in self.vitals:
                self.vitals[change.key - 1] = replace(self.vitals[change.key - 1], current=change.current)
            case stats.AddEnchantment():
                self.enchantments.add(change.enchantment, now)
            case stats.AddEnchantments():
                for enchantment in change.enchantments:
                    self.enchantments.add(enchantment, now)
            case stats.RemoveEnchantment():
                self.enchantments.remove(change.spell, change.layer)
            case stats.RemoveEnchantments():
                for spell, layer in change.spells:
                    self.enchantments.remove(spell, layer)
            case stats.PurgeEnchantments():
                self.enchantments.purge()
            case stats.PurgeBadEnchantments():
                self.enchantments.purge(keep_beneficial=True)

    def abilities(self) -> formulas.Abilities:
        burden, stamina = self.burden(), self.vitals[stats.STAMINA].current
        run_rate = formulas.run_rate(self.skill(SkillId.RUN), burden, stamina)
        return formulas.Abilities(run_rate, self.skill(SkillId.JUMP), burden, stamina)

    def vital(self, id: int) -> topics.Vital:
        current, maximum = self.vitals[id].current, self.max_vital(id)
        # Without the world's table the maximum is only a guess, which the server's own figure overrules.
        return topics.Vital(current, maximum if self.dats.vital_table() else max(maximum, current))

    def burden(self) -> float:
        """1.0 is 100 %."""
        return max(self.ints.get(PropertyInt.BURDEN, 0), 0) / self.capacity()
