"""Hearing and speaking beyond earshot: in a fellowship, in an allegiance and in the server's public rooms."""

from collections.abc import Iterable
from itertools import chain
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import weenie_errors
from common.messages.channels import (
    PUBLIC_ROOMS,
    ChannelId,
    ChannelSpeech,
    RoomKind,
    RoomReceipt,
    RoomSpeech,
    TalkInRoom,
    TalkOnChannel,
    TurbineChat,
)
from common.messages.chat import TransientText
from common.messages.options import CharacterOption
from common.messages.social import ChatChannels
from services.sim.character.character import Character
from services.sim.character.feature import Feature, refusal, task
from services.sim.character.pacing import CHARACTER_RATE, Pacer
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.chat import checked_line
from services.sim.features.fellowship import current_fellowship
from services.sim.features.options import option_is_on, send_option

MAX_WAITING: Final = 20  # of one character's lines for its fellowship, and as many for the rooms
MAX_ROOM_TEXT: Final = 255  # UTF-16 units; ACE would give other clients a wrong length for more
_LATE_RECEIPT: Final = 1.0  # seconds; ACE sends Turbine chat in another queue than a pong

_ROOMS: Final = {room.name: (kind, room.option) for kind, room in PUBLIC_ROOMS.items()} | {
    "allegiance": (RoomKind.ALLEGIANCE, CharacterOption.HEAR_ALLEGIANCE)
}


class ChannelsFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._fellowship_pacer = Pacer(CHARACTER_RATE, lambda: character.now)
        self._room_pacer = Pacer(CHARACTER_RATE, lambda: character.now, character.room_pacer)
        self._allegiance_room = 0
        self._context = 0  # of the last line sent to a room
        self._echoes_due = 0  # lines sent to the fellowship that have not come back yet

    @on(ChatChannels)
    def _note_rooms(self, rooms: ChatChannels) -> None:
        self._allegiance_room = rooms.channels[0]

    @on(TurbineChat)
    def _hear_room(self, chat: TurbineChat) -> None:
        """A sender chooses the line's guid and kind. Only its name and room are the server's word."""
        if not isinstance(line := chat.body, RoomSpeech):
            return
        if line.room in PUBLIC_ROOMS:
            self._hear(PUBLIC_ROOMS[RoomKind(line.room)].name, line.sender, line.text)
        elif line.room == RoomKind.ALLEGIANCE or line.room > RoomKind.OLTHOI:
            self._hear("allegiance", line.sender, line.text)

    @on(ChannelSpeech)
    def _hear_channel(self, line: ChannelSpeech) -> None:
        if line.channel == ChannelId.FELLOWSHIP_NOTICES:
            self.character.inform(line.text)
        elif line.channel == ChannelId.ALLEGIANCE:
            self._hear("allegiance", line.sender, line.text)
        elif line.channel == ChannelId.FELLOWSHIP:
            # Our own line has no sender, but nor has that of a member whom the account has squelched.
            own = not line.sender and self._echoes_due > 0
            self._echoes_due -= own
            self._hear("fellowship", self._name if own else line.sender, line.text)

    @task(topics.SayOnChannel)
    def _say(self, command: topics.SayOnChannel) -> Task[None]:
        checked_line(command.text)
        if command.channel == "fellowship":
            yield from self._say_to_fellowship(command)
        elif command.channel in _ROOMS:
            yield from self._say_in_room(command, *_ROOMS[command.channel])
        else:
            raise TaskFailed(
                "refused", f"There is no such channel. Choose from: {', '.join(topics.CHANNELS)}."
            )

    def _say_to_fellowship(self, command: topics.SayOnChannel) -> Task[None]:
        character = self.character
        current_fellowship(character)
        yield from _turn(self._fellowship_pacer, command)
        character.send(TalkOnChannel(ChannelId.FELLOWSHIP, command.text))
        self._echoes_due += 1
        answers = yield from character.receipt(ChannelSpeech, weenie_errors.WeenieError)
        if not any(isinstance(each, ChannelSpeech) and not each.sender for each in answers):
            self._echoes_due = max(self._echoes_due - 1, 0)
            raise refusal(answers, "The server did not pass the line on.")

    def _say_in_room(
        self, command: topics.SayOnChannel, kind: RoomKind, option: CharacterOption
    ) -> Task[None]:
        character = self.character
        if (length := len(command.text.encode("utf-16-le")) // 2) > MAX_ROOM_TEXT:
            limit = f"A line on {command.channel} has up to {MAX_ROOM_TEXT} characters"
            raise TaskFailed("refused", f"{limit}, not {length:,}. Split it.")
        if kind is RoomKind.ALLEGIANCE:
            yield from self._find_allegiance_room()
        yield from _turn(self._room_pacer, command)
        if not option_is_on(character, option):  # or else our own line would not come back
            send_option(character, option, True)
        self._context = context = self._context + 1
        room = self._allegiance_room if kind is RoomKind.ALLEGIANCE else kind
        with character.listening(TurbineChat) as inbox:
            character.send_message(TalkInRoom(context, room, command.text, character.guid, kind))
            notices = yield from character.receipt(TransientText)
            yield from character.wait_until(lambda: _receipted(inbox.messages, context), _LATE_RECEIPT, inbox)
        # A server may be set to echo a line that it has turned down.
        if rejections := [each for each in notices if _rejects(each)]:
            raise refusal(rejections, "")
        echo = _receipted(inbox.messages, context)
        if not (isinstance(echo, RoomSpeech) and (echo.room, echo.sender) == (room, self._name)):
            raise refusal(notices, f"The server did not pass the line on to {command.channel}.")

    def _find_allegiance_room(self) -> Task[None]:
        """ACE names the room only on entering some room, which it skips for a new vassal who hears none."""
        if not option_is_on(self.character, CharacterOption.HEAR_ALLEGIANCE):
            send_option(self.character, CharacterOption.HEAR_ALLEGIANCE, True)
            yield from self.character.receipt()
        if not self._allegiance_room:
            raise refusal([weenie_errors.WeenieError(weenie_errors.NO_ALLEGIANCE)], "")

    @property
    def _name(self) -> str:
        return self.character.player.name if self.character.player else ""

    def _hear(self, channel: str, sender: str, text: str) -> None:
        character = self.character
        fellows = character.states.get(topics.FellowshipState).members
        in_view = (each for each in character.known_objects.listed.values() if each.kind == "player")
        players: Iterable[topics.FellowStatus | topics.ObjectInfo] = chain(fellows, in_view)
        guid = next((each.guid for each in players if each.name == sender), 0)
        character.hear(topics.Heard(character.account, "speech", text, sender, guid, channel=channel))


def _turn(pacer: Pacer, command: topics.SayOnChannel) -> Task[None]:
    if command.by_person:
        return
    if pacer.waiting >= MAX_WAITING:
        raise TaskFailed(
            "refused", f"{MAX_WAITING} lines are waiting for their turn. Say less, or await each."
        )
    yield from pacer.turn()


def _receipted(messages: list[object], context: int) -> RoomSpeech | RoomReceipt | None:
    """What came last before that receipt, which is our line if it was passed on. None until it has come."""
    bodies = [each.body for each in messages if isinstance(each, TurbineChat)]
    for index, body in enumerate(bodies):
        if isinstance(body, RoomReceipt) and body.context == context:
            return bodies[max(index - 1, 0)]
    return None


def _rejects(notice: object) -> bool:
    return isinstance(notice, TransientText) and " is currently disabled" in notice.text
