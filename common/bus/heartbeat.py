"""A hub shows the launcher that its main loop is running by touching its `<hub>.bus` file."""

import os
from contextlib import suppress
from typing import Final

from common.instance import Instance

INTERVAL: Final = 1.0  # seconds


def touch(instance: Instance, hub: str) -> None:
    with suppress(OSError):
        os.utime(instance.folder / f"{hub}.bus")


def latest(instance: Instance, hub: str) -> int:
    """A number that changes with each heartbeat."""
    return instance.files.modified_at(f"{hub}.bus")
