"""Which spell a name means, which level of it is the best to cast, and what casting it would lack."""

import re
from collections import Counter
from typing import Final

from common.dat.spells import School, SpellDefinition, SpellFlag, SpellKind
from common.messages.stats import MANA
from common.names import folded, no_such
from common.rules import casting
from services.sim.character.character import Character
from services.sim.character.stats import CharacterStats
from services.sim.character.tasks import TaskFailed

PROJECTILES: Final = (SpellKind.PROJECTILE, SpellKind.LIFE_PROJECTILE, SpellKind.ENCHANTMENT_PROJECTILE)

_LEVEL: Final = re.compile(r" (?:I{1,3}|IV|VI{0,3})$")
# ACE has these built in, and the practice realm grants them to routes even on a world with no spell table.
_RECALLS: Final = (48, 1635, 1636, 2645, 2647)
_LEAST_CHANCE: Final = 0.5  # of a level that is worth trying


def look_up(character: Character, wanted: int | str) -> tuple[SpellDefinition, bool]:
    """The spell, and whether just that level was asked for. Of several with one name, a known one."""
    spells, known = _spells(character), stats_of(character).spells
    if isinstance(wanted, int):
        if wanted not in spells and wanted not in _RECALLS:
            raise TaskFailed("refused", f"The portal DAT has no spell {wanted}.")
        return spells.get(wanted) or _recall_spell(wanted), True
    name, book = folded(wanted), [spells[id] for id in sorted(known) if id in spells]
    for among in (book, spells.values()):
        if found := next((spell for spell in among if folded(spell.name) == name), None):
            return found, True
        if found := next((spell for spell in among if _stem(spell) == name), None):
            return found, False
    raise TaskFailed("refused", no_such("spell", wanted, (spell.name for spell in book)))


def levels(character: Character, model: SpellDefinition, on_self: bool) -> list[SpellDefinition]:
    """The known spells that do what this one does and are worth trying, best first. There is at least one."""
    stats, spells = stats_of(character), _spells(character)
    alike = [
        spells[id] for id in sorted(stats.spells) if id in spells and _family(spells[id]) == _family(model)
    ]
    usable = [spell for spell in alike if on_self or not is_self_only(spell)]
    usable = [spell for spell in usable if is_self_only(spell) == is_self_only(model)] or usable
    if not usable:
        whom = " that can be cast on others" if alike else ""
        raise TaskFailed("refused", f"The spell book has no level of {model.name}{whom}.")
    usable.sort(key=lambda spell: (-spell.power, spell is not model, _stem(spell) != _stem(model)))
    skill = stats.skill(casting.SCHOOLS[model.school].skill) if model.school in casting.SCHOOLS else 0
    within_reach = [
        spell
        for spell in usable
        if casting.cast_chance(spell, skill) >= _LEAST_CHANCE and spell.mana <= stats.max_vital(MANA)
        if not (spell.id in character.combat.short_of_components and missing_components(character, spell))
    ]
    return within_reach or [min(usable, key=lambda spell: spell.power)]


def aiming_mistake(spell: SpellDefinition, target: int, caster: int) -> str:
    """What is wrong with casting it at that guid, which is 0 for no target."""
    if is_self_only(spell):
        return "" if target in (0, caster) else "can be cast only on oneself"
    if not spell.target_types:
        return ""
    if spell.kind in PROJECTILES and target in (0, caster):
        return "cannot be cast at oneself" if target else "needs a target"
    return "" if target or spell.flags & SpellFlag.BENEFICIAL else "needs a target"


def missing_components(character: Character, spell: SpellDefinition) -> list[str]:
    """Their names. Some servers ask for no components, so this only explains a refusal."""
    dats, inventory, needs = (
        character.motion_world.dats,
        character.inventory,
        casting.SCHOOLS.get(spell.school),
    )
    table, classes = dats.component_table(), dats.component_map()
    if not (table and classes and needs):
        return []
    in_main_pack = (
        thing for thing in inventory.carried() if inventory.containers.get(thing.guid) == character.guid
    )
    foci = any(thing.weenie.weenie_class == needs.foci for thing in in_main_pack)
    if foci or stats_of(character).ints.get(needs.augmentation):
        formula = casting.foci_formula(spell)
    else:
        formula = casting.personal_formula(spell, character.account.lower())
    return [
        table.components[id].name
        for id, count in Counter(formula).items()
        if id in table.components and inventory.count(classes.class_ids.get(id, -1)) < count
    ]


def range_of(character: Character, spell: SpellDefinition) -> float:
    needs = casting.SCHOOLS.get(spell.school)
    skill = stats_of(character).skills.get(needs.skill) if needs else None
    return casting.cast_range(spell, skill.initial + skill.ranks if skill else 0)


def may_be_free(spell: SpellDefinition) -> bool:
    """Whether a server may allow it with no caster and no entry in the spell book."""
    return spell.id in _RECALLS


def is_self_only(spell: SpellDefinition) -> bool:
    return bool(spell.flags & SpellFlag.SELF_TARGETED)


def stats_of(character: Character) -> CharacterStats:
    if not character.stats:
        raise TaskFailed("refused", "The server has not described the character's skills and spells.")
    return character.stats


def _spells(character: Character) -> dict[int, SpellDefinition]:
    table = character.motion_world.dats.spell_table()
    return table.spells if table else {}


def _recall_spell(id: int) -> SpellDefinition:
    flags, kind = SpellFlag.SELF_TARGETED | SpellFlag.BENEFICIAL, SpellKind.PORTAL_RECALL
    return SpellDefinition(f"Spell {id}", "", School.ITEM, 0, 0, flags, 0, 0.0, 0.0, 0, 0.0, 0, 0.0, kind, id)


def _stem(spell: SpellDefinition) -> str:
    return folded(_LEVEL.sub("", spell.name))


def _family(spell: SpellDefinition) -> tuple[int, ...]:
    """The table does not say what a spell changes, and the highest levels have names of their own."""
    return spell.category, spell.school, spell.kind, spell.flags & SpellFlag.BENEFICIAL
