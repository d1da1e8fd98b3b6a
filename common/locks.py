"""Lock files that show whether a process is alive: the system drops its lock however it ends."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from filelock import lock_descriptor, unlock_descriptor

from common.files import retry_while_busy

_TRIES: Final = 25
_RETRY_SECONDS: Final = 0.02
_descriptors: Final[set[int]] = set()


class AlreadyHeld(Exception):
    """Another holder has the lock."""


@contextmanager
def hold(path: Path) -> Iterator[None]:
    descriptor = retry_while_busy(lambda: os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    _descriptors.add(descriptor)
    holder = os.getpid()
    try:
        for _ in range(_TRIES):  # is_held takes the lock for an instant
            if lock_descriptor(descriptor, blocking=False):
                break
            time.sleep(_RETRY_SECONDS)
        else:
            raise AlreadyHeld
        try:
            yield
        finally:
            if os.getpid() == holder:
                unlock_descriptor(descriptor)  # closing does that too, but on Windows only in its own time
    finally:
        if os.getpid() == holder:
            _descriptors.remove(descriptor)
            os.close(descriptor)


def _close_inherited() -> None:
    """A child made by fork shares its parent's locks, and would keep them held after the parent's death."""
    while _descriptors:
        os.close(_descriptors.pop())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_inherited)


def is_held(path: Path) -> bool:
    """Makes no file, unlike a FileLock, so that asking after an instance leaves no trace of it."""
    try:
        with retry_while_busy(lambda: path.open("rb", buffering=0)) as file:
            if free := lock_descriptor(file.fileno(), blocking=False):
                unlock_descriptor(file.fileno())
            return not free
    except OSError:
        return False
