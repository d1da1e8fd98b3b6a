"""Leaves out what the server tells one character of another's movement, if the same sim moves both.

In a crowd that is nearly all that the server sends, and the sim would only decode it and throw it away.
"""

from typing import Final

from common.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate

# Each of these begins with the guid of what has moved.
_MOVEMENT: Final = [
    kind.opcode.to_bytes(4, "little") for kind in (UpdatePosition, UpdateMotion, VectorUpdate)
]
_MOTION: Final = UpdateMotion.opcode.to_bytes(4, "little")
_AUTONOMOUS: Final = slice(14, 15)  # in an UpdateMotion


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


def _beginnings(guid: int) -> list[bytes]:
    return [opcode + guid.to_bytes(4, "little") for opcode in _MOVEMENT]
