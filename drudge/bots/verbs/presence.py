"""Being in the world, and losing and regaining the connection."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from common.bus import topics
from common.handlers import on
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.base import Verbs

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Disconnected(Event):
    """The character has left the world. Unless this is `final`, Drudge is trying to bring it back."""

    reason: str
    final: bool


@dataclass(frozen=True)
class Reconnected(Event):
    pass


class PresenceVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._present = self._was_ever_present = session.info.state == "in_world"
        self._has_failed = session.info.state == "failed"
        self._close: Callable[[], Awaitable[None]] | None = None

    @property
    def in_world(self) -> bool:
        return self._session.info.state == "in_world"

    async def wait_in_world(self, *, timeout: float | None = None) -> None:
        """Returns once the character is playable, as after a lost connection or a teleport."""
        async with self._session.deadline(timeout, "waiting to be in the world"):
            await self._session.in_world()

    async def close(self) -> None:
        """Log off after `start`, or let go after `attach`. In a bot file it does nothing."""
        if self._close:
            await self._close()

    @on(topics.CharacterInfo)
    def _announce_presence(self, info: topics.CharacterInfo) -> None:
        failed = info.state == "failed"
        if info.state == "in_world" and not self._present:
            if self._was_ever_present:
                self._session.emit(Reconnected())
            self._present = self._was_ever_present = True
        elif info.state not in ("in_world", "portal_space"):
            if self._present or (failed and not self._has_failed):
                log.info("%s", self._session.absence())
                self._session.emit(Disconnected(info.detail or "the connection ended", failed))
            self._present = False
        self._has_failed = failed
