"""Tracks the held movement keys and the mouse's turn, and makes the `Keys` message for the sim."""

from collections import Counter
from typing import Final, cast, get_args

from common.bus.topics import Key, Keys

MOVES: Final = frozenset(get_args(Key))


class MovementKeys:
    def __init__(self, run_by_default: bool) -> None:
        self._run_by_default = run_by_default
        self._down: dict[str, str] = {}  # each key's action, oldest first; two keys may share an action
        self._presses: Counter[Key] = Counter()
        self.auto_run = False
        self.mouse_turn = 0.0
        self.steering = True  # False while the keys fly the camera instead

    def holds(self, action: str) -> bool:
        return action in self._down.values()

    def press(self, key: str, action: str) -> None:
        if self.steering and action in MOVES and not self.holds(action):
            self._presses[cast(Key, action)] += 1
        self.auto_run &= action not in ("forward", "back")
        self._down[key] = action

    def release(self, key: str) -> None:
        self._down.pop(key, None)

    def release_all(self, keep_auto_run: bool = False) -> None:
        self._down.clear()
        self.auto_run &= keep_auto_run

    def keys(self, account: str) -> Keys:
        actions = ["forward"] * self.auto_run + list(self._down.values()) if self.steering else []
        held = tuple(cast(Key, action) for action in dict.fromkeys(actions) if action in MOVES)
        run = (self._run_by_default or self.auto_run) != self.holds("run")
        return Keys(account, held, run, dict(self._presses), self.mouse_turn)
