"""Puts a character's name before each line that its bot prints."""

import sys
from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, Final, TextIO

_LONGEST_LINE: Final = 10_000

label: Final = ContextVar("label", default="")  # the tasks that a bot starts inherit it


class LabelledStream:
    """A text stream that holds each bot's line back until it is whole, so that no two are mixed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._unfinished: dict[str, str] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if not (name := label.get()):
            return self._stream.write(text)
        *lines, rest = (self._unfinished.pop(name, "") + text).split("\n")
        if len(rest) > _LONGEST_LINE:
            lines.append(rest)
        elif rest:
            self._unfinished[name] = rest
        self._stream.write("".join(f"{name}: {line}\n" for line in lines))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def finish_line(self) -> None:
        if label.get() in self._unfinished:
            self.write("\n")


def label_output() -> list[LabelledStream]:
    streams = [LabelledStream(sys.stdout), LabelledStream(sys.stderr)]
    sys.stdout, sys.stderr = streams
    return streams
