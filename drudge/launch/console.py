"""The ways in which a terminal tells a process to stop: signals, and on Windows the closing of its window."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

_CLOSING_EVENTS: Final = (2, 5, 6)  # the window is closed, the user signs out, the machine shuts down


@contextmanager
def stop_on_signals(stop: threading.Event, interrupt: bool = True) -> Iterator[None]:
    """Without `interrupt`, Ctrl+C is left to the launcher, which ends its processes in order."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK", "SIGINT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        if number == signal.SIGINT and not interrupt:
            signal.signal(number, signal.SIG_IGN)
        elif before[number] != signal.SIG_IGN or number == signal.SIGINT:  # nohup means what it says
            # From a thread, because the handler may have interrupted a wait that holds the event's lock.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def on_console_close(begin_to_stop: Callable[[], None]) -> Iterator[None]:
    """Windows ends a process as soon as its handler returns, so the handler waits for the block to end.

    It has about 5 s. Every process on the console gets the event, and one may get it only once another has
    ended. Elsewhere a terminal that closes sends SIGHUP, and this does nothing.
    """
    if sys.platform == "win32":
        import ctypes
        from ctypes import wintypes

        ended = threading.Event()

        def handle(event: int) -> bool:
            if event in _CLOSING_EVENTS:
                begin_to_stop()
                ended.wait()
            return event in _CLOSING_EVENTS

        handler = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)(handle)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ended.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
