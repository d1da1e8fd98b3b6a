"""Which DAT files are used when a server is named and they are not."""

import asyncio
import shutil
from contextlib import closing

import pytest

import drudge
from common.dat import installs
from common.dat.library import Dats
from common.errors import DrudgeError
from common.settings import Settings
from drudge.launch import local_realms
from drudge.launch.dat_choice import choose_dats
from practice_realm.island import ensure_island
from practice_realm.island.dat_writer.container import write_dat
from tests.processes import shell  # noqa: F401
from tests.reference import WORLD

# ruff: noqa: F811

REMOTE = Settings(server="play.example.org")
KEY = r"SOFTWARE\Drudge tests"


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """The system drive of a machine that does not have the game."""
    monkeypatch.setattr(installs, "REGISTRY_VALUES", ())
    monkeypatch.setenv("XDG_CACHE_HOME", str(ensure_island().parent.parent))  # the island stays where it is
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("WINEPREFIX", raising=False)
    monkeypatch.setenv("SYSTEMDRIVE", str(tmp_path / ".wine" / "drive_c"))
    return tmp_path / ".wine" / "drive_c"


def install(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for file in WORLD.glob("*.dat"):
        shutil.copy(file, folder / file.name.upper())
    return folder


@pytest.mark.per_platform
@pytest.mark.parametrize("server", ["play.example.org", "127.0.0.1:9"])
@pytest.mark.parametrize("place", ["Turbine/Asheron's Call", "Program Files (x86)/Turbine/Asheron's Call"])
def test_the_installed_game_is_found_and_named(drive, server, place):
    (drive / "Turbine" / "Asheron's Call").mkdir(parents=True)  # as an uninstaller leaves it
    folder = install(drive / place)
    choice = choose_dats(Settings(server=server))
    assert (choice.folder, f"{folder}. Name others with --dats" in choice.remark) == (folder, True)


def test_it_is_not_used_without_a_server_or_in_place_of_those_named(drive):
    install(drive / "Turbine" / "Asheron's Call")
    assert choose_dats(Settings()) == (ensure_island(), "", False)
    assert choose_dats(Settings(server="play.example.org", dats=WORLD)) == (WORLD, "", False)


@pytest.mark.per_platform
def test_without_the_game_the_message_says_where_it_was_sought(drive):
    with pytest.raises(DrudgeError, match="with --dats") as fault:
        choose_dats(REMOTE)
    assert str(drive / "Turbine" / "Asheron's Call") in str(fault.value)


@pytest.mark.posix
@pytest.mark.parametrize("prefix", ["elsewhere", "Games/ac", ".local/share/bottles/bottles/AC"])
def test_other_wine_prefixes(drive, tmp_path, monkeypatch, prefix):
    monkeypatch.setenv("WINEPREFIX", str(tmp_path / "elsewhere"))
    folder = install(tmp_path / prefix / "drive_c" / "Turbine" / "Asheron's Call")
    assert choose_dats(REMOTE).folder == folder


@pytest.mark.windows
def test_the_registry_comes_first(drive, tmp_path, monkeypatch):
    import winreg

    install(drive / "Turbine" / "Asheron's Call")
    folder = install(tmp_path / "Spiele für Zoë")
    monkeypatch.setattr(
        installs, "REGISTRY_VALUES", [(KEY + " absent", "Path"), (KEY, "Absent"), (KEY, "Path")]
    )
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, KEY) as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_SZ, f"{folder}\\")
    try:
        assert choose_dats(REMOTE).folder == folder
    finally:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, KEY)


@pytest.mark.per_platform
@pytest.mark.parametrize("flags", [[], ["--dats", WORLD]], ids=["island", "another world"])
def test_a_local_realm_wins_over_the_installed_game_while_it_runs(shell, drive, flags):
    game = install(drive / "Turbine" / "Asheron's Call")
    del shell.env["DRUDGE_DATS"]
    realm, (_, server) = shell.realm(*flags)
    choice = choose_dats(Settings(server=server))
    assert (choice.folder, "--dats" in choice.remark) == (WORLD if flags else ensure_island(), bool(flags))
    realm.kill()
    realm.wait()
    assert choose_dats(Settings(server=server)).folder == game


@pytest.fixture
def foreign_server(shell, tmp_path):
    """A local server that is not known as a realm, with characters in a landblock that the island lacks."""
    world = tmp_path / "world"
    world.mkdir()
    with closing(Dats(ensure_island())) as island:
        shutil.copy(island.files["portal"].path, world)
        cells = island.files["cell"]
        records = {entry.id: cells.contents(entry) for entry in cells.entries()}
    records[0xDA55FFFF] = (0xDA55FFFF).to_bytes(4, "little") + bytes(4) + records[0xA9B4FFFF][8:]
    write_dat(world, "cell", records.items())
    del shell.env["DRUDGE_DATS"]
    _, (_, server) = shell.realm("--dats", world, "--spawn", "0xDA550019 [84 7 94.005]")
    local_realms._lock_file(int(server.partition(":")[2])).with_suffix(".dats").unlink()
    return server


def test_a_script_on_a_local_server_with_another_world_is_told_of_dats(drive, foreign_server, caplog):
    async def script():
        async with drudge.start(foreign_server, "alda", "secret"):
            pass

    with pytest.raises(DrudgeError, match=r"Alda is in cell 0xDA55.*not the practice island.*--dats"):
        asyncio.run(script())
    assert "Using the practice island" in caplog.text


@pytest.mark.parametrize("command", [["play", "--headless"], ["fleet", "--count", 1]], ids=["play", "fleet"])
def test_a_command_on_a_local_server_with_another_world_is_told_of_dats(shell, foreign_server, command):
    no_game = "from common.dat import installs as i; i.find_game = lambda: None; import drudge.__main__"
    said = shell.fails(*command, "--server", foreign_server, "--account", "alda", program=["-c", no_game])
    assert "not the practice island" in said
    assert "--dats" in said
