"""Stops a character whose sim has gone. Otherwise observers would go on animating its last motion."""

import contextlib
from typing import Final

from msgspec.structs import replace

from common.binary import Malformed
from common.messages.codec import code_at, decode_action, encode_action
from common.messages.position_reports import AutonomousPosition, LoginComplete, MoveToState, RawState

_REPORTS: Final = (MoveToState.code, AutonomousPosition.code)


class AutoStop:
    def __init__(self) -> None:
        self._state = b""  # the last MoveToState
        self._report = b""  # the last action with a position in it

    def note(self, action: bytes) -> None:
        code = code_at(action)
        if code in _REPORTS:
            self._report = action
        if code == MoveToState.code:
            self._state = action
        elif code == LoginComplete.code:
            self._state = self._report = b""  # ACE would accept a position from before a teleport, undoing it

    def action(self, *, applied: bool) -> bytes | None:
        """The MoveToState that stops the character where it last was, or resumes. None if it stands still."""
        with contextlib.suppress(Malformed):
            last, report = decode_action(self._state), decode_action(self._report)
            if isinstance(last, MoveToState) and isinstance(report, MoveToState | AutonomousPosition):
                held = replace(last.state, actions=())
                still = RawState(held.hold_key, held.style)
                if held != still:
                    state = still if applied else held
                    return encode_action(MoveToState(state, report.position, report.stamps, report.contact))
        return None
