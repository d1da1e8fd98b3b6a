"""Creatures that cast the spells of their spell books."""

from typing import Final

from common import motion_commands
from common.dat.spells import SpellFlag
from common.messages.stats import MANA
from practice_realm.server.rules.magic.casting import gesture
from practice_realm.server.rules.magic.costs import mana_cost
from practice_realm.server.rules.magic.effects import Release
from practice_realm.server.rules.magic.spells import Spell, find_spell
from practice_realm.server.rules.magic.targets import Target, reach
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.world import World

_CAST: Final = motion_commands.from_name("CastSpell")
_CERTAIN_ABOVE: Final = 2.0  # a spell book gives a chance either as 2 plus it, or in per cent


def choose_spell(world: World, creature: Combatant, foe: Combatant) -> Spell | None:
    """The spell that it will cast in place of its next blow, if any."""
    for id, odds in (creature.template.spell_book if creature.template else {}).items():
        chance = odds - _CERTAIN_ABOVE if odds > _CERTAIN_ABOVE else odds / 100
        if world.rng.random() < chance and (spell := find_spell(world, id)) and spell.effect:
            in_range = creature.position.distance_to(foe.position) <= reach(spell, creature)
            affordable = spell.definition.mana <= creature.sheet.current(MANA)
            return spell if affordable and (in_range or spell.has(SpellFlag.SELF_TARGETED)) else None
    return None


def cast_at(world: World, creature: Combatant, spell: Spell, foe: Combatant) -> Steps:
    """It has been told to turn to its foe. A creature speaks no words, and never fizzles."""
    yield world.seconds_to_face(creature, foe)
    if not creature.vulnerable:
        return
    target = Target(creature if spell.has(SpellFlag.SELF_TARGETED) else foe)
    creature.change_vital(MANA, -mana_cost(world.rng, spell, creature, target))
    yield gesture(world, creature, _CAST, motion_commands.HAND_COMBAT)
    if creature.vulnerable:
        if foe.vulnerable:
            Release(world, spell, creature).at(target)
        gesture(world, creature, motion_commands.READY, motion_commands.HAND_COMBAT, speed=1.0)
