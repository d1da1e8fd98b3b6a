"""The part of a task that walks a path, for every feature that must first get somewhere."""

import math
from collections import deque
from collections.abc import Callable
from typing import Final, TypeVar

from common.bus import topics
from common.position import Position, blocks_apart
from services.sim.character.character import Character
from services.sim.character.tasks import NEXT_TICK, Signal, Task, TaskFailed, Wait
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities
from services.sim.navigation.destination import Destination
from services.sim.navigation.edges import Traveller
from services.sim.navigation.goal import Goal
from services.sim.navigation.jumps import Jumper
from services.sim.navigation.path import Path
from services.sim.navigation.planner import Plan
from services.sim.navigation.walker import Ending, Walker
from services.sim.world.game_object import GameObject

T = TypeVar("T")

_FAILURES: Final[dict[Ending, tuple[topics.Failure, str]]] = {
    Ending.NO_PATH: ("no_path", "There is no way to walk to {}."),
    Ending.STUCK: ("stuck", "Stuck on the way to {}."),
    Ending.TARGET_GONE: ("target_gone", "{} is gone."),
    Ending.OVERRIDDEN: ("overridden", "The walk to {} was broken off."),
    Ending.TELEPORTED: ("teleported", "Teleported on the way to {}."),
}


def walk(
    character: Character,
    controller: Controller,
    goal: Position | GameObject,
    within: float,
    open_door: Callable[[Character, Controller, GameObject], Task[None]],
    *,
    run: bool = True,
    on_ground: bool = False,
    follow: bool = False,
    via: deque[Position] | None = None,
    jump: bool = True,
    fall_damage: float = 0.0,
) -> Task[None]:
    """Opens the doors on the way. It first runs by the points of `via`, and removes each once passed."""
    doors: list[int] = []
    interruption = Signal()
    walker = Walker(
        controller,
        character.planner,
        destination_of(controller.actor, goal, within, on_ground),
        doors.append,
        via=via,
        run=run,
        follow=follow,
        jump=jump,
        fall_damage=_survivable(character, fall_damage),
        wake=interruption.set,
    )
    shown: list[Position] = []
    try:
        while (ending := _lost(character, controller, goal) or walker.tick()) is None:
            if walker.corners is not shown:
                character.states.set(topics.PathChanged(character.account, shown := walker.corners))
            if doors and (door := character.known_objects.known.get(doors.pop())):
                yield from open_door(character, controller, door)
            interruption.raised = False
            # An object may go at any time, and whoever walks to one may be watching for something else.
            yield NEXT_TICK if isinstance(goal, GameObject) else Wait(walker.due, interruption)
    finally:
        walker.cancel()
        character.states.set(topics.PathChanged(character.account))
    if ending is not Ending.ARRIVED:
        raise failure_of(ending, goal)


def destination_of(actor: Actor, goal: Position | GameObject, within: float, on_ground: bool) -> Destination:
    if not 0 <= within < 1e6:
        raise TaskFailed("refused", f"Cannot come within {within} m of anything.")
    return Destination(actor, goal.guid if isinstance(goal, GameObject) else goal, within, on_ground)


def failure_of(ending: Ending, goal: Position | GameObject) -> TaskFailed:
    failure, sentence = _FAILURES[ending]
    return TaskFailed(failure, sentence.format(goal.name if isinstance(goal, GameObject) else "that place"))


def find_path(
    character: Character,
    goal: Goal,
    start: Position | None = None,
    *,
    jump: bool = True,
    fall_damage: float = 0.0,
) -> Task[Path | None]:
    """The way that `walk` would take, from where the character stands or from any other place."""
    actor = _actor(character)
    jumper = Jumper(actor.interpreter.abilities or Abilities(), _survivable(character, fall_damage))
    traveller = Traveller(actor.body, jumper if jump else None)
    return (yield from _result(character, character.planner.plan(traveller, goal, start)))


def rough_length(character: Character, start: Position, goal: Goal) -> Task[float | None]:
    """A cheap and hopeful estimate of a walk, in metres. None if there is certainly no way."""
    plan = character.planner.estimate(_actor(character).body, goal, start)
    return (yield from _result(character, plan))


def _actor(character: Character) -> Actor:
    assert character.controller  # or no task would be running
    return character.controller.actor


def _result(character: Character, plan: Plan[T]) -> Task[T | None]:
    try:
        yield from character.wait_until(lambda: plan.done, math.inf)
    finally:
        character.planner.abandon(plan)
    return plan.result()


def _survivable(character: Character, fall_damage: float) -> float:
    if not fall_damage >= 0:
        raise TaskFailed("refused", f"A fall cannot cost {fall_damage} points of health.")
    return min(fall_damage, max(character.states.get(topics.CharacterInfo).health.current - 1, 0))


def _lost(character: Character, controller: Controller, goal: Position | GameObject) -> Ending | None:
    """An object that has teleported away is still listed for a moment, and a neighbour may see it."""
    if isinstance(goal, Position) or not goal.actor:
        return None
    far = blocks_apart(goal.actor.body.cell >> 16, controller.actor.body.cell >> 16) > 1
    return Ending.TARGET_GONE if far or goal.guid not in character.known_objects.listed else None
