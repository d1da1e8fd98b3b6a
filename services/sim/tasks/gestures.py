"""Movements on the spot or by the keys."""

import math
from typing import Final

from common.bus import topics
from common.errors import DrudgeError
from services.sim.character import Character
from services.sim.motion.controller import Controller
from services.sim.motion.outcome import Outcome
from services.sim.tasks.task import Steps, TaskFailed, come_to_rest, receipt, target_of, wait

_LONGEST_TURN: Final = 15.0
_LONGEST_FLIGHT: Final = 20.0
_LONGEST_EMOTE: Final = 20.0


def move(character: Character, controller: Controller, command: topics.Move) -> Steps:
    if not command.seconds >= 0:
        raise TaskFailed("refused", f"Cannot move for {command.seconds} seconds.")
    try:
        controller.set_keys(_keys(command.forward, command.sidestep, command.turn), command.run)
        yield from wait(character, command.seconds)
    finally:
        controller.set_keys((), command.run)
    yield from come_to_rest(character, controller.actor)


def face(character: Character, controller: Controller, command: topics.Face) -> Steps:
    if command.target:
        controller.turn_to_object(target_of(character, command.target).guid)
    elif math.isfinite(command.heading):
        controller.turn_to_heading(command.heading % 360.0)
    else:
        raise TaskFailed("refused", f"{command.heading} is no heading.")
    try:
        if not (yield from wait(character, _LONGEST_TURN, lambda: controller.outcome is not None)):
            raise TaskFailed("stuck", "The character cannot turn.")
    finally:
        controller.stop()
    if controller.outcome in (Outcome.OBJECT_GONE, Outcome.NO_OBJECT):
        raise TaskFailed("target_gone", "The object to face is gone.")
    _require(controller.outcome, "turn")


def jump(character: Character, controller: Controller, command: topics.Jump) -> Steps:
    actor = controller.actor
    yield from wait(character, 1.0, lambda: actor.body.on_walkable and not actor.playback.pending)
    try:
        controller.set_keys(_keys(command.forward, command.sidestep, 0), command.run)
        _require(controller.jump(command.extent), "jump")
    except DrudgeError as error:
        raise TaskFailed("refused", str(error)) from None
    finally:
        controller.set_keys((), command.run)  # in the air they do nothing, and it should land standing
    yield
    if not (yield from wait(character, _LONGEST_FLIGHT, lambda: actor.body.on_walkable)):
        raise TaskFailed("stuck", "The character has not landed.")
    yield from come_to_rest(character, actor)


def emote(character: Character, controller: Controller, command: topics.Emote) -> Steps:
    try:
        _require(controller.emote(command.name), f"play {command.name}")
    except DrudgeError as error:
        raise TaskFailed("refused", str(error)) from None
    yield from receipt(character)
    yield from wait(character, _LONGEST_EMOTE, lambda: not controller.actor.playback.pending)


def stop(character: Character, controller: Controller, command: topics.Cancel) -> Steps:
    controller.stop()
    yield from come_to_rest(character, controller.actor)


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
