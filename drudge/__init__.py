"""Drudge: an Asheron's Call client for ACE servers. What this package exports is its whole public API."""

import importlib
from typing import TYPE_CHECKING

from drudge import _imports

if TYPE_CHECKING:
    from drudge.bots.api import *  # noqa: F403

__all__ = [  # noqa: F405
    "ActionError",
    "Appeared",
    "Bot",
    "Chat",
    "Disappeared",
    "Disconnected",
    "DisconnectedError",
    "DrudgeError",
    "Event",
    "Events",
    "NoPathError",
    "OverriddenError",
    "Place",
    "Question",
    "RawMessage",
    "Reconnected",
    "RefusedError",
    "StuckError",
    "TargetGoneError",
    "Teleported",
    "Tell",
    "TimedOutError",
    "Vital",
    "WorldObject",
    "attach",
    "start",
]


if not TYPE_CHECKING:  # or a type checker would take any misspelt name for an export

    def __getattr__(name: str) -> object:
        """Exports load on first use, so that net and sim start without asyncio and the rest."""
        if name not in __all__:
            raise AttributeError(f"module 'drudge' has no attribute {name!r}")
        with _imports.own_packages():
            return getattr(importlib.import_module("drudge.bots.api"), name)


def __dir__() -> list[str]:
    return __all__
