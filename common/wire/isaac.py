"""The ISAAC streams that key packet checksums, one for each direction."""

import functools
from array import array
from collections.abc import Iterator
from typing import Final

ACE_REACH: Final = 256

_MASK: Final = 0xFFFFFFFF
_GOLDEN_RATIO: Final = 0x9E3779B9
_MIX_SHIFTS: Final = (11, -2, 8, -16, 10, -4, 8, -9)  # negative is to the right


@functools.cache
def _initial_memory() -> tuple[int, ...]:
    """ISAAC's two-pass start from an all-zero seed array, which the game uses for every stream."""
    words = [_GOLDEN_RATIO] * 8

    def mix() -> None:
        for i, shift in enumerate(_MIX_SHIFTS):
            following = words[(i + 1) % 8]
            words[i] ^= (following << shift if shift > 0 else following >> -shift) & _MASK
            words[(i + 3) % 8] = (words[(i + 3) % 8] + words[i]) & _MASK
            words[(i + 1) % 8] = (following + words[(i + 2) % 8]) & _MASK

    for _ in range(4):
        mix()
    memory = [0] * 256
    for start in [*range(0, 256, 8)] * 2:
        words[:] = [
            (word + kept) & _MASK for word, kept in zip(words, memory[start : start + 8], strict=True)
        ]
        mix()
        memory[start : start + 8] = words
    return tuple(memory)


def key_stream(seed: int) -> Iterator[int]:
    """The keys in the order that packets use them."""
    memory, results = array("I", _initial_memory()), array("I", [0]) * 256  # a fleet keeps thousands of these
    a = b = c = seed
    while True:
        c += 1
        b += c
        for i in range(256):
            step = i & 3
            a ^= a << 13 if step == 0 else a >> 6 if step == 1 else a << 2 if step == 2 else a >> 16
            a = (a + memory[i ^ 128]) & _MASK
            x = memory[i]
            memory[i] = y = (memory[x >> 2 & 255] + a + b) & _MASK
            results[255 - i] = b = (memory[y >> 10 & 255] + x) & _MASK
        yield from results


class KeyWindow:
    """The keys that a receiver will take, each once.

    Some packets take a sequence number and no key, so a packet's key must be searched for.
    """

    __slots__ = ("_next", "_passed", "_stream")

    def __init__(self, seed: int) -> None:
        self._stream = key_stream(seed)
        self._next = next(self._stream)
        self._passed: set[int] = set()

    def accept(self, key: int, reach: int = ACE_REACH) -> bool:
        """Use the key up if it is good. A search stops when `reach` unused keys lie behind it."""
        if key != self._next and key in self._passed:
            self._passed.remove(key)
            return True
        while key != self._next:
            if len(self._passed) >= reach:
                return False
            self._passed.add(self._next)
            self._next = next(self._stream)
        self._next = next(self._stream)
        return True
