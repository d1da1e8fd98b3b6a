"""Leaves out what the server tells one character of another's movement, if the same sim moves both.

It also leaves out the server's echoes of a character's own position reports. In a crowd the two are
nearly all that the server sends, and the sim would only decode them and throw them away.
"""

from typing import Final

from common.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate

# Each of these begins with the guid of what has moved.
_MOVEMENT: Final = [
    kind.opcode.to_bytes(4, "little") for kind in (UpdatePosition, UpdateMotion, VectorUpdate)
]
_MOTION: Final = UpdateMotion.opcode.to_bytes(4, "little")
_POSITION: Final = UpdatePosition.opcode.to_bytes(4, "little")
_AUTONOMOUS: Final = slice(14, 15)  # in an UpdateMotion
_ORDERS: Final = slice(-4, None)  # in an UpdatePosition: the counts of teleports and of forced positions
_MOST_ECHOES: Final = 100  # in a row, so that the sim's sequence number never falls half its range behind


class Neighbours:
    """The characters that one sim has in the world."""

    def __init__(self) -> None:
        self._guids: dict[bytes, int] = {}  # by the first eight bytes of each message about their movement

    def add(self, guid: int) -> None:
        self._guids.update(dict.fromkeys(_beginnings(guid), guid))

    def discard(self, guid: int) -> None:
        for beginning in _beginnings(guid):
            self._guids.pop(beginning, None)

    def news_for(self, guid: int, messages: list[bytes]) -> list[bytes]:
        """A motion that is the server's own doing, such as a death, is news whoever makes it."""
        mover = self._guids.get
        return [
            message
            for message in messages
            if mover(message[:8], guid) == guid or (message[_AUTONOMOUS] == b"\0" and message[:4] == _MOTION)
        ]


class Echoes:
    """Tells a position that only repeats one character's own report from one that moves it."""

    def __init__(self, guid: int) -> None:
        self._beginning = _POSITION + guid.to_bytes(4, "little")
        self._orders, self._in_a_row = b"", 0

    def is_echo(self, message: bytes) -> bool:
        if message[:8] != self._beginning:
            return False
        same = message[_ORDERS] == self._orders and self._in_a_row < _MOST_ECHOES
        self._orders, self._in_a_row = message[_ORDERS], self._in_a_row + 1 if same else 0
        return same


def _beginnings(guid: int) -> list[bytes]:
    return [opcode + guid.to_bytes(4, "little") for opcode in _MOVEMENT]
