"""Publishes the spells that the character knows, and the enchantments on it."""

from functools import lru_cache
from typing import Final

from common.bus import topics
from common.dat.library import Dats
from common.dat.spells import School, SpellDefinition, SpellFlag
from common.handlers import on
from common.messages import magic, stats
from common.messages.flags import EnchantmentType
from common.rules.enchantments import FIRST_COOLDOWN, VITAE_SPELL
from services.sim.character.feature import Feature
from services.sim.character.stats import ENCHANTMENT_CHANGES

_SCHOOLS: Final = {school.value: school.name.lower() for school in School}
_BENEFICIAL: Final = EnchantmentType.BENEFICIAL.value


class SpellBookFeature(Feature):
    @on(stats.PlayerDescription, magic.SpellLearned, magic.SpellForgotten)
    def _publish_spells(self, _: object) -> None:
        if known := self.character.stats:
            spells = tuple([_spell(known.dats, id) for id in sorted(known.spells)])
            self.character.states.set(topics.KnownSpells(self.character.account, spells))

    @on(stats.PlayerDescription, *ENCHANTMENT_CHANGES)
    def _publish_enchantments(self, _: object) -> None:
        character = self.character
        if not (known := character.stats):
            return
        registry, before = known.enchantments, character.states.get(topics.ActiveEnchantments)
        # All cooldowns have one category, but none stands in for another.
        strongest = {entry.category: entry for entry in registry.strongest(list(registry))}
        enchantments = [
            _enchantment(
                known.dats, entry, entry is strongest[entry.category] or entry.spell >= FIRST_COOLDOWN
            )
            for entry in registry
        ]
        character.states.set(topics.ActiveEnchantments(character.account, tuple(enchantments)))
        for old in before.enchantments:
            if not registry.get(old.spell, old.layer):
                character.publish(topics.EnchantmentRemoved(character.account, old))


def _spell(dats: Dats, id: int) -> topics.Spell:
    table = dats.spell_table()
    if table and id in table.spells:
        return _described(id, table.spells[id])
    return topics.Spell(id, "Vitae" if id == VITAE_SPELL else f"Spell {id}")


@lru_cache(maxsize=8192)  # so that a fleet's spell books share their spells
def _described(id: int, spell: SpellDefinition) -> topics.Spell:
    return topics.Spell(
        id,
        spell.name,
        _SCHOOLS.get(spell.school, ""),
        spell.category,
        spell.power,
        spell.mana,
        spell.duration,
        beneficial=bool(spell.flags & SpellFlag.BENEFICIAL),
        self_targeted=bool(spell.flags & SpellFlag.SELF_TARGETED),
    )


def _enchantment(dats: Dats, entry: stats.Enchantment, in_force: bool) -> topics.EnchantmentInfo:
    cooldown = entry.spell - FIRST_COOLDOWN
    return topics.EnchantmentInfo(
        entry.spell,
        entry.layer,
        f"Cooldown {cooldown}" if cooldown >= 0 else _spell(dats, entry.spell).name,
        entry.category,
        entry.power,
        entry.caster,
        duration=entry.duration if entry.duration >= 0 else None,
        started_at=entry.start,
        beneficial=bool(entry.type & _BENEFICIAL),
        in_force=in_force,
    )
