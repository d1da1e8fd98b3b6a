"""The one way to ask the server for something that it may refuse because the character is busy."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final, Generic, TypeVar

from common.messages import combat, items, objects, weenie_errors
from common.messages.layout import Action
from common.messages.use import Use, UseDone
from services.sim.character.character import Character
from services.sim.character.reach import set_off, watch_walk
from services.sim.character.tasks import Task, TaskFailed
from services.sim.world.game_object import GameObject

# Seconds
PATIENCE: Final = 30.0
_BUSY_PATIENCE: Final = 20.0  # longer than a recall, which keeps a character busy the longest
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 1.0

_BUSY: Final = weenie_errors.WeenieError(weenie_errors.TOO_BUSY)
# With one of these the request may have worked, and the refusal may be that of something else.
_OTHER_NEWS: Final = (
    items.SetStackSize,
    items.InventoryRefused,
    objects.InventoryRemoveObject,
    combat.AttackDone,
)

A = TypeVar("A", bound=Action)
M = TypeVar("M")


@dataclass
class Reply(Generic[A]):
    """An action, and all that the server has said since. The last message is the one that ended it."""

    action: A
    messages: list[object] = field(default_factory=list)

    @property
    def last(self) -> object:
        return self.messages[-1]

    def all(self, kind: type[M]) -> list[M]:
        return [message for message in self.messages if isinstance(message, kind)]


def is_use_done(reply: Reply[Any]) -> bool:
    return isinstance(reply.last, UseDone)


def ready(character: Character, even_if_rising: bool = False) -> Task[None]:
    """Waits until earlier requests are over, what they brought is described, and the character is up."""
    requests, inventory = character.requests, character.inventory
    yield from requests.turn(
        lambda: not inventory.undescribed and (even_if_rising or character.now >= requests.busy_until)
    )


def ask(
    character: Character,
    prepare: Callable[[], A],
    answered_by: Callable[[Reply[A]], bool],
    patience: float = PATIENCE,
    *,
    toward: GameObject | None = None,
    moves_items: bool = False,
    even_if_rising: bool = False,
) -> Task[Reply[A]]:
    """Sends an action when its turn has come, and again for as long as it is refused as busy.

    `prepare` is called just before each sending, so what it checks still holds then. `answered_by` is asked
    at each message. If the action begins with a walk `toward` something, call this within `reaching`.
    One that `moves_items` needs no turn towards it.
    """
    pause, give_up_at = _FIRST_PAUSE, math.inf
    while True:
        yield from ready(character, even_if_rising)
        reply = Reply(prepare())
        yield from _exchange(character, reply, answered_by, patience, toward, moves_items)
        if not _was_busy(reply):
            return reply
        give_up_at = min(give_up_at, character.now + _BUSY_PATIENCE)
        if character.now >= give_up_at:
            code = weenie_errors.TOO_BUSY
            raise TaskFailed("refused", weenie_errors.describe(code), code)
        yield from character.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _exchange(
    character: Character,
    reply: Reply[A],
    answered_by: Callable[[Reply[A]], bool],
    patience: float,
    toward: GameObject | None,
    moves_items: bool,
) -> Task[None]:
    def ends(message: object) -> bool:
        reply.messages.append(message)
        return answered_by(reply)

    def over() -> bool:
        return not character.requests.is_out(request)

    character.send(reply.action)
    request = character.requests.expect(ends, patience)
    try:
        if toward and character.controller:
            set_off(character.controller, toward, turn=not moves_items)
            yield from watch_walk(character, character.controller, toward, over, may_vanish=moves_items)
        else:
            yield from character.wait_until(over, math.inf)
    finally:
        if isinstance(reply.action, Use) and toward and toward.in_world:
            character.requests.cancel(request)
    if request.answer is None:
        about = f" about {toward.name}" if toward else ""
        raise TaskFailed("refused", f"The server did not answer{about} within {patience:g} s.")


def _was_busy(reply: Reply[Any]) -> bool:
    """Only if nothing was done, for what is sent again could otherwise be done twice."""
    match reply.last:
        case UseDone(error=0):  # as for food
            return _BUSY in reply.messages and not any(isinstance(m, _OTHER_NEWS) for m in reply.messages)
        case UseDone(error=error):
            return error == weenie_errors.TOO_BUSY
        case items.InventoryRefused():
            return _BUSY in reply.messages
    return False
