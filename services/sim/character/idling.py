"""Spares a character the ticks in which none of its parts would do anything."""

from collections.abc import Iterable
from typing import Final

from services.sim.character.tasks import Wait
from services.sim.motion.actor import Actor

_ROUNDING: Final = 1e-6  # seconds; the clock is a sum of thirtieths


class Idling:
    """Lasts until one of the waits is over, or the body does anything but stand, or run on in one cell.

    A message, a command or a key ends it too. Whoever hands the character one must see to that.
    """

    __slots__ = ("_actor", "_cell", "_running", "_signals", "_until")

    def __init__(self, actor: Actor, until: float, waits: Iterable[Wait]) -> None:
        self._actor, self._cell, self._running = actor, actor.body.cell, actor.awake
        self._signals = []
        for deadline, signal in waits:
            until = min(until, deadline)
            if signal is not None:
                self._signals.append(signal)
        self._until = until - _ROUNDING

    def lasts(self, now: float) -> bool:
        actor = self._actor
        if now >= self._until or actor.body.cell != self._cell:
            return False
        for signal in self._signals:
            if signal.raised:
                return False
        return actor.runs_steadily if self._running else not actor.awake
