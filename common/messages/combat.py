"""Combat modes, blows and deaths. The server's events carry names, not guids."""

from typing import Annotated, ClassVar

from common.messages.layout import (
    F32,
    F64,
    U32,
    Action,
    ServerEvent,
    ServerMessage,
    Text,
    row,
    u32,
)

PEACE_MODE, MELEE_MODE, MISSILE_MODE, MAGIC_MODE = 1, 2, 4, 8


class AttackDone(ServerEvent, frozen=True):
    """Error 0 means that another blow follows, and 0x36 that the series is over, for any reason."""

    code: ClassVar[int] = 0x01A7
    error: U32 = 0


class AttackCommenced(ServerEvent, frozen=True):
    """A repeated blow begins."""

    code: ClassVar[int] = 0x01B8


class Hit(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01B1
    defender: Text
    damage_type: U32
    share: F64  # of the victim's full health
    damage: U32
    critical: U32 = 0
    conditions: Annotated[tuple[int, int], row(u32, u32)] = (0, 0)


class Wounded(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01B2
    attacker: Text
    damage_type: U32
    share: F64
    damage: U32
    body_part: U32 = 0
    critical: U32 = 0
    conditions: Annotated[tuple[int, int], row(u32, u32)] = (0, 0)


class AttackMissed(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01B3
    defender: Text


class Evaded(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01B4
    attacker: Text


class VictimNotice(ServerEvent, frozen=True):
    """The character has died. It takes the place of the last Wounded."""

    code: ClassVar[int] = 0x01AC
    text: Text


class KillerNotice(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01AD
    text: Text


class PlayerKilled(ServerMessage, frozen=True):
    """Goes to everyone near, the victim and the killer too."""

    opcode: ClassVar[int] = 0x019E
    text: Text
    victim: U32
    killer: U32


class ChangeCombatMode(Action, frozen=True):
    code: ClassVar[int] = 0x0053
    mode: U32  # PEACE_MODE and the rest


class MeleeAttack(Action, frozen=True):
    """During a series of blows it changes only the height and the power, never the target."""

    code: ClassVar[int] = 0x0008
    target: U32
    height: U32  # AttackHeight
    power: F32  # from 0 to 1


class MissileAttack(Action, frozen=True):
    code: ClassVar[int] = 0x000A
    target: U32
    height: U32
    accuracy: F32


class CancelAttack(Action, frozen=True):
    code: ClassVar[int] = 0x01B7


class Suicide(Action, frozen=True):
    """The character dies 15 s later."""

    code: ClassVar[int] = 0x0279
