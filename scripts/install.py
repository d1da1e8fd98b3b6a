"""Makes .venv and installs Drudge into it. venv.sh and venv.cmd find a Python to run this with.

Usage: install.py [--check] [EXTRAS]. With --check it only says, by its exit status, whether that is done.
"""

import subprocess
import sys
import zlib
from pathlib import Path
from typing import Final

ROOT: Final = Path(__file__).resolve().parent.parent
VENV: Final = ROOT / ".venv"
PYTHON: Final = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def stamp_file(extras: str) -> Path:
    return VENV / f"installed-{extras or 'base'}"


def stamp() -> bytes:
    """Changes when the checkout is moved, or asks for other packages."""
    wishes = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    return f"{ROOT!a} {zlib.crc32(wishes)}".encode()


def is_installed(extras: str) -> bool:
    return stamp_file(extras).is_file() and stamp_file(extras).read_bytes() == stamp()


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr  # standard output is kept for what bots print
    try:
        return subprocess.call(command, cwd=ROOT, stdout=output, stderr=output) == 0
    except OSError:
        return False


def install(extras: str) -> None:
    print("Installing Drudge into .venv; this happens once.", file=sys.stderr, flush=True)
    usable = succeeds(PYTHON, "-c", "import pip", quietly=True)
    if not usable and not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(
            "Cannot make .venv. Keep Drudge in a folder that you may write to. "
            "On Debian and Ubuntu, install the python3-venv package."
        )
    options = ("--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt")
    if not succeeds(
        PYTHON, "-m", "pip", "install", *options, "--editable", f".[{extras}]" if extras else "."
    ):
        sys.exit("The installation failed; pip's reason is above. Mend that and run this again.")
    stamp_file(extras).write_bytes(stamp())


if __name__ == "__main__":
    if sys.argv[1:2] == ["--check"]:
        sys.exit(not is_installed("".join(sys.argv[2:])))
    install("".join(sys.argv[1:]))
