"""The base of every feature, and how it declares its tasks."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, Final, NamedTuple, TypeVar

from common.bus.topics import Command
from common.messages import chat, items, use, weenie_errors
from services.sim.character.character import Character
from services.sim.character.tasks import Task, TaskFailed
from services.sim.motion.controller import Controller

Method = TypeVar("Method", bound=Callable[..., Task[Any]])

# The messages in which the server may give its reason for refusing something.
_CODED: Final = (
    use.UseDone,
    weenie_errors.WeenieError,
    weenie_errors.WeenieErrorWithText,
    items.InventoryRefused,
)
REFUSALS: Final = (*_CODED, chat.TransientText)


class Lane(Enum):
    MOVEMENT = auto()  # one at a time: a new command replaces the last, and a teleport or death ends it
    FREE = auto()  # it runs beside everything else


class TaskSpec(NamedTuple):
    kind: type[Command[Any]]
    lane: Lane
    rest: Callable[[Any, float], Command[Any]] | None
    ends_at_death: bool


def unchanged(command: Command[Any], seconds: float) -> Command[Any]:
    return command


def task(
    kind: type[Command[Any]],
    lane: Lane = Lane.FREE,
    rest: Callable[[Any, float], Command[Any]] | None = None,
    ends_at_death: bool = False,
) -> Callable[[Method], Method]:
    """Marks a method as the task that carries out this kind of command.

    A movement that can go on after a person has steered has a `rest`. Given the command and the seconds for
    which it has run, that gives the command for what is left. Every movement `ends_at_death`.
    """

    def mark(method: Method) -> Method:
        method.__dict__["carries_out"] = TaskSpec(kind, lane, rest, ends_at_death or lane is Lane.MOVEMENT)
        return method

    return mark


class Feature:
    """One is made for each visit of each character. Its methods are `@on` handlers and `@task`s."""

    def __init__(self, character: Character) -> None:
        self.character = character

    @property
    def controller(self) -> Controller:
        """Tasks start only once the character has one."""
        assert self.character.controller
        return self.character.controller


def refusal(messages: list[object], otherwise: str, prefix: str = "") -> TaskFailed:
    """A failure with the first reason that the server gave among these messages."""
    for message in messages:
        if isinstance(message, chat.TransientText):
            named = message.text.startswith(prefix.removesuffix(": "))
            return TaskFailed("refused", message.text if named else prefix + message.text)
        if isinstance(message, _CODED) and message.error not in weenie_errors.NO_NEWS:
            words = weenie_errors.describe(message.error, getattr(message, "text", ""))
            return TaskFailed("refused", prefix + words, message.error)
    return TaskFailed("refused", prefix + otherwise)
