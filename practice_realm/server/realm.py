"""The whole realm, without a socket or a clock: datagrams and the time go in, and datagrams come out."""

import math
from collections.abc import Callable
from random import Random
from typing import Final

from common.dat.library import Dats
from common.position import Position
from common.world.static_world import StaticWorld
from practice_realm.content.catalog import Content
from practice_realm.server.accounts.store import AccountStore
from practice_realm.server.config import ACE_MAX_SESSIONS
from practice_realm.server.referee.fouls import Foul, Referee
from practice_realm.server.rules.movement import apply_reports
from practice_realm.server.rules.spawning import populate
from practice_realm.server.scheduler import Scheduler
from practice_realm.server.sessions.listener import Listener, OutgoingDatagram
from practice_realm.server.sessions.lobby import Lobby
from practice_realm.server.sessions.session import Address
from practice_realm.server.world.spawn_plan import spawn_plan_for
from practice_realm.server.world.world import World

TICK: Final = 1 / 60

# The referee looks at the scenery around every player, so keep enough for a hundred wooded landblocks.
_CACHED_SCENERY: Final = 100_000


class Realm:
    """Call `receive` with each datagram that arrives, and `tick` at the `deadline` or more often."""

    def __init__(
        self,
        dats: Dats,
        now: float = 0.0,
        *,
        spawn: Position | None = None,
        spawn_on_ground: bool = False,
        content: Content | None = None,
        max_sessions: int = ACE_MAX_SESSIONS,
        populated: bool = True,
        starter_characters: bool = True,
        seed: int | None = None,
        on_foul: Callable[[Foul], None] | None = None,
    ) -> None:
        """Raises DrudgeError if nobody could stand in this world, or at that spawn."""
        self._static_world = StaticWorld(dats, _CACHED_SCENERY)
        self.spawn_plan = spawn_plan_for(self._static_world, spawn, spawn_on_ground)
        self._content = content or self.spawn_plan.content
        self.referee = Referee(on_foul)
        self.accounts = AccountStore(dats, self.spawn_plan.spawn, starter_characters)
        self._max_sessions = max_sessions
        self._populated = populated
        self._rng = Random(seed)
        self._has_input = False  # something has arrived since the last tick
        self._next_tick = now
        self._start(now)

    @property
    def deadline(self) -> float:
        """When `tick` is next needed. Like ACE, the realm ticks at most 60 times a second."""
        if self._has_input or self._scheduler.deadline <= self._next_tick:
            return self._next_tick
        return max(self._next_tick, min(self._scheduler.deadline, self._listener.deadline))

    def receive(self, data: bytes, address: Address, port: int, now: float) -> None:
        """`port` is 0 for the login port and 1 for the next."""
        self._scheduler.now = max(now, self._scheduler.now)
        if not self._has_input:
            self._has_input = True
            self._next_tick = max(self._next_tick, math.ceil(now / TICK) * TICK)
        self._listener.receive(data, address, port)

    def tick(self, now: float) -> list[OutgoingDatagram]:
        """Does what is due, and returns the datagrams to send."""
        if now < self._next_tick - 1e-6:
            return []
        self._scheduler.now = max(now, self._scheduler.now)
        self._has_input, self._next_tick = False, (round(now / TICK) + 1) * TICK
        apply_reports(self.world)
        self._scheduler.run_due()
        return self._listener.flush()

    def _start(self, now: float) -> None:
        self._scheduler = Scheduler(now)
        self.world = World(
            self._static_world, self.spawn_plan, self._content, self.referee, self._scheduler, self._rng
        )
        lobby = Lobby(self.world, self.accounts, self._max_sessions)
        self._listener: Listener = Listener(lobby, self._scheduler, self._rng)
        if self._populated:
            populate(self.world)
