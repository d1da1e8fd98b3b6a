"""Secure trade with another player."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final, Self

from common.bus import topics
from common.handlers import on
from common.text import printable
from drudge.bots import arguments, item_targets, targets
from drudge.bots.errors import ActionError, LackingError, TradeChangedError
from drudge.bots.events import Event
from drudge.bots.targets import Target
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.verbs.base import PATIENCE
from drudge.bots.verbs.fellowship import FellowshipVerbs
from drudge.bots.verbs.inventory import InventoryVerbs
from drudge.bots.world import WorldObject

_ACCEPTING_PATIENCE: Final = 120.0  # seconds; the partner may be a person

Offered = Mapping[Any, int] | Iterable[Target] | Target
Expected = Mapping[str, int] | Iterable[WorldObject | str | int] | WorldObject | str | int


class _Offered(WorldObject):
    """An item as it was offered. If it is offered again as a smaller stack, this one keeps its count."""

    @property
    def _info(self) -> topics.ObjectInfo:
        return self._last_info


class Trade:
    """One trade with one player. `async with` closes it."""

    def __init__(self, bot: InventoryVerbs, state: topics.TradeState) -> None:
        self._bot, self._session, self._id = bot, bot._session, state.id
        self.partner, self.partner_guid = state.partner_name, state.partner
        self._offered: set[int] = set()  # by this script, since the last exchange or reset that it knows of

    @property
    def _state(self) -> topics.TradeState:
        state = self._bot._state(topics.TradeState)
        return state if state.id == self._id else topics.TradeState(state.account)

    @property
    def is_open(self) -> bool:
        return bool(self._state.id)

    @property
    def mine(self) -> list[WorldObject]:
        return self._objects(self._state.mine)

    @property
    def theirs(self) -> list[WorldObject]:
        return self._objects(self._state.theirs)

    @property
    def accepted(self) -> bool:
        return self._state.accepted

    @property
    def partner_accepted(self) -> bool:
        return self._state.partner_accepted

    async def offer(
        self, items: Offered, count: int | None = None, *, timeout: float | None = PATIENCE
    ) -> None:
        """Add a stack or several to the character's side, or `count` of each. A dict gives each its count."""
        session, wanted = self._session, _with_counts(items, count)
        async with self._bot._item_turn("offering items", timeout):
            lots = [(await self._stacks(item), amount) for item, amount in wanted]  # a mistake offers nothing
            if whole := [stacks for stacks, amount in lots if not amount]:
                lots = [(_one_of_each(whole), 0), *(lot for lot in lots if lot[1])]
            for stacks, amount in lots:
                command = topics.OfferInTrade(self._id, stacks, amount, account=session.account)
                try:
                    self._offered.update(await session.perform(command))
                except ActionError:  # the server may have taken some of them
                    self._offered |= {each.guid for each in self._state.mine if each.guid in stacks}
                    raise

    async def accept(
        self, expect: Expected | None = None, *, timeout: float | None = _ACCEPTING_PATIENCE
    ) -> list[WorldObject]:
        """Wait until the partner offers just what is expected, and accept. Gives what was received.

        By default that is what they offer now. If anything else is offered, it raises TradeChangedError.
        """
        session, wanted = self._session, _Expectation(self.theirs if expect is None else expect)
        async with session.deadline(timeout, f"trading with {self.partner}"):
            try:
                revision = await self._revision_with(wanted)
                exchange = await session.perform(topics.AcceptTrade(revision, account=session.account))
            except ActionError:
                self._offered &= {each.guid for each in self._state.mine}
                await pause_before_failing()
                raise
        self._offered -= {each.guid for each in exchange.given}
        if not exchange.as_accepted:
            self._offered.clear()
            gave, got = (_listed(self._objects(each)) for each in (exchange.given, exchange.received))
            error = TradeChangedError(
                printable(f"The offer changed as it was accepted. The character gave {gave} and got {got}.")
            )
            error.exchanged = True
            raise error
        return [WorldObject(session.replica, session.account, each) for each in exchange.received]

    async def decline(self, *, timeout: float | None = PATIENCE) -> None:
        """Withdraw the character's acceptance. The offers stay."""
        await self._bot._do(topics.DeclineTrade(self._id, account=self._bot.account), "declining", timeout)

    async def reset(self, *, timeout: float | None = PATIENCE) -> None:
        """Take back both players' offers."""
        await self._bot._do(topics.ResetTrade(self._id, account=self._bot.account), "resetting", timeout)
        self._offered.clear()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        close = topics.CloseTrade(self._id, account=self._bot.account)
        try:
            if kind is None or issubclass(kind, Exception):
                with suppress(ActionError):  # there is nothing more that we could do
                    await self._session.perform(close)
        finally:
            if self.is_open:  # without waiting, as we have been cancelled
                self._session.send(close)

    async def _stacks(self, item: Target) -> tuple[int, ...]:
        """Those that it may mean. A name means none that is on offer already."""
        stacks = await item_targets.to_part_with(self._session, item, 1)
        if isinstance(item, str):
            on_offer = {each.guid for each in self._state.mine}
            if not (stacks := tuple(guid for guid in stacks if guid not in on_offer)):
                await pause_before_failing()
                raise LackingError(printable(f"Every {item} is on offer already."))
        return stacks

    async def _revision_with(self, wanted: "_Expectation") -> int:
        while True:
            state = self._state
            mine = {each.guid for each in state.mine}
            if not state.id:
                raise TradeChangedError("The trade has been closed.")
            if self._offered - mine:
                raise TradeChangedError("The trade has been reset.")
            if strays := [each for each in self.mine if each.guid not in self._offered]:
                raise TradeChangedError(printable(f"This script has not offered {_listed(strays)}."))
            if wanted.is_met_by(self.theirs):
                return state.revision
            await asyncio.sleep(0.05)

    def _objects(self, infos: Iterable[topics.ObjectInfo]) -> list[WorldObject]:
        return [_Offered(self._session.replica, self._session.account, each) for each in infos]

    def __repr__(self) -> str:
        return f"<Trade with {self.partner!r}>"


class _Expectation:
    """Particular stacks by guid, each perhaps with its count, and numbers of things by name."""

    def __init__(self, expect: Expected) -> None:
        self._stacks: dict[int, int | None] = {}
        self._names: Counter[str] = Counter()
        if isinstance(expect, Mapping):
            for name, count in expect.items():
                self._names[_plain(name)] += arguments.whole("a count in expect", count)
            return
        for each in (
            expect if isinstance(expect, Iterable) and not isinstance(expect, str | bytes) else [expect]
        ):
            if isinstance(each, WorldObject):
                self._stacks[each.guid] = each.count
            elif isinstance(each, str):
                self._names[_plain(each)] += 1
            elif isinstance(each, int):
                self._stacks[arguments.guid("expect", each)] = None
            else:
                raise arguments.wrong_type(
                    "expect", "items, their names, or a dict of names and counts", each
                )

    def is_met_by(self, theirs: list[WorldObject]) -> bool:
        """False while something is missing. Raises TradeChangedError at what no further item could mend."""
        stacks, names = dict(self._stacks), self._names.copy()
        for item in theirs:
            if item.guid in stacks:
                fits = stacks.pop(item.guid) in (None, item.count)
            else:
                plural = (item._weenie.plural_name or item.name).casefold()
                name = plural if names[plural] else item.name.casefold()
                names[name] -= item.count
                fits = names[name] >= 0
            if not fits:
                raise TradeChangedError(printable(f"{_listed([item])} is on offer, which was not expected."))
        return not stacks and not +names


@dataclass(frozen=True)
class TradeOpened(Event):
    """Another player has opened a trade with the character. The server does not ask first."""

    trade: Trade

    @property
    def partner(self) -> str:
        return self.trade.partner


class TradeVerbs(FellowshipVerbs, InventoryVerbs):
    _trade: Trade | None = None
    _announced_trade = 0  # the id in the last TradeOpened

    @property
    def current_trade(self) -> Trade | None:
        """The trade that is open, whoever opened it."""
        if not (state := self._state(topics.TradeState)).id:
            return None
        if not self._trade or self._trade._id != state.id:
            self._trade = Trade(self, state)
        return self._trade

    def trade(self, player: Target, *, timeout: float | None = None) -> AbstractAsyncContextManager[Trade]:
        """For `async with`: walk to a player and open a trade, unless one is open with them."""
        return self._trading(player, arguments.timeout(timeout))

    @asynccontextmanager
    async def _trading(self, player: Target, timeout: float | None) -> AsyncIterator[Trade]:
        async with self._session.deadline(timeout, f"opening a trade with {player}"):
            if isinstance(player, str):
                guid, _ = await self._identify(player)
            else:
                guid = await targets.guid_of(self._session, player, targets.FOLLOWING)
            number = await self._session.perform(topics.OpenTrade(guid, account=self.account))
        if not (trade := self.current_trade) or trade._id != number:
            raise TradeChangedError("The trade was closed as soon as it was opened.")
        async with trade:
            yield trade

    @on(topics.TradeState)
    def _announce_trade(self, state: topics.TradeState) -> None:
        if state.invited and state.id != self._announced_trade and (trade := self.current_trade):
            self._announced_trade = state.id
            self._session.emit(TradeOpened(trade))


def _with_counts(items: Offered, count: int | None) -> list[tuple[Target, int]]:
    """A count of 0 is the whole stack."""
    if not isinstance(items, Mapping):
        several = items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
        amount = arguments.count(count)
        return [(item, amount) for item in several]
    if count is not None:
        raise TypeError("Give the counts in the dict or as count, not both")
    return [(item, arguments.count(each)) for item, each in items.items()]


def _one_of_each(lots: list[tuple[int, ...]]) -> tuple[int, ...]:
    """A name that is given twice means two stacks."""
    chosen: dict[int, None] = {}
    for stacks in lots:
        chosen[next((guid for guid in stacks if guid not in chosen), stacks[0])] = None
    return tuple(chosen)


def _plain(name: str) -> str:
    return arguments.text("a name in expect", name).strip().casefold()


def _listed(items: list[WorldObject]) -> str:
    return (
        ", ".join(f"{each.count} x {each.name}" if each.count > 1 else each.name for each in items)
        or "nothing"
    )
