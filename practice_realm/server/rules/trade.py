"""Secure trade. As in ACE, each player keeps its own side, and an acceptance is of whatever is on offer."""

from functools import partial
from typing import Final

from common.handlers import on
from common.messages import trade as wire
from common.messages import weenie_errors as errors
from common.messages.combat import PEACE_MODE
from common.messages.objects import DeleteObject
from common.messages.options import CharacterOption
from common.messages.weenie_errors import WeenieError
from practice_realm.server.items.description import item_description
from practice_realm.server.items.item import Item
from practice_realm.server.rules.combat import ModeChanged
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.rule import LeavingWorld, Rule
from practice_realm.server.rules.use import UseRule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_EXCHANGE_SECONDS: Final = 0.5


class TradeRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.offered = player.possessions.on_offer
        self.offered.clear()
        self.accepted = False
        self._exchanging = False

    def offered_by_partner(self, guid: int) -> Item | None:
        other = self._other
        return other.player.possessions.find(guid) if other and guid in other.offered else None

    @property
    def _other(self) -> "TradeRule | None":
        partner = self.world.players.get(self.player.trade_partner)
        return partner.rule(TradeRule) if partner else None

    @property
    def _both(self) -> list["TradeRule"]:
        """Nobody, if there is no partner."""
        return [self, other] if (other := self._other) else []

    # Opening and closing

    @on(wire.OpenTrade)
    def _open(self, action: wire.OpenTrade) -> None:
        if not (other := self.world.players.get(action.player)) or other is self.player:
            return
        if other.sheet.option(CharacterOption.IGNORE_TRADE_OFFERS):
            self.player.send_event(WeenieError(errors.IGNORES_TRADES))
        elif _may_trade(self.player, other):
            self.player.rule(UseRule).approach(other, partial(self._arrive, other))

    def _arrive(self, other: Player, arrived: bool) -> None:
        """If another trade has begun meanwhile, ACE still tells the one who asked that this one has."""
        player = self.player
        if not arrived:
            player.send_event(WeenieError(errors.TRADE_TOO_FAR))
            return
        player.send_event(wire.TradeRegistered(player.guid, other.guid))
        if _may_trade(other, player):
            player.trade_partner, other.trade_partner = other.guid, player.guid
            other.send_event(wire.TradeRegistered(player.guid, player.guid))

    @on(wire.CloseTrade)
    def _close(self, _: wire.CloseTrade) -> None:
        for side in self._both:
            side._end(wire.CLOSED_BY_PLAYER)

    @on(ModeChanged)
    def _break_off(self, _: ModeChanged) -> None:
        for side in self._both:
            side.player.send_event(WeenieError(errors.TRADE_NEEDS_PEACE))
            side._end(wire.CLOSED_BY_COMBAT)

    @on(LeavingWorld)
    def _leave(self, _: LeavingWorld) -> None:
        if other := self._other:
            other._end(wire.CLOSED_BY_PLAYER)

    def _end(self, reason: int) -> None:
        if not self._exchanging:
            self._empty()
            self.player.trade_partner = 0
            self.player.send_event(wire.TradeClosed(reason))
            self.player.send_event(WeenieError(errors.TRADE_CLOSED))

    # Offers

    @on(wire.AddToTrade)
    def _add(self, action: wire.AddToTrade) -> None:
        player, other = self.player, self._other
        if self._exchanging:
            return
        self.accepted = False
        if not (other and action.item):
            return
        other.accepted = False
        if not (item := player.possessions.find(action.item)):
            return
        if item.attuned:
            player.notify(f"The {item.name} cannot be traded.")
            player.send_event(wire.TradeItemRefused(item.guid, errors.ATTUNED))
            return
        if item.guid not in self.offered:
            self.offered.append(item.guid)
        player.send_event(wire.AddedToTrade(item.guid, wire.OWN_SIDE))
        other.player.connection.send(item_description(item, player.position))
        # ACE tells the partner a tick later, even if the trade has been reset by then.
        self.scheduler.next_tick(
            partial(other.player.send_event, wire.AddedToTrade(item.guid, wire.PARTNERS_SIDE))
        )

    @on(wire.ResetTrade)
    def _reset(self, _: wire.ResetTrade) -> None:
        for side in self._both:
            if not side._exchanging:
                side._empty()
                side.player.send_event(wire.TradeReset(self.player.guid))

    def _empty(self) -> None:
        self.offered.clear()
        self.accepted = False

    # Accepting

    @on(wire.DeclineTrade)
    def _decline(self, _: object = None) -> None:
        if not self._exchanging:
            self.accepted = False
            for side in self._both or [self]:
                side.player.send_event(wire.TradeDeclined(self.player.guid))
                side.player.notify(f"{self.player.name} does not accept the trade.")

    @on(wire.AcceptTrade)
    def _accept(self, _: wire.AcceptTrade) -> None:
        if self._exchanging:
            return
        self.accepted = True
        for side in self._both or [self]:
            side.player.send_event(wire.TradeAccepted(self.player.guid))
            side.player.notify(f"{self.player.name} accepts the trade.")
        if (other := self._other) and other.accepted and self._can_exchange(other):
            self._exchange(other)

    def _goods(self) -> list[Item]:
        """What is on offer and still there."""
        return list(filter(None, map(self.player.possessions.find, self.offered)))

    def _can_exchange(self, other: "TradeRule") -> bool:
        for side in (self, other):
            if side.player.busy or side.player.leaving:
                return self._call_off(f"{side.player.name} is too busy to complete the trade.")
        for side in (self, other):
            if len(side._goods()) < len(side.offered):
                side._decline()
                return False
        for side, goods in ((self, other._goods()), (other, self._goods())):
            inventory, name = side.player.rule(InventoryRule), side.player.name
            if not inventory.can_lift(sum(item.burden for item in goods)):
                return self._call_off(f"{name} is too encumbered to complete the trade.")
            if not inventory.has_slots_for(goods):
                return self._call_off(f"{name} lacks the free slots to complete the trade.")
        return True

    def _call_off(self, why: str) -> bool:
        for side in self._both:
            side._empty()
            side.player.notify(why)
            side.player.send_event(wire.TradeAcceptanceCleared())
        return False

    def _exchange(self, other: "TradeRule") -> None:
        for side in (self, other):
            side._exchanging = side.player.busy = True
            side.player.notify("The goods are changing hands.")
        ours, theirs = self._hand_in(), other._hand_in()
        self.scheduler.after(_EXCHANGE_SECONDS, partial(self._receive, theirs))
        self.scheduler.after(_EXCHANGE_SECONDS, partial(other._receive, ours))

    def _hand_in(self) -> list[Item]:
        player, inventory, goods = self.player, self.player.rule(InventoryRule), []
        for guid in self.offered:
            if item := player.possessions.find(guid):  # or it has gone with its pack
                if not item.location:
                    inventory.report_container(item, 0)
                inventory.take_out(item)
                inventory.report_burden()
                player.connection.send(DeleteObject(guid, 0))
                goods.append(item)
        return goods

    def _receive(self, goods: list[Item]) -> None:
        player = self.player
        for item in goods:
            player.rule(InventoryRule).receive(item)
        self._exchanging, player.busy = False, player.dead
        self._empty()
        player.send_event(WeenieError(errors.TRADE_COMPLETE))
        player.send_event(wire.TradeReset(player.guid))


def _may_trade(player: Player, other: Player) -> bool:
    """If they may not, the first is told why."""
    trading = player.trade_partner or other.trade_partner
    if trading or player.mode != PEACE_MODE or other.mode != PEACE_MODE:
        player.send_event(WeenieError(errors.ALREADY_TRADING if trading else errors.TRADE_NEEDS_PEACE))
        return False
    return True
