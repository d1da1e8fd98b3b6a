"""Commands that only send something."""

import unicodedata
from typing import Final

from common.bus import topics
from common.messages import chat, questions, weenie_errors
from services.sim.character import Character
from services.sim.motion.controller import Controller
from services.sim.questions import OFFERS
from services.sim.tasks.task import Steps, TaskFailed, receipt, refusal
from services.sim.use_queue import PATIENCE

_OUTGOING_TELL: Final = 4
_HELP: Final = 0x0F  # the chat type in which ACE turns down a command
_COMMAND_REFUSALS: Final = ("Unknown command", "Invalid parameter count")


def say(character: Character, controller: Controller, command: topics.Say) -> Steps:
    text = _checked(command.text, command.to)
    if command.to:
        yield from _tell(character, text, command.to)
    elif text.startswith("@") and not command.literal:
        character.send(chat.Talk(text))
        yield from receipt(character)
    else:
        character.send(chat.Talk(f" {text}" if _reads_as_command(text) else text))
        answers = yield from receipt(character)
        if not any(isinstance(each, chat.Speech) and each.sender_guid == character.guid for each in answers):
            raise refusal(character, answers, "The server did not pass the line on.")


def server_command(character: Character, controller: Controller, command: topics.ServerCommand) -> Steps:
    character.send(chat.Talk(f"@{_checked(command.text)}"))
    for each in (yield from receipt(character)):
        if (
            isinstance(each, chat.SystemChat)
            and each.chat_type == _HELP
            and each.text.startswith(_COMMAND_REFUSALS)
        ):
            raise TaskFailed("refused", f"The server turned the command down: {each.text.strip()}")


def answer(character: Character, controller: Controller, command: topics.Answer) -> Steps:
    too_late = TaskFailed("refused", "That question has lapsed, or has been answered already.")
    if not (response := character.questions.close(command.question, command.yes)):
        raise too_late
    with character.listening() as inbox:
        character.send(response)
        yield from receipt(character)
    if response.kind in OFFERS and questions.ConfirmationDone(response.kind, response.context) in inbox:
        raise too_late


def send_action(character: Character, controller: Controller, command: topics.SendAction) -> Steps:
    if not 0 <= command.action <= 0xFFFFFFFF or len(command.body) > topics.MAX_ACTION_BYTES:
        raise TaskFailed(
            "refused", f"An action is a 32-bit type and up to {topics.MAX_ACTION_BYTES:,} bytes."
        )
    if command.action in PATIENCE:
        yield from character.uses.take_turn(command.action)
    character.transmit(command.action.to_bytes(4, "little") + command.body)
    yield from receipt(character)


def _checked(text: str, to: str = "") -> str:
    if not text.strip() or max(len(text), len(to)) > topics.MAX_TEXT:
        raise TaskFailed(
            "refused", f"A line has 1 to {topics.MAX_TEXT:,} characters, not {len(text.strip())}."
        )
    return text


def _reads_as_command(text: str) -> bool:
    """ACE's test for a leading @ passes over invisible characters, though not over a space."""
    return next((char for char in text if unicodedata.category(char)[0] not in "CM"), "") == "@"


def _tell(character: Character, text: str, to: str) -> Steps:
    character.send(chat.Tell(text, to))
    answers = yield from receipt(character)
    if weenie_errors.WeenieError(weenie_errors.NOT_AVAILABLE) in answers:
        raise TaskFailed("refused", f"{to} is not available now.", weenie_errors.NOT_AVAILABLE)
    # ACE confirms a tell before it finds that the listener has squelched us.
    blocked = [
        each
        for each in answers
        if isinstance(each, weenie_errors.WeenieErrorWithText) and each.error == weenie_errors.MESSAGE_BLOCKED
    ]
    if blocked or not any(map(_confirms_tell, answers)):
        raise refusal(character, [*blocked, *answers], f"The server did not confirm the tell to {to}.")


def _confirms_tell(answer: object) -> bool:
    if isinstance(answer, chat.SystemChat):
        return answer.chat_type == _OUTGOING_TELL
    return isinstance(answer, chat.Told) and answer.sender_guid == answer.target_guid  # a tell to oneself
