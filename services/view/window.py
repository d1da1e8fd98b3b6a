"""The GLFW window. It owns the OpenGL context, and passes input events to the controls."""

import logging
import os
import sys
import time
from typing import Any, Final

import glfw

from common.errors import DrudgeError
from services.view import gpu
from services.view.config import KEY_NAMES
from services.view.controls import Controls

log = logging.getLogger(__name__)

_KEY_NAMES: Final = {getattr(glfw, f"KEY_{name.upper()}"): name for name in (*KEY_NAMES, "escape")}
_SAMPLES: Final = 4


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


class Window:
    """A window whose context is current at once. Raises DrudgeError without a display or OpenGL."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._last_error = "no reason was given"
        self._title = ""
        self._captured = self._minimised = False
        self._cursor: tuple[float, float] | None = None
        glfw.set_error_callback(self._on_error)
        if not has_display() or not glfw.init():
            reason = self._last_error if has_display() else "DISPLAY is not set"
            raise DrudgeError(
                f"There is no display to open the window on ({reason}). "
                "Start the view from a desktop, or save a picture with `drudge view --screenshot FILE.png`."
            )
        self._handle = self._create(size, _SAMPLES) or self._create(size, 0)
        if self._handle and gpu.is_software():  # smooth edges would cost it half its frames
            glfw.destroy_window(self._handle)
            self._handle = self._create(size, 0)
        if not self._handle:
            glfw.terminate()
            raise DrudgeError(f"This display has no OpenGL 2.1 ({self._last_error}). {gpu.NO_OPENGL_ADVICE}")

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        glfw.terminate()

    @property
    def closed(self) -> bool:
        return bool(glfw.window_should_close(self._handle))

    @property
    def size(self) -> tuple[int, int]:
        """The frame buffer's size in pixels, or (0, 0) while the window is minimised."""
        width, height = glfw.get_framebuffer_size(self._handle)
        return (0, 0) if self._minimised else (width, height)

    @property
    def unit(self) -> float:
        """The screen's scale: 2 on a high-DPI screen."""
        return float(glfw.get_window_content_scale(self._handle)[0]) or 1.0

    def show(self, controls: Controls) -> None:
        self._controls = controls
        handle = self._handle
        glfw.set_key_callback(handle, self._on_key)
        glfw.set_char_callback(handle, lambda _, code: controls.letter(chr(code)))
        glfw.set_cursor_pos_callback(handle, self._on_cursor)
        glfw.set_cursor_enter_callback(
            handle, lambda _, inside: controls.point(self._pointer() if inside else None)
        )
        glfw.set_mouse_button_callback(handle, self._on_button)
        glfw.set_scroll_callback(handle, lambda _, sideways, notches: controls.wheel(notches))
        glfw.set_window_focus_callback(
            handle, lambda _, gained: controls.focus(bool(gained), time.perf_counter())
        )
        glfw.set_window_iconify_callback(handle, lambda _, minimised: setattr(self, "_minimised", minimised))
        if glfw.raw_mouse_motion_supported():
            glfw.set_input_mode(handle, glfw.RAW_MOUSE_MOTION, True)
        glfw.swap_interval(1)
        glfw.show_window(handle)

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            glfw.set_window_title(self._handle, title)

    def read_events(self, timeout: float) -> None:
        """Waits up to `timeout` seconds for input events, and passes them to the controls."""
        if timeout > 0:
            glfw.wait_events_timeout(timeout)
        else:
            glfw.poll_events()
        controls = self._controls
        if controls.wants_mouse != self._captured:
            self._captured = controls.wants_mouse
            glfw.set_input_mode(
                self._handle, glfw.CURSOR, glfw.CURSOR_DISABLED if self._captured else glfw.CURSOR_NORMAL
            )
            self._cursor = glfw.get_cursor_pos(self._handle)  # it may jump as its mode changes
            controls.point(self._pointer())
        if controls.ui.to_copy:
            glfw.set_clipboard_string(self._handle, controls.ui.to_copy)
            controls.ui.to_copy = ""

    def present(self) -> None:
        glfw.swap_buffers(self._handle)

    def _create(self, size: tuple[int, int], samples: int) -> Any:
        for hint, value in (
            (glfw.CONTEXT_VERSION_MAJOR, 2),
            (glfw.CONTEXT_VERSION_MINOR, 1),
            (glfw.SAMPLES, samples),
            (glfw.ALPHA_BITS, 0),
            (glfw.SCALE_TO_MONITOR, True),
            (glfw.VISIBLE, False),
        ):
            glfw.window_hint(hint, value)
        handle = glfw.create_window(*size, "Drudge", None, None)
        if handle:
            glfw.make_context_current(handle)
        return handle

    def _on_error(self, _code: int, description: bytes | str) -> None:
        self._last_error = _text(description)
        log.debug("GLFW: %s", self._last_error)

    def _on_key(self, _: Any, key: int, _scancode: int, action: int, modifiers: int) -> None:
        name = _KEY_NAMES.get(key, "")
        if action == glfw.RELEASE:
            self._controls.key_up(name)
            return
        self._controls.key_down(name, action == glfw.REPEAT, time.perf_counter())
        if name == "v" and modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER) and not modifiers & glfw.MOD_ALT:
            self._controls.paste(_text(glfw.get_clipboard_string(self._handle) or ""))

    def _on_cursor(self, _: Any, x: float, y: float) -> None:
        if self._captured and self._cursor:
            self._controls.mouse_moved(x - self._cursor[0], y - self._cursor[1])
        self._cursor = x, y
        self._controls.point(self._pointer())

    def _on_button(self, _: Any, button: int, action: int, _modifiers: int) -> None:
        if button == glfw.MOUSE_BUTTON_RIGHT:
            self._controls.drag(action == glfw.PRESS)
        elif button == glfw.MOUSE_BUTTON_LEFT:
            handle = self._controls.click if action == glfw.PRESS else self._controls.release
            handle(*self._pointer(), time.perf_counter())

    def _pointer(self) -> tuple[float, float]:
        """The mouse's place, as fractions of the window."""
        x, y = self._cursor or glfw.get_cursor_pos(self._handle)
        width, height = glfw.get_window_size(self._handle)
        return x / max(width, 1), y / max(height, 1)


def _text(given: bytes | str) -> str:
    return given if isinstance(given, str) else given.decode(errors="replace")
