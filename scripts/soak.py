"""Long runs that must leave memory flat: python scripts/soak.py simulated [HOURS] | real [MINUTES]."""

import asyncio
import importlib
import json
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

WARM_UP = 0.25  # of the run
MOST_GROWTH = 1.05
SAMPLES = 24


def simulated(hours: float = 24.0) -> list[float]:
    """Net, sim, a bot and the realm on a fake clock, roaming and teleporting all over the island."""
    import drudge
    from common.dat.library import Dats
    from practice_realm.island import ensure_island, layout
    from practice_realm.server.admin import AdminRealm
    from scripts.benchmarks.fleet import camps
    from scripts.benchmarks.system import MIB

    island, dice = Dats(ensure_island()), random.Random(1)
    game = importlib.import_module("tests.game").Game(dats=island, realm=AdminRealm(island, seed=1))
    places = [*camps(), *[layout.DUNGEON_ARRIVAL, layout.COTTAGE_FRONT_ROOM, layout.DRUDGE_HOMES[0]] * 5]
    samples: list[float] = []

    async def roam(bot: drudge.Bot) -> None:
        while len(samples) < SAMPLES:
            game.realm.teleport(bot.name, dice.choice(places))
            await bot.wait_for(drudge.Teleported, timeout=10)
            for _ in range(dice.randrange(1, 6)):
                with suppress(
                    drudge.NoPathError, drudge.StuckError, drudge.OverriddenError, drudge.RefusedError
                ):
                    reach = 3 if bot.position.indoors else 30
                    await bot.goto(
                        bot.position.offset(dice.uniform(-reach, reach), dice.uniform(-reach, reach))
                    )
                    await bot.jump(dice.random() / 2)
                await asyncio.sleep(dice.uniform(0, 10))
            game.sent.clear()
            if game.now >= (len(samples) + 1) * hours * 3600 / SAMPLES:
                samples.append(psutil.Process().memory_info().rss / MIB)

    game.play(roam, limit=hours * 3600 + 3600)
    if game.realm.referee.log:
        sys.exit(f"The referee objects: {game.realm.referee.log[:3]}")
    return samples


def real(minutes: float = 30.0) -> list[float]:
    """Twenty bots in real processes."""
    from scripts.benchmarks.fleet import running_fleet

    samples = []
    with running_fleet(20, 10) as fleet:
        for _ in range(SAMPLES):
            fleet.runners.clear()
            time.sleep(minutes * 60 / SAMPLES)
            samples.append(fleet.resident_mib())
        if len(fleet.runners) != 20:
            sys.exit(f"Only {len(fleet.runners)} bots lasted.")
    return samples


def growth(samples: list[float]) -> float:
    warm = samples[round(SAMPLES * WARM_UP) - 1 :]
    return max(warm) / warm[0]


def main(kind: str = "", *length: str) -> int | str | None:
    if kind not in ("simulated", "real"):
        return __doc__
    samples = (simulated if kind == "simulated" else real)(*map(float, length))
    grown = growth(samples)
    print(json.dumps({"resident_mib": [round(sample, 1) for sample in samples], "growth": round(grown, 3)}))
    return grown > MOST_GROWTH


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    sys.exit(main(*sys.argv[1:3]))
