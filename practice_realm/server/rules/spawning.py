"""Fills a new world with the objects of its spawn plan."""

from practice_realm.server.contents.gear import SWORD
from practice_realm.server.rules import factory
from practice_realm.server.rules.doors import DoorObject
from practice_realm.server.rules.lifestones import Lifestone
from practice_realm.server.rules.portals import PortalObject
from practice_realm.server.rules.townsfolk import Townsperson, greeter
from practice_realm.server.world.spawn_plan import GREETINGS
from practice_realm.server.world.world import World


def populate(world: World) -> None:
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
    for placed in world.content.placed:
        factory.place(world, placed)
