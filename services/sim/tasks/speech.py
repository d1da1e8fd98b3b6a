"""Commands that only send something."""

from typing import Final

from common.bus import topics
from common.messages import actions, chat
from services.sim.character import Character
from services.sim.hearing import NOT_AVAILABLE
from services.sim.motion.controller import Controller
from services.sim.tasks.task import Steps, TaskFailed, wait

MAX_TEXT: Final = 1000  # characters
MAX_ACTION_BYTES: Final = 16_000
_TELL_PATIENCE: Final = 2.0
_OUTGOING_TELL: Final = 4


def say(character: Character, controller: Controller, command: topics.Say) -> Steps:
    if not command.text.strip() or len(command.text) + len(command.to) > MAX_TEXT:
        raise TaskFailed(
            "refused", f"A line has 1 to {MAX_TEXT} characters, not {len(command.text.strip())}."
        )
    if not command.to:
        character.send(actions.Talk(command.text))
        return
    with character.listening() as inbox:

        def delivered() -> bool:
            return any(_confirms(answer, command.to) for answer in inbox)

        def failed() -> bool:
            return chat.WeenieError(NOT_AVAILABLE) in inbox

        character.send(actions.Tell(command.text, command.to))
        yield from wait(character, _TELL_PATIENCE, lambda: delivered() or failed())
        # The refusal names nobody, so it may have been for another tell.
        if failed() and not (yield from wait(character, 0.3, delivered)):
            raise TaskFailed("refused", f"{command.to} is not available now.")


def _confirms(answer: object, name: str) -> bool:
    if isinstance(answer, chat.SystemChat):
        return answer.chat_type == _OUTGOING_TELL and name.strip().casefold() in answer.text.casefold()
    return isinstance(answer, chat.Told) and answer.sender_guid == answer.target_guid  # a tell to oneself


def send_action(character: Character, controller: Controller, command: topics.SendAction) -> Steps:
    if not 0 <= command.action <= 0xFFFFFFFF or len(command.body) > MAX_ACTION_BYTES:
        raise TaskFailed("refused", f"An action is a 32-bit type and up to {MAX_ACTION_BYTES:,} bytes.")
    character.transmit(command.action.to_bytes(4, "little") + command.body)
    yield from ()
