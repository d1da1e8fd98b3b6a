"""Using an object, exactly once.

ACE does not walk the player. It asks the client to, watches the reported positions for 15 s, and drops the
Use at any MoveToState. Its UseDone reads the same for success, cancellation and giving up.
"""

from collections.abc import Callable, Generator
from typing import Final

from common.messages import actions, chat
from services.sim.character import Character, Passage
from services.sim.hearing import line_for
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, MovementParameters
from services.sim.tasks.task import Steps, TaskFailed, wait
from services.sim.things import Thing

NEAREST_WITHIN: Final = 30.0  # metres in which to look for something to use
_ACE_RUNS_FROM: Final = 7.5  # metres
_ACE_GIVES_UP_AFTER: Final = 14.0
_ANSWER_PATIENCE: Final = 30.0
_REACTION_PATIENCE: Final = 3.0
_STALL_TICKS: Final = 90


def nearest_usable(character: Character, actor: Actor) -> Thing:
    things = (character.awareness.known[guid] for guid in character.awareness.listed)
    usable = (thing for thing in things if thing.usable and thing.actor and thing.actor is not actor)
    nearest = min((thing for thing in usable if not thing.hidden), key=lambda t: gap(actor, t), default=None)
    if nearest is None or gap(actor, nearest) > NEAREST_WITHIN:
        raise TaskFailed("target_gone", "There is nothing to use nearby.")
    return nearest


def gap(actor: Actor, thing: Thing) -> float:
    """As ACE measures reach. What is carried is always at hand."""
    if thing.actor is None:
        return 0.0
    return actor.position.distance_to(thing.actor.position) - actor.body.radius - thing.actor.body.radius


def use(character: Character, controller: Controller, thing: Thing) -> Steps:
    # A Use that was just cancelled still has its answer coming, which we must not take for ours.
    yield from wait(character, 1.0, lambda: not character.uses_unanswered)
    was_open = thing.ethereal
    with character.listening() as inbox:
        try:
            while (yield from _attempt(character, controller, thing, inbox)):
                yield from _watch_walk(character, controller, thing, lambda: controller.outcome is not None)
            controller.hushed = False
            if thing.kind == "portal":
                yield from wait(character, _REACTION_PATIENCE)  # the teleport is thrown in here
            elif thing.kind != "door" or (
                yield from wait(character, _REACTION_PATIENCE, lambda: thing.ethereal != was_open)
            ):
                return
            raise _refusal(character, thing, inbox)
        except TaskFailed as failure:
            if failure.kind != "teleported":
                raise
        finally:
            controller.stop()
    while character.passage is not Passage.ARRIVED:
        yield


def _attempt(
    character: Character, controller: Controller, thing: Thing, inbox: list[object]
) -> Generator[None, None, bool]:
    """Send one Use and wait for its answer. True if ACE gave up while we were still on our way."""
    actor, sent_at = controller.actor, character.stage.now
    inbox.clear()
    character.uses_unanswered = 1
    character.send(actions.Use(thing.guid))
    if thing.actor:  # start at once; the server's request will replace this
        controller.hushed = True
        if gap(actor, thing) <= thing.use_radius:
            controller.turn_to_object(thing.guid)
        else:
            run = actor.position.distance_to(thing.actor.position) >= _ACE_RUNS_FROM
            flags = DEFAULT_FLAGS | CAN_CHARGE * run
            controller.move_to(thing.guid, MovementParameters(flags, distance_to_object=thing.use_radius))

    def answered() -> bool:
        if character.stage.now - sent_at > _ANSWER_PATIENCE:
            raise TaskFailed("refused", f"The server did not answer the use of {thing.name}.")
        return not character.uses_unanswered

    yield from _watch_walk(character, controller, thing, answered)
    if any(isinstance(answer, chat.UseDone) and answer.error for answer in inbox):
        raise _refusal(character, thing, inbox)
    out_of_reach = gap(actor, thing) > thing.use_radius and actor.move_to.active
    return out_of_reach and character.stage.now - sent_at >= _ACE_GIVES_UP_AFTER


def _watch_walk(
    character: Character, controller: Controller, thing: Thing, over: Callable[[], bool]
) -> Steps:
    walking = controller.hushed
    while not over():
        if walking and not controller.hushed:
            raise TaskFailed("overridden", f"The walk to {thing.name} was broken off.")
        if walking and controller.outcome in (Outcome.OBJECT_GONE, Outcome.NO_OBJECT):
            raise TaskFailed("target_gone", f"{thing.name} is gone.")
        if controller.actor.move_to.active and controller.actor.move_to.stalled_ticks > _STALL_TICKS:
            raise TaskFailed("stuck", f"Something is in the way to {thing.name}.")
        yield


def _refusal(character: Character, thing: Thing, inbox: list[object]) -> TaskFailed:
    notices = (chat.UseDone, chat.WeenieError, chat.WeenieErrorWithText, chat.TransientText)
    lines = [line_for(answer, character.account) for answer in inbox if isinstance(answer, notices)]
    why = next((line.text for line in lines if line), "Nothing happened.")
    return TaskFailed("refused", f"{thing.name}: {why}")
