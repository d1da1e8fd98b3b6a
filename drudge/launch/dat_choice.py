"""Which DAT files to play on: those named, a local realm's, the installed game's or the island's."""

import ipaddress
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from common.dat import installs
from common.dat.library import Dats
from common.errors import DrudgeError
from common.settings import Settings, parse_server
from common.text import printable
from drudge.launch import local_realms
from practice_realm.island import ensure_island

if TYPE_CHECKING:
    from common.bus.replica import WorldReplica


class DatChoice(NamedTuple):
    folder: Path
    remark: str = ""  # for the user, where the choice may surprise them
    island_is_a_guess: bool = False


def choose_dats(settings: Settings) -> DatChoice:
    """Raises DrudgeError if the chosen files do not open."""
    choice = _choose(settings)
    with closing(Dats(choice.folder)) as dats:
        dats.region()
        dats.iterations()
    return choice


def _choose(settings: Settings) -> DatChoice:
    if settings.dats or not settings.server:
        return DatChoice(settings.dats or ensure_island())
    host, port = parse_server(settings.server)
    local = _is_loopback(host)
    if local and (folder := local_realms.dats_of(port)):
        if folder == ensure_island():
            return DatChoice(folder)
        return DatChoice(folder, f"Using the realm's DAT files in {folder}. Name others with --dats.")
    if folder := installs.find_game():
        return DatChoice(folder, f"Found the game's DAT files in {folder}. Name others with --dats.")
    absent = f"They are not in {installs.where_we_look()}."
    if not local:
        raise DrudgeError(
            f"A server needs the game's DAT files. {absent} "
            "Name the folder that has client_portal.dat with --dats."
        )
    remark = (
        f"Using the practice island in place of the game's DAT files. {absent} "
        "If the server has another world, name the folder that has its client_portal.dat with --dats."
    )
    return DatChoice(ensure_island(), remark, island_is_a_guess=True)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class IslandCheck:
    """If the island's files were only a guess, raises once the server puts a character outside them."""

    def __init__(self, choice: DatChoice) -> None:
        self._island = Dats(choice.folder) if choice.island_is_a_guess else None

    def check(self, replica: "WorldReplica") -> None:
        if not self._island:
            return
        for character in replica.characters.values():
            if (at := replica.position_of(character.guid)) and not (
                self._island.env_cell(at.cell) if at.indoors else self._island.landblock(at.cell >> 16)
            ):
                raise DrudgeError(
                    f"{printable(character.name)} is in cell 0x{at.cell:08X}, so this server's world is not "
                    "the practice island. Name the folder that has its client_portal.dat with --dats."
                )
