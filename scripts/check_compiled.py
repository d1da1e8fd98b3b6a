"""Builds the compiled wheel, and checks that it gives the same traces and passes the same tests.

Run it after changing motion or physics. Compiled code enforces the types that mypy inferred, and mypyc 2.5
gets three things wrong: a Final tuple of floats, sum() over one, and an attribute that is set to None and
then changed by a call in the same function.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TRACES = ["scripts/trace.py", "tests/data/world", "tests/data/world/expected/traces.json"]


def unpack_compiled(folder: Path) -> None:
    """Lay the compiled wheel out like the source tree, with the scripts and tests beside it."""
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--quiet",
        "--no-deps",
        "--wheel-dir",
        str(folder),
        str(ROOT),
    ]
    subprocess.run(build, env=os.environ | {"DRUDGE_COMPILE": "1"}, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        if not any("__mypyc" in name for name in wheel.namelist()):
            sys.exit("Nothing was compiled. `DRUDGE_COMPILE=1 pip wheel -v --no-deps .` shows why.")
        wheel.extractall(folder)
    for name in ("scripts", "tests", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "pyproject.toml", folder)


def run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack_compiled(folder)
        plain, compiled = run(ROOT, *TRACES), run(folder, *TRACES)
        if not plain.stdout or plain.stdout != compiled.stdout:
            sys.exit(f"{plain.stderr}{compiled.stderr}The compiled core gives other traces.")
        print("The traces are the same to the last digit.")
        tests = run(folder, "-m", "pytest", "-q", "--tb=short", "tests/services/sim")
        print(tests.stdout, end="")
        sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
