"""Looking things up by names as people type them."""

import difflib
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Final, TypeVar

from common.text import printable

_MOST_LISTED: Final = 30

T = TypeVar("T")


def folded(name: str) -> str:
    """The same for "War Magic", "war_magic" and "WarMagic"."""
    return "".join(filter(str.isalnum, name.casefold()))


def no_such(what: str, wanted: object, names: Iterable[str]) -> str:
    """Says that nothing has that name, and what may have been meant."""
    choices = {folded(name): name for name in names}
    if len(choices) <= _MOST_LISTED:
        advice = f" Choose from: {', '.join(choices.values())}." * bool(choices)
    else:
        near = difflib.get_close_matches(folded(str(wanted)[:100]), choices, cutoff=0.4)
        advice = f" The nearest are: {', '.join(choices[name] for name in near)}." * bool(near)
    return printable(f"There is no {what} {reprlib.repr(wanted)}.{advice}")


class ByName(Mapping[str, T]):
    """A mapping whose keys may be given in any letter case, and with any spaces or underscores."""

    def __init__(self, what: str, values: dict[str, T], aliases: Iterable[tuple[str | int, T]] = ()) -> None:
        """`aliases` are further keys, such as ids, which are not listed."""
        self._what, self._values = what, values
        self._index = {_key(name): value for name, value in (*aliases, *values.items())}

    def __getitem__(self, name: str | int) -> T:
        if name not in self:
            raise KeyError(no_such(self._what, name, self._values))
        return self._index[_key(name)]

    def __contains__(self, name: object) -> bool:
        return _key(name) in self._index

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


def _key(name: object) -> str | int | None:
    if isinstance(name, str):
        return folded(name)
    return name if isinstance(name, int) and not isinstance(name, bool) else None
