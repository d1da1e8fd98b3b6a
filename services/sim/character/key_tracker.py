"""Turns the key states that views repeat into presses, releases and mouse turns, losing no tap."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from common.bus.topics import Key, Keys

QUIET_LIMIT: Final = 0.5  # seconds without a word from a view, after which its keys count as released


class KeyChange(NamedTuple):
    states: list[tuple[Key, ...]]  # what was held, in turn, since the last message
    run: bool
    mouse_turn: float
    pressed: bool


@dataclass
class _View:
    keys: Keys
    heard_at: float


class KeyTracker:
    """Of several views on one character, the last to change its keys has them."""

    def __init__(self) -> None:
        self.held: tuple[Key, ...] = ()
        self.run = False
        self._views: dict[int, _View] = {}
        self._owner = 0

    @property
    def watched(self) -> bool:
        """Whether any view has been heard lately."""
        return bool(self._views)

    def take(self, sender: int, keys: Keys, now: float) -> KeyChange | None:
        view = self._views.get(sender)
        # A view that is new to us, or back from silence, is not believed about what it did meanwhile.
        before = view.keys if view else Keys(keys.account, (), keys.run, keys.presses, keys.mouse_turn)
        self._views[sender] = _View(keys, now)
        if keys == before:
            return None
        pressed = [key for key, count in keys.presses.items() if count > before.presses.get(key, 0)]
        states = []
        if again := [key for key in pressed if key in before.held]:
            states.append(tuple(key for key in before.held if key not in again))
        if tapped := [key for key in pressed if key not in keys.held]:
            states.append((*keys.held, *tapped))
        if states or keys.held != before.held or (keys.run != before.run and keys.held):
            states.append(keys.held)
            self._owner, self.held, self.run = sender, keys.held, keys.run
        any_press = bool(pressed or set(keys.held) - set(before.held))
        return KeyChange(states, keys.run, keys.mouse_turn - before.mouse_turn, any_press)

    def gone_quiet(self, now: float) -> bool:
        """True once, when the view that held keys has fallen silent."""
        if not (self._views or self.held):
            return False
        for sender in [s for s, view in self._views.items() if now - view.heard_at >= QUIET_LIMIT - 1e-6]:
            del self._views[sender]
        if self.held and self._owner not in self._views:
            self.held = ()
            return True
        return False
