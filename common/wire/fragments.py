"""Cutting messages into fragments, and putting them together again in order."""

from collections.abc import Iterable
from typing import Final

from msgspec import Struct

from common.binary import Malformed

FRAGMENT_DATA: Final = 448
MAX_MESSAGE: Final = 1 << 20
MAX_HELD: Final = 16_384  # fragments that wait for others: at most 7 MiB

_MAX_COUNT: Final = -(-MAX_MESSAGE // FRAGMENT_DATA)
_HALF_RANGE: Final = 1 << 31
COUNTER_MASK: Final = 0xFFFFFFFF


def unwrap(counter: int, near: int) -> int:
    """The number closest to `near` that a 32-bit counter can stand for. Inside, counters never wrap."""
    return near + ((counter - near + _HALF_RANGE) & COUNTER_MASK) - _HALF_RANGE


class Fragment(Struct, frozen=True, gc=False):
    number: int  # the message's
    count: int
    index: int
    queue: int
    data: bytes
    id: int = 0x80000000


def split(message: bytes, number: int, queue: int) -> list[Fragment]:
    if 0 < len(message) <= FRAGMENT_DATA:  # nearly all
        return [Fragment(number & COUNTER_MASK, 1, 0, queue, message)]
    starts = range(0, len(message), FRAGMENT_DATA)
    return [
        Fragment(number & COUNTER_MASK, len(starts), index, queue, message[start : start + FRAGMENT_DATA])
        for index, start in enumerate(starts)
    ]


class Assembler:
    """Takes fragments in any order, any number of times, and gives each message once, in number order."""

    __slots__ = ("_finished", "_unfinished", "expected", "held")

    def __init__(self, first: int) -> None:
        self.expected = first  # the number of the next message out
        self.held = 0  # fragments
        self._unfinished: dict[int, tuple[int, dict[int, bytes]]] = {}  # count; data by index
        self._finished: dict[int, tuple[int, bytes]] = {}  # count; message

    @property
    def blocked(self) -> bool:
        """Whether whole messages wait behind one that is missing."""
        return bool(self._finished)

    def add(self, fragments: Iterable[Fragment]) -> list[bytes]:
        """The messages that are now due. Raises Malformed beyond MAX_MESSAGE or MAX_HELD."""
        due = []
        for fragment in fragments:
            if fragment.number == self.expected and fragment.count == 1 and not (fragment.index or self.held):
                self.expected += 1
                due.append(fragment.data)
            else:
                self._hold(fragment)
                due += self._release()
        return due

    def skip(self) -> list[bytes]:
        """Give up on whatever precedes the first whole message, and give the messages that are then due."""
        if self._finished:
            self.expected = min(self._finished)
        for number in [number for number in self._unfinished if number < self.expected or not self._finished]:
            self.held -= len(self._unfinished.pop(number)[1])
        return self._release()

    def _hold(self, fragment: Fragment) -> None:
        number = unwrap(fragment.number, self.expected)
        if number < self.expected or number in self._finished or fragment.index >= fragment.count:
            return
        if fragment.count > _MAX_COUNT:
            raise Malformed(f"a message of {fragment.count:,} fragments is over the limit of 1 MiB")
        if self.held >= MAX_HELD:
            raise Malformed(f"more than {MAX_HELD:,} fragments wait for missing ones")
        count, parts = self._unfinished.setdefault(number, (fragment.count, {}))
        if fragment.count != count or fragment.index in parts:
            return
        parts[fragment.index] = fragment.data
        self.held += 1
        if len(parts) == count:
            del self._unfinished[number]
            self._finished[number] = count, b"".join([parts[index] for index in range(count)])

    def _release(self) -> list[bytes]:
        due = []
        while self.expected in self._finished:
            count, message = self._finished.pop(self.expected)
            self.held -= count
            self.expected += 1
            due.append(message)
        return due
