"""The practice world, generated as real DAT files. `layout` says what is where."""

import os
import shutil
import tempfile
import zlib
from pathlib import Path

import platformdirs

from common.dat.folder import open_folder
from common.errors import DrudgeError


def ensure_island(cache: Path | None = None) -> Path:
    """The folder with the island's DAT files, which are generated first if this version has not been."""
    cache = cache or platformdirs.user_cache_path("drudge", appauthor=False)
    folder = cache / f"island-{_version():08x}"
    if not _complete(folder):
        try:
            _generate(folder)
        except OSError as error:
            raise DrudgeError(
                f"Cannot write the practice world to {folder}: {error.strerror}. "
                "Make room there, or give a world of your own with --dats."
            ) from None
    return folder


def _version() -> int:
    """A checksum of the generator's source, so that no change to it can leave a stale world in use."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


def _complete(folder: Path) -> bool:
    try:
        for file in open_folder(folder).values():
            file.close()
    except DrudgeError:
        return False
    return True


def _generate(folder: Path) -> None:
    from practice_realm.island.build import write_island  # brings in numpy

    folder.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder))
    try:
        write_island(draft)
        # Each file appears whole or not at all. If another process was quicker, it wrote the same bytes.
        for file in draft.iterdir():
            try:
                os.replace(file, folder / file.name)
            except PermissionError:  # Windows will not replace a file that is open
                if not (folder / file.name).is_file():
                    raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
