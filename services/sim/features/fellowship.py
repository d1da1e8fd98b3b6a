"""The character's fellowship: who is in it and how they fare, and forming, recruiting and leaving."""

from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from common.bus import topics
from common.handlers import on
from common.messages import fellowship as wire
from common.messages import weenie_errors
from common.messages.chat import SystemChat
from common.messages.flags import ChatType
from common.messages.layout import Action
from common.messages.options import CharacterOption
from common.messages.weenie_errors import WeenieError, WeenieErrorWithText
from services.sim.character.character import Character
from services.sim.character.feature import Feature, refusal, task
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.options import option_is_on

_INVITATION_PATIENCE: Final = 35.0  # seconds; ACE withdraws an invitation after 30
_REFUSAL_CODES: Final = (
    weenie_errors.IGNORES_FELLOWSHIPS,
    weenie_errors.NOT_THE_LEADER,
    weenie_errors.FELLOWSHIP_FULL,
    weenie_errors.LOCKED_AGAINST_RECRUIT,
    weenie_errors.OLTHOI_HAS_NO_FELLOWS,
)
# ACE gives these refusals only as lines of chat, each of which is the player's name and then these words.
_NOT_ASKED: Final = (" is busy.", " is already a member of a Fellowship.")
_NOT_JOINING: Final = (
    " has declined your offer of fellowship.",
    " did not respond to your offer of fellowship.",
)


def current_fellowship(character: Character) -> topics.FellowshipState:
    """Raises TaskFailed if there is none."""
    if not (fellowship := character.states.get(topics.FellowshipState)).members:
        raise refusal([WeenieError(weenie_errors.NO_FELLOWSHIP)], "")
    return fellowship


def join(character: Character, action: Action) -> Task[list[object]]:
    """Forms a fellowship or takes an invitation, unless the character has one: ACE would let it be in two."""
    if character.joining:
        raise TaskFailed("refused", "The character is forming or joining a fellowship already.")
    character.joining = True
    try:
        yield from character.receipt()  # a request that was cancelled may still be on its way
        if (present := character.states.get(topics.FellowshipState)).members:
            raise TaskFailed(
                "refused", f'The character is in the fellowship "{present.name}". Leave it first.'
            )
        character.send(action)
        return (yield from character.receipt(WeenieError))
    finally:
        character.joining = False


class FellowshipFeature(Feature):
    _watching = False  # ACE keeps this until the character logs off

    @on(wire.FellowshipInfo)
    def _describe(self, info: wire.FellowshipInfo) -> None:
        members = tuple(_status(each) for each in sorted(info.fellows, key=lambda each: each.guid))
        self.character.states.set(
            topics.FellowshipState(self.character.account, members, info.name, info.leader, info.open)
        )
        if members and not self._watching:
            self._watching = True
            self.character.send(wire.WatchFellowship())

    @on(wire.UpdateFellow)
    def _update(self, update: wire.UpdateFellow) -> None:
        """A newcomer is passed over, since the whole fellowship is described next."""
        news, before = _status(update.fellow), self._fellowship
        members = tuple(news if each.guid == news.guid else each for each in before.members)
        self.character.states.set(replace(before, members=members))

    @on(wire.FellowQuit, wire.FellowDismissed)
    def _remove(self, news: wire.FellowQuit | wire.FellowDismissed) -> None:
        before = self._fellowship
        if news.player == self.character.guid:
            self._forget()
        elif news.player != before.leader:  # whose leaving is followed by a description with the next one
            members = tuple(each for each in before.members if each.guid != news.player)
            self.character.states.set(replace(before, members=members))

    @on(wire.FellowshipDisbanded)
    def _forget(self, _: wire.FellowshipDisbanded | None = None) -> None:
        self.character.states.set(topics.FellowshipState(self.character.account))

    @task(topics.FormFellowship)
    def _form(self, command: topics.FormFellowship) -> Task[None]:
        character, most = self.character, topics.MAX_FELLOWSHIP_NAME
        if not 1 <= len(name := command.name.strip()) <= most:
            raise TaskFailed("refused", f"A fellowship's name has 1 to {most} characters, not {len(name):,}.")
        shares = option_is_on(character, CharacterOption.SHARE_EXPERIENCE)
        answers = yield from join(character, wire.CreateFellowship(name, shares))
        if not self._fellowship.members:
            raise refusal(answers, "The server did not form the fellowship.")

    @task(topics.LeaveFellowship)
    def _leave(self, command: topics.LeaveFellowship) -> Task[None]:
        if current_fellowship(self.character).leader != self.character.guid and command.disband:
            raise refusal([WeenieError(weenie_errors.NOT_THE_LEADER)], "")
        yield from self._request(wire.QuitFellowship(command.disband), lambda: not self._fellowship.members)

    @task(topics.Dismiss)
    def _dismiss(self, command: topics.Dismiss) -> Task[None]:
        self._check_authority_over(command.player)
        yield from self._request(wire.DismissFellow(command.player), lambda: not self._has(command.player))

    @task(topics.Promote)
    def _promote(self, command: topics.Promote) -> Task[None]:
        self._check_authority_over(command.player)
        yield from self._request(
            wire.SetFellowshipLeader(command.player), lambda: self._fellowship.leader == command.player
        )

    @task(topics.Recruit)
    def _recruit(self, command: topics.Recruit) -> Task[None]:
        character, player, name = self.character, command.player, command.name
        current_fellowship(character)
        if self._has(player):
            raise TaskFailed("refused", f"{name or 'That player'} is in the fellowship already.")
        with character.listening(SystemChat, WeenieError) as later:
            character.send(wire.RecruitFellow(player))
            at_once = yield from character.receipt(SystemChat, WeenieError, WeenieErrorWithText)
            failure = _refusal_among(at_once, name, _NOT_ASKED, _REFUSAL_CODES)
            give_up_at = character.now + _INVITATION_PATIENCE
            while not self._has(player):
                if failure := failure or _refusal_among(
                    later.messages, name, _NOT_JOINING, (weenie_errors.FELLOWSHIP_FULL,)
                ):
                    raise failure
                current_fellowship(character)
                if character.now > max(give_up_at, character.net_back_at + _INVITATION_PATIENCE):
                    raise TaskFailed("target_gone", f"{name or 'That player'} is not online, or has left.")
                yield from character.sleep(0.1)

    @property
    def _fellowship(self) -> topics.FellowshipState:
        return self.character.states.get(topics.FellowshipState)

    def _has(self, player: int) -> bool:
        return any(each.guid == player for each in self._fellowship.members)

    def _check_authority_over(self, player: int) -> None:
        """ACE logs some of these mistakes as signs of a forged request."""
        if current_fellowship(self.character).leader != self.character.guid:
            raise refusal([WeenieError(weenie_errors.NOT_THE_LEADER)], "")
        if player == self.character.guid or not self._has(player):
            raise TaskFailed("refused", "That is none of the fellowship's other members.")

    def _request(self, action: Action, done: Callable[[], object]) -> Task[None]:
        self.character.send(action)
        answers = yield from self.character.receipt(WeenieError)
        if not done():
            raise refusal(answers, "The server did not change the fellowship.")


def _status(info: wire.FellowInfo) -> topics.FellowStatus:
    return topics.FellowStatus(
        info.guid,
        info.name,
        info.level,
        topics.Vital(info.health, info.max_health),
        topics.Vital(info.stamina, info.max_stamina),
        topics.Vital(info.mana, info.max_mana),
    )


def _refusal_among(
    messages: list[object], name: str, endings: tuple[str, ...], codes: tuple[int, ...]
) -> TaskFailed | None:
    """Without a `name`, a line about anyone counts."""
    for message in messages:
        if isinstance(message, WeenieError | WeenieErrorWithText) and message.error in codes:
            return refusal([message], "")
        if isinstance(message, SystemChat) and message.chat_type == ChatType.BROADCAST:
            about_them = not name or message.text in [name + ending for ending in endings]
            if about_them and message.text.endswith(endings):
                return TaskFailed("refused", message.text)
    return None
