"""Reads VirindiTank's files, which hold one value on each line, and says on which line one is wrong."""

from typing import Final

from common.coordinates import parse_number
from common.errors import DrudgeError
from common.text import printable

GREATEST: Final = 1e12  # of any number; far beyond the map, an id or a pause


class LineReader:
    def __init__(self, text: str, source: str, kind: str) -> None:
        """`source` names the file in errors, and `kind` says what it is, such as "route"."""
        self._lines = text.split("\n")
        self._last_filled = text.rstrip().count("\n") + 1
        self._source, self._kind = source, kind
        self._read = 0

    @property
    def at_end(self) -> bool:
        """Whether only blank lines are left."""
        return self._read >= self._last_filled

    def fault(self, cause: str) -> DrudgeError:
        return DrudgeError(
            f"{self._source}, line {self._read}: {cause}. Mend the line, or save the {self._kind} again."
        )

    def exact(self, what: str) -> str:
        """The next line, with any spaces at its edges."""
        if self._read == len(self._lines):
            self._read = self._last_filled
            raise self.fault(f"the file ends here, before {what}")
        self._read += 1
        return self._lines[self._read - 1]

    def peek(self, count: int) -> list[str]:
        """The next lines, which stay unread."""
        return self._lines[self._read : self._read + count]

    def text(self, what: str) -> str:
        return self.exact(what).strip()

    def word(self, what: str) -> str:
        """The next line that is not blank."""
        while not (line := self.text(what)):
            pass
        return line

    def number(self, what: str, line: str | None = None) -> float:
        """From the next line that is not blank, or from a `line` that has been read already."""
        line = self.word(what) if line is None else line
        try:
            number = parse_number(line)
        except ValueError:
            raise self.fault(f"{what} should be a number, not '{printable(line[:40])}'") from None
        if abs(number) > GREATEST:
            raise self.fault(f"{what} is too great")
        return number

    def whole(self, what: str, line: str | None = None) -> int:
        if not (number := self.number(what, line)).is_integer():
            raise self.fault(f"{what} should be a whole number, not {number}")
        return int(number)

    def flag(self, what: str) -> bool:
        if (line := self.word(what)).lower() not in ("true", "false"):
            raise self.fault(f"{what} should be True or False, not '{printable(line[:40])}'")
        return line.lower() == "true"
