"""Hearing and speaking, and the server's commands and notices."""

import unicodedata
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import chat, items, use, weenie_errors
from common.messages.flags import ChatType
from services.sim.character.feature import REFUSALS, Feature, refusal, task
from services.sim.character.spell_chat import read_spell_line
from services.sim.character.tasks import Task, TaskFailed

_COMMAND_REFUSALS: Final = ("Unknown command", "Invalid parameter count")


class ChatFeature(Feature):
    @on(chat.Speech, chat.RangedSpeech, chat.Told, chat.EmoteText)
    def _hear(self, line: chat.Speech | chat.RangedSpeech | chat.Told | chat.EmoteText) -> None:
        kind: topics.HeardKind = (
            "tell"
            if isinstance(line, chat.Told)
            else "emote"
            if isinstance(line, chat.EmoteText)
            else "speech"
        )
        self.character.hear(
            topics.Heard(self.character.account, kind, line.text, line.sender, line.sender_guid)
        )

    @on(chat.SystemChat, chat.TransientText)
    def _hear_the_server(self, line: chat.SystemChat | chat.TransientText) -> None:
        spell = read_spell_line(line)
        self.character.inform(
            line.text, combat=spell is not None and spell.outcome in ("damaged", "resisted")
        )

    @on(chat.PopUp)
    def _hear_a_popup(self, popup: chat.PopUp) -> None:
        if popup.text:
            self.character.hear(topics.Heard(self.character.account, "system", popup.text, popup=True))

    @on(weenie_errors.WeenieError, weenie_errors.WeenieErrorWithText, use.UseDone, items.InventoryRefused)
    def _word_a_notice(
        self,
        notice: weenie_errors.WeenieError
        | weenie_errors.WeenieErrorWithText
        | use.UseDone
        | items.InventoryRefused,
    ) -> None:
        if notice.error not in weenie_errors.NO_NEWS:
            self.character.inform(
                weenie_errors.describe(notice.error, getattr(notice, "text", "")), notice.error
            )

    @task(topics.ChatHistory)
    def _give_history(self, command: topics.ChatHistory) -> Task[list[topics.Heard]]:
        yield from ()
        return list(self.character.chat_history)

    @task(topics.Say)
    def _say(self, command: topics.Say) -> Task[None]:
        character, text = self.character, checked_line(command.text, command.to)
        if command.to:
            yield from self._tell(text, command.to)
        elif command.emote:
            yield from self._emote(text)
        elif text.startswith("@") and not command.literal:
            character.send(chat.Talk(text))
            yield from character.receipt()
        else:
            character.send(chat.Talk(f" {text}" if _reads_as_command(text) else text))
            answers = yield from character.receipt(chat.Speech, *REFUSALS)
            if not any(
                isinstance(each, chat.Speech) and each.sender_guid == character.guid for each in answers
            ):
                raise refusal(answers, "The server did not pass the line on.")

    @task(topics.ServerCommand)
    def _run_command(self, command: topics.ServerCommand) -> Task[list[str]]:
        self.character.send(chat.Talk(f"@{checked_line(command.text)}"))
        answers = yield from self.character.receipt(chat.SystemChat)
        lines = [each for each in answers if isinstance(each, chat.SystemChat)]
        for line in lines:
            if line.chat_type == ChatType.HELP and line.text.startswith(_COMMAND_REFUSALS):
                raise TaskFailed("refused", f"The server turned the command down: {line.text.strip()}")
        if self.character.arrived:  # ACE sends a teleport in a queue that follows the pong's
            yield from self.character.receipt()
        return [part for line in lines for part in line.text.splitlines()]

    def _emote(self, text: str) -> Task[None]:
        character = self.character
        character.send(chat.Emote(text))
        answers = yield from character.receipt(chat.EmoteText, *REFUSALS)
        if not any(
            isinstance(each, chat.EmoteText) and each.sender_guid == character.guid for each in answers
        ):
            raise refusal(answers, "The server did not pass the emote on.")

    def _tell(self, text: str, to: str) -> Task[None]:
        self.character.send(chat.Tell(text, to))
        answers = yield from self.character.receipt(chat.SystemChat, chat.Told, *REFUSALS)
        if weenie_errors.WeenieError(weenie_errors.NOT_AVAILABLE) in answers:
            raise TaskFailed("refused", f"{to} is not available now.", weenie_errors.NOT_AVAILABLE)
        # ACE confirms a tell before it finds that the listener has squelched us.
        blocked = [each for each in answers if getattr(each, "error", 0) == weenie_errors.MESSAGE_BLOCKED]
        if blocked or not any(map(_confirms_tell, answers)):
            raise refusal(blocked or answers, f"The server did not confirm the tell to {to}.")


def checked_line(text: str, to: str = "") -> str:
    if not text.strip() or max(len(text), len(to)) > topics.MAX_TEXT:
        raise TaskFailed(
            "refused", f"A line has 1 to {topics.MAX_TEXT:,} characters, not {len(text.strip())}."
        )
    return text


def _reads_as_command(text: str) -> bool:
    """ACE's test for a leading @ passes over invisible characters, though not over a space."""
    return next((char for char in text if unicodedata.category(char)[0] not in "CM"), "") == "@"


def _confirms_tell(answer: object) -> bool:
    if isinstance(answer, chat.SystemChat):
        return answer.chat_type == ChatType.OUTGOING_TELL
    return isinstance(answer, chat.Told) and answer.sender_guid == answer.target_guid  # a tell to oneself
