"""The view at 1280 × 720 with 7 × 7 landblocks and 50 running characters in sight.
It runs on the reference world, and on the practice island, which has far more to draw.

"Own" time is this thread's CPU time with OpenGL's drawing and clearing calls left out: on software Mesa those
do a graphics card's work.
"""

import math
import os
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil
from msgspec import Struct
from msgspec.structs import replace
from vispy.gloo import gl

from common.bus import topics
from common.bus.node import Bus, Joined
from common.bus.poses import POSE, TICK_SECONDS
from common.dat.library import Dats
from common.dat.models import motion_key
from common.geometry import facing
from common.instance import Instance
from common.position import Position, block_corner
from common.world.static_world import StaticWorld
from practice_realm.island import ensure_island
from scripts.worlds import great_hall, labyrinth
from services.view.bus_thread import BusThread
from services.view.config import ViewConfig
from services.view.gpu import Gpu
from services.view.screenshot import offscreen_context
from services.view.viewer import Viewer

WORLD = Path(__file__).resolve().parents[2] / "tests" / "data" / "world"
SIZE = (1280, 720)
FRAME_SECONDS = 1 / 60
ACCOUNT, PLAYER, HUMAN, HUMAN_MOTIONS, RUN_FORWARD = "bench", 1, 0x02000001, 0x09000001, 0x44000007
PALETTE, OTHER_PALETTE = 0x04000100, 0x04000101  # in the reference world
WEST, SOUTH = block_corner(0xA9B4)
DRAWING = ("glDrawElements", "glDrawArrays", "glClear")
CALLS_WITHOUT_ROOMS = 3  # the character, its shadow and the panels
UPLOADING = ("glBufferData", "glBufferSubData", "glTexImage2D", "glTexSubImage2D")


def description(count: int, dyed: bool = False) -> list[Struct]:
    objects = [topics.ObjectInfo(guid, f"Runner {guid}", "player", HUMAN) for guid in range(1, count + 1)]
    if dyed:  # each over another stretch of the palette
        dyes = (topics.Appearance(PALETTE, ((OTHER_PALETTE, 0, info.guid),)) for info in objects)
        objects = [replace(info, appearance=dye) for info, dye in zip(objects, dyes, strict=True)]
    character = topics.CharacterInfo(ACCOUNT, "in_world", "Runner 1", guid=PLAYER)
    return [character, topics.ObjectsListed(ACCOUNT, objects), topics.Described()]


class Runners:
    """Stands in for the sim: a player who goes north, and others who run in circles ahead of it."""

    def __init__(self, world: Path, count: int) -> None:
        self.count, self.tick, self.north = count, 0, 7.0
        self._world = StaticWorld(Dats(world))
        table = self._world.dats.motion_table(HUMAN_MOTIONS)
        assert table
        self._run = table.cycles[motion_key(table.default_style, RUN_FORWARD)].segments[0].animation

    def snapshot(self) -> topics.Snapshot:
        self.tick += 1
        poses = [self._pose(PLAYER, 0.0, 0.0, 0.0)]
        for guid in range(2, self.count + 1):
            angle, radius = guid + self.tick / 40, 3 + guid % 10
            poses.append(
                self._pose(
                    guid, radius * math.sin(angle), 20 + radius * math.cos(angle), math.degrees(angle) + 90
                )
            )
        return topics.Snapshot(self.tick, b"".join(poses))

    def _pose(self, guid: int, east: float, north: float, heading: float) -> bytes:
        x, y = WEST + 84 + east, SOUTH + self.north + north
        at = Position.outdoors(x, y, self._world.height_at(x, y) or 0.0, facing(heading))
        return POSE.pack(guid, at.cell, *at.origin, *at.rotation, self._run, (guid + self.tick) % 16, 30.0)


class RunnersView:
    """A viewer of the runners on a fake clock, at two frames a tick."""

    def __init__(
        self, gpu: Gpu, island: bool, count: int = 50, draw_distance: int = 3, dyed: bool = False
    ) -> None:
        world = ensure_island() if island else WORLD
        self.runners, self.frames = Runners(world, count), 0
        self.viewer = Viewer(gpu, ViewConfig(dats=str(world), draw_distance=draw_distance), lambda _: None)
        self.viewer.receive((message, 0.0) for message in (Joined(1), *description(count, dyed)))
        while not self.viewer.ready:
            self.frame()

    def frame(self) -> float:
        """Returns its CPU time in this thread, in milliseconds."""
        now, self.frames = self.frames * FRAME_SECONDS, self.frames + 1
        messages = [(self.runners.snapshot(), now)] if self.frames % 2 else []
        began = time.thread_time()
        self.viewer.receive(messages)
        self.viewer.frame(now, SIZE, 1.0)
        spent = time.thread_time() - began
        gl.glFinish()  # as showing it in a window would
        return spent * 1000


@contextmanager
def screen() -> Iterator[Gpu]:
    with offscreen_context():
        gpu = Gpu()
        with gpu.offscreen(SIZE):
            yield gpu


def without_drawing() -> Any:
    return patch.dict(vars(gl), dict.fromkeys(DRAWING, lambda *_: None))


def own_frame(island: bool = False, count: int = 50, draw_distance: int = 3) -> dict[str, float]:
    with screen() as gpu, without_drawing():
        began = time.process_time()
        view = RunnersView(gpu, island, count, draw_distance)
        loading, calls = time.process_time() - began, gpu.draw_calls
        times = [view.frame() for _ in range(240)]
        return {
            "own_ms": statistics.fmean(times),
            "draw_calls": (gpu.draw_calls - calls) / len(times),
            "load_s": loading,
            "memory_mib": psutil.Process().memory_info().rss / 2**20,
        }


def landblock_edges(island: bool = False) -> dict[str, float]:
    """Across three edges at 30 m/s, which is faster than anyone runs."""
    with screen() as gpu, without_drawing():
        view, times = RunnersView(gpu, island), []
        for _ in range(int(3 * 192 / 0.5)):
            view.runners.north += 0.5
            times.append(view.frame())
        return {"worst_own_ms": max(times), "mean_own_ms": statistics.fmean(times)}


def dungeon_entry(world: Callable[[Path, int], list[Position]] = labyrinth) -> dict[str, float]:
    """From arriving in a dungeon of 2,025 cells until all of it is loaded, and the frames after that."""
    with tempfile.TemporaryDirectory() as folder, screen() as gpu, without_drawing():
        at = world(Path(folder), 45)[0]
        viewer = Viewer(gpu, ViewConfig(dats=folder), lambda _: None)
        assert viewer.scene
        pose = POSE.pack(PLAYER, at.cell, *at.origin, *facing(135.0), 0, 0.0, 0.0)
        arrival = (Joined(1), *description(1), topics.Snapshot(1, pose))
        viewer.receive((message, 0.0) for message in arrival)
        times: list[float] = []
        now = shown_at = 0.0

        def frame() -> float:
            began = time.thread_time()
            viewer.frame(now, SIZE, 1.0)
            return time.thread_time() - began

        while not viewer.ready:
            calls = gpu.draw_calls
            times.append(frame())
            now += max(times[-1], FRAME_SECONDS)
            if not shown_at and gpu.draw_calls - calls > CALLS_WITHOUT_ROOMS:
                shown_at = now
        after = statistics.fmean(frame() for _ in range(60))
        viewer.scene.dats.close()
        return {
            "worst_own_ms": max(times) * 1000,
            "first_rooms_s": shown_at,
            "all_rooms_s": now,
            "own_ms_after": after * 1000,
        }


def whole_frame(island: bool = False, count: int = 50, dyed: bool = False) -> dict[str, float]:
    """With the drawing, beside the same OpenGL calls replayed with nothing else."""

    def seconds_each(draw: Callable[[], object]) -> float:
        began = time.perf_counter()
        for _ in range(10):
            draw()
            gl.glFinish()
        return (time.perf_counter() - began) / 10

    with screen() as gpu:
        view = RunnersView(gpu, island, count, dyed=dyed)
        view.frame()
        calls = recorded(view.frame)
        rounds = [
            (seconds_each(view.frame), seconds_each(lambda: [call() for call in calls])) for _ in range(4)
        ]
        ours, bare = map(min, zip(*rounds, strict=True))
        return {
            "frames_per_s": 1 / ours,
            "frame_ms": ours * 1000,
            "bare_calls_ms": bare * 1000,
            "ratio": ours / bare,
            "memory_mib": psutil.Process().memory_info().rss / 2**20,
        }


def recorded(draw: Callable[[], object]) -> list[Callable[[], object]]:
    calls: list[Callable[[], object]] = []

    def record(function: Callable[..., object], *arguments: object) -> object:
        calls.append(partial(function, *arguments))
        return function(*arguments)

    names = [name for name in dir(gl) if name[:2] == "gl" and name[2].isupper() and name not in UPLOADING]
    with patch.dict(vars(gl), {name: partial(record, getattr(gl, name)) for name in names}):
        draw()
    return calls


def key_to_frame() -> dict[str, float]:
    """From a key event to the end of our work on the first frame in which the character has moved, at 60 Hz.

    The stand-in sim is on the real bus and moves on its next tick. The view's share leaves out that wait.
    """
    runners, stop, waits = Runners(WORLD, 50), threading.Event(), list[float]()
    whole: list[float] = []
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.dict(os.environ, DRUDGE_HOME=home))
        sim = threading.Thread(target=serve, args=(runners, waits, stop))
        sim.start()
        stack.callback(sim.join)
        stack.callback(stop.set)
        gpu, bus = stack.enter_context(screen()), stack.enter_context(BusThread(Instance()))
        stack.enter_context(without_drawing())
        viewer = Viewer(gpu, ViewConfig(dats=str(WORLD)), bus.send)

        def frame() -> float:
            time.sleep(-time.perf_counter() % FRAME_SECONDS)
            viewer.receive(bus.receive())
            viewer.frame(time.perf_counter(), SIZE, 1.0)
            return viewer.camera.eye[1]

        while not viewer.ready:
            frame()
        for _ in range(30):
            before = [frame() for _ in range(30)][-1]
            time.sleep(random.uniform(0, TICK_SECONDS))
            pressed = time.perf_counter()
            viewer.controls.key_down("w", False, pressed)
            bus.set_keys(viewer.ui.movement.keys(ACCOUNT))
            while frame() < before + 0.002:
                pass
            whole.append((time.perf_counter() - pressed) * 1000)
            viewer.controls.key_up("w")
            bus.set_keys(viewer.ui.movement.keys(ACCOUNT))
    own = [total - wait * 1000 for total, wait in zip(whole, waits, strict=True)]
    return {
        "view_median_ms": statistics.median(own),
        "view_worst_ms": max(own),
        "with_tick_median_ms": statistics.median(whole),
        "with_tick_worst_ms": max(whole),
    }


def serve(runners: Runners, waits: list[float], stop: threading.Event) -> None:
    pressed_at, walking, due = 0.0, False, time.perf_counter()
    with Bus.serve(Instance(), "sim") as bus:
        while not stop.is_set():
            bus.wait(due - time.perf_counter())
            for message in bus.receive(now := time.perf_counter()):
                if isinstance(message, topics.Describe):
                    for answer in description(runners.count):
                        bus.send(answer)
                elif isinstance(message, topics.Keys):
                    pressed_at = now if message.held and not walking else pressed_at
                    walking = bool(message.held)
            if now >= due:
                waits += [now - pressed_at] if pressed_at else []
                runners.north += 0.104 * (walking or bool(pressed_at))
                pressed_at, due = 0.0, due + TICK_SECONDS
                bus.send(runners.snapshot())


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {
    "view_frame": own_frame,
    "view_frame_500_characters": partial(own_frame, count=500),
    "view_frame_529_landblocks": partial(own_frame, draw_distance=11),
    "view_landblock_edges": landblock_edges,
    "view_whole_frame": whole_frame,
    "view_dyed_whole_frame": partial(whole_frame, count=100, dyed=True),
    "view_island_frame": partial(own_frame, island=True),
    "view_island_landblock_edges": partial(landblock_edges, island=True),
    "view_island_whole_frame": partial(whole_frame, island=True),
    "view_dungeon_entry": dungeon_entry,
    "view_great_hall_entry": partial(dungeon_entry, great_hall),
    "view_key_to_frame": key_to_frame,
}
