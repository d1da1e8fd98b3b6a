"""Each process logs to a rotated file of its own, and its warnings to the terminal as well."""

import logging
import logging.handlers
import shutil
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Final

from common.errors import DrudgeError
from common.files import retry_while_busy
from common.text import printable

MAX_BYTES: Final = 1 << 20
OLDER_FILES: Final = 2


class _Plain(logging.Formatter):
    """Whatever a message quotes stays text."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(printable, super().format(record).split("\n")))


class _WithoutTraceback(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


class _RotatedByCopying(logging.handlers.RotatingFileHandler):
    """Windows will not rename a log while somebody is looking at it."""

    def doRollover(self) -> None:
        names = [self.baseFilename, *(f"{self.baseFilename}.{age + 1}" for age in range(self.backupCount))]
        for older, newer in pairwise(reversed(names)):
            with suppress(OSError):  # it is not there yet, or its reader lets nobody write
                shutil.copyfile(newer, older)
        if self.stream:
            self.stream.truncate(0)


def _open(file: Path) -> logging.Handler:
    try:
        return retry_while_busy(lambda: _RotatedByCopying(file, "a", MAX_BYTES, OLDER_FILES, "utf-8"))
    except OSError as error:
        raise DrudgeError(
            f"Cannot write the log {file}: {error.strerror}. Close any program that has it open."
        ) from None


def start(file: Path | None) -> None:
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.setFormatter(_WithoutTraceback())
    handlers: list[logging.Handler] = [terminal]
    if file:
        handlers.append(_open(file))
        handlers[-1].setFormatter(_Plain("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=handlers, force=True)
