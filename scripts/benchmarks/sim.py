"""The whole sim's CPU time a tick, from the bus's frames in to its frames out, while bots play.

The bots, net and the realm run on a fake clock, so each run does the same work. Only the sim is timed, and
only its sockets are left out.
"""

import asyncio
import gc
import importlib
import itertools
import math
import random
import statistics
import time
from collections.abc import Callable, Coroutine, Iterator
from functools import partial
from typing import Any, Final
from unittest.mock import patch

from msgspec import Struct

import drudge
from common.bus import frames
from common.bus.poses import TICK_SECONDS
from common.bus.topics import TOPICS, CreatureKilled
from common.dat.library import Dats
from common.position import FIRST_INDOOR_CELL, Position
from drudge.bots.world import place_of
from drudge.launch.configs import BOT_REPORT_INTERVAL
from practice_realm.island import ensure_island, layout
from practice_realm.server.admin import AdminRealm
from practice_realm.server.contents.creatures import FORAGER
from scripts.benchmarks.fleet import camps
from scripts.benchmarks.runner import REACH
from services.sim.simulation import Simulation

WARM_UP: Final = 10.0  # seconds after the last login
SECONDS: Final = 20.0

_DUNGEON_ROOMS: Final = [  # both halls, the guard room, and the top and the foot of the ramp
    Position(layout.DUNGEON << 16 | FIRST_INDOOR_CELL + room, x, y, z)
    for room, x, y, z in (
        (0, 20, -40, 0),
        (2, 20, -20, 0),
        (4, 40, -20, 0),
        (6, 40, -40, -6),
        (8, 20, -40, -6),
    )
]
_PREY_EVERY: Final = 8.0  # seconds, for each hunter


class TimedSimulation(Simulation):
    """Each message that it takes or gives goes through the bus's encoding, on its own time."""

    def __init__(self, dats: Dats, report_interval: float) -> None:
        super().__init__(dats, report_interval)
        self.seconds = [0.0]  # for each tick, with what arrived before it
        self.metres, self.kills = 0.0, 0
        self._points: dict[int, tuple[float, float, float]] = {}

    def from_net(self, message: Struct) -> None:
        self._take(super().from_net, message)

    def from_client(self, sender: int, message: Struct) -> None:
        self._take(partial(super().from_client, sender), message)

    def tick(self, last_tick_seconds: float = 0.0, lateness: float = 0.0) -> list[Struct]:
        began = time.thread_time()
        messages = super().tick()
        self._send(messages, began)
        self.seconds.append(0.0)
        self.kills += sum(isinstance(message, CreatureKilled) for message in messages)
        for guid, actor in self.motion_world.players.items():
            self.metres += math.dist(self._points.get(guid, actor.point), actor.point)
            self._points[guid] = actor.point
        return messages

    def _take(self, handle: Callable[[Struct], None], message: Struct) -> None:
        frame = frames.pack(message, 1, 1, 1) if type(message) in TOPICS else None  # or it tells of a peer
        began = time.thread_time()
        handle(frames.read_body(*frames.open_envelope(frame)) if frame else message)
        self._send([], began)

    def _send(self, to_clients: list[Struct], began: float) -> None:
        for message in (*to_clients, *self.for_net):
            frames.pack(message, 1, 1, 1)
        self.seconds[-1] += time.thread_time() - began


class Players:
    """The ways in which bots can play."""

    def __init__(self, realm: AdminRealm) -> None:
        self.failed_legs = 0
        self._realm = realm

    async def run_outdoors(self, bot: drudge.Bot) -> None:
        home, offset = bot.position, partial(random.Random(bot.account).uniform, -REACH, REACH)
        await self._run_to(bot, (home.offset(offset(), offset()) for _ in itertools.count()))

    async def run_through_the_dungeon(self, bot: drudge.Bot) -> None:
        dice = random.Random(bot.account)
        rooms = (place_of(dice.choice(_DUNGEON_ROOMS)) for _ in itertools.count())
        await self._run_to(bot, (room.offset(dice.uniform(-1, 1), dice.uniform(-1, 1)) for room in rooms))

    async def hunt(self, bot: drudge.Bot) -> None:
        """Prey is put down near it every few seconds. It casts no buffs, which would fill the whole run."""
        realm, offset = self._realm, partial(random.Random(bot.account).uniform, -REACH, REACH)
        east, north, _ = realm.player(bot.name).position.world
        hunting = asyncio.create_task(drudge.hunt(bot, buffs=[], report_every=None))
        while not hunting.done():
            x, y = east + offset(), north + offset()
            ground = realm.world.static_world.height_at(x, y) or 0.0
            realm.spawn(FORAGER.weenie_class, Position.outdoors(x, y, ground))
            await asyncio.wait([hunting], timeout=_PREY_EVERY)
        hunting.result()

    async def _run_to(self, bot: drudge.Bot, goals: Iterator[drudge.Place]) -> None:
        for goal in goals:
            try:
                await bot.goto(goal)
            except (drudge.NoPathError, drudge.StuckError):
                self.failed_legs += 1


def measure(
    play: Callable[[Players, drudge.Bot], Coroutine[Any, Any, None]], starts: list[Position]
) -> dict[str, float]:
    dats, accounts = Dats(ensure_island()), [f"bot{number}" for number in range(len(starts))]
    realm = AdminRealm(dats, seed=1, max_sessions=len(starts))
    for name, start in zip(accounts, starts, strict=True):
        account = realm.accounts.open(name, "secret")
        assert account
        account.characters[0].position = start
    games = importlib.import_module("tests.game")
    with patch.object(games, "Simulation", TimedSimulation):
        game = games.Game(accounts, dats=dats, realm=realm, report_interval=BOT_REPORT_INTERVAL)
    game.bus_delay = TICK_SECONDS
    sim, players = game.sims[0], Players(realm)

    async def script(*bots: drudge.Bot) -> dict[str, float]:
        entering = sum(sim.seconds)
        gc.freeze()  # or the sim would be timed while the collector walks the realm and the bots
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(play(players, bot)) for bot in bots]
            await asyncio.sleep(WARM_UP)
            sim.seconds, sim.metres, sim.kills, players.failed_legs = [0.0], 0.0, 0, 0
            await asyncio.sleep(SECONDS)
            for each in playing:
                each.cancel()
            return {
                "tick_mean_ms": statistics.mean(sim.seconds) * 1000,
                "tick_p99_ms": statistics.quantiles(sim.seconds, n=100)[98] * 1000,
                "metres": sim.metres,
                "metres_per_cpu_s": sim.metres / sum(sim.seconds),
                "kills": sim.kills,
                "failed_legs": players.failed_legs,
                "entering_ms_each": entering / len(bots) * 1000,
            }

    figures: dict[str, float] = game.play(script)
    return figures


def in_camps(count: int, group: int) -> list[Position]:
    return [place for place in camps() for _ in range(group)][:count]


BENCHMARKS: Final[dict[str, Callable[[], dict[str, float]]]] = {
    "200_outdoors": lambda: measure(Players.run_outdoors, in_camps(200, 10)),
    "100_in_one_spot": lambda: measure(Players.run_outdoors, in_camps(100, 100)),
    "50_in_a_dungeon": lambda: measure(Players.run_through_the_dungeon, [layout.DUNGEON_ARRIVAL] * 50),
    "50_hunting": lambda: measure(Players.hunt, in_camps(50, 2)),
}
