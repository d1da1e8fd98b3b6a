"""An instance's private folder, and the small files in it through which its processes share their state."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common import files
from common.errors import DrudgeError


class InstanceFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def make_folder(self) -> Path:
        """Makes the folder if need be, and closes it to every other user."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if sys.platform != "win32" and self.path.stat().st_uid != os.getuid():
                raise PermissionError(0, "it belongs to another user")
            self.path.chmod(0o700)
        except OSError as error:
            raise DrudgeError(
                f"Cannot use the folder {self.path}: {error.strerror}. Set DRUDGE_HOME to one of your own."
            ) from None
        return self.path

    def write(self, name: str, text: str) -> None:
        with self.explaining_errors(name):
            files.write_atomically(self.make_folder() / name, text)

    def read(self, name: str) -> str:
        """Empty if there is no such file."""
        return files.read_or_empty(self.path / name)

    def modified_at(self, name: str) -> int:
        """In nanoseconds, or 0 if there is no such file."""
        try:
            return (self.path / name).stat().st_mtime_ns
        except OSError:
            return 0

    def remove(self, name: str) -> None:
        with self.explaining_errors(name):
            files.remove(self.path / name)

    @contextmanager
    def explaining_errors(self, name: str) -> Iterator[None]:
        """Turns a failure to change that file into a DrudgeError."""
        try:
            yield
        except OSError as error:
            raise DrudgeError(
                f"Cannot change {self.path / name}: {error.strerror}. "
                f"{files.remedy_for(error)}, or set DRUDGE_HOME to another folder."
            ) from None
