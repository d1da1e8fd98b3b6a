"""The server's word on the open trade: who it is with, what is on offer and who has accepted."""

import math
import secrets
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from common.bus import topics
from common.handlers import on
from common.messages import items, objects, weenie_errors
from common.messages import trade as wire
from services.sim.character.character import Character
from services.sim.character.feature import Feature
from services.sim.character.tasks import Task, TaskFailed
from services.sim.world.game_object import GameObject

# Seconds
LAG: Final = 0.25  # ACE tells of a partner's item a tick or two late, and describes it separately
EXCHANGE: Final = 1.0  # ACE takes half of that, and meanwhile ignores all that is said of the trade


class TradeOffers(Feature):
    """Keeps the TradeState.

    Because of that lag, an item that the partner adds just before a reset is reported after it, as if it
    were still on offer. So what is reported that soon is not shown, and the trade is reset once more.
    """

    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._mine: dict[int, topics.ObjectInfo] = {}
        self._theirs: dict[int, topics.ObjectInfo | None] = {}  # None until it has been described
        self._described: set[int] = set()  # since the offers were last emptied
        self._accepted = False  # ACE carries it into a trade if it is set while none is open
        self._changed_at = -math.inf
        self._in_doubt = False  # from a reset until all that was added before it must have been reported
        self._resets = 0
        self._doubt_ended_at = -math.inf
        self._completed = False  # the next reset is the one that follows an exchange

    @property
    def _trade(self) -> topics.TradeState:
        return self.character.states.get(topics.TradeState)

    @on(wire.TradeRegistered)
    def _register(self, news: wire.TradeRegistered) -> None:
        """ACE registers our request even if another player has opened a trade meanwhile. Theirs stands."""
        character, invited = self.character, news.initiator != self.character.guid
        if self._trade.id and not invited:
            return
        self._forget_offers()
        partner, number = character.known_objects.known.get(news.partner), secrets.randbits(51) + 1
        name = partner.name if partner else ""
        character.states.set(
            topics.TradeState(
                character.account, number, news.partner, name, invited, number, accepted=self._accepted
            )
        )

    @on(wire.AddedToTrade)
    def _add(self, news: wire.AddedToTrade) -> None:
        known = self.character.known_objects
        if not self._trade.id:
            return
        if news.side == wire.OWN_SIDE:
            if thing := known.known.get(news.item):
                self._mine[news.item] = offered_info(thing)
        elif self._in_doubt:
            self._reset()
        else:
            self._theirs[news.item] = None
            known.on_offer.add(news.item)
            self._take_description(news.item)
        self._accepted = False
        self._revise(accepted=False, partner_accepted=False)

    @on(objects.CreateObject)
    def _describe(self, message: objects.CreateObject) -> None:
        if self._trade.id and (message.weenie.container or message.weenie.wielder):
            self._described.add(message.guid)
            if message.guid in self._theirs and self._take_description(message.guid):
                self._revise()

    @on(items.SetStackSize)
    def _resize(self, news: items.SetStackSize) -> None:
        if news.item in self._mine and (thing := self.character.known_objects.known.get(news.item)):
            self._mine[news.item] = offered_info(thing)
            self._revise()

    @on(objects.PutInContainer)
    def _guard_packs(self, news: objects.PutInContainer) -> None:
        """What lands in a pack that is on offer would go with it."""
        if news.container in self._mine:
            self._reset()
            self._revise()

    @on(wire.TradeAccepted, wire.TradeDeclined)
    def _note_acceptance(self, news: wire.TradeAccepted | wire.TradeDeclined) -> None:
        accepted = isinstance(news, wire.TradeAccepted)
        if news.player == self.character.guid:
            self._accepted = accepted
            self._update(accepted=accepted)
        elif news.player == self._trade.partner:
            self._update(partner_accepted=accepted)

    @on(wire.TradeItemRefused)
    def _withdraw_acceptances(self, _: object) -> None:
        """ACE does that at every attempt to add an item, and does not say so."""
        self._accepted = False
        self._update(accepted=False, partner_accepted=False)

    @on(weenie_errors.WeenieError)
    def _note_completion(self, news: weenie_errors.WeenieError) -> None:
        self._completed |= news.error == weenie_errors.TRADE_COMPLETE

    @on(wire.TradeReset, wire.TradeAcceptanceCleared)
    def _empty(self, _: object) -> None:
        if not self._completed:  # nothing can be added during an exchange
            self._doubt()
        self._forget_offers()
        self._accepted = False
        self._revise(accepted=False, partner_accepted=False)

    @on(wire.TradeClosed)
    def _close(self, _: object = None) -> None:
        self._doubt()
        self._forget_offers()
        self._accepted = False
        self.character.states.set(topics.TradeState(self.character.account))

    def _require(self, number: int) -> None:
        if self._trade.id != number or not number:
            raise changed("The trade has been closed.")

    def _take_description(self, guid: int) -> bool:
        """Whether that changed what is known of it. An older description may be of a larger stack."""
        thing, before = self.character.known_objects.known.get(guid), self._theirs[guid]
        if thing and guid in self._described:
            self._theirs[guid] = offered_info(thing)
        return self._theirs[guid] != before

    def _forget_offers(self) -> None:
        """ACE never deletes what it has shown us of the partner's packs."""
        known = self.character.known_objects
        for guid in self._theirs:
            thing = known.known.get(guid)
            if thing and not (guid in known.inventory or thing.in_world or thing.parent or thing.hosted):
                known.forget(thing)
        for each in (self._mine, self._theirs, self._described, known.on_offer):
            each.clear()
        self._completed = False

    def _reset(self) -> None:
        self.character.send(wire.ResetTrade())
        self._doubt()

    def _doubt(self) -> None:
        self._resets += 1
        if self.character.controller and not self._in_doubt:  # a replay has no server to ask
            self._in_doubt = True
            self.character.start(self._outwait_the_lag())

    def _outwait_the_lag(self) -> Task[None]:
        """By a ping rather than by the clock alone, since a lost packet can hold the report up."""
        outwaited = 0
        while outwaited != self._resets:
            resets = self._resets
            yield from self.character.sleep(LAG)
            with suppress(TaskFailed):
                yield from self.character.receipt()
                outwaited = resets
        self._in_doubt, self._doubt_ended_at = False, self.character.now

    def _revise(self, **changes: object) -> None:
        self._changed_at = self.character.now
        mine, theirs = tuple(self._mine.values()), tuple(filter(None, self._theirs.values()))
        self._update(revision=self._trade.revision + 1, mine=mine, theirs=theirs, **changes)

    def _update(self, **changes: object) -> None:
        if self._trade.id:
            self.character.states.set(replace(self._trade, **changes))


def changed(detail: str) -> TaskFailed:
    return TaskFailed("refused", detail, reason="changed")


def offered_info(thing: GameObject) -> topics.ObjectInfo:
    """The same wherever the item is, so that only a change to the item itself is a change to an offer."""
    return replace(
        thing.info(), parent=0, parent_location=0, placement=0, container=0, item=thing.item_info()
    )
