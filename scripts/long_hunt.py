"""A long hunt on the island's fake clock: python scripts/long_hunt.py [HOURS] [STYLE] [SEED].

It is examples/hunt.toml with 5% of the datagrams lost, and a mishap every half hour. The style is melee,
archer, mage, or all, which uses all three and takes on the Drudge Bully too. It fails if the hunter stands
idle for a minute, if memory grows, or if the referee objects.
"""

import asyncio
import importlib
import itertools
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).resolve().parent.parent
STYLES: dict[str, dict[str, Any]] = {
    "all": {"radius": 60},
    "melee": {"weapon": "Practice Sword"},
    "archer": {"weapon": "Practice Bow"},
    "mage": {"weapon": None, "spell": "Flame Bolt"},
}
LOSS = 0.05
LONGEST_IDLE = 60.0  # seconds


class Outcome(NamedTuple):
    report: Any
    mishaps: int
    longest_idle: float  # seconds without a step, a blow that lands, a spell or a change in the packs
    longest_without_kill: float
    resident_mib: list[float]
    offences: list[Any]


def run(
    folder: Path, hours: float, style: str = "all", seed: int = 1, mishap_every: float = 1800.0
) -> Outcome:
    import drudge
    from common.dat.library import Dats
    from drudge.hunt_file import read_hunt
    from practice_realm.server.admin import AdminRealm
    from scripts.soak import SAMPLES

    island = Dats(folder)
    faults = importlib.import_module("tests.services.net.fake_network").Faults(loss=LOSS)
    game = importlib.import_module("tests.game").Game(
        dats=island, realm=AdminRealm(island, seed=seed), faults=faults, seed=seed, report_interval=1.0
    )
    game.bus_delay = 0.05  # which saves a third of the time
    options = read_hunt(ROOT / "examples" / "hunt.toml") | STYLES[style]
    if style == "all":
        options["monsters"] = [
            drudge.MonsterRule("Drudge", 3, spell="Flame Bolt"),
            drudge.MonsterRule("Drudge Forager", 2, weapon="Practice Bow"),
            drudge.MonsterRule("Drudge Bully", debuffs=["Weakness Other"]),
        ]
    options.update(minutes=hours * 60, report_every=3600)
    samples: list[float] = []
    longest, last, mishaps = {"idle": 0.0, "kill": 0.0}, {"idle": 0.0, "kill": 0.0}, []

    async def watch_for_idling(bot: drudge.Bot) -> None:
        """The route never ends, so there is always something to do. Time out of the world counts too."""
        place = bot.position
        while True:
            await asyncio.sleep(1)
            if bot.in_world and bot.position.distance_to(place) > 2:
                place, last["idle"] = bot.position, game.now
            for kind in longest:
                longest[kind] = max(longest[kind], game.now - last[kind])
            game.sent.clear()
            if game.now >= (len(samples) + 1) * hours * 3600 / SAMPLES:
                samples.append(psutil.Process().memory_info().rss / 2**20)
                idle, offences = longest["idle"], len(game.realm.referee.log)
                print(f"{samples[-1]:.1f} MiB, longest idle {idle:.0f} s, {offences} offences", flush=True)

    async def watch_events(bot: drudge.Bot) -> None:
        async for event in bot.events(drudge.Damage, drudge.Killed, drudge.ItemGained, drudge.ItemLost):
            if not (isinstance(event, drudge.Damage) and event.taken):
                last["idle"] = game.now
            if isinstance(event, drudge.Killed):
                last["kill"] = game.now

    async def cause_mishaps(bot: drudge.Bot) -> None:
        for mishap in itertools.cycle(("death", "sim", "net")):
            await asyncio.sleep(mishap_every)
            await bot.wait_alive()
            mishaps.append(mishap)
            if mishap == "death":
                await bot.command(f"smite {bot.name}")
            else:
                (game.restart_sim if mishap == "sim" else game.restart_net)()

    async def script(bot: drudge.Bot) -> drudge.HuntReport:
        async with asyncio.TaskGroup() as group:
            beside = [
                group.create_task(each(bot)) for each in (watch_for_idling, watch_events, cause_mishaps)
            ]
            report = await drudge.hunt(bot, **options)
            for task in beside:
                task.cancel()
        return report

    report = game.play(script, limit=hours * 3600 + 600)
    return Outcome(report, len(mishaps), longest["idle"], longest["kill"], samples, game.realm.referee.log)


def main(hours: str = "24", style: str = "all", seed: str = "1") -> int | str | None:
    from practice_realm.island import ensure_island
    from scripts.soak import MOST_GROWTH, growth

    if style not in STYLES:
        return __doc__
    outcome = run(ensure_island(), float(hours), style, int(seed))
    figures = {
        "mishaps": outcome.mishaps,
        "longest_idle_s": round(outcome.longest_idle),
        "longest_without_kill_s": round(outcome.longest_without_kill),
        "resident_mib": [round(sample, 1) for sample in outcome.resident_mib],
        "growth": round(growth(outcome.resident_mib), 3),
        "offences": [str(offence) for offence in outcome.offences[:10]],
    }
    print(json.dumps(figures))
    grew = growth(outcome.resident_mib) > MOST_GROWTH
    return outcome.longest_idle >= LONGEST_IDLE or grew or bool(outcome.offences)


if __name__ == "__main__":
    sys.path[0] = str(ROOT)
    sys.exit(main(*sys.argv[1:4]))
