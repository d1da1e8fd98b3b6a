"""The messages between connecting and entering the world, and those of leaving it."""

from typing import Annotated, ClassVar, Final, Self

from common.binary import Reader, Writer
from common.messages.layout import (
    I32,
    U32,
    ClientMessage,
    ClientText,
    Record,
    ServerMessage,
    Text,
    counted,
    f64,
    nested,
    row,
    server_text,
    u32,
)

# CharacterError codes
ACCOUNT_IN_USE: Final = 0x01
STILL_IN_WORLD: Final = 0x0D
NOT_YOUR_CHARACTER: Final = 0x0F
SERVER_FULL: Final = 0x15

# CharacterCreateResult codes
CREATED, NAME_IN_USE, NAME_BANNED, INVALID_CHARACTER = 1, 3, 4, 5

SKILL_COUNT: Final = 55  # ACE boots a client that sends any other number


class ListedCharacter(Record, frozen=True):
    guid: U32
    name: Text
    deleting: U32 = 0


class CharacterList(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF658
    status: U32 = 0
    characters: Annotated[tuple[ListedCharacter, ...], counted(nested(ListedCharacter))] = ()
    deleted: U32 = 0
    slots: U32 = 11
    account: Text = ""
    turbine_chat: U32 = 1
    throne_of_destiny: U32 = 1


class ServerName(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7E1
    online: I32
    maximum: I32
    name: Text


class CharacterError(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF659
    error: U32


class BootAccount(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7DC
    reason: str | None = None  # the end of a sentence, as in " because ..."

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(server_text.read(reader) if reader.left else None)

    def write(self, writer: Writer) -> None:
        if self.reason is not None:
            server_text.write(writer, self.reason)


class AccountBanned(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7C1
    seconds: int
    reason: str | None = None

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(reader.u32(), BootAccount.read(reader).reason)

    def write(self, writer: Writer) -> None:
        writer.u32(self.seconds)
        BootAccount(self.reason).write(writer)


class DatInterrogation(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7E5
    region: U32 = 1
    name_rule_language: U32 = 1
    product: U32 = 1
    languages: Annotated[tuple[int, ...], counted(u32)] = (0, 1)


PORTAL_DAT, CELL_DAT, LANGUAGE_DAT, HIGH_RES_DAT = (0, 1), (1, 2), (1, 3), (0x69466948, 1)  # type; file


class DatIterations(Record, frozen=True):
    """Which iterations of one DAT file a client has."""

    type: int
    file: int
    count: int
    runs: tuple[int, ...]  # an iteration, or minus the length of a run and then its first

    @classmethod
    def of(cls, dat: tuple[int, int], runs: tuple[tuple[int, int], ...]) -> Self:
        """From the first iteration and the length of each run."""
        numbers = [
            number for first, length in runs for number in ((-length, first) if length > 1 else (first,))
        ]
        return cls(*dat, sum(length for _, length in runs), tuple(numbers))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        kind, file, count = reader.i32(), reader.i32(), reader.i32()
        runs, covered = [], 0
        while covered < count:
            runs.append(reader.i32())
            covered += -runs[-1] - 1 if runs[-1] < 0 else 1
        return cls(kind, file, count, tuple(runs))

    def write(self, writer: Writer) -> None:
        writer.i32(self.type, self.file, self.count, *self.runs)


class DatResponse(ClientMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7E6
    language: U32 = 1
    files: Annotated[tuple[DatIterations, ...], counted(nested(DatIterations))] = ()

    def write(self, writer: Writer) -> None:
        super().write(writer)
        writer.u32(0, 0)  # an empty second list, and flags: ACE reads neither


class DatPatchBegin(ServerMessage, frozen=True):
    """The server means to send newer DAT records. The list of them, which follows, is not read."""

    opcode: ClassVar[int] = 0xF7E7
    size: U32


class DatCheckEnd(ServerMessage, ClientMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7EA


class CharacterCreate(ClientMessage, frozen=True):
    opcode: ClassVar[int] = 0xF656
    account: ClientText
    version: U32 = 1
    heritage: U32 = 1
    gender: U32 = 1
    appearance: Annotated[tuple[int, ...], row(*[u32] * 14)] = (0,) * 6 + (0xFFFFFFFF,) + (0,) * 7  # no hat
    hues: Annotated[tuple[float, ...], row(*[f64] * 6)] = (0.5,) * 6
    template: I32 = 0
    strength: U32 = 10
    endurance: U32 = 10
    coordination: U32 = 10
    quickness: U32 = 10
    focus: U32 = 10
    willpower: U32 = 10  # the attribute that the game calls Self
    slot: U32 = 0
    character_class: U32 = 1
    training: Annotated[tuple[int, ...], counted(u32)] = (0,) * SKILL_COUNT  # by skill id; 0 is inactive
    name: ClientText = ""
    start_area: U32 = 0
    admin: U32 = 0
    sentinel: U32 = 0


class CharacterCreateResult(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF643
    result: int
    character: ListedCharacter | None = None  # only with CREATED

    @classmethod
    def read(cls, reader: Reader) -> Self:
        result = reader.u32()
        return cls(result, ListedCharacter.read(reader) if result == CREATED else None)

    def write(self, writer: Writer) -> None:
        writer.u32(self.result)
        if self.character is not None:
            self.character.write(writer)


class EnterWorldRequest(ClientMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7C8


class EnterWorldReady(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7DF


class EnterWorldAs(ClientMessage, frozen=True):
    opcode: ClassVar[int] = 0xF657
    guid: U32
    account: ClientText  # exactly as in the CharacterList


class LogOff(ServerMessage, ClientMessage, frozen=True):
    """The client's request, and the server's answer once the character has left."""

    opcode: ClassVar[int] = 0xF653
