"""Opening a trade, offering items in it and closing it."""

import math
from contextlib import suppress
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import trade as wire
from common.messages import weenie_errors
from common.messages.weenie_errors import WeenieError
from services.sim.character.asking import Reply, ask, ready
from services.sim.character.feature import Lane, refusal, task
from services.sim.character.reach import gap, reaching
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.item_requests import carried, portions, split_off
from services.sim.features.modes import enter_mode
from services.sim.features.trade_acceptance import TradeAcceptance
from services.sim.features.trade_offers import EXCHANGE, changed
from services.sim.features.use import approach

_FARTHEST: Final = 15.0  # metres between the two; ACE sets no limit once a trade is open

# Seconds
_COURTESY: Final = 0.5  # by which an offer waits out the partner's own doubt after a reset
_WATCH_INTERVAL: Final = 0.25

_NOT_OPENED: Final = (
    weenie_errors.IGNORES_TRADES,
    weenie_errors.TRADE_TOO_FAR,
    weenie_errors.ALREADY_TRADING,
    weenie_errors.TRADE_NEEDS_PEACE,
)


class TradeFeature(TradeAcceptance):
    _given_up_on = 0  # the player with whom a cancelled command may still open a trade

    # Opening and closing

    @task(topics.OpenTrade, Lane.MOVEMENT)
    def _open(self, command: topics.OpenTrade) -> Task[int]:
        character, controller = self.character, self.controller
        player = character.object_in_view(command.player)
        if player.kind != "player" or player is character.player:
            raise TaskFailed("refused", f"A trade takes another player, which {player.name} is not.")

        def answered(reply: Reply[wire.OpenTrade]) -> bool:
            if isinstance(reply.last, wire.TradeRegistered):
                return reply.last.initiator == character.guid
            return isinstance(reply.last, WeenieError) and reply.last.error in _NOT_OPENED

        if not self._trade.id:
            yield from enter_mode(character, controller, "peace")
            yield from approach(character, controller, player)
        answers: list[object] = [WeenieError(weenie_errors.ALREADY_TRADING)]
        if not self._trade.id:
            self._given_up_on = 0
            try:
                with character.committing(at_once=False), reaching(controller):
                    reply = yield from ask(
                        character, lambda: wire.OpenTrade(player.guid), answered, toward=player
                    )
            except (GeneratorExit, TaskFailed):
                self._given_up_on = player.guid
                raise
            answers = [reply.last]
        if self._trade.partner == player.guid:
            return self._trade.id
        if self._trade.id:
            detail = f"The character is trading with {self._trade.partner_name} already."
            raise TaskFailed("refused", detail, weenie_errors.ALREADY_TRADING)
        raise refusal(answers, "The trade was closed as soon as it was opened.", f"{player.name}: ")

    @on(wire.TradeRegistered)
    def _begin_watching(self, _: wire.TradeRegistered) -> None:
        if self.character.controller:
            self.character.start(self._watch(self._trade))

    def _watch(self, trade: topics.TradeState) -> Task[None]:
        """Closes a trade that nobody waits for any more, or whose players have parted."""
        while self._trade.id == trade.id:
            yield from self.character.sleep(_WATCH_INTERVAL)
            if self._have_parted(trade.partner) or (trade.partner == self._given_up_on and not trade.invited):
                with suppress(TaskFailed):
                    yield from self._end(trade.id)

    def _have_parted(self, guid: int) -> bool:
        """Death counts, since it takes coins from a stack that is on offer."""
        known = self.character.known_objects
        if guid not in known.listed or known.known[guid].dead or self.character.dead:
            return True
        return gap(self.controller.actor, known.known[guid]) > _FARTHEST

    @task(topics.CloseTrade)
    def _close_trade(self, command: topics.CloseTrade) -> Task[None]:
        yield from self._end(command.trade)

    def _end(self, number: int) -> Task[None]:
        """There is no answer during an exchange, nor if the server has no such trade after all."""
        for pause in (0.0, EXCHANGE):
            yield from self.character.sleep(pause)
            if self._trade.id == number != 0:
                self.character.send(wire.CloseTrade())
                yield from self.character.receipt()
            if self._trade.id != number or not number:
                return
        self._close()

    # Offering

    @task(topics.OfferInTrade, ends_at_death=True)
    def _offer(self, command: topics.OfferInTrade) -> Task[list[int]]:
        character = self.character
        yield from ready(character, even_if_rising=True)
        self._require(command.trade)
        amounts = portions(character, command.items, command.count)
        last = carried(character, next(reversed(amounts)))
        if (part := amounts[last.guid]) < last.count:
            del amounts[last.guid]
            amounts[(yield from split_off(character, last, part))] = part
        yield from character.wait_until(
            lambda: not self._in_doubt and character.now >= self._doubt_ended_at + _COURTESY, math.inf
        )
        self._require(command.trade)
        things, resets = [carried(character, guid) for guid in amounts], self._resets
        with character.listening(wire.TradeItemRefused) as refused:
            for thing in things:
                if thing.guid not in self._mine:
                    character.send(wire.AddToTrade(thing.guid))
                    self._revise()  # so that what was on offer before can no longer be accepted
            yield from character.receipt()
        self._require(command.trade)
        if missing := next((thing for thing in things if thing.guid not in self._mine), None):
            if resets != self._resets:
                raise changed("The trade has been reset.")
            reasons = {m.item: m.error for m in refused.messages if isinstance(m, wire.TradeItemRefused)}
            reason = WeenieError(reasons.get(missing.guid, 0))
            raise refusal([reason], "The server did not take it.", f"{missing.name}: ")
        return list(amounts)

    @task(topics.ResetTrade)
    def _reset_trade(self, command: topics.ResetTrade) -> Task[None]:
        self._require(command.trade)
        self._reset()
        if not (yield from self.character.receipt(wire.TradeReset)):
            raise TaskFailed("refused", "The server did not reset the trade.")
