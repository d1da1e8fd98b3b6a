"""Whole steps of moving objects: animation, move-to and physics together."""

import cProfile
import math
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from common.bus.poses import TICK_SECONDS
from common.dat.library import Dats
from common.geometry import facing
from common.messages.movement import MoveToObject, MoveToPosition
from common.position import BLOCK_SIZE, Position, blocks_around
from scripts.trace import TraceFile, play
from scripts.worlds import TOWN_SPAWN, write_world
from services.sim.motion.actor import Actor
from services.sim.motion.motion_world import MotionWorld
from services.sim.motion.parameters import FAR
from services.sim.physics.space import Space
from services.sim.world.object_table import ObjectTable

WORLD = Path(__file__).resolve().parents[2] / "tests" / "data" / "world"
MONSTER, MONSTER_TABLE = 0x02000010, 0x09000010
APPLE = 0x02000030
CHASE_FLAGS = 0x1EFFF  # as ACE sends them
RUN_FLAGS = 0x1EF1F
ETHEREAL_ITEM = 0x414  # the physics state of things that lie about

# Open country in the south of the reference island: the chasers' field, and beside it that of the rest.
WEST, SOUTH = 0xA9 * BLOCK_SIZE, 0xB1 * BLOCK_SIZE + 60.0
SPACING = 6.0
LEAD = 45.0  # metres that each quarry has at the start; more than is run in the ticks that are timed
WARM_UP, TIMED = 45, 120


def traces() -> dict[str, float]:
    """The mean step of a player over the reference traces, each at its best of five runs."""
    dats = Dats(WORLD)
    file = msgspec.json.decode((WORLD / "expected" / "traces.json").read_bytes(), type=TraceFile)
    best = dict.fromkeys((trace.name for trace in file.traces), math.inf)
    for trace in file.traces * 5:
        steps = play(dats, trace, file.setup, file.motion_table)
        next(steps)
        start = time.perf_counter()
        for _ in steps:
            pass
        best[trace.name] = min(best[trace.name], time.perf_counter() - start)
    return {"step_us": sum(best.values()) * 1e6 / sum(trace.length for trace in file.traces)}


def creatures() -> dict[str, float]:
    """1,000 run about the reference town, each sent 50 m another way every 5 s. Their poses are packed."""
    dats, chance = Dats(WORLD), random.Random(1)
    table = ObjectTable(MotionWorld(dats, Space(dats)), lambda thing: None)
    motion_world, (middle_x, middle_y, _) = table.motion_world, TOWN_SPAWN.world

    def on_the_ground(x: float, y: float) -> Position:
        height = motion_world.space.static_world.height_at(x, y) or 0.0
        return Position.outdoors(x, y, height, facing(chance.uniform(0.0, 360.0)))

    def order(actor: Actor) -> MoveToPosition:
        way = chance.uniform(0.0, math.tau)
        goal = on_the_ground(actor.body.x + 50.0 * math.sin(way), actor.body.y + 50.0 * math.cos(way))
        return MoveToPosition(0, goal, RUN_FLAGS, 0.6, 0.0, FAR, 1.0, 15.0, 0.0, 1.6)

    places = [
        (middle_x + chance.uniform(-200, 200), middle_y + chance.uniform(-200, 200)) for _ in range(1000)
    ]
    actors = [
        motion_world.spawn(guid, on_the_ground(x, y), MONSTER, MONSTER_TABLE)
        for guid, (x, y) in enumerate(places, 1)
    ]
    seconds, metres = [], []
    for tick in range(450):
        orders = [(actor, order(actor)) for actor in actors[tick % 150 :: 150]]
        start = time.perf_counter()
        for actor, movement in orders:
            actor.apply_movement(movement)
        table.tick()
        bytes(table.poses)
        seconds.append(time.perf_counter() - start)
        metres.append(sum(math.hypot(*actor.velocity[:2]) for actor in actors) * TICK_SECONDS)
    return {"tick_ms": statistics.mean(seconds[150:]) * 1e3, "metres": sum(metres[150:])}


def crowd(chasing: int, resting: int, world: Path = WORLD) -> tuple[MotionWorld, list[Actor]]:
    """Each chaser has its own quarry among those at rest, and has to turn before it can run."""
    dats = Dats(world)
    motion_world = MotionWorld(dats, Space(dats))
    chance = random.Random(1)

    def spawn(x: float, y: float, creature: bool) -> Actor:
        height = motion_world.space.static_world.height_at(WEST + x, SOUTH + y) or 0.0
        place = Position.outdoors(WEST + x, SOUTH + y, height, facing(chance.uniform(0.0, 360.0)))
        guid = len(motion_world.actors) + 1
        if creature:
            return motion_world.spawn(guid, place, MONSTER, MONSTER_TABLE)
        return motion_world.spawn(guid, place, APPLE, state=ETHEREAL_ITEM, creature=False)

    side = int(max(chasing, 1) ** 0.5) + 1
    spots = [(index % side * SPACING, index // side * SPACING) for index in range(chasing)]
    chasers = [spawn(x, y, True) for x, y in spots]
    for chaser, (x, y) in zip(chasers, spots, strict=True):
        quarry = spawn(x + SPACING / 2.0, y + LEAD, False)
        order = (CHASE_FLAGS, 0.6, 0.0, FAR, 1.0, 15.0, 0.0, 1.6)
        chaser.apply_movement(MoveToObject(0, quarry.position, *order, target=quarry.guid))
    for _ in range(resting - chasing):
        spawn(chance.uniform(-300.0, -10.0), chance.uniform(0.0, 300.0), True)
    for _ in range(WARM_UP):
        motion_world.tick()
    return motion_world, chasers


def tick_seconds(chasing: int, resting: int, world: Path = WORLD) -> list[float]:
    motion_world, chasers = crowd(chasing, resting, world)
    seconds = []
    for _ in range(TIMED):
        start = time.perf_counter()
        motion_world.tick()
        seconds.append(time.perf_counter() - start)
    running = sum(1 for chaser in chasers if chaser.move_to.active and not chaser.move_to.stalled_ticks)
    if running < 0.9 * chasing:
        raise RuntimeError(f"only {running} of {chasing} were still running, so the figure would flatter")
    return seconds


def ticks(chasing: int, resting: int) -> Callable[[], dict[str, float]]:
    def measure() -> dict[str, float]:
        seconds = tick_seconds(chasing, resting)
        median = statistics.median(seconds)
        figures = {"tick_ms": median * 1e3, "worst_tick_ms": max(seconds) * 1e3}
        return figures | {"step_us": median * 1e6 / chasing} if chasing else figures

    return measure


def tenfold() -> dict[str, float]:
    """On a bare plain, since on the island a greater crowd reaches into rougher ground."""
    dats = Dats(WORLD)
    block = dats.landblock(0xA9B1)
    assert block
    bare = replace(block, has_info=False, heights=bytes([10] * 81), terrain=(1 << 2,) * 81)
    plain = [replace(bare, id=landblock << 16 | 0xFFFF) for landblock in blocks_around(0xA9B2, 3)]
    with tempfile.TemporaryDirectory() as folder:
        write_world(Path(folder), [*plain])
        few, many = (
            min(statistics.median(tick_seconds(count, count, Path(folder))) for _ in range(3))
            for count in (400, 4000)
        )
        calls = calls_in_a_second(4000, Path(folder)) / calls_in_a_second(400, Path(folder))
    times = {"400_moving_tick_ms": few * 1e3, "4000_moving_tick_ms": many * 1e3}
    return times | {"time_ratio": many / few, "call_ratio": calls}


def calls_in_a_second(count: int, world: Path) -> int:
    """A measure of the work that the processor's caches have no part in."""
    motion_world, _ = crowd(count, count, world)
    with cProfile.Profile() as profile:
        for _ in range(30):
            motion_world.tick()
    return sum(entry.callcount for entry in profile.getstats())


def spawning() -> dict[str, float]:
    figures = {}
    for count in (500, 5000):
        start = time.perf_counter()
        crowd(0, count)
        figures[f"each_of_{count}_us"] = (time.perf_counter() - start) * 1e6 / count
        tracemalloc.start()
        kept = crowd(0, count)
        figures[f"each_of_{count}_kib"] = tracemalloc.get_traced_memory()[0] / 1024 / len(kept[0].actors)
        tracemalloc.stop()
    return figures


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {
    "motion_traces": traces,
    "motion_1000_creatures": creatures,
    "motion_200_chasing_1000_resting": ticks(200, 1000),
    "motion_tenfold": tenfold,
    "motion_5000_resting": ticks(0, 5000),
    "motion_spawning": spawning,
}
