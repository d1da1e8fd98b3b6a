"""The errors that end a connection, and the policy for retrying after each."""

import math
from enum import Enum, auto
from typing import Final, NamedTuple


class Cause(Enum):
    SILENT = auto()  # no answer to a login
    BROKEN = auto()  # the server answered, and then the link failed
    IN_USE = auto()
    FULL = auto()
    FINAL = auto()


class SessionError(Exception):
    """Ends a connection. The message is for the user: the cause, then the remedy."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class RetryPolicy(NamedTuple):
    patience_at_first: float  # seconds of retrying, for an account that has yet to log in
    patience_later: float
    least_wait: float


# ACE frees a session 2 s after ending it, and a login before then makes it start those 2 s again.
_SESSION_FREED: Final = 2.3
_LONGEST_WAIT: Final = 30.0
_FIRST_LOGIN_LIMIT: Final = 60.0

POLICIES: Final = {
    Cause.SILENT: RetryPolicy(12.0, math.inf, 0.1),
    Cause.BROKEN: RetryPolicy(30.0, math.inf, _SESSION_FREED),
    Cause.IN_USE: RetryPolicy(15.0, 15.0, _SESSION_FREED),
    Cause.FULL: RetryPolicy(0.0, math.inf, _SESSION_FREED),
    Cause.FINAL: RetryPolicy(0.0, 0.0, 0.0),
}


class Retries:
    """One run of failures, from the first until the character is in the world again."""

    def __init__(self, now: float) -> None:
        self._began = self._cause_began = now
        self._cause: Cause | None = None
        self._back_off = 0.5
        self.failures = 0

    def discount(self, pause: float) -> None:
        self._began += pause
        self._cause_began += pause

    def wait_after(self, cause: Cause, now: float, *, has_logged_in: bool) -> float | None:
        """Seconds until the next try, or None to give up."""
        self.failures += 1
        if cause is not self._cause:
            self._cause, self._cause_began = cause, now
        policy = POLICIES[cause]
        if now - self._cause_began >= (policy.patience_later if has_logged_in else policy.patience_at_first):
            return None
        if not has_logged_in:
            return policy.least_wait if now - self._began < _FIRST_LOGIN_LIMIT else None
        if cause is Cause.IN_USE:
            return policy.least_wait
        self._back_off = min(2 * self._back_off, _LONGEST_WAIT)
        return max(policy.least_wait, self._back_off)
