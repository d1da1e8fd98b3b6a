"""Drops stale and repeated messages about an object, by their 16-bit sequence numbers, which wrap."""

from enum import Enum, auto

from common.messages.movement import UpdateMotion, UpdatePosition
from common.messages.objects import Sequences
from common.messages.position_reports import Stamps


def is_newer(stamp: int, than: int) -> bool:
    ahead = (stamp - than) & 0xFFFF
    return stamp < than if ahead == 0x8000 else 0 < ahead < 0x8000


class Verdict(Enum):
    STALE = auto()
    MOVED = auto()
    FORCED = auto()
    TELEPORTED = auto()


class SequenceFilter:
    """Each `admit` stores the stamps that it lets through. The caller has checked `instance`."""

    __slots__ = (
        "force",
        "instance",
        "movement",
        "position",
        "server_control",
        "state",
        "teleport",
        "vector",
        "visual",
    )

    def __init__(self, sequences: Sequences) -> None:
        self.instance = sequences.instance
        self.position = sequences.position
        self.movement = sequences.movement
        self.state = sequences.state
        self.vector = sequences.vector
        self.teleport = sequences.teleport
        self.server_control = sequences.server_control
        self.force = sequences.force_position
        self.visual = sequences.visual

    def stamps(self) -> Stamps:
        return Stamps(self.instance, self.server_control, self.teleport, self.force)

    def admit(self, counter: str, stamp: int) -> bool:
        """For a counter that stands alone: state, vector, visual, or the position of something picked up."""
        if news := is_newer(stamp, getattr(self, counter)):
            setattr(self, counter, stamp)
        return news

    def admit_motion(self, message: UpdateMotion) -> bool:
        if not is_newer(message.movement_sequence, self.movement):
            return False
        self.movement = message.movement_sequence
        if is_newer(self.server_control, message.server_control_sequence):
            return False
        self.server_control = message.server_control_sequence
        return True

    def admit_position(self, message: UpdatePosition, own: bool) -> Verdict:
        """`own` if it is about the character whose connection it came by."""
        before_teleport = is_newer(self.teleport, message.teleport_sequence)
        if own and is_newer(message.force_position_sequence, self.force):
            self.force = message.force_position_sequence
            if message.teleport_sequence == self.teleport:
                self.position = message.position_sequence
                return Verdict.FORCED
        if before_teleport or not is_newer(message.position_sequence, self.position):
            return Verdict.STALE
        self.position = message.position_sequence
        if message.teleport_sequence == self.teleport:
            return Verdict.MOVED
        self.teleport = message.teleport_sequence
        return Verdict.TELEPORTED
