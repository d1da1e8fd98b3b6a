"""The base class of panels, and the state that they share.

Headless runs import every panel to learn its keys, so a panel imports neither numpy nor a graphics library.
It draws through `services.view.ui.imgui`, which it must not use as it is imported.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from common.dat.library import Dats
from common.position import Position
from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.ui.chat_box import ChatBox
from services.view.ui.gui import Gui
from services.view.ui.hot_bar import HotBar
from services.view.ui.icons import Icons
from services.view.ui.items import ItemState
from services.view.ui.markers import Markers
from services.view.ui.movement_keys import MovementKeys
from services.view.ui.overlay import Overlay
from services.view.ui.saved import Saved

if TYPE_CHECKING:
    from services.view.scene.world_scene import FrameState, Pick, WorldScene
    from services.view.viewpoint import Viewpoint


class FrameTime(NamedTuple):
    interval: float  # seconds since the frame before
    work: float  # seconds that the view spent on it
    draw_calls: int


@dataclass(slots=True)
class UiState:
    """What more than one panel needs. Anything else is an attribute of its own panel."""

    client: ClientState
    camera: Camera
    movement: MovementKeys
    bindings: Mapping[str, str]  # the action of each key
    interactive: bool  # False for a screenshot
    saved: Saved
    gui: Gui = field(default_factory=Gui)
    icons: Icons = field(default_factory=Icons)
    dats: Dats | None = None  # None until the sim has said which files it plays on
    panels: Sequence[Panel] = ()
    chat: ChatBox = field(default_factory=ChatBox)
    frame_times: deque[FrameTime] = field(default_factory=lambda: deque(maxlen=30))
    now: float = 0.0  # the time of the message, input or frame that is being handled
    selected: int = 0  # an object's guid
    panels_shown: bool = True
    mouse_look: bool = False  # the mouse turns the camera with no button held
    to_copy: str = ""  # for the window to put on the clipboard
    hot_bar: HotBar = field(init=False)
    markers: Markers = field(init=False)
    items: ItemState = field(init=False)
    pick: Callable[[float, float], Pick] = field(init=False)  # what lies at those fractions of the window

    def __post_init__(self) -> None:
        self.hot_bar, self.markers = HotBar(self.client, self.saved), Markers(self.client)
        self.items = ItemState(self.client)

    def note(self, text: str) -> None:
        """Adds a line of the view's own to the chat."""
        self.chat.add("note", text)


class DrawnWorld(NamedTuple):
    """The 3D scene that has just been drawn under the panels."""

    scene: WorldScene
    state: FrameState
    view: Viewpoint


class HudFrame(NamedTuple):
    overlay: Overlay
    world: DrawnWorld | None  # None while the character is not in the world


class Panel:
    """One feature of the interface. It need not draw anything.

    Methods are marked with `@on` for the sim's messages, `@key_action` for keys, and `@chat_command` for
    /commands. Input is offered to the panels from the top down, until one returns True.
    """

    HELD_KEYS: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # actions that last while a key is down
    HELP: ClassVar[Sequence[tuple[str, str]]] = ()  # "{name}" stands for the keys of that action

    def __init__(self, ui: UiState) -> None:
        self.ui = ui

    @classmethod
    def default_keys(cls) -> dict[str, tuple[str, ...]]:
        """The keys of each of its actions."""
        pressed = (member.key_action for member in vars(cls).values() if hasattr(member, "key_action"))
        return {**cls.HELD_KEYS, **dict(pressed)}

    @property
    def visible(self) -> bool:
        return self.ui.panels_shown

    def update(self, seconds: float) -> None:
        """Called before each frame of the world, with the time since the last."""

    def window_closed(self) -> None:
        """Called last of all, however the window's loop has ended."""

    def draw(self, frame: HudFrame) -> None:
        """Called while it is visible: for each frame, and again whenever ImGui has input to take."""

    def draw_tooltips(self, frame: HudFrame) -> None:
        """Called after every panel has been drawn, visible or not, for what serves them all."""

    def key_down(self, key: str, repeated: bool) -> bool:
        """Offered every key before a text field gets it or its action is run."""
        return False

    def action_ended(self, action: str) -> None:
        """Told when the key of an action is let go, or the window loses the keyboard."""

    def letter(self, text: str) -> bool:
        """Offered the letters that are typed while no text field has the keyboard."""
        return False

    def escape(self) -> bool:
        return False

    def wheel(self, notches: float) -> bool:
        return False

    def click_world(self, guid: int, place: Position | None) -> None:
        """Told of every click that no panel took: on an object, on a place to stand, or on neither."""

    def double_click(self, guid: int) -> bool:
        """Offered an object in the world. If no panel takes it, the object is used."""
        return False
