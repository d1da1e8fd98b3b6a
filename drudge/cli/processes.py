"""Commands for single processes, and for looking at and ending an instance."""

import json
import logging
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Final

import click

from common.errors import DrudgeError
from common.instance import Instance
from common.text import printable
from drudge.cli import options
from drudge.cli.options import FILE, LOGIN, say, settings_flags, settings_from


@click.command()
@settings_flags(*LOGIN, "character", "dats", "instance")
@options.record
def net(record: Path | None, **flags: Any) -> None:
    """Run the net process alone. Without --server it looks for `drudge realm` on this machine."""
    from common.settings import parse_server
    from drudge.launch import child, configs
    from services.net.config import NetConfig

    settings = settings_from(flags)
    host, port = parse_server(settings.server or "127.0.0.1")
    dats, account = configs.dats_folder(settings), configs.account(settings)
    config = NetConfig(settings.instance, host, port, [account], dats, str(record or ""))
    child.serve("net", config, Instance(settings.instance))


@click.command()
@settings_flags("server", "dats", "instance")
def sim(**flags: Any) -> None:
    """Run the sim process alone."""
    from drudge.launch import child, configs

    settings = settings_from(flags)
    config = configs.sim(settings, configs.dats_folder(settings), configs.WINDOW_REPORT_INTERVAL)
    child.serve("sim", config, Instance(settings.instance))


@click.command()
@settings_flags("character", "dats", "instance")
@click.option(
    "--screenshot", type=FILE, metavar="FILE.png", help="Save the present scene once it is loaded, and exit."
)
def view(screenshot: Path | None, **flags: Any) -> None:
    """Open a window on a running instance. Closing it leaves the character in the world."""
    from drudge.launch import child, configs, logs

    settings = settings_from(flags)
    # What the sim plays on counts, unless the flag says otherwise; and any of its characters will do.
    dats = configs.dats_folder(settings) if flags["dats"] else ""
    config = configs.view(settings, dats, flags["character"] or "", str(screenshot or ""))
    if screenshot:
        from services.view.process import run

        logs.start(None)
        run(config, threading.Event())
    else:
        child.serve("view", config, Instance(settings.instance))


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65534), default=9000, help="It takes this one and the next; 0 for any."
)
@settings_flags("dats", "spawn")
@click.option(
    "--max-sessions", type=click.IntRange(1), default=128, help="How many may be logged in at once."
)
def realm(port: int, max_sessions: int, **flags: Any) -> None:
    """Run the practice realm alone, on this machine's loopback address."""
    from drudge.launch import configs, console, local_realms, logs
    from practice_realm.server.process import run

    settings = settings_from(flags | {"server": ""})
    dats, stop = configs.dats_folder(settings), threading.Event()
    logs.start(None)
    with console.on_console_close(stop.set), console.stop_on_signals(stop), ExitStack() as stack:

        def listening(port: int) -> None:
            stack.enter_context(local_realms.announce(port, Path(dats)))
            click.echo(f"The practice realm listens on 127.0.0.1:{port}")

        run(configs.realm(settings, dats, port, max_sessions), stop, listening)


@click.command()
@settings_flags("instance")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(as_json: bool, **flags: Any) -> None:
    """Show an instance's processes and characters."""
    from common.coordinates import loc_text
    from drudge.launch.status import query_sim

    instance = _instance_from(flags)
    replica = query_sim(instance) if instance.pids.get("sim") else None
    characters = [(c, replica.position_of(c.guid)) for c in replica.characters.values()] if replica else []
    running = instance.pids.running()
    if as_json:
        shown = ("net", "sim", *(name for name in running if name.startswith("sim-")), "view")
        processes = {name: {"pid": running[name]} for name in shown if name in running}
        rows = [
            {"name": c.name or c.account, "state": c.state}
            | {field: getattr(at, field, None) for field in ("cell", "x", "y", "z", "heading")}
            for c, at in characters
        ]
        click.echo(json.dumps({"processes": processes, "characters": rows}))
        return
    listed = ", ".join(f"{name} (pid {pid})" for name, pid in running.items())
    click.echo(f"Instance '{instance.name}': {listed or 'not running'}")
    for character, at in characters:
        where = loc_text(at) if at else character.detail
        click.echo(printable(f"{character.name or character.account}: {character.state}  {where}".rstrip()))
    click.echo(f"Logs: {instance.folder}")


@click.command()
@settings_flags("instance")
def stop(**flags: Any) -> None:
    """Log off, and end all of an instance's processes."""
    from drudge.launch import logs
    from drudge.launch.stopping import stop_instance

    instance = _instance_from(flags)
    if not instance.pids.running():
        say(f"Instance '{instance.name}' is not running.")
        return
    try:
        logs.start(instance.log_file("stop"))
    except DrudgeError:  # the disk may be full
        logs.start(None)
    stop_instance(instance, logging.getLogger(__name__))


COMMANDS: Final = (net, sim, view, realm, status, stop)


def _instance_from(flags: dict[str, Any]) -> Instance:
    """A settings file that was spoilt while an instance runs must not keep anyone from stopping that."""
    from common.user_toml import convert

    if flags["instance"]:
        return Instance(convert("instance", flags["instance"], str, Path.cwd()))
    try:
        return Instance(settings_from(flags).instance)
    except DrudgeError as error:
        raise DrudgeError(
            f"{error}\nTo go on without the settings, add `--instance default` or its name."
        ) from None
