"""Secure trade between two players.

A command's `trade` is the `id` of the trade that it is meant for, so that it cannot touch a later one.
"""

from msgspec import Struct

from common.bus.topics.base import Command, State, topic
from common.bus.topics.world import ObjectInfo


@topic("sim.trade")
class TradeState(State, frozen=True):
    """Every object in it has an `item`, with its count and value."""

    id: int = 0  # 0 while no trade is open
    partner: int = 0
    partner_name: str = ""
    invited: bool = False  # the partner opened it
    revision: int = 0  # another after each change to what is on offer, and never used again
    mine: tuple[ObjectInfo, ...] = ()
    theirs: tuple[ObjectInfo, ...] = ()
    accepted: bool = False
    partner_accepted: bool = False


class Exchange(Struct, frozen=True):
    """What has changed hands."""

    given: tuple[ObjectInfo, ...]
    received: tuple[ObjectInfo, ...]
    as_accepted: bool  # false if the partner's offer changed too late for the acceptance to be withdrawn


@topic("client.open_trade")
class OpenTrade(Command[int], frozen=True):
    """Walks to a player and opens a trade, unless one is open with them. Gives its id."""

    player: int


@topic("client.offer")
class OfferInTrade(Command[list[int]], frozen=True):
    """Takes the count from the stacks in order, or with 0 all. Gives the guids of what it offered."""

    trade: int
    items: tuple[int, ...]
    count: int = 0


@topic("client.accept_trade")
class AcceptTrade(Command[Exchange], frozen=True):
    """Accepts what was on offer at that revision, and ends when the goods have changed hands.

    It fails with the reason "changed" if the offers change first. Cancelling it withdraws the acceptance.
    """

    revision: int


@topic("client.decline_trade")
class DeclineTrade(Command[None], frozen=True):
    """Withdraws the character's acceptance."""

    trade: int


@topic("client.reset_trade")
class ResetTrade(Command[None], frozen=True):
    """Takes back both players' offers."""

    trade: int


@topic("client.close_trade")
class CloseTrade(Command[None], frozen=True):
    """Closes that trade, if it is still open."""

    trade: int
