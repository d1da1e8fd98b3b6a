"""Using an object, exactly once.

ACE's UseDone reads the same for success, cancellation and giving up.
"""

import math
from collections.abc import Callable
from typing import Final

from common.bus import topics
from common.messages import objects
from common.messages.flags import Usable
from common.messages.layout import Action
from common.messages.use import USE_DONE_PATIENCE, Use, UseDone
from services.sim.character.asking import ask, is_use_done
from services.sim.character.character import Character
from services.sim.character.feature import Feature, Lane, refusal, task
from services.sim.character.reach import OUT_OF_REACH, gap, reaching, watch_walk
from services.sim.character.tasks import Inbox, Task, TaskFailed
from services.sim.character.walking import walk
from services.sim.features import tools
from services.sim.features.item_requests import carried
from services.sim.motion.controller import Controller
from services.sim.physics.body import ETHEREAL
from services.sim.world.game_object import GameObject

NEAREST_WITHIN: Final = 30.0  # metres in which to look for something to use

_LAST_STRETCH: Final = 1.0  # metres outside an object's reach, from where the request itself walks
_LEDGE: Final = 1.0  # metres of height
_BESIDE: Final = 1.0  # metres

# Seconds
_ACE_GIVES_UP_AFTER: Final = 14.0
_BETWEEN_PORTALS: Final = 3.5  # ACE refuses a portal any sooner after the last
_SWING_PATIENCE: Final = 3.0
_REACTION_PATIENCE: Final = 3.0
_SETTLING_SECONDS: Final = 0.5


class UseFeature(Feature):
    @task(topics.Use, Lane.MOVEMENT)
    def _go_and_use(self, command: topics.Use) -> Task[None]:
        """A person's character goes straight there, as in the retail client. A bot's finds its way."""
        character, controller = self.character, self.controller
        thing = character.object_in_view(command.target) if command.target else self._nearest_usable()
        if thing.unusable:  # ACE would answer as if it had worked
            raise TaskFailed("refused", f"{thing.name} cannot be used.")
        if command.on or thing.guid in character.inventory:
            yield from self._use_carried(command)
            return
        if _must_be_carried(thing):
            raise TaskFailed("refused", f"Take {thing.name} first.")
        if thing.actor and not command.by_person:
            yield from go_and_use(character, controller, thing)
        else:
            yield from use(character, controller, thing)

    def _use_carried(self, command: topics.Use) -> Task[None]:
        character, controller = self.character, self.controller
        tool = carried(character, command.target)
        target = tools.target_of(character, tool, command) or tool
        if not command.by_person:
            yield from approach(character, controller, target)
        arrivals = character.arrivals
        heard = yield from use(character, controller, target, lambda: tools.using(character, command))
        if character.arrivals == arrivals:  # or else the teleport was its effect
            tools.check_effect(tool, heard)

    def _nearest_usable(self) -> GameObject:
        known, actor = self.character.known_objects, self.controller.actor
        things = (known.known[guid] for guid in known.listed)
        usable = (thing for thing in things if thing.usable and thing.actor and thing.actor is not actor)
        shown = (
            thing for thing in usable if not (thing.hidden or thing.ui_hidden or _must_be_carried(thing))
        )
        nearest = min(shown, key=lambda thing: gap(actor, thing), default=None)
        if nearest is None or gap(actor, nearest) > NEAREST_WITHIN:
            raise TaskFailed("target_gone", "There is nothing to use nearby.")
        return nearest


def _must_be_carried(thing: GameObject) -> bool:
    return (thing.weenie.usable or 0) & (Usable.CONTAINED | Usable.REMOTE) == Usable.CONTAINED


def go_and_use(character: Character, controller: Controller, thing: GameObject) -> Task[None]:
    yield from approach(character, controller, thing)
    if thing.kind == "portal":
        yield from wait_between_portals(character)
    yield from _wait_for_swing(character, thing)
    yield from use(character, controller, character.object_in_view(thing.guid))


def wait_between_portals(character: Character) -> Task[None]:
    """A recall to where a portal leads counts as the use of that portal."""
    if character.arrivals > 1:
        yield from character.sleep(character.phase_since + _BETWEEN_PORTALS - character.now)


def approach(character: Character, controller: Controller, thing: GameObject) -> Task[None]:
    """Finds the way to just outside its reach, from where the server's own straight walk will do."""
    within = just_out_of_reach(controller, thing)
    if thing.actor and controller.actor.position.distance_to(thing.actor.position) > within:
        yield from walk(character, controller, thing, within, open_door)
    if _on_another_level(controller, thing) and gap(controller.actor, thing) > thing.use_radius:
        try:  # a straight walk stops at a ledge
            yield from walk(character, controller, thing, _BESIDE, open_door)
        except TaskFailed as failure:
            if failure.kind not in ("no_path", "stuck"):  # it may lie on a shelf, and be reached from below
                raise


def _on_another_level(controller: Controller, thing: GameObject) -> bool:
    return thing.actor is not None and abs(thing.actor.body.z - controller.actor.body.z) > _LEDGE


def just_out_of_reach(controller: Controller, thing: GameObject) -> float:
    """In metres from middle to middle."""
    radii = controller.actor.body.radius + (thing.actor.body.radius if thing.actor else 0.0)
    return max(thing.use_radius, 0.0) + _LAST_STRETCH + radii


def open_door(character: Character, controller: Controller, door: GameObject) -> Task[None]:
    """One that is in the way. If it stays shut, the walker looks for another way."""
    yield from _wait_for_swing(character, door)
    try:
        if not door.ethereal:
            yield from use(character, controller, door)
    except TaskFailed as failure:
        if failure.kind == "teleported":
            raise


def use(
    character: Character,
    controller: Controller,
    thing: GameObject,
    prepare: Callable[[], Action] | None = None,
) -> Task[list[object]]:
    """From where the character stands, or by a straight walk. Gives what the server has said since.

    With `prepare`, that action is sent instead of a Use of the thing, as when a key is used on it.
    """
    was_open = thing.ethereal
    with character.listening(object) as inbox, character.committing(at_once=False):
        try:
            with reaching(controller):
                while (yield from _attempt(character, controller, thing, inbox, prepare)):
                    yield from watch_walk(
                        character, controller, thing, lambda: controller.outcome is not None
                    )
                controller.use_pending = False
                if thing.kind in ("door", "portal") and not prepare:
                    yield from _await_effect(character, thing, was_open, inbox)
        except TaskFailed as failure:
            # A portal takes whoever touches it. Anything else must have been reached to be the cause.
            ours = thing.kind == "portal" or (thing.kind != "door" and character.committed)
            if failure.kind != "teleported" or not ours:
                raise
        character.committed = True
        yield from character.wait_until(lambda: character.arrived, math.inf)
    return inbox.messages


def _wait_for_swing(character: Character, thing: GameObject) -> Task[None]:
    """ACE ignores the use of a door that is still moving."""
    if thing.kind == "door":
        yield from character.wait_until(
            lambda: not (thing.actor and thing.actor.playback.pending), _SWING_PATIENCE
        )


def _attempt(
    character: Character,
    controller: Controller,
    thing: GameObject,
    inbox: Inbox,
    prepare: Callable[[], Action] | None,
) -> Task[bool]:
    """Sends one Use and waits for its answer. True if ACE gave up while we were still on our way."""
    actor, sent_at = controller.actor, character.now

    def begin() -> Action:
        nonlocal sent_at
        sent_at = character.now
        character.committed |= toward is None
        inbox.messages.clear()
        return prepare() if prepare else Use(thing.guid)

    toward = None if thing is character.player else thing
    reply = yield from ask(character, begin, is_use_done, USE_DONE_PATIENCE[Use.code], toward=toward)
    if reply.last != UseDone(0):
        raise refusal(inbox.messages, "Nothing happened.", f"{thing.name}: ")
    short_by = gap(actor, thing) - thing.use_radius if toward and actor.move_to.active else 0.0
    if short_by > 0 and character.now - sent_at >= _ACE_GIVES_UP_AFTER:
        return True
    if short_by > OUT_OF_REACH:
        raise refusal(inbox.messages, "The server called it off on the way.", f"{thing.name}: ")
    return False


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
