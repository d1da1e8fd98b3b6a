"""Each process logs to a rotated file of its own, and its warnings to the terminal as well."""

import logging
import logging.handlers
from pathlib import Path
from typing import Final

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


def start(file: Path | None) -> None:
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.setFormatter(_WithoutTraceback())
    handlers: list[logging.Handler] = [terminal]
    if file:
        handlers.append(logging.handlers.RotatingFileHandler(file, "a", MAX_BYTES, OLDER_FILES, "utf-8"))
        handlers[-1].setFormatter(_Plain("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=handlers, force=True)
