"""The objects around the character."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from common.bus import topics
from common.handlers import on
from drudge.bots import arguments, targets
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.base import PATIENCE, Verbs
from drudge.bots.world import WorldObject


@dataclass(frozen=True)
class Appeared(Event):
    object: WorldObject


@dataclass(frozen=True)
class Disappeared(Event):
    object: WorldObject


class ObjectVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._announced: dict[int, WorldObject] = {}
        self._relist()

    @property
    def objects(self) -> list[WorldObject]:
        """What stands in the world around the character, nearest first."""
        return self.find()

    def find(
        self,
        name: str = "",
        *,
        kind: arguments.Kind | None = None,
        within: float = math.inf,
        where: Callable[[WorldObject], object] | None = None,
        guid: int | None = None,
    ) -> list[WorldObject]:
        """The objects that pass every filter, nearest first.

        A name matches in any letter case. If no object has just that name, any name that contains it does.
        """
        wanted, passes = arguments.text("name", name).strip().casefold(), arguments.condition(where)
        within = arguments.number("within", within)
        guid = None if guid is None else arguments.guid("guid", guid)
        found = targets.surrounding(self._session, arguments.kind(kind), wanted)
        found = targets.matching(found, name) if wanted else found
        found = [thing for thing in found if guid in (None, thing.guid)]
        found = [thing for thing in found if thing.distance <= within and passes(thing)]
        return sorted(found, key=lambda thing: thing.distance)

    def nearest(
        self,
        name: str = "",
        *,
        kind: arguments.Kind | None = None,
        within: float = math.inf,
        where: Callable[[WorldObject], object] | None = None,
        guid: int | None = None,
    ) -> WorldObject | None:
        return next(iter(self.find(name, kind=kind, within=within, where=where, guid=guid)), None)

    async def wait_for_object(
        self, name: str = "", *, kind: arguments.Kind | None = None, timeout: float | None = PATIENCE
    ) -> WorldObject:
        """`nearest`, once there is one. The server takes a second to describe a new place."""
        async with self._session.deadline(
            timeout, f"waiting for {name or kind or 'an object'} to come into view"
        ):
            while (found := self.nearest(name, kind=kind)) is None:
                await asyncio.sleep(0.05)
                await self._session.in_world()
        return found

    @on(topics.ObjectSeen)
    def _object_seen(self, message: topics.ObjectSeen) -> None:
        self._appear(message.object)

    @on(topics.ObjectGone)
    def _object_gone(self, message: topics.ObjectGone) -> None:
        self._disappear(message.guid)

    @on(topics.ObjectsListed)
    def _relist(self, _: object = None) -> None:
        listed = self._session.replica.objects[self.account]
        for guid in self._announced.keys() - listed.keys():
            self._disappear(guid)
        for info in listed.values():
            self._appear(info)

    def _appear(self, info: topics.ObjectInfo) -> None:
        if info.guid not in self._announced and info.guid != self.guid and not info.ui_hidden:
            self._announced[info.guid] = WorldObject(self._session.replica, self.account, info)
            self._session.emit(Appeared(self._announced[info.guid]))

    def _disappear(self, guid: int) -> None:
        if gone := self._announced.pop(guid, None):
            self._session.emit(Disappeared(gone))
