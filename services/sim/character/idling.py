"""Spares a character the ticks in which none of its parts would do anything."""

from collections.abc import Iterable
from typing import Final

from services.sim.character.tasks import Wait
from services.sim.motion.actor import Actor

_ROUNDING: Final = 1e-6  # seconds; the clock is a sum of thirtieths


class Idling:
    """Lasts until one of the waits is over, or the body sets off, stops, or leaves its cell or its ground.

    A message, a command or a key ends it too. Whoever hands the character one must see to that.
    """

    __slots__ = ("_actor", "_awake", "_cell", "_ground", "_signals", "_until")

    def __init__(self, actor: Actor, until: float, waits: Iterable[Wait]) -> None:
        self._actor, self._awake = actor, actor.awake
        self._cell, self._ground = actor.body.cell, actor.body.ground
        self._signals = []
        for deadline, signal in waits:
            until = min(until, deadline)
            if signal is not None:
                self._signals.append(signal)
        self._until = until - _ROUNDING

    def lasts(self, now: float) -> bool:
        body = self._actor.body
        if now >= self._until or body.cell != self._cell or self._actor.awake is not self._awake:
            return False
        for signal in self._signals:
            if signal.raised:
                return False
        return not self._awake or (body.on_walkable and body.ground == self._ground)
