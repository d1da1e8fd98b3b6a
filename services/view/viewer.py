"""One frame after another: from the sim's messages and the person's hands to pixels. It owns no window."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean
from typing import Final

from msgspec import Struct

from common.bus.node import Joined
from common.bus.topics import PathChanged, Teleported
from common.dat.library import Dats
from common.instance import Instance
from services.view.camera import Camera, Mode
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.controls.controls import Controls
from services.view.gpu import Gpu
from services.view.hud.canvas import HudCanvas
from services.view.hud.overlay import Overlay
from services.view.scene.world_scene import FrameState, Pick, WorldScene

LOAD_SECONDS: Final = 0.004  # a frame's time for loading, at the least
HURRIED_LOAD_SECONDS: Final = 0.025  # when there is little to see yet

_LOAD_SHARE: Final = 0.25  # of a slow frame, or else slow machines would be the last to finish loading
_HURRIED_LOAD_SHARE: Final = 0.7
_LONGEST_STEP: Final = 0.1  # seconds; the most that a frame moves the camera by
_VOID: Final = (0.07, 0.06, 0.14)


class Viewer:
    def __init__(self, gpu: Gpu, config: ViewConfig, send: Callable[[Struct], None]) -> None:
        self._gpu, self._config = gpu, config
        self.client = ClientState(config.character, send)
        self.camera = Camera()
        self.controls = Controls(config, self.client, self.camera, self._pick)
        self.scene: WorldScene | None = None
        self._canvas = HudCanvas(gpu)
        self._overlay = Overlay(self._canvas, self.client, self.controls, self.camera)
        self._state: FrameState | None = None
        self._new_sim = False  # which may play on other DAT files
        self._drawn_at: float | None = None
        self._timings: deque[tuple[float, float, int]] = deque(maxlen=30)  # interval, our work, draw calls
        if config.dats:
            self._open(Path(config.dats))

    @property
    def loading(self) -> bool:
        return bool(self.scene and self._state and self.scene.loading)

    @property
    def ready(self) -> bool:
        """Whether the character and all that is around it have been loaded."""
        return bool(self.scene and self._state and not self.loading and not self.client.status_message)

    def receive(self, messages: Iterable[tuple[Struct, float]]) -> None:
        for message, arrived in messages:
            self.client.apply(message, arrived)
            self._new_sim |= isinstance(message, Joined) and not self._config.dats
            if isinstance(message, Teleported) and message.account == self.client.account:
                self.controls.teleported()
        if self.controls.selected not in self.client.objects:
            self.controls.selected = 0
        if self._new_sim and (folder := Instance(self._config.instance).dats_folder()):
            self._new_sim = False
            self._open(folder)

    def advance(self, now: float) -> None:
        """Bring the bodies and the camera to this instant, and load some of what is missing."""
        seconds = min(now - (self._drawn_at or now), _LONGEST_STEP)
        self._state = self._state_at(now)
        if self.scene is None or self._state is None:
            return
        if self.camera.mode is Mode.FLY:
            self.controls.fly(seconds)
        if self.scene.landblocks.arriving:
            deadline = time.perf_counter() + max(HURRIED_LOAD_SECONDS, seconds * _HURRIED_LOAD_SHARE)
        else:
            deadline = time.perf_counter() + max(LOAD_SECONDS, seconds * _LOAD_SHARE)
        self.scene.load(self._state, self.camera, now, lambda: time.perf_counter() < deadline)
        if self.camera.mode is not Mode.FLY:
            self.scene.move_camera(self._state, self.camera, seconds)

    def frame(self, now: float, size: tuple[int, int], unit: float) -> None:
        """`unit` is 2 on a screen whose pixels are half the usual size."""
        began, calls = time.perf_counter(), self._gpu.draw_calls
        self.advance(now)
        self._canvas.begin(size, unit * self._config.text_scale)
        if self.scene and self._state:
            self.scene.draw(size, self._state, self.camera, self.controls.selected, now)
            self._overlay.draw_surroundings(self.scene, self._state)
        else:
            self._gpu.clear(size, _VOID)
        figures = self._figures() if self.controls.showing["figures"] and self._timings else []
        self._overlay.draw_panes(now, self.client.status_message, figures, hints=not self._config.screenshot)
        self._canvas.finish()
        if self._drawn_at is not None:
            work = time.perf_counter() - began
            self._timings.append((now - self._drawn_at, work, self._gpu.draw_calls - calls))
        self._drawn_at = now

    def _open(self, folder: Path) -> None:
        if self.scene is None or self.scene.dats.folder != folder:
            if self.scene:
                self.scene.dats.close()
            self.scene = WorldScene(self._gpu, Dats(folder), self._config)

    def _state_at(self, now: float) -> FrameState | None:
        client, character = self.client, self.client.character
        bodies = client.interpolator.at(now) if character and character.state != "portal_space" else None
        player = bodies.row_of(character.guid) if bodies and character else None
        if bodies is None or player is None:
            return None
        return FrameState(
            bodies,
            player,
            client.objects,
            client.objects_version,
            client.replica.state(PathChanged, client.account).corners,
        )

    def _pick(self, across: float, down: float) -> Pick:
        return self.scene.pick(across, down) if self.scene and self._state else Pick()

    def _figures(self) -> list[tuple[str, str]]:
        interval, work, calls = map(fmean, zip(*self._timings, strict=True))
        link = self.client.replica.links.get(self.client.account)
        return [
            ("Frame", f"{interval * 1000:.0f} ms, {1 / max(interval, 1e-6):.0f} a second"),
            ("Drawing", f"{work * 1000:.1f} ms, {calls:.0f} calls"),
            ("Tick", f"{self.client.replica.snapshot.tick_seconds * 1000:.1f} ms"),
            ("Ping", f"{link.ping * 1000:.0f} ms" if link and link.ping is not None else "not known yet"),
        ]
