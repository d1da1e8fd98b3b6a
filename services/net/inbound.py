"""The receiving half of a link: verifies packets, tracks the missing ones and reassembles messages."""

import logging
import math
from typing import Final

from common.binary import Malformed
from common.wire.fragments import COUNTER_MASK, Assembler, unwrap
from common.wire.isaac import ACE_REACH, KeyWindow
from common.wire.packet import FIRST_SEQUENCE, MAX_REQUESTS, Packet
from services.net.errors import Cause, SessionError

log = logging.getLogger(__name__)

MAX_AHEAD: Final = 8192  # packets beyond the first missing one
STUCK_SECONDS: Final = 30.0
_REORDER_GRACE: Final = 0.02
_SKIP_GRACE: Final = 0.5


class Inbound:
    __slots__ = (
        "_assembler", "_given_up", "_keys", "_may_skip", "_missing", "_stuck", "deadline", "newest",
        "resends",
    )  # fmt: skip

    def __init__(self, seed: int) -> None:
        self.newest = FIRST_SEQUENCE - 1  # the highest sequence that the server is known to have used
        self.resends = 0
        self.deadline = math.inf
        self._keys = KeyWindow(seed)
        self._assembler = Assembler(first=0)
        self._missing: dict[int, float] = {}  # when to ask for each, in rising order of sequence
        self._given_up = 0
        self._may_skip = False
        self._stuck: tuple[int, int, float] | None = None  # at which packet and message, and since when

    @property
    def ack(self) -> int:
        """The highest sequence with no gap before it. ACE forgets whatever lies below an ack."""
        return next(iter(self._missing)) - 1 if self._missing else self.newest

    def admit(self, packet: Packet, now: float) -> bool:
        """Whether the packet is genuine and new. If it is, it no longer counts as missing."""
        if packet.sequence == self.newest + 1 and packet.key is not None and not self._missing:  # nearly all
            genuine = self._keys.accept(packet.key, ACE_REACH + self._given_up)
            self.newest += genuine
            return genuine
        sequence = unwrap(packet.sequence, self.newest)
        ahead = sequence - self.ack
        if ahead > MAX_AHEAD:
            return False
        if not packet.numbered:
            self._expect_through(sequence, now)  # a bare ack shows up a lost last packet
            return True
        if sequence <= self.newest and sequence not in self._missing:
            return False
        if packet.key is not None and not self._keys.accept(packet.key, ACE_REACH + ahead + self._given_up):
            return False
        if sequence > self.newest:
            self._expect_through(sequence - 1, now)
            self.newest = sequence
        else:
            del self._missing[sequence]
            self.resends += packet.retransmission
        return True

    def messages_in(self, packet: Packet, now: float) -> list[bytes]:
        """The messages that an admitted packet makes due."""
        for rejected in packet.rejects:
            if self._missing.pop(unwrap(rejected, self.newest), None) is not None:
                self._given_up += 1
                self._may_skip = True
        try:
            messages = self._assembler.add(packet.fragments)
        except Malformed as error:
            raise SessionError(Cause.BROKEN, f"The server sent more than Drudge accepts: {error}.") from None
        if self._assembler.held:
            self.deadline = min(self.deadline, now + _SKIP_GRACE)
        return messages

    def poll(self, now: float, ask_again_after: float) -> tuple[tuple[int, ...], list[bytes]]:
        """Once the deadline has come: the sequences to ask for, and messages freed by giving up on others."""
        requests = [sequence for sequence, due in self._missing.items() if due <= now][:MAX_REQUESTS]
        self._missing.update(dict.fromkeys(requests, now + ask_again_after))
        stuck_for = self._stuck_for(now)
        freed = []
        if self._may_skip and not self._missing and stuck_for >= _SKIP_GRACE:
            log.warning("The server could not send a lost packet again, so its messages are skipped.")
            freed = self._assembler.skip()
            self._may_skip = self._assembler.blocked or not freed
        elif stuck_for > STUCK_SECONDS:
            raise SessionError(Cause.BROKEN, "The server never sent a lost packet again. Check the network.")
        soonest = min(self._missing.values(), default=now + _SKIP_GRACE if self._assembler.held else math.inf)
        self.deadline = max(soonest, now + _REORDER_GRACE)
        return tuple(sequence & COUNTER_MASK for sequence in requests), freed

    def discount(self, pause: float) -> None:
        if self._stuck:
            self._stuck = (*self._stuck[:2], self._stuck[2] + pause)

    def _expect_through(self, sequence: int, now: float) -> None:
        if sequence > self.newest:
            self._missing.update(dict.fromkeys(range(self.newest + 1, sequence + 1), now + _REORDER_GRACE))
            self.newest = sequence
            self.deadline = min(self.deadline, now + _REORDER_GRACE)

    def _stuck_for(self, now: float) -> float:
        """How long the same packet, or with none missing the same message, has been awaited."""
        if not self._missing and not self._assembler.held:
            self._stuck = None
            return 0.0
        awaited = (self.ack if self._missing else -1, self._assembler.expected)
        if self._stuck is None or self._stuck[:2] != awaited:
            self._stuck = (*awaited, now)
        return now - self._stuck[2]
