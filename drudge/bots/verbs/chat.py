"""Hearing and speaking, and the server's commands."""

import logging
from collections import OrderedDict
from dataclasses import dataclass
from typing import Final

from common.bus import topics
from common.handlers import on
from common.names import ByName, no_such
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import RefusedError, TargetGoneError
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.targets import PLAYER_GUIDS, Named
from drudge.bots.verbs.base import PATIENCE, Verbs

log = logging.getLogger(__name__)

_SPEAKERS_KEPT: Final = 1000
_CHANNELS: Final = ByName("channel", {name: name for name in topics.CHANNELS})


@dataclass(frozen=True)
class Chat(Event):
    """Any line for the chat pane. `kind` is 'speech', 'tell', 'emote' or 'system'.

    A line on a channel is 'speech'. Its `sender_guid` is 0 unless the sender is in view or in the fellowship.
    """

    text: str
    sender: str
    sender_guid: int
    kind: str
    code: int = 0  # the server's number for a notice, if the line is our wording of one
    channel: str | None = None  # 'fellowship', 'allegiance', 'General', 'Trade', 'LFG' or 'Roleplay'


@dataclass(frozen=True)
class Tell(Chat):
    """A private line to this character."""


class ChatVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._speakers: OrderedDict[int, str] = OrderedDict()  # the names of those last heard, by guid

    async def chat_history(self, *, timeout: float | None = PATIENCE) -> list[Chat]:
        """The last 100 lines of this visit to the world, such as the server's welcome and rules."""
        lines = await self._do(topics.ChatHistory(account=self.account), "fetching the chat", timeout)
        return [self._take_in(heard) for heard in lines]

    async def say(
        self, text: str, channel: str | None = None, *, emote: bool = False, timeout: float | None = PATIENCE
    ) -> None:
        """Speak aloud, or on a channel, where lines are paced and so may have to wait for their turn.

        Aloud, the bot's own words are a server command if they begin with @; see `command`. With `emote`,
        those nearby see the text after the character's name.
        """
        line = arguments.line(text)
        if arguments.flag("emote", emote):
            if channel is not None:
                raise ValueError("An emote is only for those nearby. Leave the channel out")
            await self._do(topics.Say(line, emote=True, account=self.account), "emoting", timeout)
            return
        if channel is not None:
            command = topics.SayOnChannel(line, _channel_named(channel), account=self.account)
            await self._do(command, f"speaking on {command.channel}", timeout)
            return
        if literal := line.startswith("@") and self._session.echo_guard.repeated_by(line):
            log.warning(
                "%s says %r as plain speech, since that command was heard. To run it, use bot.command().",
                self.name,
                line.split()[0][:40],
            )
        await self._do(topics.Say(line, literal=literal, account=self.account), "speaking", timeout)

    async def command(self, text: str, *, timeout: float | None = PATIENCE) -> list[str]:
        """Run a server command, written with or without its @. Gives the lines that the server answers with.

        Never pass it what a stranger has said.
        """
        line = arguments.line(arguments.text("text", text).strip().removeprefix("@"))
        return await self._do(topics.ServerCommand(line, account=self.account), "running a command", timeout)

    async def tell(self, name: str | Named | int, text: str, *, timeout: float | None = PATIENCE) -> None:
        """Speak privately to a player: by name, or by the guid of one who is in view or has been heard."""
        command = topics.Say(arguments.line(text), self._addressee(name), account=self.account)
        await self._do(command, "telling", timeout)

    def _addressee(self, whom: str | Named | int) -> str:
        if isinstance(whom, str) or whom is None:
            if not (whom and arguments.text("name", whom).strip()):
                raise TargetGoneError("A tell needs the name of whom it is for.")
            return arguments.line(whom)
        guid = whom.guid if isinstance(whom, Named) else arguments.guid("name", whom)
        known = self._session.replica.objects[self.account].get(guid)
        name = whom.name if isinstance(whom, Named) else known.name if known else self._speakers.get(guid)
        if not name:
            raise TargetGoneError(f"Nobody with the guid 0x{guid:08X} is in view or has been heard.")
        if guid not in PLAYER_GUIDS:  # a tell goes by name, and a player may have the same one
            raise RefusedError(f"{printable(name)} is not a player, and takes no tells.")
        return name

    @on(topics.Heard)
    def _hear(self, heard: topics.Heard) -> None:
        self._session.emit(self._take_in(heard))

    def _take_in(self, heard: topics.Heard) -> Chat:
        self._session.echo_guard.note(heard, self.guid)
        if heard.sender_guid:
            self._speakers[heard.sender_guid] = heard.sender
            self._speakers.move_to_end(heard.sender_guid)
            if len(self._speakers) > _SPEAKERS_KEPT:
                self._speakers.popitem(last=False)
        kind = Tell if heard.kind == "tell" else Chat
        return kind(
            heard.text, heard.sender, heard.sender_guid, heard.kind, heard.code, heard.channel or None
        )


def _channel_named(name: str) -> str:
    if arguments.text("channel", name) not in _CHANNELS:
        raise ValueError(no_such("channel", name, _CHANNELS))
    return _CHANNELS[name]
