"""All of the relay's logic, with no socket and no clock: several sims' messages in, one sim's out."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Final

from msgspec import Struct, structs

from common.bus import topics
from common.bus.frames import MAX_FRAME_BYTES, UnreadableCommand
from common.bus.poses import TICK_SECONDS
from common.bus.relaying import wrap
from common.bus.reliable_channel import Joined, Left, Missed, Stalled
from services.relay.poses import merge_poses
from services.relay.remote_sim import STOPPED, RemoteSim

log = logging.getLogger(__name__)

_ITSELF: Final = 0  # as the sender of what the relay asks for; no client has this epoch
_MOST_TICKS_ADRIFT: Final = 2  # from the clock; within that, each snapshot is just the next tick
_STALE_TICKS: Final = 15  # after which a silent sim's poses give way to the others'
_HEALTH_TICKS: Final = 30
_LONGEST_FRAME: Final = MAX_FRAME_BYTES - 100  # leaves room for the envelope around it


class Relay:
    def __init__(self, sims: Mapping[str, list[str]], now: float) -> None:
        """`sims` gives the accounts of each, by its name."""
        self.for_clients: list[Struct] = []  # both are to be sent at once, and cleared
        self.for_sims: list[tuple[str, Struct]] = []
        self._sims = {name: RemoteSim(name, accounts) for name, accounts in sims.items()}
        self._sim_of = {account: sim for sim in self._sims.values() for account in sim.characters}
        self._began, self._tick, self._health_at = now, 0, _HEALTH_TICKS
        self._listed: set[str] = set()  # the accounts whose objects some client keeps
        self._raw_watchers: defaultdict[str, set[int]] = defaultdict(set)
        self._owed_descriptions = 0

    def from_client(self, sender: int, message: Struct) -> None:
        match message:
            case topics.Command():
                self._take_command(sender, message)
            case topics.RepeatResults(account, ids) if (
                sim := self._sim_of.get(account)
            ) and not sim.connected:
                self.for_clients += [topics.Result(account, each, "disconnected", STOPPED) for each in ids]
            case topics.Keys() | topics.ChooseCharacter() | topics.RepeatResults():
                if sim := self._sim_of.get(message.account):
                    self._pass_on(sim, sender, message)
            case UnreadableCommand():
                why = f"The sim cannot read that command: {message.why}."
                self.for_clients.append(topics.Result(message.account, message.id, "refused", why))
            case topics.Describe():
                self._describe(sender, message)
            case Stalled():
                self._tell_sims(topics.RelayedPresence(sender, "stalled"))
            case Joined(fresh=False):
                self._tell_sims(topics.RelayedPresence(sender, "back"))
            case Left():
                self._tell_sims(topics.RelayedPresence(sender, "left"))
                for watchers in self._raw_watchers.values():
                    watchers.discard(sender)

    def from_sim(self, name: str, message: Struct, now: float) -> None:
        sim = self._sims[name]
        match message:
            case topics.Snapshot():
                if sim.held is not None:  # it is a tick ahead of another, and does not wait any longer
                    self._publish_tick(now)
                sim.snapshot, sim.held = message, []
            case Joined() | Missed():
                log.info("%s %s.", name, "has been out of hearing" if sim.connected else "has started")
                sim.connected, sim.stalled = True, False
                self._catch_up(sim)
            case Stalled():
                log.info("%s has stalled.", name)
                sim.stalled, sim.owed_descriptions = True, 0
            case Left():
                log.info("%s has ended.", name)
                if sim.held is not None:
                    self._publish_tick(now)
                self.for_clients += sim.end()
            case _ if sim.held is not None:  # the snapshot that shows its effect goes first
                sim.held.append(message)
                return
            case _:
                self._publish(sim, message)
                return
        ticked = [
            each.held is not None for each in self._sims.values() if each.running or each.held is not None
        ]
        if ticked and all(ticked):
            self._publish_tick(now)
        self._end_descriptions()

    # Towards the sims

    def _take_command(self, sender: int, command: topics.Command[Any]) -> None:
        def answer(failure: topics.Failure | None, detail: str = "") -> None:
            self.for_clients.append(topics.Result(command.account, command.id, failure, detail))

        if not (sim := self._sim_of.get(command.account)):
            return answer("disconnected", "No such account.")
        if isinstance(command, topics.WatchRaw):  # it outlasts a visit, and so a sim too
            self._raw_watchers[command.account].add(sender)
            if command.account not in sim.met:
                return answer(None)
        if not sim.connected:
            return answer("disconnected", "The character is not in the world.")
        if not self._pass_on(sim, sender, command):
            return answer("refused", "The command is too long.")
        return sim.asked(command)

    def _pass_on(self, sim: RemoteSim, sender: int, message: Struct) -> bool:
        relayed = wrap(sender, message)
        if passes := sim.connected and len(relayed.frame) <= _LONGEST_FRAME:
            self.for_sims.append((sim.name, relayed))
        return passes

    def _tell_sims(self, message: Struct) -> None:
        self.for_sims += [(sim.name, message) for sim in self._sims.values() if sim.connected]

    def _describe(self, sender: int, asked: topics.Describe) -> None:
        wanted = set(self._sim_of) if asked.accounts is None else self._sim_of.keys() & asked.accounts
        self._listed |= wanted
        of_everyone = asked.others or asked.accounts is None
        for sim in self._sims.values():
            own = tuple(account for account in sim.characters if account in wanted)
            if own or of_everyone:
                self._pass_on(sim, sender, topics.Describe(own, of_everyone))
            if of_everyone:
                # From memory, so that they come in the fleet's order, and none is missing while a sim is.
                self.for_clients += sim.characters.values()
                sim.owed_descriptions += sim.running
        self._owed_descriptions += of_everyone
        self._end_descriptions()

    def _catch_up(self, sim: RemoteSim) -> None:
        """Asks again for whatever our clients may have missed of this sim."""
        listed = tuple(account for account in sim.characters if account in self._listed)
        self._pass_on(sim, _ITSELF, topics.Describe(listed))
        sim.owed_descriptions = 1
        for account, numbers in sim.unanswered.items():
            if numbers:
                self._pass_on(sim, _ITSELF, topics.RepeatResults(account, tuple(numbers)))

    # Towards the clients

    def _publish_tick(self, now: float) -> None:
        by_clock = int((now - self._began) / TICK_SECONDS)
        self._tick = min(max(self._tick + 1, by_clock - _MOST_TICKS_ADRIFT), by_clock + _MOST_TICKS_ADRIFT)
        ticked = [(sim, sim.held) for sim in self._sims.values() if sim.held is not None]
        for sim, _ in ticked:
            sim.merged_at, sim.held = self._tick, None
        sims = sorted(self._sims.values(), key=lambda sim: self._tick - sim.merged_at > _STALE_TICKS)
        snapshots = [(sim.snapshot, sim.guids.values()) for sim in sims if sim.snapshot]
        poses = merge_poses([(snapshot.poses, hosted) for snapshot, hosted in snapshots])
        longest = max(snapshot.tick_seconds for snapshot, _ in snapshots)
        self.for_clients.append(topics.Snapshot(self._tick, poses, longest))
        for sim, held in ticked:
            for message in held:
                self._publish(sim, message)
        if self._tick >= self._health_at:
            self._health_at = self._tick + _HEALTH_TICKS
            lateness = max((sim.health.lateness for sim in sims), key=sum)
            self.for_clients.append(topics.SimHealth(self._links(), lateness))

    def _publish(self, sim: RemoteSim, message: Struct) -> None:
        match message:
            case topics.SimHealth():
                sim.health = topics.SimHealth(message.links, message.lateness or sim.health.lateness)
                return
            case topics.Described():
                sim.owed_descriptions = max(sim.owed_descriptions - 1, 0)  # a direct client may have asked
                self._end_descriptions()
                return
            case topics.CharacterInfo(account=account) if account not in sim.met:
                for watcher in self._raw_watchers[account]:  # who cannot tell that this sim is new
                    self._pass_on(sim, watcher, topics.WatchRaw(account=account))
            case topics.ActiveEnchantments():
                moved = tuple(self._by_our_ticks(sim, each) for each in message.enchantments)
                message = structs.replace(message, enchantments=moved)
            case topics.EnchantmentRemoved():
                message = structs.replace(message, enchantment=self._by_our_ticks(sim, message.enchantment))
        sim.note(message)
        self.for_clients.append(message)

    def _by_our_ticks(self, sim: RemoteSim, enchantment: topics.EnchantmentInfo) -> topics.EnchantmentInfo:
        ahead = (sim.merged_at - sim.snapshot.tick) * TICK_SECONDS if sim.snapshot else 0.0
        return structs.replace(enchantment, started_at=enchantment.started_at + ahead)

    def _end_descriptions(self) -> None:
        if self._owed_descriptions and not any(sim.owed_descriptions for sim in self._sims.values()):
            self.for_clients.append(topics.SimHealth(self._links()))
            self.for_clients += [topics.Described(len(self._sim_of))] * self._owed_descriptions
            self._owed_descriptions = 0

    def _links(self) -> list[topics.LinkFigures]:
        return [link for sim in self._sims.values() for link in sim.health.links]
