"""The view process: a window on one of the sim's characters, or one picture of what it sees."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from common.errors import DrudgeError
from services.view.config import Config, check


def run(config: Config, stop: threading.Event) -> None:
    check(config)
    with loading_opengl():
        from services.view.play import play
        from services.view.screenshot import save_screenshot
    (save_screenshot if config.screenshot else play)(config, stop)


@contextmanager
def loading_opengl() -> Iterator[None]:
    """For importing vispy and glfw, which load their system libraries at once."""
    try:
        yield
    except (ImportError, OSError, RuntimeError) as error:
        raise DrudgeError(
            f"The view cannot load OpenGL ({error}). Install the graphics driver (on Linux, Mesa's libgl1), "
            "or play without a window: drudge play --headless."
        ) from None
    logging.getLogger("vispy").setLevel(
        logging.WARNING
    )  # it reports each uniform that a shader leaves unused
