"""An instance is a named set of running processes, which find each other through one private folder."""

import re
import sys
from pathlib import Path
from typing import Final

import platformdirs

from common.errors import DrudgeError
from common.instance.folder import InstanceFolder
from common.instance.pid_files import PidFiles
from common.text import printable
from common.user_paths import drudge_home

DEFAULT_NAME: Final = "default"
_NAME: Final = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,63}")
_NO_FOLDER_ON_WINDOWS: Final = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.")


def state_folder() -> Path:
    return drudge_home(platformdirs.user_state_dir("drudge", appauthor=False))


class Instance:
    def __init__(self, name: str = DEFAULT_NAME) -> None:
        self.name = name.strip().lower()
        if not _NAME.fullmatch(self.name):
            raise DrudgeError(
                f"'{printable(name)}' cannot name an instance. Use up to 64 letters, digits, '-', '_' or '.'."
            )
        if sys.platform == "win32" and _NO_FOLDER_ON_WINDOWS.fullmatch(self.name):
            raise DrudgeError(f"Windows allows no folder named '{self.name}'. Choose another instance name.")
        # What to add to a `drudge` command so that it acts on this instance.
        self.flag = "" if self.name == DEFAULT_NAME else f" --instance {self.name}"
        self.folder = state_folder() / "instances" / self.name
        self.files = InstanceFolder(self.folder)
        self.pids = PidFiles(self.files, self.flag)

    def dats_folder(self) -> Path | None:
        """The DAT files that this instance's sim plays on, once it has started."""
        return Path(folder) if self.pids.get("sim") and (folder := self.files.read("dats")) else None

    def log_file(self, process: str) -> Path:
        return self.folder / f"{process}.log"
