"""Seeded trips over three worlds, held against the shortest ways that a fine grid finds."""

import math
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from common.coordinates import loc_text
from common.dat.library import Dats
from common.messages.position_reports import Jump
from common.position import Position
from practice_realm.island import layout
from practice_realm.island.build import write_island
from scripts.fine_grid import FineGrid
from scripts.trips import ABILITIES, Trip
from scripts.worlds import (
    HUT_BACK_ROOM,
    LOWER_ROOM,
    REFERENCE,
    UPPER_ROOM,
    catacombs,
    standing,
    town,
)
from services.sim.navigation.edges import Traveller
from services.sim.navigation.goal import Goal
from services.sim.navigation.jumps import RUN_SPEED, Jumper
from services.sim.navigation.path import EXACT, ROOMY
from services.sim.navigation.planner import Planner
from services.sim.navigation.probe import at_once
from services.sim.navigation.walker import Ending
from services.sim.physics.space import Space

RUN_RATES = (1.0, 1.5, 2.0, 3.0)
STARTS = 14  # in each world
GOALS = 24  # from each start
GRID_NODES = 30_000  # which reach 50 m in the open, and some 200 m in a dungeon
SHORTEST_TRIP = 5.0  # metres


class Errand(NamedTuple):
    start: Position
    goal: Position
    shortest: float
    run_rate: float


class Outcome(NamedTuple):
    errand: Errand
    arrived: bool
    length: float  # as a multiple of the shortest
    seconds: float  # as a share of those allowed: 1.15 times the way at full speed, and one more
    jumped: bool
    fouls: int

    @property
    def good(self) -> bool:
        return self.arrived and self.length <= 1.5 and self.seconds <= 1.0 and not self.fouls


def errands(dats: Dats, starts: list[Position], goals: int, nodes: int, seed: int = 1) -> Iterator[Errand]:
    """Half the goals are anywhere. The rest are picked for their detours, or most would be straight."""
    chance, space = random.Random(seed), Space(dats)
    for start in starts:
        grid = FineGrid(space, start, nodes)
        far = [node for node, distance in grid.distances.items() if distance >= SHORTEST_TRIP]
        for number in range(goals):
            goal = max(
                chance.choices(far, k=40 if number % 2 else 1),
                key=lambda node: grid.distances[node] / max(math.dist(node[1:3], start.world[:2]), 1.0),
            )
            yield Errand(start, goal.position, grid.shortest(goal), chance.choice(RUN_RATES))


def run_errands(dats: Dats, errands: list[Errand]) -> Iterator[Outcome]:
    """In one sim, whose graph is empty at first. The time includes the planning."""
    trip = Trip(dats, errands[0].start)
    for errand in errands:
        fouls = len(trip.referee.log)
        trip.restart(errand.start, errand.run_rate)
        arrived = trip.go(errand.goal) is Ending.ARRIVED
        left = trip.player.position.offset_to(errand.goal)
        jumped = any(isinstance(report, Jump) for report in trip.reports)
        # A fall takes its time, so a short cut by a jump is held to the time of the way on foot.
        way = max(trip.travelled, errand.shortest) if jumped else trip.travelled
        yield Outcome(
            errand,
            arrived and math.hypot(*left[:2]) <= 1.0 and abs(left[2]) < 2.0,
            (trip.walked + math.hypot(*left[:2])) / errand.shortest,
            trip.seconds / (1.15 * way / (RUN_SPEED * errand.run_rate) + 1.0),
            jumped,
            len(trip.referee.log) - fouls,
        )


def planning_seconds(dats: Dats, errand: Errand) -> list[float]:
    """For a first bot, a second at the same place, and a third that has walked a metre towards the goal."""
    space = Space(dats)
    planner, body, seconds = Planner(space), standing(space, errand.start), []
    body.player = True
    probe = planner.graph(body).probe
    start = probe.spot_of(body)
    at_once(probe.walk(start, start.x + 0.1, start.y, EXACT))  # which loads the land, as standing there does
    beside = at_once(probe.walk(start, *start.towards(*errand.goal.world[:2], 1.0), ROOMY))
    for spot in (start, start, beside):
        began = time.process_time()
        planner.plan(Traveller(body, Jumper(ABILITIES)), Goal(errand.goal), spot)
        planner.advance(math.inf)
        seconds.append(time.process_time() - began)
    return seconds


def outdoors(
    dats: Dats, chance: random.Random, area: tuple[int, int, int, int], count: int
) -> list[Position]:
    """Places in an area, measured from the town's corner, from which one can walk away."""
    space, found = Space(dats), list[Position]()
    while len(found) < count:
        x, y = chance.uniform(area[0], area[2]), chance.uniform(area[1], area[3])
        place = town(x, y, (space.static_world.height_at(*town(x, y).world[:2]) or 0.0) + 0.005)
        body = standing(space, place)
        space.remove(body)
        if body.on_walkable and len(FineGrid(space, place, 1000).distances) == 1000:
            found.append(place)
    return found


def island(folder: Path, chance: random.Random) -> tuple[Dats, list[Position]]:
    write_island(folder)
    dats = Dats(folder)
    named = [layout.COTTAGE_BACK_ROOM, layout.LOOKOUT_TOP, layout.DUNGEON_ARRIVAL, layout.DUNGEON_LOWER_HALL]
    village = outdoors(dats, chance, (50, 40, 140, 120), 6)
    return dats, [*named, *village, *outdoors(dats, chance, (-250, -250, 450, 450), STARTS - 10)]


def reference(folder: Path, chance: random.Random) -> tuple[Dats, list[Position]]:
    dats = Dats(REFERENCE)
    named = [HUT_BACK_ROOM, UPPER_ROOM, LOWER_ROOM, town(56, 48, 97.005)]
    near = outdoors(dats, chance, (0, 30, 130, 100), 5)
    return dats, [*named, *near, *outdoors(dats, chance, (-150, -150, 350, 350), STARTS - 9)]


def dungeon(folder: Path, chance: random.Random) -> tuple[Dats, list[Position]]:
    rooms = catacombs(folder, chance.randrange(1000))
    return Dats(folder), chance.sample(rooms, STARTS)


def measure(world: Callable[[Path, random.Random], tuple[Dats, list[Position]]]) -> dict[str, float]:
    """Each trip that falls short is described on the standard error."""
    with tempfile.TemporaryDirectory() as folder:
        dats, starts = world(Path(folder), random.Random(1))
        with closing(dats):
            chosen = list(errands(dats, starts, GOALS, GRID_NODES))
            outcomes = list(run_errands(dats, chosen))
            first, second, third = zip(
                *(planning_seconds(dats, errand) for errand in chosen[::5]), strict=True
            )
    for each in outcomes:
        if not each.good:
            print(loc_text(each.errand.start), "to", loc_text(each.errand.goal), each[1:], file=sys.stderr)
    return {
        "trips": len(outcomes),
        "arrived": sum(each.arrived for each in outcomes),
        "median_metres": statistics.median(errand.shortest for errand in chosen),
        "median_length": statistics.median(each.length for each in outcomes),
        "worst_length": max(each.length for each in outcomes),
        "worst_share_of_time_allowed": max(each.seconds for each in outcomes),
        "late": sum(each.seconds > 1.0 for each in outcomes),
        "with_a_jump": sum(each.jumped for each in outcomes),
        "fouls": sum(each.fouls for each in outcomes),
        "first_plan_ms": statistics.mean(first) * 1e3,
        "second_plan_ms": statistics.mean(second) * 1e3,
        "plan_from_a_metre_off_ms": statistics.mean(third) * 1e3,
    }


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {
    world.__name__: partial(measure, world) for world in (island, reference, dungeon)
}
