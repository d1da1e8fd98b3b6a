"""Commands that run a whole instance, or a bot on one."""

import math
import sys
from pathlib import Path
from typing import Any, Final

import click

from common.errors import DrudgeError
from drudge.cli import options
from drudge.cli.options import FILE, LOGIN, settings_flags, settings_from


@click.command(cls=options.WithBotArguments)
@settings_flags(*LOGIN, "character", "dats", "spawn", "instance")
@click.option("--headless", is_flag=True, help="Open no window.")
@click.option(
    "--bot", type=FILE, metavar="FILE", help="Run this file's `async def main(bot)`, and end when it does."
)
@click.option(
    "--route", type=FILE, metavar="FILE.nav", help="Walk this VirindiTank route, and end when it does."
)
@click.option(
    "--hunt", type=FILE, metavar="FILE.toml", help="Hunt as this file says, and end when the hunt does."
)
@options.allow_chat
@options.record
def play(
    headless: bool,
    bot: Path | None,
    route: Path | None,
    hunt: Path | None,
    allow_chat: bool,
    record: Path | None,
    arguments: tuple[bytes, ...],
    **flags: Any,
) -> None:
    """Play on a server, or without --server on the practice realm."""
    from drudge.launch import play

    if bot and route:
        raise DrudgeError(
            "Give --bot or --route, not both. A bot can walk a route with `await bot.run_route(FILE)`."
        )
    if hunt and (bot or route):
        raise DrudgeError("Give --hunt without --bot or --route. A hunt file names its own route.")
    _need_bot_file(arguments, bot is not None)
    spec = play.bot_spec_for(bot, route, allow_chat, hunt=hunt)
    sys.exit(play.play(settings_from(flags), headless, spec, record, options.say, arguments))


@click.command(cls=options.WithBotArguments)
@click.argument("script", metavar="FILE", type=FILE)
@settings_flags("character", "instance")
@options.allow_chat
def run(script: Path, allow_chat: bool, arguments: tuple[bytes, ...], **flags: Any) -> None:
    """Run a bot file, a .nav route or a .toml hunt on a character that is already in the world."""
    from common.instance import Instance
    from drudge.launch import child, play
    from drudge.launch.processes import BotsConfig

    route, hunt = (script if script.suffix.lower() == suffix else None for suffix in (".nav", ".toml"))
    bot = None if route or hunt else script
    _need_bot_file(arguments, bot is not None)
    spec = play.bot_spec_for(bot, route, allow_chat, flags["character"] or "", hunt)
    assert spec
    instance = Instance(settings_from(flags).instance)
    child.serve("bot", BotsConfig(instance.name, [spec], arguments=arguments), instance)


@click.command(cls=options.WithBotArguments)
@click.argument("fleet_file", metavar="[FILE.toml]", type=FILE, required=False)
@settings_flags(*LOGIN, "dats", "spawn", "instance")
@click.option("--count", type=int, metavar="N", help="Run so many numbered accounts, in place of a file.")
@click.option(
    "--bot", type=FILE, metavar="FILE|wander|hunt", help="The bot for every character that names none."
)
@click.option("--create", is_flag=True, help="Create the characters that are missing.")
@click.option("--duration", metavar="TIME", help="End after so many seconds, or after such as 10m or 1h30m.")
@click.option("--ramp", type=float, metavar="N", help="Log in so many characters a second.")
@click.option(
    "--spread", type=float, metavar="METRES", help="First run each to its own spot, at most so far away."
)
@click.option("--sims", type=int, metavar="N", help="Share the characters out among so many sim processes.")
@click.option("--label", is_flag=True, default=None, help="Put a character's name before its bot's lines.")
@click.option("--json", "as_json", is_flag=True, help="Print a report in JSON, in place of the summary.")
@options.record
def fleet(
    fleet_file: Path | None,
    count: int | None,
    bot: Path | None,
    create: bool,
    as_json: bool,
    record: Path | None,
    arguments: tuple[bytes, ...],
    **flags: Any,
) -> None:
    """Run many characters, each with its bot, as one instance."""
    from drudge.fleets.config import load_fleet
    from drudge.fleets.running import run_fleet

    settings_file = flags.pop("file")
    fleet = load_fleet(fleet_file, count, bot, create, settings_file, flags)
    _need_bot_file(arguments, any(each.spec and each.spec.bot for each in fleet.members))
    sys.exit(run_fleet(fleet, record, arguments, as_json))


@click.command()
@click.argument("recording", metavar="FILE.pcap", type=FILE)
@settings_flags("dats", "instance")
@click.option("--headless", is_flag=True, help="Open no window, and play it as fast as it goes.")
@click.option("--speed", type=click.FloatRange(0.01, 1000), help="Times the speed at which it was recorded.")
def replay(recording: Path, headless: bool, speed: float | None, **flags: Any) -> None:
    """Play a recording into the sim and the view, with no server."""
    from drudge import replay

    if speed is not None and math.isnan(speed):  # which passes any range
        raise click.BadParameter("nan is not a number.", param_hint="--speed")
    replay.replay(recording, settings_from(flags), headless, speed)


@click.command()
@click.argument("route", metavar="FILE.nav", type=FILE)
@settings_flags("character", "instance")
@click.option("--kind", type=click.Choice(["once", "circular", "linear"]), help="How it is to be walked.")
@click.option("--append", is_flag=True, help="Add to the route in the file.")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def record(route: Path, kind: str | None, append: bool, overwrite: bool, **flags: Any) -> None:
    """Write what a character that is already in the world walks as a route, until Ctrl+C."""
    from common.instance import Instance
    from common.routes.nav import RouteType
    from drudge import recording

    if append and overwrite:
        raise click.UsageError("Give --append or --overwrite, not both.")
    recording.record(
        route,
        "append" if append else "overwrite" if overwrite else "refuse",
        RouteType[kind.upper()] if kind else None,
        Instance(settings_from(flags).instance),
        flags["character"] or "",
        options.say,
    )


def _need_bot_file(arguments: tuple[bytes, ...], has_bot_file: bool) -> None:
    if arguments and not has_bot_file:
        raise click.UsageError(
            "What follows -- is for a bot file, and there is none. Name one, or leave that out."
        )


COMMANDS: Final = (play, run, record, fleet, replay)
