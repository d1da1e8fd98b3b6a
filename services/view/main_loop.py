"""The window's main loop: read the keyboard and mouse, take the sim's messages, draw a frame."""

import threading
import time
from contextlib import ExitStack
from typing import Final

from common.instance import Instance
from common.settings import default_file
from services.view.bus_thread import BusThread
from services.view.config import ViewConfig
from services.view.gpu import Gpu
from services.view.ui.saved import FILE_NAME, Saved
from services.view.ui.widgets import shown_name
from services.view.viewer import Viewer
from services.view.window import Window

_MINIMISED_SECONDS: Final = 0.1  # between looks at the bus while there is nothing to draw on


def run_window(config: ViewConfig, stop: threading.Event) -> None:
    with (
        Window((config.width, config.height)) as window,
        BusThread(Instance(config.instance)) as bus,
        ExitStack() as at_the_end,
    ):
        viewer = Viewer(Gpu(), config, bus.send, Saved(default_file().with_name(FILE_NAME)))
        for panel in viewer.ui.panels:
            at_the_end.callback(panel.window_closed)
        window.show(viewer.controls)
        due = 0.0
        while not (stop.is_set() or window.closed):
            window.read_events(due - time.perf_counter())
            if viewer.client.account:
                bus.set_keys(viewer.ui.movement.keys(viewer.client.account))
            if (now := time.perf_counter()) >= due:
                viewer.receive(bus.receive())
                character, size = viewer.client.character, window.size
                window.set_title(
                    f"Drudge: {shown_name(character.name)}" if character and character.name else "Drudge"
                )
                due = now + (1 / config.max_fps if all(size) else _MINIMISED_SECONDS)
                if all(size):
                    viewer.frame(now, size, window.unit)
                    window.present()
