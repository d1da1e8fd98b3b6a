"""Fellowships: forming one, choosing whose invitations to take, and watching its members."""

import builtins
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from common.bus import topics
from common.text import printable
from drudge.bots import arguments, targets
from drudge.bots.errors import RefusedError, TargetGoneError
from drudge.bots.session import CharacterSession
from drudge.bots.targets import Named, Target
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.verbs.base import PATIENCE
from drudge.bots.verbs.questions import QuestionVerbs
from drudge.bots.world import WorldObject

_RECRUITING_PATIENCE: Final = 60.0  # the player has 30 s to answer


class Fellow:
    """A live view of one member, however far away. After they leave it keeps what was last read."""

    def __init__(self, session: CharacterSession, status: topics.FellowStatus) -> None:
        self._session, self._last = session, status

    @property
    def _status(self) -> topics.FellowStatus:
        members = self._session.replica.state(topics.FellowshipState, self._session.account).members
        self._last = next((each for each in members if each.guid == self.guid), self._last)
        return self._last

    @property
    def guid(self) -> int:
        return self._last.guid

    @property
    def name(self) -> str:
        return self._last.name

    @property
    def level(self) -> int:
        return self._status.level

    @property
    def health(self) -> topics.Vital:
        return self._status.health

    @property
    def stamina(self) -> topics.Vital:
        return self._status.stamina

    @property
    def mana(self) -> topics.Vital:
        return self._status.mana

    @property
    def object(self) -> WorldObject | None:
        """Their body, to follow or to heal. None while they are out of view."""
        return next(
            (body for body in targets.objects_of(self._session, [self.guid]) if not body._info.hidden), None
        )

    def __eq__(self, other: builtins.object) -> bool:
        return isinstance(other, Fellow) and other.guid == self.guid

    def __hash__(self) -> int:
        return self.guid

    def __repr__(self) -> str:
        return f"<Fellow {self.name!r} 0x{self.guid:08X}>"


@dataclass(frozen=True)
class Fellowship:
    """Who was in the fellowship when it was read. The character is among the `members`."""

    name: str
    leader: Fellow
    members: tuple[Fellow, ...]


class FellowshipVerbs(QuestionVerbs):
    _inviters: frozenset[str] | None = None  # until the bot has chosen, each invitation is a Question

    @property
    def fellowship(self) -> Fellowship | None:
        state = self._state(topics.FellowshipState)
        if not (members := tuple(Fellow(self._session, each) for each in state.members)):
            return None
        leader = next((each for each in members if each.guid == state.leader), members[0])
        return Fellowship(state.name, leader, members)

    async def form_fellowship(self, name: str, *, timeout: float | None = PATIENCE) -> Fellowship:
        """It shares what the options `share_experience` and `share_loot` say at this moment."""
        command = topics.FormFellowship(arguments.text("name", name), account=self.account)
        await self._do(command, "forming a fellowship", timeout)
        if not (formed := self.fellowship):
            raise RefusedError("The fellowship ended as soon as it was formed.")
        return formed

    async def recruit(self, player: Target, *, timeout: float | None = _RECRUITING_PATIENCE) -> None:
        """Invite a player, and wait until they have joined. A name must be given whole."""
        async with self._session.deadline(timeout, f"recruiting {player}"):
            guid, name = await self._identify(player)
            await self._session.perform(topics.Recruit(guid, name, account=self.account))

    async def dismiss(self, member: Target, *, timeout: float | None = PATIENCE) -> None:
        """Put a member out of the fellowship that the character leads."""
        async with self._session.deadline(timeout, f"dismissing {member}"):
            guid, _ = await self._identify(member)
            await self._session.perform(topics.Dismiss(guid, account=self.account))

    async def promote(self, member: Target, *, timeout: float | None = PATIENCE) -> None:
        """Hand the lead to another member."""
        async with self._session.deadline(timeout, f"promoting {member}"):
            guid, _ = await self._identify(member)
            await self._session.perform(topics.Promote(guid, account=self.account))

    async def leave_fellowship(self, *, disband: bool = False, timeout: float | None = PATIENCE) -> None:
        """If the leader leaves, the server picks another. With `disband` the leader ends it for all."""
        command = topics.LeaveFellowship(arguments.flag("disband", disband), account=self.account)
        await self._do(command, "leaving the fellowship", timeout)

    async def accept_invitations(
        self, names: Target | Iterable[Target], *, timeout: float | None = PATIENCE
    ) -> None:
        """From now on, join when one of these players invites the character, and turn down all others."""
        several = names if isinstance(names, Iterable) and not isinstance(names, str | bytes) else [names]
        self._inviters = frozenset(_plain(self._name_of(each)) for each in several)
        for question in self._state(topics.OpenQuestions).questions:
            self._answer_unasked(question)
        options = {"join_fellowships_unasked": False, "ignore_fellowship_offers": not self._inviters}
        async with self._session.deadline(timeout, "choosing whose invitations to take"):
            for option, on in options.items():
                await self._session.perform(topics.SetOption(option, on, account=self.account))

    def _answer_unasked(self, question: topics.OpenQuestion) -> bool:
        if not question.inviter or self._inviters is None:
            return False
        yes = _plain(question.inviter) in self._inviters and not self.fellowship
        self._session.send(topics.Answer(question.id, yes, account=self.account))
        return True

    async def _identify(self, player: Target) -> tuple[int, str]:
        """The guid, and the name if it is known."""
        if isinstance(player, str):
            wanted = _plain(arguments.text("player", player))
            await self._session.surroundings_described(
                lambda: wanted in map(_plain, self._players().values())
            )
            if found := next((each for each in self._players().items() if _plain(each[1]) == wanted), None):
                return found
            await pause_before_failing()
            raise TargetGoneError(f"No player named {printable(repr(player)[:80])} is in view.")
        guid = await targets.guid_of(self._session, player, targets.FOLLOWING)
        if guid not in targets.PLAYER_GUIDS:
            raise RefusedError("Only players can be in a fellowship.")
        return guid, player.name if isinstance(player, Named) else self._players().get(guid, "")

    def _name_of(self, player: object) -> str:
        """An invitation bears only a name."""
        if isinstance(player, Named):
            return player.name
        if isinstance(player, str):
            return arguments.text("a name", player)
        if isinstance(player, bool) or not isinstance(player, int):
            raise arguments.wrong_type("names", "a player, a player's name, or a list of them", player)
        if name := self._players().get(arguments.guid("a player", player)):
            return name
        raise TargetGoneError(f"No player with the guid 0x{player:08X} is in view. Give the name instead.")

    def _players(self) -> dict[int, str]:
        """The names, by guid, of those in view, in the fellowship or played by this Drudge."""
        hosted = {each.guid: each.name for each in self._session.replica.characters.values() if each.guid}
        fellows = {each.guid: each.name for each in self._state(topics.FellowshipState).members}
        return (
            hosted | fellows | {each.guid: each.name for each in targets.surrounding(self._session, "player")}
        )


def _plain(name: str) -> str:
    """An admin's name begins with a +, which may be left out."""
    return name.strip().casefold().lstrip("+")
