"""Fills a new world with the objects of its spawn plan."""

from common.messages.flags import PropertyBool
from practice_realm.content.weenies import WeenieType
from practice_realm.server.contents.gear import SWORD
from practice_realm.server.rules import factory
from practice_realm.server.rules.creatures import Creature, CreatureManager
from practice_realm.server.rules.doors import DoorObject
from practice_realm.server.rules.portals import PortalObject
from practice_realm.server.rules.recalls import Lifestone
from practice_realm.server.rules.townsfolk import Townsperson, greeter
from practice_realm.server.world.spawn_plan import GREETINGS
from practice_realm.server.world.world import World


def populate(world: World, creatures: CreatureManager) -> None:
    plan = world.spawn_plan
    for position in plan.doors:
        world.spawn(DoorObject(world, plan.door, position))
    for name, position, destination in plan.portals:
        world.spawn(PortalObject(world, name, plan.portal, position, destination))
    for position in plan.lifestones:
        world.spawn(Lifestone(world, plan.lifestone, position))
    for position in plan.greeters:
        world.spawn(
            Townsperson(world, greeter("Greeter", plan.greeter, GREETINGS, SWORD.weenie_class), position)
        )
    for home in plan.creature_homes:
        world.spawn(Creature(creatures, plan.creature_name, plan.creature, home))
    for placed in world.content.placed:
        template = world.content.weenies[placed.weenie_class]
        if template.weenie_type is not WeenieType.CREATURE or not template.bools.get(
            PropertyBool.ATTACKABLE, True
        ):
            factory.place(world, placed)
