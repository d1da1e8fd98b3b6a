"""A stranger's regular expressions, which must neither hang a bot nor use up its memory."""

import logging
import re
from typing import Final

from common.text import printable

log = logging.getLogger(__name__)

MAX_SIZE: Final = 200_000  # of all the different patterns in a profile
SEARCH_SECONDS: Final = 0.025
_TRIES: Final = (
    2  # Windows measures the timeout by the wall clock, so a pause of the process can trip it once
)
_REPEATED_GROUP: Final = re.compile(r"\)(?:\+|\{0*([0-9]{1,9}))")
_REPEAT: Final = re.compile(r"\{0*([0-9]{1,9})")
_FULL_CASE_FOLDING: Final = re.compile(r"\(\?[\w-]*[fV]")  # flags that .NET lacks, and that compile slowly


def size_of(text: str) -> int:
    """An upper bound on a pattern's compiled size: `regex` writes out `x{3}` as `xxx`, and `x+` as `xx*`.

    Every repeated group is taken to lie inside all the others, so that no brackets have to be matched.
    """
    bare = "".join(text.split())
    size = len(text) * (1 + max(map(int, _REPEAT.findall(_REPEATED_GROUP.sub(")", bare))), default=0))
    for count in _REPEATED_GROUP.findall(bare):
        size = min(size * (1 + int(count or 1)), MAX_SIZE + 1)
    return size


class Pattern:
    """It is case-sensitive, and is found anywhere in a text."""

    def __init__(self, text: str) -> None:
        """Raises ValueError if the text is no regular expression."""
        import regex  # unlike `re` it has a timeout, and knows .NET's `(?<name>…)` and `\p{L}`

        self._text = text
        self.too_slow = False
        if _FULL_CASE_FOLDING.search("".join(text.split())):
            raise ValueError("unknown flag")
        try:
            self._compiled = regex.compile(text, cache_pattern=False)
        except RecursionError:
            raise ValueError("its brackets are nested too deeply") from None
        except (regex.error, KeyError) as error:
            raise ValueError(error) from None

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Pattern({self._text!r})"

    def found_in(self, text: str) -> bool:
        """A pattern that has once taken too long is never found again."""
        if self.too_slow:
            return False
        for _ in range(_TRIES):
            try:
                return self._compiled.search(text, timeout=SEARCH_SECONDS) is not None
            except TimeoutError:
                continue
        self.too_slow = True
        log.warning(
            "The loot profile's pattern '%s' takes too long, so it will match nothing, and the rules after "
            "it will keep what they would sell or salvage. Make it simpler.",
            printable(self._text[:60]),
        )
        return False
