"""Finding and opening the DAT files in a folder."""

from pathlib import Path
from typing import Final, NamedTuple

from common.dat.container import DatFile, too_old
from common.errors import DrudgeError


class Role(NamedTuple):
    file_name: str
    data_set: int
    required: bool


ROLES: Final = {
    "portal": Role("client_portal.dat", 1, True),
    "cell": Role("client_cell_1.dat", 2, True),
    "language": Role("client_local_English.dat", 3, False),
    "highres": Role("client_highres.dat", 1, False),
}
_OLD_NAMES: Final = ("portal.dat", "cell.dat")


def open_folder(folder: Path) -> dict[str, DatFile]:
    """The files that are there, by role. Their names may be in any letter case."""
    remedy = "Name the folder that holds client_portal.dat and client_cell_1.dat."
    try:
        present = {path.name.lower(): path for path in sorted(folder.iterdir())}
    except OSError as error:
        raise DrudgeError(f"Cannot read the DAT folder {folder}: {error.strerror}. {remedy}") from None
    files = {}
    for name, role in ROLES.items():
        path = present.get(role.file_name.lower())
        if path is not None:
            files[name] = _open_as(path, name)
        elif role.required:
            old = next((present[name] for name in _OLD_NAMES if name in present), None)
            raise DrudgeError(too_old(old) if old else f"There is no {role.file_name} in {folder}. {remedy}")
    return files


def _open_as(path: Path, role: str) -> DatFile:
    if not path.is_file():
        raise DrudgeError(f"{path} is not a file. Copy it again from the game's folder.")
    file = DatFile(path)
    if file.data_set != ROLES[role].data_set:
        file.close()
        raise DrudgeError(f"{path} is a DAT file, but not the {role} file. Was it renamed? Copy it again.")
    return file
