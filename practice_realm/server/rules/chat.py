"""Speech, tells and emotes, and the welcome at login."""

from typing import Final

from common.handlers import on
from common.messages.channels import TalkOnChannel
from common.messages.chat import Emote, EmoteText, SoulEmote, SoulEmoteText, Speech, Talk, Tell, Told
from common.messages.flags import ChatType
from common.messages.layout import Message
from common.messages.weenie_errors import NOT_AVAILABLE, WeenieError
from practice_realm.server.rules.rule import EnteringWorld, Rule

EARSHOT: Final = 96.0
MAX_TEXT: Final = 10_000  # characters; longer speech is dropped

TextAction = Talk | Tell | Emote | SoulEmote | TalkOnChannel

_WELCOME: Final = "Welcome to the practice realm.\nType @acehelp for its commands.\n"


class ChatRule(Rule):
    def say_nearby(self, message: Message) -> None:
        for hearer in self.world.observers_of(self.player):
            if self.player.position.distance_to(hearer.position) <= EARSHOT:
                hearer.connection.send(message)

    @on(Talk)
    def _talk(self, action: Talk) -> None:
        if not action.text.startswith("@"):  # which would make it a command
            self.say_nearby(Speech(action.text, self.player.name, self.player.guid))

    @on(Emote, SoulEmote)
    def _emote(self, action: Emote | SoulEmote) -> None:
        kind = EmoteText if isinstance(action, Emote) else SoulEmoteText
        self.say_nearby(kind(self.player.guid, self.player.name, action.text))

    @on(Tell)
    def _tell(self, action: Tell) -> None:
        player, recipient = self.player, self.world.player_named(action.to)
        if recipient is None:
            player.send_event(WeenieError(NOT_AVAILABLE))
            return
        if recipient is not player:
            player.inform(f'You tell {recipient.name}, "{action.text}"', ChatType.OUTGOING_TELL)
        recipient.send_event(Told(action.text, player.name, player.guid, recipient.guid))

    @on(EnteringWorld)
    def _welcome(self, _: EnteringWorld) -> None:
        self.player.inform(_WELCOME)


def as_ace_reads(text: str, message: bytes) -> str | None:
    """The text of this message as ACE decodes it, or None if ACE would drop it.

    ACE takes text for UTF-8. In any other encoding it loses each accent, or the whole text if one comes last.
    """
    if len(text) > MAX_TEXT:
        return None
    if text.encode(errors="replace") in message:
        return text
    return text.encode("ascii", errors="replace").decode() if text[-1].isascii() else None
