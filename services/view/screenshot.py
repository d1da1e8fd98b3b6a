"""Saving the present scene as a picture, with or without a display."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import numpy as np
from PIL import Image

from common.errors import DrudgeError
from common.instance import Instance
from services.view.bus_thread import BusThread
from services.view.config import ViewConfig
from services.view.gpu import NO_OPENGL_ADVICE, Gpu
from services.view.viewer import Viewer
from services.view.window import Window

SIM_SECONDS: Final = 5.0  # to wait for the sim to answer
WORLD_SECONDS: Final = 30.0  # to wait for the character to be in the world

_SMOOTH_UP_TO: Final = 2048  # pixels a side: a picture this small is drawn at twice its size, and shrunk
_EGL_OPENGL_BIT: Final = 0x8


@contextlib.contextmanager
def offscreen_context() -> Iterator[None]:
    """A current OpenGL context: a hidden window's, or EGL's where there is no display."""
    try:
        window: contextlib.AbstractContextManager[object] = Window((64, 64))
    except DrudgeError:
        if sys.platform in ("win32", "darwin"):
            raise
        window = _egl_context()
    with window:
        yield


def save_screenshot(config: ViewConfig, stop: threading.Event) -> None:
    path, instance = Path(config.screenshot), Instance(config.instance)
    if not path.absolute().parent.is_dir():
        raise DrudgeError(f"Cannot save {path}: the folder {path.parent} is not there. Make it first.")
    with offscreen_context(), BusThread(instance) as bus:
        gpu = Gpu()
        viewer = Viewer(gpu, config, bus.send)
        _wait_until_ready(viewer, bus, instance, stop)
        picture = render_image(gpu, viewer, (config.width, config.height), time.perf_counter())
    try:
        picture.save(path, "JPEG" if path.suffix.lower() in (".jpg", ".jpeg") else "PNG")
    except OSError as error:
        raise DrudgeError(f"Cannot save {path}: {error.strerror}. Choose another file.") from None


def render_image(gpu: Gpu, viewer: Viewer, size: tuple[int, int], now: float) -> Image.Image:
    """Draws one fully loaded frame off screen, supersampled if it is small enough."""
    unit = 2 if max(size) <= min(_SMOOTH_UP_TO, gpu.largest_picture // 2) else 1
    large = size[0] * unit, size[1] * unit
    viewer.advance(now)
    while viewer.loading:  # something may have come into range since the viewer was ready
        viewer.advance(now)
    with gpu.offscreen(large):
        viewer.frame(now, large, unit)
        return Image.fromarray(np.ascontiguousarray(gpu.read_pixels(large))).reduce(unit)


def _wait_until_ready(viewer: Viewer, bus: BusThread, instance: Instance, stop: threading.Event) -> None:
    began = time.perf_counter()
    while not viewer.ready:
        waited, client = time.perf_counter() - began, viewer.client
        if not client.ever_connected and waited > SIM_SECONDS:
            raise DrudgeError(
                f"No sim answers in instance '{instance.name}', so there is nothing to take a picture of. "
                f"Start one with `drudge play{instance.flag}`."
            )
        failed = client.character and client.character.state == "failed"
        if failed or (waited > WORLD_SECONDS and not viewer.loading):
            raise DrudgeError(
                f"No picture was taken, since the character is not in the world. {client.status_message} "
                f"See `drudge status{instance.flag}`."
            )
        if stop.wait(0.0 if viewer.loading else 0.01):
            raise DrudgeError("Stopped before the scene was loaded, so no picture was taken.")
        viewer.receive(bus.receive())
        viewer.advance(time.perf_counter())


@contextlib.contextmanager
def _egl_context() -> Iterator[None]:
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    try:
        from vispy.ext import egl  # fails where the library is absent

        display = egl.eglGetDisplay()
        egl.eglInitialize(display)
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        wanted = (egl.EGL_RENDERABLE_TYPE, _EGL_OPENGL_BIT, egl.EGL_SURFACE_TYPE, egl.EGL_PBUFFER_BIT)
        config = egl.eglChooseConfig(display, wanted)[0]
        surface = egl.eglCreatePbufferSurface(display, config, (egl.EGL_WIDTH, 1, egl.EGL_HEIGHT, 1))
        egl.eglMakeCurrent(display, surface, surface, egl.eglCreateContext(display, config))
    except (OSError, RuntimeError, ValueError) as error:
        raise DrudgeError(
            f"There is no OpenGL, with a display or without ({error}). {NO_OPENGL_ADVICE}"
        ) from None
    try:
        yield
    finally:
        egl.eglMakeCurrent(display, None, None, None)
        egl.eglTerminate(display)
