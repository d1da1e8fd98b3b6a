"""Drudge: an Asheron's Call client for ACE servers. What this package exports is its whole public API."""

import importlib
import importlib.util
from typing import TYPE_CHECKING

from drudge import _imports

if TYPE_CHECKING:
    from drudge.bots.api import *  # noqa: F403
else:  # a type checker that saw these would take any misspelt name for an export

    def __getattr__(name: str) -> object:
        """Exports load on first use, so that net and sim start without asyncio and the rest."""
        if name == "__all__" or not (name.startswith("_") or importlib.util.find_spec(f"drudge.{name}")):
            with _imports.own_packages():
                api = importlib.import_module("drudge.bots.api")
            if name == "__all__" or name in api.__all__:
                return globals().setdefault(name, getattr(api, name))  # all this takes a millisecond
        raise AttributeError(f"module 'drudge' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
