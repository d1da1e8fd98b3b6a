"""Where the game installs itself: on Windows, and elsewhere in a Wine prefix."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from common.user_paths import user_path

# On the system's drive. The first is where the last retail installer puts it.
_FOLDERS: Final = (
    "Turbine/Asheron's Call",
    "Program Files (x86)/Turbine/Asheron's Call",
    "Program Files/Turbine/Asheron's Call",
    "Program Files (x86)/Turbine/Asheron's Call - Throne of Destiny",
    "Program Files/Turbine/Asheron's Call - Throne of Destiny",
    "Games/Asheron's Call",
)
# Keys and values in the registry's 32-bit view: the installers' own, and that of the plug-in host Decal.
REGISTRY_VALUES: Final = (
    (
        r"SOFTWARE\Microsoft\Windows\CurrentVersion\Uninstall\{F0EE55BA-193D-4670-90C0-76E0E25F3A08}",
        "InstallLocation",
    ),
    (r"SOFTWARE\Turbine\Asheron's Call", "InstallDir"),
    (r"SOFTWARE\Microsoft\Microsoft Games\Asheron's Call\1.00", "Portal Dat"),
    (r"SOFTWARE\Decal\Agent", "PortalPath"),
)
# Under the home folder: those of Lutris, Winetricks, Bottles and CrossOver.
_MANAGED_PREFIXES: Final = (
    "Games/*",
    ".local/share/wineprefixes/*",
    ".local/share/bottles/bottles/*",
    ".var/app/com.usebottles.bottles/data/bottles/bottles/*",
    "Library/Application Support/CrossOver/Bottles/*",
)


def find_game() -> Path | None:
    """The first of the usual places that holds DAT files."""
    places = [*_registered(), *(drive / folder for drive in _drives() for folder in _FOLDERS)]
    return next(filter(_holds_dats, places), None)


def where_we_look() -> str:
    """The places searched, in a few words for an error message."""
    drives = ", ".join(str(drive / _FOLDERS[0]) for drive in _drives())
    return (
        f"{drives}, Program Files or {'the registry' if sys.platform == 'win32' else 'another Wine prefix'}"
    )


def _holds_dats(folder: Path) -> bool:
    try:
        return "client_portal.dat" in map(str.lower, os.listdir(folder))
    except OSError:
        return False


def _drives() -> list[Path]:
    if sys.platform == "win32":
        return [Path(os.environ.get("SYSTEMDRIVE", "C:") + "\\")]
    home = user_path("~")
    prefixes = [user_path(os.environ.get("WINEPREFIX") or "~/.wine"), home / ".wine"]
    drives = [prefix / "drive_c" for prefix in dict.fromkeys(prefixes)]
    for pattern in _MANAGED_PREFIXES:
        with suppress(OSError):
            drives += sorted(home.glob(f"{pattern}/drive_c"))
    return drives


def _registered() -> Iterator[Path]:
    if sys.platform == "win32":
        import winreg

        access = winreg.KEY_READ | winreg.KEY_WOW64_32KEY
        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            for name, value in REGISTRY_VALUES:
                with suppress(OSError), winreg.OpenKey(hive, name, access=access) as key:
                    if folder := winreg.QueryValueEx(key, value)[0]:
                        yield user_path(winreg.ExpandEnvironmentStrings(str(folder)))
    yield from ()
