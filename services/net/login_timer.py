"""Times an account's logins."""

from typing import Final

from services.net.login import LoginPhase

# In these the server is not what keeps the character out: the sim or the player is, or it is in already.
_NOT_TIMED: Final = (LoginPhase.OFFERING, LoginPhase.CHOOSING, LoginPhase.IN_WORLD, LoginPhase.LEAVING)


class LoginTimer:
    """From the first request until the character is in the world, with any tries that failed on the way."""

    def __init__(self) -> None:
        self.latest: float | None = None  # seconds
        self._so_far = 0.0
        self._running_since: float | None = None

    def note(self, phase: LoginPhase | None, now: float) -> None:
        """`phase` is None during the handshake."""
        if self._running_since is not None:
            self._so_far += now - self._running_since
            if phase is LoginPhase.IN_WORLD:
                self.latest, self._so_far = self._so_far, 0.0
        self._running_since = None if phase in _NOT_TIMED else now
