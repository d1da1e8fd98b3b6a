"""`drudge record`: writes the route that a character of a running instance walks."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final

from msgspec import Struct

from common.bus.node import Bus
from common.bus.replica import WorldReplica
from common.errors import DrudgeError
from common.instance import Instance
from common.routes.nav import RouteType
from common.routes.recorder import IfExists, RouteExistsError, RouteRecorder
from common.waiting import polls
from drudge.launch.console import on_console_close, stop_on_signals

_WAIT_SECONDS: Final = 0.05
_GRACE_SECONDS: Final = 3.0  # for an instance that is being started at the same moment
_ARRIVAL_SECONDS: Final = 10.0


def record(
    file: Path,
    if_exists: IfExists,
    kind: RouteType | None,
    instance: Instance,
    character: str,
    say: Callable[[str], None],
) -> None:
    """Until Ctrl+C, or until the instance ends."""
    stop = threading.Event()
    with on_console_close(stop.set), stop_on_signals(stop), Bus.join(instance, "sim") as bus:
        game = _Game(instance, bus)
        if not (account := game.wait_for(character, stop)):
            return
        try:
            recorder = RouteRecorder(file, if_exists, kind, game.replica, account, say)
        except RouteExistsError as error:
            raise DrudgeError(f"{error} Choose another name, or give --append or --overwrite.") from None
        try:
            say(f"Recording {game.replica.characters[account].name}'s route. Press Ctrl+C to finish.")
            while not stop.is_set() and game.running:
                game.read(recorder.receive)
            for _ in polls(_ARRIVAL_SECONDS, 0.0):  # a portal is told of only on its far side
                game.read(recorder.receive)
                if not (game.replica.connected and game.state_of(account) == "portal_space"):
                    break
        finally:
            say(recorder.finish())


class _Game:
    def __init__(self, instance: Instance, bus: Bus) -> None:
        self._instance, self._bus = instance, bus
        self.replica = WorldReplica(bus.send)
        self._alive_at = time.perf_counter()

    @property
    def running(self) -> bool:
        pids = self._instance.pids
        if (self.replica.connected and not self.replica.stalled) or pids.get("launcher") or pids.get("sim"):
            self._alive_at = time.perf_counter()
        return time.perf_counter() - self._alive_at < _GRACE_SECONDS

    def state_of(self, account: str) -> str:
        return info.state if (info := self.replica.characters.get(account)) else ""

    def read(self, take: Callable[[Struct, float], None] = lambda message, now: None) -> None:
        self._bus.wait(_WAIT_SECONDS)
        for message in self._bus.receive(now := time.perf_counter()):
            self.replica.apply(message)
            take(message, now)

    def wait_for(self, character: str, stop: threading.Event) -> str:
        """Its account, once it is in the world. Empty if we are stopped first."""
        while not stop.is_set():
            if not self.running:
                name, flag = self._instance.name, self._instance.flag
                raise DrudgeError(f"Instance '{name}' is not running. Start it with `drudge play{flag}`.")
            self.read()
            info = self.replica.choose(character)
            if info and info.state == "failed":
                raise DrudgeError(f"{info.name or info.account} is not in the world: {info.detail}")
            if info and info.state == "in_world":
                return info.account
        return ""
