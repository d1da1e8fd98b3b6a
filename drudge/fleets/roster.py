"""The members of a fleet that grows and shrinks while it runs."""

from collections.abc import Container

from common.instance import Instance
from drudge.launch.processes import BotSpec, bots_roster
from services.net import config as net_config


class Roster:
    """Tells net and the bots' process who is wanted, and finds out who has gone.

    An account has gone when net has first listed it and then no longer does. Before net has listed it, its
    absence would prove nothing, so it stays on net's roster until then.
    """

    def __init__(self, instance: Instance) -> None:
        self._for_net, self._for_bots = net_config.roster(instance), bots_roster(instance)
        self._playing: dict[str, BotSpec] = {}
        self._leaving: set[str] = set()
        self._unlisted: set[str] = set()
        self._written: tuple[list[str], list[BotSpec]] | None = None

    def __len__(self) -> int:
        return len(self._playing)

    def __contains__(self, account: str) -> bool:
        return account in self._playing

    def add(self, account: str, spec: BotSpec) -> None:
        self._playing[account] = spec
        self._unlisted.add(account)

    def remove(self, account: str) -> None:
        del self._playing[account]
        self._leaving.add(account)

    def update(self, listed: Container[str] | None) -> list[str]:
        """Takes the accounts that net lists now, if known. Gives those that have gone since the last call."""
        gone = []
        if listed is not None:
            self._unlisted = {name for name in self._unlisted if name not in listed}
            gone = sorted(name for name in self._leaving - self._unlisted if name not in listed)
            self._leaving.difference_update(gone)
        wanted = [*self._playing, *sorted(self._leaving & self._unlisted)], list(self._playing.values())
        if wanted != self._written:
            self._for_bots.set(wanted[1])
            self._for_net.set(wanted[0])
            self._written = wanted
        return gone
