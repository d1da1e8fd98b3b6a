"""psutil calls that do not raise if the process has ended, as it may at any moment."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

import psutil

if sys.platform == "win32":
    import ctypes

    _UNDER_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
else:
    _UNDER_WINE = False


def find(pid: int | None) -> psutil.Process | None:
    """A handle that never reaches a later process with the same id."""
    with suppress(psutil.Error):
        return psutil.Process(pid) if pid else None
    return None


def find_all(pids: Iterable[int]) -> list[psutil.Process]:
    return [process for pid in pids if (process := find(pid))]


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def is_child_of(process: psutil.Process, parent: int) -> bool:
    with suppress(psutil.Error):
        return bool(process.ppid() == parent)
    return False


def cpu_seconds(process: psutil.Process | None) -> float:
    with suppress(psutil.Error):
        if process and _UNDER_WINE:  # which gives our own times for any process, but true ones for a thread
            return float(sum(thread.user_time + thread.system_time for thread in process.threads()))
        return float(sum(process.cpu_times()[:2])) if process else 0.0
    return 0.0


def attempt(act: Callable[[], object]) -> None:
    """Resume, terminate or kill a process that may have ended already."""
    with suppress(psutil.Error, OSError):
        act()
