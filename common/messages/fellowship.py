"""Fellowships. An invitation is a ConfirmationRequest of the kind FELLOWSHIP."""

from typing import Annotated, ClassVar, Final, Self

from msgspec import field

from common.binary import Reader, Writer
from common.messages.layout import (
    U32,
    Action,
    Bool,
    ClientText,
    Record,
    ServerEvent,
    Text,
    hashed,
    i32,
    nested,
    row,
    table,
    u32,
)

# What an UpdateFellow is about. It carries every figure all the same.
EVERYTHING: Final = 1
VITALS_ONLY: Final = 3


class CreateFellowship(Action, frozen=True):
    """ACE does not check that the player has left the last one."""

    code: ClassVar[int] = 0x00A2
    name: ClientText
    share_experience: Bool = True


class QuitFellowship(Action, frozen=True):
    """If anyone but the leader asks to disband, nothing happens."""

    code: ClassVar[int] = 0x00A3
    disband: Bool = False


class DismissFellow(Action, frozen=True):
    code: ClassVar[int] = 0x00A4
    player: U32


class RecruitFellow(Action, frozen=True):
    code: ClassVar[int] = 0x00A5
    player: U32


class WatchFellowship(Action, frozen=True):
    """The members' vitals come only while this is on."""

    code: ClassVar[int] = 0x00A6
    on: Bool = True


class SetFellowshipLeader(Action, frozen=True):
    code: ClassVar[int] = 0x0290
    player: U32


class SetFellowshipOpen(Action, frozen=True):
    """In an open fellowship any member may recruit."""

    code: ClassVar[int] = 0x0291
    open: Bool


class FellowInfo(Record, frozen=True):
    guid: U32
    cached_experience: U32  # ACE writes 0 for these two
    cached_luminance: U32
    level: U32
    max_health: U32
    max_stamina: U32
    max_mana: U32
    health: U32
    stamina: U32
    mana: U32
    share_loot: U32  # ACE writes 0x10 in every FellowshipInfo, and 2 or 0 in an UpdateFellow
    name: Text


class FellowshipLock(Record, frozen=True):
    name: Text
    figures: Annotated[tuple[int, ...], row(*[u32] * 5)]


class FellowshipInfo(ServerEvent, frozen=True):
    """The whole fellowship. To a player who has none, ACE sends no body, which reads as no fellows."""

    code: ClassVar[int] = 0x02BE
    fellows: Annotated[tuple[FellowInfo, ...], hashed(nested(FellowInfo), 16)] = ()
    name: Text = ""
    leader: U32 = 0
    share_experience: Bool = False
    even_share: Bool = False
    open: Bool = False
    locked: Bool = False
    departed: Annotated[dict[int, int], table(i32, 32)] = field(default_factory=dict)  # when each left
    locks: Annotated[tuple[FellowshipLock, ...], hashed(nested(FellowshipLock), 32)] = ()

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return super().read(reader) if reader.left else cls()

    def write(self, writer: Writer) -> None:
        if self != FellowshipInfo():
            super().write(writer)


class UpdateFellow(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02C0
    fellow: FellowInfo
    kind: U32 = EVERYTHING


class FellowUpdateDone(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01C9


class FellowQuit(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x00A3
    player: U32


class FellowDismissed(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x00A4
    player: U32


class FellowshipDisbanded(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02BF
