"""A named set of running processes, and the private folder through which they find each other."""

import itertools
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

import platformdirs

from common.errors import DrudgeError
from common.text import printable

DEFAULT_NAME: Final = "default"
_NAME: Final = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,63}")
_CLAIM_TRIES: Final = 5

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:
            return False
        return True

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
        return True


class Instance:
    def __init__(self, name: str = DEFAULT_NAME) -> None:
        self.name = name.strip().lower()
        if not _NAME.fullmatch(self.name):
            raise DrudgeError(
                f"'{printable(name)}' cannot name an instance. Use up to 64 letters, digits, '-', '_' or '.'."
            )
        home = os.environ.get("DRUDGE_HOME") or platformdirs.user_state_dir("drudge", appauthor=False)
        self.folder = Path(home).absolute() / "instances" / self.name

    @property
    def flag(self) -> str:
        """What a command needs after it to mean this instance."""
        return "" if self.name == DEFAULT_NAME else f" --instance {self.name}"

    def prepare(self) -> Path:
        """The folder, made if need be, and closed to every other user."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if sys.platform != "win32" and self.folder.stat().st_uid != os.getuid():
                raise PermissionError(0, "it belongs to another user")
            self.folder.chmod(0o700)
        except OSError as error:
            raise DrudgeError(
                f"Cannot use the folder {self.folder}: {error.strerror}. Set DRUDGE_HOME to one of your own."
            ) from None
        return self.folder

    def note(self, name: str, text: str) -> None:
        """Leave a small file for the other processes. They never see half of it."""
        draft = self.prepare() / f"{name}.{os.getpid()}.new"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.folder / name)

    def noted(self, name: str) -> str:
        try:
            return (self.folder / name).read_text(encoding="utf-8")
        except OSError:
            return ""

    def dats_folder(self) -> Path | None:
        """The DAT files that this instance's sim plays on, once it has started."""
        return Path(self.noted("dats")) if self.pid_of("sim") and self.noted("dats") else None

    def log_file(self, process: str) -> Path:
        return self.folder / f"{process}.log"

    @contextmanager
    def claim(self, process: str) -> Iterator[None]:
        """Be this instance's one process of that name. The system drops the lock however we end."""
        descriptor = os.open(self.prepare() / f"{process}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            for _ in range(_CLAIM_TRIES):  # pid_of holds the lock for an instant
                if _try_lock(descriptor):
                    break
                time.sleep(0.02)
            else:
                raise self._already_running(process)
            self.note(f"{process}.pid", str(os.getpid()))
            try:
                yield
            finally:
                for leftover in ("pid", "stop"):
                    (self.folder / f"{process}.{leftover}").unlink(missing_ok=True)
        finally:
            os.close(descriptor)

    def refuse_if_running(self, process: str) -> None:
        if self.pid_of(process):
            raise self._already_running(process)

    def _already_running(self, process: str) -> DrudgeError:
        return DrudgeError(
            f"Instance '{self.name}' is already running ({process}, pid {self.pid_of(process) or '?'}). "
            f"End it with `drudge stop{self.flag}`, or start another with --instance NAME."
        )

    def free_slot(self, process: str) -> str:
        """For the kinds of which there may be several: `view`, then `view-2` and so on."""
        slots = (process if number == 1 else f"{process}-{number}" for number in itertools.count(1))
        return next(slot for slot in slots if not self.pid_of(slot))

    def processes(self) -> dict[str, int]:
        """The live ones, with their ids."""
        names = sorted(file.stem for file in self.folder.glob("*.pid"))
        return {name: pid for name in names if (pid := self.pid_of(name))}

    def show_pulse(self, hub: str) -> None:
        with suppress(OSError):
            os.utime(self.folder / f"{hub}.bus")

    def pulse_of(self, hub: str) -> int:
        """A number that keeps changing for as long as the hub's own loop turns."""
        try:
            return (self.folder / f"{hub}.bus").stat().st_mtime_ns
        except OSError:
            return 0

    def pid_of(self, process: str) -> int | None:
        """The id of that process, if it is alive."""
        try:
            descriptor = os.open(self.folder / f"{process}.lock", os.O_RDWR)
        except OSError:
            return None
        try:
            alive = not _try_lock(descriptor)
        finally:
            os.close(descriptor)
        pid = self.noted(f"{process}.pid")
        return int(pid) if alive and pid.isdigit() else None

    def ask_to_stop(self, process: str) -> None:
        """A file rather than a signal, since Windows has none that lets a process log off first."""
        if pid := self.pid_of(process):
            self.note(f"{process}.stop", str(pid))

    def asked_to_stop(self, process: str) -> bool:
        return self.noted(f"{process}.stop") == str(os.getpid())
