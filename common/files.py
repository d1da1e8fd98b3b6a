"""Reading, replacing and deleting files that another process may have open.

Windows will not replace or delete a file while anybody reads it, nor open one that is being replaced, and
its virus scanner and indexer read every new file. Each refusal is a PermissionError, as a lack of rights is.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final, TypeVar

from common.waiting import polls

T = TypeVar("T")

BUSY_SECONDS: Final = 2.0 if sys.platform == "win32" else 0.0
_RETRY_SECONDS: Final = 0.005


def retry_while_busy(act: Callable[[], T]) -> T:
    for _ in polls(BUSY_SECONDS, _RETRY_SECONDS):
        try:
            return act()
        except PermissionError as error:
            refusal = error
    raise refusal


def write_atomically(path: Path, text: str, newline: str | None = None) -> None:
    """No reader ever sees a part of the text."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.{threading.get_ident()}.new")
    try:
        draft.write_text(text, encoding="utf-8", newline=newline)
        retry_while_busy(lambda: draft.replace(path))
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def remedy_for(error: OSError) -> str:
    """What to tell a user whose file could not be written."""
    return "Close any program that has it open" if isinstance(error, PermissionError) else "Make room there"


def read_or_empty(path: Path) -> str:
    try:
        return retry_while_busy(lambda: path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return ""


def remove(path: Path) -> None:
    retry_while_busy(lambda: path.unlink(missing_ok=True))


def is_locked(path: Path) -> bool:
    """Whether another program has the file open and lets nobody else read it, which only Windows allows."""
    if sys.platform != "win32":
        return False
    import ctypes
    from ctypes import wintypes

    # Python's own open() goes through the C library, which drops Windows' error code.
    read, share_all, open_existing, sharing_violation = 0x80000000, 7, 3, 32
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.CreateFileW.restype = wintypes.HANDLE
    handle = kernel.CreateFileW(str(path), wintypes.DWORD(read), share_all, None, open_existing, 0, None)
    if handle == wintypes.HANDLE(-1).value:
        return ctypes.get_last_error() == sharing_violation
    kernel.CloseHandle(wintypes.HANDLE(handle))
    return False
