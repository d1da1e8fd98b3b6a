"""Lock files that tell a client which local ports have a `drudge realm`, and on what DAT files.

The client cannot ask the server, because on the wire the realm is no different from ACE.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from common import files, locks


def _lock_file(port: int) -> Path:
    """Beside the island and not under DRUDGE_HOME, since a port is the same for every home."""
    return platformdirs.user_cache_path("drudge", appauthor=False) / "realms" / f"{port}.lock"


@contextmanager
def announce(port: int, dats: Path) -> Iterator[None]:
    lock = _lock_file(port)
    with ExitStack() as stack:
        with suppress(OSError, locks.AlreadyHeld):  # the realm serves all the same
            lock.parent.mkdir(parents=True, exist_ok=True)
            stack.callback(_remove_files, lock)
            files.write_atomically(lock.with_suffix(".dats"), str(dats.absolute()))
            stack.enter_context(locks.hold(lock))
        yield


def dats_of(port: int) -> Path | None:
    lock = _lock_file(port)
    folder = files.read_or_empty(lock.with_suffix(".dats")) if locks.is_held(lock) else ""
    return Path(folder) if folder else None


def _remove_files(lock: Path) -> None:
    with suppress(OSError):
        files.remove(lock.with_suffix(".dats"))
        files.remove(lock)
