"""Buying and selling."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from common.bus import topics
from common.text import printable
from drudge.bots import arguments, item_targets, targets
from drudge.bots.errors import TargetGoneError
from drudge.bots.targets import Target
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.verbs.containers import ContainerVerbs
from drudge.bots.world import Ware, WorldObject


class Shop:
    """A vendor's shop. If the character has walked away meanwhile, a deal takes it back there."""

    def __init__(self, bot: ContainerVerbs, vendor: int) -> None:
        self._bot, self._session, self._vendor = bot, bot._session, vendor

    @property
    def wares(self) -> list[Ware]:
        """What is for sale now. Nothing, while the shop is not open."""
        view = self._session.replica.state(topics.ShopView, self._session.account)
        wares = view.wares if view.vendor == self._vendor else ()
        return [
            Ware(each.guid, each.name, each.price, None if each.stock < 0 else each.stock) for each in wares
        ]

    async def buy(
        self, name: Ware | str | int, count: int = 1, *, timeout: float | None = None
    ) -> list[WorldObject]:
        """Buy a ware, given by its whole name or its guid. Gives the new stacks."""
        session, amount = self._session, arguments.count(count) or 1
        if not isinstance(name, Ware | WorldObject | str | int):
            raise arguments.wrong_type("name", "a ware, its name or its guid", name)
        async with self._bot._item_turn(f"buying {name}", timeout):
            if not self.wares:
                await session.perform(topics.Open(self._vendor, account=session.account))
            wares = await self._guids_of(name)
            bought = await session.perform(topics.Buy(self._vendor, wares, amount, account=session.account))
            return targets.objects_of(session, bought)

    async def sell(self, item: Target, count: int | None = None, *, timeout: float | None = None) -> int:
        """Sell a stack, or `count` of it. Gives the pyreals that it fetched."""
        session, amount = self._session, arguments.count(count)
        async with self._bot._item_turn(f"selling {item}", timeout):
            stacks = await item_targets.to_part_with(session, item, amount)
            return await session.perform(topics.Sell(self._vendor, stacks, amount, account=session.account))

    async def _guids_of(self, ware: Ware | WorldObject | str | int) -> tuple[int, ...]:
        """Of the wares with one name, the vendor's own come first, and then those that players have sold."""
        if not isinstance(ware, str):
            return (ware.guid if isinstance(ware, Ware | WorldObject) else arguments.guid("name", ware),)
        wanted = arguments.text("name", ware).strip().casefold()
        if named := [each for each in self.wares if each.name.casefold() == wanted]:
            return tuple(each.guid for each in sorted(named, key=lambda each: each.stock is not None))
        similar = [each.name for each in self.wares if wanted and wanted in each.name.casefold()]
        hint = f" Give the whole name, such as {similar[0]!r}." if similar else ""
        await pause_before_failing()
        raise TargetGoneError(printable(f"The vendor sells no {repr(ware)[:80]}.{hint}"))

    def __repr__(self) -> str:
        return f"<Shop of 0x{self._vendor:08X}>"


class ShopVerbs(ContainerVerbs):
    def shop(self, vendor: Target, *, timeout: float | None = None) -> AbstractAsyncContextManager[Shop]:
        """For `async with`: walk to a vendor and open its shop."""
        return self._shopping(vendor, arguments.timeout(timeout))

    @asynccontextmanager
    async def _shopping(self, vendor: Target, timeout: float | None) -> AsyncIterator[Shop]:
        async with self._visiting(vendor, targets.SHOPPING, timeout) as guid:
            yield Shop(self, guid)
