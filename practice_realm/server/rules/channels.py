"""The public rooms of Turbine chat. The realm has no allegiances, societies or staff."""

from typing import Final

from common.handlers import on
from common.messages import social, weenie_errors
from common.messages.channels import (
    PUBLIC_ROOMS,
    ChannelId,
    RoomKind,
    RoomReceipt,
    RoomSpeech,
    TalkInRoom,
    TalkOnChannel,
    TurbineChat,
)
from common.messages.options import SetCharacterOption
from common.messages.weenie_errors import WeenieError, WeenieErrorWithText
from practice_realm.server.connection import queued
from practice_realm.server.rules.rule import EnteringWorld, LeavingWorld, Rule

_ENTERED: Final = 0x051B  # this and the next three are WeenieErrors
_LEFT: Final = 0x051C
_CHAT_IS_ON: Final = 0x051D
_NOT_YOUR_CHANNEL: Final = 0x0423


class ChannelRule(Rule):
    @on(TalkInRoom)
    def _talk_in_room(self, line: TalkInRoom) -> None:
        """As on ACE, the guid that the client wrote is passed on unchecked."""
        if line.room in PUBLIC_ROOMS:
            speech = RoomSpeech(line.room, self.player.name, line.text, line.sender_guid, line.room)
            entry, option = queued(TurbineChat(speech)), PUBLIC_ROOMS[RoomKind(line.room)].option
            for hearer in self.world.players.values():
                if hearer.sheet.option(option) and not hearer.leaving:
                    hearer.connection.send_queue.append(entry)
            self.player.connection.send(TurbineChat(RoomReceipt(line.context)))
        elif RoomKind.SOCIETY <= line.room < RoomKind.OLTHOI:
            self.player.inform("You are in no society.")

    @on(TalkOnChannel)
    def _refuse_channel(self, action: TalkOnChannel) -> None:
        if action.channel != ChannelId.FELLOWSHIP:
            of_allegiance = action.channel in set(ChannelId) - {ChannelId.FELLOWSHIP_NOTICES}
            self.player.send_event(
                WeenieError(weenie_errors.NO_ALLEGIANCE if of_allegiance else _NOT_YOUR_CHANNEL)
            )

    @on(SetCharacterOption)
    def _enter_or_leave(self, action: SetCharacterOption) -> None:
        for room in PUBLIC_ROOMS.values():
            if room.option == action.option:
                self._announce(_ENTERED if action.on else _LEFT, room.name)

    @on(EnteringWorld)
    def _enter_rooms(self, _: EnteringWorld) -> None:
        self.player.send_event(WeenieError(_CHAT_IS_ON))
        self._announce_all(_ENTERED)

    @on(LeavingWorld)
    def _leave_rooms(self, _: LeavingWorld) -> None:
        self._announce_all(_LEFT)

    def _announce_all(self, code: int) -> None:
        for room in PUBLIC_ROOMS.values():
            if self.player.sheet.option(room.option):
                self._announce(code, room.name)

    def _announce(self, code: int, room: str) -> None:
        self.player.send_event(WeenieErrorWithText(code, room))
        self.player.send_event(social.ChatChannels())
