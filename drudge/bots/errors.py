"""Why an action did not come off."""

from typing import Final

from common.bus.topics import Failure
from common.errors import DrudgeError


class ActionError(DrudgeError):
    """An action failed. The character has stopped."""


class NoPathError(ActionError):
    """There is no way to walk there."""


class StuckError(ActionError):
    """Something is in the way, and planning again did not get round it."""


class TargetGoneError(ActionError):
    """The object is not there, or no longer."""


class RefusedError(ActionError):
    """The server, or the state that the character is in, does not allow it."""


class DisconnectedError(ActionError):
    """The character is not in the world. `await bot.wait_in_world()` waits for its return."""


class OverriddenError(ActionError):
    """Something else took the character: a person's keys, another action, or a teleport."""

    by_teleport = False


class TimedOutError(ActionError, TimeoutError):
    """The action's timeout passed."""


_ERRORS: Final[dict[Failure, type[ActionError]]] = {
    "no_path": NoPathError,
    "stuck": StuckError,
    "target_gone": TargetGoneError,
    "refused": RefusedError,
    "disconnected": DisconnectedError,
    "overridden": OverriddenError,
    "teleported": OverriddenError,
}


def error_for(failure: Failure, detail: str) -> ActionError:
    error = _ERRORS[failure](detail)
    if isinstance(error, OverriddenError):
        error.by_teleport = failure == "teleported"
    return error
