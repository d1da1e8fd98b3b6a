"""Using an object."""

from common.bus import topics
from drudge.bots import arguments, item_targets, targets
from drudge.bots.targets import Target
from drudge.bots.verbs.inventory import InventoryVerbs


class UseVerbs(InventoryVerbs):
    async def use(
        self,
        target: Target,
        on: Target = None,
        *,
        destroy: bool = False,
        timeout: float | None = None,
    ) -> None:
        """Walk up to it and use it, once. A portal returns on the other side.

        A carried kit, key or other tool is used `on` something. An empty mana stone destroys what it drains,
        so that takes `destroy=True`.
        """
        session, destroy = self._session, arguments.flag("destroy", destroy)
        async with session.deadline(timeout, f"using {target}"):
            if on is None:
                guid = await targets.guid_of(session, target, targets.USING)
                if guid not in {thing.guid for thing in self.inventory}:
                    await session.perform(topics.Use(guid, account=self.account))
                    return
            async with self._item_turn(f"using {target}", None):
                (tool,) = await item_targets.to_part_with(session, target, 0)
                subject = 0 if on is None else await self._subject(tool, on, destroy)
                await session.perform(topics.Use(tool, subject, destroy, account=self.account))

    async def _subject(self, tool: int, target: Target, destroy: bool) -> int:
        """Of those that a name fits, one that the tool works on: "chest" is not the Chest Key itself."""
        if destroy:
            return (await item_targets.to_part_with(self._session, target, 0))[0]
        found = await item_targets.anywhere(self._session, target)
        types = next((each._weenie.target_type or 0 for each in self.inventory if each.guid == tool), 0)
        return max(found, key=lambda each: (each.guid != tool, bool(each._weenie.item_type & types))).guid
