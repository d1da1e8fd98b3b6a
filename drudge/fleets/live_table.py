"""A table that stays at the foot of the terminal, while what other processes print scrolls above it."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from common.text import printable

_REDRAW_SECONDS: Final = 1.0
_LONGEST_LINE: Final = 10_000


class LiveTable:
    def __init__(self, live: Live, write_end: int) -> None:
        self.write_end = write_end  # a file descriptor for those processes to write to
        self._live = live
        self._drawn_at = 0.0

    def redraw(self, build: Callable[[int], Table], at_once: bool) -> None:
        """`build` is told how many rows fit."""
        if at_once or time.perf_counter() - self._drawn_at >= _REDRAW_SECONDS:
            self._drawn_at = time.perf_counter()
            self._live.update(build(max(self._live.console.height - 4, 1)), refresh=True)


@contextmanager
def live_table() -> Iterator[LiveTable | None]:
    """None if there is no terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield None
        return
    read_end, write_end = os.pipe()

    def relay() -> None:
        with open(read_end, errors="replace") as lines:
            while line := lines.readline(_LONGEST_LINE):
                console.print(Text(printable(line.rstrip("\n").expandtabs())), soft_wrap=True)

    thread = threading.Thread(target=relay, daemon=True)
    with Live(console=console, auto_refresh=False, redirect_stdout=False) as live:
        thread.start()
        try:
            yield LiveTable(live, write_end)
        finally:
            os.close(write_end)
            thread.join(1.0)  # a process that a bot started may still hold the pipe
