"""The practice world, generated as real DAT files. `layout` says what is where."""

import os
import shutil
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Final

import platformdirs

from common.dat.folder import ROLES
from common.errors import DrudgeError
from common.files import read_or_empty, retry_while_busy, write_atomically

_CHECKSUMS: Final = ".checksums"  # the suffix of a file beside the folder
_ABANDONED_SECONDS: Final = 3600.0  # the age of a draft whose maker must have been killed


def ensure_island(cache: Path | None = None) -> Path:
    """The folder with the island's DAT files, which are generated first if they are missing or damaged."""
    cache = cache or platformdirs.user_cache_path("drudge", appauthor=False)
    folder = cache / f"island-{_version():08x}"
    if not _complete(folder):
        try:
            _generate(folder)
        except OSError as error:
            remedy = (
                "Close any program that uses it" if isinstance(error, PermissionError) else "Make room there"
            )
            raise DrudgeError(
                f"Cannot write the practice world to {folder}: {error.strerror}. "
                f"{remedy}, or give a world of your own with --dats."
            ) from None
    return folder


def _version() -> int:
    """A checksum of the generator's source, so that no change to it can leave a stale world in use."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


def _checksums(folder: Path) -> str:
    names = sorted(role.file_name for role in ROLES.values() if role.required)
    return "".join(f"{zlib.crc32((folder / name).read_bytes()):08x} {name}\n" for name in names)


def _complete(folder: Path) -> bool:
    """Every byte counts: a power cut can leave a file of the right size with a stretch of zeros."""
    try:
        return read_or_empty(folder.with_suffix(_CHECKSUMS)) == _checksums(folder)
    except OSError:
        return False


def _generate(folder: Path) -> None:
    from practice_realm.island.build import write_island  # brings in numpy

    if folder.is_file():
        folder.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("draft-*"):
        with suppress(OSError):
            if old.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(old)
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder))
    try:
        write_island(draft)
        write_atomically(folder.with_suffix(_CHECKSUMS), _checksums(draft))
        for file in draft.iterdir():
            _install(file, folder / file.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _install(file: Path, target: Path) -> None:
    """It appears whole or not at all. If another process was quicker, it wrote the same bytes."""
    if target.is_dir():
        shutil.rmtree(target)

    def replace() -> None:
        try:
            os.replace(file, target)
        except PermissionError:  # Windows will not replace a file that is open, nor move one
            if not target.is_file() or target.read_bytes() != file.read_bytes():
                raise

    retry_while_busy(replace)
