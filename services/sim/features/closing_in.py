"""Getting to where a target can be struck or shot at. The server checks no line of fire."""

import math
from typing import Final

from common.geometry import dot, scale, subtract
from common.position import Position
from common.world import rays
from services.sim.character.character import Character
from services.sim.character.reach import gap
from services.sim.character.tasks import Task, until
from services.sim.character.walking import walk
from services.sim.features.use import open_door
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.world.game_object import GameObject

TOUCHING: Final = 0.5  # metres of air, across which the server lets a blow pass even through a wall
_LOOK_EVERY: Final = 6  # ticks
_SHOULDER, _CHEST = 0.75, 0.5  # shares of a body's height: from where a shot leaves, and where it is aimed


def close_in(character: Character, controller: Controller, target: GameObject, reach: float) -> Task[None]:
    """Walks until the gap is no more than `reach` and nothing is in between, or as near as it can get."""
    actor = controller.actor

    def placed() -> bool:
        apart = gap(actor, target)
        return (
            not target.actor or apart <= TOUCHING or (apart <= reach and line_is_clear(actor, target.actor))
        )

    def seen_to_be_placed() -> bool:
        return actor.world.ticks % _LOOK_EVERY == 0 and placed()

    within = math.inf
    while within > TOUCHING and target.actor and not placed():
        within = min(within / 2, 0.9 * reach if gap(actor, target) > reach else gap(actor, target) / 2)
        between_centres = within + actor.body.radius + target.actor.body.radius
        yield from until(seen_to_be_placed, walk(character, controller, target, between_centres, open_door))


def line_is_clear(shooter: Actor, target: Actor) -> bool:
    """Of land, walls and shut doors. Other creatures may yet step into it."""
    body, aim, space = shooter.body, target.body, shooter.world.space
    start = (body.x, body.y, body.z + _SHOULDER * body.height)
    way = subtract((aim.x, aim.y, aim.z + _CHEST * aim.height), start)
    square = dot(way, way)
    for other in space.body_index.blockers(body, body.x, body.y, math.sqrt(square)):
        if other.door and square:
            to_door = subtract((other.x, other.y, other.z + _CHEST * other.height), start)
            share = dot(to_door, way) / square
            if 0 < share < 1 and math.dist(to_door, scale(way, share)) < other.bounding_radius:
                return False
    loaded = space.land.loaded
    hit = rays.cast(
        space.static_world,
        Position.in_cell(body.cell, start),
        way,
        blocks=lambda landblock: loaded[landblock].contents if landblock in loaded else None,
    )
    return hit is None
