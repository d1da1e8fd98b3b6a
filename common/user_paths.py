"""Paths as people give them."""

import os
from pathlib import Path


def user_path(text: str) -> Path:
    """Without the quotes that Explorer's "Copy as path" adds, and that cmd's `set` keeps."""
    return Path(os.path.expanduser(text.strip().strip('"')))


def drudge_home(usual: str) -> Path:
    """The folder that DRUDGE_HOME names, or else the usual one."""
    return user_path(os.environ.get("DRUDGE_HOME") or usual).absolute()
