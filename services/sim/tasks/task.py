"""What all tasks share."""

from collections.abc import Callable, Generator
from typing import Final

from common.bus.topics import Failure
from services.sim.character import Character
from services.sim.motion.actor import Actor
from services.sim.things import Thing

Steps = Generator[None, None, None]

_LONGEST_STOP: Final = 3.0


class TaskFailed(Exception):
    def __init__(self, kind: Failure, detail: str) -> None:
        super().__init__(detail)
        self.kind, self.detail = kind, detail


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


def come_to_rest(character: Character, actor: Actor) -> Steps:
    """A body runs on for a few steps, as its stop animation plays out."""
    yield from wait(character, _LONGEST_STOP, lambda: not actor.playback.pending and actor.body.at_rest)


def target_of(character: Character, guid: int) -> Thing:
    if guid not in character.awareness.listed:
        raise TaskFailed("target_gone", f"Object 0x{guid:08X} is not in view.")
    return character.awareness.known[guid]
