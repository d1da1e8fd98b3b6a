"""Which of an instance's processes are running, and how one is asked to stop.

A process locks `<name>.lock` for as long as it lives, and writes its id to `<name>.pid`. It also makes
`<name>.run`, and stops when that is deleted. Deleting works on a full disk, and on Windows, which has no
signal that leaves time to log off.
"""

import itertools
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from common import files, locks
from common.errors import DrudgeError
from common.instance.folder import InstanceFolder


class AlreadyRunning(DrudgeError):
    """The instance has a process of that name already."""


class PidFiles:
    def __init__(self, folder: InstanceFolder, instance_flag: str) -> None:
        self._folder, self._instance_flag = folder, instance_flag

    def get(self, name: str) -> int | None:
        """The id of that process, if it is alive."""
        pid = self._folder.read(f"{name}.pid") if locks.is_held(self._folder.path / f"{name}.lock") else ""
        return int(pid) if pid.isdecimal() else None

    def running(self) -> dict[str, int]:
        """The id of each live process, by its name."""
        names = sorted(file.stem for file in self._folder.path.glob("*.pid"))
        return {name: pid for name in names if (pid := self.get(name))}

    @contextmanager
    def register(self, name: str) -> Iterator[str]:
        """Makes the caller the instance's one process of that name, or raises AlreadyRunning."""
        folder, owner = self._folder, os.getpid()
        with ExitStack() as stack:
            try:
                with folder.explaining_errors(f"{name}.lock"):
                    stack.enter_context(locks.hold(folder.make_folder() / f"{name}.lock"))
            except locks.AlreadyHeld:
                raise self._already_running(name) from None
            try:
                folder.remove(f"{name}.pid")  # Windows soon gives a dead process's id to another
                folder.write(f"{name}.run", "")
                folder.write(f"{name}.pid", str(owner))
                yield name
            finally:
                for suffix in ("pid", "run") if os.getpid() == owner else ():  # not in a forked child
                    with suppress(OSError):  # without the lock they mean nothing
                        files.remove(folder.path / f"{name}.{suffix}")

    @contextmanager
    def register_numbered(self, kind: str) -> Iterator[str]:
        """Registers under the first name that is free: `view`, then `view-2` and so on."""
        with ExitStack() as stack:
            for number in itertools.count(1):
                name = kind if number == 1 else f"{kind}-{number}"
                with suppress(AlreadyRunning):  # the lock decides between two that start together
                    self.refuse_if_running(name)
                    stack.enter_context(self.register(name))
                    break
            yield name

    def refuse_if_running(self, name: str) -> None:
        if self.get(name):
            raise self._already_running(name)

    def ask_to_stop(self, name: str) -> None:
        if self.get(name):
            self._folder.remove(f"{name}.run")

    def asked_to_stop(self, name: str) -> bool:
        """Whether the caller, which is registered under that name, has been asked to stop."""
        try:
            (self._folder.path / f"{name}.run").stat()
        except FileNotFoundError:
            return self._folder.read(f"{name}.pid") == str(os.getpid())
        except OSError:
            pass
        return False

    def _already_running(self, name: str) -> AlreadyRunning:
        return AlreadyRunning(
            f"Instance '{self._folder.path.name}' is already running ({name}, pid {self.get(name) or '?'}). "
            f"End it with `drudge stop{self._instance_flag}`, or start another with --instance NAME."
        )
