"""Packs, chests and corpses."""

import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

from common.bus import topics
from common.text import printable
from drudge.bots import arguments, item_targets, targets
from drudge.bots.errors import ActionError, RefusedError
from drudge.bots.session import CharacterSession
from drudge.bots.targets import Purpose, Target
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.verbs.items import ItemVerbs, shares
from drudge.bots.verbs.loot_profiles import LootProfile, LootProfileVerbs
from drudge.bots.world import WorldObject

Keep = Callable[[WorldObject], object]  # it may be an async function


class Box:
    """A chest, a corpse or a pack that has been opened."""

    def __init__(self, session: CharacterSession, guid: int) -> None:
        self._session, self._guid = session, guid

    @property
    def items(self) -> list[WorldObject]:
        """What is in it now, in the order of its slots. Nothing, once it has been closed."""
        replica, account = self._session.replica, self._session.account
        packs = (
            *replica.state(topics.ContainerView, account).packs,
            *replica.state(topics.Possessions, account).packs,
        )
        return targets.objects_of(self._session, targets.contents(p for p in packs if p.guid == self._guid))

    def __repr__(self) -> str:
        return f"<Box {self.items}>"


class ContainerVerbs(ItemVerbs, LootProfileVerbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._closing = 0  # what we have asked to have closed without waiting for that

    def open(self, container: Target, *, timeout: float | None = None) -> AbstractAsyncContextManager[Box]:
        """For `async with`: walk to a chest or corpse and open it, and close it at the end."""
        return self._opened(container, arguments.timeout(timeout))

    @asynccontextmanager
    async def _opened(self, container: Target, timeout: float | None) -> AsyncIterator[Box]:
        async with self._visiting(container, targets.OPENING, timeout) as guid:
            yield Box(self._session, guid)

    async def put(
        self,
        item: Target,
        into: Target = None,
        count: int | None = None,
        *,
        slot: int = 0,
        timeout: float | None = None,
    ) -> WorldObject:
        """Move a stack, or `count` of it, into a pack or a chest. With no `into`, into the main pack."""
        session, amount, slot = self._session, arguments.count(count), arguments.whole("slot", slot, most=1e6)
        async with self._item_turn(f"putting {item} into {into or 'the main pack'}", timeout):
            container = self.guid if into is None else await item_targets.to_open(session, into)
            if container != self.guid and container not in targets.contents(self._possessions.packs):
                return await self._store(item, container, amount)
            stacks = await item_targets.anywhere(session, item)
            alike = [stack for stack in stacks if stack.name == stacks[0].name]
            alike = [stack for stack in alike if stack in self.inventory] or alike
            for stack, share in await shares(
                sorted(alike, key=lambda each: each.container == container), amount
            ):
                if stack in self.inventory:
                    guid = await session.perform(
                        topics.Rearrange(stack.guid, container, share, slot, account=self.account)
                    )
                else:
                    guid = await session.perform(
                        topics.Take(stack.guid, share, container, account=self.account)
                    )
            return self._object(guid)

    async def _store(self, item: Target, container: int, amount: int) -> WorldObject:
        session = self._session
        guids = await item_targets.to_part_with(session, item, amount)
        plan = await shares([(await item_targets.carried(session, guid))[0] for guid in guids], amount)
        async with self._visiting(container, targets.OPENING, None):
            for stack, share in plan:
                guid = await session.perform(topics.Store(stack.guid, container, share, account=self.account))
            return self._object(guid)

    async def loot(
        self, container: Target, keep: Keep | LootProfile | None = None, *, timeout: float | None = None
    ) -> list[WorldObject]:
        """Open a corpse or chest, take all that `keep` approves of, and close it. Gives what was taken."""
        wanted = self._wanted_by(keep)
        taken: list[WorldObject] = []
        refusals: list[RefusedError] = []

        async def take_from(box: Box) -> None:
            for item in box.items:
                try:
                    if await wanted(item):
                        taken.append(await self.take(item))
                        continue
                except RefusedError as error:  # what follows may be lighter, or go onto a stack
                    refusals.append(error)
                if item._info.role:
                    await take_from(Box(self._session, item.guid))

        async with self._item_turn(f"looting {container}", timeout):
            guid = await targets.guid_of(self._session, container, targets.OPENING)
            if guid in targets.contents(self._possessions.packs):
                await pause_before_failing()
                raise RefusedError("The character carries that already, so there is nothing to loot.")
            async with self.open(guid) as box:
                await take_from(box)
        if refusals:
            raise refusals[0]
        return taken

    def _wanted_by(self, keep: Keep | LootProfile | None) -> Callable[[WorldObject], Awaitable[object]]:
        """Whether to take an item. It is asked just before that item would be taken."""
        if keep is not None and not callable(keep) and not isinstance(keep, LootProfile):
            raise arguments.wrong_type("keep", "a function or a drudge.LootProfile", keep)

        async def wanted(item: WorldObject) -> object:
            if isinstance(keep, LootProfile):
                return await self.judge(item, keep) != "leave"
            verdict = keep(item) if keep else True
            return await verdict if inspect.isawaitable(verdict) else verdict

        return wanted

    @asynccontextmanager
    async def _visiting(self, target: Target, purpose: Purpose, timeout: float | None) -> AsyncIterator[int]:
        """Has a container or a shop open. One that was open before is left open."""
        session, close = self._session, None

        async def finish() -> None:
            nonlocal close
            if close:
                with suppress(ActionError):  # there is nothing more that we could do
                    await session.perform(close)
            close = None

        try:
            async with self._item_turn(f"opening {target}", timeout):
                guid = await item_targets.to_open(session, target, purpose)
                for thing in targets.objects_of(session, [guid]):
                    if not purpose.suits(thing):
                        await pause_before_failing()
                        what = "vendor" if purpose is targets.SHOPPING else "chest, corpse or pack"
                        raise RefusedError(printable(f"{thing.name} is no {what}."))
                if guid not in self._open_now() or guid == self._closing:
                    close, self._closing = topics.Close(guid, account=self.account), 0
                await session.perform(topics.Open(guid, account=self.account))
            try:
                yield guid
            except Exception:
                await finish()
                raise
            await finish()
        except BaseException:
            if close:  # without waiting, as we may have been cancelled
                self._closing = close.target
                session.send(close)
            raise

    def _open_now(self) -> list[int]:
        packs = self._state(topics.ContainerView).packs
        return [self._state(topics.ShopView).vendor, *(pack.guid for pack in packs)]
