"""Why an action did not come off."""

from typing import Final

from common.bus.topics import Failure, Result
from common.errors import DrudgeError
from common.text import printable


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

    code: int = 0  # the server's number for the reason, if it gave one


class NoRoomError(RefusedError):
    """There is no free slot for it, or it is too heavy."""


class LackingError(RefusedError):
    """The character lacks an item, money, mana, components or ammunition. The message says which."""


class FizzledError(RefusedError):
    """The spell fizzled at every try."""


class OutOfRangeError(RefusedError):
    """The target is too far away for the spell or the missile."""


class TradeChangedError(RefusedError):
    """An offer is not the one that was expected, or the trade has been declined, reset or closed."""

    exchanged: bool = False  # goods changed hands all the same, and the message says which


class DisconnectedError(ActionError):
    """The character is not in the world. `await bot.wait_in_world()` waits for its return."""


class OverriddenError(ActionError):
    """Something else took the character: a person's keys, another action, a teleport, or death."""

    by_teleport: bool = False


class DiedError(OverriddenError):
    """The character has died."""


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
_REASONS: Final[dict[str, type[ActionError]]] = {
    "no_room": NoRoomError,
    "lacking": LackingError,
    "fizzled": FizzledError,
    "out_of_range": OutOfRangeError,
    "died": DiedError,
    "changed": TradeChangedError,
}


def error_for(result: Result) -> ActionError | None:
    if not result.failure:
        return None
    error = _REASONS.get(result.reason, _ERRORS[result.failure])(printable(result.detail))
    if isinstance(error, OverriddenError):
        error.by_teleport = result.failure == "teleported"
    elif isinstance(error, RefusedError):
        error.code = result.code
    return error
