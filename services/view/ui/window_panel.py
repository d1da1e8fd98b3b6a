"""A panel in a window of its own, which the player can move, resize and close. It remembers its place."""

from __future__ import annotations

from abc import abstractmethod
from typing import Annotated, ClassVar, Final

from msgspec import Meta, Struct

from services.view.ui import imgui, widgets
from services.view.ui.panel import HudFrame, Panel, UiState

_LEAST_SIZE: Final = (150, 90)
_WIDE_SCREEN: Final = 1260  # it has room for the hot bar between the chat and the buttons

_Fraction = Annotated[float, Meta(ge=0, le=1)]
_Offset = Annotated[float, Meta(ge=-10_000, le=10_000)]
_Length = Annotated[float, Meta(ge=0, le=10_000)]


class Placement(Struct, frozen=True):
    """A window's place, in a form that survives a change of the screen's size or scale."""

    anchor: tuple[_Fraction, _Fraction]  # the point that it shares with the screen; (1, 1) is bottom right
    offset: tuple[_Offset, _Offset] = (0, 0)  # from there, in pixels at a scale of 1
    size: tuple[_Length, _Length] = (0, 0)  # zeros fit it to its contents


class WindowPanel(Panel):
    """A subclass draws its `contents`. If the game decides when it is open, it overrides `is_open` too."""

    TITLE: ClassVar[str]  # also names its place in the saved file
    PLACE: ClassVar[Placement]
    NARROW_PLACE: ClassVar[Placement | None] = None  # for a screen on which the usual one is in the way
    BUTTON: ClassVar[str] = ""  # the key action that opens it, if it is to have a button in the row
    CLOSABLE: ClassVar[bool] = True

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._opened = False
        self._place = ui.saved.get(f"place of {self.TITLE}", Placement, self.PLACE)
        self._placed_for: tuple[object, ...] = ()  # the screen's size and scale, and its own bounds
        self._shown_in = -2  # ImGui's count of passes
        self.bounds = widgets.Rect()  # as last drawn
        self._grabbed: widgets.Rect | None = None  # the bounds when the mouse button went down
        self.raised_in = 0  # the pass in which it last appeared or was clicked

    @property
    def is_open(self) -> bool:
        return self._opened

    @property
    def visible(self) -> bool:
        return self.is_open

    @property
    def title(self) -> str:
        """It may be the server's text."""
        return self.TITLE

    def toggle(self) -> None:
        if self.is_open:
            self.close()
        else:
            self.open()

    def open(self) -> None:
        self._opened = True

    def close(self) -> None:
        """Called for its cross, and for Esc."""
        self._opened = False

    def flags(self) -> imgui.WindowFlags:
        return imgui.WindowFlags.NONE

    def usual_place(self, room: float) -> Placement:
        """Where it is until the player moves it, on a screen that is `room` wide at a scale of 1."""
        return self.NARROW_PLACE if self.NARROW_PLACE and room < _WIDE_SCREEN else self.PLACE

    @abstractmethod
    def contents(self, frame: HudFrame) -> None: ...

    def draw(self, frame: HudFrame) -> None:
        gui, count = self.ui.gui, imgui.get_frame_count()
        if count > self._shown_in + 1:
            self.raised_in, self._placed_for = count, ()
            gui.settle()
        self._shown_in, flags = count, self.flags()
        if gui.typing:  # or the rest of the line would be taken for keys
            flags |= imgui.WindowFlags.NO_FOCUS_ON_APPEARING
        if not all(self.PLACE.size):
            flags |= imgui.WindowFlags.ALWAYS_AUTO_RESIZE
        if self._placed_for[:2] != (gui.size, gui.unit):
            self._grabbed = None  # it is not the player who has moved it
        if not imgui.is_mouse_down(imgui.MouseButton.LEFT) and self._grabbed:
            self._remember_place()
        if not self._grabbed:
            self._move_into_place()
        imgui.set_next_window_size_constraints(
            (_LEAST_SIZE[0] * gui.unit, _LEAST_SIZE[1] * gui.unit * all(self.PLACE.size)), gui.size
        )
        shown, stays = imgui.begin(f"{widgets.label(self.title)} ###{self.TITLE}", self.CLOSABLE, flags)
        before, self.bounds = self.bounds, widgets.Rect(*imgui.get_window_pos(), *imgui.get_window_size())
        if self.bounds != before:
            gui.settle(1)
        if imgui.is_mouse_clicked(imgui.MouseButton.LEFT):
            self._grabbed = before
            if imgui.is_window_hovered(imgui.HoveredFlags.CHILD_WINDOWS):
                self.raised_in = count
        if shown:
            self.contents(frame)
        imgui.end()
        if self.CLOSABLE and not stays:
            self.close()

    def _move_into_place(self) -> None:
        """Keeps all of it on the screen."""
        gui = self.ui.gui
        state = gui.size, gui.unit, self.bounds
        if state == self._placed_for:
            return
        place = self.usual_place(gui.size[0] / gui.unit) if self._place is self.PLACE else self._place
        self._placed_for, size = state, self.bounds[2:]
        if all(self.PLACE.size):
            wanted = (max(pair) * gui.unit for pair in zip(place.size, _LEAST_SIZE, strict=True))
            width, height = map(min, wanted, gui.size)
            imgui.set_next_window_size(size := (round(width), round(height)))
        x, y = (
            max(min(anchor * (screen - length) + offset * gui.unit, screen - length), 0)
            for anchor, offset, length, screen in zip(place.anchor, place.offset, size, gui.size, strict=True)
        )
        imgui.set_next_window_pos((round(x), round(y)))
        gui.settle(1)

    def _remember_place(self) -> None:
        """Anchors it to the nearest edges or the middle, if the player has moved or resized it."""
        gui, before, self._grabbed = self.ui.gui, self._grabbed, None
        left, top, width, height = self.bounds
        if (
            before is None
            or before == self.bounds
            or (before[:2] == (left, top) and not all(self.PLACE.size))
        ):
            return
        spare_x, spare_y = gui.size[0] - width, gui.size[1] - height
        across, down = (
            min(max(round(2 * start / max(spare, 1)), 0), 2) / 2
            for start, spare in ((left, spare_x), (top, spare_y))
        )
        offset = (left - across * spare_x) / gui.unit, (top - down * spare_y) / gui.unit
        self._place = Placement((across, down), offset, (width / gui.unit, height / gui.unit))
        self.ui.saved.put(f"place of {self.TITLE}", self._place)
