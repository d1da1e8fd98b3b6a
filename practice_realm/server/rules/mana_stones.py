"""Mana stones. An empty one drains an item and destroys it, and a charged one fills items."""

from typing import Final

from common.messages import weenie_errors as errors
from common.messages.flags import PropertyBool, PropertyFloat, PropertyInt
from common.messages.use import UseDone
from practice_realm.server.items.item import Item
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_MANA, _MOST_MANA = PropertyInt.ITEM_CUR_MANA, PropertyInt.ITEM_MAX_MANA
_GLOWS: Final = 1  # a UI effect


def use_mana_stone(world: World, player: Player, stone: Item, target: ServerObject | Item) -> None:
    if not (target is player or isinstance(target, Item)):
        error = errors.NOT_YOURS
    elif stone.ints.get(_MANA):
        error = _charge(world, player, stone, target if isinstance(target, Item) else None)
    else:
        error = _drain(player, stone, target) if isinstance(target, Item) else errors.ACTION_CANCELLED
    player.send_event(UseDone(error))


def _drain(player: Player, stone: Item, item: Item) -> int:
    if not (item.ints.get(_MANA) and item.ints.get(_MOST_MANA)):
        return errors.ITEM_LACKS_MANA
    if item.template.bools.get(PropertyBool.RETAINED):
        return errors.ACTION_CANCELLED
    mana = round(item.ints[_MANA] * stone.template.floats.get(PropertyFloat.ITEM_EFFICIENCY, 1.0))
    player.rule(InventoryRule).consume(item)
    player.inform(f"The Mana Stone drains {mana:,} points of mana from the {item.name}, and destroys it.")
    _set_charge(player, stone, mana)
    return 0


def _charge(world: World, player: Player, stone: Item, item: Item | None) -> int:
    """Fills the item, or else shares the mana among what is wielded. Whatever is left over is lost."""
    if item and not item.ints.get(_MOST_MANA):
        return errors.ACTION_CANCELLED
    wanting = sorted((each for each in ([item] if item else player.wielded) if _lack(each)), key=_lack)
    if not wanting:
        player.inform(
            f"The {item.name} is already full of mana." if item else "Nothing you wield needs mana."
        )
        return 0 if item else errors.ACTION_CANCELLED
    left = stone.ints[_MANA]
    for filled, each in enumerate(wanting):
        share = min(_lack(each), left // (len(wanting) - filled))
        each.set_int(_MANA, each.ints.get(_MANA, 0) + share)
        left -= share
    names = ", ".join(each.name for each in wanting)
    player.inform(f"The Mana Stone gives {stone.ints[_MANA] - left:,} points of mana to the {names}.")
    if world.rng.random() < stone.template.floats.get(PropertyFloat.MANA_STONE_DESTROY_CHANCE, 0.0):
        player.rule(InventoryRule).consume(stone)
        player.inform("The Mana Stone is destroyed.")
    else:
        _set_charge(player, stone, 0)
    return 0


def _lack(item: Item) -> int:
    return max(item.ints.get(_MOST_MANA, 0) - item.ints.get(_MANA, 0), 0)


def _set_charge(player: Player, stone: Item, mana: int) -> None:
    stone.ints = {key: value for key, value in stone.ints.items() if key != _MANA}
    if mana:
        stone.set_int(_MANA, mana)
    stone.set_int(PropertyInt.UI_EFFECTS, _GLOWS if mana else 0)
    player.rule(InventoryRule).report_int(stone, PropertyInt.UI_EFFECTS, stone.ints[PropertyInt.UI_EFFECTS])
