"""Makes the object that a weenie template describes."""

from functools import partial

from common.messages.flags import PropertyBool
from common.position import Position
from practice_realm.content.catalog import PlacedObject
from practice_realm.content.weenies import WeenieTemplate, WeenieType
from practice_realm.server.items.description import weenie_of
from practice_realm.server.rules.chests import Chest
from practice_realm.server.rules.creatures import Creature
from practice_realm.server.rules.doors import DoorObject
from practice_realm.server.rules.ground import on_the_ground
from practice_realm.server.rules.lifestones import Lifestone
from practice_realm.server.rules.portals import PortalObject
from practice_realm.server.rules.townsfolk import Townsperson
from practice_realm.server.rules.vendors import Vendor
from practice_realm.server.world.objects import ServerObject, model_of
from practice_realm.server.world.world import World


def make(world: World, template: WeenieTemplate, position: Position, count: int = 1) -> ServerObject:
    """The object is not yet in the world. `count` is for a stack."""
    model = model_of(template)
    match template.weenie_type:
        case WeenieType.VENDOR:
            return Vendor(world, template, position)
        case WeenieType.CREATURE if template.bools.get(PropertyBool.ATTACKABLE, True):
            return Creature(world, template, position)
        case WeenieType.CREATURE:
            return Townsperson(world, template, position)
        case WeenieType.CHEST:
            return Chest(world, world.new_item(template.weenie_class), position)
        case WeenieType.DOOR:
            return _described_by(template, DoorObject(world, model, position))
        case WeenieType.LIFE_STONE:
            return _described_by(template, Lifestone(world, model, position))
        case WeenieType.PORTAL:
            destination = template.destination or position
            return _described_by(template, PortalObject(world, template.name, model, position, destination))
    return on_the_ground(world, world.new_item(template.weenie_class, count), position)


def place(world: World, placed: PlacedObject) -> None:
    """Puts an object where the content has it, and another there when that one has gone."""
    obj = world.spawn(make(world, world.content.weenies[placed.weenie_class], placed.position))
    if placed.respawn is not None:
        obj.on_removal = partial(world.scheduler.after, placed.respawn, partial(place, world, placed))


def _described_by(template: WeenieTemplate, obj: ServerObject) -> ServerObject:
    obj.template, obj.weenie = template, weenie_of(template)
    return obj
