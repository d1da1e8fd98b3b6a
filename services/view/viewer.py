"""Makes each frame: takes the sim's messages, advances the scene, and draws it and the HUD.

It has no window of its own, so the main loop, screenshots and tests all use it.
"""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final

from msgspec import Struct

from common.bus.node import Joined
from common.bus.topics import EffectPlayed, PathChanged, Snapshot
from common.dat.library import Dats
from common.instance import Instance
from services.view.camera import Camera, Mode
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.controls import Controls
from services.view.gpu import Gpu
from services.view.hud import Hud
from services.view.interpolation import SnapshotInterpolator
from services.view.scene.world_scene import FrameState, Pick, WorldScene
from services.view.ui.gui_renderer import GuiRenderer
from services.view.ui.panel import DrawnWorld, FrameTime
from services.view.ui.saved import Saved

LOAD_SECONDS: Final = 0.004  # a frame's time for loading, at the least
HURRIED_LOAD_SECONDS: Final = 0.025  # when there is little to see yet

_LOAD_SHARE: Final = 0.25  # of a slow frame, or else slow machines would be the last to finish loading
_HURRIED_LOAD_SHARE: Final = 0.7
_LONGEST_STEP: Final = 0.1  # seconds; the most that a frame moves the camera by
_VOID: Final = (0.07, 0.06, 0.14)


class Viewer:
    def __init__(
        self, gpu: Gpu, config: ViewConfig, send: Callable[[Struct], None], saved: Saved | None = None
    ) -> None:
        self._gpu, self._config = gpu, config
        self.client = ClientState(config.character, send)
        self.camera = Camera()
        self._hud = Hud(config, self.client, self.camera, saved)
        self.ui = self._hud.ui
        self.controls = Controls(config, self._hud, self._pick)
        self.scene: WorldScene | None = None
        self._gui_renderer = GuiRenderer(gpu)
        self._interpolator = SnapshotInterpolator()
        self._state: FrameState | None = None
        self._new_sim = False  # which may play on other DAT files
        self._drawn_at: float | None = None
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
            self._hud.receive(message, arrived)
            if isinstance(message, Snapshot):
                self._interpolator.add(message, arrived)
            elif isinstance(message, EffectPlayed) and message.account == self.client.account:
                self._play(message, arrived)
            self._new_sim |= isinstance(message, Joined) and not self._config.dats
        if self._new_sim and (folder := Instance(self._config.instance).dats_folder()):
            self._new_sim = False
            self._open(folder)

    def advance(self, now: float) -> None:
        """Brings the bodies and the camera to this instant, and loads some of what is missing."""
        seconds = min(now - (self._drawn_at or now), _LONGEST_STEP)
        self._state = self._state_at(now)
        if self.scene is None or self._state is None:
            return
        self._hud.update(seconds)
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
        self.ui.gui.resize(size, unit, self._config.text_scale)
        self._hud.world = None
        if self.scene and self._state:
            view = self.scene.draw(size, self._state, self.camera, self.ui.selected, now)
            self._hud.world = DrawnWorld(self.scene, self._state, view)
        else:
            self._gpu.clear(size, _VOID)
        self._hud.lay_out(now)
        self._gui_renderer.draw(self.ui.gui, self.ui.icons, self._hud.depths)
        if self._drawn_at is not None:
            work = time.perf_counter() - began
            self.ui.frame_times.append(FrameTime(now - self._drawn_at, work, self._gpu.draw_calls - calls))
        self._drawn_at = now

    def _play(self, effect: EffectPlayed, arrived: float) -> None:
        if self.scene and (info := self.client.objects.get(effect.guid)):
            self.scene.spell_effects.play(info, effect.script, arrived)

    def _open(self, folder: Path) -> None:
        if self.scene is None or self.scene.dats.folder != folder:
            if self.scene:
                self.scene.dats.close()
            self.scene = WorldScene(
                self._gpu, Dats(folder), self._config.draw_distance, self._config.time_of_day
            )
            self.ui.dats, self._hud.world = self.scene.dats, None
            self.ui.icons.use(self.scene.dats)

    def _state_at(self, now: float) -> FrameState | None:
        client, character = self.client, self.client.character
        bodies = self._interpolator.at(now) if character and character.state != "portal_space" else None
        player = bodies.row_of(character.guid) if bodies and character else None
        if bodies is None or player is None:
            return None
        return FrameState(
            bodies,
            player,
            client.objects,
            client.objects_version,
            client.state(PathChanged).corners,
        )

    def _pick(self, across: float, down: float) -> Pick:
        return self.scene.pick(across, down) if self.scene and self._state else Pick()
