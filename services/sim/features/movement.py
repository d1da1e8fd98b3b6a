"""Moving by the keys, and on the spot."""

import math
from typing import Final

from msgspec import structs

from common.bus import topics
from common.errors import DrudgeError
from services.sim.character.feature import Feature, Lane, task, unchanged
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed
from services.sim.motion.outcome import Outcome

_LONGEST_TURN: Final = 15.0  # seconds
_LONGEST_FLIGHT: Final = 20.0
_LONGEST_EMOTE: Final = 20.0
_LONGEST_STOP: Final = 3.0


def _time_left(command: topics.Move, seconds: float) -> topics.Move:
    return structs.replace(command, seconds=max(command.seconds - seconds, 0.0))


class MovementFeature(Feature):
    @task(topics.Move, Lane.MOVEMENT, rest=_time_left)
    def _move(self, command: topics.Move) -> Task[None]:
        if not command.seconds >= 0:
            raise TaskFailed("refused", f"Cannot move for {command.seconds} seconds.")
        try:
            self.controller.set_keys(_keys(command.forward, command.sidestep, command.turn), command.run)
            yield from self.character.sleep(command.seconds)
        finally:
            self.controller.set_keys((), command.run)
        yield from self._come_to_rest()

    @task(topics.Face, Lane.MOVEMENT, rest=unchanged)
    def _face(self, command: topics.Face) -> Task[None]:
        character, controller = self.character, self.controller
        if command.target:
            controller.turn_to_object(character.object_in_view(command.target).guid)
        elif math.isfinite(command.heading):
            controller.turn_to_heading(command.heading % 360.0)
        else:
            raise TaskFailed("refused", f"{command.heading} is no heading.")
        try:
            if not (yield from character.wait_until(lambda: controller.outcome is not None, _LONGEST_TURN)):
                raise TaskFailed("stuck", "The character cannot turn.")
        finally:
            controller.stop()
        if controller.outcome in (Outcome.OBJECT_GONE, Outcome.NO_OBJECT):
            raise TaskFailed("target_gone", "The object to face is gone.")
        _require(controller.outcome, "turn")

    @task(topics.Jump, Lane.MOVEMENT)
    def _jump(self, command: topics.Jump) -> Task[None]:
        character, controller, actor = self.character, self.controller, self.controller.actor
        yield from character.wait_until(lambda: actor.body.on_walkable and not actor.playback.pending, 1.0)
        try:
            controller.set_keys(_keys(command.forward, command.sidestep, 0), command.run)
            _require(controller.jump(command.extent), "jump")
        except DrudgeError as error:
            raise TaskFailed("refused", str(error)) from None
        finally:
            controller.set_keys((), command.run)  # in the air they do nothing, and it should land standing
        with character.committing():
            yield NEXT_TICK
            if not (yield from character.wait_until(lambda: actor.body.on_walkable, _LONGEST_FLIGHT)):
                raise TaskFailed("stuck", "The character has not landed.")
            yield from self._come_to_rest()

    @task(topics.Emote, Lane.MOVEMENT)
    def _emote(self, command: topics.Emote) -> Task[None]:
        character, controller = self.character, self.controller
        try:
            _require(controller.emote(command.name), f"play {command.name}")
        except DrudgeError as error:
            raise TaskFailed("refused", str(error)) from None
        with character.committing():
            yield from character.receipt()
            yield from character.wait_until(lambda: not controller.actor.playback.pending, _LONGEST_EMOTE)

    @task(topics.Cancel, Lane.MOVEMENT)
    def _stop(self, command: topics.Cancel) -> Task[None]:
        self.controller.stop()
        yield from self._come_to_rest()

    def _come_to_rest(self) -> Task[None]:
        """A body runs on for a few steps, as its stop animation plays out."""
        actor = self.controller.actor
        yield from self.character.wait_until(
            lambda: not actor.playback.pending and actor.body.at_rest, _LONGEST_STOP
        )


def _keys(forward: int, sidestep: int, turn: int) -> list[topics.Key]:
    axes: tuple[tuple[int, topics.Key, topics.Key], ...] = (
        (forward, "forward", "back"),
        (sidestep, "step_right", "step_left"),
        (turn, "turn_right", "turn_left"),
    )
    return [positive if value > 0 else negative for value, positive, negative in axes if value]


def _require(outcome: Outcome | None, doing: str) -> None:
    if outcome and outcome is not Outcome.OK:
        raise TaskFailed("refused", f"Cannot {doing}: {outcome.reason}.")
