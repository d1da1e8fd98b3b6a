"""A fleet's bots share one thread. One that blocks it gets BotHung where it stands, and the rest go on."""

import asyncio
import signal
import sys
import threading
import time
from contextvars import ContextVar
from typing import Final

import psutil

from common.liveness import FreezeDetector
from drudge.bots.connection import SimConnection

HUNG_AFTER: Final = 10.0  # seconds of blocking, or of CPU time
_WATCH_SECONDS: Final = 0.25

in_a_bot: Final = ContextVar("in_a_bot", default=False)  # the tasks that a bot starts inherit it


class BotHung(BaseException):
    """Not an Exception, so that the loop that hangs cannot swallow it."""


if sys.platform == "win32":
    _SIGNAL: Final = signal.SIGINT

    def _interrupt_main_thread() -> None:
        signal.raise_signal(_SIGNAL)

else:
    _SIGNAL: Final = signal.SIGUSR1

    def _interrupt_main_thread() -> None:
        signal.pthread_kill(threading.main_thread().ident or 0, _SIGNAL)  # it also ends a sleep


def _cpu_seconds_of_main_thread() -> float:
    """Not the process's, since ZeroMQ's thread goes on receiving. On macOS the ids are only ordinals."""
    threads = psutil.Process().threads()
    main = next((each for each in threads if each.id == threading.main_thread().native_id), threads[0])
    return float(main.user_time + main.system_time)


def guard_against_hanging(connection: SimConnection, stop: threading.Event) -> None:
    loop = asyncio.get_running_loop()
    condemned: object = None

    def progress() -> object:
        return connection.turns, asyncio.current_task(loop)

    def interrupt(*_: object) -> None:
        if in_a_bot.get() and progress() == condemned:
            raise BotHung(f"it did not await for {HUNG_AFTER:g} s, which holds up the other bots")

    def watch() -> None:
        nonlocal condemned
        detector, turns = FreezeDetector(HUNG_AFTER, HUNG_AFTER), 0
        while not stop.wait(_WATCH_SECONDS):
            if blocked := turns == (turns := connection.turns):
                connection.keep_alive()
            now, cpu_seconds = progress(), _cpu_seconds_of_main_thread() if blocked else 0.0
            if detector.frozen(time.perf_counter(), (now, blocked), cpu_seconds):
                condemned = now
                _interrupt_main_thread()

    signal.signal(_SIGNAL, interrupt)
    threading.Thread(target=watch, daemon=True).start()
