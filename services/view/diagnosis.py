"""The OpenGL check of `drudge doctor`, which runs it in a separate process because a driver may crash."""

import sys

from common.errors import DrudgeError
from services.view.process import loading_opengl


def main() -> None:
    """Prints the renderer and its OpenGL version; or prints what is wrong, and exits with 1."""
    try:
        with loading_opengl():
            from services.view import gpu
            from services.view.window import Window
        with Window((64, 64)):
            gpu.Gpu()
            print(f"{gpu.renderer_name()}, OpenGL {gpu.version()}")
    except DrudgeError as error:
        print(error)
        sys.exit(1)
