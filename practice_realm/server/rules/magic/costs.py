"""The mana and the components that a spell takes."""

from collections import Counter
from random import Random
from typing import Final

from common.messages.flags import PropertyFloat, SkillId
from common.rules.casting import SCHOOLS, foci_formula, personal_formula
from practice_realm.server.rules.combat_formulas import chance_to_hit
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.magic.spells import Spell
from practice_realm.server.rules.magic.targets import Target, armour_of, tell
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

FIZZLE_MANA: Final = 5


def mana_cost(rng: Random, spell: Spell, caster: Combatant, target: Target | None) -> int:
    if spell.free:
        return 0
    cost = spell.definition.mana
    if spell.for_armour and target and isinstance(target.creature, Player):
        cost += spell.definition.mana_per_target * len(armour_of(target.body))
    if not cost or not caster.sheet.is_trained(SkillId.MANA_CONVERSION):
        return cost
    bonus = sum(item.template.floats.get(PropertyFloat.MANA_CONVERSION_MOD, 0.0) for item in caster.wielded)
    skill, luck = round(caster.sheet.skill(SkillId.MANA_CONVERSION) * (1 + bonus)), rng.random()
    for difficulty in (spell.difficulty // 2, spell.difficulty):  # two chances of a saving
        chance, roll = chance_to_hit(skill, difficulty), rng.random()
        if roll < chance:
            cost = round(cost * (1 - chance + roll * luck))
    return max(cost, 1)


def formula_of(spell: Spell, player: Player) -> tuple[int, ...]:
    """The components that this player needs."""
    if spell.free:
        return ()
    school = SCHOOLS[spell.definition.school]
    has_foci = any(item.weenie_class == school.foci for item in player.possessions.main_pack.items)
    if has_foci or player.sheet.ints.get(school.augmentation):
        return foci_formula(spell.definition)
    return personal_formula(spell.definition, player.character.account)


def has_components(world: World, player: Player, formula: tuple[int, ...]) -> bool:
    return not player.character.needs_components or all(
        sum(item.count for item in player.possessions.of_class(_class_of(world, id))) >= count
        for id, count in Counter(formula).items()
    )


def burn_components(world: World, player: Player, spell: Spell, formula: tuple[int, ...]) -> None:
    """Each burns by chance, and less often for a caster whose skill is above the spell's power."""
    table, definition = world.dats.component_table(), spell.definition
    if table is None or not player.character.burns_components:
        return
    rate = definition.burn_rate * min(definition.power / max(player.sheet.skill(spell.skill), 1), 1.0)
    known = [id for id in formula if id in table.components]
    alight = [id for id in known if world.rng.random() < rate * table.components[id].burn_factor]
    names: list[str] = []
    for id in reversed(alight):
        if stack := next(iter(player.possessions.of_class(_class_of(world, id))), None):
            player.rule(InventoryRule).consume(stack, 1)
            names.insert(0, table.components[id].name)
    if names:
        tell(player, f"The spell consumed the following components: {', '.join(names)}")


def _class_of(world: World, component: int) -> int:
    classes = world.dats.component_map()
    return classes.class_ids.get(component, 0) if classes else 0
