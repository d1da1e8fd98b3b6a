"""What a spell is cast at: how it is found, whether it suits the spell, and whether it is in range."""

import math
from typing import Final, NamedTuple

from common.dat.spells import SpellFlag
from common.messages import weenie_errors as errors
from common.messages.flags import ChatType, DescriptionFlag, EquipLocation, ItemType
from common.messages.stats import Skill
from common.rules.casting import cast_range
from common.rules.enchantments import EnchantmentRegistry
from practice_realm.content.spells import Recall, SummonPortal
from practice_realm.content.weenies import WeenieType
from practice_realm.server.items.item import Item
from practice_realm.server.rules.ground import GroundItem
from practice_realm.server.rules.magic.spells import Spell
from practice_realm.server.rules.use import UseRule
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player

_RESIST_MAGIC: Final = 36  # an integer property
_UNENCHANTABLE: Final = 9999
_WEAPONS: Final = ItemType.MELEE_WEAPON | ItemType.MISSILE_WEAPON
_GEAR: Final = (ItemType.ARMOR | ItemType.CLOTHING, _WEAPONS, ItemType.CASTER, _WEAPONS | ItemType.CASTER)


class Target(NamedTuple):
    body: ServerObject  # the target itself, or whoever has the item
    item: Item | None = None

    @property
    def guid(self) -> int:
        return (self.item or self.body).guid

    @property
    def name(self) -> str:
        return (self.item or self.body).name

    @property
    def creature(self) -> Combatant | None:
        """The target, if it is a player or a creature."""
        return self.body if self.item is None and isinstance(self.body, Combatant) else None

    @property
    def enchantments(self) -> EnchantmentRegistry | None:
        """None for scenery, which no spell changes."""
        if self.item is None:
            return self.creature.sheet.enchantments if self.creature else None
        if self.item.enchantments is None:
            self.item.enchantments = EnchantmentRegistry()
        return self.item.enchantments


def tell(who: ServerObject | None, text: str) -> None:
    """Gives a player news of a spell. Nobody else can be told."""
    if isinstance(who, Player):
        who.inform(text, ChatType.MAGIC)


def find_target(player: Player, guid: int) -> Target | None:
    """Among the objects round about, what they wield, and the player's own possessions."""
    if body := player.rule(UseRule).nearby(guid):
        return Target(body, body.item if isinstance(body, GroundItem) else None)
    own = (Target(player, item) for item in player.possessions.all())
    others = (Target(body, item) for body in player.known for item in body.wielded)
    return next((target for among in (own, others) for target in among if target.guid == guid), None)


def enchantable(item: Item) -> bool:
    return item.ints.get(_RESIST_MAGIC, 0) < _UNENCHANTABLE


def armour_of(body: ServerObject) -> list[Item]:
    """What an armour spell reaches when its wearer casts it."""
    return [
        item
        for item in body.wielded
        if item.weenie_type == WeenieType.CLOTHING or item.location & EquipLocation.SHIELD
        if enchantable(item)
    ]


def suits(spell: Spell, caster: Player, target: Target) -> bool:
    body, creature = target.body, target.creature
    if spell.has(SpellFlag.SELF_TARGETED) and creature is not caster:
        return False
    if target.item and not enchantable(target.item):
        return False
    if not (_is_of_the_type(spell, target) if spell.for_items else creature):
        return False
    if body is caster:
        return spell.beneficial or not (creature and (spell.for_armour or spell.curses_weapons))
    if isinstance(body, Player) or not isinstance(body, Combatant):
        return True
    return not spell.beneficial and bool(body.weenie.description_flags & DescriptionFlag.ATTACKABLE)


def _is_of_the_type(spell: Spell, target: Target) -> bool:
    """As on ACE, a spell for any other mixture of types suits nothing."""
    wanted = spell.definition.target_types
    if target.creature:  # which stands for its gear
        return wanted in (ItemType.CREATURE, *_GEAR) or isinstance(spell.effect, Recall | SummonPortal)
    item_type = target.item.item_type if target.item else target.body.weenie.item_type
    return wanted in (ItemType.PORTAL, ItemType.LIFE_STONE, *_GEAR) and bool(wanted & item_type)


def reach(spell: Spell, caster: Combatant) -> float:
    skill = caster.sheet.skills.get(spell.skill, Skill())
    return cast_range(spell.definition, skill.initial + skill.ranks)


def range_error(spell: Spell, caster: Player, target: Target) -> int:
    """The WeenieError that keeps the spell from reaching the target, or 0."""
    if target.body is caster:
        return 0
    here, there = caster.position, target.body.position
    if math.hypot(*here.offset_to(there)[:2]) > reach(spell, caster):
        return errors.OUT_OF_RANGE
    if spell.has(SpellFlag.NOT_INDOORS) and (here.indoors or there.indoors):
        return errors.NOT_INDOORS
    if spell.has(SpellFlag.NOT_OUTDOORS) and not (here.indoors and there.indoors):
        return errors.NOT_OUTDOORS
    return 0
