"""Using an object, exactly once.

ACE does not walk the player. It asks the client to, watches the reported positions for 15 s, and drops the
Use at any MoveToState. Its UseDone reads the same for success, cancellation and giving up.
"""

from collections.abc import Callable, Generator
from typing import Final

from common.messages.use import Use, UseDone
from services.sim.character import Character, Passage
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, MovementParameters
from services.sim.tasks.task import Steps, TaskFailed, receipt, refusal, wait
from services.sim.things import Thing

NEAREST_WITHIN: Final = 30.0  # metres in which to look for something to use
_ACE_RUNS_FROM: Final = 7.5  # metres
_ACE_GIVES_UP_AFTER: Final = 14.0
_OUT_OF_REACH: Final = 1.5  # metres beyond the use radius, which is more than we and ACE can differ by
_REACTION_PATIENCE: Final = 3.0
_SETTLING_SECONDS: Final = 0.5
_STALL_TICKS: Final = 90


def nearest_usable(character: Character, actor: Actor) -> Thing:
    things = (character.awareness.known[guid] for guid in character.awareness.listed)
    usable = (thing for thing in things if thing.usable and thing.actor and thing.actor is not actor)
    nearest = min(
        (thing for thing in usable if not (thing.hidden or thing.ui_hidden)),
        key=lambda t: gap(actor, t),
        default=None,
    )
    if nearest is None or gap(actor, nearest) > NEAREST_WITHIN:
        raise TaskFailed("target_gone", "There is nothing to use nearby.")
    return nearest


def gap(actor: Actor, thing: Thing) -> float:
    """As ACE measures reach. What is carried is always at hand."""
    if thing.actor is None:
        return 0.0
    return actor.position.distance_to(thing.actor.position) - actor.body.radius - thing.actor.body.radius


def require_usable(thing: Thing) -> None:
    """ACE would answer as if it had worked."""
    if thing.unusable:
        raise TaskFailed("refused", f"{thing.name} cannot be used.")


def use(character: Character, controller: Controller, thing: Thing) -> Steps:
    yield from character.uses.take_turn(Use.code)
    was_open = thing.ethereal
    with character.listening() as inbox:
        try:
            while (yield from _attempt(character, controller, thing, inbox)):
                yield from _watch_walk(character, controller, thing, lambda: controller.outcome is not None)
                yield from character.uses.take_turn(Use.code)
            controller.hushed = False
            if thing.kind in ("door", "portal"):
                yield from _await_effect(character, thing, was_open, inbox)
        except TaskFailed as failure:
            # A portal takes whoever touches it. Anything else must have been reached to be the cause.
            ours = thing.kind == "portal" or (thing.kind != "door" and character.use_committed)
            if failure.kind != "teleported" or not ours:
                raise
        finally:
            if not any(isinstance(answer, UseDone) for answer in inbox):
                character.uses.cancelled()
            character.use_committed = False
            controller.stop()
    character.use_committed = True
    try:
        while character.passage is not Passage.ARRIVED:
            yield
    finally:
        character.use_committed = False


def _attempt(
    character: Character, controller: Controller, thing: Thing, inbox: list[object]
) -> Generator[None, None, bool]:
    """Send one Use and wait for its answer. True if ACE gave up while we were still on our way."""
    actor, sent_at = controller.actor, character.stage.now
    inbox.clear()
    character.send(Use(thing.guid))
    if thing.actor:  # start at once; the server's request will replace this
        controller.hushed = True
        if gap(actor, thing) <= thing.use_radius:
            controller.turn_to_object(thing.guid)
        else:
            run = actor.position.distance_to(thing.actor.position) >= _ACE_RUNS_FROM
            flags = DEFAULT_FLAGS | CAN_CHARGE * run
            controller.move_to(thing.guid, MovementParameters(flags, distance_to_object=thing.use_radius))

    def answer() -> UseDone | None:
        return next((each for each in inbox if isinstance(each, UseDone)), None)

    yield from _watch_walk(
        character, controller, thing, lambda: bool(answer()) or not character.uses.unanswered
    )
    if (done := answer()) is None:
        raise TaskFailed("refused", f"The server did not answer the use of {thing.name}.")
    if done.error:
        raise refusal(character, inbox, "Nothing happened.", f"{thing.name}: ")
    short_by = gap(actor, thing) - thing.use_radius if actor.move_to.active else 0.0
    if short_by > 0 and character.stage.now - sent_at >= _ACE_GIVES_UP_AFTER:
        return True
    if short_by > _OUT_OF_REACH:
        raise refusal(character, inbox, "The server called it off on the way.", f"{thing.name}: ")
    return False


def _await_effect(character: Character, thing: Thing, was_open: bool, inbox: list[object]) -> Steps:
    """A door swings. A portal's teleport is thrown in here."""

    def swung() -> bool:
        return thing.kind == "door" and thing.ethereal != was_open

    if not (yield from wait(character, _REACTION_PATIENCE, swung)):
        # The server or net may have stalled. If so, the effect comes before the receipt or just after it.
        yield from receipt(character)
        if not (yield from wait(character, _SETTLING_SECONDS, swung)):
            raise refusal(character, inbox, "Nothing happened.", f"{thing.name}: ")


def _watch_walk(
    character: Character, controller: Controller, thing: Thing, over: Callable[[], bool]
) -> Steps:
    walking = controller.hushed
    while True:
        character.use_committed |= gap(controller.actor, thing) <= thing.use_radius + _OUT_OF_REACH
        if over():
            return
        if walking and not controller.hushed:
            raise TaskFailed("overridden", f"The walk to {thing.name} was broken off.")
        if walking and controller.outcome in (Outcome.OBJECT_GONE, Outcome.NO_OBJECT):
            raise TaskFailed("target_gone", f"{thing.name} is gone.")
        if controller.actor.move_to.active and controller.actor.move_to.stalled_ticks > _STALL_TICKS:
            raise TaskFailed("stuck", f"Something is in the way to {thing.name}.")
        yield
