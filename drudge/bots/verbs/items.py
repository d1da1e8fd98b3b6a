"""Picking up, stacking, wielding, dropping, giving and salvaging."""

from collections.abc import Iterable

from common.bus import topics
from common.messages.flags import EquipLocation
from common.text import printable
from drudge.bots import arguments, item_targets, targets
from drudge.bots.errors import LackingError
from drudge.bots.targets import Target
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.verbs.inventory import InventoryVerbs
from drudge.bots.world import WorldObject


class ItemVerbs(InventoryVerbs):
    async def take(
        self, item: Target, count: int | None = None, *, timeout: float | None = None
    ) -> WorldObject:
        """Pick it up from the ground or the open container, into a pack with room. Gives the carried item."""
        amount = arguments.count(count)
        async with self._item_turn(f"taking {item}", timeout):
            for stack, share in await shares(await item_targets.to_take(self._session, item), amount):
                guid = await self._session.perform(topics.Take(stack.guid, share, account=self.account))
            return self._object(guid)

    async def merge(self, item: Target, into: Target = None, *, timeout: float | None = None) -> WorldObject:
        """Move what fits of a stack onto another, and give that. With no `into`, gather all its kind."""
        session = self._session
        async with self._item_turn(f"merging {item}", timeout):
            sources = await item_targets.anywhere(session, item)
            if into is None or (isinstance(item, str) and item == into):
                return await self._gather((await item_targets.carried(session, item))[0])
            candidates = await item_targets.carried(session, into)
            target = next(
                (each for each in candidates if each != sources[-1] and _has_room(each)), candidates[0]
            )
            source = next((each for each in reversed(sources) if each != target), sources[0])
            if source not in self.inventory and _has_room(target) and _kind(source) == _kind(target):
                source = await self.take(source, min(source.count, _room(target)))
                if source == target:  # there was no free slot, so it went straight onto the stack
                    return target
            await session.perform(topics.Merge(source.guid, target.guid, account=self.account))
            return target

    async def _gather(self, like: WorldObject) -> WorldObject:
        """Fills the first stacks from the last. One that is wielded is filled first."""

        def stacks() -> list[WorldObject]:
            alike = [each for each in self.inventory if _kind(each) == _kind(like)]
            return sorted(alike, key=lambda each: not each.wielded)

        while len(unfilled := list(filter(_has_room, stacks()))) > 1:
            await self._session.perform(
                topics.Merge(unfilled[-1].guid, unfilled[0].guid, account=self.account)
            )
        return next(iter(stacks()), like)

    async def drop(
        self, item: Target, count: int | None = None, *, timeout: float | None = None
    ) -> WorldObject:
        """Put a stack on the ground, or `count` of it. Gives what lies there."""
        amount = arguments.count(count)
        async with self._item_turn(f"dropping {item}", timeout):
            stacks = await item_targets.to_part_with(self._session, item, amount)
            return self._object(
                await self._session.perform(topics.Drop(stacks, amount, account=self.account))
            )

    async def give(
        self, item: Target, to: Target, count: int | None = None, *, timeout: float | None = None
    ) -> None:
        """Walk to an NPC or a player, and hand over a stack or `count` of it."""
        amount = arguments.count(count)
        async with self._item_turn(f"giving {item} to {to}", timeout):
            receiver = await item_targets.receiver(self._session, to)
            stacks = await item_targets.to_part_with(self._session, item, amount)
            await self._session.perform(topics.Give(stacks, receiver, amount, account=self.account))

    async def wield(
        self, item: Target, *, off_hand: bool = False, timeout: float | None = None
    ) -> WorldObject:
        """Wield or wear it, putting away what is in the way. What is not carried is picked up first."""
        off_hand = arguments.flag("off_hand", off_hand)
        async with self._item_turn(f"wielding {item}", timeout):
            found = await item_targets.anywhere(self._session, item)
            found = [each for each in found if each._weenie.valid_locations] or found
            thing = max(
                found, key=lambda each: (each in self.inventory, _suits_hand(each, off_hand), each.count)
            )
            if thing not in self.inventory and thing._weenie.valid_locations:
                thing = await self.take(thing)
            await self._session.perform(topics.WieldItem(thing.guid, off_hand, account=self.account))
            return thing

    async def unwield(self, item: Target, *, timeout: float | None = None) -> WorldObject:
        """Put it into a pack with room."""
        async with self._item_turn(f"unwielding {item}", timeout):
            thing = max(await item_targets.carried(self._session, item), key=lambda each: each.wielded)
            await self._session.perform(topics.UnwieldItem(thing.guid, account=self.account))
            return thing

    async def salvage(
        self, items: Target | Iterable[Target], *, timeout: float | None = None
    ) -> list[WorldObject]:
        """Break them down with the Ust that the character carries. Gives the new bags of salvage."""
        wanted = list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]
        async with self._item_turn("salvaging", timeout):
            if not (guids := await item_targets.one_each(self._session, wanted)):
                return []
            bags = await self._session.perform(topics.Salvage(guids, account=self.account))
            return targets.objects_of(self._session, bags)


async def shares(stacks: list[WorldObject], count: int) -> list[tuple[WorldObject, int]]:
    """How many to take from each stack. With no count, the whole of the first, which is written as 0."""
    if not count:
        return [(stacks[0], 0)]
    if count > (total := sum(stack.count for stack in stacks)):
        await pause_before_failing()
        raise LackingError(printable(f"{stacks[0].name}: there are {total}, not {count}."))
    plan = []
    for stack in stacks:
        if count:
            plan.append((stack, min(stack.count, count)))
            count -= plan[-1][1]
    return plan


def _kind(thing: WorldObject) -> int:
    return thing._info.weenie_class


def _room(stack: WorldObject) -> int:
    return (stack._weenie.max_stack_size or 1) - stack.count


def _has_room(stack: WorldObject) -> bool:
    return _room(stack) > 0


def _suits_hand(thing: WorldObject, off_hand: bool) -> int:
    """Of several with one name, the one that is in that hand already, and then one that is in neither."""
    if not thing.wielded:
        return 1
    return 2 if (thing._item.location == EquipLocation.SHIELD) == off_hand or not _is_weapon(thing) else 0


def _is_weapon(thing: WorldObject) -> bool:
    return thing._weenie.valid_locations == EquipLocation.MELEE_WEAPON
