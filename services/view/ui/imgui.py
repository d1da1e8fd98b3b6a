"""Dear ImGui, loaded at its first use. Headless runs import the panels for their keys, and never use it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slimgui.imgui import *  # noqa: F403
else:

    def __getattr__(name):
        if name.startswith("__"):  # the import system is asking
            raise AttributeError(name)
        return globals().setdefault(name, getattr(import_module("slimgui.imgui"), name))
