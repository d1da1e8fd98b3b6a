"""Fills a new world with the objects of its spawn plan."""

from practice_realm.server.rules.creatures import Creature, CreatureManager
from practice_realm.server.rules.doors import DoorObject
from practice_realm.server.rules.portals import PortalObject
from practice_realm.server.rules.recalls import Lifestone
from practice_realm.server.rules.townsfolk import Townsperson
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
        world.spawn(Townsperson(world, "Greeter", plan.greeter, position, GREETINGS, plan.item))
    for home in plan.creature_homes:
        world.spawn(Creature(creatures, plan.creature_name, plan.creature, home))
