"""Makes the realm's characters and objects from what a recording and its notes say of ACE's."""

import itertools
from contextlib import contextmanager

from msgspec.structs import replace

from common.messages import stats
from common.messages.flags import PropertyInt, PropertyInt64
from common.position import Position
from common.rules.enchantments import EnchantmentRegistry
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.accounts.store import CharacterRecord
from practice_realm.server.items.item import Item
from practice_realm.server.rules import factory

VITALS = {name: id for id, name in stats.VITAL_NAMES.items()}


def position_of(noted):
    return noted and Position(noted["cell"], *noted["xyz"])


def character_from(world, description, body, state):
    """From its first PlayerDescription, its own CreateObject, and the first `state` that has it."""
    properties = description.properties
    sheet = CharacterSheet(world.dats, {}, {}, dict(description.skills), dict(properties.ints))
    sheet.attributes.update(description.attributes)
    sheet.vitals.update(description.vitals)
    sheet.total_xp = properties.int64s[PropertyInt64.TOTAL_EXPERIENCE]
    sheet.unspent_xp = properties.int64s[PropertyInt64.AVAILABLE_EXPERIENCE]
    sheet.options, sheet.spells = description.options, set(description.spells)
    for enchantment in description.enchantments.all:
        sheet.enchantments.add(enchantment, 0.0)
    lifestone = position_of(state["lifestone"])
    # ACE describes a character before its physics has moved it clear of whatever stands in its place.
    position = replace(position_of(state["position"]), rotation=body.physics.position.rotation)
    character = CharacterRecord(body.guid, body.weenie.name, sheet, position, lifestone)
    character.outfitted = True
    owned = character.possessions
    owned.main_pack.capacities = body.weenie.items_capacity, body.weenie.containers_capacity
    fill(world, owned.main_pack, [each for each in state["possessions"] if not each["wielded"]])
    for noted in state["possessions"]:
        if noted["wielded"]:
            owned.wield(item_from(world, noted), noted["wielded"])
    return character


def item_from(world, noted):
    item = Item(noted["guid"], world.content.weenies[noted["wcid"]], noted["stack"] or 1)
    for name, key in (("uses", PropertyInt.STRUCTURE), ("mana", PropertyInt.ITEM_CUR_MANA)):
        if name in noted:
            item.set_int(key, noted[name])
    return item


def fill(world, pack, noted_items):
    """Puts these in the pack and in its side packs, in their slots."""
    items = [(noted, item_from(world, noted)) for noted in noted_items]
    packs = {pack.guid: pack} | {item.guid: item.contents for _, item in items if item.contents}
    for noted, item in items:
        assert packs[noted["container"]].add(item)
    for noted, item in items:
        item.slot = noted["slot"]


def object_from(world, noted, position):
    """An entry of the notes' `world`, under ACE's guid. It is not yet in the realm's world."""
    with next_guid(world, noted["guid"]):
        return factory.make(world, world.content.weenies[noted["wcid"]], position, noted.get("stack") or 1)


def enchant(holder, noted):
    """Gives an item or a sheet the enchantments that the notes list for it."""
    if noted and holder.enchantments is None:
        holder.enchantments = EnchantmentRegistry()
    for entry in noted:
        fields = {key: value for key, value in entry.items() if key != "remaining"}
        holder.enchantments.add(stats.Enchantment(**fields), 0.0)


@contextmanager
def next_guid(world, guid):
    usual = world.guids
    world.guids = itertools.chain([guid], usual)
    yield
    world.guids = usual
