"""Reads VirindiTank's loot profile files (.utl): plain text, one value a line."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import fields

from common.errors import DrudgeError
from common.line_reader import LineReader
from common.text import printable, read_user_text
from drudge.loot import patterns
from drudge.loot.patterns import Pattern
from drudge.loot.requirements import BY_TYPE, Requirement, Unknown
from drudge.loot.rules import LootRule, RuleAction

MAX_BYTES: Final = 2 << 20
MAX_RULES: Final = 10_000
MAX_REQUIREMENTS: Final = 50_000
_NEWEST_VERSION: Final = 1
_LINE_END: Final = 2  # a length counts CR and LF, even in a file that now has only LF
_LINES_OF: Final = {
    kind: [(f.name.replace("_", " "), f.type) for f in fields(kind)] for kind in BY_TYPE.values()
}


class ProfileFile(Struct, frozen=True):
    version: int
    rules: tuple[LootRule, ...]


def read_utl(path: Path) -> ProfileFile:
    return parse_utl(read_user_text(path, "loot profile", MAX_BYTES), str(path))


def parse_utl(text: str, source: str = "the profile") -> ProfileFile:
    if not text.strip():
        raise DrudgeError(f"{source} is empty. Save the profile again.")
    return _Parser(LineReader(text, source, "profile")).profile()


class _Parser:
    def __init__(self, lines: LineReader) -> None:
        self._lines = lines
        self._version = 0
        self._requirements = 0
        self._padded = False  # the present requirement's lines are too long by just the spaces at their ends
        self._patterns: dict[str, Pattern] = {}
        self._pattern_size = 0
        self._readers: dict[type, Callable[[str], object]] = {
            int: lines.whole,
            float: lines.number,
            bool: lines.flag,
            str: lines.text,
            Pattern: self._pattern,
        }

    def profile(self) -> ProfileFile:
        lines = self._lines
        if (line := lines.word("the header")).upper() == "UTL":
            self._version = lines.whole("the version")
            if not 0 <= self._version <= _NEWEST_VERSION:
                raise lines.fault(f"there is no version {self._version}; the newest is {_NEWEST_VERSION}")
            line = lines.word("the number of rules")
        elif not line.isdecimal():  # version 0 has no header
            raise lines.fault("a VirindiTank loot profile begins with 'UTL'")
        if not 0 <= (count := lines.whole("the number of rules", line)) <= MAX_RULES:
            raise lines.fault(f"a profile has 0 to {MAX_RULES:,} rules, not {count}")
        rules = tuple(self._rule() for _ in range(count))
        while not lines.at_end:
            self._skip_block()
        return ProfileFile(self._version, rules)

    def _rule(self) -> LootRule:
        lines = self._lines
        name = lines.exact("a rule's name")
        if self._version:
            lines.exact("a rule's expression")  # which VirindiTank never uses
        _, *words = (line := lines.word("a rule's action")).removesuffix(";").split(";")
        if not words:
            raise lines.fault(
                f"a line such as '0;1;7' should stand here, not '{printable(line[:40])}'; "
                "the number of rules may be too high"
            )
        self._requirements += len(words) - 1
        if self._requirements > MAX_REQUIREMENTS:
            raise lines.fault(f"a profile has at most {MAX_REQUIREMENTS:,} requirements")
        action, *types = (lines.whole("an action or a requirement's type", word) for word in words)
        limit = lines.whole("how many to keep") if action == RuleAction.KEEP_UP_TO else None
        return LootRule(name, action, tuple(map(self._requirement, types)), limit)

    def _requirement(self, number: int) -> Requirement | Unknown:
        """A known type is read by its lines, since people edit those and leave the length as it was."""
        length = self._lines.whole("a requirement's length") if self._version else None
        if kind := BY_TYPE.get(number):
            # A space can end a pattern, and only the length shows that an editor has added it.
            ahead = self._lines.peek(len(_LINES_OF[kind]))
            self._padded = length == sum(len(line.rstrip()) + _LINE_END for line in ahead)
            values = (
                self._readers[type](f"the {name} of a type {number} requirement")
                for name, type in _LINES_OF[kind]
            )
            return kind(*values)
        if length is None:
            raise self._lines.fault(f"there is no requirement type {number}")
        return Unknown(number, self._skip(length, f"the end of a type {number} requirement"))

    def _pattern(self, what: str) -> Pattern:
        line = self._lines.exact(what)
        if (text := line.rstrip() if self._padded else line) not in self._patterns:
            self._pattern_size += patterns.size_of(text)
            if self._pattern_size > patterns.MAX_SIZE:
                raise self._lines.fault(
                    f"the patterns come to over {patterns.MAX_SIZE:,} characters, with repeats written out"
                )
            try:
                self._patterns[text] = Pattern(text)
            except ValueError as error:
                cause = f"'{text[:40]}' is not a regular expression: {error}"
                raise self._lines.fault(printable(cause)) from None
        return self._patterns[text]

    def _skip_block(self) -> None:
        """What follows the rules decides nothing about looting, but it shows whether any rule was missed."""
        lines = self._lines
        name = lines.word("a block's name")
        if not (length := lines.word("a block's length")).isdecimal():
            raise lines.fault("the rules are complete, but more follow; the number of rules may be too low")
        if name != "SalvageCombine":
            self._skip(lines.whole("a block's length", length), "the end of a block")
            return
        lines.whole("the block's version")
        lines.exact("the ranges of workmanship")
        for _ in range(2):  # materials with their ranges, and then in newer files with their values
            for _ in range(0 if lines.at_end else 2 * lines.whole("a number of materials")):
                lines.exact("the end of the materials")

    def _skip(self, length: int, what: str) -> tuple[str, ...]:
        skipped = []
        while length > 0:
            skipped.append(self._lines.exact(what))
            length -= len(skipped[-1]) + _LINE_END
        return tuple(skipped)
