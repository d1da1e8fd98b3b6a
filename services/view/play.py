"""The window's loop: read the hands, hear the sim, draw."""

import threading
import time
from typing import Final

from common.instance import Instance
from services.view.config import Config
from services.view.gpu import Gpu
from services.view.hud.panes import shown_name
from services.view.link import Link
from services.view.viewer import Viewer
from services.view.window import Window

_MINIMISED_SECONDS: Final = 0.1  # between looks at the bus while there is nothing to draw on


def play(config: Config, stop: threading.Event) -> None:
    with Window((config.width, config.height)) as window, Link(Instance(config.instance)) as link:
        viewer = Viewer(Gpu(), config, link.send)
        window.show(viewer.controls)
        due = 0.0
        while not (stop.is_set() or window.closed):
            window.read_events(due - time.perf_counter())
            if viewer.watch.account:
                link.hold(viewer.controls.hands.keys(viewer.watch.account))
            if (now := time.perf_counter()) >= due:
                viewer.hear(link.receive())
                character, size = viewer.watch.character, window.size
                window.set_title(
                    f"Drudge: {shown_name(character.name)}" if character and character.name else "Drudge"
                )
                due = now + (1 / config.max_fps if all(size) else _MINIMISED_SECONDS)
                if all(size):
                    viewer.frame(now, size, window.unit)
                    window.present()
