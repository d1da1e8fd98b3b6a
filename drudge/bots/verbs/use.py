"""Using an object."""

from common.bus import topics
from drudge.bots import targets
from drudge.bots.targets import Target
from drudge.bots.verbs.base import Verbs


class UseVerbs(Verbs):
    async def use(self, target: Target, *, timeout: float | None = None) -> None:
        """Walk up to it and use it, once. A portal returns on the other side."""
        async with self._session.deadline(timeout, f"using {target}"):
            guid = await targets.guid_of(self._session, target, targets.USING)
            await self._session.perform(topics.Use(guid, account=self.account))
