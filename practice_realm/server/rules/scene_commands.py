"""ACE's admin commands for setting up a scene. Each raises DrudgeError with its refusal."""

from typing import Final

from msgspec.structs import replace

from common.errors import DrudgeError
from common.geometry import facing
from common.messages.flags import PropertyBool, PropertyFloat, PropertyInt
from practice_realm.content.weenies import HUMAN_CLASS, WeenieTemplate, WeenieType
from practice_realm.server.rules import factory
from practice_realm.server.rules.appraisal import AppraisalRule
from practice_realm.server.rules.ground import GroundContainer, GroundItem
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.vitals import VitalsRule
from practice_realm.server.world.player import Player
from practice_realm.server.world.standing_places import place_ahead
from practice_realm.server.world.world import World

MOST_OBJECTS: Final = 100  # from one command

_MOST_AMOUNT: Final = 0xFFFF
_BEINGS: Final = (WeenieType.CREATURE, WeenieType.VENDOR)
_CREATURE_DISTANCE: Final = 5.0
_ITEM_DISTANCE: Final = 2.0


def create_carried(world: World, player: Player, words: list[str]) -> None:
    """Like ACE, it makes one stack at most."""
    template, amount = _parse(world, words)
    if template.weenie_type in _BEINGS or template.bools.get(PropertyBool.STUCK):
        raise DrudgeError(f"A {template.name} cannot be carried. Use @create.")
    if not player.rule(InventoryRule).receive(world.new_item(template.weenie_class, amount)):
        raise DrudgeError(f"You have no room for the {template.name}, or cannot carry so much.")


def create(world: World, player: Player, words: list[str]) -> None:
    template, amount = _parse(world, words)
    stack = template.ints.get(PropertyInt.MAX_STACK_SIZE, 1)
    if amount > MOST_OBJECTS * stack:
        raise DrudgeError(f"One command creates at most {MOST_OBJECTS} objects.")
    reach = max(template.floats.get(PropertyFloat.USE_RADIUS, 0.0), _ITEM_DISTANCE)
    distance = _CREATURE_DISTANCE if template.weenie_type is WeenieType.CREATURE else reach
    position = place_ahead(world.static_world, player.position, distance)
    position = replace(position, rotation=facing(player.position.heading + 180.0))
    for left in range(amount, 0, -stack):
        made = world.spawn(factory.make(world, template, position, min(left, stack)))
        if isinstance(made, GroundItem) and not template.bools.get(PropertyBool.STUCK):
            made.rot_later()


def delete(world: World, player: Player, words: list[str]) -> None:
    selected = player.rule(VitalsRule).selected
    guid = selected.guid if selected and selected.present else player.rule(AppraisalRule).last_appraised
    if guid in world.players:
        raise DrudgeError("Players cannot be deleted.")
    if item := player.possessions.find(guid):
        player.rule(InventoryRule).consume(item, item.count)
    elif obj := world.objects.get(guid):
        if isinstance(obj, GroundContainer):
            obj.close()
        world.remove(obj)
    else:
        raise DrudgeError("Appraise the object that you want to delete first.")


def list_classes(world: World, player: Player, words: list[str]) -> None:
    wanted = " ".join(words).lower()
    lines = (f"{id} {each.class_name}: {each.name}" for id, each in sorted(world.content.weenies.items()))
    player.inform("\n".join(line for line in lines if wanted in line.lower()) or "No class has such a name.")


def _parse(world: World, words: list[str]) -> tuple[WeenieTemplate, int]:
    template = world.content.weenie_called(words[0])
    if template is None or template.weenie_class == HUMAN_CLASS:
        raise DrudgeError(f"{words[0]} is not a valid weenie. @weenies lists the classes.")
    amount = words[1] if len(words) > 1 else "1"
    if not (amount.isdecimal() and len(amount) < 10 and 1 <= int(amount) <= _MOST_AMOUNT):
        raise DrudgeError(f"The amount must be a number from 1 to {_MOST_AMOUNT}.")
    return template, int(amount)
