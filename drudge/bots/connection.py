"""One process's connection to a sim, shared by all its bots."""

import asyncio
import logging
import threading
from collections import deque
from typing import Final, Self

import msgspec
from msgspec import Struct

from common.batching import Batching
from common.bus import topics
from common.bus.node import Joined, Left, Missed, Stalled
from common.bus.poses import TICK_SECONDS
from common.bus.replica import WorldReplica
from common.errors import DrudgeError
from common.faults import log_fault
from common.handlers import Dispatcher
from common.instance import Instance
from common.liveness import AwakeClock
from drudge.bots.async_bus import AsyncBus
from drudge.bots.bot import Bot
from drudge.bots.echo_guard import EchoGuard
from drudge.bots.session import CharacterSession
from drudge.bots.timings import Timing

log = logging.getLogger(__name__)

LONGEST_STALL: Final = 60.0  # seconds, after which the characters count as offline; net has logged them off
_GRACE_SECONDS: Final = 3.0  # for a sim that is being started by hand at the same moment
_SLICE: Final = 500  # messages, between which the bots get their turn
_SHORTEST_SLEEP: Final = 0.016  # seconds; on Windows an event loop keeps to no shorter one
_STIRRING: Final = (topics.CharacterInfo, topics.ObjectsListed, topics.Described, topics.SimHealth)


class SimConnection:
    def __init__(self, instance: Instance, timings: list[Timing] | None = None) -> None:
        """If `timings` is given, every command's is added to it."""
        self._instance, self._timings = instance, timings
        self._lock = threading.Lock()
        self._bus = AsyncBus(instance, "sim")
        self._closed = False
        self._unread: deque[Struct] = deque()
        self.replica = WorldReplica(self._send)
        self.turns = 0  # of the pump, which show that the loop is not blocked
        self._sessions: dict[str, CharacterSession] = {}
        self._bots: dict[str, Bot] = {}
        self._echo_guard = EchoGuard()
        self._clock = AwakeClock()
        self._alive_at = 0.0
        self._given_up_at: float | None = None  # when a sim that has stalled will be
        self._stirred = asyncio.Event()
        self._ended = ""

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._pump = asyncio.create_task(self._keep_receiving())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._pump.cancel()
        for session in self._sessions.values():
            session.let_go()
        self.end("the script has let go of it")
        with self._lock:
            self._closed = True
            self._bus.close()

    async def bot(self, character: str) -> Bot:
        """The character with this name or account, once it is in the world; for "" the first."""
        while not (info := self.replica.choose(character)) or info.account not in self.replica.listed:
            if self._ended:
                raise DrudgeError(self._ended)
            if info:
                self.replica.subscribe(info.account)
            self._stirred.clear()
            await self._stirred.wait()
        self.replica.subscribe(info.account)
        if info.account not in self._sessions:
            session = CharacterSession(
                info.account, self.replica, self._send, self._now, self._instance.name, self._echo_guard
            )
            self._sessions[info.account], self._bots[info.account] = session, Bot(session)
            session.handlers = Dispatcher([self._bots[info.account]])
            session.timings = self._timings
        await self._sessions[info.account].in_world()
        return self._bots[info.account]

    def is_in_world(self, character: str) -> bool:
        return (info := self.replica.find(character)) is not None and info.state == "in_world"

    def keep_alive(self) -> None:
        """From another thread, while a bot blocks the loop: keeps the sim from holding up the others."""
        with self._lock:
            if not self._closed:
                self._unread += self._bus.receive(self._loop.time())

    def end(self, reason: str) -> None:
        self._ended = self._ended or reason
        self._stirred.set()
        self._tell_sessions("failed", reason)

    def _now(self) -> float:
        return self._clock.read(self._loop.time())

    def _send(self, message: Struct) -> None:
        """An action that is cancelled on a script's last line gets here after the bus has closed."""
        with self._lock:
            if not self._closed:
                self._bus.send(message)

    async def _keep_receiving(self) -> None:
        batching = Batching(TICK_SECONDS)
        try:
            while not self._ended:
                gap = batching.gap(len(self._sessions))
                next_turn = self._loop.time() + (gap if gap >= _SHORTEST_SLEEP else 0.0)
                self._turn()
                await asyncio.sleep(0 if self._unread else next_turn - self._loop.time())
                if not self._unread:
                    await self._bus.arrival()
        except Exception as error:
            self.end(log_fault(log, error, "reading the bus"))

    def _turn(self) -> None:
        self.turns += 1
        self.keep_alive()
        for _ in range(min(len(self._unread), _SLICE)):
            message = self._unread.popleft()
            try:
                self._take(message)
            except Exception as error:
                why = log_fault(log, error, f"handling {type(message).__name__}")
                if isinstance(message, topics.Result) and message.account in self._sessions:
                    self._sessions[message.account].settle(
                        topics.Result(message.account, message.id, "refused", why)
                    )
        self._mind_the_sim(self._now())

    def _mind_the_sim(self, now: float) -> None:
        if self._given_up_at is not None and now >= self._given_up_at:
            self._given_up_at = None
            self._tell_sessions("offline", f"the sim has not answered for {LONGEST_STALL:g} s")
        if self.replica.connected or self._instance.pids.get("launcher") or self._instance.pids.get("sim"):
            self._alive_at = now
        elif now - self._alive_at > _GRACE_SECONDS:
            name, flag = self._instance.name, self._instance.flag
            self.end(f"Instance '{name}' is not running. Start it with `drudge play --headless{flag}`.")

    def _take(self, message: Struct) -> None:
        self.replica.apply(message)
        match message:
            case Stalled():
                log.info("The sim has stalled.")
                self._given_up_at = self._now() + LONGEST_STALL
            case Joined(fresh=False):
                log.info("The sim is back.")
                if self._given_up_at is None:
                    self._send(topics.Describe(()))
                self._given_up_at = None
                for session in self._sessions.values():
                    session.catch_up()
            case Joined():
                for session in self._sessions.values():
                    session.take(message)
            case Missed():
                log.info("Some of the sim's messages were lost in a stall.")
                for session in self._sessions.values():
                    session.catch_up()
            case Left():
                self._given_up_at = None
                self._tell_sessions("offline", "the sim has stopped")
            case _:
                if isinstance(message, _STIRRING):
                    self._stirred.set()
                if addressee := self._sessions.get(getattr(message, "account", "")):
                    addressee.take(message)

    def _tell_sessions(self, state: topics.CharacterState, detail: str) -> None:
        for session in self._sessions.values():
            if session.info.state != "failed":
                session.take(msgspec.structs.replace(session.info, state=state, detail=detail))
