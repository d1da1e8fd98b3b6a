"""A named set of running processes, and the private folder through which they find each other."""

import itertools
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

import platformdirs

from common import files, locks
from common.errors import DrudgeError
from common.text import printable
from common.user_paths import drudge_home

DEFAULT_NAME: Final = "default"
_NAME: Final = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,63}")
_NO_FOLDER_ON_WINDOWS: Final = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.")


class Instance:
    def __init__(self, name: str = DEFAULT_NAME) -> None:
        self.name = name.strip().lower()
        if not _NAME.fullmatch(self.name):
            raise DrudgeError(
                f"'{printable(name)}' cannot name an instance. Use up to 64 letters, digits, '-', '_' or '.'."
            )
        if sys.platform == "win32" and _NO_FOLDER_ON_WINDOWS.fullmatch(self.name):
            raise DrudgeError(f"Windows allows no folder named '{self.name}'. Choose another instance name.")
        home = drudge_home(platformdirs.user_state_dir("drudge", appauthor=False))
        self.folder = home / "instances" / self.name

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
        with self._explaining(name):
            files.write_whole(self.prepare() / name, text)

    def noted(self, name: str) -> str:
        return files.read_or_empty(self.folder / name)

    def noted_at(self, name: str) -> int:
        """When the note last changed, in nanoseconds; 0 if there is none."""
        try:
            return (self.folder / name).stat().st_mtime_ns
        except OSError:
            return 0

    def forget(self, name: str) -> None:
        with self._explaining(name):
            files.remove(self.folder / name)

    @contextmanager
    def _explaining(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = (
                "Close any program that has it open" if isinstance(error, PermissionError) else "Make room"
            )
            raise DrudgeError(
                f"Cannot change {self.folder / name}: {error.strerror}. "
                f"{remedy}, or set DRUDGE_HOME to another folder."
            ) from None

    def dats_folder(self) -> Path | None:
        """The DAT files that this instance's sim plays on, once it has started."""
        return Path(self.noted("dats")) if self.pid_of("sim") and self.noted("dats") else None

    def log_file(self, process: str) -> Path:
        return self.folder / f"{process}.log"

    @contextmanager
    def claim(self, process: str) -> Iterator[None]:
        """Be this instance's one process of that name."""
        with ExitStack() as stack:
            try:
                with self._explaining(f"{process}.lock"):
                    stack.enter_context(locks.hold(self.prepare() / f"{process}.lock"))
            except locks.AlreadyHeld:
                raise self._already_running(process) from None
            holder = os.getpid()
            try:
                self.forget(f"{process}.pid")  # Windows soon gives a dead process's id to another
                self.note(f"{process}.run", "")
                self.note(f"{process}.pid", str(holder))
                yield
            finally:
                for leftover in ("pid", "run") if os.getpid() == holder else ():  # not in a forked child
                    with suppress(OSError):  # without the lock they mean nothing
                        files.remove(self.folder / f"{process}.{leftover}")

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
        return self.noted_at(f"{hub}.bus")

    def pid_of(self, process: str) -> int | None:
        """The id of that process, if it is alive."""
        pid = self.noted(f"{process}.pid") if locks.is_held(self.folder / f"{process}.lock") else ""
        return int(pid) if pid.isdecimal() else None

    def ask_to_stop(self, process: str) -> None:
        """By deleting a file, which works on a full disk. Windows has no signal that allows a log-off."""
        if self.pid_of(process):
            self.forget(f"{process}.run")

    def asked_to_stop(self, process: str) -> bool:
        try:
            (self.folder / f"{process}.run").stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError) and self.noted(f"{process}.pid") == str(os.getpid())
        return False
