"""Game messages and actions as bytes, for whatever Drudge has no verb for."""

from dataclasses import dataclass
from typing import ClassVar

from common.bus import topics
from common.bus.node import Joined
from common.handlers import on
from drudge.bots import arguments
from drudge.bots.errors import RefusedError
from drudge.bots.events import E, Event, Events
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.base import PATIENCE, Verbs


@dataclass(frozen=True)
class RawMessage(Event):
    """A game message from the server. `data` begins with the four bytes of the opcode."""

    _only_by_name: ClassVar[bool] = True
    opcode: int
    data: bytes


class RawVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._watching_raw = self._sim_is_new = False

    async def send_action(self, action: int, body: bytes = b"", *, timeout: float | None = PATIENCE) -> None:
        """Send any game action. `body` is what follows its type on the wire."""
        number = arguments.whole("action", action, most=0xFFFFFFFF)
        if isinstance(body, int | str):
            raise arguments.wrong_type("body", "bytes", body)
        if len(data := bytes(body)) > topics.MAX_ACTION_BYTES:
            raise RefusedError(f"An action has up to {topics.MAX_ACTION_BYTES:,} bytes, not {len(data):,}.")
        await self._do(topics.SendAction(number, data, account=self.account), "sending", timeout)

    def _listen(self, kinds: tuple[type[E], ...]) -> Events[E]:
        if RawMessage in kinds and not self._watching_raw:
            self._watching_raw = True
            self._watch_raw()
        return super()._listen(kinds)

    @on(Joined)
    def _note_new_sim(self, _: Joined) -> None:
        self._sim_is_new = True

    @on(topics.CharacterInfo)
    def _watch_raw_again(self, _: topics.CharacterInfo) -> None:
        """Not on joining, since a new sim refuses commands until net has told it of the account."""
        if self._sim_is_new:
            self._sim_is_new = False
            self._watch_raw()

    def _watch_raw(self) -> None:
        if self._watching_raw:
            self._session.send(topics.WatchRaw(account=self.account))

    @on(topics.RawMessage)
    def _announce_raw(self, message: topics.RawMessage) -> None:
        self._session.emit(RawMessage(int.from_bytes(message.data[:4], "little"), message.data))
