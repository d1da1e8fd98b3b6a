"""What the character carries, and the turns that actions on items take."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from common.bus import topics
from common.handlers import on
from drudge.bots import arguments, item_targets, targets
from drudge.bots.errors import TargetGoneError
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.base import Verbs
from drudge.bots.world import WorldObject


@dataclass(frozen=True)
class ItemGained(Event):
    """The character has `count` more of something."""

    item: WorldObject
    count: int


@dataclass(frozen=True)
class ItemLost(Event):
    """The character has `count` fewer of something."""

    item: WorldObject
    count: int


# The lock for actions within the one that has its turn, as those of `loot` and of its predicate are.
_inner_lock: ContextVar[asyncio.Lock | None] = ContextVar("inner_lock", default=None)


class InventoryVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._item_locks = [asyncio.Lock()]  # outermost first

    @property
    def inventory(self) -> list[WorldObject]:
        """What the character wields and carries, in its side packs too."""
        return targets.carried(self._session)

    def carried(
        self, name: str = "", *, where: Callable[[WorldObject], object] | None = None
    ) -> list[WorldObject]:
        """The carried and wielded items that pass both filters. A name matches as in `find`."""
        passes = arguments.condition(where)
        found = item_targets.named(self._session, name) or targets.matching(self.inventory, name)
        return [thing for thing in found if passes(thing)]

    def count(self, name: str) -> int:
        """How many items with just this name are carried or wielded, in all their stacks."""
        return sum(stack.count for stack in item_targets.named(self._session, name))

    @property
    def pyreals(self) -> int:
        return self._possessions.pyreals

    @property
    def burden(self) -> int:
        """What all that the character carries weighs."""
        return self._possessions.burden

    @property
    def capacity(self) -> int:
        """The burden above which the character is slowed. It can carry three times as much."""
        return self._possessions.capacity

    @property
    def free_slots(self) -> int:
        """How many more items fit in all the packs."""
        return sum(max(pack.item_slots - len(pack.items), 0) for pack in self._possessions.packs)

    @property
    def _possessions(self) -> topics.Possessions:
        return self._state(topics.Possessions)

    @on(topics.ItemCountChanged)
    def _announce_count(self, message: topics.ItemCountChanged) -> None:
        item = WorldObject(self._session.replica, self.account, message.object)
        self._session.emit((ItemGained if message.change > 0 else ItemLost)(item, abs(message.change)))

    @asynccontextmanager
    async def _item_turn(self, doing: str, timeout: float | None) -> AsyncIterator[None]:
        """Actions on items wait for each other, so that each looks up its names in what the last has left."""
        async with self._session.deadline(timeout, doing):
            outer, inner = _inner_lock.get(), asyncio.Lock()
            async with outer if outer and outer in self._item_locks else self._item_locks[0]:
                self._item_locks.append(inner)
                token = _inner_lock.set(inner)
                try:
                    yield
                finally:
                    _inner_lock.reset(token)
                    self._item_locks.remove(inner)

    def _object(self, guid: int) -> WorldObject:
        """One that a result has just named."""
        if found := targets.objects_of(self._session, [guid]):
            return found[0]
        raise TargetGoneError("That worked, but the item has gone already.")
