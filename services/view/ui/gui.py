"""One Dear ImGui context: its input, its scale and its font texture. It needs no OpenGL."""

import weakref
from collections.abc import Callable
from typing import Final

from services.view.ui import imgui, theme

FONT_TEXTURE: Final = 1  # ImGui's ids for the two textures
ICON_TEXTURE: Final = 2
DOUBLE_CLICK_SECONDS: Final = 0.45  # Windows allows 0.5, but ImGui requires less

_SMALLEST_ROOM: Final = (720, 420)  # in a smaller window the panels shrink
_LARGEST_ROOM: Final = (1920, 1080)  # and in a larger one they grow
_LEAST_UNIT: Final = 0.65
_MOST_UNIT: Final = 6.0
_LONGEST_PASTE: Final = 1000
_PASSES_FOR_INPUT: Final = 2  # one in which a widget takes it, and one in which the panels show the outcome
_PASSES_FOR_FOCUS: Final = 5
_MOST_PASSES: Final = 12
_MODIFIERS: Final = {"control": "MOD_CTRL", "shift": "MOD_SHIFT", "alt": "MOD_ALT", "super": "MOD_SUPER"}
_EDITING_KEYS: Final = {
    **{key: f"KEY_{key.upper()}_ARROW" for key in ("left", "right", "up", "down")},
    **{key: f"KEY_{key.upper()}" for key in ("home", "end", "insert", "delete", "backspace", *"acxyz")},
    **{key: f"KEY_{key.upper()}" for key in ("enter", "escape", "tab")},
    "kp_enter": "KEY_KEYPAD_ENTER",
}


class Gui:
    """ImGui takes input only as it lays the panels out, and may need a few passes to settle.

    Those passes are made at once, without drawing, so that the next event already finds out whether a text
    field or a panel wants it, however slow the frames are.
    """

    def __init__(self) -> None:
        self._context = imgui.create_context()
        weakref.finalize(self, imgui.destroy_context, self._context)
        imgui.set_current_context(self._context)
        self._io = io = self._context.io
        io.ini_filename = None
        io.mouse_double_click_time = DOUBLE_CLICK_SECONDS
        io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_VTX_OFFSET
        io.config_debug_highlight_id_conflicts = False
        theme.apply_theme()
        self.size, self.unit = (0, 0), 0.0  # in pixels; the scale of everything, 2 on a high-DPI screen
        self.font_image = (b"", 0, 0)  # RGBA, width and height; replaced whenever a glyph is added
        self.copied = ""  # from a text field, for the window to put on the clipboard
        self._copying = False
        self._modifiers: set[str] = set()
        self._passes_due, self._laid_out_at = 0, 0.0
        self.resize((1280, 720), 1.0, 1.0)

    @property
    def typing(self) -> bool:
        return self._io.want_text_input

    @property
    def wants_mouse(self) -> bool:
        return self._io.want_capture_mouse

    def holds(self, modifier: str) -> bool:
        """Whether shift, control, alt or super is down."""
        return f"left_{modifier}" in self._modifiers or f"right_{modifier}" in self._modifiers

    def resize(self, size: tuple[int, int], screen_scale: float, text_scale: float) -> None:
        def fitting(room: tuple[int, int]) -> float:
            return min(size[0] / room[0], size[1] / room[1])

        wanted = max(screen_scale, fitting(_LARGEST_ROOM)) * text_scale
        unit = min(wanted, max(fitting(_SMALLEST_ROOM), _LEAST_UNIT), _MOST_UNIT)
        if (size, unit) != (self.size, self.unit):
            self.size, self.unit = size, unit
            self._io.display_size = size
            imgui.set_current_context(self._context)
            theme.scale_theme(unit)
            self.settle()

    def lay_out(self, now: float, draw: Callable[[], None]) -> None:
        """Calls `draw` within an ImGui frame, and again for as long as the panels have not settled."""
        imgui.set_current_context(self._context)
        for _ in range(_MOST_PASSES):
            self._io.delta_time = max(now - self._laid_out_at, 1e-5)
            self._laid_out_at, self._passes_due = now, max(self._passes_due - 1, 0)
            imgui.new_frame()  # type: ignore[no-untyped-call]
            draw()
            imgui.render()
            self._update_font()
            if not self._passes_due:
                break
        if self._copying:
            self._copying, self.copied = False, imgui.get_clipboard_text()

    def settle(self, passes: int = _PASSES_FOR_INPUT) -> None:
        """Asks for more passes before the next drawing, as a new window needs to find its size."""
        self._passes_due = max(self._passes_due, passes)

    def focus_next_field(self) -> None:
        imgui.set_keyboard_focus_here()
        self.settle(_PASSES_FOR_FOCUS)

    def move_caret_to_end(self) -> None:
        """ImGui selects all of a field's text as it gives it the focus."""
        self.key("end", True)
        self.key("end", False)
        self.settle(_PASSES_FOR_FOCUS)

    # Input

    def modifier(self, key: str, down: bool) -> None:
        """Takes note of the key if it is a modifier."""
        if name := _MODIFIERS.get(modifier := key.partition("_")[2]):
            (self._modifiers.add if down else self._modifiers.discard)(key)
            self._io.add_key_event(imgui.Key[name], self.holds(modifier))

    def key(self, key: str, down: bool) -> None:
        if name := _EDITING_KEYS.get(key):
            self._io.add_key_event(imgui.Key[name], down)
            self._copying |= down and key in ("c", "x") and (self.holds("control") or self.holds("super"))
            self.settle()

    def release_all(self) -> None:
        for key in [*self._modifiers, *_EDITING_KEYS]:
            self.modifier(key, False)
            self.key(key, False)

    def letter(self, text: str) -> None:
        self._io.add_input_characters_utf8(text)
        self.settle()

    def paste(self, text: str) -> None:
        """Types the text, since slimgui cannot reach the system's clipboard."""
        held = list(self._modifiers)  # a field takes no letters while Ctrl is down
        for key in held:
            self.modifier(key, False)
        self.letter("".join(each if each.isprintable() else " " for each in text.strip()[:_LONGEST_PASTE]))
        for key in held:
            self.modifier(key, True)
        self.settle(_PASSES_FOR_FOCUS)

    def point(self, at: tuple[float, float] | None) -> None:
        """Puts the mouse at those fractions of the window, or takes it away."""
        x, y = (at[0] * self.size[0], at[1] * self.size[1]) if at else (-imgui.FLT_MAX, -imgui.FLT_MAX)
        self._io.add_mouse_pos_event(x, y)

    def button(self, right: bool, down: bool) -> None:
        self._io.add_mouse_button_event(int(right), down)
        self.settle()

    def wheel(self, notches: float) -> None:
        self._io.add_mouse_wheel_event(0.0, notches)
        self.settle()

    def _update_font(self) -> None:
        status = imgui.TextureStatus
        for texture in self._context.platform_io.textures:
            if texture.status == status.WANT_DESTROY:
                texture.set_tex_id(0)
                texture.set_status(status.DESTROYED)
            elif texture.status in (status.WANT_CREATE, status.WANT_UPDATES):
                if texture.status == status.WANT_CREATE:
                    self.settle(1)  # what this pass drew before the texture grew points into the old one
                self.font_image = texture.get_pixels().tobytes(), texture.width, texture.height
                texture.set_tex_id(FONT_TEXTURE)
                texture.set_status(status.OK)
