"""What all tasks share."""

from collections.abc import Callable, Generator
from typing import Final

from common.bus.topics import Failure
from common.messages import chat, ping, use, weenie_errors
from services.sim.character import Character
from services.sim.hearing import line_for
from services.sim.motion.actor import Actor
from services.sim.things import Thing

Steps = Generator[None, None, None]

_LONGEST_STOP: Final = 3.0
_RECEIPT_PATIENCE: Final = 25.0


class TaskFailed(Exception):
    def __init__(self, kind: Failure, detail: str, code: int = 0) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.code = kind, detail, code


def wait(
    character: Character, seconds: float, until: Callable[[], object] = bool
) -> Generator[None, None, bool]:
    """Whether `until` came true in time."""
    deadline = character.stage.now + seconds - 1e-6
    while not until():
        if character.stage.now >= deadline:
            return False
        yield
    return True


def receipt(character: Character) -> Generator[None, None, list[object]]:
    """Waits until the server has acted on all that has been sent. Gives what it said to the last action.

    Its answers name no request, but they come in order. So a ping follows, and what lies between its pong
    and the pong before is ours, along with whatever the server happened to say just then.
    """
    with character.listening() as inbox:
        earlier = character.pings_sent - character.pings_answered
        character.send(ping.Ping())
        number = character.pings_sent
        if not (yield from wait(character, _RECEIPT_PATIENCE, lambda: character.pings_answered >= number)):
            character.pings_answered = number  # or one lost pong would put every later one out of step
            raise TaskFailed("refused", f"The server did not answer within {_RECEIPT_PATIENCE:g} s.")
    answers: list[list[object]] = [[]]
    for message in inbox:
        if isinstance(message, ping.Pong):
            answers.append([])
        else:
            answers[-1].append(message)
    return answers[min(earlier, len(answers) - 1)]


def refusal(character: Character, answers: list[object], otherwise: str, prefix: str = "") -> TaskFailed:
    """With the first reason that the server gave."""
    notices = (use.UseDone, weenie_errors.WeenieError, weenie_errors.WeenieErrorWithText, chat.TransientText)
    lines = (line_for(each, character.account) for each in answers if isinstance(each, notices))
    line = next(filter(None, lines), None)
    return TaskFailed("refused", prefix + (line.text if line else otherwise), line.code if line else 0)


def come_to_rest(character: Character, actor: Actor) -> Steps:
    """A body runs on for a few steps, as its stop animation plays out."""
    yield from wait(character, _LONGEST_STOP, lambda: not actor.playback.pending and actor.body.at_rest)


def target_of(character: Character, guid: int) -> Thing:
    if guid not in character.awareness.listed:
        raise TaskFailed("target_gone", f"Object 0x{guid:08X} is not in view.")
    return character.awareness.known[guid]
