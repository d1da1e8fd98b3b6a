"""Prints what a bot sees of its character at some lines of a recording.

    python scripts/character_state.py DATS FILE.jsonl LINE...

The recording goes through the real sim and the bus's encoding to a Bot. For each LINE, counted from 1, this
prints one JSON object in the shape of the `state` in the notes of tests/data/gameplay/sessions.
"""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Final

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from common.bus import frames, topics
from common.bus.replica import WorldReplica
from common.dat.library import Dats
from common.errors import DrudgeError
from common.handlers import Dispatcher
from common.text import printable
from common.user_paths import user_path
from drudge import Bot, Stat
from drudge.bots.echo_guard import EchoGuard
from drudge.bots.session import CharacterSession
from drudge.replay import Playback
from services.net.capture.reading import read_capture

ACCOUNT: Final = "recorded"
MODES: Final = {"peace": 1, "melee": 2, "missile": 4, "magic": 8}
TRAINING: Final = {"untrained": 1, "trained": 2, "specialized": 3}


def figures(stat: Stat) -> dict[str, int]:
    return {"current": stat.current, "base": stat.base, "ranks": stat.ranks, "xp": stat.xp}


def vitals(bot: Bot) -> object:
    now = {"health": bot.health, "stamina": bot.stamina, "mana": bot.mana}
    return {
        name: figures(stat) | {"current": now[name].current, "max": now[name].maximum}
        for name, stat in bot.vitals.items()
    }


def skills(bot: Bot) -> object:
    return {s.id: [s.current, s.base, TRAINING[s.training], s.ranks, s.xp] for s in bot.skills.values()}


def enchantments(bot: Bot) -> object:
    return [
        {"spell": each.spell, "category": each.category, "power": each.power, "caster": each.caster}
        for each in bot.enchantments
    ]


def possessions(bot: Bot) -> object:
    """A bot is told only whether an item is wielded, so the place comes from its private description."""
    return [
        {
            "guid": item.guid,
            "wcid": item._info.weenie_class,
            "name": item.name,
            "container": item.container,
            "stack": None if item._weenie.stack_size is None else item.count,
            "wielded": item._item.location or None,
        }
        for item in sorted(bot.inventory, key=lambda item: item.guid)
    ]


def fellowship(bot: Bot) -> object:
    if not (joined := bot.fellowship):
        return None
    return {
        "name": joined.name,
        "leader": joined.leader.guid,
        "members": [each.guid for each in joined.members],
    }


def trade(bot: Bot) -> object:
    if not (current := bot.current_trade):
        return None
    offered = sorted(item.guid for item in current.mine)
    return {"partner": current.partner_guid, "offered": offered, "accepted": current.accepted}


KEYS: Final[dict[str, Callable[[Bot], object]]] = {
    "possessions": possessions,
    "burden": lambda bot: bot.burden,
    "capacity": lambda bot: bot.capacity,
    "coins": lambda bot: bot.pyreals,
    "level": lambda bot: bot.level,
    "total_xp": lambda bot: bot.total_xp,
    "unspent_xp": lambda bot: bot.unspent_xp,
    "skill_credits": lambda bot: bot.skill_credits,
    "vitals": vitals,
    "attributes": lambda bot: {name: figures(stat) for name, stat in bot.attributes.items()},
    "skills": skills,
    "enchantments": enchantments,
    "combat_mode": lambda bot: MODES[bot.mode],
    "fellowship": fellowship,
    "trade": trade,
    "vitae": lambda bot: bot.vitae,
    "spells": lambda bot: [spell.id for spell in bot.spells],
}


class WatchedCharacter:
    """A sim with no server, and a bot that listens to it."""

    def __init__(self, dats: Dats, recording: Path) -> None:
        self._playback = Playback(recording, dats)
        self._replica = replica = WorldReplica(lambda _: None)
        replica.apply(topics.CharacterInfo(ACCOUNT))
        self._session = CharacterSession(ACCOUNT, replica, lambda _: None, lambda: 0.0, "", EchoGuard())
        self.bot = Bot(self._session)
        self._session.handlers = Dispatcher([self.bot])

    def receive(self, data: bytes) -> None:
        """Each message gets a tick of its own, since a recording need not say when it came."""
        self._playback.deliver(ACCOUNT, data)
        for sent in self._playback.tick():
            message = frames.read_body(*frames.open_envelope(frames.pack(sent, 1, 1, 1)))
            self._replica.apply(message)
            if getattr(message, "account", None) == ACCOUNT:
                self._session.take(message)

    def state(self) -> str:
        return json.dumps({key: value_of(self.bot) for key, value_of in KEYS.items()})


def states(dats: Dats, recording: Path, lines: list[int]) -> list[str]:
    """The state after each of these lines, as JSON."""
    character, last = WatchedCharacter(dats, recording), 0
    waiting = sorted(set(lines), reverse=True)
    found: dict[int, str] = {}
    for message in read_capture(recording):
        if not message.line:
            raise DrudgeError(f"{recording} is a packet capture, which has no lines. Give its .jsonl file.")
        while waiting and waiting[-1] < message.line:
            found[waiting.pop()] = character.state()
        if not waiting:
            break
        if message.direction == "s2c":
            character.receive(message.data)
        last = message.line
    if waiting and waiting[0] > last:
        raise DrudgeError(f"{recording} has no message after line {last}, so it has no line {waiting[0]}.")
    return [found.get(line) or character.state() for line in lines]


def line_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"a line is a whole number from 1 up, not {text!r}")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dats", metavar="DATS", help="the folder with the server's two DAT files")
    parser.add_argument("recording", metavar="FILE.jsonl", help="one client's messages, one a line")
    parser.add_argument("lines", metavar="LINE", type=line_number, nargs="+")
    arguments = parser.parse_args()
    try:
        with closing(Dats(user_path(arguments.dats))) as dats:
            print(*states(dats, user_path(arguments.recording), arguments.lines), sep="\n")
    except DrudgeError as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
