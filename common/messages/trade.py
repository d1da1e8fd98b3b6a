"""Secure trade between two players. WeenieError TRADE_COMPLETE says that the goods have changed hands."""

from typing import ClassVar, Final

from common.messages.layout import F64, U32, Action, ServerEvent

OWN_SIDE: Final = 1
PARTNERS_SIDE: Final = 2

# Why a trade was closed.
CLOSED_BY_PLAYER: Final = 1
CLOSED_BY_COMBAT: Final = 2


class OpenTrade(Action, frozen=True):
    """The other player is not asked."""

    code: ClassVar[int] = 0x01F6
    player: U32


class CloseTrade(Action, frozen=True):
    code: ClassVar[int] = 0x01F7


class AddToTrade(Action, frozen=True):
    """Offers a whole stack, and withdraws both acceptances with no message."""

    code: ClassVar[int] = 0x01F8
    item: U32
    slot: U32 = 0


class AcceptTrade(Action, frozen=True):
    """Accepts whatever is on offer when it arrives. ACE needs every field to be there, and uses none."""

    code: ClassVar[int] = 0x01FA
    partner: U32 = 0
    stamp: F64 = 0.0
    status: U32 = 0
    initiator: U32 = 0
    initiator_accepts: U32 = 0
    partner_accepts: U32 = 0


class DeclineTrade(Action, frozen=True):
    """Withdraws one's own acceptance."""

    code: ClassVar[int] = 0x01FB


class ResetTrade(Action, frozen=True):
    code: ClassVar[int] = 0x0204


class TradeRegistered(ServerEvent, frozen=True):
    """A trade has opened. `partner` is always the other player, so the invited one gets one guid twice."""

    code: ClassVar[int] = 0x01FD
    initiator: U32
    partner: U32
    stamp: F64 = 0.0


class TradeClosed(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01FF
    reason: U32 = CLOSED_BY_PLAYER


class AddedToTrade(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0200
    item: U32
    side: U32  # OWN_SIDE or PARTNERS_SIDE
    slot: U32 = 0


class TradeAccepted(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0202
    player: U32


class TradeDeclined(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0203
    player: U32


class TradeReset(ServerEvent, frozen=True):
    """Both sides are empty again."""

    code: ClassVar[int] = 0x0205
    player: U32


class TradeItemRefused(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0207
    item: U32
    error: U32 = 0


class TradeAcceptanceCleared(ServerEvent, frozen=True):
    """The exchange could not be made. ACE empties both sides too."""

    code: ClassVar[int] = 0x0208
