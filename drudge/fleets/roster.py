"""The members of a fleet that grows and shrinks while it runs."""

from collections.abc import Container
from typing import Final

from common.instance import Instance
from drudge.launch.processes import BotSpec, bots_roster
from services.net import config as net_config

# Seconds for which a character outstays its bot. Were it logged off first, the bot would report a failure.
HEAD_START: Final = 0.5


class Roster:
    """Tells net and the bots' process who is wanted, and finds out who has gone.

    An account has gone when net has first listed it and then no longer does. Before net has listed it, its
    absence would prove nothing, so it stays on net's roster until then.
    """

    def __init__(self, instance: Instance) -> None:
        self._for_net, self._for_bots = net_config.roster(instance), bots_roster(instance)
        self._playing: dict[str, BotSpec] = {}
        self._leaving: dict[str, float] = {}  # and when net may be told
        self._unlisted: set[str] = set()
        self._written: tuple[list[str], list[BotSpec]] | None = None

    def __len__(self) -> int:
        return len(self._playing)

    def __contains__(self, account: str) -> bool:
        return account in self._playing

    def add(self, account: str, spec: BotSpec) -> None:
        self._playing[account] = spec
        self._unlisted.add(account)

    def remove(self, account: str, now: float) -> None:
        del self._playing[account]
        self._leaving[account] = now + HEAD_START

    def update(self, listed: Container[str] | None, now: float) -> list[str]:
        """Takes the accounts that net lists now, if known. Gives those that have gone since the last call."""
        if listed is not None:
            self._unlisted = {name for name in self._unlisted if name not in listed}
        staying = {name for name, due in self._leaving.items() if now < due or name in self._unlisted}
        gone = sorted(
            name for name in self._leaving.keys() - staying if listed is not None and name not in listed
        )
        for name in gone:
            del self._leaving[name]
        wanted = [*self._playing, *sorted(staying)], list(self._playing.values())
        if wanted != self._written:
            self._for_bots.set(wanted[1])
            self._for_net.set(wanted[0])
            self._written = wanted
        return gone
