"""Keeps a server's PortalMap in a file, which every sim that plays there shares."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Final, Self

import msgspec
from filelock import FileLock
from msgspec import Struct

from common import files
from services.sim.portals.portal_map import Link, PortalMap, updated

log = logging.getLogger(__name__)

VERSION: Final = 1
_MAX_BYTES: Final = 8 << 20
_LOCK_SECONDS: Final = 2.0
_LOOK_SECONDS: Final = 1.0  # between looks for what other processes have learned
_FURTHEST: Final = 1e6  # metres from a landblock's corner


class _Header(Struct):
    version: int


class _Contents(_Header):
    links: list[Link]


class _TooNew(Exception):
    pass


class PortalFile:
    """The disk may keep one waiting, so it is read and written on another thread. Call `poll` often."""

    def __init__(self, path: Path, portals: PortalMap) -> None:
        self._path, self._portals = path, portals
        self._pool = ThreadPoolExecutor(1, "portals")
        self._syncing: Future[list[Link] | None] | None = None
        self._saving: list[Link] = []
        self._look_at = 0.0
        self._read: bytes | None = None  # the file as we last saw it
        self._complaint = ""

    def __enter__(self) -> Self:
        self.sync()
        return self

    def __exit__(self, *_: object) -> None:
        self.sync()
        self._pool.shutdown()

    def poll(self, now: float) -> None:
        if self._syncing and self._syncing.done():
            self._finish()
        if not self._syncing and (now >= self._look_at or (self._portals.unsaved and not self._complaint)):
            self._look_at = now + _LOOK_SECONDS
            self._begin()

    def sync(self) -> None:
        """Saves and loads now, and waits for it."""
        self._finish()
        self._begin()
        self._finish()

    def _begin(self) -> None:
        self._saving = self._portals.unsaved
        self._syncing = self._pool.submit(self._exchange, self._portals.learned, self._saving)

    def _finish(self) -> None:
        syncing, self._syncing, portals = self._syncing, None, self._portals
        if syncing and (stored := syncing.result()) is not None:
            portals.unsaved = [change for change in portals.unsaved if change not in self._saving]
            portals.learned = updated(stored, portals.unsaved)

    # On the other thread

    def _exchange(self, known: list[Link], changes: list[Link]) -> list[Link] | None:
        """Gives what the file holds with the changes made, or None if there is no news or it failed."""
        try:
            if not changes and self._bytes() == self._read:
                return None
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                links = self._merge(known, changes)
        except _TooNew:
            self._complain("a later release of Drudge wrote it. Upgrade, or delete the file")
        except OSError as error:
            self._complain(f"{error.strerror or 'another process has locked it'}. {files.remedy_for(error)}")
        else:
            self._complaint = ""
            return links
        return None

    def _merge(self, known: list[Link], changes: list[Link]) -> list[Link]:
        data = self._bytes()
        try:
            stored = [] if data is None else _decode(data)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            aside = self._path.with_suffix(".damaged")
            files.retry_while_busy(lambda: self._path.replace(aside))
            log.warning(
                "%s is damaged (%s), so portals are learned anew. It is now %s.", self._path, error, aside
            )
            stored, data = known, None
        links = updated(stored, changes)
        if links != stored or (links and data is None):
            text = msgspec.json.format(msgspec.json.encode(_Contents(VERSION, links)).decode())
            files.write_atomically(self._path, text + "\n")
        self._read = self._bytes()
        return links

    def _bytes(self) -> bytes | None:
        try:
            with files.retry_while_busy(lambda: self._path.open("rb")) as file:
                return file.read(_MAX_BYTES)
        except FileNotFoundError:
            return None

    def _complain(self, why: str) -> None:
        if why != self._complaint:
            log.warning("Where portals lead is not being saved in %s: %s.", self._path, why)
        self._complaint = why


def _decode(data: bytes) -> list[Link]:
    data = data.removeprefix(b"\xef\xbb\xbf")  # from an editor
    if msgspec.json.decode(data, type=_Header).version > VERSION:
        raise _TooNew
    links = msgspec.json.decode(data, type=_Contents).links
    for link in links:
        if not link.destination or bool(link.position) == bool(link.character):
            raise ValueError("a link is incomplete")
        for place in filter(None, (link.position, link.destination)):
            if not (0 <= place.cell < 1 << 32 and max(map(abs, place.origin)) < _FURTHEST):
                raise ValueError("a place is outside the world")
    return links
