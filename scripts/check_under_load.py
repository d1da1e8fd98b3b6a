"""Runs a fleet beside busy loops, and fails if a bot is lost or a process restarted.

python scripts/check_under_load.py [--bots 100] [--loops 8] [--minutes 10]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

PATROL = """
import sys, time

async def main(bot):
    home, legs, end = bot.position, 0, time.time() + float(sys.argv[1])
    corners = [home.offset(north=10), home.offset(east=10, north=10), home.offset(east=10), home]
    while time.time() < end:
        await bot.goto(corners[legs % 4])
        legs += 1
    print("legs", legs)
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--bots", 100), ("--loops", 8), ("--minutes", 10)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, ExitStack() as loops:
        (bot := Path(home, "patrol.py")).write_text(PATROL, encoding="utf-8")
        for _ in range(options.loops):
            loop = loops.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            loops.callback(loop.kill)
        began = time.perf_counter()
        command = ["fleet", "--count", str(options.bots), "--bot", str(bot), "--", str(options.minutes * 60)]
        fleet = subprocess.run(
            [sys.executable, "-P", "-m", "drudge", *command],
            env=os.environ | {"DRUDGE_HOME": home},
            stdout=subprocess.PIPE,
            text=True,
        )
        logs = {
            name: Path(home, "instances", "default", f"{name}.log").read_text("utf-8")
            for name in ("launcher", "sim")
        }
    lines = fleet.stdout.splitlines()
    legs = [int(line.split()[1]) for line in lines if line.startswith("legs ")]
    print(*(line for line in lines if not line.startswith("legs ")), sep="\n")
    figures = {
        "seconds": round(time.perf_counter() - began),
        "bots_that_lasted": len(legs),
        "fewest_legs": min(legs, default=0),
        "legs": sum(legs),
        "restarts": logs["launcher"].count("Starting it again"),
        "stalls": logs["sim"].count("has stalled"),
    }
    print(json.dumps(figures))
    return int(bool(fleet.returncode or figures["restarts"] or len(legs) != options.bots))


if __name__ == "__main__":
    sys.exit(main())
