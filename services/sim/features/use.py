"""Using an object, exactly once.

ACE does not walk the player. It asks the client to, watches the reported positions for 15 s, and drops the
Use at any MoveToState. Its UseDone reads the same for success, cancellation and giving up.
"""

import math
from collections.abc import Callable
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import objects, weenie_errors
from common.messages.codec import encode_action
from common.messages.use import USE_DONE_PATIENCE, Use, UseDone
from services.sim.character.character import Character
from services.sim.character.feature import REFUSALS, Feature, Lane, refusal, task
from services.sim.character.tasks import NEXT_TICK, Inbox, Task, TaskFailed
from services.sim.character.walking import walk
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, MovementParameters
from services.sim.physics.body import ETHEREAL
from services.sim.world.game_object import GameObject

NEAREST_WITHIN: Final = 30.0  # metres in which to look for something to use

# Metres
_LAST_STRETCH: Final = 1.0  # outside an object's reach, from where the Use itself walks
_OUT_OF_REACH: Final = 1.5  # beyond the use radius, which is more than we and ACE can differ by
_ACE_RUNS_FROM: Final = 7.5

# Seconds
_ACE_GIVES_UP_AFTER: Final = 14.0
_BETWEEN_PORTALS: Final = 3.5  # ACE refuses a portal any sooner after the last
_SWING_PATIENCE: Final = 3.0
_REACTION_PATIENCE: Final = 3.0
_SETTLING_SECONDS: Final = 0.5
_SECOND_ANSWER_PATIENCE: Final = 1.5

_STALL_TICKS: Final = 90


class UseFeature(Feature):
    @on(UseDone)
    def _expect_a_second_answer(self, done: UseDone) -> None:
        """A spell whose target has left its range is answered twice, a second apart."""
        if done.error == weenie_errors.OUT_OF_RANGE:
            self.character.requests.expect(UseDone, _SECOND_ANSWER_PATIENCE)

    @task(topics.Use, Lane.MOVEMENT)
    def _go_and_use(self, command: topics.Use) -> Task[None]:
        """A person's character goes straight there, as in the retail client. A bot's finds its way."""
        character, controller, actor = self.character, self.controller, self.controller.actor
        thing = character.object_in_view(command.target) if command.target else self._nearest_usable()
        if thing.unusable:  # ACE would answer as if it had worked
            raise TaskFailed("refused", f"{thing.name} cannot be used.")
        if thing.actor and not command.by_person:
            if thing.kind == "portal" and character.arrivals > 1:
                yield from character.sleep(character.phase_since + _BETWEEN_PORTALS - character.now)
            margin = max(thing.use_radius, 0.0) + _LAST_STRETCH
            if gap(actor, thing) > margin and thing.actor:
                within = margin + actor.body.radius + thing.actor.body.radius
                yield from walk(character, controller, thing, within, open_door, stop_at=thing)
            yield from _wait_for_swing(character, thing)
        yield from use(character, controller, character.object_in_view(thing.guid))

    def _nearest_usable(self) -> GameObject:
        known, actor = self.character.known_objects, self.controller.actor
        things = (known.known[guid] for guid in known.listed)
        usable = (thing for thing in things if thing.usable and thing.actor and thing.actor is not actor)
        shown = (thing for thing in usable if not (thing.hidden or thing.ui_hidden))
        nearest = min(shown, key=lambda thing: gap(actor, thing), default=None)
        if nearest is None or gap(actor, nearest) > NEAREST_WITHIN:
            raise TaskFailed("target_gone", "There is nothing to use nearby.")
        return nearest


def gap(actor: Actor, thing: GameObject) -> float:
    """As ACE measures reach. What is carried is always at hand."""
    if thing.actor is None:
        return 0.0
    return actor.position.distance_to(thing.actor.position) - actor.body.radius - thing.actor.body.radius


def open_door(character: Character, controller: Controller, door: GameObject) -> Task[None]:
    """One that is in the way. If it stays shut, the walker looks for another way."""
    yield from _wait_for_swing(character, door)
    try:
        if not door.ethereal:
            yield from use(character, controller, door)
    except TaskFailed as failure:
        if failure.kind == "teleported":
            raise


def use(character: Character, controller: Controller, thing: GameObject) -> Task[None]:
    """From where the character stands, or by a straight walk."""
    was_open = thing.ethereal
    with character.listening(objects.SetState, *REFUSALS) as inbox, character.committing(at_once=False):
        try:
            while (yield from _attempt(character, controller, thing, inbox)):
                yield from _watch_walk(character, controller, thing, lambda: controller.outcome is not None)
            controller.use_pending = False
            if thing.kind in ("door", "portal"):
                yield from _await_effect(character, thing, was_open, inbox)
        except TaskFailed as failure:
            # A portal takes whoever touches it. Anything else must have been reached to be the cause.
            ours = thing.kind == "portal" or (thing.kind != "door" and character.committed)
            if failure.kind != "teleported" or not ours:
                raise
        finally:
            controller.stop()
        character.committed = True
        yield from character.wait_until(lambda: character.arrived, math.inf)


def _wait_for_swing(character: Character, thing: GameObject) -> Task[None]:
    """ACE ignores the use of a door that is still moving."""
    if thing.kind == "door":
        yield from character.wait_until(
            lambda: not (thing.actor and thing.actor.playback.pending), _SWING_PATIENCE
        )


def _attempt(character: Character, controller: Controller, thing: GameObject, inbox: Inbox) -> Task[bool]:
    """Sends one Use and waits for its answer. True if ACE gave up while we were still on our way."""
    patience = USE_DONE_PATIENCE[Use.code]
    request = yield from character.requests.send(encode_action(Use(thing.guid)), UseDone, patience)
    actor, sent_at = controller.actor, character.now

    def over() -> object:
        return request.answer or character.now >= max(request.deadline, character.net_back_at + patience)

    inbox.messages.clear()
    _set_off(controller, thing)
    try:
        yield from _watch_walk(character, controller, thing, over)
    finally:
        character.requests.cancel(request)
    if not isinstance(request.answer, UseDone):
        raise TaskFailed("refused", f"The server did not answer the use of {thing.name}.")
    if request.answer.error:
        raise refusal(inbox.messages, "Nothing happened.", f"{thing.name}: ")
    short_by = gap(actor, thing) - thing.use_radius if actor.move_to.active else 0.0
    if short_by > 0 and character.now - sent_at >= _ACE_GIVES_UP_AFTER:
        return True
    if short_by > _OUT_OF_REACH:
        raise refusal(inbox.messages, "The server called it off on the way.", f"{thing.name}: ")
    return False


def _set_off(controller: Controller, thing: GameObject) -> None:
    """Turns or walks at once. The server's own request will replace this."""
    if not thing.actor:
        return
    controller.use_pending = True
    if gap(controller.actor, thing) <= thing.use_radius:
        controller.turn_to_object(thing.guid)
    else:
        run = controller.actor.position.distance_to(thing.actor.position) >= _ACE_RUNS_FROM
        flags = DEFAULT_FLAGS | CAN_CHARGE * run
        controller.move_to(thing.guid, MovementParameters(flags, distance_to_object=thing.use_radius))


def _watch_walk(
    character: Character, controller: Controller, thing: GameObject, over: Callable[[], object]
) -> Task[None]:
    walking = controller.use_pending
    while True:
        character.committed |= gap(controller.actor, thing) <= thing.use_radius + _OUT_OF_REACH
        if over():
            return
        if walking and not controller.use_pending:
            raise TaskFailed("overridden", f"The walk to {thing.name} was broken off.")
        if walking and controller.outcome in (Outcome.OBJECT_GONE, Outcome.NO_OBJECT):
            raise TaskFailed("target_gone", f"{thing.name} is gone.")
        if controller.actor.move_to.active and controller.actor.move_to.stalled_ticks > _STALL_TICKS:
            raise TaskFailed("stuck", f"Something is in the way to {thing.name}.")
        yield NEXT_TICK


def _await_effect(character: Character, thing: GameObject, was_open: bool, inbox: Inbox) -> Task[None]:
    """A door swings. A portal's teleport is thrown in here."""

    def swung() -> bool:
        """After a stall, the news that it has swung back may come in the same burst."""
        told = (each for each in inbox.messages if isinstance(each, objects.SetState))
        states = [thing.state, *(each.state for each in told if each.guid == thing.guid)]
        return thing.kind == "door" and any(bool(state & ETHEREAL) != was_open for state in states)

    if not (yield from character.wait_until(swung, _REACTION_PATIENCE, inbox)):
        # The server or net may have stalled. If so, the effect comes before the receipt or just after it.
        yield from character.receipt()
        if not (yield from character.wait_until(swung, _SETTLING_SECONDS, inbox)):
            raise refusal(inbox.messages, "Nothing happened.", f"{thing.name}: ")
