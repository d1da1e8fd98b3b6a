"""The long trials of items: python scripts/item_trials.py [COUNT] [SEED].

Two bots make COUNT random actions under 10% loss, and a sim loots COUNT corpses. The default is 10,000.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = (
    "tests/drudge/items/test_random_play.py",
    "tests/services/sim/features/test_items.py::test_memory_is_flat_after_many_corpses",
)


def main(count: str = "10000", seed: str = "0") -> int | str | None:
    if not (count.isdecimal() and seed.isdecimal() and int(count) >= 200):
        return __doc__
    environment = os.environ | {"DRUDGE_ITEM_TRIALS": count, "DRUDGE_ITEM_SEED": seed}
    command = [sys.executable, "-m", "pytest", "-q", "-s", "-n", "0", "--tb=short", *TESTS]
    return subprocess.call(command, cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
