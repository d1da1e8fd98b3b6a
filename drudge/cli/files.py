"""Commands that read a file or a string and print what is in it."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from common.errors import DrudgeError
from drudge.cli.options import FILE, say, settings_flags, settings_from

if TYPE_CHECKING:
    from common.world.static_world import StaticWorld

_MAX_INPUT_BYTES: Final = 64 << 20


@click.command()
@click.argument("capture", metavar="FILE", type=FILE)
def decode(capture: Path) -> None:
    """Print a JSON line for each game message in a pcap, pcapng or JSON-lines capture."""
    from drudge.launch import logs
    from services.net.capture.decode import decode_lines

    logs.start(None)
    for line in decode_lines(capture):
        sys.stdout.write(line + "\n")


@click.command(context_settings={"ignore_unknown_options": True})  # a place may hold negative numbers
@click.argument("words", metavar="PLACE", nargs=-1, required=True)
@settings_flags("dats")
def where(words: tuple[str, ...], **flags: Any) -> None:
    """Print a /loc string or map coordinates as JSON. With -, one for each line of standard input."""
    from common.dat.library import Dats
    from common.world.static_world import StaticWorld
    from drudge.launch import configs

    world = StaticWorld(Dats(configs.dats_folder(settings_from(flags | {"server": ""}))))
    if words != ("-",):
        click.echo(json.dumps(_describe_place(" ".join(words), world)))
        return
    faults = 0
    for number, line in enumerate(_standard_input().split("\n"), 1):
        try:
            if line.strip():
                click.echo(json.dumps(_describe_place(line, world)))
        except DrudgeError as error:
            say(f"drudge: line {number}: {error}")
            faults += 1
    sys.exit(1 if faults else 0)


def _standard_input() -> str:
    from common.text import decode_user_text

    data = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1)
    if len(data) > _MAX_INPUT_BYTES:
        raise DrudgeError(f"The input is over {_MAX_INPUT_BYTES:,} bytes. Give it in parts.")
    return decode_user_text(data)


def _describe_place(text: str, world: "StaticWorld") -> dict[str, object]:
    from common.coordinates import map_text, parse_place

    at, on_ground = parse_place(text)
    ground = world.height_at(*at.world[:2])
    z = ground if on_ground else at.z
    return {"cell": at.cell, "x": at.x, "y": at.y, "z": z, "map": map_text(at), "ground": ground}


@click.command()
@click.argument("file", metavar="FILE.nav", type=FILE)
def route(file: Path) -> None:
    """Print a VirindiTank route as JSON."""
    import msgspec

    from common.routes.nav import read_route

    click.echo(json.dumps(msgspec.to_builtins(read_route(file))))


@click.command()
@click.argument("file", metavar="FILE.utl", type=FILE)
def loot(file: Path) -> None:
    """Print a VirindiTank loot profile as JSON."""
    import msgspec

    from drudge.loot.utl import read_utl

    click.echo(json.dumps(msgspec.to_builtins(read_utl(file), enc_hook=str)))


@click.group()
def dat() -> None:
    """Check and look into DAT files."""


@dat.command()
@click.argument("folder", metavar="DIR", type=FILE)
def check(folder: Path) -> None:
    """Read every record of the kinds that Drudge knows. Exits 0 only if all were read to their last byte."""
    from drudge import dat_tools

    sys.exit(0 if dat_tools.check(folder) else 1)


@dat.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.argument("id")
def show(folder: Path, id: str) -> None:
    """Print one record as JSON."""
    from drudge import dat_tools

    click.echo(dat_tools.show(folder, id))


COMMANDS: Final = (decode, where, route, loot, dat)
