"""Accepting a trade, and no other than the one that was shown.

ACE's acceptance names nothing, and stands for whatever is on offer when it arrives. Only a reset takes an
item back, and that empties both sides. So as long as none of our own items is on its way when we accept,
the character either gives nothing, or gives what was accepted and receives at least what was accepted.
"""

import math
from collections.abc import Iterable
from typing import Final

from common.bus import topics
from common.messages import chat, objects, weenie_errors
from common.messages import trade as wire
from common.messages.appraisal import AppraisalInfo, IdentifyObject
from common.messages.flags import PropertyInt
from common.messages.weenie_errors import WeenieError
from services.sim.character.asking import ready
from services.sim.character.feature import refusal, task
from services.sim.character.tasks import NEXT_TICK, Inbox, Task, TaskFailed
from services.sim.features.item_requests import described, no_room
from services.sim.features.trade_offers import EXCHANGE, LAG, TradeOffers, changed, offered_info

# Seconds
_STOOP: Final = 1.5  # a split that was begun before a stack was offered still shrinks it
_EXCHANGE_PATIENCE: Final = 10.0

_COMPLETE: Final = WeenieError(weenie_errors.TRADE_COMPLETE)
_NO_ROOM: Final = ("too encumbered to complete", "free slots to complete")  # ACE says so only in words
_NEWS_OF_AN_EXCHANGE: Final = (
    WeenieError,
    chat.TransientText,
    objects.PutInContainer,
    wire.AddedToTrade,
    wire.TradeAccepted,
    wire.TradeDeclined,
    wire.TradeAcceptanceCleared,
)


class TradeAcceptance(TradeOffers):
    _accepting = False

    @task(topics.DeclineTrade)
    def _decline(self, command: topics.DeclineTrade) -> Task[None]:
        self._require(command.trade)
        if self._accepting:
            self._revise()  # or an acceptance that has not been sent yet would follow this
        if not (yield from self._withdraw()):
            raise TaskFailed("refused", "It is too late to decline: the goods are changing hands.")

    def _withdraw(self) -> Task[bool]:
        self.character.send(wire.DeclineTrade())
        answers = yield from self.character.receipt(wire.TradeDeclined)
        return wire.TradeDeclined(self.character.guid) in answers

    @task(topics.AcceptTrade, ends_at_death=True)
    def _accept(self, command: topics.AcceptTrade) -> Task[topics.Exchange]:
        if self._accepting:
            raise TaskFailed("refused", "The character is accepting the trade already.")
        self._accepting = True
        try:
            yield from self._verify(command.revision)
            return (yield from self._exchange(self._trade))
        finally:
            self._accepting = False

    def _require_revision(self, revision: int) -> None:
        self._require(self._trade.id)
        if self._trade.revision != revision:
            raise changed("What is on offer has changed.")

    def _verify(self, revision: int) -> Task[None]:
        """ACE appraises a partner's item only while it is on offer, and tells its present worth."""
        character = self.character
        self._require_revision(revision)
        if not (self._mine or self._theirs):
            raise TaskFailed("refused", "Nothing is on offer.")
        rest = _STOOP if any(_count(each) > 1 for each in self._trade.theirs) else LAG
        yield from character.sleep(self._changed_at + rest - character.now)
        yield from character.wait_until(lambda: not self._in_doubt, math.inf)
        yield from ready(character)  # if the character is busy, ACE empties both sides
        self._require_revision(revision)
        with character.listening(AppraisalInfo) as inbox:
            for guid in self._theirs:
                character.send(IdentifyObject(guid))
            yield from character.receipt()
        self._require_revision(revision)
        appraisals = {each.guid: each for each in inbox.messages if isinstance(each, AppraisalInfo)}
        for guid, info in self._theirs.items():
            if not (info and self._is_as_shown(info, appraisals.get(guid))):
                self._reset()
                self._revise()
                raise changed(f"{info.name if info else 'An item'} is not on offer as it was shown.")

    def _is_as_shown(self, info: topics.ObjectInfo, appraisal: AppraisalInfo | None) -> bool:
        thing = self.character.known_objects.known.get(info.guid)
        if not (thing and info.item and appraisal) or appraisal == AppraisalInfo(info.guid, False):
            return False
        if thing.in_world or thing.parent not in (0, self._trade.partner):  # those can be appraised anyway
            return False
        shown = {PropertyInt.VALUE: info.item.value, PropertyInt.BURDEN: info.item.burden}
        return info.item.count == 1 or all(appraisal.ints.get(key, n) >= n for key, n in shown.items())

    def _exchange(self, trade: topics.TradeState) -> Task[topics.Exchange]:
        character = self.character
        with character.listening(*_NEWS_OF_AN_EXCHANGE) as inbox:
            try:
                failure = yield from self._stand_by(trade, inbox)
            except GeneratorExit:
                character.send(wire.DeclineTrade())
                raise
            if failure and not (yield from self._withdraw()):
                yield from character.wait_until(
                    lambda: _COMPLETE in inbox.messages, _EXCHANGE_PATIENCE, inbox
                )
        if failure and _COMPLETE not in inbox.messages:
            raise failure
        yield from character.sleep(LAG)
        yield from character.receipt()
        yield from described(character)
        return self._outcome(trade, inbox.messages[: inbox.messages.index(_COMPLETE)])

    def _stand_by(self, trade: topics.TradeState, inbox: Inbox) -> Task[TaskFailed | None]:
        """Accepts, and waits for the exchange or for a reason to withdraw."""
        character, read, renew_at = self.character, 0, math.inf
        character.send(wire.AcceptTrade(trade.partner))
        while True:
            news, read = inbox.messages[read:], len(inbox.messages)
            if _COMPLETE in news:
                return None
            if wire.TradeAcceptanceCleared() in news:
                return _not_exchanged(inbox.messages[: inbox.messages.index(wire.TradeAcceptanceCleared())])
            try:
                self._require_revision(trade.revision)
            except TaskFailed as failure:
                return failure
            if wire.TradeDeclined(trade.partner) in news:
                return changed(f"{trade.partner_name} has declined.")
            if wire.TradeDeclined(character.guid) in news:
                return changed("The character's acceptance has been withdrawn.")
            # A partner who tries to add what cannot be traded withdraws our acceptance, and we are not told.
            if wire.TradeAccepted(trade.partner) in news:
                renew_at = character.now + EXCHANGE
            elif character.now >= renew_at:
                character.send(wire.AcceptTrade(trade.partner))
                renew_at = math.inf
            yield NEXT_TICK

    def _outcome(self, trade: topics.TradeState, news: list[object]) -> topics.Exchange:
        """Goes by what has left the packs and come into them."""
        inventory, known = self.character.inventory, self.character.known_objects.known
        shown = {each.guid: each for each in trade.theirs}
        offered = {*shown, *(m.item for m in news if isinstance(m, wire.AddedToTrade))}
        placed = (m.item for m in news if isinstance(m, objects.PutInContainer) and m.item in offered)
        now = (offered_info(known[guid]) if guid in known else shown.get(guid) for guid in placed)
        received = tuple(filter(None, now))
        given = tuple(each for each in trade.mine if not inventory.carries(each.guid))
        return topics.Exchange(
            given, received, given == trade.mine and _counts(received) == _counts(trade.theirs)
        )


def _not_exchanged(news: list[object]) -> TaskFailed:
    """The last notice says who is too busy or too laden."""
    failure = refusal(news[-1:], "The server could not make the exchange.")
    return no_room(failure.detail) if any(words in failure.detail for words in _NO_ROOM) else failure


def _count(info: topics.ObjectInfo) -> int:
    return info.item.count if info.item else 1


def _counts(infos: Iterable[topics.ObjectInfo]) -> dict[int, int]:
    return {each.guid: _count(each) for each in infos}
