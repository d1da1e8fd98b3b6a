"""A fleet's bots share one thread. One that blocks it gets BotHung where it stands, and the rest go on."""

import signal
import sys
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from typing import Final

import zmq

from drudge.bots.connection import Connection

HUNG_AFTER: Final = 10.0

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


def guard_against_hanging(connection: Connection, stop: threading.Event) -> None:
    def blocked_for() -> float:
        return time.perf_counter() - connection.polled_at

    def interrupt(*_: object) -> None:
        if in_a_bot.get() and blocked_for() > HUNG_AFTER:
            connection.polled_at = time.perf_counter()
            raise BotHung(f"it did not await for {HUNG_AFTER:g} s, which holds up the other bots")

    def watch() -> None:
        while not stop.wait(0.25):
            if blocked_for() > 0.5:
                with suppress(zmq.ZMQError):  # the connection has closed
                    connection.keep_alive()
            if blocked_for() > HUNG_AFTER:
                _interrupt_main_thread()

    signal.signal(_SIGNAL, interrupt)
    threading.Thread(target=watch, daemon=True).start()
