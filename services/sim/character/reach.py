"""The last steps to an object, which the server watches.

ACE does not walk the player. It asks the client to, watches the reported positions for 15 s, and drops the
request at any MoveToState.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

from services.sim.character.character import Character
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, MovementParameters
from services.sim.world.game_object import GameObject

OUT_OF_REACH: Final = 1.5  # metres beyond the use radius, which is more than we and ACE can differ by
_ACE_RUNS_FROM: Final = 7.5  # metres
_STALL_TICKS: Final = 90
_BLUR: Final = 0.2  # metres by which a creature that has moved may stand elsewhere on the server
_EDGE_TICKS: Final = 15


def gap(actor: Actor, thing: GameObject) -> float:
    """As ACE measures reach. What is carried is always at hand."""
    if thing.actor is None:
        return 0.0
    return actor.position.distance_to(thing.actor.position) - actor.body.radius - thing.actor.body.radius


@contextmanager
def reaching(controller: Controller) -> Iterator[None]:
    """Around requests that begin with a walk. If they are broken off, the server is told to give it up."""
    try:
        yield
        controller.use_pending = False
    finally:
        controller.stop()


def set_off(controller: Controller, thing: GameObject, turn: bool) -> None:
    """Turns or walks at once. The server's own request will replace this."""
    if not thing.actor:
        return
    controller.use_pending = True
    if gap(controller.actor, thing) > thing.use_radius:
        run = controller.actor.position.distance_to(thing.actor.position) >= _ACE_RUNS_FROM
        flags = DEFAULT_FLAGS | CAN_CHARGE * run
        controller.move_to(thing.guid, MovementParameters(flags, distance_to_object=thing.use_radius))
    elif turn:
        controller.turn_to_object(thing.guid)


def watch_walk(
    character: Character,
    controller: Controller,
    thing: GameObject,
    over: Callable[[], object],
    may_vanish: bool = False,
) -> Task[None]:
    """What is being picked up `may_vanish` before the answer has come."""
    walking, move_to = controller.use_pending, controller.actor.move_to
    at_the_edge = 0  # ticks for which we have stood just within reach, and the server has not agreed
    while True:
        character.committed |= gap(controller.actor, thing) <= thing.use_radius + OUT_OF_REACH
        if over():
            return
        if walking and not controller.use_pending:
            raise TaskFailed("overridden", f"The walk to {thing.name} was broken off.")
        if walking and not may_vanish and controller.outcome in (Outcome.OBJECT_GONE, Outcome.NO_OBJECT):
            raise TaskFailed("target_gone", f"{thing.name} is gone.")
        if move_to.active and move_to.stalled_ticks > _STALL_TICKS:
            raise TaskFailed("stuck", f"Something is in the way to {thing.name}.")
        if walking and thing.creature and not move_to.active:
            at_the_edge += gap(controller.actor, thing) > thing.use_radius - _BLUR
            if at_the_edge == _EDGE_TICKS:
                at_the_edge += 1
                controller.move_to(
                    thing.guid, MovementParameters(distance_to_object=thing.use_radius - _BLUR)
                )
        yield NEXT_TICK
