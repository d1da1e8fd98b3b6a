"""The view's entry point: opens a window on one of the sim's characters, or saves one screenshot."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from common.errors import DrudgeError
from services.view.config import ViewConfig, check


def run(config: ViewConfig, stop: threading.Event) -> None:
    check(config)
    with loading_opengl():
        from services.view.main_loop import run_window
        from services.view.screenshot import save_screenshot
    (save_screenshot if config.screenshot else run_window)(config, stop)


@contextmanager
def loading_opengl() -> Iterator[None]:
    """Wraps the import of vispy and glfw, and turns a missing system library into a DrudgeError."""
    try:
        yield
    except (ImportError, OSError, RuntimeError) as error:
        raise DrudgeError(
            f"The view cannot load OpenGL ({error}). Install the graphics driver (on Linux, Mesa's libgl1), "
            "or play without a window: drudge play --headless."
        ) from None
    # vispy reports each uniform that a shader leaves unused.
    logging.getLogger("vispy").setLevel(logging.WARNING)
