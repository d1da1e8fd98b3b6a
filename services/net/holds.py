"""Remembers from one run to the next which accounts a server has not yet released.

ACE holds an account for 2 s after its client disconnects, and nothing that a client sends shortens that. A
login within that time is refused, and starts the 2 s again. So that stopping can stay quick, a run records
what it leaves held, and the next run waits out what is left. A hold is an empty file whose time of
modification is the moment that it ends. Without the record a login is only slower, so faults are ignored.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from common.instance import Instance
from services.net.account import HELD_SECONDS
from services.net.connection import Server
from services.net.core import Net


def record(net: Net, now: float, unix_time: float) -> None:
    """Record the accounts that an ended Net leaves held. `now` is the same moment on the Net's clock."""
    with suppress(OSError):
        for old in _folder().iterdir():
            if old.stat().st_mtime < unix_time - HELD_SECONDS:  # not one that another run is just making
                old.unlink()
    for name, account in net.accounts.items():
        if account.held_until > now:
            path, until = _path(net.server, name), unix_time + account.held_until - now
            with suppress(OSError):
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch()
                os.utime(path, (until, until))


def heed(net: Net, now: float, unix_time: float) -> None:
    """Put off the first login of each account of a new Net until its hold has ended."""
    for name, account in net.accounts.items():
        with suppress(OSError):
            left = _path(net.server, name).stat().st_mtime - unix_time
            account.connect_at = now + min(left, HELD_SECONDS)  # the system's clock may have been set back


def _folder() -> Path:
    return Instance().folder.parent.with_name("holds")


def _path(server: Server, account: str) -> Path:
    key = f"{server} {account.lower()}".encode(errors="replace")
    return _folder() / hashlib.sha256(key).hexdigest()[:32]
