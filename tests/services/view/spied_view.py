"""Runs `drudge view`, and after each frame writes where its widgets and objects are to a file."""

import json
import sys
import threading
from pathlib import Path
from unittest.mock import patch

from common.files import write_atomically
from services.view.config import ViewConfig
from services.view.process import run
from services.view.viewer import Viewer
from tests.services.view.widget_spy import spying


def main(report, settings):
    draw = Viewer.frame

    def frame(viewer, now, size, unit):
        draw(viewer, now, size, unit)
        found = {name: each[0] for name, each in places.items()}
        for model, (x, y, z) in viewer.scene.dynamic_objects.posed.values() if viewer.ready else ():
            [(across, up, _, distance)] = viewer.scene.view.project_world([(x, y, z + model.height * 0.7)])
            found[model.spec.info.name] = (
                (1 + across / distance) * size[0] / 2,
                (1 - up / distance) * size[1] / 2,
            )
        write_atomically(Path(report), json.dumps(found))

    with spying() as places, patch.object(Viewer, "frame", frame):
        run(ViewConfig(**json.loads(settings)), threading.Event())


if __name__ == "__main__":
    main(*sys.argv[1:])
