"""The part of a task that walks a path, for every feature that must first get somewhere."""

from collections import deque
from collections.abc import Callable
from typing import Final

from common.bus import topics
from common.position import Position, blocks_apart
from services.sim.character.character import Character
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed
from services.sim.motion.controller import Controller
from services.sim.navigation.walker import Ending, Walker
from services.sim.world.game_object import GameObject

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
    stop_at: GameObject | None = None,
    via: deque[Position] | None = None,
) -> Task[None]:
    """Opens the doors on the way, except `stop_at`: coming to that one ends the walk.

    It first goes by the points of `via`, and takes each out as it is passed.
    """
    if not 0 <= within < 1e6:
        raise TaskFailed("refused", f"Cannot come within {within} m of anything.")
    while via:
        yield from walk(character, controller, via[0], 1.0, open_door, run=run)
        via.popleft()
    doors: list[int] = []
    aim = goal.guid if isinstance(goal, GameObject) else goal
    walker = Walker(
        controller,
        character.planner,
        aim,
        doors.append,
        within=within,
        run=run,
        on_ground=on_ground,
        follow=follow,
    )
    shown: list[Position] = []
    try:
        while (ending := _lost(character, controller, goal) or walker.tick()) is None:
            if walker.corners != shown:
                character.states.set(topics.PathChanged(character.account, shown := walker.corners))
            if doors and (door := character.known_objects.known.get(doors.pop())):
                if door is stop_at:
                    return
                yield from open_door(character, controller, door)
            yield NEXT_TICK
    finally:
        walker.cancel()
        character.states.set(topics.PathChanged(character.account))
    if ending is not Ending.ARRIVED:
        failure, sentence = _FAILURES[ending]
        raise TaskFailed(
            failure, sentence.format(goal.name if isinstance(goal, GameObject) else "that place")
        )


def _lost(character: Character, controller: Controller, goal: Position | GameObject) -> Ending | None:
    """An object that has teleported away is still listed for a moment, and a neighbour may see it."""
    if isinstance(goal, Position) or not goal.actor:
        return None
    far = blocks_apart(goal.actor.body.cell >> 16, controller.actor.body.cell >> 16) > 1
    return Ending.TARGET_GONE if far or goal.guid not in character.known_objects.listed else None
