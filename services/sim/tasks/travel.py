"""Commands that find their way: going somewhere, following, and walking up to something to use it."""

from typing import Final

from common.bus import topics
from common.position import Position, blocks_apart
from services.sim.character import Character
from services.sim.motion.controller import Controller
from services.sim.navigation.walker import Ending, Walker
from services.sim.tasks import using
from services.sim.tasks.task import Steps, TaskFailed, target_of, wait
from services.sim.things import Thing

_LAST_STRETCH: Final = 1.0  # metres outside an object's reach from which the Use itself walks
_BETWEEN_PORTALS: Final = 3.5  # seconds; ACE refuses a portal any sooner after the last
_SWING_PATIENCE: Final = 3.0
_FAILURES: Final[dict[Ending, tuple[topics.Failure, str]]] = {
    Ending.NO_PATH: ("no_path", "There is no way to walk to {}."),
    Ending.STUCK: ("stuck", "Stuck on the way to {}."),
    Ending.TARGET_GONE: ("target_gone", "{} is gone."),
    Ending.OVERRIDDEN: ("overridden", "The walk to {} was broken off."),
    Ending.TELEPORTED: ("teleported", "Teleported on the way to {}."),
}


def go_to(character: Character, controller: Controller, command: topics.GoTo) -> Steps:
    goal = command.position or target_of(character, command.target)
    yield from _walk(
        character, controller, goal, command.within, run=command.run, on_ground=command.on_ground
    )


def follow(character: Character, controller: Controller, command: topics.Follow) -> Steps:
    yield from _walk(character, controller, target_of(character, command.target), command.within, follow=True)


def go_and_use(character: Character, controller: Controller, command: topics.Use) -> Steps:
    """A person's character goes straight there, as in the retail client. A bot's finds its way."""
    actor = controller.actor
    thing = target_of(character, command.target) if command.target else using.nearest_usable(character, actor)
    using.require_usable(thing)
    if thing.actor and not command.by_person:
        if thing.kind == "portal" and character.arrivals > 1:
            yield from wait(character, character.passage_since + _BETWEEN_PORTALS - character.stage.now)
        margin = max(thing.use_radius, 0.0) + _LAST_STRETCH
        if using.gap(actor, thing) > margin and thing.actor:
            within = margin + actor.body.radius + thing.actor.body.radius
            yield from _walk(character, controller, thing, within, spare=thing)
        yield from _wait_for_swing(character, thing)
    yield from using.use(character, controller, target_of(character, thing.guid))


def _wait_for_swing(character: Character, thing: Thing) -> Steps:
    """ACE ignores the use of a door that is still moving."""
    if thing.kind == "door":
        yield from wait(
            character, _SWING_PATIENCE, lambda: not (thing.actor and thing.actor.playback.pending)
        )


def _walk(
    character: Character,
    controller: Controller,
    goal: Position | Thing,
    within: float,
    *,
    run: bool = True,
    on_ground: bool = False,
    follow: bool = False,
    spare: Thing | None = None,
) -> Steps:
    """Opens the doors on the way, except `spare`: coming to that one ends the walk."""
    if not 0 <= within < 1e6:
        raise TaskFailed("refused", f"Cannot come within {within} m of anything.")
    doors: list[int] = []
    aim = goal.guid if isinstance(goal, Thing) else goal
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
                character.publish(topics.PathChanged(character.account, shown := walker.corners))
            if doors and (door := character.awareness.known.get(doors.pop())):
                if door is spare:
                    return
                yield from _open(character, controller, door)
            yield
    finally:
        walker.cancel()
        if shown:
            character.publish(topics.PathChanged(character.account, []))
    if ending is not Ending.ARRIVED:
        failure, sentence = _FAILURES[ending]
        raise TaskFailed(failure, sentence.format(goal.name if isinstance(goal, Thing) else "that place"))


def _lost(character: Character, controller: Controller, goal: Position | Thing) -> Ending | None:
    """An object that has teleported away is still listed for a moment, and a neighbour may see it."""
    if isinstance(goal, Position) or not goal.actor:
        return None
    far = blocks_apart(goal.actor.body.cell >> 16, controller.actor.body.cell >> 16) > 1
    return Ending.TARGET_GONE if far or goal.guid not in character.awareness.listed else None


def _open(character: Character, controller: Controller, door: Thing) -> Steps:
    """If it stays shut, the walker looks for another way."""
    yield from _wait_for_swing(character, door)
    if not door.ethereal:
        try:
            yield from using.use(character, controller, door)
        except TaskFailed as failure:
            if failure.kind == "teleported":
                raise
