"""The view process: a window on one of the sim's characters, or one picture of what it sees."""

import logging
import threading

from common.errors import DrudgeError
from services.view.config import Config, check


def run(config: Config, stop: threading.Event) -> None:
    check(config)
    try:  # vispy and glfw load their system libraries as they are imported
        from services.view.play import play
        from services.view.screenshot import save_screenshot
    except (ImportError, OSError, RuntimeError) as error:
        raise DrudgeError(
            f"The view cannot load OpenGL ({error}). Install the graphics driver (on Linux, Mesa's libgl1), "
            "or play without a window: drudge play --headless."
        ) from None
    logging.getLogger("vispy").setLevel(
        logging.WARNING
    )  # it reports each uniform that a shader has no use for
    (save_screenshot if config.screenshot else play)(config, stop)
