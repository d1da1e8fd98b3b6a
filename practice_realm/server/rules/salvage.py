"""Salvaging: breaking items down with an Ust into bags of their material."""

import math
from collections import defaultdict
from typing import Final, NamedTuple

from common.handlers import on
from common.messages import weenie_errors as errors
from common.messages.flags import ItemType, PropertyBool, PropertyInt, SkillId
from common.messages.salvage import SalvagedMaterial, SalvageItems, SalvageResult
from common.messages.weenie_errors import WeenieError
from practice_realm.content.weenies import UST_CLASS, WeenieTemplate
from practice_realm.server.items.description import workmanship_of
from practice_realm.server.items.item import Item
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.rule import Rule

_TINKERING: Final = (
    SkillId.ARMOR_TINKERING,
    SkillId.WEAPON_TINKERING,
    SkillId.ITEM_TINKERING,
    SkillId.MAGIC_ITEM_TINKERING,
)
_SKILL_PER_UNIT: Final = 194  # for each point of workmanship
_SKILL_FOR_FULL_VALUE: Final = 387
_MOST_VALUE: Final = 75_000
_BAG_SIZE: Final = 100


class _Yield(NamedTuple):
    item: Item
    units: int
    value: float
    skill: int | None  # None for a bag, which is only poured into another


class SalvageRule(Rule):
    @on(SalvageItems)
    def _salvage(self, action: SalvageItems) -> None:
        player, inventory = self.player, self.player.rule(InventoryRule)
        tool = player.possessions.find(action.tool)
        if tool is None or tool.weenie_class != UST_CLASS:
            player.send_event(WeenieError(errors.NOT_A_SALVAGING_TOOL))
            return
        carried = {item.guid: item for item in player.possessions.carried()}
        asked = [carried[guid] for guid in dict.fromkeys(action.items) if guid in carried]
        by_material: defaultdict[int, list[_Yield]] = defaultdict(list)
        for item in filter(self._salvageable, asked):
            if player.possessions.is_on_offer(item):
                player.send_event(WeenieError(errors.SALVAGE_ON_OFFER))
                continue
            by_material[item.ints[PropertyInt.MATERIAL_TYPE]].append(self._yield_of(item))
            inventory.consume(item, item.count)
        for material, yields in by_material.items():
            for bag in self._fill_bags(material, yields):
                inventory.receive(bag)  # as in ACE, one that does not fit is lost
        self._report(by_material)

    def _salvageable(self, item: Item) -> bool:
        bag = self._bag_for(item.ints.get(PropertyInt.MATERIAL_TYPE, 0))
        return bool(bag and workmanship_of(item)) and not item.template.bools.get(PropertyBool.RETAINED)

    def _bag_for(self, material: int) -> WeenieTemplate | None:
        for template in self.world.content.weenies.values():
            kind = template.ints.get(PropertyInt.ITEM_TYPE), template.ints.get(PropertyInt.MATERIAL_TYPE)
            if kind == (ItemType.TINKERING_MATERIAL, material):
                return template
        return None

    def _yield_of(self, item: Item) -> _Yield:
        """By Salvaging, or by the best tinkering skill if that is trained and does as well."""
        if item.item_type == ItemType.TINKERING_MATERIAL:
            return _Yield(item, item.ints.get(PropertyInt.STRUCTURE, 0), item.value, None)
        sheet, workmanship = self.player.sheet, workmanship_of(item) or 0.0
        salvaging, best = sheet.skill(SkillId.SALVAGING), max(_TINKERING, key=sheet.skill)
        salvaged, tinkered = (
            1 + math.floor(skill / _SKILL_PER_UNIT * workmanship)
            for skill in (salvaging, sheet.skill(best) * sheet.is_trained(best))
        )
        tinkered = min(tinkered, round(workmanship))
        skill = SkillId.SALVAGING if salvaged > tinkered else best
        value = item.value * salvaging / _SKILL_FOR_FULL_VALUE
        return _Yield(item, max(salvaged, tinkered) * item.count, value, skill)

    def _fill_bags(self, material: int, yields: list[_Yield]) -> list[Item]:
        template = self._bag_for(material)
        assert template
        size = template.ints.get(PropertyInt.MAX_STRUCTURE, _BAG_SIZE)
        bags: list[Item] = []
        for each in yields:
            left = each.units
            while left:
                if not bags or bags[-1].ints[PropertyInt.STRUCTURE] == size:
                    bags.append(self._empty_bag(template))
                poured = min(left, size - bags[-1].ints[PropertyInt.STRUCTURE])
                _pour(bags[-1], each, poured)
                left = 0 if each.skill is None else left - poured  # what overflows from a bag is lost
        return bags

    def _empty_bag(self, template: WeenieTemplate) -> Item:
        bag = self.world.new_item(template.weenie_class)
        for key in (PropertyInt.STRUCTURE, PropertyInt.ITEM_WORKMANSHIP, PropertyInt.NUM_ITEMS_IN_MATERIAL):
            bag.set_int(key, 0)
        return bag

    def _report(self, by_material: dict[int, list[_Yield]]) -> None:
        results: defaultdict[int, list[SalvagedMaterial]] = defaultdict(list)
        for material, yields in by_material.items():
            for skill in dict.fromkeys(each.skill for each in yields if each.skill):
                batch = [each for each in yields if each.skill == skill]
                workmanship = sum(workmanship_of(each.item) or 0.0 for each in batch) / len(batch)
                results[skill].append(SalvagedMaterial(material, workmanship, sum(e.units for e in batch)))
        for skill, materials in results.items():
            self.player.send_event(SalvageResult(skill, materials=tuple(materials)))


def _pour(bag: Item, source: _Yield, units: int) -> None:
    item = source.item
    gains = {
        PropertyInt.STRUCTURE: units,
        PropertyInt.ITEM_WORKMANSHIP: item.ints[PropertyInt.ITEM_WORKMANSHIP] * item.count,
        PropertyInt.NUM_ITEMS_IN_MATERIAL: item.ints.get(PropertyInt.NUM_ITEMS_IN_MATERIAL, item.count),
    }
    for key, gain in gains.items():
        bag.set_int(key, bag.ints[key] + gain)
    bag.set_int(PropertyInt.VALUE, min(bag.value + round(source.value * units / source.units), _MOST_VALUE))
    bag.name = f"Salvage ({bag.ints[PropertyInt.STRUCTURE]})"
