"""Wielding and wearing: what an item asks of its wielder, and what is in its way."""

from collections.abc import Callable
from functools import partial
from typing import Final

from common.handlers import on
from common.messages import weenie_errors as errors
from common.messages.combat import PEACE_MODE
from common.messages.effects import Sound
from common.messages.flags import EquipLocation, PropertyInt
from common.messages.items import SplitToWield, Wield, Wielded
from practice_realm.content.weenies import WeenieType
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.items.description import HANDS, MAIN_HAND
from practice_realm.server.items.item import Item
from practice_realm.server.rules.handling import FoundItem, HandlingRule, Transfer
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, Refusal
from practice_realm.server.rules.moving_items import check_split
from practice_realm.server.rules.rule import Rule

# The first of the three integer properties of each requirement: its kind, which figure, and the least value.
_REQUIREMENTS: Final = (PropertyInt.WIELD_REQUIREMENTS, 270, 273, 276)
_LEVEL: Final = 7
_FIGURES: Final[dict[int, Callable[[CharacterSheet, int], int]]] = {
    1: CharacterSheet.skill,
    2: CharacterSheet.base_skill,
    3: CharacterSheet.attribute,
    4: CharacterSheet.base_attribute,
    5: CharacterSheet.max_vital,
    6: CharacterSheet.base_vital,
    _LEVEL: lambda sheet, _: sheet.level,
    8: lambda sheet, skill: sheet.skills[skill].training if skill in sheet.skills else 0,
}


class WieldRule(Rule):
    @on(Wield)
    def _wield(self, action: Wield) -> None:
        handling = self.player.rule(HandlingRule)

        def plan() -> Transfer:
            found = self._wieldable(action.item)
            if found.holder is not self.player and self.player.mode != PEACE_MODE:
                raise Refusal("You must be at peace to wield that from where it lies.")
            return Transfer(found.holder, self.player, partial(self._put_on, found, action.location))

        handling.carry_out(action.item, plan)

    @on(SplitToWield)
    def _wield_some(self, action: SplitToWield) -> None:
        def plan() -> Transfer:
            if stack := self.player.rule(HandlingRule).find(action.stack):
                check_split(stack.item, action.amount)
            found = self._wieldable(action.stack)
            if found.item.attuned:
                raise Refusal()
            return Transfer(found.holder, self.player, partial(self._put_on_part, found, action))

        self.player.rule(HandlingRule).carry_out(action.stack, plan)

    def _wieldable(self, guid: int) -> FoundItem:
        handling = self.player.rule(HandlingRule)
        found = handling.movable(guid, "Item not found!")
        handling.check_weight(found)
        if not found.item.ints.get(PropertyInt.VALID_LOCATIONS):
            raise Refusal(weenie_error=errors.NOT_WIELDABLE)
        return found

    def _put_on(self, found: FoundItem, asked: int) -> None:
        player, inventory, item = self.player, self.player.rule(InventoryRule), found.item
        location = self._location_for(item, asked)
        if not item.location:
            player.rule(HandlingRule).take(found)
            inventory.wield(item, location)
            return
        item.location = location
        inventory.report_int(item, PropertyInt.CURRENT_WIELDED_LOCATION, location)
        player.send_event(Wielded(item.guid, location))
        if location & HANDS:
            inventory.show_grip(item)
            player.connection.send(Sound(player.guid, ItemSound.WIELD))

    def _put_on_part(self, found: FoundItem, action: SplitToWield) -> None:
        """ACE splits first, so a refusal of the part names a guid that the client has never seen."""
        handling, inventory = self.player.rule(HandlingRule), self.player.rule(InventoryRule)
        count, part = found.item.count, self.world.new_item(found.item.weenie_class, action.amount)
        handling.resize(found, count - action.amount)
        with inventory.refusing(part.guid):
            inventory.wield(part, self._location_for(part, action.location))
            inventory.describe(part)
            return
        found.item.count = count
        inventory.report_burden()
        handling.resize(found, count)

    def _location_for(self, item: Item, asked: int) -> int:
        """Where the item will be when the client asks for this location. Raises a Refusal."""
        self._check_requirements(item)
        valid = item.ints[PropertyInt.VALID_LOCATIONS]
        second_weapon = (valid, asked) == (EquipLocation.MELEE_WEAPON, EquipLocation.SHIELD)
        if not (valid & asked or second_weapon) or self._hands_forbid(item, asked):
            raise Refusal()
        location = valid if item.weenie_type is WeenieType.CLOTHING else asked
        if worn := next((each for each in self.player.wielded if _clashes(each, item, location)), None):
            raise Refusal(f"You must remove your {worn.name} to wield {item.name}")
        return location

    def _check_requirements(self, item: Item) -> None:
        for first in _REQUIREMENTS:
            kind, which, least = (item.ints.get(first + offset, 0) for offset in range(3))
            if kind in _FIGURES and _FIGURES[kind](self.player.sheet, which) < least:
                raise Refusal(error=errors.LEVEL_TOO_LOW if kind == _LEVEL else errors.SKILL_TOO_LOW)

    def _hands_forbid(self, item: Item, location: int) -> bool:
        """Whether it does not go with the other weapons. ACE refuses that without naming them."""
        others = [each for each in self.player.wielded if each is not item]
        main = next((each for each in others if each.location & MAIN_HAND), None)
        off = any(each.location == EquipLocation.SHIELD for each in others)
        ammunition = next((each for each in others if each.location == EquipLocation.AMMUNITION), None)
        match location:
            case EquipLocation.AMMUNITION:
                return _other_ammunition(item, main)
            case EquipLocation.SHIELD:
                return off or (main is not None and _needs_both_hands(main))
            case EquipLocation.MELEE_WEAPON:
                return main is not None and _needs_both_hands(main)
            case EquipLocation.MISSILE_WEAPON | EquipLocation.CASTER | EquipLocation.TWO_HANDED:
                return bool(main) or (off and _needs_both_hands(item)) or _other_ammunition(item, ammunition)
        return False


def _needs_both_hands(weapon: Item) -> bool:
    two_handed = weapon.ints.get(PropertyInt.VALID_LOCATIONS) == EquipLocation.TWO_HANDED
    return two_handed or weapon.weenie_type in (WeenieType.MISSILE_LAUNCHER, WeenieType.CASTER)


def _other_ammunition(one: Item, other: Item | None) -> bool:
    types = {each.ints.get(PropertyInt.AMMO_TYPE) for each in (one, other) if each}
    return len(types - {None}) > 1


def _clashes(worn: Item, item: Item, location: int) -> bool:
    """Clothes clash where they cover the same part in the same layer, and other things in their location."""
    if item.weenie_type is not WeenieType.CLOTHING:
        return bool(worn.location & location)
    covers = PropertyInt.CLOTHING_PRIORITY
    return bool(worn.ints.get(covers, 0) & item.ints.get(covers, 0))
