"""Fighting, and dying."""

import asyncio
from dataclasses import dataclass, field
from typing import get_args

from common.bus import topics
from common.handlers import on
from drudge.bots import arguments, targets
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.targets import Target
from drudge.bots.verbs.base import PATIENCE, Verbs
from drudge.bots.world import Place, WorldObject, place_of

_FIGHTING = targets.Purpose(
    lambda thing: thing.kind in ("monster", "player") and not thing.dead, strictly=True
)


@dataclass(frozen=True)
class Damage(Event):
    """The character has dealt or taken damage. The server gives no figure for a killing blow."""

    amount: int
    taken: bool
    name: str  # of the other
    attacker: WorldObject | None  # None if several of that name could be meant
    victim: WorldObject | None
    kind: str  # such as "slashing"; empty for a spell
    critical: bool
    spell: str


@dataclass(frozen=True)
class Killed(Event):
    """A creature has died. As an event it comes only for the character's own kills."""

    object: WorldObject
    name: str
    mine: bool  # the last blow was the character's
    text: str
    _session: CharacterSession = field(repr=False, compare=False)

    async def corpse(self, *, timeout: float | None = PATIENCE) -> WorldObject | None:
        """Its corpse, once it has fallen. None if it left none, or that is no longer in view."""
        session = self._session
        async with session.deadline(timeout, f"waiting for the corpse of {self.name}"):
            while True:
                known = session.replica.objects[session.account].values()
                if found := next((info for info in known if info.corpse_of == self.object.guid), None):
                    return WorldObject(session.replica, session.account, found)
                if not (self.object.exists and self.object.dead):  # the corpse comes before the creature goes
                    return None
                await asyncio.sleep(0.05)


@dataclass(frozen=True)
class Died(Event):
    position: Place  # where the corpse will lie
    killer: WorldObject | None
    text: str


class CombatVerbs(Verbs):
    @property
    def mode(self) -> topics.Mode:
        """'peace', 'melee', 'missile' or 'magic'."""
        return self._state(topics.CombatState).mode

    @property
    def dead(self) -> bool:
        """From the killing blow until the character is back on its feet at the life stone."""
        return self._state(topics.CombatState).dead

    async def wait_alive(self, *, timeout: float | None = None) -> None:
        """Wait until the character is in the world and not dead."""
        async with self._session.deadline(timeout, "waiting to be alive"):
            while self.dead or self._session.info.state != "in_world":
                await asyncio.sleep(0.1)
                await self._session.in_world()

    async def set_mode(self, mode: topics.Mode, *, timeout: float | None = PATIENCE) -> None:
        """Enter a mode that suits what is wielded, or peace."""
        mode = arguments.choice("mode", mode, get_args(topics.Mode))
        await self._do(topics.SetMode(mode, account=self.account), f"entering {mode} mode", timeout)

    async def select(self, target: Target, *, timeout: float | None = PATIENCE) -> float | None:
        """Give a creature's `health`, and keep that current until another is selected. None selects none."""
        async with self._session.deadline(timeout, f"selecting {target}"):
            guid = 0 if target is None else await targets.guid_of(self._session, target, targets.FOLLOWING)
            return await self._session.perform(topics.Select(guid, account=self.account))

    async def attack(
        self,
        target: Target,
        height: topics.Height = "middle",
        power: float = 0.5,
        *,
        timeout: float | None = None,
    ) -> Killed:
        """Close in and fight it with the wielded weapon until it is dead, by anyone's hand."""
        height = arguments.choice("height", height, get_args(topics.Height))
        power = arguments.number("power", power, most=1.0)
        async with self._session.deadline(timeout, f"attacking {target}"):
            guid = await targets.guid_of(self._session, target, _FIGHTING)
            text = await self._session.perform(topics.Attack(guid, height, power, account=self.account))
        return self._kill(guid, "", text)

    @on(topics.CombatReport)
    def _combat_reported(self, report: topics.CombatReport) -> None:
        if (report.outcome, report.vital) == ("damaged", "health"):
            parties = report.name, self._party(report.source), self._party(report.target)
            how = report.damage_type, report.critical, report.spell
            self._session.emit(Damage(report.amount, report.target == self.guid, *parties, *how))

    @on(topics.CreatureKilled)
    def _creature_killed(self, news: topics.CreatureKilled) -> None:
        self._session.emit(self._kill(news.guid, news.name, news.text))

    @on(topics.CharacterDied)
    def _character_died(self, news: topics.CharacterDied) -> None:
        self._session.emit(Died(place_of(news.position), self._party(news.killer), news.text))

    def _kill(self, guid: int, name: str, text: str) -> Killed:
        replica = self._session.replica
        victim = self._party(guid) or WorldObject(
            replica, self.account, topics.ObjectInfo(guid, name, "monster", health=0.0, dead=True)
        )
        return Killed(victim, victim.name, bool(text), text, self._session)

    def _party(self, guid: int) -> WorldObject | None:
        replica = self._session.replica
        info = replica.objects[self.account].get(guid) or replica.fallen.get(guid)
        return WorldObject(replica, self.account, info) if info else None
