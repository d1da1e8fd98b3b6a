"""DAT files that another program has open."""

import shutil
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from common.dat.container import DatFile
from common.dat.library import Dats
from common.errors import DrudgeError
from practice_realm.island import build, ensure_island
from tests.busy_files import open_unshared
from tests.reference import WORLD

pytestmark = pytest.mark.per_platform


@pytest.fixture
def folder(tmp_path):
    for file in WORLD.glob("*.dat"):
        shutil.copy(file, tmp_path)
    return tmp_path


@pytest.mark.windows
@pytest.mark.parametrize("name", ["client_portal.dat", "client_cell_1.dat"])
def test_one_that_is_not_shared_is_said_to_be_in_use(folder, name):
    with (
        open_unshared(folder / name),
        pytest.raises(DrudgeError, match=f"{name} is in use by another program"),
    ):
        Dats(folder)


def test_one_that_is_shared_opens(folder):
    with (folder / "client_portal.dat").open("r+b"), closing(Dats(folder)) as dats:
        assert dats.iterations()["portal"].total == 2072


def test_locked_bytes_are_not_taken_for_damage(folder, monkeypatch):
    """Windows refuses a read in a locked range. Wine does not, so the refusal is made up."""
    with (folder / "client_portal.dat").open("rb") as real:
        locked = Mock(wraps=real, read=Mock(side_effect=PermissionError(13, "Permission denied")))
        monkeypatch.setattr(Path, "open", lambda *_, **__: locked)
        with pytest.raises(DrudgeError, match="is in use by another program"):
            DatFile(folder / "client_portal.dat")


def test_a_lack_of_rights_is_still_said_to_be_that(folder, monkeypatch):
    monkeypatch.setattr(Path, "open", Mock(side_effect=PermissionError(13, "Permission denied")))
    with pytest.raises(DrudgeError, match="Check its permissions"):
        DatFile(folder / "client_portal.dat")


def test_the_island_is_completed_while_one_of_its_files_is_open(folder, monkeypatch):
    def write_island(draft):
        for file in folder.glob("*.dat"):
            shutil.copy(file, draft)

    monkeypatch.setattr(build, "write_island", write_island)
    island = ensure_island(folder / "cache")
    (island / "client_cell_1.dat").unlink()
    with (island / "client_portal.dat").open("rb"):
        assert ensure_island(folder / "cache") == island
    assert sorted(file.name for file in island.iterdir()) == ["client_cell_1.dat", "client_portal.dat"]
