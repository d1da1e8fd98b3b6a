"""Expands `~` and environment variables in the paths that users give."""

import os
import re
from pathlib import Path
from typing import Final

from common.errors import DrudgeError

_VARIABLE: Final = re.compile(r"\$\w+|\$\{\w+\}|%[\w()]+%", re.ASCII)


def user_path(text: str, folder: Path = Path()) -> Path:
    """The path, counted from `folder`, with `~` and variables expanded unless it exists as it is written.

    It loses the quotes that Explorer's "Copy as path" adds, and that cmd's `set` keeps.
    """
    if "\0" in text:
        raise DrudgeError("A path cannot have a NUL character in it. Type it again.")
    typed = text.strip().strip('"')
    written = folder / os.path.expanduser(typed), folder / typed
    for path in written:
        if os.path.lexists(path):
            return path
    for path in written:  # a file that is yet to be made, in a folder that exists as written
        if os.path.isdir(path.parent) and not _VARIABLE.search(path.name):
            return path
    # One at a time, because on Windows expandvars stops at an apostrophe, as in Asheron's Call.
    expanded = _VARIABLE.sub(lambda variable: os.path.expandvars(variable[0]), typed)
    return folder / os.path.expanduser(expanded)


def drudge_home(usual: str) -> Path:
    """The folder that DRUDGE_HOME names, or else the usual one."""
    return user_path(os.environ.get("DRUDGE_HOME") or usual).absolute()
