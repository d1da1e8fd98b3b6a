"""Renders a fake sim with a real OpenGL under Xvfb, and makes changed worlds to render."""

from contextlib import contextmanager

import numpy as np

from common.dat.library import Dats
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from services.view.camera import Camera, Mode
from services.view.config import ViewConfig
from tests.common.dat.making import make_folder
from tests.reference import WORLD
from tests.services.view.fake_sim import FakeSim, town

SIZE = (480, 270)
OTHER = 0x80000001


class RenderHarness:
    """A viewer of a fake sim. A module shares one, since a software renderer is slow to start."""

    def __init__(self, gpu, world=WORLD, draw_distance=1):
        from services.view.viewer import Viewer

        self.gpu, self.sent = gpu, []
        self.viewer = Viewer(
            self.gpu, ViewConfig(dats=str(world), draw_distance=draw_distance), self.sent.append
        )
        self.dats = self.viewer.scene.dats
        self.reset()

    def reset(self):
        self.sim = FakeSim(town(84, 50))
        self.camera = self.viewer.camera
        vars(self.camera).update(vars(Camera()))
        self.viewer.ui.panels_shown = False
        self.viewer.ui.selected = 0

    @contextmanager
    def toggled(self, key):
        self.viewer.controls.key_down(key, False, 0.0)
        try:
            yield
        finally:
            self.viewer.controls.key_down(key, False, 0.0)

    def fly_to(self, at, height=1.2, pitch=0.0):
        self.camera.set_mode(Mode.FLY)
        self.camera.eye, self.camera.heading, self.camera.pitch = (
            (*at.world[:2], at.z + height),
            at.heading,
            pitch,
        )

    def render(self, *messages, size=SIZE, unit=1.0):
        """Loads and draws a frame. The sim restarts, so that nothing is smoothed from the last one."""
        self.sim.tick = 0
        self.viewer.receive((message, 1 / 30) for message in [*self.sim.introduction(), *messages])
        self.viewer.advance(1.0)
        while self.viewer.loading:
            self.viewer.advance(1.0)
        with self.gpu.offscreen(size):
            self.viewer.frame(1.0, size, unit)
            return self.gpu.read_pixels(size).astype(int)

    def close_up(self, heading=180.0, pose=(), **info):
        """Renders an object that stands 3 m north of the camera."""
        self.fly_to(town(84, 70))
        self.sim.put(OTHER, town(84, 73, heading), **info)
        self.sim.move(OTHER, town(84, 73, heading), *pose)
        return self.render()

    def screen_place(self, world):
        view = self.viewer.scene.view
        x, y, _, w = view.project(np.subtract(world, view.eye))
        return (1 + x / w) / 2, (1 - y / w) / 2

    def pixel(self, picture, world):
        across, down = self.screen_place(world)
        return picture[int(down * picture.shape[0]), int(across * picture.shape[1])]


def changed(a, b):
    return np.abs(a - b).max(axis=2) > 12


def new_catalog():
    """One whose ids the reference world has not taken."""
    return AssetCatalog(first_free=0x3000)


def changed_world(folder, catalog, *cell_records):
    """The reference world, with these records added or put in place of its own."""
    reference = Dats(WORLD)
    portal, cell = (
        {entry.id: file.contents(entry) for entry in file.entries()}
        for file in (reference.files["portal"], reference.files["cell"])
    )
    reference.close()
    return make_folder(folder, portal | catalog.records, cell | {each.id: each for each in cell_records})
