"""Physics steps, the worst ticks while land streams in, memory over a long run, and path planning."""

import gc
import math
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from common.bus.poses import TICK_SECONDS
from common.dat.library import Dats
from common.geometry import Frame, facing
from common.position import BLOCK_SIZE, Position
from scripts.worlds import LOWER_ROOM, REFERENCE, TOWN_SPAWN, UPPER_ROOM, labyrinth, standing, town, woodland
from services.sim.navigation.edges import Traveller
from services.sim.navigation.goal import Goal
from services.sim.navigation.planner import Planner
from services.sim.physics.body import Body
from services.sim.physics.space import Space

STRIDE = 4.0 * TICK_SECONDS  # a run at run rate 1, as in the figures quoted for ACE
FAST_STRIDE = 4.5 * STRIDE
STREAM_BUDGET, PORTAL_BUDGET = 0.003, 0.02

WALL = Frame((26.0, 82.0, 94.0), facing(20.0))
DUNGEON_CORNERS = [(20.0, -28.5), (33.0, -28.5), (33.0, -43.5), (17.0, -43.5)]


def step_microseconds(start: Position, corners: list[tuple[float, float]], limit: int) -> float:
    """The mean step of a run towards each corner in turn, in the median of nine runs."""
    space = Space(Dats(REFERENCE))
    west, south, _ = Position(start.cell, 0.0, 0.0, 0.0).world
    runs = []
    for _ in range(9):
        body = standing(space, start)
        steps, began = 0, time.process_time()
        for x, y in corners:
            while (
                steps < limit
                and (left := math.hypot(dx := west + x - body.x, dy := south + y - body.y)) > 0.2
            ):
                space.step(body, dx * STRIDE / left, dy * STRIDE / left, 0.0, TICK_SECONDS)
                steps += 1
        runs.append((time.process_time() - began) / steps * 1e6)
        space.remove(body)
    return statistics.median(runs)


def steps() -> dict[str, float]:
    at_the_wall = WALL.to_outer((-7.0, -0.8, 0.0))
    through_the_wall = WALL.to_outer((70.0, 40.0, 0.0))
    return {
        "open_ground_us": step_microseconds(TOWN_SPAWN, [(84.0, -150.0)], 1000),
        "along_a_wall_us": step_microseconds(town(*at_the_wall), [through_the_wall[:2]], 100),
        "dungeon_us": step_microseconds(UPPER_ROOM, DUNGEON_CORNERS, 1000),
    }


def crowd() -> dict[str, float]:
    """500 solid bodies run in circles among 5,000 that stand, over nine landblocks of open country."""
    space, chance = Space(Dats(REFERENCE)), random.Random(1)

    def scatter() -> Body:
        x, y = (0xA7 + chance.uniform(0, 3)) * BLOCK_SIZE, (0xB1 + chance.uniform(0.4, 3)) * BLOCK_SIZE
        return standing(space, Position.outdoors(x, y, space.static_world.height_at(x, y) or 0.0))

    for _ in range(5000):
        scatter()
    movers = [scatter() for _ in range(500)]
    ticks = []
    for tick in range(90):
        dx, dy = STRIDE * math.cos(tick / 30.0), STRIDE * math.sin(tick / 30.0)
        began = time.process_time()
        for body in movers:
            space.step(body, dx, dy, 0.0, TICK_SECONDS)
        ticks.append(time.process_time() - began)
    return {"step_us": statistics.median(ticks) / len(movers) * 1e6}


@contextmanager
def generated(write: Callable[[Path], list[Position]]) -> Iterator[tuple[Space, list[Position]]]:
    with tempfile.TemporaryDirectory() as folder:
        way = write(Path(folder))
        with closing(Dats(folder)) as dats:
            gc.collect()
            gc.freeze()  # as the sim does once it has started
            try:
                yield Space(dats), way
            finally:
                gc.unfreeze()


def journey(space: Space, way: list[Position]) -> Iterator[float]:
    """Arrive by portal and run the way at the highest run rate. Yields each tick's seconds."""
    while True:
        began = time.perf_counter()
        space.stream([way[0].cell], PORTAL_BUDGET)
        yield time.perf_counter() - began
        if space.ready(way[0].cell):
            break
    body = standing(space, way[0])
    for corner in way[1:]:
        x, y, _ = corner.world
        allowed = 100 + int(3 * math.hypot(x - body.x, y - body.y) / FAST_STRIDE)
        swerve = 0.0
        while (left := math.hypot(x - body.x, y - body.y)) > FAST_STRIDE:
            if (allowed := allowed - 1) < 0:
                raise RuntimeError(f"the run got stuck at {body.position}")
            dx, dy = (x - body.x) * FAST_STRIDE / left, (y - body.y) * FAST_STRIDE / left
            began = time.perf_counter()
            space.stream([body.cell], STREAM_BUDGET)
            moved = space.step(body, dx + dy * swerve, dy - dx * swerve, 0.0, TICK_SECONDS)
            yield time.perf_counter() - began
            swerve = 0.0 if moved else 2.0 if allowed % 8 < 4 else -2.0  # round a tree met head on


def streaming() -> dict[str, float]:
    with generated(lambda folder: woodland(folder, 12)) as (space, way):
        forest = list(journey(space, way))
    with generated(labyrinth) as (space, way):
        dungeon = list(journey(space, way))
    return {"forest_worst_tick_ms": max(forest) * 1e3, "dungeon_worst_tick_ms": max(dungeon) * 1e3}


def long_run() -> dict[str, float]:
    """Memory in use after 5 and after 10 km through a forest that never repeats a landblock."""
    with generated(lambda folder: woodland(folder, 54)) as (space, way):
        tracemalloc.start()
        used = [tracemalloc.get_traced_memory()[0] / 2**20 for _ in journey(space, way)]
        tracemalloc.stop()
    tenth = len(used) // 10
    return {"after_5_km_mib": max(used[4 * tenth : 5 * tenth]), "after_10_km_mib": max(used[-tenth:])}


def plan_all(space: Space, trips: list[tuple[Position, Goal]], found: bool = True) -> list[float]:
    """The seconds of each tick's planning until all plans are done, with only the starts' land loaded."""
    planner = Planner(space)
    bodies = [standing(space, start) for start, _ in trips]
    for body in bodies:
        body.player = True
    plans = [planner.plan(Traveller(body), goal) for body, (_, goal) in zip(bodies, trips, strict=True)]
    ticks = []
    while not all(plan.done for plan in plans):
        space.stream([body.cell for body in bodies], STREAM_BUDGET)
        began = time.perf_counter()
        planner.advance()
        ticks.append(time.perf_counter() - began)
    if any((plan.result() is not None) != found for plan in plans):
        raise RuntimeError("a plan came out wrong, so its time means nothing")
    return ticks


def planning() -> dict[str, float]:
    """Times are as the sim sees them, with a share of each tick spent on planning."""

    def waited(ticks: list[float]) -> float:
        return len(ticks) * TICK_SECONDS * 1e3

    def reference(trips: list[tuple[Position, Goal]], found: bool = True) -> list[float]:
        return plan_all(Space(Dats(REFERENCE)), trips, found)

    chance = random.Random(1)
    in_the_woods = Goal(town(60.0, 205.0), on_ground=True)
    scattered = [Goal(town(chance.uniform(0, 190), chance.uniform(200, 380)), 3.0, True) for _ in range(100)]
    hundred = reference([(TOWN_SPAWN, goal) for goal in scattered])
    with generated(labyrinth) as (space, way):
        maze = plan_all(space, [(way[0], Goal(way[20]))])
    return {
        "200_m_outdoors_ms": waited(reference([(town(112.0, 5.0), in_the_woods)])),
        "200_m_of_labyrinth_ms": waited(maze),
        "between_floors_ms": waited(reference([(UPPER_ROOM, Goal(LOWER_ROOM))])),
        "unreachable_ms": waited(reference([(TOWN_SPAWN, Goal(town(58.0, 78.0, 95.0)))], found=False)),
        "100_at_once_ms": waited(hundred),
        "100_at_once_worst_tick_ms": max(hundred) * 1e3,
    }


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {
    "physics_steps": steps,
    "physics_crowd": crowd,
    "physics_streaming": streaming,
    "physics_long_run": long_run,
    "path_planning": planning,
}
