"""The ways in which a terminal tells a process to stop: signals, and on Windows the closing of its window."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Final

_CLOSING_EVENTS: Final = (2, 5, 6)  # the window is closed, the user signs out, the machine shuts down
_WATCH_SECONDS: Final = 0.05


@contextmanager
def stop_on_signals(stop: threading.Event, interrupt: bool = True) -> Iterator[None]:
    """Without `interrupt`, Ctrl+C is left to the launcher, which ends its processes in order."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK", "SIGINT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.getsignal(number) for number in numbers}
    owner = os.getpid()

    def handle(number: int, _frame: FrameType | None) -> None:
        if os.getpid() != owner:  # a child made by fork, such as a pool's worker, must stay killable
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        if number == signal.SIGINT:
            before[number] = signal.SIG_IGN  # further presses must not cut short what follows the block
        # From a thread, because the handler may have interrupted a wait that holds the event's lock.
        threading.Thread(target=stop.set).start()

    for number in numbers:
        if number == signal.SIGINT and not interrupt:
            signal.signal(number, signal.SIG_IGN)
        elif before[number] != signal.SIG_IGN or number == signal.SIGINT:  # nohup means what it says
            signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def leave_ctrl_c_to_launcher() -> None:
    """Ignore it from now on, and lift the block under which the launcher started this process.

    What a bot starts would inherit that block, and under Wine it also holds back the closing of the console.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


@contextmanager
def exit_when(asked: Callable[[], bool]) -> Iterator[None]:
    """For work that cannot poll an event: Ctrl+C or `asked` interrupts it, and exits with status 0."""
    interrupted, over = False, threading.Event()

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def watch() -> None:
        while not over.wait(_WATCH_SECONDS):
            if asked():
                if sys.platform == "win32":
                    signal.raise_signal(signal.SIGINT)
                else:  # unlike raise_signal, this also ends a blocking read
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
                return

    before = signal.getsignal(signal.SIGINT)
    try:
        signal.signal(signal.SIGINT, interrupt)
        threading.Thread(target=watch, daemon=True).start()
        yield
    except BaseException:  # a library may report an interrupted import as an error of its own
        if not interrupted:
            raise
    finally:
        over.set()
        signal.signal(signal.SIGINT, signal.SIG_IGN if interrupted else before)
    if interrupted or asked():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(0)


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
