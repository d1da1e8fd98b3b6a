"""Plays an hour through a faulty network for each of many seeds: python scripts/storm.py [COUNT] [FIRST].

The summary names the seed of each failure. Run one again with a COUNT of 1 and that seed as FIRST.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(count: str = "200", first: str = "0") -> int | str | None:
    if not (count.isdigit() and first.isdigit() and int(count)):
        return __doc__
    environment = os.environ | {"DRUDGE_STORM_SEEDS": f"{first}:{int(first) + int(count)}"}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-n",
        "auto",
        "--tb=short",
        "tests/services/net/test_storm.py",
    ]
    return subprocess.call(command, cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
