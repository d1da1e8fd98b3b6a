"""A spell as the server knows it: its entry in the DAT's table, together with what it does."""

from typing import Final, NamedTuple

from common.dat.spells import School, SpellDefinition, SpellFlag, SpellKind
from common.messages.flags import ItemType
from common.rules.casting import SCHOOLS
from practice_realm.content.spells import Place, Recall, SpellEffect
from practice_realm.server.world.world import World

_LEAST_DIFFICULTY: Final = 25

# Categories.
_ARMOUR_SPELLS: Final = range(160, 190)
_WEAPON_CURSES: Final = (153, 155, 157, 159, 194)
_AURAS: Final = (152, 154, 156, 158, 195, 695)

# The recalls that routes name, by spell id.
_FREE_RECALLS: Final = {
    **dict.fromkeys((1635, 1636), Recall(Place.LIFE_STONE)),
    **dict.fromkeys((2645, 48, 2647), Recall(Place.LAST_PORTAL)),
}
_PLAIN_RECALL: Final = SpellDefinition(
    "Recall",
    "For a world whose spell table lacks it.",
    school=School.ITEM,
    icon=0,
    category=0,
    flags=SpellFlag.SELF_TARGETED | SpellFlag.BENEFICIAL,
    mana=0,
    base_range=0.0,
    range_per_skill=0.0,
    power=0,
    economy=0.0,
    formula_version=0,
    burn_rate=0.0,
    kind=SpellKind.PORTAL_RECALL,
    id=0,
    target_types=ItemType.CREATURE,
)


class Spell(NamedTuple):
    id: int
    definition: SpellDefinition
    effect: SpellEffect | None  # None for one that is only in the DAT
    free: bool = False  # everyone can cast it, at no cost and without fail

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def skill(self) -> int:
        return SCHOOLS[self.definition.school].skill

    @property
    def difficulty(self) -> int:
        """For mana conversion, and for the experience that casting earns."""
        return max(self.definition.power, _LEAST_DIFFICULTY)

    @property
    def beneficial(self) -> bool:
        return self.has(SpellFlag.BENEFICIAL)

    @property
    def for_items(self) -> bool:
        """It is of the school of item magic, to which portal spells belong too."""
        return self.definition.school == School.ITEM

    @property
    def for_armour(self) -> bool:
        return self.for_items and self.definition.category in _ARMOUR_SPELLS

    @property
    def curses_weapons(self) -> bool:
        return self.for_items and self.definition.category in _WEAPON_CURSES

    @property
    def is_aura(self) -> bool:
        """A spell for weapons that lies on their wielder."""
        return self.definition.category in _AURAS

    def has(self, flag: SpellFlag) -> bool:
        return bool(self.definition.flags & flag)


def find_spell(world: World, id: int) -> Spell | None:
    table = world.dats.spell_table()
    definition = table.spells.get(id) if table else None
    if world.content.free_recalls and id in _FREE_RECALLS:
        return Spell(id, definition or _PLAIN_RECALL, _FREE_RECALLS[id], free=True)
    if definition is None or definition.school not in SCHOOLS:
        return None
    return Spell(id, definition, world.content.spells.get(id))


def spell_name(world: World, id: int) -> str:
    spell = find_spell(world, id)
    return spell.name if spell else f"spell {id}"
