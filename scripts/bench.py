"""Runs the benchmarks, each in a process of its own. docs/performance.md explains them."""

import argparse
import importlib
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Figures = dict[str, float]


def find_benchmarks() -> dict[str, Callable[[], Figures]]:
    found: dict[str, Callable[[], Figures]] = {}
    for file in sorted((ROOT / "scripts" / "benchmarks").glob("*.py")):
        module = importlib.import_module(f"scripts.benchmarks.{file.stem}")
        found |= {f"{file.stem}.{name}": run for name, run in getattr(module, "BENCHMARKS", {}).items()}
    return found


def run_alone(name: str) -> Figures | None:
    """Alone, so that one's memory and caches are not another's."""
    result = subprocess.run([sys.executable, __file__, "--here", name], stdout=subprocess.PIPE, text=True)
    return None if result.returncode else json.loads(result.stdout.splitlines()[-1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="benchmarks, or whole groups such as `motion`; by default all"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the table")
    parser.add_argument("--list", action="store_true", help="print the names")
    parser.add_argument("--here", metavar="NAME", help="run one in this process, as for a profiler")
    options = parser.parse_args()
    if options.here:
        group, _, name = options.here.partition(".")
        print(json.dumps(importlib.import_module(f"scripts.benchmarks.{group}").BENCHMARKS[name]()))
        return 0
    known = list(find_benchmarks())
    if options.list:
        print(*known, sep="\n")
        return 0
    for wanted in options.names:
        if not any(wanted in (name, *name.split(".")) for name in known):
            parser.error(f"there is no benchmark {wanted!r}; --list names them")
    results = {}
    for name in known:
        if not options.names or {name, *name.split(".")} & set(options.names):
            results[name] = figures = run_alone(name)
            for key, value in () if options.json else (figures or {"FAILED": float("nan")}).items():
                print(f"{name:<32} {key:<34} {value:>12,.3f}".rstrip("0").rstrip("."), flush=True)
    if options.json:
        print(json.dumps(results, indent=1))
    return 1 if None in results.values() else 0


if __name__ == "__main__":
    sys.path[0] = str(ROOT)  # in place of scripts/, whose trace.py would hide the standard library's
    sys.exit(main())
