"""The whole sim, with no socket and no clock: messages and ticks in, messages out."""

import logging
from typing import Final

from msgspec import Struct

from common.bus import topics
from common.bus.frames import UnreadableCommand
from common.bus.reliable_channel import Joined, Left, Missed, Stalled
from common.dat.library import Dats
from common.faults import log_fault
from services.sim.character.account import HostedAccount, SimServices
from services.sim.character.pacing import FLEET_RATE, Pacer
from services.sim.features import FEATURES
from services.sim.motion.motion_world import MotionWorld
from services.sim.navigation.planner import Planner
from services.sim.physics.space import Space
from services.sim.portals.portal_map import PortalMap
from services.sim.world.game_object import GameObject
from services.sim.world.object_table import ObjectTable

log = logging.getLogger(__name__)

LOADING_SECONDS: Final = 0.005  # of each tick
_LOADING_SECONDS_IN_PORTAL_SPACE: Final = 0.02
_HEALTH_TICKS: Final = 30


class Simulation:
    def __init__(
        self, dats: Dats, report_interval: float | None = 0.2, stream_land: bool = True, sims: int = 1
    ) -> None:
        """With no `report_interval`, characters are only watched.

        Without `stream_land`, land is loaded whole when it is first touched, so that no clock has any say.
        It is one of so many `sims`, which share the limit on chat.
        """
        self.for_net: list[Struct] = []  # to be sent at once, and cleared
        self.motion_world = MotionWorld(dats, Space(dats))
        self.table = ObjectTable(self.motion_world, self._thing_changed)
        self._planner = Planner(self.motion_world.space)
        self.portals = PortalMap()
        self.accounts: dict[str, HostedAccount] = {}
        self._stream_land = stream_land
        self._events: list[Struct] = []
        self._services = SimServices(
            self.table,
            self._planner,
            self.portals,
            Pacer(FLEET_RATE.share(sims), lambda: self.motion_world.now),
            FEATURES,
            self._events.append,
            self.for_net.append,
            report_interval,
        )
        self._asked_to_enter: set[str] = set()
        self._awaits_accounts = False  # a new net has yet to list them, and some must not pass for all
        self._links: list[topics.LinkFigures] = []
        self._lateness: list[float] = []

    def from_net(self, message: Struct) -> None:
        try:
            self._from_net(message)
        except Exception as error:
            log_fault(log, error, f"handling {type(message).__name__}")

    def from_client(self, sender: int, message: Struct) -> None:
        try:
            self._from_client(sender, message)
        except Exception as error:
            why = log_fault(log, error, f"handling {type(message).__name__}")
            if isinstance(message, topics.Command):
                self._events.append(topics.Result(message.account, message.id, "refused", why))

    def _from_net(self, message: Struct) -> None:
        match message:
            case topics.Received():
                if account := self.accounts.get(message.account):
                    account.receive(message.messages)
            case topics.LinkChanged() if message.account in self.accounts or not self._awaits_accounts:
                self._meet(message).link_changed(message)
            case topics.CharactersOffered():
                if account := self.accounts.get(message.account):
                    account.lobby.offered(message)
            case topics.NetHealth():
                self._links, self._awaits_accounts = message.links, False
                if any(link.account not in self.accounts for link in message.links):
                    self._events.append(topics.SimHealth(message.links))  # says how many are to come
                for link in message.links:
                    self._meet(topics.LinkChanged(link.account, link.state, link.name, link.detail))
                self._forget_all_but({link.account for link in message.links})
            case Stalled() | Joined(fresh=False):
                log.info("Net %s.", "has stalled" if isinstance(message, Stalled) else "is back")
                for account in self.accounts.values():
                    account.net_stalled(isinstance(message, Stalled))
            case Joined() | Missed():
                # We cannot know what the server has said, so each character enters anew.
                self._asked_to_enter.clear()
                self._awaits_accounts = True
                for account in self.accounts.values():
                    account.link_changed(topics.LinkChanged(account.name, "connecting"))
                    account.net_is_there(True)
            case Left():
                for account in self.accounts.values():
                    account.net_is_there(False)

    def _from_client(self, sender: int, message: Struct) -> None:
        match message:
            case topics.Keys():
                if account := self.accounts.get(message.account):
                    account.take_keys(sender, message)
            case topics.Command():
                if account := self.accounts.get(message.account):
                    account.take_command(sender, message)
                else:
                    self._events.append(
                        topics.Result(message.account, message.id, "disconnected", "No such account.")
                    )
            case topics.ChooseCharacter():
                if account := self.accounts.get(message.account):
                    account.lobby.choose(message)
            case UnreadableCommand():
                why = f"The sim cannot read that command: {message.why}."
                self._events.append(topics.Result(message.account, message.id, "refused", why))
            case topics.Describe(accounts=tuple(names), others=False):
                for name in names:
                    if account := self.accounts.get(name):
                        account.describe(with_objects=True)
            case topics.Describe():
                for name, account in self.accounts.items():
                    account.describe(message.accounts is None or name in message.accounts)
                self._events += [topics.SimHealth(self._links), topics.Described(len(self.accounts))]
            case topics.RepeatResults():
                if account := self.accounts.get(message.account):
                    account.repeat_results(message.ids)
            case Stalled() | Joined(fresh=False):
                log.info("A script or view %s.", "has stalled" if isinstance(message, Stalled) else "is back")
                for account in self.accounts.values():
                    account.sender_stalled(sender, isinstance(message, Stalled))
            case Left():
                for account in self.accounts.values():
                    account.sender_left(sender)

    def tick(self, last_tick_seconds: float = 0.0, lateness: float = 0.0) -> list[Struct]:
        """Step 1/30 s. Gives the messages for views and bots: a snapshot, then what has happened."""
        if self._stream_land:
            self._load_land()
        self.table.tick()
        self._planner.advance()  # first, so that a short way that has just been asked for is taken at once
        now = self.motion_world.now
        for account in self.accounts.values():
            account.tick(now)
        self._lateness.append(lateness)
        if self.motion_world.ticks % _HEALTH_TICKS == 0:
            self._events.append(topics.SimHealth(self._links, tuple(self._lateness)))
            self._lateness.clear()
        messages = [
            topics.Snapshot(self.motion_world.ticks, bytes(self.table.poses), last_tick_seconds),
            *self._events,
        ]
        self._events.clear()
        return messages

    def _load_land(self) -> None:
        actors = [account.actor for account in self.accounts.values() if account.actor]
        settled = all(actor.settled for actor in actors)
        budget = LOADING_SECONDS if settled else _LOADING_SECONDS_IN_PORTAL_SPACE
        self.motion_world.space.stream({actor.body.cell for actor in actors}, budget)

    def _meet(self, link: topics.LinkChanged) -> HostedAccount:
        """ACE describes the world only on entering it, so each account that is new to us must enter."""
        name = link.account
        if name not in self.accounts:
            self.accounts[name] = HostedAccount(name, self._services)
        if name not in self._asked_to_enter:
            self._asked_to_enter.add(name)
            self.for_net.append(topics.EnterWorld(name))
            under_way = link.state in ("entering", "in_world")  # a visit that began without us
            self.accounts[name].link_changed(
                topics.LinkChanged(name, "leaving", link.name) if under_way else link
            )
        return self.accounts[name]

    def _forget_all_but(self, names: set[str]) -> None:
        """Net has dropped the others, as it does with the users that a load test takes away."""
        for name in sorted(self.accounts.keys() - names):
            if not self.accounts[name].character:
                self.accounts.pop(name).link_changed(
                    topics.LinkChanged(name, "offline", detail="Logged off.")
                )
                self._asked_to_enter.discard(name)

    def _thing_changed(self, thing: GameObject) -> None:
        for name in sorted(thing.seen_by):
            if character := self.accounts[name].character:
                character.known_objects.relist(thing)
